"""The forms in which a caller can give a table, and turning each into rows of text."""

import datetime
import math
import re
from collections.abc import Collection, Iterable, Mapping, Sized
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ..config.errors import InputError
from ..numbers.year_numbers import is_year

Rows = tuple[tuple[str, ...], ...]

MAX_TABLE_CELLS = 20_000_000

_TABLE_FORMS = "a DataFrame, a list of rows with the header first, or a dictionary of columns"
_UNNAMED = re.compile(r"^Unnamed: \d+(?:_level_\d+)?$")  # what pandas calls a column whose header is blank
_PLAIN_FLOAT_CHARS = 16  # 15 digits and the point
_ROW_NUMBER = re.compile(r"[0-9]{1,9}")


def is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | set)


class CellLimit(NamedTuple):
    """The most cells that a table may have, and the option that says so."""

    cells: int
    option: str = "max_table_cells"

    def check(self, count: int) -> None:
        if count > self.cells:
            raise InputError(f"The table has {count:,} cells; {self.option} is {self.cells:,}.")


def as_rows(table: Any, limit: CellLimit) -> Rows:
    """Any accepted form of a table, as rows of text. One that is over the limit is refused unread."""
    if hasattr(table, "columns") and hasattr(table, "to_pandas"):  # Arrow and Polars iterate over columns
        limit.check(math.prod(table.shape))
        table = table.to_pandas()
    if hasattr(table, "columns") and hasattr(table, "itertuples"):
        limit.check(table.size)
        rows = _frame_rows(table)
    elif isinstance(table, Mapping):
        rows = _column_rows(table, limit)
    elif isinstance(table, str):
        raise InputError(f"table must be {_TABLE_FORMS}. A Markdown or CSV table that is text goes in context.")
    elif is_list(table):
        rows = list(table)
        if rows and all(isinstance(row, Mapping) for row in rows):
            names = list(dict.fromkeys(name for row in rows for name in row))
            limit.check(len(names) * len(rows))
            rows = [names, *([row.get(name) for name in names] for row in rows)]
    else:
        raise InputError(f"table must be {_TABLE_FORMS}, not {type(table).__name__}.")
    for number, row in enumerate(rows):
        if type(row) not in (list, tuple) and not (is_list(row) and hasattr(row, "__len__")):
            raise InputError(f"Row {number} of the table must be a list of cells, not {type(row).__name__}.")
    limit.check(sum(map(len, rows)))
    is_text = set(map(type, chain.from_iterable(rows))) == {str}
    texts = tuple(map(tuple, rows)) if is_text else tuple(tuple(map(_cell_text, row)) for row in rows)
    return texts if any(cell.strip() for row in texts for cell in row) else ()


def _frame_rows(frame: Any) -> list[Any]:
    """An index that labels the rows becomes the first column, and each level of the columns a header row."""
    index = frame.index
    labels_rows = any(name is not None for name in index.names) or _are_labels(index)
    blanks = [""] * (frame.columns.nlevels - 1)
    headings = [[name, *blanks] for name in index.names] if labels_rows else []
    headings += [column if frame.columns.nlevels > 1 else [column] for column in frame.columns]
    headings = [[_UNNAMED.sub("", _cell_text(level)) for level in heading] for heading in headings]
    if blanks and headings:  # a row that starts with a label would be taken for one of the body
        headings[0] = [" ".join(filter(None, headings[0])), *blanks]
    body: list[Any] = list(zip(*(map(_cell_text, column.tolist()) for _, column in frame.items()), strict=True))
    if labels_rows and body:
        labels = [label if index.nlevels > 1 else (label,) for label in index]
        body = [[*label, *row] for label, row in zip(labels, body, strict=True)]
    return [*zip(*headings, strict=True), *body]


def _are_labels(keys: Collection[Any]) -> bool:
    """Whole numbers only count the rows, unless they are all years."""
    numbers = [key for key in keys if isinstance(key, int | np.integer)]
    return len(numbers) < len(keys) or (bool(numbers) and all(is_year(str(number)) for number in numbers))


def _column_rows(columns: Mapping[Any, Any], limit: CellLimit) -> list[Any]:
    if columns and all(isinstance(column, Mapping) for column in columns.values()):
        return _keyed_rows(columns, limit)
    limit.check(sum(len(column) for column in columns.values() if isinstance(column, Sized) and is_list(column)))
    cells = []
    for name, column in columns.items():
        if not (is_list(column) or isinstance(column, Mapping)):
            raise InputError(f"The table's column {name!r} must be a list of cells, not {type(column).__name__}.")
        cells.append(list(column.values() if isinstance(column, Mapping) else column))
    if len({len(column) for column in cells}) > 1:
        sizes = ", ".join(f"{name!r} has {len(column)}" for name, column in zip(columns, cells, strict=True))
        raise InputError(f"The table's columns must have equally many cells: {sizes}.")
    return [list(columns), *zip(*cells, strict=True)]


def _keyed_rows(columns: Mapping[Any, Mapping[Any, Any]], limit: CellLimit) -> list[Any]:
    """What `DataFrame.to_dict()` gives: each column by the keys of its rows, which JSON has turned into text."""
    keys = list(dict.fromkeys(key for column in columns.values() for key in column))
    limit.check(len(keys) * len(columns))
    rows = [list(columns), *([column.get(key) for column in columns.values()] for key in keys)]
    if not _are_labels([int(key) if isinstance(key, str) and _ROW_NUMBER.fullmatch(key) else key for key in keys]):
        return rows
    return [[label, *row] for label, row in zip(["", *keys], rows, strict=True)]


def _cell_text(cell: Any) -> str:
    """As a sheet would show it: nothing for a missing value, and no ".0", exponent or midnight."""
    if isinstance(cell, str | int):
        return str(cell)
    if type(cell) is float and len(short := repr(cell)) <= _PLAIN_FLOAT_CHARS and "e" not in short:
        return "" if short == "nan" else short.removesuffix(".0")
    if is_list(cell) or isinstance(cell, Mapping | set | bytes):
        raise InputError(f"A table's cell must be text, a number or a date, not {type(cell).__name__}.")
    if cell is None or str(cell) in ("nan", "NaT", "<NA>"):
        return ""
    if isinstance(cell, float | np.floating):
        return np.format_float_positional(cell, precision=15, fractional=False, trim="-")
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    return str(cell)
