"""Rows from CSV, TSV and Excel, in which the header has to be found."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice, zip_longest
from typing import Any

from ...model.config.errors import InputError
from .columns import Role
from .decoding import check_size
from .formula_guard import unprotect
from .options import ReadOptions
from .rows import Row, Table, make_unique

Grid = list[list[Any]]

_HEADER_SEARCH_ROWS = 100


def read_delimited(text: str, name: str, roles: Sequence[Role]) -> Table:
    """The delimiter is the one under which some row names the most of the roles."""
    text = re.sub(r"\r\r\n|\r\n?", "\n", text)
    with _any_field_size():
        delimiter = max(",;\t|", key=lambda mark: _find_header(_first_records(text, mark), roles)[0])
        grid: Grid = []
        try:
            for record in _records(text, delimiter, strict=True):
                grid.append(record)
        except csv.Error:
            # Many programs write TSV with no quoting at all, so that a quotation mark is only text.
            plain = [line.split("\t") for line in text.split("\n")]
            widths = {len(record) for record in plain[_find_header(plain, roles)[1] :] if record != [""]}
            if delimiter != "\t" or len(widths) > 1:
                raise InputError(
                    f"{name}, row {len(grid) + 1}: a quoted cell is not closed, or has text after its closing quote. "
                    'Inside a quoted cell, write a quotation mark as "".'
                ) from None
            grid = plain
    grid = [[unprotect(cell) for cell in record] for record in grid]
    return Table(name, _rows(grid, roles, delimited=True), delimiter, sheet_like=True)


@contextmanager
def _any_field_size() -> Iterator[None]:
    previous = csv.field_size_limit(2**31 - 1)
    try:
        yield
    finally:
        csv.field_size_limit(previous)


def _records(text: str, delimiter: str, strict: bool) -> Iterator[list[str]]:
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _first_records(text: str, delimiter: str) -> Grid:
    return list(islice(_records(text[:100_000], delimiter, strict=False), _HEADER_SEARCH_ROWS))


def _find_header(grid: Grid, roles: Sequence[Role]) -> tuple[tuple[int, int], int]:
    """The best row's merit (roles named; failing any, the first row's width) and its index."""
    candidates: list[tuple[tuple[int, int], int]] = []
    for index, record in enumerate(grid[:_HEADER_SEARCH_ROWS]):
        if names := [str(cell) for cell in record if not _is_empty(cell)]:
            named = sum(bool(role.matches([name for name in names if len(name) < 200])) for role in roles)
            candidates.append(((named, 0 if named or candidates else len(names)), index))
    return max(candidates, key=lambda candidate: candidate[0], default=((0, 0), 0))


def _is_empty(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _rows(grid: Grid, roles: Sequence[Role], delimited: bool) -> list[Row]:
    start = _find_header(grid, roles)[1]
    header = ["" if _is_empty(cell) else str(cell).strip() for cell in grid[start]] if grid else []
    body = [
        (number, record)
        for number, record in enumerate(grid[start + 1 :], start + 2)
        # Files joined end to end repeat their header.
        if not all(map(_is_empty, record)) and [str(cell).lstrip("\ufeff").strip() for cell in record] != header
    ]
    used = {index for _, record in body for index, cell in enumerate(record) if not _is_empty(cell)}
    kept = sorted({i for i, name in enumerate(header) if name} | {i for i in used if i < len(header) or not delimited})
    names = make_unique((index < len(header) and header[index]) or f"column {index + 1}" for index in kept)
    rows = []
    for number, record in body:
        error = ""
        if delimited and not all(map(_is_empty, record[len(header) :])):
            error = f"it has {len(record)} cells and the header {len(header)}. Quote any cell that holds the delimiter."
        cells = [record[index] for index in kept if index < len(record)]
        rows.append(Row(f"row {number}", dict(zip_longest(names, cells)), error))
    return rows


def read_excel(data: bytes, name: str, roles: Sequence[Role], options: ReadOptions) -> Table:
    """The one visible sheet that names the most of the roles, or the sheet that the user chose."""
    try:
        grids = _sheets(data, name, options)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InputError(f"{name}: this is a damaged workbook, or a zip file that is not .xlsx ({error}).") from None
    merits = {title: _find_header(grid, roles)[0] for title, grid in grids.items()}
    best = [title for title in grids if merits[title] == max(merits.values())]
    if len(best) > 1 and merits[best[0]][0]:
        raise InputError(f"{name}: the sheets {', '.join(map(repr, best))} could each be meant. Name one with --sheet.")
    if not best:
        raise InputError(f"{name}: the workbook has no visible sheet. Name one with --sheet.")
    return Table(f"{name}, sheet {best[0]!r}", _rows(grids[best[0]], roles, delimited=False), sheet_like=True)


def _sheets(data: bytes, name: str, options: ReadOptions) -> dict[str, Grid]:
    from openpyxl import load_workbook

    archive = zipfile.ZipFile(io.BytesIO(data))
    check_size(sum(member.file_size for member in archive.infolist()), name, options)
    grids = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about styles and extensions, which are not read
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        if options.sheet and options.sheet not in book.sheetnames:
            raise InputError(f"{name}: there is no sheet {options.sheet!r}; found {book.sheetnames}.")
        for sheet in book.worksheets:
            if sheet.title == options.sheet or (not options.sheet and sheet.sheet_state == "visible"):
                sheet.reset_dimensions()  # some programs state a wrong size
                grid, size = [], 0
                for record in sheet.iter_rows():
                    grid.append([_shown(cell) for cell in record])
                    size += 8 * len(record)  # a far-off cell costs little in the file and much in memory
                    check_size(size, name, options)
                _fill_merged(grid, archive.read(sheet._worksheet_path))
                grids[sheet.title] = grid
    return grids


def _shown(cell: Any) -> Any:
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


def _fill_merged(grid: Grid, xml: bytes) -> None:
    """A passage in a cell merged down over several rows belongs to each of them."""
    from openpyxl.utils import range_boundaries

    for cells in re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', xml):
        column, top, _, bottom = range_boundaries(cells.decode())
        for record in grid[top:bottom]:
            with suppress(IndexError):
                if not all(map(_is_empty, record)):
                    record.extend([None] * (column - len(record)))
                    record[column - 1] = grid[top - 1][column - 1]
