"""A table within a passage's text. Each cell keeps its place, and the encoder reads `a | b | c ;` for a row."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .conventions import Conventions, settle_conventions
from .forms import Rows
from .headers import count_header_rows, count_title_rows

BETWEEN_CELLS = " | "
BETWEEN_ROWS = " ;\n"

Place = tuple[int, int]  # the start and the end of some characters


class Title(NamedTuple):
    """A cell above the header of a given table. It is read as text."""

    place: Place
    row: int
    column: int


class PlacedTable(NamedTuple):
    """`rows[r][c]` is the place of a cell in the passage's original text, and the table is `[start:end]` of that."""

    rows: Sequence[Sequence[Place]]
    header_rows: int
    start: int
    end: int
    conventions: Conventions = Conventions()
    whole: bool = True  # false if the table has more rows than these
    scope: Place | None = None  # the text whose notes can give it a scale, if not all
    given: bool = False  # it came apart from the context
    laid_out: bool = False  # it reaches the encoder in the one form above, and not with the user's delimiters
    titles: Sequence[Title] = ()
    first_row: int = 0  # what the caller calls `rows[0]`
    first_column: int = 0


class Edit(NamedTuple):
    """`[start:end]` of the original text is read as `text`."""

    start: int
    end: int
    text: str


def write_table(given: Rows) -> tuple[str, PlacedTable]:
    """The text of a given table, and where its cells are. Its titles come first, and empty margins are left out."""
    parts: list[str] = []
    length = 0

    def write(cell: str, after: str) -> Place:
        nonlocal length
        parts.extend([cell, after])
        start, length = length, length + len(cell) + len(after)
        return start, start + len(cell)

    first_row = count_title_rows(given)
    above = [(row, column, cell) for row in range(first_row) for column, cell in enumerate(given[row])]
    titles = [Title(write(cell, "\n"), row, column) for row, column, cell in above if cell.strip()]
    first_column = min(_first_filled(row) for row in given[first_row:] if any(map(str.strip, row)))
    rows = [row[first_column:] or ("",) for row in given[first_row:]]
    start = length
    places = [[*(write(cell, BETWEEN_CELLS) for cell in row[:-1]), write(row[-1], BETWEEN_ROWS)] for row in rows]
    table = PlacedTable(places, count_header_rows(rows), start, length, settle_conventions(rows))
    table = table._replace(given=True, laid_out=True, titles=titles, first_row=first_row, first_column=first_column)
    return "".join(parts), table


def _first_filled(row: Sequence[str]) -> int:
    return next(column for column, cell in enumerate(row) if cell.strip())


def layout_edits(table: PlacedTable) -> Iterator[Edit]:
    """What turns a table that stands in a context into the form in which given ones are written."""
    yield Edit(table.start, table.rows[0][0][0], "")
    row_starts = [row[0][0] for row in table.rows[1:]]
    for row, next_start in zip(table.rows, [*row_starts, table.end], strict=True):
        for (_, end), (start, _) in pairwise(row):
            yield Edit(end, start, BETWEEN_CELLS)
        yield Edit(row[-1][1], next_start, BETWEEN_ROWS)
