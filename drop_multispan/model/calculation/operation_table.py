"""The table of operations. A new operation is one row; `config.operations` names those that a model uses."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple

import regex

from ..english.cues import (
    ADDS,
    ANY_QUESTION,
    AT_LEAST,
    AT_MOST,
    AVERAGE,
    AVERAGE_CHANGE,
    CHANGE,
    IN_DAYS,
    IN_MONTHS,
    IN_YEARS,
    IS_EARLIER,
    IS_EQUAL,
    IS_GREATER,
    IS_LATER,
    IS_LESS,
    PERCENT_CHANGE,
    PRODUCT,
    RATE,
    RATIO,
    RATIO_CHANGE,
    SHARE,
    THE_REST,
)
from ..english.dates import Date
from .arrangements import MAX_OPERANDS, Arrangement, Chain, Line, OrderedPair, Unordered

DEFAULT_PLACES = 2
# With the day as a fraction of the month, or of the year, whole division counts the completed ones.
_DAYS_IN_ANY_MONTH = 32
_DAYS_IN_ANY_YEAR = 16 * _DAYS_IN_ANY_MONTH


class Unit(Enum):
    """What an operation's result is measured in."""

    SAME = auto()  # as its operands
    AMOUNT = auto()  # as the operand that is not a rate
    PERCENT = auto()
    NONE = auto()


class Order(Enum):
    """How an expression shows operands whose order does not matter."""

    AS_CHOSEN = auto()
    RISING = auto()
    FALLING = auto()


class Operation(NamedTuple):
    """`compute` takes decimals, and NumPy arrays too; `expression` takes their texts.

    `cue` finds the words that usually ask for it. `of_date` makes it an operation on dates: it gives a date's value, or
    None if the date will not do. `inexact` results are always rounded. `relation` is a comparison's sign, and
    with `limit_last` a number of the question is its second operand. One that `gathers` takes any number of operands.
    """

    cue: regex.Pattern
    compute: Callable[..., Any]
    expression: Callable[..., str]
    operands: Arrangement = OrderedPair()
    unit: Unit = Unit.SAME
    of_date: Callable[[Date], int | None] | None = None
    inexact: bool = False
    shown: Order = Order.AS_CHOSEN
    relation: str = ""
    limit_last: bool = False
    gathers: bool = False


def _between(cue: regex.Pattern, unit: str, length: int, of_date: Callable[[Date], int | None]) -> Operation:
    return Operation(
        cue,
        lambda a, b: abs(a - b) // length,
        f"{unit} between {{}} and {{}}".format,
        unit=Unit.NONE,
        of_date=of_date,
        shown=Order.RISING,
    )


def _in_days(date: Date) -> int | None:
    return date.ordinal if date.day else None


def _year_counted(date: Date) -> int:
    """Where the text names no year, "from December to January" still runs forward."""
    return date.year + 1 if date.past_new_year else date.year


def _in_calendar_months(date: Date) -> int:
    return _year_counted(date) * 12 + date.month


def _in_parts_of_months(date: Date) -> int | None:
    return _in_calendar_months(date) * _DAYS_IN_ANY_MONTH + date.day if date.day else None


def _in_calendar_order(date: Date) -> int:
    return _year_counted(date) * _DAYS_IN_ANY_YEAR + date.month * _DAYS_IN_ANY_MONTH + date.day


def _in_parts_of_years(date: Date) -> int | None:
    return _in_calendar_order(date) if date.year else None


def _total(*values: Any) -> Any:
    return sum(values)


def _mean(*values: Any) -> Any:
    return sum(values) / len(values)


def _as_total(*texts: str) -> str:
    return " + ".join(texts)


def _as_mean(*texts: str) -> str:
    return f"({_as_total(*texts)}) / {len(texts)}"


_ONE = Unordered(range(1, 2))

