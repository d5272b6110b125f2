"""Running a query. SQLite filters, groups and orders; sums, means and medians are then taken of the exact digits."""

import operator
from decimal import Decimal, localcontext
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..numbers.months import MONTHS
from ..numbers.numerals import format_number, rounded
from .body import ROW_NUMBER
from .column import Column, ColumnKind
from .query import (
    MONTH_PART,
    OF_NUMBERS,
    PART_CHARACTERS,
    YEAR_AND_MONTH_PART,
    YEAR_PART,
    Aggregate,
    Field,
    Query,
    Threshold,
)
from .sheet import Sheet
from .sql import EngineWriter, SqlWriter

MAX_LISTED = 1000  # lines of an answer
MAX_TIED = 20  # that are all given for "the highest"
_MEAN_PLACES = 2
_SMALL_MEAN_DIGITS = 3  # that are kept of a mean below 0.1
_SUM_DIGITS = 100
_BLANK = "(blank)"
_TESTS = {"=": operator.eq, "!=": operator.ne, ">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


class ResultLine(NamedTuple):
    """One line of a result: the `rows` that it stands for, and its measure as the engine has it."""

    rows: np.ndarray
    measure: Any


class QueryResult:
    """`query` is the one that was asked for, with a limit of 1 raised to take in the lines that tie.

    `is_tied` says that the limit still parts equal lines. `places` are those to which a mean or a share is rounded.
    """

    def __init__(self, query: Query, sheet: Sheet, places: int | None = None) -> None:
        self.query, self.sheet, self.places = query, sheet, places
        self.is_tied = self.limit_was_raised = False
        self.lines = self._fetch()
        if query.limit:
            self._cut(query.limit)

    def _fetch(self) -> list[ResultLine]:
        query, writer = self.query, EngineWriter(self.query, self.sheet)
        gathers = query.aggregate is not None or query.distinct
        rows = f"group_concat({ROW_NUMBER})" if gathers else ROW_NUMBER
        sql = f"SELECT {rows}, {writer.measure()} FROM t{writer.where(writer.needed())}"
        if query.shown:
            distinct = f" GROUP BY {', '.join(map(writer.field, query.shown))}" if query.distinct else ""
            position = f"MIN({ROW_NUMBER})" if gathers else ROW_NUMBER
            sql += (
                writer.grouping()
                + distinct
                + (f"{writer.ordering()}, " if query.descending is not None else " ORDER BY ")
            )
            sql += f"{position} LIMIT {query.offset + min(query.limit or MAX_LISTED, MAX_LISTED) + MAX_TIED}"
        return [ResultLine(_row_indices(rows), measure) for rows, measure in writer.fetch(sql)]

    def _cut(self, limit: int) -> None:
        query, lines = self.query, self.lines
        self.lines = lines[query.offset : query.offset + limit]
        if not self.lines:
            return
        edges = {self.lines[0].measure, self.lines[-1].measure}
        kept = {self.text(line) for line in self.lines}
        left_out = lines[: query.offset] + lines[query.offset + limit :]
        tied = [line for line in left_out if line.measure in edges]
        if all(self.text(line) in kept for line in tied):
            return
        if limit == 1 and not query.offset and len(tied) < MAX_TIED:
            self.query, self.lines = query._replace(limit=1 + len(tied)), self.lines + tied
            self.limit_was_raised = True
        else:
            self.is_tied = True

    @property
    def expression(self) -> str:
        return SqlWriter(self.query, self.sheet).statement()

    @cached_property
    def matched(self) -> np.ndarray:
        """The rows that meet the conditions."""
        query = self.query
        if not query.conditions:
            return np.arange(len(self.sheet))
        if not query.shown and query.aggregate is not Aggregate.SHARE:
            return self.lines[0].rows
        writer = EngineWriter(Query(conditions=query.conditions, either=query.either, among=query.among), self.sheet)
        return _row_indices(writer.fetch(f"SELECT group_concat({ROW_NUMBER}) FROM t{writer.where()}")[0][0])

    @property
    def measured(self) -> Column | None:
        measure = self.query.measure
        return None if measure is None or measure.column is None else self.sheet.by_name[measure.column]

    def rows_measured(self, line: ResultLine) -> np.ndarray:
        """Those that have a value; and for a minimum or a maximum, that value."""
        column = self.measured
        if column is None:
            return line.rows
        if self.query.aggregate in (Aggregate.MIN, Aggregate.MAX):
            return line.rows[column.value_numbers[line.rows] == column.distinct.get(line.measure, -2)]
        return line.rows[column.value_numbers[line.rows] >= 0]

    def number(self, line: ResultLine) -> Decimal | None:
        """The line's exact measure, or its one shown cell, if that is a number."""
        query, rows = self.query, self.rows_measured(line)
        column = self.measured if query.aggregate else self.sheet.by_name[query.shown[0].column]
        if column is None or query.aggregate is Aggregate.DISTINCT_COUNT:
            return None if line.measure is None else Decimal(str(line.measure))
        if column.kind is not ColumnKind.NUMBER or not len(rows):
            return None
        if query.aggregate not in OF_NUMBERS:
            return column.decimals[column.codes[rows[0]]]
        numbers = column.decimals[column.codes[rows]].tolist()
        if query.aggregate is Aggregate.MEDIAN:
            numbers = sorted(numbers, key=float)[(len(numbers) - 1) // 2 : len(numbers) // 2 + 1]
        with localcontext() as context:
            context.prec = _SUM_DIGITS
            total = sum(numbers, Decimal(0))
            return total if query.aggregate is Aggregate.SUM else total / len(numbers)

    def parts(self, line: ResultLine) -> list[str]:
        """What a line shows. A part is empty where there is no value."""
        query = self.query
        if query.aggregate is Aggregate.EXISTS:
            return ["yes" if len(line.rows) else "no"]
        if query.compared:
            return [self._yes_or_no(line, query.compared)]
        parts = [self._shown(field, int(line.rows[0])) for field in query.shown]
        return [*parts, self._figure(line)] if query.with_measure or not parts else parts

    def text(self, line: ResultLine) -> str:
        """Like "North", "North: 1200" or "Ann: Leeds, 34"."""
        parts = self.parts(line)
        first, *others = [part or _BLANK for part in parts]
        return f"{first}: {', '.join(others)}" if others and any(parts) else parts[0]

    @cached_property
    def answers(self) -> list[str]:
        """One string for each line. Yes or no needs all lines to agree."""
        texts = [self.text(line) for line in self.lines]
        if self.query.compared:
            texts = texts[:1] if len(set(texts)) == 1 and len(texts) <= MAX_LISTED else []
        elif self.query.limit and any(texts):  # a ranking keeps its places
            return [text or _BLANK for text in texts]
        return [text for text in texts if text]

    def _yes_or_no(self, line: ResultLine, threshold: Threshold) -> str:
        shown = self.query.shown
        value = self._value(shown[0], int(line.rows[0])) if shown else self.number(line)
        if value is None:
            return ""
        limit = threshold.value if isinstance(threshold.value, str) else Decimal(str(threshold.value))
        return "yes" if _TESTS[threshold.operator](value, limit) else "no"

    def _value(self, field: Field, row: int) -> Decimal | str | None:
        """As a condition on the field would have it."""
        column = self.sheet.by_name[field.column]
        if column.kind is ColumnKind.NUMBER:
            return column.decimals[column.codes[row]]
        value = column.values[column.codes[row]]
        return None if value is None else str(value)[PART_CHARACTERS.get(field.part, slice(None))]

    def _shown(self, field: Field, row: int) -> str:
        column = self.sheet.by_name[field.column]
        value = column.values[column.codes[row]]
        if value is None or not field.part:
            return "" if value is None else self.sheet.cell(row, column).strip()
        year, month, day = str(value)[: len("2020-03-05")].split("-")
        name = MONTHS[int(month) - 1]
        spelled = {YEAR_PART: year, MONTH_PART: name, YEAR_AND_MONTH_PART: f"{name} {year}"}
        return spelled.get(field.part, f"{year}-{month}-{day}")

    def _figure(self, line: ResultLine) -> str:
        aggregate = self.query.aggregate
        if self.measured is not None and aggregate in (Aggregate.MIN, Aggregate.MAX):
            rows = self.rows_measured(line)
            return self.sheet.cell(int(rows[0]), self.measured).strip() if len(rows) else ""
        number = self.number(line)
        if number is None:
            return ""
        if self.places is not None:
            number = rounded(number, self.places)
        elif aggregate in (Aggregate.MEAN, Aggregate.SHARE):
            is_small = 0 < abs(number) < Decimal("0.1")
            number = rounded(number, _SMALL_MEAN_DIGITS - 1 - number.adjusted() if is_small else _MEAN_PLACES)
        return format_number(number)


def _row_indices(numbers: str | int | None) -> np.ndarray:
    """SQLite counts rows from 1."""
    return np.sort(np.fromstring(str(numbers or ""), int, sep=",")) - 1
