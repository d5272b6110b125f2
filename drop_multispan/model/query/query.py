"""One query over one table, as plain data. Columns are given by name."""

from enum import Enum
from typing import NamedTuple

MAX_CONDITIONS = 3  # a range counts as one, and so do several values that one column may have
LOWER_BOUNDS = (">", ">=")
UPPER_BOUNDS = ("<", "<=")
COMPARISONS = ("=", "!=", *LOWER_BOUNDS, *UPPER_BOUNDS)
CONTAINS, LACKS = "LIKE", "NOT LIKE"
IS_EMPTY, IS_FILLED = "IS NULL", "IS NOT NULL"

# The parts of a date, as `strftime` takes them.
YEAR_PART, MONTH_PART, YEAR_AND_MONTH_PART, DAY_PART = "%Y", "%m", "%Y-%m", "%Y-%m-%d"
PART_CHARACTERS = {
    YEAR_PART: slice(0, 4),
    MONTH_PART: slice(5, 7),
    YEAR_AND_MONTH_PART: slice(0, 7),
    DAY_PART: slice(0, 10),
}


class Aggregate(str, Enum):
    COUNT = "count"  # of rows
    SHARE = "share"  # the percentage of rows that meet the conditions
    EXISTS = "exists"
    DISTINCT_COUNT = "distinct count"
    SUM = "sum"
    MEAN = "mean"
    MEDIAN = "median"
    MIN = "min"
    MAX = "max"
    VALUE = "value"  # none: each row's own value, by which rows are ranked


OF_ROWS = (Aggregate.COUNT, Aggregate.SHARE, Aggregate.EXISTS)
OF_NUMBERS = (Aggregate.SUM, Aggregate.MEAN, Aggregate.MEDIAN)


class Field(NamedTuple):
    """A column, or a part of its dates."""

    column: str
    part: str = ""


class Condition(NamedTuple):
    """A comparison with no `value` is one with the column's mean."""

    field: Field
    operator: str
    value: str | int | float | None = None


class Measure(NamedTuple):
    aggregate: Aggregate
    column: str | None = None


class Threshold(NamedTuple):
    operator: str
    value: str | int | float


class Query(NamedTuple):
    """It gives the `shown` fields of some rows, or their `measure`. With both, rows are grouped by the field.

    - `conditions` must all hold, or with `either` one of them. Several "=" on one field are always alternatives.
    - `among` picks the rows of which a share is taken.
    - `descending` orders by the measure, or by position if there is none. None leaves the table's order.
    - `having` keeps the groups whose measure passes it, and `with_measure` shows that measure beside each group.
    - `compared` turns the result into yes or no. It tests the shown field if there is one, and else the measure.
    """

    shown: tuple[Field, ...] = ()
    measure: Measure | None = None
    conditions: tuple[Condition, ...] = ()
    either: bool = False
    among: tuple[Condition, ...] = ()
    descending: bool | None = None
    limit: int | None = None
    offset: int = 0
    distinct: bool = False
    with_measure: bool = False
    having: Threshold | None = None
    compared: Threshold | None = None

    @property
    def aggregate(self) -> Aggregate | None:
        """What is worked out over several rows."""
        return None if self.measure is None or self.measure.aggregate is Aggregate.VALUE else self.measure.aggregate

    @property
    def is_grouped(self) -> bool:
        return bool(self.shown) and self.aggregate is not None


def clauses_of(conditions: tuple[Condition, ...]) -> list[list[Condition]]:
    """The conditions that are written together: a field's two bounds, or the values that it may or may not have."""
    clauses: dict[tuple[Field, str], list[Condition]] = {}
    for condition in conditions:
        is_bound = condition.operator in LOWER_BOUNDS + UPPER_BOUNDS
        clauses.setdefault((condition.field, "bound" if is_bound else condition.operator), []).append(condition)
    return list(clauses.values())
