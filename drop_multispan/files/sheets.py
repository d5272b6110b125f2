"""Rows from CSV, TSV and Excel, in which the header has to be found."""

import csv
import io
import logging
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice, zip_longest
from typing import Any

from ..model.config.errors import InputError
from .cells import is_empty
from .columns import Role
from .decoding import TextFile, check_cell_count
from .formula_guard import unprotect
from .options import ReadOptions
from .rows import Grid, Records, Row, make_unique
from .spool import Keep
from .workbooks import read_workbook

logger = logging.getLogger(__name__)

Lines = Collection[list[Any]]

_HEADER_SEARCH_ROWS = 100
_HEADER_SEARCH_CHARS = 100_000
_FENCE = re.compile(r"(```+|~~~+) ?\w*")


def read_delimited(text: TextFile, name: str, roles: Sequence[Role], keep: Keep) -> Records:
    """The delimiter is the one under which some row names the most of the roles."""
    opening = _plain_lines(text.opening(_HEADER_SEARCH_CHARS))
    with _any_field_size():
        delimiter = max(",;\t|", key=lambda mark: _find_header(_first_records(opening, mark), roles)[0])
    grid = _split(text, delimiter, name, roles, keep)
    return Records(name, keep(_rows(grid, roles, delimited=True)), delimiter, sheet_like=True)


def read_delimited_grid(text: str, name: str, options: ReadOptions) -> list[Sequence[str]]:
    """Every row of a file that need have no header. The delimiter is the one that most rows are split alike by."""
    text = _plain_lines(text)
    if stated := re.match(r"sep=(.)\n", text):  # Excel's own note of the delimiter
        return _split_within_limit(text[stated.end() :], stated[1], name, options)

    def rows_alike(mark: str) -> int:
        widths = Counter(len(record) for record in _first_records(text, mark) if len(record) > 1)
        return max(widths.values(), default=0)

    with _any_field_size():
        # A comma loses a tie, since numbers hold commas too.
        delimiter = max("\t;|,", key=rows_alike)
        if delimiter == "," and not re.search(r",(?!\d{3}\b)|(?<!\d),", text):
            delimiter = "\t"  # one column, whose only commas group digits
    return _split_within_limit(text, delimiter, name, options)


def _split_within_limit(text: str, delimiter: str, name: str, options: ReadOptions) -> list[Sequence[str]]:
    """The cells are counted before any is made. The rows are tuples, which the garbage collector need not visit."""
    if text.count(delimiter) + text.count("\n") > options.max_table_cells:
        unquoted = re.sub(r'"[^"]*"', "", text)
        check_cell_count(unquoted.count(delimiter) + unquoted.count("\n"), name, options)
    return list(_split([text], delimiter, name, [], lambda rows: list(map(tuple, rows))))


def _plain_lines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _split(text: Iterable[str], delimiter: str, name: str, roles: Sequence[Role], keep: Keep) -> Lines:
    finished = 0

    def quoted_records() -> Iterator[list[str]]:
        nonlocal finished
        for record in _records(text, delimiter, strict=True):
            finished += 1
            yield [unprotect(cell) for cell in record] if "'" in "".join(record) else record

    try:
        with _any_field_size():
            grid = keep(quoted_records())
    except csv.Error:
        if delimiter != "\t" or not (plain := _unquoted_tsv(text, roles, keep)):
            raise InputError(
                f"{name}, row {finished + 1}: a quoted cell is not closed, or has text after its closing quote. "
                'Inside a quoted cell, write a quotation mark as "".'
            ) from None
        grid = plain
    if delimiter == "\t":
        _refuse_joined_rows(grid, text, name, roles, keep)
    _refuse_fence(grid, name)
    return grid


def _unquoted_tsv(text: Iterable[str], roles: Sequence[Role], keep: Keep) -> Lines | None:
    """Many programs write TSV with no quoting at all, so that a quotation mark is only text."""
    grid = keep([unprotect(cell) for cell in line.removesuffix("\n").split("\t")] for line in _lines(text))
    widths = {len(record) for record in islice(grid, _find_header(grid, roles)[1], None) if record != [""]}
    return None if len(widths) > 1 else grid


