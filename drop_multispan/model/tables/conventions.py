"""How a table writes its numbers and dates. That is settled once, from all its cells."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from ..english.dates import shown_day_first


def _cells_like(digits: str) -> regex.Pattern:
    """Finds the lines that are one such number, with a short sign or unit at most."""
    return regex.compile(rf"^[^\d\n]{{0,6}}(?<![.,])(?:{digits})(?![.,])[^\d\n]{{0,10}}$", regex.M)


# What only a decimal comma explains, and what only a decimal point does.
_SURELY_COMMA = _cells_like(r"0,\d+|\d{4,},\d+|\d{1,3}(?:[.\p{Zs}]\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,}")
_SURELY_POINT = _cells_like(r"0\.\d+|\d{4,}\.\d+|\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:,\d{3}){2,}")
# These could also be a list, or the number of a clause.
_LIKELY_COMMA = _cells_like(r"[1-9]\d{0,2},(?:\d\d?|\d{4,})")
_LIKELY_POINT = _cells_like(r"[1-9]\d{0,2}\.(?:\d\d?|\d{4,})")
_COMMA_BEFORE_THREE = _cells_like(r"[1-9]\d{0,2},\d{3}")
EITHER_MARK = regex.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,])")
_REFERENCES = regex.compile(r"\s*+(?:notes?|refs?|references?|pages?)\b", regex.I)


class Conventions(NamedTuple):
    """`mark_is_sure` is false if the cells leave open what "1.250" is. `day_first` is None if no date shows it."""

    decimal_comma: bool = False
    mark_is_sure: bool = True
    day_first: bool | None = None


def settle_conventions(rows: Sequence[Sequence[str]]) -> Conventions:
    """
    >>> settle_conventions([["Site", "Revenue"], ["Elm Row", "12.400,75"], ["Quay Street", "1.250"]]).decimal_comma
    True
    """
    references = {column for row in rows[:1] for column, cell in enumerate(row) if _REFERENCES.match(cell)}
    cells = "\n".join(cell for row in rows for column, cell in enumerate(row) if column not in references)
    return Conventions(*_decimal_mark(cells), shown_day_first(cells))


def _decimal_mark(cells: str) -> tuple[bool, bool]:
    """Whether it is a comma, and whether that is sure."""
    commas, points = len(_SURELY_COMMA.findall(cells)), len(_SURELY_POINT.findall(cells))
    if not (commas or points):
        commas = len(_LIKELY_COMMA.findall(cells))
        points = len(_LIKELY_POINT.findall(cells)) + len(_COMMA_BEFORE_THREE.findall(cells))
    return commas > points, bool(commas) != bool(points)
