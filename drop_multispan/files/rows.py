"""The form that every format is read into: rows of named cells that know where they came from."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..model.config.errors import InputError
from .spool import DiskCounts

Grid = list[list[Any]]


@dataclass(frozen=True, slots=True)
class Row:
    """`place` is how a message points at the row, and `error` says why it could not be read.

    An `unfolded` row was nested in its passage's record.
    """

    place: str
    cells: dict[str, Any]
    error: str = ""
    unfolded: bool = False


@dataclass(frozen=True)
class Records:
    """`nested` rows come from a layout that groups questions under passages; `sheet_like` cells cannot hold lists."""

    name: str
    rows: Collection[Row]
    delimiter: str = ""
    nested: bool = False
    sheet_like: bool = False

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row.cells))

    def error(self, row: Row, column: str | None, cause: object) -> InputError:
        """An error that names the file, the row and the column."""
        return InputError(f"{self.name}, {row.place}{f', column {column!r}' if column else ''}: {cause}")

    def refuse_if_unusable(self, lack: str) -> None:
        """Raise an error unless some row could be read. `lack` is the message for a table with no rows."""
        if not self.rows:
            raise InputError(f"{self.name}: {lack}")
        if all(row.error for row in self.rows):
            first = next(iter(self.rows))
            raise self.error(first, None, first.error)


def make_unique(names: Iterable[str]) -> list[str]:
    """The names in order, with `#2`, `#3` and so on after those that came before."""
    return list(unique_names(list(names), {}))


def unique_names(names: Iterable[str], counts: dict[str, int] | DiskCounts) -> Iterator[str]:
    """As `make_unique`, going through the names twice and counting them in `counts`, which starts empty."""
    for name in names:
        counts[name] = 0
    for name in names:
        count = (counts.get(name) or 0) + 1
        while count > 1 and counts.get(f"{name}#{count}") is not None:
            count += 1
        counts[name] = count
        yield name if count == 1 else f"{name}#{count}"


def simplify(name: object) -> str:
    """A column's name without letter case, spaces and punctuation, and without the mark of a repeat."""
    return re.sub(r"#\d+$|[\W_]", "", str(name).casefold()) or str(name).strip()


def lookup(record: Mapping[str, Any], *names: str) -> Any:
    """The value under the first of the names that the record has, in any letter case; otherwise None."""
    for name in names:
        if name in record:
            return record[name]
    lowered = {str(key).strip().lower(): value for key, value in record.items()}
    return next((lowered[name] for name in names if name in lowered), None)
