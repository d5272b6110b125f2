"""Making a table of the cells that a reader found, and keeping its caption with it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import regex

from ..model.english.sentences import split_sentences
from ..model.numbers.figures import is_figure
from ..model.numbers.scales import SPEAKS_FOR_ALL, declares_scale, find_scale_notes
from ..model.tables.headers import count_header_rows, count_title_rows
from .blocks import Block, Heading, Paragraph, Row, Table

MAX_CAPTION_CHARS = 200
MAX_CAPTIONS = 3  # such as a title, a period and a unit

CAPTION = regex.compile(r"(?:Table|Exhibit|Schedule)\s+[\dA-Z][\d.-]*(?!\p{Ll})", regex.I)
CURRENCY = regex.compile(r"\p{Lu}{0,2}\p{Sc}")
_CLOSING_MARKS = frozenset([")", "%", ")%", "%)"])


class _Note(NamedTuple):
    """Words that declare a scale, and the level of their section."""

    paragraph: Paragraph
    level: int
    is_for_all_tables: bool


def has_figures(cells: Iterable[str]) -> bool:
    return any(map(is_figure, cells))


def table_of(rows: Sequence[Row]) -> Table:
    header_rows = count_header_rows([row.cells for row in rows[:10]])
    return Table(rows[:header_rows], rows[header_rows:])


def printed_table(grid: Sequence[Sequence[str]], page: int | None = None) -> list[Block]:
    """The table that a reader sees, without the cells that only lay it out. One row or column is only text."""
    width = max(map(len, grid), default=0)
    rows = [_with_whole_figures([*cells, *[""] * (width - len(cells))]) for cells in grid if any(cells)]
    above = count_title_rows(rows) if rows else 0
    titles, rows = [Paragraph("".join(cells), page) for cells in rows[:above]], rows[above:]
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
    return (second in _CLOSING_MARKS or bool(CURRENCY.fullmatch(first))) and is_figure(first + second)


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
    for index, block in enumerate(blocks):
        last, following = result[-1] if result else None, blocks[index + 1 : index + 1 + MAX_CAPTIONS]
        if isinstance(block, Table):
            above: list[Paragraph] = []
            while result and len(above) < MAX_CAPTIONS and (caption := _as_caption(result[-1], above)):
                above.insert(0, caption)
                result.pop()
            result.append(block._replace(captions=[*above, *block.captions]))
        elif isinstance(last, Table) and isinstance(block, Paragraph) and _is_caption_below(block, last, following):
            result[-1] = last._replace(captions=[*last.captions, block])
        else:
            result.append(block)
    return list(_with_scale_notes(result))


def _with_scale_notes(blocks: Sequence[Block]) -> Iterator[Block]:
    """Give each table the note at the head of its section, which an excerpt may not reach.

    A note is for the next table. One in a heading, or one that says "all", is for every table of the section.
    """
    notes: list[_Note] = []
    level, at_head = 0, False
    for block in blocks:
        if isinstance(block, Table):
            if notes and not _has_scale_note(block.captions):
                block = block._replace(scale_note=notes[-1].paragraph)
            notes += [note for caption in block.captions for note in _notes_in(caption, level)]
            notes, at_head = [note for note in notes if note.is_for_all_tables], False
        elif isinstance(block, Heading):
            # A PDF's headings can all look alike: "Income statement", "(in millions)" and "Year ended June".
            is_subtitle = at_head and block.level == level and not block.sheet
            notes = [note for note in notes if note.level < block.level or is_subtitle]
            notes += _notes_in(block, block.level)
            level, at_head = block.level, True
        else:
            notes += _notes_in(block, level)
            at_head = at_head and _as_caption(block, []) is not None
        yield block


def _notes_in(block: Heading | Paragraph, level: int) -> Iterator[_Note]:
    for start, end in split_sentences(block.text) if find_scale_notes(block.text) else ():
        if declares_scale(sentence := block.text[start:end].strip()):
            is_for_all = isinstance(block, Heading) or bool(SPEAKS_FOR_ALL.search(sentence))
            source = Paragraph(block.text, block.page) if isinstance(block, Heading) else block
            yield _Note(source._replace(text=sentence, runs_on=False), level, is_for_all)


def _has_scale_note(paragraphs: Iterable[Paragraph]) -> bool:
    return any(find_scale_notes(paragraph.text) for paragraph in paragraphs)


def _as_caption(block: Block, below: Sequence[Paragraph]) -> Paragraph | None:
    if not isinstance(block, Paragraph) or block.runs_on or len(block.text) > MAX_CAPTION_CHARS:
        return None
    if below and CAPTION.match(below[0].text):
        return None
    is_sentence = block.text.endswith(".") and not (CAPTION.match(block.text) or find_scale_notes(block.text))
    return None if is_sentence else block


def _is_caption_below(paragraph: Paragraph, table: Table, following: Sequence[Block]) -> bool:
    if len(paragraph.text) > MAX_CAPTION_CHARS:
        return False
    if CAPTION.match(paragraph.text):
        return not any(CAPTION.match(caption.text) for caption in table.captions)
    in_section = takewhile(lambda block: not isinstance(block, Heading), following)
    heads_next_table = any(isinstance(block, Table) for block in in_section)
    return _has_scale_note([paragraph]) and not _has_scale_note(table.captions) and not heads_next_table
