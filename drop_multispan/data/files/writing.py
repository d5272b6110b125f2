"""Write answers as JSON, JSON Lines, CSV, TSV, Excel or DROP's leaderboard file."""

import csv
import datetime
import json
import logging
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...model.config.errors import InputError
from .atomic import PathLike, atomic_path, write_text
from .formula_guard import protect
from .rows import simplify

logger = logging.getLogger(__name__)

FORMATS = ("json", "jsonl", "csv", "tsv", "xlsx", "leaderboard")
SHEETS = ("csv", "tsv", "xlsx")
PREFIX = "predicted_"

_EXCEL_CELL_CHARS, _EXCEL_ROWS = 32_767, 1_048_576
_EXCEL_FIRST_YEAR = 1900


def output_format(path: PathLike, chosen: str | None = None) -> str:
    """The chosen format, or else the one that the file's extension names."""
    found = chosen or Path(path).suffix.lower().lstrip(".").replace("ndjson", "jsonl")
    if found not in FORMATS:
        raise InputError(f"{path}: end the name in .json, .jsonl, .csv, .tsv or .xlsx, or give --format.")
    return found


def join_answers(rows: Sequence[Mapping[str, Any]], answers: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Each row followed by its answer's fields, which all get a prefix if a column has the name of any of them."""
    taken = {simplify(name) for row in rows for name in row}
    fields = {"answer", "answers"}.union(*answers)
    prefix = ""
    while any(simplify(prefix + name) in taken for name in fields):
        prefix += PREFIX
    return [
        {**row, **{prefix + name: value for name, value in answer.items()}}
        for row, answer in zip(rows, answers, strict=True)
    ]


def leaderboard(predictions: Mapping[str, Mapping[str, Any]]) -> dict[str, str | list[str]]:
    """DROP's `{id: answer or [spans]}`, from the model's dictionaries."""
    spans = {id_: prediction["answers"] for id_, prediction in predictions.items()}
    return {id_: list(answer) if len(answer) > 1 else "".join(answer) for id_, answer in spans.items()}


def write_leaderboard(
    path: PathLike, predictions: Mapping[str, Mapping[str, Any]], inputs: Iterable[PathLike] = ()
) -> None:
    """Write `leaderboard(predictions)`, whole or not at all."""
    write_text(path, json.dumps(leaderboard(predictions), ensure_ascii=False, indent=2) + "\n", inputs)


def write_rows(
    path: PathLike, rows: Sequence[Mapping[str, Any]], form: str | None = None, inputs: Iterable[PathLike] = ()
) -> None:
    """Write the rows whole or not at all, and never over one of the inputs."""
    form = output_format(path, form)
    if form == "json":
        write_text(path, "[\n" + ",\n".join(map(_json, rows)) + "\n]\n", inputs)
    elif form == "jsonl":
        write_text(path, "".join(_json(row) + "\n" for row in rows), inputs)
    else:
        header = list(dict.fromkeys(name for row in rows for name in row))
        grid: list[list[Any]] = [header, *([row.get(name) for name in header] for row in rows)]
        with atomic_path(path, inputs) as temporary:
            if form == "xlsx":
                _write_excel(temporary, grid, str(path))
            else:
                _write_delimited(temporary, grid, "\t" if form == "tsv" else ",")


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


def _write_delimited(path: Path, grid: list[list[Any]], delimiter: str) -> None:
    # Excel takes a file without the byte-order mark for Windows-1252.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        # Quoting everything keeps a cell whole in a spreadsheet that splits at semicolons as well.
        writer = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL)
        writer.writerows([protect(_text(cell)) for cell in record] for record in grid)


def _write_excel(path: Path, grid: list[list[Any]], name: str) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    if len(grid) > _EXCEL_ROWS:
        raise InputError(f"{name}: Excel holds {_EXCEL_ROWS:,} rows at most. Write .csv or .jsonl.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("answers")
    sheet.freeze_panes = "A2"
    for index, column in enumerate(zip(*grid[:50], strict=True), 1):
        sheet.column_dimensions[get_column_letter(index)].width = min(max(len(_text(c)) for c in column) + 2, 50)
    shortened = 0
    for number, record in enumerate(grid):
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
