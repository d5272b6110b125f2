"""The scale that the text itself gives to a number: by a word after it, a heading, or a note such as "in thousands"."""

from bisect import bisect_right

import numpy as np
import regex

from ..numbers.numerals import SCALES, Numeral
from ..text.tokenized_text import Text, per_text
from .grid import Grid, grids

SCALE_NAMES = tuple(SCALES)

_MONEY_SIGN = r"(?:\p{Sc}|\b(?:RMB|USD|EUR|GBP|JPY|CHF|AUD|CAD|SEK|INR))"
_DECLARATION = regex.compile(
    rf"(?:\bin\s+(?:{_MONEY_SIGN}\s*)?|\(\s*|{_MONEY_SIGN}\s*)(?P<word>thousand|million|billion)s?\b"
    r"|\b(?P<word>thousand|million|billion)s\s+of\s+(?:[\w.]+\s+)?(?:dollars|euros?|pounds|yen|shares|units)\b"
    rf"|(?:{_MONEY_SIGN}\s?['’]?|\()(?P<word>k|mm|mn|m|bn|b)\b(?<!\(\w)"
    rf"|(?:{_MONEY_SIGN}\s?|(?<![\d,.])['’(]\s?)['’]?(?P<word>000)s?(?![,.]?\d)",
    regex.I,
)
_SHORT_FORMS = {"k": "thousand", "000": "thousand", "m": "million", "mm": "million", "mn": "million"}
_SHORT_FORMS |= {"b": "billion", "bn": "billion"}
_IN_PERCENT = regex.compile(r"(?<![\d)]\s?)%|\bper ?cent", regex.I)
_NEVER_SCALED = regex.compile(r"(?<!except\b.{0,30})\bper[ -](?:\w+ )?(?:share|unit)\b|\bEPS\b", regex.I)
_A_YEAR = regex.compile(r"(?:19|20)\d\d")


@per_text
def declarations(text: Text) -> list[tuple[int, str]]:
    """Each note such as "(in millions)" or "$'000", as its place and its scale."""
    return [(match.start(), _scale_of(match)) for match in _DECLARATION.finditer(text.string)]


@per_text
def cell_scales(text: Text) -> list[str]:
    """For each cell, the scale that the nearest of its headings or of the text's notes declares."""
    scales = [""] * len(text.cells)
    for grid in grids(text):
        general = _of_table(text, grid)
        headings = [*grid.columns, *grid.rows.values(), *grid.sections.values()]
        declared = {words: _in_heading(words) for words in {heading.text for heading in headings}}
        of_columns = [declared[heading.text] for heading in grid.columns]
        for row, heading in grid.rows.items():
            of_row, of_section = declared[heading.text], declared[grid.sections[row].text]
            for column, cell in grid.cells[row].items():
                of_column = of_columns[column]
                nearest_first = [of_column if of_column == "percent" else None, of_row, of_section, of_column, general]
                if column > 0:
                    scales[cell] = next(scale for scale in nearest_first if scale is not None)
    return scales


@per_text
def token_scales(text: Text) -> np.ndarray:
    """For each token, the index in `SCALE_NAMES` of the scale that a number there has by these rules."""
    by_cell = np.array([*(SCALE_NAMES.index(scale) for scale in cell_scales(text)), 0])
    scales = by_cell[text.token_cells]
    # A year in a table is not in the table's scale.
    own = [numeral for numeral in text.numerals if numeral.scale or (text.cells and _is_year(text, numeral))]
    if own:
        firsts = text.tokens_at([numeral.start for numeral in own]).tolist()
        lasts = text.tokens_at([numeral.end - 1 for numeral in own]).tolist()
        for numeral, first, last in zip(own, firsts, lasts, strict=True):
            scales[first : last + 1] = SCALE_NAMES.index(numeral.scale)
    return scales


def _is_year(text: Text, numeral: Numeral) -> bool:
    return bool(_A_YEAR.fullmatch(text.string, numeral.start, numeral.end))


def _scale_of(match: regex.Match) -> str:
    word = match["word"].lower()
    return _SHORT_FORMS.get(word, word)


def _in_heading(heading: str) -> str | None:
    """None if the heading does not say, and "" if it says that there is no scale."""
    if match := _DECLARATION.search(heading):
        return _scale_of(match)
    if _IN_PERCENT.search(heading):
        return "percent"
    return "" if _NEVER_SCALED.search(heading) else None


def _of_table(text: Text, grid: Grid) -> str:
    """What the header's corner or a note in the table declares; or else the last note before it, or the first after."""
    notes = declarations(text)
    if not notes:
        return ""
    first_cell = text.cells.all[min(next(iter(grid.cells.values())).values())]
    following = bisect_right(notes, first_cell.start - 1, key=lambda note: note[0])
    if following < len(notes):
        cell = text.cells.first_in(notes[following][0], notes[following][0] + 1)
        if following == 0 or (cell is not None and cell.table == first_cell.table):
            return notes[following][1]
    return notes[following - 1][1]
