"""A sheet's column: its type, and the value of each of its cells. Each distinct cell is read once."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from enum import Enum
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from ..numbers.figures import is_error
from .cell_values import (
    DateReader,
    are_plain_digits,
    day_first_in,
    has_decimal_comma,
    is_missing,
    lookup_keys,
    read_cell_number,
)

_TRIAL_CELLS = 24  # distinct cells that are tried as numbers and as dates before all are
_LARGEST_INTEGER = 2**63 - 1  # that SQLite holds
_TRUE_AND_FALSE = (("yes", "no"), ("true", "false"), ("y", "n"), ("t", "f"))
_YEARS_IN_COLUMNS = (1000, 2100)
_DAY_OR_MONTH_FIRST = re.compile(r"[0-9]{1,2}[-/.][0-9]")

_BETWEEN_ITEMS = re.compile(r"[;|]|,(?!\d)")
AROUND_ITEMS = " []{}'\""
_LISTS_TRIED = 500  # distinct cells

CellValue = str | int | float | None


class ColumnKind(Enum):
    TEXT = "text"
    NUMBER = "number"
    DATE = "date"


class Column:
    """Row `r` has the cell `cells[codes[r]]`, which the database holds as `values[codes[r]]`.

    `place` is where it stands in the table. A column is of numbers or of dates if most of its filled cells are.
    """

    def __init__(self, name: str, place: int, cells: Sequence[str], codes: np.ndarray) -> None:
        self.name, self.place, self.cells, self.codes = name, place, cells, codes
        self.counts = np.bincount(codes, minlength=len(cells))
        self.kind = ColumnKind.TEXT
        self.values: Sequence[CellValue] = ()
        self.digits: Sequence[str | None] = ()  # of each number, exactly
        self.unit = ""
        self.decimal_comma = False
        self.is_multiplied = False  # some cells are like "2.5m", so the values have no scale
        self.day_first: bool | None = None  # the order in which its dates were read, if anything showed one
        self.order_is_open = False  # its own dates do not show one
        self.guessed_date: str | None = None  # a cell whose day and month could be the other way round

    @classmethod
    def read(cls, name: str, place: int, cells: Sequence[str], day_first: bool | None = None) -> "Column":
        distinct: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(distinct.__getitem__, cells), np.int32, len(cells))
        column = cls(name, place, list(map(str.strip, distinct)), codes)
        if not column._read_numbers() and not column._read_dates(day_first):
            column._read_texts()
        return column

    def _is_mostly(self, read: Callable[[str], Any]) -> list[Any] | None:
        """What `read` makes of each cell, if it makes something of most rows."""
        step = max(len(self.cells) // _TRIAL_CELLS, 1)
        tried = [read(cell) is not None for cell in self.cells[::step] if not is_missing(cell)]
        if not any(tried) or (step > 1 and 4 * sum(tried) < len(tried)):
            return None
        found = [read(cell) for cell in self.cells]
        is_read = np.array([value is not None for value in found])
        others = [code for code in np.flatnonzero(~is_read).tolist() if not is_missing(self.cells[code])]
        return found if self.counts[is_read].sum() > self.counts[others].sum() else None

    def _read_numbers(self) -> bool:
        if any(self.cells) and are_plain_digits(self.cells):
            self.digits = [cell or None for cell in self.cells]
        else:
            comma = has_decimal_comma(self.cells)
            numbers = self._is_mostly(lambda cell: read_cell_number(cell, comma))
            units = {number.unit for number in numbers or () if number} - {""}
            if numbers is None or len(units) > 1:  # dollars and euros cannot be added or ranked
                return False
            self.digits, self.unit = [number.digits if number else None for number in numbers], "".join(units)
            self.decimal_comma, self.is_multiplied = comma, any(number.multiplied for number in numbers if number)
        values = [None if digits is None else float(digits) if "." in digits else int(digits) for digits in self.digits]
        if max(map(abs, filter(None, values)), default=0) > _LARGEST_INTEGER:  # such digits are a code
            return False
        self.kind, self.values = ColumnKind.NUMBER, values
        return True

    def _read_dates(self, day_first: bool | None) -> bool:
        if self._is_mostly_undated():
            return False
        in_digits = [cell for cell in self.cells if _DAY_OR_MONTH_FIRST.match(cell)]
        shown = day_first_in(in_digits)
        reader = DateReader(day_first if shown is None else shown)
        dates = self._is_mostly(reader)
        if dates is None:
            return False
        if all(len(date) == len("2020-03-05") or date.endswith("00:00:00") for date in dates if date):
            dates = [date and date[: len("2020-03-05")] for date in dates]
        self.kind, self.values, self.guessed_date = ColumnKind.DATE, dates, reader.guessed
        self.day_first, self.order_is_open = reader.day_first, bool(in_digits) and shown is None
        return True

    def _is_mostly_undated(self) -> bool:
        return not any(map(DateReader(None), self.cells[:: max(len(self.cells) // _TRIAL_CELLS, 1)]))

    def _read_texts(self) -> None:
        """Cells that differ only in case or spacing are one value, as in a spreadsheet's filter."""
        joined = "|".join(self.cells)
        spelled = self.cells if joined.isprintable() and "  " not in joined else list(map(plain_spelling, self.cells))
        first: dict[str, str | None] = {"": None}
        if "#" in joined or "Err:" in joined:
            first |= {cell.casefold(): None for cell in spelled if is_error(cell)}
        self.values = list(map(first.setdefault, map(str.casefold, spelled), spelled))

    @cached_property
    def as_text(self) -> "Column":
        """The column itself, unless it has cells such as "DNF" among its numbers or dates. Then it has a twin."""
        if self.kind is ColumnKind.TEXT or not any(self.cells[code] for code in self.empty_codes):
            return self
        twin = Column(f"{self.name} (text)", self.place, self.cells, self.codes)
        twin._read_texts()
        return twin

    @cached_property
    def empty_codes(self) -> list[int]:
        return [code for code, value in enumerate(self.values) if value is None]

    @cached_property
    def unread_codes(self) -> list[int]:
        """The cells that have no value, and yet say something: words, or figures such as "10-12"."""
        return [code for code in self.empty_codes if not is_missing(self.cells[code])]

    @cached_property
    def distinct(self) -> dict[Any, int]:
        """A number for each value."""
        return {value: number for number, value in enumerate(dict.fromkeys(self.values)) if value is not None}

    @cached_property
    def value_numbers(self) -> np.ndarray:
        """Each row's number in `distinct`, or -1."""
        return np.array([self.distinct.get(value, -1) for value in self.values], np.int32)[self.codes]

    def rows_with(self, value: CellValue) -> np.ndarray:
        return self.value_numbers == self.distinct.get(value, -2)

    @cached_property
    def extremes(self) -> tuple[Any, Any]:
        return min(self.distinct), max(self.distinct)

    @cached_property
    def decimals(self) -> np.ndarray:
        """Each cell's exact number, or None."""
        return np.array([None if digits is None else Decimal(digits) for digits in self.digits], object)

    @cached_property
    def places(self) -> int:
        """The most decimal places that a number has."""
        return max(len(digits.partition(".")[2]) for digits in self.digits if digits)

    @cached_property
    def holds_years(self) -> bool:
        if self.kind is not ColumnKind.NUMBER or self.places or self.unit:
            return False
        return _YEARS_IN_COLUMNS[0] <= self.extremes[0] and self.extremes[1] <= _YEARS_IN_COLUMNS[1]

    @cached_property
    def has_times(self) -> bool:
        return self.kind is ColumnKind.DATE and any(len(date) > len("2020-03-05") for date in self.distinct)

    @cached_property
    def true_and_false(self) -> tuple[str, str] | None:
        """The two values of a column of yes and no."""
        spelled = {str(value).lower(): value for value in self.distinct} if len(self.distinct) == 2 else {}
        return next(((spelled[yes], spelled[no]) for yes, no in _TRUE_AND_FALSE if spelled.keys() == {yes, no}), None)

    @property
    def is_flag(self) -> bool:
        return bool(self.true_and_false) or (len(self.distinct) == 2 and self.extremes == (0, 1))

    @cached_property
    def spellings(self) -> list[str]:
        """A text column's values."""
        return list(self.distinct)

    @cached_property
    def listed_items(self) -> frozenset[str]:
        """In lower case, if its cells are lists such as "gym; pool". Unlike "Leeds, UK", those recombine few items."""
        cells = self.spellings[:_LISTS_TRIED] if self.kind is ColumnKind.TEXT else []
        between = _BETWEEN_ITEMS if any(map(_BETWEEN_ITEMS.search, cells)) else re.compile(" ")
        lists = [[item.strip(AROUND_ITEMS).casefold() for item in between.split(cell)] for cell in cells]
        items = frozenset(item for each in lists for item in each if item)
        firsts, later = {each[0] for each in lists}, {item for each in lists for item in each[1:]}
        return items if len(items) < len(lists) and 2 * len(firsts & later) > len(later) else frozenset()

    @cached_property
    def keys(self) -> list[str]:
        return lookup_keys(self.spellings)

    @cached_property
    def by_key(self) -> dict[str, list[str]]:
        """A key has several values where only punctuation tells them apart, as in "A+" and "A-"."""
        found: dict[str, list[str]] = {}
        for key, value in zip(self.keys, self.distinct, strict=True):
            found.setdefault(key, []).append(value)
        return found

    @cached_property
    def all_keys(self) -> str:
        """The keys, one to a line, with a space at each end."""
        return " " + " \n ".join(self.keys) + " "

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.all_keys.split())


def plain_spelling(text: str) -> str:
    """On one line, and without the characters that SQLite cannot hold."""
    if not text.isprintable():
        text = text.replace("\0", " ").encode(errors="replace").decode()
    return " ".join(text.split())
