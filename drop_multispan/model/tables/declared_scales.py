"""The scale that a passage declares for a number: by a heading, or by a note such as "in thousands".

A heading speaks for its own row, column or section. A note speaks for one table, which is the next if it stands between
two, or else for the prose around it.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

import numpy as np
import regex

from ..english.sentences import split_sentences
from ..numbers.scales import POINTS_AT_A_TABLE, SCALES, SPEAKS_FOR_ALL, ScaleNote, declares_scale, find_scale_notes
from ..numbers.year_numbers import is_year
from ..text.tokenized_text import Text, per_text
from .cells import NO_CELL
from .grid import Grid, Heading, grids

SCALE_NAMES = tuple(SCALES)

_IN_PERCENT = regex.compile(r"(?<![\d)]\s?)%|\bper ?cent", regex.I)
_NEVER_SCALED = regex.compile(
    r"(?<!except\b.{0,30})\bper[ -](?:\w+ ){0,3}(?:share|unit|ADS)\b|\bEPS\b|\b(?:share|exercise) price\b"
    r"|^(?:(?:total|average|number of|full-time) )*(?:employees|headcount|staff)$",
    regex.I,
)


@per_text
def scale_notes(text: Text) -> list[ScaleNote]:
    return find_scale_notes(text.string)


@per_text
def cell_notes(text: Text) -> list[ScaleNote | None]:
    """For each cell, the nearest words that declare its scale. Their scale is "" where they say that it has none."""
    notes: list[ScaleNote | None] = [None] * len(text.cells)
    for grid in grids(text):
        general = _of_table(text, grid)
        of_columns = [_in_heading(text, heading) for heading in grid.columns]
        of_sections = {tuple(title.cells): _in_heading(text, title) for title in grid.titles.values()}
        for row, heading in grid.rows.items():
            of_row, of_section = _in_heading(text, heading), of_sections.get(tuple(grid.sections[row].cells))
            for column, cell in grid.cells[row].items():
                of_column = of_columns[column]
                is_rate = of_column is not None and of_column.scale in ("percent", "")
                if (column > 0 or grid.width == 1 or grid.leading_figures) and cell not in grid.year_cells:
                    notes[cell] = of_column if is_rate else of_row or of_section or of_column or general
    return notes


def note_at(text: Text, token: int) -> ScaleNote | None:
    """That of the token's cell; or in prose, a note of its paragraph or one that no table takes."""
    if (cell := text.token_cells.item(token)) != NO_CELL:
        return cell_notes(text)[cell]
    at, taken = text.starts.item(token), set(cell_notes(text))
    start, end = _paragraph(text.string, at)
    free = [note for note in _prose_notes(text) if start <= note.start < end]
    free += [note for note in _declarations(text) if note not in taken]
    return min(free, key=lambda note: abs(note.start - at), default=None)


@per_text
def token_scales(text: Text) -> np.ndarray:
    """For each token, the index in `SCALE_NAMES` of the scale that a number there has: its own, or its cell's."""
    by_cell = np.array([*(SCALE_NAMES.index(note.scale if note else "") for note in cell_notes(text)), 0])
    scales = by_cell[text.token_cells]
    own = [numeral for numeral in text.numerals if numeral.scale]
    if own:
        firsts = text.tokens_at([numeral.start for numeral in own]).tolist()
        lasts = text.tokens_at([numeral.end - 1 for numeral in own]).tolist()
        for numeral, first, last in zip(own, firsts, lasts, strict=True):
            scales[first : last + 1] = SCALE_NAMES.index(numeral.scale)
    return scales


def _in_heading(text: Text, heading: Heading) -> ScaleNote | None:
    if not heading.cells or is_year(heading.text):
        return None
    cells = [text.cells.all[index] for index in heading.cells]
    for cell in cells:
        for note in find_scale_notes(text.string[cell.start : cell.end]):
            is_per_share = _NEVER_SCALED.search(heading.text) and cell is not cells[-1]
            if not is_per_share:  # "In thousands" may stand above a column of amounts per share
                return ScaleNote(note.scale, cell.start + note.start, cell.start + note.end)
    if _IN_PERCENT.search(heading.text):
        return ScaleNote("percent", cells[-1].start, cells[-1].end)
    return ScaleNote("", cells[-1].start, cells[-1].end) if _NEVER_SCALED.search(heading.text) else None


def _of_table(text: Text, grid: Grid) -> ScaleNote | None:
    return next(_notes_of_table(text, grid), None) if scale_notes(text) else None


def _notes_of_table(text: Text, grid: Grid) -> Iterator[ScaleNote]:
    """The nearest first: in its corner or a row of their own, above it, for all tables, and below it."""
    for note in scale_notes(text):
        cell = text.cells.first_in(note.start, note.end)
        if cell is not None and cell.table == grid.number:
            is_corner = cell.row < grid.header_rows and cell.column == 0
            if is_corner or len(grid.cells[cell.row]) == 1:
                yield note

    cleaned, tables = text.cleaned, text.cleaned.tables
    table = tables[grid.number]
    first, last = table.scope or (0, len(cleaned.original))
    previous_end = tables[grid.number - 1].end if grid.number else 0
    placed = [(cleaned.starts.item(note.start), note) for note in _declarations(text)]
    above = [(at, note) for at, note in reversed(placed) if first <= at < table.start]
    yield from (note for at, note in above if at >= previous_end)
    yield from (note for _, note in above if SPEAKS_FOR_ALL.search(text.string, *_paragraph(text.string, note.start)))
    following = tables[grid.number + 1 : grid.number + 2]
    is_last = not following or following[0].start >= last
    below = [note for at, note in placed if table.end <= at < (last if is_last else following[0].start)]
    if table.given:
        yield from _if_agreed(text, below)
    elif is_last:
        yield from below


def _if_agreed(text: Text, notes: list[ScaleNote]) -> list[ScaleNote]:
    """A table that was given apart has no place in its context, so no note is nearer to it than another."""
    sentences = _declarations(text)
    firsts = {sentences[note]: note for note in reversed(notes)}  # "(in millions, but shares in thousands)"
    pointing = [note for sentence, note in firsts.items() if POINTS_AT_A_TABLE.search(sentence)]
    chosen = pointing or list(firsts.values())
    return chosen[::-1] if len({note.scale for note in chosen}) == 1 else []


@per_text
def _declarations(text: Text) -> dict[ScaleNote, str]:
    """The notes of the prose that speak for numbers elsewhere, each with its sentence."""
    found: dict[ScaleNote, str] = {}
    for (start, end), notes in groupby(_prose_notes(text), lambda note: _paragraph(text.string, note.start)):
        paragraph = text.string[start:end]
        spans = split_sentences(paragraph)
        ends = [start + last for _, last in spans[:-1]]
        sentences = [paragraph[first:last].strip() for first, last in spans]
        declaring = set(filter(declares_scale, sentences))
        found |= {note: own for note in notes if (own := sentences[bisect_right(ends, note.start)]) in declaring}
    return found


@per_text
def _prose_notes(text: Text) -> list[ScaleNote]:
    return [note for note in scale_notes(text) if text.cells.first_in(note.start, note.end) is None]


def _paragraph(string: str, at: int) -> tuple[int, int]:
    end = string.find("\n", at)
    return string.rfind("\n", 0, at) + 1, len(string) if end < 0 else end
