"""Making a table of the cells that a reader found, and keeping its caption with it."""

from collections.abc import Iterable, Sequence

import regex

from ..model.tables.headers import count_header_rows
from .blocks import Block, Paragraph, Row, Table

MAX_CAPTION_CHARS = 200
MAX_CAPTIONS = 3  # such as a title, a period and a unit

CAPTION = regex.compile(r"(?:Table|Exhibit|Schedule)\s+[\dA-Z][\d.-]*(?!\p{Ll})", regex.I)
CURRENCY = regex.compile(r"\p{Lu}{0,2}\p{Sc}")
_UNIT_NOTE = regex.compile(r"\bin (?:\p{Sc} ?)?(?:thousand|million|billion)s\b", regex.I)
_CLOSING_MARKS = frozenset([")", "%", ")%", "%)"])
_FIGURE = regex.compile(r"\p{Lu}{0,3}[\p{Sc} (+−–-]*+\d[\d.,' ]*+[ )%]*+(?:k|m|bn)?\p{No}*")
_YEAR = regex.compile(r"(?:19|20)\d\d")


def is_figure(cell: str) -> bool:
    """Whether the cell is an amount. A year is not, since years head columns."""
    return bool(_FIGURE.fullmatch(cell)) and not _YEAR.fullmatch(cell)


def has_figures(cells: Iterable[str]) -> bool:
    return any(map(is_figure, cells))


def table_of(rows: Sequence[Row]) -> Table:
    header_rows = count_header_rows([row.cells for row in rows[:10]])
    return Table(rows[:header_rows], rows[header_rows:])


def printed_table(grid: Sequence[Sequence[str]], page: int | None = None) -> list[Block]:
    """The table that a reader sees, without the cells that only lay it out. One row or column is only text."""
    width = max(map(len, grid), default=0)
    rows = [_with_whole_figures([*cells, *[""] * (width - len(cells))]) for cells in grid if any(cells)]
    titles: list[Block] = []
    while len(rows) > 1 and not any(rows[0][1:]):
        titles.append(Paragraph(rows.pop(0)[0], page))
    columns = _without_spacers([list(column) for column in zip(*rows, strict=True)])
    rows = [list(cells) for cells in zip(*columns, strict=True)]
    if len(rows) < 2 or len(columns) < 2:
        return [*titles, *(Paragraph(" ".join(filter(None, cells)), page) for cells in rows)]
    return [*titles, table_of([Row(cells, number, page) for number, cells in enumerate(rows)])]


def _with_whole_figures(cells: list[str]) -> list[str]:
    """Financial reports give "$", "(310" and ")" a cell each."""
    previous = None
    for index, cell in enumerate(cells):
        if not cell:
            continue
        if previous is not None and _are_one_figure(cells[previous], cell):
            cells[previous], cells[index] = cells[previous] + cell, ""
        else:
            previous = index
    return cells


def _are_one_figure(first: str, second: str) -> bool:
    if second in _CLOSING_MARKS:
        return is_figure(first)
    return bool(CURRENCY.fullmatch(first)) and is_figure(second)


def _without_spacers(columns: list[list[str]]) -> list[list[str]]:
    """Drop the empty columns, and join neighbours that share a header and are never both filled."""
    kept: list[list[str]] = []
    for column in filter(any, columns):
        if len(kept) > 1 and _are_one_column(kept[-1], column):
            kept[-1] = [left or right for left, right in zip(kept[-1], column, strict=True)]
        else:
            kept.append(column)
    return kept


def _are_one_column(first: list[str], second: list[str]) -> bool:
    both = [(left, right) for left, right in zip(first, second, strict=True) if left and right]
    return bool(first[0]) and first[0] == second[0] and all(a == b and not is_figure(a) for a, b in both)


def with_captions(blocks: Sequence[Block]) -> list[Block]:
    """Move into each table the short lines above it, and a caption or a note of its unit below it."""
    result: list[Block] = []
    for block in blocks:
        last = result[-1] if result else None
        if isinstance(block, Table):
            above: list[Paragraph] = []
            while result and len(above) < MAX_CAPTIONS and (caption := _as_caption(result[-1], above)):
                above.insert(0, caption)
                result.pop()
            result.append(block._replace(captions=[*above, *block.captions]))
        elif isinstance(last, Table) and isinstance(block, Paragraph) and _is_caption_below(block, last):
            result[-1] = last._replace(captions=[*last.captions, block])
        else:
            result.append(block)
    return result


def _as_caption(block: Block, below: Sequence[Paragraph]) -> Paragraph | None:
    if not isinstance(block, Paragraph) or block.runs_on or len(block.text) > MAX_CAPTION_CHARS:
        return None
    if below and CAPTION.match(below[0].text):
        return None
    is_sentence = block.text.endswith(".") and not (CAPTION.match(block.text) or _UNIT_NOTE.search(block.text))
    return None if is_sentence else block


def _is_caption_below(paragraph: Paragraph, table: Table) -> bool:
    if len(paragraph.text) > MAX_CAPTION_CHARS:
        return False
    if CAPTION.match(paragraph.text):
        return not any(CAPTION.match(caption.text) for caption in table.captions)
    has_unit = any(_UNIT_NOTE.search(caption.text) for caption in table.captions)
    return not has_unit and bool(_UNIT_NOTE.search(paragraph.text))
