"""What a table's cell holds: a figure, the name of a period, or a spreadsheet's error."""

from collections.abc import Sequence

import regex

from .numerals import ERROR_VALUE, Numeral
from .scales import SCALE_SPELLING
from .year_numbers import RECENT_YEAR

MAX_FIGURE_CHARS = 80
MAX_LETTERS_OF_A_FIGURE = 10  # "US$1.2 billion" is a figure, and "Class 2 preferred shares" is not

_FIGURE_CELL = regex.compile(
    rf"\p{{Lu}}{{0,3}}[\p{{Sc}}\s(+−–-]*+[\d.,'\s]*\d[\s)%-]*+(?:{SCALE_SPELLING}|x)?\s?\p{{Sc}}?(?:\(\w\)|\p{{No}}+)?"
)
_PERIOD_CELL = regex.compile(
    rf"(?:FY?|Q[1-4]|H[12])\s?\d*|{RECENT_YEAR}(?:\s*\(\w\)|\s\d|\s?-)?|\(?\p{{Sc}}?\s?'?000\)?"
)
_LETTERS = regex.compile(r"\p{L}")


def is_figure(cell: str) -> bool:
    """Whether the cell is an amount and no more. A year is not, since years head columns.

    >>> [is_figure(cell) for cell in ("$(4,277)", "4,277¹", "1.5 million", "2019", "Shop 2")]
    [True, True, True, False, False]
    """
    return len(cell) < MAX_FIGURE_CHARS and bool(_FIGURE_CELL.fullmatch(cell)) and not heads_figures(cell)


def heads_figures(cell: str) -> bool:
    """Whether the cell has digits as a heading does: "2019", "Q3 21" or "$000"."""
    return bool(_PERIOD_CELL.fullmatch(cell))


def holds_one_number(cell: str, numerals: Sequence[Numeral]) -> bool:
    """Whether the cell has one value to rank or add, perhaps with a word such as its unit."""
    values = {abs(numeral.value) for numeral in numerals if not numeral.multiplied}
    return len(values) == 1 and len(_LETTERS.findall(cell)) <= MAX_LETTERS_OF_A_FIGURE


def is_error(cell: str) -> bool:
    """Whether the cell is like "#DIV/0!" or "#N/A"."""
    return bool(ERROR_VALUE.fullmatch(cell.strip()))
