"""Telling a row of totals from a row that is only called "Total", or has no label."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import regex

TOTAL_WORD = regex.compile(r"\b(?:(?:sub-?)?totals?|consolidated|overall)\b", regex.I)
# A label that could as well be a name, or that is missing.
_OPEN_LABEL = regex.compile(r"|(?i:total)|(?:Total|Consolidated)\b.*\b(?:S\.?A|SE|AG|Inc|Ltd|LLC|plc|Corp|Co|Group)\.?")
_TOLERANCE = 0.01  # the share by which rounded parts may miss their total
_MOST_OPEN_ROWS = 20  # with more, the labels say nothing, and checking each would take long

Values = Mapping[int, float]  # a row's figures, by column


def total_rows(labels: Mapping[int, str], figures: Mapping[int, Values], has_sections: bool) -> set[int]:
    """Reports often leave a total's row without a label. In a plain list, the figures must bear a total out.

    Where half of the rows have no label, that marks no total: one label stands for several rows.
    """
    few_are_blank = has_sections or 2 * sum(not label for label in labels.values()) < len(labels)
    marked = [row for row, label in labels.items() if TOTAL_WORD.search(label) or (few_are_blank and not label)]
    if has_sections or len(marked) > _MOST_OPEN_ROWS or not all(_OPEN_LABEL.fullmatch(labels[row]) for row in marked):
        return set(marked)
    rows = [row for row in labels if figures.get(row)]
    return {row for row in marked if row not in rows or _could_be_total(rows.index(row), [figures[r] for r in rows])}


def _could_be_total(index: int, rows: Sequence[Values]) -> bool:
    """It adds up the rows next to it, or it stands at an end of the table and is the largest in some column."""
    at_an_end = index in (0, len(rows) - 1)
    for column, value in rows[index].items():
        above = [row[column] for row in reversed(rows[:index]) if column in row]
        below = [row[column] for row in rows[index + 1 :] if column in row]
        sums = [total for run in (above, below) for total in list(accumulate(run))[1:]]
        if any(abs(total - value) <= _TOLERANCE * abs(value) for total in sums):
            return True
        others = above + below
        is_mean = bool(others) and abs(sum(others) / len(others) - value) <= _TOLERANCE * abs(value)
        if at_an_end and (is_mean or all(0 <= other <= value for other in others) or min(others) < 0):
            return True
    return False