def _refuse_joined_rows(grid: Lines, text: Iterable[str], name: str, roles: Sequence[Role], keep: Keep) -> None:
    """In such a file, one cell that starts with a quotation mark and a later one that ends with it look like one."""
    for number, record in enumerate(grid, 1):
        if any("\n" in cell and cell.count("\t") >= max(len(record) - 1, 1) for cell in record):
            doubt = (
                f"{name}, row {number}: a quoted cell holds tabs and a line break, so it may be several rows. "
                "Save the file as CSV or Excel."
            )
            if _unquoted_tsv(text, roles, keep):
                raise InputError(doubt)
            logger.warning(doubt)  # without its quoting the file is no table, so the cell is most likely one
            return


def _refuse_fence(grid: Lines, name: str) -> None:
    for number, record in enumerate(grid, 1):
        if len(record) == 1 and _FENCE.fullmatch(record[0].strip()):
            raise InputError(
                f"{name}, row {number}: {record[0].strip()} is a Markdown fence. Delete the fence's lines."
            )


@contextmanager
def _any_field_size() -> Iterator[None]:
    previous = csv.field_size_limit(2**31 - 1)
    try:
        yield
    finally:
        csv.field_size_limit(previous)


def _lines(text: Iterable[str]) -> Iterator[str]:
    """The lines, each ending in a plain line feed, of text that comes in pieces of whole lines."""
    return chain.from_iterable(io.StringIO(_plain_lines(piece), newline="\n") for piece in text)


def _records(text: Iterable[str], delimiter: str, strict: bool) -> Iterator[list[str]]:
    lines = _lines(text)
    if sys.version_info < (3, 11):  # its reader stops at a NUL
        lines = (line.replace("\0", "\ufffd") for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _first_records(text: str, delimiter: str) -> Grid:
    return list(islice(_records([text[:_HEADER_SEARCH_CHARS]], delimiter, strict=False), _HEADER_SEARCH_ROWS))


def _find_header(grid: Lines, roles: Sequence[Role]) -> tuple[tuple[int, int], int]:
    """The best row's merit (roles named; failing any, the first row's width) and its index."""
    candidates: list[tuple[tuple[int, int], int]] = []
    for index, record in enumerate(islice(grid, _HEADER_SEARCH_ROWS)):
        if names := [str(cell) for cell in record if not is_empty(cell)]:
            named = sum(bool(role.matches([name for name in names if len(name) < 200])) for role in roles)
            candidates.append(((named, 0 if named or candidates else len(names)), index))
    return max(candidates, key=lambda candidate: candidate[0], default=((0, 0), 0))


def _rows(grid: Lines, roles: Sequence[Role], delimited: bool) -> Iterator[Row]:
    start = _find_header(grid, roles)[1]
    header_cells: list[Any] = next(islice(grid, start, None), [])
    header = ["" if is_empty(cell) else str(cell).strip() for cell in header_cells]

    def body() -> Iterator[tuple[int, list[Any]]]:
        for number, record in enumerate(islice(grid, start + 1, None), start + 2):
            # Files joined end to end repeat their header.
            if not all(map(is_empty, record)) and [str(cell).lstrip("\ufeff").strip() for cell in record] != header:
                yield number, record

    used = {index for _, record in body() for index, cell in enumerate(record) if not is_empty(cell)}
    kept = sorted({i for i, name in enumerate(header) if name} | {i for i in used if i < len(header) or not delimited})
    names = make_unique((index < len(header) and header[index]) or f"column {index + 1}" for index in kept)
    for number, record in body():
        error = ""
        if delimited and not all(map(is_empty, record[len(header) :])):
            error = f"it has {len(record)} cells and the header {len(header)}. Quote any cell that holds the delimiter."
        cells = [record[index] for index in kept if index < len(record)]
        yield Row(f"row {number}", dict(zip_longest(names, cells)), error)


def read_excel(data: bytes, name: str, roles: Sequence[Role], options: ReadOptions) -> Records:
    """The one visible sheet that names the most of the roles, or the sheet that the user chose."""
    grids = read_workbook(data, name, options)
    merits = {title: _find_header(grid, roles)[0] for title, grid in grids.items()}
    best = [title for title in grids if merits[title] == max(merits.values())]
    if len(best) > 1 and merits[best[0]][0]:
        raise InputError(f"{name}: the sheets {', '.join(map(repr, best))} could each be meant. Name one with --sheet.")
    rows = list(_rows(grids[best[0]], roles, delimited=False))
    return Records(f"{name}, sheet {best[0]!r}", rows, sheet_like=True)
