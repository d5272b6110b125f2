"""A total, a mean, a count or a ranking uses the whole line or table, or there is no answer."""

from collections.abc import Sequence

from ..english.cues import BY_POSITION, GATHERS_ROWS, HIGH, LOW, RANKS, SUMS_UP
from ..english.outline import outline
from ..hints.table_hints import figures_meeting_limit
from ..numbers.year_numbers import years_named
from ..tables.grid import TableLine, lines
from ..text.pair import Pair
from .verdict import TOO_LARGE, Objection, Use

PART_OF_A_TABLE = Objection(TOO_LARGE, "This needs all the rows of a table, and only some of them could be read.")
_RANKS_TRUSTED = 3  # "the third highest"


def line_meant(pair: Pair, use: Use) -> TableLine | None:
    """The line of which these cells are only a part, if nothing in the question picks them out of it."""
    question = pair.question.string.lower()
    if not SUMS_UP.search(question) or RANKS.search(question) or BY_POSITION.search(question):
        return None
    if any(int(number.value) not in years_named(pair.question.string) for number in pair.question.numerals):
        return None  # a limit, or "the two"
    grid, used = use.naming.grid, {(cell.row, cell.column) for cell in use.cells}
    holding = [line for line in lines(pair.passage) if line.grid is grid and used <= line.places]
    if len(used) < 2 or not holding or any(used == line.places for line in holding):
        return None
    if holding[0].is_column:
        picks_out = _names_a_row(pair, use)
    else:
        stems = {word for cell in use.cells for word in grid.columns[cell.column].stems}
        common = frozenset.intersection(*(grid.columns[figure.column].stems for figure in holding[0].figures))
        are_years = [bool(grid.columns[figure.column].year) for figure in holding[0].figures]
        picks_out = bool((stems - common) & _asked(pair)) or sum(are_years) == len(used)
    if picks_out:
        return None
    return holding[-1] if use.naming.sections.named else holding[0]


def _asked(pair: Pair) -> set[str]:
    return {*outline(pair.question).places, *map(str, years_named(pair.question.string))}


def _names_a_row(pair: Pair, use: Use) -> bool:
    """By a word of its label that not all rows have, or of another of its cells."""
    grid = use.naming.grid
    labels = [heading.stems for row, heading in grid.rows.items() if row not in grid.summary_rows]
    common = frozenset.intersection(*labels) if len(labels) > 1 else frozenset()
    asked = _asked(pair) - common
    asked -= {word for heading in grid.columns for word in heading.stems}  # "Which store" names no "Store 7"
    rows = {cell.row for cell in use.body}
    others = [grid.other_stems.get(index, frozenset()) for row in rows for index in grid.cells[row].values()]
    return any(stems & asked for stems in [*others, *(grid.rows[row].stems for row in rows)])


def part_of_a_table(pair: Pair, use: Use, gathers: bool) -> Objection | None:
    """The table has more rows than were read, and the answer depends on those. A count or a column's sum `gathers`."""
    naming, grid = use.naming, use.naming.grid
    if grid.is_whole or not use.body:
        return None
    rows = {cell.row for cell in use.body}
    is_pinned = all(row in grid.summary_rows or row in naming.rows.named for row in rows)
    is_looked_up = len(rows) == 1 and _names_a_row(pair, use)
    if is_pinned or (is_looked_up and not gathers):
        return None
    return PART_OF_A_TABLE if gathers or len(rows) > 1 or GATHERS_ROWS.search(pair.question.string.lower()) else None


def unchecked_ranking(pair: Pair, use: Use) -> Objection | None:
    """No window holds all the rows of a long table, so the figures themselves must bear a ranking out."""
    naming, grid, question = use.naming, use.naming.grid, pair.question.string.lower()
    if not RANKS.search(question) or not use.body or not _is_long(pair, use) or _names_a_row(pair, use):
        return None
    columns = set(naming.columns.named) & grid.along_columns.keys() or grid.along_columns.keys()
    ranks = _RANKS_TRUSTED if BY_POSITION.search(question) or len(use.body) > 1 else 1
    leading: set[int] = set()
    for column in columns:
        figures = grid.along_columns[column]
        if among := [figure for figure in figures if figure.row in naming.rows_of_cells]:
            figures = among
        values = sorted({figure.value for figure in figures})
        wanted = {
            *(values[:ranks] if LOW.search(question) else ()),
            *(values[-ranks:] if HIGH.search(question) else ()),
        }
        leading.update(figure.row for figure in figures if figure.value in wanted)
    if all(cell.row in leading for cell in use.body):
        return None
    return Objection(TOO_LARGE, "The table is too long for the model to rank its rows.")


def one_for_all(pair: Pair, use: Use) -> Objection | None:
    """One cell of a long table, of a row that the question does not name, is no total and no mean."""
    grid, question = use.naming.grid, pair.question.string.lower()
    if len(use.body) != 1 or not _is_long(pair, use) or RANKS.search(question) or not SUMS_UP.search(question):
        return None
    if use.body[0].row in grid.summary_rows or _names_a_row(pair, use) or BY_POSITION.search(question):
        return None
    return Objection(TOO_LARGE, "The table is too long for the model to add up its rows.")


def miscount(pair: Pair, uses: Sequence[Use], count: int) -> Objection | None:
    """The rows to count are more than the model can count, or lie in several windows and it has missed some."""
    for use in uses:
        meeting = figures_meeting_limit(pair, use.naming)
        grid = use.naming.grid
        rows = len(use.naming.rows_of_cells) or len(grid.rows.keys() - grid.summary_rows)
        most = rows if meeting is None else len(meeting)
        if count != most and (most >= pair.config.max_count or _is_long(pair, use)):
            return Objection(TOO_LARGE, "The table has too many rows for the model to count.")
    return None


def _is_long(pair: Pair, use: Use) -> bool:
    table = use.naming.grid.table
    first, last = pair.passage.tokens_at(pair.passage.cleaned.from_original(table.start, table.end))
    return bool(last - first > pair.config.max_seq_length)
