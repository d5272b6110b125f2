"""Write answers as JSON, JSON Lines, CSV, TSV, Excel or DROP's leaderboard file."""

import csv
import datetime
import json
import logging
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice, starmap
from pathlib import Path
from typing import Any

from ..model.config.errors import InputError
from .atomic import PathLike, atomic_path
from .formula_guard import protect
from .rows import simplify
from .spool import Recomputed

logger = logging.getLogger(__name__)

# Rows that can be gone through more than once, though they need not be in memory.
Records = Iterable[Mapping[str, Any]]

FORMATS = ("json", "jsonl", "csv", "tsv", "xlsx", "leaderboard")
SHEETS = ("csv", "tsv", "xlsx")
PREFIX = "predicted_"
_EVERYDAY_NAMES = ("text", "reason", "notes")

_EXCEL_CELL_CHARS, _EXCEL_ROWS = 32_767, 1_048_576
_EXCEL_FIRST_YEAR = 1900
_ROWS_THAT_SET_WIDTHS = 50


def output_format(path: PathLike, chosen: str | None = None) -> str:
    """The chosen format, or else the one that the file's extension names."""
    found = chosen or Path(path).suffix.lower().lstrip(".").replace("ndjson", "jsonl")
    if found not in FORMATS:
        raise InputError(f"{path}: end the name in .json, .jsonl, .csv, .tsv or .xlsx, or give --format.")
    return found


def check_row_count(path: PathLike, form: str, count: int) -> None:
    """Refuse more rows than the format holds, below its header."""
    if form == "xlsx" and count >= _EXCEL_ROWS:
        raise InputError(f"{path}: Excel holds {_EXCEL_ROWS:,} rows at most. Write .csv or .jsonl.")


def join_answers(rows: Records, answers: Records) -> Records:
    """Each row followed by its answer's fields, which all get a prefix if a column has the name of any of them.

    A column with an everyday name, such as `text`, gives a prefix to that field alone.
    """
    taken = set(map(simplify, _names(rows)))

    def prefix_for(names: list[str], prefix: str = "") -> str:
        while any(simplify(prefix + name) in taken for name in names):
            prefix += PREFIX
        return prefix

    fields = _names(answers)
    shared = prefix_for(["answer", "answers", *(name for name in fields if name not in _EVERYDAY_NAMES)])
    columns = {name: prefix_for([name], shared) + name for name in fields}

    def join(row: Mapping[str, Any], answer: Mapping[str, Any]) -> dict[str, Any]:
        return {**row, **{columns[name]: value for name, value in answer.items()}}

    return Recomputed(lambda: starmap(join, zip(rows, answers, strict=True)))


def write_leaderboard(
    path: PathLike, predictions: Iterable[tuple[str, Mapping[str, Any]]], inputs: Iterable[PathLike] = ()
) -> None:
    """Write DROP's `{id: answer or [spans]}` whole or not at all, from pairs of an id and the model's dictionary."""

    def entry(id_: str, prediction: Mapping[str, Any]) -> str:
        spans = prediction["answers"]
        alone = json.dumps({id_: list(spans) if len(spans) > 1 else "".join(spans)}, ensure_ascii=False, indent=2)
        return alone.removeprefix("{\n").removesuffix("\n}")

    with atomic_path(path, inputs) as temporary:
        _write_pieces(temporary, _enclosed("{", starmap(entry, predictions), "}"))


def write_rows(path: PathLike, rows: Records, form: str | None = None, inputs: Iterable[PathLike] = ()) -> None:
    """Write the rows whole or not at all, and never over one of the inputs."""
    form = output_format(path, form)
    with atomic_path(path, inputs) as temporary:
        if form == "json":
            _write_pieces(temporary, _enclosed("[", map(_json, rows), "]"))
        elif form == "jsonl":
            _write_pieces(temporary, (_json(row) + "\n" for row in rows))
        elif form == "xlsx":
            check_row_count(path, form, sum(1 for _ in rows))
            _write_excel(temporary, _grid(rows), str(path))
        else:
            _write_delimited(temporary, _grid(rows), "\t" if form == "tsv" else ",")


def _names(rows: Records) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _grid(rows: Records) -> Iterator[list[Any]]:
    header = _names(rows)
    yield header
    for row in rows:
        yield [row.get(name) for name in header]


def _enclosed(opening: str, entries: Iterable[str], closing: str) -> Iterator[str]:
    """A JSON array or object, with each entry on a new line."""
    yield opening
    for number, entry in enumerate(entries):
        yield f",\n{entry}" if number else f"\n{entry}"
    yield f"\n{closing}\n"


def _write_pieces(path: Path, pieces: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        file.writelines(pieces)


def _json(value: Any) -> str:
    return json.dumps(_finite(value), ensure_ascii=False, default=str)


def _finite(value: Any) -> Any:
    """JSON has no NaN, which other formats use for an empty cell."""
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _text(value: Any) -> str:
    if isinstance(value, Mapping | list | tuple):
        return _json(value)
    return "" if _finite(value) is None else str(value)


def _write_delimited(path: Path, grid: Iterable[list[Any]], delimiter: str) -> None:
    # Excel takes a file without the byte-order mark for Windows-1252.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        # Quoting everything keeps a cell whole in a spreadsheet that splits at semicolons as well.
        writer = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL)
        writer.writerows([protect(_text(cell)) for cell in record] for record in grid)


def _write_excel(path: Path, grid: Iterator[list[Any]], name: str) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    first = list(islice(grid, _ROWS_THAT_SET_WIDTHS))
    book = Workbook(write_only=True)
    sheet = book.create_sheet("answers")
    sheet.freeze_panes = "A2"
    for index, column in enumerate(zip(*first, strict=True), 1):
        sheet.column_dimensions[get_column_letter(index)].width = min(max(len(_text(c)) for c in column) + 2, 50)
    shortened = 0
    for number, record in enumerate(chain(first, grid)):
        cells = []
        for value in map(_excel_value, record):
            if isinstance(value, str) and (fitted := _fit_cell(value)) != value:
                value = fitted
                shortened += 1
            cell = WriteOnlyCell(sheet, value)
            if isinstance(value, str):
                cell.data_type = "s"  # openpyxl would store "=..." as a formula
                if protect(value) != value:
                    cell.quotePrefix = True  # so that it stays text when edited
            if number == 0:
                cell.font = Font(bold=True)
            cells.append(cell)
        sheet.append(cells)
    book.save(path)
    if shortened:
        logger.warning("%s: %d cells are cut to Excel's limit of %d characters.", name, shortened, _EXCEL_CELL_CHARS)


def _fit_cell(text: str) -> str:
    """Excel counts UTF-16 units, of which an emoji has two. Half of one is dropped."""
    return text.encode("utf-16-le")[: 2 * _EXCEL_CELL_CHARS].decode("utf-16-le", "ignore")


def _excel_value(value: Any) -> Any:
    if isinstance(value, datetime.date) and value.year < _EXCEL_FIRST_YEAR:
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool | float):
        return _finite(value)
    if isinstance(value, datetime.date | datetime.time) and getattr(value, "tzinfo", None) is None:
        return value
    text = _text(value)
    # Only text that reads back the same becomes a number: not 007, 4.50, or more digits than Excel keeps.
    if len(text) <= 15 and text != "-0" and re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?", text):
        return float(text) if "." in text else int(text)
    text = text.encode(errors="backslashreplace").decode()
    # XML cannot hold control characters; this is Excel's own escape for them.
    illegal = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"
    return re.sub(illegal, lambda match: f"_x{ord(match[0]):04X}_", text) or None
