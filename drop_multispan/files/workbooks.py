"""An Excel workbook's sheets as grids of cells."""

import io
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from ..model.config.errors import InputError
from ..model.numbers.figures import is_figure
from ..model.numbers.year_numbers import is_year
from .cells import is_empty
from .decoding import check_size
from .options import ReadOptions
from .rows import Grid
from .unread import OnUnread, listed

# openpyxl is slow to import, and most files are no workbooks.
if TYPE_CHECKING:
    from .worksheet import Worksheet


class ShownSheet(NamedTuple):
    """A hidden cell is empty, so that the others keep their places."""

    grid: Grid
    hidden_columns: Collection[int]


def is_workbook(data: bytes, name: str) -> bool:
    """Whether the bytes are a zip file, as .xlsx is. Excel's other formats are refused."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name}: this is an .xls file or a workbook with a password. Save it as a plain .xlsx file.")
    return data.startswith(b"PK\x03\x04")


def read_workbook(data: bytes, name: str, options: ReadOptions) -> dict[str, Grid]:
    """The values in the sheet that the user chose, or else in each visible one, by title."""
    with _opened(data, name, options, as_shown=False) as book:
        return {title: sheet.grid for title, sheet in _sheets(book, name, options, as_shown=False)}


def read_shown_sheets(data: bytes, name: str, options: ReadOptions, on_unread: OnUnread) -> dict[str, ShownSheet]:
    """The same sheets, to be calculated with: as the text that is shown, with no figure repeated or missing."""
    with _opened(data, name, options, as_shown=True) as book:
        sheets = {
            title: _shown(sheet, title, on_unread) for title, sheet in _sheets(book, name, options, as_shown=True)
        }
        if not options.sheet and (hidden := [repr(s.title) for s in book.worksheets if s.title not in sheets]):
            on_unread(f"Hidden, and not read: {listed('sheet', hidden)}.")
    return sheets


@contextmanager
def _opened(data: bytes, name: str, options: ReadOptions, as_shown: bool) -> Iterator[Any]:
    from .worksheet import open_book

    try:
        check_size(sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()), name, options)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # about styles and extensions, which are not read
            yield open_book(data, as_shown)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InputError(f"{name}: this is a damaged workbook, or a zip file that is not .xlsx ({error}).") from None


def _sheets(book: Any, name: str, options: ReadOptions, as_shown: bool) -> Iterator[tuple[str, "Worksheet"]]:
    from .worksheet import BYTES_PER_CELL, Worksheet

    if options.sheet and options.sheet not in book.sheetnames:
        raise InputError(f"{name}: there is no sheet {options.sheet!r}; found {book.sheetnames}.")
    if not book.worksheets:
        raise InputError(f'{name}: no sheet was found. If it is "Strict Open XML", save it as a plain .xlsx file.')
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    wanted = [sheet for sheet in book.worksheets if sheet.title == options.sheet] if options.sheet else visible
    if not wanted:
        raise InputError(f"{name}: the workbook has no visible sheet. Name one with --sheet.")
    for stored in wanted:
        sheet = Worksheet(stored, name, options, as_shown)
        # Filling a merged cell can lengthen each of its rows as far as its column.
        sizes = (len(rows[: len(sheet.grid)]) * (columns.start + 1) for rows, columns in sheet.merged)
        check_size(BYTES_PER_CELL * sum(sizes), name, options)
        _fill_merged(sheet, as_shown)
        yield stored.title, sheet


def _fill_merged(sheet: "Worksheet", as_shown: bool) -> None:
    """A label or a passage that is merged down belongs to each of its rows. A table's figure counts only once."""
    grid = sheet.grid
    merged_down = [(rows, columns.start) for rows, columns in sheet.merged if len(rows) > 1]
    columns = {column for _, column in merged_down} if as_shown else set()
    of_figures = {column for column in columns if any(is_figure(row[column]) for row in grid if column < len(row))}
    for rows, column in merged_down:
        value = _cell(grid, rows.start, column)
        if value is None or (column in of_figures and (is_figure(value) or is_year(value))):
            continue  # among figures, 2000 is an amount
        for record in grid[rows.start + 1 : rows.stop]:
            if not all(map(is_empty, record)):
                _put(record, column, value, "" if as_shown else None)


def _shown(sheet: "Worksheet", title: str, on_unread: OnUnread) -> ShownSheet:
    from openpyxl.utils import get_column_letter

    grid, hidden_rows, hidden_columns = sheet.grid, sheet.hidden_rows, sheet.hidden_columns
    for rows, columns in sheet.merged:  # such a cell shows as long as some part of it does
        row = next((row for row in rows if row not in hidden_rows), len(grid))
        column = next((column for column in columns if column not in hidden_columns), None)
        if row < len(grid) and column is not None and (value := _cell(grid, rows.start, columns.start)):
            _put(grid[row], column, value, "")
    lost_rows = [row + 1 for row in sorted(hidden_rows) if row < len(grid) and any(grid[row])]
    for row in lost_rows:
        grid[row - 1] = []
    lost_columns = set()
    for record in grid if hidden_columns else ():
        for column in hidden_columns.intersection(range(len(record))):
            if record[column]:
                lost_columns.add(column)
                record[column] = ""
    letters = [get_column_letter(column + 1) for column in sorted(lost_columns)]
    if lost := [listed(kind, items) for kind, items in [("row", lost_rows), ("column", letters)] if items]:
        on_unread(f"Hidden in sheet {title!r}, and not read: {'; '.join(lost)}.")
    return ShownSheet(grid, hidden_columns)


def _cell(grid: Grid, row: int, column: int) -> Any:
    return grid[row][column] if row < len(grid) and column < len(grid[row]) else None


def _put(record: list[Any], column: int, value: Any, empty: str | None) -> None:
    record.extend([empty] * (column + 1 - len(record)))
    record[column] = value
