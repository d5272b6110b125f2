"""The form that every format is read into: rows of named cells that know where they came from."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ...model.config.errors import InputError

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
class Table:
    """`nested` rows come from a layout that groups questions under passages; `sheet_like` cells cannot hold lists."""

    name: str
    rows: list[Row]
    delimiter: str = ""
    nested: bool = False
    sheet_like: bool = False

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row.cells))

    def error(self, row: Row, column: str | None, cause: object) -> InputError:
        """An error that names the file, the row and the column."""
        return InputError(f"{self.name}, {row.place}{f', column {column!r}' if column else ''}: {cause}")


def make_unique(names: Iterable[str]) -> list[str]:
    """The names in order, with `#2`, `#3` and so on after those that came before."""
    unique = list(names)
    taken, counts = set(unique), dict.fromkeys(unique, 0)
    for index, name in enumerate(unique):
        counts[name] += 1
        if counts[name] > 1:
            while f"{name}#{counts[name]}" in taken:
                counts[name] += 1
            unique[index] = f"{name}#{counts[name]}"
    return unique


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
