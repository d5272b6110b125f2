"""An Excel workbook's sheets as grids of cells."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any

from ..model.config.errors import InputError
from ..model.numbers.figures import is_figure
from ..model.numbers.year_numbers import is_year
from .cells import as_text, is_empty
from .decoding import check_cell_count, check_size
from .options import ReadOptions
from .rows import Grid

NOT_CALCULATED = "#NOT_CALCULATED!"  # the error that stands for a formula with no saved value

# A far-off cell costs little in the file, and this much in memory for each empty one before it.
_BYTES_PER_CELL = 8
_BYTES_PER_MERGED_CELL = 1000
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_DIGITS = re.compile(r"(?P<grouped>#,#+)?0+(?:\.(?P<places>0+))?(?P<percent>%)?(?![#0,.?/Ee])")
_CURRENCY = re.compile(r"[$€£¥₹]")


def is_workbook(data: bytes, name: str) -> bool:
    """Whether the bytes are a zip file, as .xlsx is. Excel's other formats are refused."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name}: this is an .xls file or a workbook with a password. Save it as a plain .xlsx file.")
    return data.startswith(b"PK\x03\x04")


def _cell_value(cell: Any) -> Any:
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


def _as_displayed(cell: Any) -> str:
    """The cell as its reader sees it: $1,204.50 for 1204.4999 in a format for money."""
    if type(cell.value) not in (int, float):
        value = _cell_value(cell)
        return str(value) if isinstance(value, timedelta) else as_text(value)
    positive_format = re.sub(r"\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]", r"\1", cell.number_format.partition(";")[0])
    digits = _DIGITS.search(positive_format)
    if not digits or re.search(r"[Ee][+-]|0,(?![#0])|/|#(?!,?#*0)|^00", positive_format):
        return as_text(_cell_value(cell))  # scientific, in thousands, a fraction, or with optional or leading digits
    number = Decimal(as_text(cell.value)) * (100 if digits["percent"] else 1)
    with localcontext() as context:
        context.rounding = ROUND_HALF_UP
        text = format(abs(number), f"{',' if digits['grouped'] else ''}.{len(digits['places'] or '')}f")
    currency = "".join(_CURRENCY.findall(positive_format)[:1])
    return f"{'-' if number < 0 else ''}{currency}{text}{digits['percent'] or ''}"


def read_workbook(data: bytes, name: str, options: ReadOptions, as_tables: bool = False) -> dict[str, Grid]:
    """The sheet that the user chose, or else each visible one, by title.

    `as_tables` reads them to be calculated with: as text that is displayed, with no figure repeated or missing.
    """
    try:
        grids = _grids(data, name, options, as_tables)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InputError(f"{name}: this is a damaged workbook, or a zip file that is not .xlsx ({error}).") from None
    if not grids:
        raise InputError(f"{name}: the workbook has no visible sheet. Name one with --sheet.")
    return grids


def _grids(data: bytes, name: str, options: ReadOptions, as_tables: bool) -> dict[str, Grid]:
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
            sheet.title: _grid(sheet, name, options, as_tables)
            for sheet in book.worksheets
            if sheet.title == options.sheet or (not options.sheet and sheet.sheet_state == "visible")
        }
        if as_tables and any(_FORMULA.search(part) for part in _xml_parts(archive)):
            formulas = load_workbook(io.BytesIO(data), read_only=True)
            for title, grid in grids.items():
                _mark_not_calculated(grid, book[title], formulas[title])
        if area := _merged_area(archive):
            check_size(_BYTES_PER_MERGED_CELL * area, name, options)
            whole = load_workbook(io.BytesIO(data), data_only=True)
            for title, grid in grids.items():
                _fill_merged(grid, whole[title].merged_cells.ranges, as_tables)
    return grids


def _grid(sheet: Any, name: str, options: ReadOptions, as_tables: bool) -> Grid:
    read_cell = _as_displayed if as_tables else _cell_value
    sheet.reset_dimensions()  # some programs state a wrong size
    grid, size = [], 0
    for record in sheet.iter_rows():
        grid.append([read_cell(cell) for cell in record])
        size += _BYTES_PER_CELL * len(record)
        check_size(size, name, options)
        if as_tables:
            check_cell_count(size // _BYTES_PER_CELL, name, options)
    return grid


def _mark_not_calculated(grid: Grid, values: Any, formulas: Any) -> None:
    """A formula whose result is an empty text has no value either, but has the type "str"."""
    formulas.reset_dimensions()
    for record, saved, written in zip(grid, values.iter_rows(), formulas.iter_rows(), strict=True):
        for column, (value, formula) in enumerate(zip(saved, written, strict=True)):
            if formula.data_type == "f" and value.value is None and value.data_type != "str":
                record[column] = NOT_CALCULATED


def _xml_parts(archive: zipfile.ZipFile) -> Iterator[bytes]:
    return (archive.read(name) for name in archive.namelist() if name.endswith(".xml"))


def _merged_area(archive: zipfile.ZipFile) -> int:
    """How many cells the workbook's merged ranges cover. Loading makes an object of each, so they are counted first."""
    from openpyxl.worksheet.cell_range import CellRange

    sizes = (CellRange(cells.decode()).size for part in _xml_parts(archive) for cells in _MERGED.findall(part))
    return sum(size["rows"] * size["columns"] for size in sizes)


def _fill_merged(grid: Grid, ranges: Any, as_tables: bool) -> None:
    """A label or a passage that is merged down belongs to each of its rows. A table's figure counts only once."""
    of_figures = {column for row in grid for column, cell in enumerate(row) if as_tables and is_figure(cell)}
    for merged in ranges:
        top, column = merged.min_row - 1, merged.min_col - 1
        if top >= len(grid) or column >= len(grid[top]):
            continue
        if column in of_figures and (is_figure(grid[top][column]) or is_year(grid[top][column])):
            continue  # among figures, 2000 is an amount
        for record in grid[top + 1 : merged.max_row]:
            if not all(map(is_empty, record)):
                record.extend(["" if as_tables else None] * (column + 1 - len(record)))
                record[column] = grid[top][column]
