"""An Excel workbook's sheets as grids of cells."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable
from typing import Any

from ..model.config.errors import InputError
from .cells import is_empty
from .decoding import check_size
from .options import ReadOptions
from .rows import Grid

# A far-off cell costs little in the file, and this much in memory for each empty one before it.
_BYTES_PER_CELL = 8
_BYTES_PER_MERGED_CELL = 1000
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


def is_workbook(data: bytes, name: str) -> bool:
    """Whether the bytes are a zip file, as .xlsx is. Excel's other formats are refused."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name}: this is an .xls file or a workbook with a password. Save it as a plain .xlsx file.")
    return data.startswith(b"PK\x03\x04")


def cell_value(cell: Any) -> Any:
    """The cell's value, as text where its format changes what a reader sees: 45%, 007."""
    value = cell.value
    if isinstance(value, str):
        value = re.sub(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", lambda match: chr(int(match[1], 16)), value)
        return re.sub(r"\r\r\n|\r\n?", "\n", value)
    if type(value) in (int, float):
        if cell.number_format.endswith("0%"):
            return f"{value * 100:.12g}%"
        if re.fullmatch("00+", cell.number_format) and value == int(value):
            return str(int(value)).zfill(len(cell.number_format))
    return value


def read_workbook(
    data: bytes, name: str, options: ReadOptions, read_cell: Callable[[Any], Any] = cell_value
) -> dict[str, Grid]:
    """The sheet that the user chose, or else each visible one, by title."""
    try:
        grids = _grids(data, name, options, read_cell)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InputError(f"{name}: this is a damaged workbook, or a zip file that is not .xlsx ({error}).") from None
    if not grids:
        raise InputError(f"{name}: the workbook has no visible sheet. Name one with --sheet.")
    return grids


def _grids(data: bytes, name: str, options: ReadOptions, read_cell: Callable[[Any], Any]) -> dict[str, Grid]:
    from openpyxl import load_workbook

    archive = zipfile.ZipFile(io.BytesIO(data))
    check_size(sum(member.file_size for member in archive.infolist()), name, options)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about styles and extensions, which are not read
        # The read-only mode makes no object for an empty cell, but only the other one knows of merged cells.
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        if options.sheet and options.sheet not in book.sheetnames:
            raise InputError(f"{name}: there is no sheet {options.sheet!r}; found {book.sheetnames}.")
        grids = {
            sheet.title: _grid(sheet, name, options, read_cell)
            for sheet in book.worksheets
            if sheet.title == options.sheet or (not options.sheet and sheet.sheet_state == "visible")
        }
        if area := _merged_area(archive):
            check_size(_BYTES_PER_MERGED_CELL * area, name, options)
            whole = load_workbook(io.BytesIO(data), data_only=True)
            for title, grid in grids.items():
                _fill_merged(grid, whole[title].merged_cells.ranges)
    return grids


def _grid(sheet: Any, name: str, options: ReadOptions, read_cell: Callable[[Any], Any]) -> Grid:
    sheet.reset_dimensions()  # some programs state a wrong size
    grid, size = [], 0
    for record in sheet.iter_rows():
        grid.append([read_cell(cell) for cell in record])
        size += _BYTES_PER_CELL * len(record)
        check_size(size, name, options)
    return grid


def _merged_area(archive: zipfile.ZipFile) -> int:
    """How many cells the workbook's merged ranges cover. Loading makes an object of each, so they are counted first."""
    from openpyxl.worksheet.cell_range import CellRange

    parts = (archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
    sizes = (CellRange(cells.decode()).size for part in parts for cells in _MERGED.findall(part))
    return sum(size["rows"] * size["columns"] for size in sizes)


def _fill_merged(grid: Grid, ranges: Any) -> None:
    """A passage in a cell merged down over several rows belongs to each of them."""
    for merged in ranges:
        top, column = merged.min_row - 1, merged.min_col - 1
        if top >= len(grid) or column >= len(grid[top]):
            continue
        for record in grid[top + 1 : merged.max_row]:
            if not all(map(is_empty, record)):
                record.extend([None] * (column + 1 - len(record)))
                record[column] = grid[top][column]
