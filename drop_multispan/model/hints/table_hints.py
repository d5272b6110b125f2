"""Hints for tables, as bits for each token: where its cell lies, whether the question names it, and how it ranks."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntFlag, auto

import numpy as np

from ..english.cues import HIGH, INCLUSIVE, LOW, OVER, UNDER
from ..english.outline import outline
from ..numbers.year_numbers import years_named
from ..tables.grid import Figure, Grid, Heading, grids
from ..tables.units import as_the_table_writes, in_one_scale, measured_numerals
from ..text.pair import Pair
from ..text.tokenized_text import DELIMITER, Text, per_text
from .naming import GridNaming, Naming, namings


class TableHint(IntFlag):
    """Trained weights follow this order, so it may grow only at its end."""

    # Where the cell lies.
    CELL = auto()  # any cell
    DELIMITER = auto()  # between two cells or rows
    HEADER = auto()  # in a row of the header
    ROW_LABEL = auto()  # in the body's first column
    SECTION_TITLE = auto()  # alone in its row
    COLUMN_1 = auto()  # columns after the first are told apart in turns of five
    COLUMN_2 = auto()
    COLUMN_3 = auto()
    COLUMN_4 = auto()
    COLUMN_5 = auto()
    LAST_COLUMN = auto()
    ROW_A = auto()  # and rows in turns of three
    ROW_B = auto()
    ROW_C = auto()
    FIRST_ROW = auto()  # of the body
    LAST_ROW = auto()  # of the body, but for totals
    SUMMARY_ROW = auto()  # a total
    SUMMARY_COLUMN = auto()  # a total or a change
    # What it holds.
    FIGURE = auto()  # one number
    NEGATIVE = auto()
    LARGEST_IN_ROW = auto()
    SMALLEST_IN_ROW = auto()
    LARGEST_IN_COLUMN = auto()
    SMALLEST_IN_COLUMN = auto()
    # What the question names.
    BEST_ROW = auto()  # its row's label matches the question best
    NAMED_ROW = auto()  # or is quoted whole
    PARTLY_NAMED_ROW = auto()
    ROW_NAMED_FIRST = auto()  # of several named rows
    ROW_NAMED_LAST = auto()
    BEST_COLUMN = auto()
    NAMED_COLUMN = auto()
    PARTLY_NAMED_COLUMN = auto()
    COLUMN_NAMED_FIRST = auto()
    COLUMN_NAMED_LAST = auto()
    NAMED_SECTION = auto()
    QUOTED = auto()  # the question quotes this cell, which is no heading
    ROW_OF_QUOTED = auto()
    BELOW_NAMED = auto()  # the row after one that is named or has a quoted cell
    ABOVE_NAMED = auto()
    FOCUS = auto()  # in a named row and a named column, or in one where none of the other is named
    LATEST_YEAR = auto()  # among the years that the question names, or else the table's
    SECOND_LATEST_YEAR = auto()
    EARLIEST_YEAR = auto()
    # How the figures in focus compare. These go to a figure and to the headings that tell it from the others.
    LARGEST = auto()
    SECOND_LARGEST = auto()
    SMALLEST = auto()
    FAVOURED = auto()  # the largest or the smallest, whichever the question's words ask for
    MEETS = auto()  # the question's limit, as in "exceed $200 million"
    FAILS = auto()
    # Words of the question.
    ASKED_OF_A_TABLE = auto()  # every word, if the passage has a table
    NAMES_ROW = auto()
    NAMES_COLUMN = auto()


OWN_TABLE_HINTS = TableHint(TableHint.BEST_ROW - 1)  # those that a table has whatever the question
_COLUMN_TURNS = [TableHint[f"COLUMN_{number}"] for number in range(1, 6)]
_ROW_TURNS = [TableHint.ROW_A, TableHint.ROW_B, TableHint.ROW_C]


def table_hints(pair: Pair) -> np.ndarray:
    """One integer for each token of the pair."""
    passage = pair.passage
    if not len(passage.cells):
        return np.zeros(len(pair), np.int64)
    by_cell = _bits_of_places(passage).copy()
    years = years_named(pair.question.string)
    for naming in _most_named(namings(pair)):
        _mark_named(by_cell, naming)
        _mark_years(by_cell, naming.grid, years)
        _mark_focus(by_cell, naming, pair)
    by_token = np.array([*by_cell, 0], np.int64)[passage.token_cells]
    by_token[passage.segments == DELIMITER] = TableHint.DELIMITER.value
    return np.concatenate([_bits_of_question(pair), by_token])


def _most_named(tables: list[GridNaming]) -> list[GridNaming]:
    """Not a table that has only some of the question's words that another has."""
    return [naming for naming in tables if not any(naming.places < other.places for other in tables)]


def _set(bits: list[int], cells: Iterable[int], hint: TableHint) -> None:
    value = hint.value
    for cell in cells:
        bits[cell] |= value


