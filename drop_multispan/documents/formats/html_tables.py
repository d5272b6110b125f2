"""The grid of an HTML table, with each cell in the place that a browser gives it."""

import re
from collections.abc import Callable, Iterator
from itertools import count, zip_longest
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from ...model.numbers.figures import is_figure
from ..blocks import joined
from ..tables import has_figures
from .html_styles import Styles
from .source import Source

_ROW_GROUPS = ("thead", "tbody", "tfoot")  # in the order in which they are shown
_MAX_COLUMNS_SPANNED = 1000  # as in browsers
_MAX_CELL_CHARS = 2000  # a longer cell is a sign of a table that lays out a page


class _Cell(NamedTuple):
    element: LexborNode
    columns: int
    rows: int
    is_blank: bool


class _Merged(NamedTuple):
    text: str
    stop: int  # the first row that it does not cover


class TableReader:
    """For one page, whose tables together keep the limit on cells."""

    def __init__(self, styles: Styles, lines_of: Callable[[LexborNode], list[str]], source: Source) -> None:
        self._styles, self._lines_of, self._source = styles, lines_of, source
        self._cells = 0

    def grid(self, table: LexborNode) -> list[list[str]] | None:
        """The text of each cell, or None for a table that only lays out the page."""
        rows = list(self._rows(table))
        if table.attrs.get("role") == "presentation" or len(rows) < 2 or self._lays_out(rows):
            return None
        if table.tag != "table" and not self._has_only_cells(table, rows):
            return None
        grid = list(self._placed(rows))
        width = max(map(len, grid))
        self._source.check_cells(len(grid) * width)
        return grid if width > 1 else None

    def _children(self, parent: LexborNode, *tags: str) -> list[LexborNode]:
        children = (child for child in parent.iter() if child.is_element_node)
        return [child for child in children if self._styles.tag_of(child) in tags and not self._styles.is_absent(child)]

    def _text_of(self, cell: LexborNode) -> str:
        return joined(self._lines_of(cell))

    def _has_only_cells(self, table: LexborNode, rows: list[list[_Cell]]) -> bool:
        """One that styles make of other elements can have text between its rows, which a grid would lose."""
        in_cells = "".join(cell.element.text() for row in rows for cell in row)
        return len("".join(in_cells.split())) == len("".join(table.text().split()))

    def _rows(self, table: LexborNode) -> Iterator[list[_Cell]]:
        """A merged cell ends with its group of rows, and one of 0 rows reaches that far."""
        groups = [group for tag in _ROW_GROUPS for group in self._children(table, tag)]
        for group in groups or [table]:
            rows = self._children(group, "tr")
            for number, row in enumerate(rows):
                left = len(rows) - number
                is_blank = self._styles.is_blank(group) or self._styles.is_blank(row)
                yield [
                    _Cell(
                        cell,
                        columns=min(_span(cell, "colspan") or 1, _MAX_COLUMNS_SPANNED),
                        rows=min(_span(cell, "rowspan") or left, left),
                        is_blank=is_blank,
                    )
                    for cell in self._children(row, "td", "th")
                ]

    def _lays_out(self, rows: list[list[_Cell]]) -> bool:
        """Whether some cell holds a part of the page, and the others show no header and no rows of figures."""
        plain = [[cell.element for cell in row if not _holds_much(cell.element)] for row in rows]
        if sum(map(len, plain)) == sum(map(len, rows)):
            return False
        has_header = sum(cell.tag == "th" for cell in plain[0]) > 1
        return not has_header and sum(has_figures(map(self._text_of, cells)) for cells in plain) < 2

    def _placed(self, rows: list[list[_Cell]]) -> Iterator[list[str]]:
        """A merged label stands in each row that it covers, and a merged header over each column. A figure is once."""
        from_above: dict[int, _Merged] = {}  # by column
        in_header = True
        for number, row in enumerate(rows):
            placed = {column: merged.text for column, merged in from_above.items() if number < merged.stop}
            lines = [[] if cell.is_blank else self._lines_of(cell.element) for cell in row]
            texts = list(map(joined, lines))
            is_unmerged = not placed and all(cell.columns == cell.rows == 1 for cell in row)
            in_header = in_header and not has_figures(texts)
            free_columns = (column for column in count() if column not in placed)
            for cell, text in zip(row, texts, strict=True):
                is_repeated = not is_figure(text) and not (in_header and cell.element.tag == "th")
                for step in range(cell.columns):
                    column = next(free_columns)
                    is_header = in_header and column > step  # one that starts in the first column is a title
                    placed[column] = text if step == 0 or is_header else ""
                    from_above[column] = _Merged(placed[column] if is_repeated else "", number + cell.rows)
                self._source.check_cells(self._cells + len(placed))
            width = max(placed, default=-1) + 1
            self._cells += width
            self._source.check_cells(self._cells)
            if is_unmerged and _are_several_rows(lines):
                yield from map(list, zip_longest(*lines, fillvalue=""))
            else:
                yield [placed.get(column, "") for column in range(width)]


def _are_several_rows(cells: list[list[str]]) -> bool:
    """An invoice's items are often typed as lines of one row, with each amount level with its name."""
    filled = [lines for lines in cells if lines]
    if len(filled) < 2 or len(set(map(len, filled))) > 1 or len(filled[0]) < 2:
        return False
    is_wrapped = any(line[0].islower() for line in filled[0][1:])
    return not is_wrapped and any(all(map(is_figure, lines)) for lines in filled[1:])


def _span(cell: LexborNode, attribute: str) -> int:
    digits = re.match(r"\s*0*([0-9]{1,6})", cell.attrs.sget(attribute))
    return int(digits[1]) if digits else 1


def _holds_much(cell: LexborNode) -> bool:
    return cell.css_first("table, h1, h2") is not None or len(" ".join(cell.text().split())) > _MAX_CELL_CHARS
