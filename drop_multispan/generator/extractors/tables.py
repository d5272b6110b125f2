"""Reads a real table as a grid, where its years or column names and its row labels are clear."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from ...model.numbers.numerals import parse_amount
from ...model.numbers.scales import find_scale_notes
from ...model.numbers.year_numbers import RECENT_YEAR
from ..facts import Figure, Grid, Heading, Line

Rows = Sequence[Sequence[str]]

_MOST_HEADER_ROWS = 4
_MOST_LABEL_WORDS = 9
# A cell with anything more, such as a word, a footnote or a decimal comma, is too unclear to ask about.
_PLAIN_CELL = re.compile(r"[$£€(\s]*-?\d+(?:,\d{3})*(?:\.\d+)?[\s%)]*")
_YEAR = re.compile(rf"(?<![\d,.]){RECENT_YEAR}(?!\d)")
_YEAR_CELL = re.compile(
    r"(?:(?:fiscal|fy|year|years|ended|as|of|at|\d\d?,?|[a-z]{3,9}\.? \d\d? ?,?|\d\d? [a-z]{3,9}) ?)*#"
)
_FOOTNOTE = re.compile(r"(?:\s*\(\s*(?:\d|[a-z])\s*\)|\*)+$")
_RATE = re.compile(
    r"%|\b(?:per|percent\w*|rate|margin|ratio|eps|price|average|shares|number|days|years|basic|diluted)\b", re.I
)
_NO_QUANTITY = re.compile(
    r"\b(?:rank|no|pos|position|place|year|season|date|round|week|pick|game|lane|number|code|id|notes?)\b|#", re.I
)


def _scales(text: str) -> set[str]:
    return {note.scale for note in find_scale_notes(text)}


def _figure(cell: str, scale: str | None) -> Figure | None:
    shown = cell.strip()
    if shown.lstrip("$ ") in ("-", "—", "–"):
        return Figure(Decimal(0), shown, scale)
    amount = parse_amount(shown) if _PLAIN_CELL.fullmatch(shown) else None
    return None if amount is None else Figure(amount.value, shown, amount.scale or scale)


def _label(cell: str) -> str:
    """The cell without its footnote mark, or nothing if it could not be put into a question."""
    label = _FOOTNOTE.sub("", cell.strip()).rstrip(": ")
    is_clear = re.search(r"[^\W\d]{3}", label) and not _YEAR.search(label) and label == " ".join(label.split())
    return label if is_clear and len(label.split()) <= _MOST_LABEL_WORDS else ""


def _year(cell: str) -> str:
    """The year of a cell such as "2019" or "June 30, 2019 (1)", or nothing."""
    cell = " ".join(_FOOTNOTE.sub("", cell.strip()).lower().split())
    match = _YEAR.search(cell)
    return match[0] if match and _YEAR_CELL.fullmatch(_YEAR.sub("#", cell)) else ""


def _year_columns(rows: Rows) -> tuple[int, dict[str, int]] | None:
    """The row that holds the years, and each year's column. Years that repeat belong to different measures."""
    for number, row in enumerate(rows[:_MOST_HEADER_ROWS]):
        years = {year: index for index, cell in enumerate(row) if index and (year := _year(cell))}
        mentions = _YEAR.findall(" ".join(row[1:]))
        if len(years) >= 2:
            return (number, dict(sorted(years.items()))) if len(mentions) == len(years) else None
    return None


def _line(label: str, cells: Sequence[str], scale: str | None) -> Line | None:
    is_rate = bool(_RATE.search(label)) or any("%" in cell for cell in cells)
    found = [_figure(cell, None if is_rate else scale) for cell in cells]
    figures = tuple(figure for figure in found if figure)
    if len(figures) < len(cells) or len({figure.scale for figure in figures}) > 1:
        return None
    return Line(label, label, figures, "rate" if is_rate else "total" if label.lower().startswith("total") else "part")


def _adds_up(lines: Sequence[Line]) -> bool:
    *parts, total = lines
    sums = [sum(line.figures[index].value for line in parts) for index in range(len(total.figures))]
    all_parts = all(line.role == "part" for line in parts)
    return total.role == "total" and all_parts and sums == [figure.value for figure in total.figures]


def _by_year(rows: Rows, scale: str | None) -> Grid | None:
    if not (found := _year_columns(rows)):
        return None
    header, years = found
    body = rows[header + 1 :]
    if any(_year(cell) for row in body for cell in row[1:]):
        return None
    # Under one percent sign, the rest of a column are often percentages without it.
    if any("%" in row[index] for row in rows[: header + 3] for index in years.values()):
        scale = None
    repeats = Counter(_label(row[0]).lower() for row in body)
    lines, section = [], ""
    for row in body:
        label = _label(row[0])
        if not any(cell.strip() for cell in row[1:]):
            section = row[0]
        elif label and repeats[label.lower()] == 1:
            line = _line(label, [row[index] for index in years.values()], scale)
            if line and _RATE.search(section):
                line = _line(label, [row[index] for index in years.values()], None)
                line = line and replace(line, role="rate")
            if line:
                lines.append(line)
    if not lines:
        return None
    is_one_list = len(lines) > 2 and len(lines) == sum(bool(row[0].strip()) for row in body) and _adds_up(lines)
    columns = tuple(Heading(year, year) for year in years)
    return Grid(tuple(lines), columns, category="item" if is_one_list else "", whole=is_one_list)


def _by_entity(rows: Rows, scale: str | None) -> Grid | None:
    """A table with one header row, a column of distinct names, and columns of plain numbers."""
    header, *body = rows
    body = [row for row in body if not any(cell.strip().lower().startswith("total") for cell in row)]
    if len(body) < 3:
        return None
    columns = list(zip(*body, strict=True))
    named = (index for index, cells in enumerate(columns) if len(set(map(_label, cells)) - {""}) == len(body))
    key = next(named, None)
    if key is None or not (category := _label(header[key]).lower()) or len(category.split()) > 2:
        return None
    measured = [
        index
        for index, cells in enumerate(columns)
        if _label(header[index])
        and header.count(header[index]) == 1
        and not _NO_QUANTITY.search(header[index])
        and all(_figure(cell, scale) and not _year(cell) for cell in cells)
    ]
    if not measured:
        return None
    lines = []
    for row in body:
        figures = [_figure(row[index], None if _RATE.search(header[index]) else scale) for index in measured]
        lines.append(Line(_label(row[key]), _label(row[key]), tuple(figure for figure in figures if figure)))
    headings = tuple(Heading(_label(header[index]), _label(header[index]).lower()) for index in measured)
    return Grid(tuple(lines), headings, period="", category=category, whole=True)


def read_grid(rows: Rows, text: str = "") -> Grid | None:
    """The table's grid. Its scale is the one that the table or `text` declares, and unknown if they name several."""
    if len(rows) < 2 or len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
        return None
    scales = _scales(" ".join([text, *(cell for row in rows for cell in row)]))
    headings = _scales(" ".join([text, *(cell for row in rows[:_MOST_HEADER_ROWS] for cell in row)]))
    scale = scales.pop() if len(scales) == 1 and scales == headings else None
    transposed = list(zip(*rows, strict=True))
    # A scale in one column's header says nothing of the other columns.
    return _by_year(rows, scale) or _by_year(transposed, None) or _by_entity(rows, None)