@per_text
def _bits_of_places(text: Text) -> list[int]:
    """The bits that do not depend on the question, by cell."""
    bits = [TableHint.CELL.value] * len(text.cells)
    for grid in grids(text):
        _mark_rows(bits, grid)
        for column in range(1, grid.width):
            hint = _COLUMN_TURNS[(column - 1) % len(_COLUMN_TURNS)]
            if column == grid.width - 1:
                hint |= TableHint.LAST_COLUMN
            if column in grid.summary_columns:
                hint |= TableHint.SUMMARY_COLUMN
            _set(bits, grid.in_column[column], hint)
        _set(bits, (figure.cell for figure in grid.figures), TableHint.FIGURE)
        _set(bits, (figure.cell for figure in grid.figures if figure.value < 0), TableHint.NEGATIVE)
        for figures in grid.along_rows.values():
            _set(bits, (figure.cell for figure in _at_rank(figures, -1)), TableHint.LARGEST_IN_ROW)
            _set(bits, (figure.cell for figure in _at_rank(figures, 0)), TableHint.SMALLEST_IN_ROW)
        for figures in grid.along_columns.values():
            _set(bits, (figure.cell for figure in _at_rank(figures, -1)), TableHint.LARGEST_IN_COLUMN)
            _set(bits, (figure.cell for figure in _at_rank(figures, 0)), TableHint.SMALLEST_IN_COLUMN)
    return bits


def _mark_rows(bits: list[int], grid: Grid) -> None:
    for cells in grid.header:
        _set(bits, cells.values(), TableHint.HEADER)
    for title in grid.titles.values():
        _set(bits, title.cells, TableHint.SECTION_TITLE)
    plain_rows = [row for row in grid.rows if row not in grid.summary_rows]
    for row, heading in grid.rows.items():
        hint = _ROW_TURNS[row % len(_ROW_TURNS)]
        if row in grid.summary_rows:
            hint |= TableHint.SUMMARY_ROW
        if row in plain_rows[:1]:
            hint |= TableHint.FIRST_ROW
        if row in plain_rows[-1:]:
            hint |= TableHint.LAST_ROW
        _set(bits, grid.cells[row].values(), hint)
        _set(bits, heading.cells, TableHint.ROW_LABEL)


def _at_rank(figures: Sequence[Figure], index: int) -> list[Figure]:
    """Those at this index of the distinct values in rising order. A lone value has no rank."""
    values = sorted({figure.value for figure in figures})
    return [figure for figure in figures if figure.value == values[index]] if len(values) > 1 else []


def _mark_named(bits: list[int], naming: GridNaming) -> None:
    grid = naming.grid

    def of_row(row: int) -> Iterable[int]:
        return grid.cells.get(row, {}).values()

    def of_column(column: int) -> Iterable[int]:
        return [*grid.in_column[column], *grid.columns[column].cells]

    _mark_lines(bits, naming.rows, of_row, "ROW")
    _mark_lines(bits, naming.columns, of_column, "COLUMN")
    titles = {grid.titles[row].cells[0] for row in naming.sections.named}
    _set(bits, titles, TableHint.NAMED_SECTION)
    for row, section in grid.sections.items():
        if titles.intersection(section.cells):
            _set(bits, of_row(row), TableHint.NAMED_SECTION)
    _set(bits, naming.cells, TableHint.QUOTED)
    for row in naming.rows_of_cells:
        _set(bits, of_row(row), TableHint.ROW_OF_QUOTED)
    for row in {*naming.rows.best, *naming.rows_of_cells}:
        _set(bits, of_row(row + 1), TableHint.BELOW_NAMED)
        if row > grid.header_rows:
            _set(bits, of_row(row - 1), TableHint.ABOVE_NAMED)


def _mark_lines(bits: list[int], naming: Naming, cells_of: Callable[[int], Iterable[int]], line: str) -> None:
    several = naming.named if len(naming.named) > 1 else []
    for numbers, name in (
        (naming.best, f"BEST_{line}"),
        (naming.named, f"NAMED_{line}"),
        (naming.partly, f"PARTLY_NAMED_{line}"),
        (several[:1], f"{line}_NAMED_FIRST"),
        (several[-1:], f"{line}_NAMED_LAST"),
    ):
        for number in numbers:
            _set(bits, cells_of(number), TableHint[name])


def _mark_years(bits: list[int], grid: Grid, asked: list[int]) -> None:
    by_year = grid.cells_by_year
    years = sorted(by_year.keys() - {0})
    named = [year for year in years if year in asked]
    # "The change in 2019" compares that year with the one before it.
    ranked = named if len(named) > 1 else [year for year in years if not named or year <= named[0]]
    for chosen, hint in (
        (ranked[-1:], TableHint.LATEST_YEAR),
        (ranked[-2:-1], TableHint.SECOND_LATEST_YEAR),
        (ranked[:-1][:1], TableHint.EARLIEST_YEAR),
    ):
        for year in chosen:
            _set(bits, by_year[year], hint)