OPERATIONS = {
    "days_between": _between(IN_DAYS, "days", 1, _in_days),
    "months_between": _between(IN_MONTHS, "full months", _DAYS_IN_ANY_MONTH, _in_parts_of_months),
    "calendar_months_between": _between(IN_MONTHS, "calendar months", 1, _in_calendar_months),
    "years_between": _between(IN_YEARS, "full years", _DAYS_IN_ANY_YEAR, _in_parts_of_years),
    "mean": Operation(AVERAGE, _mean, _as_mean, Unordered(range(2, MAX_OPERANDS + 1)), inexact=True, gathers=True),
    "product": Operation(PRODUCT, lambda a, b: a * b, "{} * {}".format, Unordered(range(2, 3)), Unit.AMOUNT),
    "ratio": Operation(RATIO, lambda a, b: a / b, "{} / {}".format, unit=Unit.NONE, inexact=True),
    "percent_of": Operation(SHARE, lambda a, b: 100 * a / b, "100 * {} / {}".format, unit=Unit.PERCENT, inexact=True),
    "percent_change": Operation(
        PERCENT_CHANGE,
        lambda old, new: 100 * abs(new - old) / abs(old),
        lambda old, new: f"100 * |{new} - {old}| / {old.strip('(-)')}",
        unit=Unit.PERCENT,
        inexact=True,
    ),
    # The arithmetic head can give the next six too. As a choice among valid expressions they need less data.
    "number": Operation(ANY_QUESTION, lambda a: a, "{}".format, _ONE),
    "difference": Operation(ANY_QUESTION, lambda a, b: abs(a - b), "{} - {}".format, shown=Order.FALLING),
    "sum": Operation(ANY_QUESTION, _total, _as_total, gathers=True),
    "complement": Operation(THE_REST, lambda a: 100 - a, "100 - {}".format, _ONE, Unit.PERCENT),
    "change": Operation(CHANGE, lambda old, new: new - old, "{1} - {0}".format),
    "total": Operation(ADDS, _total, _as_total, Unordered(range(3, MAX_OPERANDS + 1)), gathers=True),
    "signed_percent_change": Operation(
        PERCENT_CHANGE,
        lambda old, new: 100 * (new - old) / old,
        "100 * ({1} - {0}) / {0}".format,
        unit=Unit.PERCENT,
        inexact=True,
    ),
    "rate_of": Operation(RATE, lambda rate, amount: rate * amount / 100, "{} / 100 * {}".format, unit=Unit.AMOUNT),
    "line_sum": Operation(ADDS, _total, _as_total, Line()),
    "line_mean": Operation(AVERAGE, _mean, _as_mean, Line(), inexact=True),
    "sum_ratio": Operation(
        RATIO, lambda a, b, c: (a + b) / c, "({} + {}) / {}".format, Chain(3), Unit.NONE, inexact=True
    ),
    "sum_percent": Operation(
        SHARE, lambda a, b, c: 100 * (a + b) / c, "100 * ({} + {}) / {}".format, Chain(3), Unit.PERCENT, inexact=True
    ),
    "change_of_mean": Operation(
        AVERAGE_CHANGE,
        lambda a, b, c: _mean(a, b) - _mean(b, c),
        "({0} + {1}) / 2 - ({1} + {2}) / 2".format,
        Chain(3),
        inexact=True,
    ),
    "difference_of_means": Operation(
        AVERAGE_CHANGE,
        lambda a, b, c, d: _mean(a, b) - _mean(c, d),
        "({} + {}) / 2 - ({} + {}) / 2".format,
        Chain(4),
        inexact=True,
    ),
    "difference_of_ratios": Operation(
        RATIO_CHANGE, lambda a, b, c, d: a / b - c / d, "{} / {} - {} / {}".format, Chain(4), Unit.NONE, inexact=True
    ),
    "difference_of_percents": Operation(
        RATIO_CHANGE,
        lambda a, b, c, d: 100 * (a / b - c / d),
        "100 * ({} / {} - {} / {})".format,
        Chain(4),
        Unit.PERCENT,
        inexact=True,
    ),
}

# The yes_no head's table. The first operand is the question's subject, and the result is whether the claim holds.
COMPARISONS = {
    "greater": Operation(IS_GREATER, lambda a, b: a > b, "{} > {}".format, relation=">"),
    "less": Operation(IS_LESS, lambda a, b: a < b, "{} < {}".format, relation="<"),
    "equal": Operation(IS_EQUAL, lambda a, b: a == b, "{} = {}".format, relation="="),
    "earlier": Operation(IS_EARLIER, lambda a, b: a < b, "{} < {}".format, of_date=_in_calendar_order, relation="<"),
    "later": Operation(IS_LATER, lambda a, b: a > b, "{} > {}".format, of_date=_in_calendar_order, relation=">"),
}


def _with_limit(compute: Callable[..., Any], relation: str) -> dict[str, Operation]:
    """Whichever comparison of amounts the model chooses is this one. It scores the operands as it has learned to."""
    changes: Any = {"compute": compute, "expression": f"{{}} {relation} {{}}".format, "relation": relation}
    return {name: row if row.of_date else row._replace(**changes, limit_last=True) for name, row in COMPARISONS.items()}


_AT_LEAST = _with_limit(lambda a, b: a >= b, ">=")
_AT_MOST = _with_limit(lambda a, b: a <= b, "<=")


def comparisons_for(question: str) -> dict[str, Operation]:
    """ "At least" and "at most" leave no doubt of the comparison."""
    question = question.lower()
    return _AT_MOST if AT_MOST.search(question) else _AT_LEAST if AT_LEAST.search(question) else COMPARISONS
