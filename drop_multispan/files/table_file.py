"""A CSV, TSV or Excel file that is itself the table to ask about."""

from collections.abc import Sequence
from pathlib import Path

from ..model.config.errors import InputError
from .cells import is_empty
from .decoding import check_cell_count, decode, read_bytes
from .options import ReadOptions
from .rows import Grid
from .sheets import read_delimited_grid
from .unread import OnUnread, warning_about
from .workbooks import is_workbook, read_shown_sheets


def read_table_file(path: str | Path, options: ReadOptions, on_unread: OnUnread | None = None) -> list[list[str]]:
    """Every row as it stands, so that row 0 is the file's first. Only empty rows and columns at the end are dropped."""
    name, data = str(path), read_bytes(Path(path), options)
    grid: Sequence[Sequence[str]]
    if is_workbook(data, name):
        sheets = read_shown_sheets(data, name, options, on_unread or warning_about(name))
        grid = _only_sheet({title: sheet.grid for title, sheet in sheets.items()}, name)
    else:
        grid = read_delimited_grid(decode(data, name, options), name, options)
    lengths = [_filled_length(row) for row in grid]
    height = max((n for n, length in enumerate(lengths, 1) if length), default=0)
    width = max(lengths, default=0)
    if not height:
        raise InputError(f"{name}: the table is empty.")
    check_cell_count(height * width, name, options)
    return [list(row[:width]) + [""] * (width - len(row)) for row in grid[:height]]


def _filled_length(row: Sequence[str]) -> int:
    length = len(row)
    while length and is_empty(row[length - 1]):
        length -= 1
    return length


def _only_sheet(grids: dict[str, Grid], name: str) -> Grid:
    used = [title for title, grid in grids.items() if not all(is_empty(cell) for row in grid for cell in row)]
    if len(used) > 1:
        raise InputError(f"{name}: the sheets {', '.join(map(repr, used))} could each be meant. Name one with --sheet.")
    return grids[used[0]] if used else []
