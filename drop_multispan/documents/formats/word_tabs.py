"""Tables that are typed with the tab key. As text, a row with an empty cell would not show its figures' columns."""

import re
from itertools import groupby

from ..tables import has_figures

_TABBED_PARAGRAPHS = re.compile(r"(?:<p>(?=(?:(?!</p>)[^\t])*\t)(?:(?!</p>).)*</p>){2,}")
_PARAGRAPH = re.compile(r"<p>(.*?)</p>")
_TAG = re.compile(r"<[^>]*>")
_LEAST_COLUMNS = 3  # a label with one value reads well as a line of text
_LEAST_ROWS_OF_FIGURES = 2

Cells = list[str]  # as HTML


def with_tabbed_tables(html: str) -> str:
    """Of mammoth's HTML, which still has the tabs."""
    return _TABBED_PARAGRAPHS.sub(lambda match: _rewritten(_PARAGRAPH.findall(match[0])), html)


def _rewritten(lines: list[str]) -> str:
    """Several tabs in a row either pass over empty cells, or only bring a short text to the next column."""
    rows = [line.split("\t") for line in lines]
    filled = [[cell for cell in row if _text(cell)] for row in rows]
    widths = [len(row) for row in filled]
    lacks_corner = widths[0] == widths[1] - 1 and not _text(rows[0][0])
    if lacks_corner:
        filled[0] = ["", *filled[0]]
    if len(set(map(len, filled))) == 1 and _is_table(filled):
        return _table(filled)
    groups = [list(group) for _, group in groupby(rows, len)]
    return "".join(_table(group) if _is_table(group) and _has_header(group) else _paragraphs(group) for group in groups)


def _is_table(rows: list[Cells]) -> bool:
    columns = sum(any(map(_text, column)) for column in zip(*rows, strict=True))
    rows_of_figures = sum(has_figures(map(_text, row[1:])) for row in rows)
    return columns >= _LEAST_COLUMNS and rows_of_figures >= _LEAST_ROWS_OF_FIGURES


def _has_header(rows: list[Cells]) -> bool:
    """Whether the first row names every column of values, which shows that each tab is one column."""
    _labels, *columns = (column for column in zip(*rows, strict=True) if any(map(_text, column)))
    return all(_text(column[0]) for column in columns)


def _text(cell: str) -> str:
    return _TAG.sub("", cell).strip()


def _table(rows: list[Cells]) -> str:
    return "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows) + "</table>"


def _paragraphs(rows: list[Cells]) -> str:
    return "".join("<p>" + "\t".join(row) + "</p>" for row in rows)
