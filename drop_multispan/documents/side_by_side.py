"""Tables that stand side by side, and would pass for one."""

from collections.abc import Sequence
from itertools import pairwise

from ..model.numbers.figures import is_figure
from .tables import has_figures

Grid = Sequence[Sequence[str]]


def starts_table(rows: Grid, columns: range) -> bool:
    """Whether these columns could be a table by themselves: one of names, and then some with figures."""
    names = [row[columns.start] for row in rows if row[columns.start]]
    has_names = len(names) > 1 and not has_figures(names) and any(map(str.isalpha, names[-1]))
    return has_names and any(is_figure(row[column]) for row in rows for column in columns[1:])


def printed_apart(grid: Grid) -> list[Grid]:
    """A grid whose header repeats is several tables, or one long table that goes on to the right.

    One repeated column is too little to tell by, as in "Winner, Votes, Runner-up, Votes", unless each part has a title.
    """
    header = next((number for number, row in enumerate(grid[:2]) if all(row)), None)
    if header is None:
        return [grid]
    names = grid[header]
    for width in (width for width in range(2, len(names) // 2 + 1) if len(names) % width == 0):
        parts = [range(start, stop) for start, stop in pairwise(range(0, len(names) + 1, width))]
        is_repeated = all(names[part.start + 1 : part.stop] == names[1:width] for part in parts)
        if not is_repeated or not all(starts_table(grid[header:], part) for part in parts):
            continue
        first, *others = [[row[part.start : part.stop] for row in grid] for part in parts]
        if all(other[: header + 1] == first[: header + 1] for other in others):
            return [[*first, *(row for other in others for row in other[header + 1 :])]]
        if width > 2 or (header and all(any(other[0]) for other in [first, *others])):
            return [first, *others]
    return [grid]
