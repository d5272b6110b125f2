"""The table that one cell of a file holds, in each form in which people store one."""

import re
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from ...files.cells import CellError, as_text, unpack

_BAR = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r":?-+:?")
FORMS = "a list of rows, a dictionary of columns, or Markdown"


def read_table_cell(value: Any) -> list[list[str]] | None:
    """The rows, header first; none for an empty cell. None if the cell holds something else, such as a table's name.

    >>> read_table_cell('{"year": [2019], "sales": [150]}')
    [['year', 'sales'], ['2019', '150']]
    """
    value = unpack(value)
    if isinstance(value, Mapping):
        return _from_rows(_rows_of_mapping(value))
    if isinstance(value, list):
        return _from_rows(value)
    text = as_text(value).strip()
    if text.startswith("[["):
        raise CellError(f"{text!r:.40} starts like a list of rows but is not one; it may be cut short.")
    return _from_markdown(text) if text else []


def _rows_of_mapping(table: Mapping[str, Any]) -> list[Any]:
    for header, body in (("header", "rows"), ("columns", "data")):  # as the Hub's sets, and pandas' "split"
        rows = table.get(body)
        if isinstance(table.get(header), list) and isinstance(rows, list) and all(isinstance(r, list) for r in rows):
            return [table[header], *rows]
    # Parquet gives each row the columns of every other row's table too, as nulls.
    columns = {name: column for name, column in table.items() if column is not None}
    if not all(isinstance(column, list | Mapping) for column in columns.values()):
        raise CellError(f"a table is {FORMS}; found {table!r:.40}.")
    cells = [column.values() if isinstance(column, Mapping) else column for column in columns.values()]
    return [list(columns), *map(list, zip_longest(*cells))]


def _from_rows(rows: list[Any]) -> list[list[str]]:
    if all(isinstance(row, Mapping) for row in rows):
        header = list(dict.fromkeys(name for row in rows for name in row))
        rows = [header] + [[row.get(name) for name in header] for row in rows]
    if not all(isinstance(row, list | tuple) for row in rows):
        raise CellError(f"each row of a table is a list of cells; found {rows!r:.40}.")
    table = [[as_text(cell) for cell in row] for row in rows]
    return table if any(cell.strip() for row in table for cell in row) else []


def _from_markdown(text: str) -> list[list[str]] | None:
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.lstrip().startswith("```")]
    if len(lines) < 2 or not all("|" in line for line in lines):
        return None
    rows = []
    for line in lines:
        cells = _BAR.split(re.sub(r"^\||(?<!\\)\|$", "", line))
        rows.append([cell.strip().replace("\\|", "|") for cell in cells])
    if all(_RULE.fullmatch(cell) for cell in rows[1]):
        del rows[1]
    return rows