def _mark_focus(bits: list[int], naming: GridNaming, pair: Pair) -> None:
    grid = naming.grid
    rows, columns = {*naming.rows.named, *naming.rows_of_cells}, set(naming.columns.named)
    for row in (rows or grid.rows) if rows or columns else ():
        cells = grid.cells[row].items()
        _set(bits, (cell for column, cell in cells if column and (column in columns or not columns)), TableHint.FOCUS)

    compared = _compared(grid, rows, columns)
    question = pair.question.string.lower()
    marks = {
        TableHint.LARGEST: _at_rank(compared, -1),
        TableHint.SECOND_LARGEST: _at_rank(compared, -2),
        TableHint.SMALLEST: _at_rank(compared, 0),
    }
    wants_low, wants_high = bool(LOW.search(question)), bool(HIGH.search(question))
    if wants_low != wants_high:
        marks[TableHint.FAVOURED] = marks[TableHint.SMALLEST if wants_low else TableHint.LARGEST]
    if meets := _limit_test(pair):
        marks[TableHint.MEETS] = [figure for figure in compared if meets(figure)]
        marks[TableHint.FAILS] = [figure for figure in compared if not meets(figure)]

    rows_differ = len({figure.row for figure in compared}) > 1
    columns_differ = len({figure.column for figure in compared}) > 1
    for hint, figures in marks.items():
        _set(bits, (figure.cell for figure in figures), hint)
        for row in {figure.row for figure in figures if rows_differ}:
            _set(bits, (cell for cell in grid.cells[row].values() if cell not in grid.figure_cells), hint)
        for column in {figure.column for figure in figures if columns_differ}:
            _set(bits, _telling_cells(grid.columns[column], grid), hint)


def _compared(grid: Grid, rows: set[int], columns: set[int]) -> list[Figure]:
    """The figures in focus. Where that is one alone, or none, those of its column or of the first one."""
    if columns:
        figures = [figure for figure in grid.figures if figure.row in rows and figure.column in columns]
    else:
        figures = [figure for row in sorted(rows) for figure in grid.along_rows.get(row, [])]
    if len(figures) > 1:
        return figures
    chosen = sorted(columns & grid.along_columns.keys()) or sorted(grid.along_columns)[:1]
    return [figure for column in chosen for figure in grid.along_columns[column]]


def _telling_cells(heading: Heading, grid: Grid) -> list[int]:
    """Not "Year ended December 31", which heads every column."""
    return [cell for cell in heading.cells if cell not in grid.columns[1].cells or cell not in grid.columns[-1].cells]


def _limit_test(pair: Pair) -> Callable[[Figure], bool] | None:
    """For "exceed $200 million": whether a figure does, in the scale that the table declares."""
    question = pair.question.string.lower()
    years = years_named(pair.question.string)
    limits = [numeral for numeral in pair.question.numerals if not numeral.multiplied and numeral.value not in years]
    under = bool(UNDER.search(question))
    if not limits or under == bool(OVER.search(question)):
        return None
    cue = (UNDER if under else OVER).search(question)
    limit = next((numeral for numeral in limits if numeral.start >= cue.start()), limits[-1])
    inclusive, numbers = bool(INCLUSIVE.search(question)), measured_numerals(pair.passage)

    def meets(figure: Figure) -> bool:
        number = numbers[pair.passage.numerals[figure.numeral].anchor]
        against = as_the_table_writes(measured_numerals(pair.question)[limit.anchor], [number])
        value, bound = in_one_scale([number, against])
        if value == bound:
            return inclusive
        return value < bound if under else value > bound

    return meets


def figures_meeting_limit(pair: Pair, naming: GridNaming) -> list[Figure] | None:
    """Those in focus that meet the question's limit; None if it has none."""
    meets = _limit_test(pair)
    rows, columns = {*naming.rows.named, *naming.rows_of_cells}, set(naming.columns.named)
    return None if meets is None else list(filter(meets, _compared(naming.grid, rows, columns)))


def _bits_of_question(pair: Pair) -> np.ndarray:
    question = outline(pair.question)
    bits = [TableHint.ASKED_OF_A_TABLE.value] * (len(question.stems) + 1)
    for naming in namings(pair):
        for headings, hint in (
            ([naming.grid.rows[row] for row in naming.rows.named], TableHint.NAMES_ROW),
            ([naming.grid.columns[column] for column in naming.columns.named], TableHint.NAMES_COLUMN),
        ):
            for stem in {stem for heading in headings for stem in heading.stems}:
                _set(bits, question.places.get(stem, ()), hint)
    return np.array(bits, np.int64)[question.word]
