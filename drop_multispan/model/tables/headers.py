"""Where a table's titles end, and where its header does."""

from collections.abc import Sequence
from itertools import pairwise

from ..numbers.figures import heads_figures, is_figure
from ..numbers.year_numbers import years_named

MAX_HEADER_ROWS = 4
MAX_YEARS_APART = 10  # of neighbouring columns; numbers that are further apart only look like years


def count_title_rows(rows: Sequence[Sequence[str]]) -> int:
    """The rows above the header: empty ones, and those with one cell that heads no column.

    >>> count_title_rows([["Site report", ""], ["", ""], ["Site", "Staff"], ["Elm Row", "46"]])
    2
    """
    filled = [[column for column, cell in enumerate(row) if cell.strip()] for row in rows]
    wide = next((number for number, columns in enumerate(filled) if len(columns) > 1), None)
    if wide is None:  # a single column
        blank = next((number for number, columns in enumerate(filled[:-2]) if not columns), -1)
        is_among_figures = any(is_figure(cell.strip()) for row in rows[: blank + 2] for cell in row)
        first = blank + 1 if blank < MAX_HEADER_ROWS and not is_among_figures else 0
        return next((number for number in range(first, len(rows)) if filled[number]), 0)
    left_edge = min(columns[0] for columns in filled[wide:] if columns)
    count = wide
    while count and filled[count - 1] and filled[count - 1][0] > left_edge:  # as "Year ended", above the years
        count -= 1
    has_no_header = any(is_figure(cell.strip()) for cell in rows[count][left_edge + 1 :])
    if has_no_header and count and filled[count - 1]:  # the line above the figures is all the header that there is
        count -= 1
    return count


def count_header_rows(rows: Sequence[Sequence[str]]) -> int:
    """The first row, and those after it that hold no figure and complete a header with gaps."""
    count = 1
    for above, row in pairwise(rows[: min(MAX_HEADER_ROWS, len(rows) - 1)]):
        cells = [cell.strip() for cell in row[1:]]
        if not any(cells) or any(is_figure(cell) for cell in cells):
            break
        above_has_gaps = len(above) < len(row) or not all(cell.strip() for cell in above[1:])
        corner = row[0].strip()
        if corner and not (above_has_gaps or _are_periods(cells, above[1:]) or corner.startswith("(")):
            break
        count += 1
    return count


def _are_periods(cells: Sequence[str], above: Sequence[str]) -> bool:
    """Whether these head the columns, unlike the "2000" of a first row of amounts."""
    if not all(map(heads_figures, cells)):
        return False
    if not all(cell.isdecimal() for cell in cells):
        return True
    steps = [abs(int(left) - int(right)) for left, right in pairwise(cells)]
    return bool(steps) and max(steps) <= MAX_YEARS_APART and not years_named(" ".join(above))
