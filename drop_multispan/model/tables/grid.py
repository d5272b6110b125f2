"""What a table's headings say of each cell: its row's label, its column's headers, its section and its year."""

from collections import defaultdict
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from ..english.outline import outline
from ..numbers.figures import holds_one_number, is_error, is_figure
from ..numbers.year_numbers import is_year, years_named
from ..text.tokenized_text import Text, per_text
from .cells import Cell
from .totals import TOTAL_WORD, total_rows

_WORKED_OUT = regex.compile(r"\b(?:change|variance|increase|decrease|growth|difference|vs|average)\b", regex.I)


class Heading(NamedTuple):
    """The cells that name a row or a column, by their indices in `Cells.all`. `year` is 0 if they name none."""

    cells: list[int]
    text: str
    stems: frozenset[str]
    year: int

    @property
    def is_total(self) -> bool:
        return bool(TOTAL_WORD.search(self.text))


class Figure(NamedTuple):
    """A cell of the body that is one number. `numeral` is an index into `Text.numerals`; `value` is multiplied out."""

    cell: int
    row: int
    column: int
    numeral: int
    value: float
    is_percent: bool


class Grid:
    """One table. `rows` and `columns` hold the headings of its body, and `sections` the title above each row."""

    def __init__(self, text: Text, indices: list[int]) -> None:
        self._text = text
        self.number = text.cells.all[indices[0]].table
        self.table = text.cleaned.tables[self.number]
        self.header_rows = self.table.header_rows
        self.cells: dict[int, dict[int, int]] = defaultdict(dict)  # by row, then by column
        for index in indices:
            cell = text.cells.all[index]
            self.cells[cell.row][cell.column] = index
        self.cells = dict(self.cells)
        self.width = 1 + max(max(row) for row in self.cells.values())
        self.in_column: list[list[int]] = [[] for _ in range(self.width)]
        for index in indices:
            self.in_column[text.cells.all[index].column].append(index)
        self.header = [row for number, row in self.cells.items() if number < self.header_rows]
        by_column = [tuple(cells) for cells in self._header_cells_by_column()]
        headings = {cells: self.heading(list(cells)) for cells in set(by_column)}
        self.columns = [headings[cells] for cells in by_column]

        self.rows: dict[int, Heading] = {}
        self.titles: dict[int, Heading] = {}
        self.sections: dict[int, Heading] = {}
        section = self.heading([])
        for number, row in self.cells.items():
            if number < self.header_rows:
                continue
            if self.width > 1 and list(row) == [0]:
                section = self.titles[number] = self.heading([row[0]])
            else:
                self.rows[number] = self.heading([row[0]] if 0 in row else [])
                self.sections[number] = section
        self.summary_columns = set(filter(self._is_summary_column, range(self.width)))
        self.figures = self._find_figures(range(1 if self.width > 1 else 0, self.width))
        self.figure_cells = {figure.cell for figure in self.figures}
        self.summary_rows = self._total_rows()
        # For each row and each column, the figures that can be ranked or added together.
        self.along_rows = self._along("row", [f for f in self.figures if f.column not in self.summary_columns])
        self.along_columns = self._along("column", [f for f in self.figures if f.row not in self.summary_rows])
        # The stems of the body's cells that are neither labels nor figures, such as a town in a list of games.
        others = [index for row in self.rows for column, index in self.cells[row].items() if column > 0]
        stems = {index: self.heading([index]).stems for index in others if index not in self.figure_cells}
        self.other_stems = {index: found for index, found in stems.items() if found}

    def heading(self, indices: list[int]) -> Heading:
        text, stems = self._text, outline(self._text).stems
        cells = [text.cells.all[index] for index in indices]
        words = [text.cell_words[index] for index in indices]
        found = {stem for first, last in words for stem in stems[first : last + 1] if stem}
        joined = " ".join(text.string[cell.start : cell.end] for cell in cells)
        years = years_named(joined)
        return Heading(indices, joined, frozenset(found | set(map(str, years))), max(years, default=0))

    def year_of(self, row: int, column: int) -> int:
        return self.columns[column].year or self.rows[row].year or self.sections[row].year

    @cached_property
    def cells_by_year(self) -> dict[int, list[int]]:
        """The body's cells and each column's lowest header. Those with no year are under 0."""
        by_year = defaultdict(list)
        for row in self.rows:
            for column, cell in self.cells[row].items():
                by_year[self.year_of(row, column)].append(cell)
        for heading in self.columns:
            by_year[heading.year] += heading.cells[-1:]
        return dict(by_year)

    def string_of(self, index: int) -> str:
        return self.string_at(self._text.cells.all[index])

    def string_at(self, cell: Cell) -> str:
        return self._text.string[cell.start : cell.end]

    @property
    def is_whole(self) -> bool:
        """Whether all its rows are here, and none was cut off the end of the passage."""
        last_start, _ = self.table.rows[-1][-1]
        return self.table.whole and (
            last_start < self._text.cleaned.ends[-1] or max(self.cells) + 1 == len(self.table.rows)
        )

    @cached_property
    def year_cells(self) -> set[int]:
        """The figures that are years: all of a column, or of a row. One alone may as well be an amount."""
        found: set[int] = set()
        for line in [*self.along_columns.values(), *self.along_rows.values()]:
            if len(line) > 1 and all(is_year(self.string_of(figure.cell)) for figure in line):
                found.update(figure.cell for figure in line)
        return found

    @cached_property
    def leading_figures(self) -> list[Figure]:
        """The first column of several, if it holds amounts in place of labels. Ranks and years are labels."""
        labels = [heading.text for heading in self.rows.values() if heading.text and not heading.is_total]
        if self.width == 1 or not all(is_figure(label) or is_year(label) for label in labels):
            return []
        figures = [figure for figure in self._find_figures(range(1)) if figure.row not in self.summary_rows]
        steps = {after.value - before.value for before, after in pairwise(figures)}
        return [] if steps <= {0, 1} or all(map(is_year, labels)) else figures

    @cached_property
    def plain_cells(self) -> list[Cell]:
        """The body's cells that are no labels and no figures, outside its totals."""
        indices = (index for row in self.rows.keys() - self.summary_rows for index in self.cells[row].values())
        cells = (self._text.cells.all[index] for index in sorted(indices) if index not in self.figure_cells)
        return [cell for cell in cells if (cell.column or self.width == 1) and cell.column not in self.summary_columns]

    @cached_property
    def error_cells(self) -> list[Cell]:
        cells = (self._text.cells.all[index] for row in self.rows for index in self.cells[row].values())
        return [cell for cell in cells if is_error(self.string_at(cell))]

    def _total_rows(self) -> set[int]:
        if self.width == 1:
            return set()
        values: dict[int, dict[int, float]] = defaultdict(dict)
        for figure in self.figures:
            if not is_year(self.string_of(figure.cell)):
                values[figure.row][figure.column] = figure.value
        return total_rows({row: heading.text for row, heading in self.rows.items()}, values, bool(self.titles))

    def _is_summary_column(self, column: int) -> bool:
        """A total or a change, beside columns that are not."""
        heading = self.columns[column]
        return self.width > 2 and (heading.is_total or bool(_WORKED_OUT.search(heading.text)))

    @staticmethod
    def _along(line: str, figures: list[Figure]) -> dict[int, list[Figure]]:
        groups = defaultdict(list)
        for figure in figures:
            groups[getattr(figure, line)].append(figure)
        return {number: _of_the_usual_kind(group) for number, group in groups.items()}

    def _header_cells_by_column(self) -> list[list[int]]:
        """A header that spans several columns stands in one of them: the first, or the middle one."""
        columns: list[list[int]] = [[] for _ in range(self.width)]
        for row in self.header:
            if 0 in row:
                columns[0].append(row[0])
            filled = [column for column in row if column > 0]
            nearest = 0
            for column in range(1, self.width) if filled else ():
                while nearest + 1 < len(filled) and _takes_over(filled, nearest, column):
                    nearest += 1
                if column in row or self.header_rows > 1:
                    columns[column].append(row[filled[nearest]])
        return columns

    def _find_figures(self, columns: range) -> list[Figure]:
        text, figures = self._text, []
        by_cell = numerals_by_cell(text)
        for row in self.rows:
            for column, index in self.cells[row].items():
                at = by_cell.get(index, [])
                numerals = [text.numerals[number] for number in at]
                if column in columns and holds_one_number(self.string_of(index), numerals):
                    value, is_percent = float(numerals[0].value * numerals[0].factor), numerals[0].scale == "percent"
                    figures.append(Figure(index, row, column, at[0], value, is_percent))
        return figures


@per_text
def grids(text: Text) -> list[Grid]:
    by_table = defaultdict(list)
    for index, cell in enumerate(text.cells.all):
        by_table[cell.table].append(index)
    return [Grid(text, indices) for indices in by_table.values()]


@per_text
def numeral_cells(text: Text) -> list[int]:
    """For each numeral, its index in `Cells.all`, or `NO_CELL`."""
    anchors = np.array([numeral.anchor for numeral in text.numerals], int)
    return text.cells.touching(anchors, anchors + 1).tolist()


@per_text
def numerals_by_cell(text: Text) -> dict[int, list[int]]:
    found = defaultdict(list)
    for numeral, cell in enumerate(numeral_cells(text)):
        found[cell].append(numeral)
    return dict(found)


@per_text
def cell_years(text: Text) -> dict[int, int]:
    """The year that the headings give to each cell of a table's body, or 0."""
    return {
        index: grid.year_of(row, column)
        for grid in grids(text)
        for row in grid.rows
        for column, index in grid.cells[row].items()
    }


class TableLine(NamedTuple):
    """Figures that can be added up: a row, a column or a section's part of a column, without their totals."""

    grid: Grid
    figures: list[Figure]
    is_section: bool = False

    @property
    def is_column(self) -> bool:
        return self.figures[0].column == self.figures[-1].column

    @property
    def places(self) -> set[tuple[int, int]]:
        return {(figure.row, figure.column) for figure in self.figures}

    def passes(self, cell: Cell) -> bool:
        """Whether the cell would belong to it, if it held a figure."""
        grid, first = self.grid, self.figures[0]
        if not self.is_column:
            return cell.row == first.row and cell.column not in grid.summary_columns
        in_section = not self.is_section or grid.sections[cell.row] == grid.sections[first.row]
        return cell.column == first.column and cell.row not in grid.summary_rows and in_section


@per_text
def lines(text: Text) -> list[TableLine]:
    found = []
    for grid in grids(text):
        found += [TableLine(grid, figures) for figures in [*grid.along_rows.values(), *grid.along_columns.values()]]
        found.append(TableLine(grid, grid.leading_figures))
        for column in grid.along_columns.values():
            by_section = defaultdict(list)
            for figure in column:
                by_section[tuple(grid.sections[figure.row].cells)].append(figure)
            if len(by_section) > 1:
                found += [TableLine(grid, figures, is_section=True) for figures in by_section.values()]
    return [line for line in found if len(line.figures) > 1]


def _takes_over(filled: list[int], current: int, column: int) -> bool:
    """Whether the next of a header row's filled cells heads this column, rather than the current one."""
    following = filled[current + 1]
    left_aligned = filled[0] == 1
    return following <= column if left_aligned else following - column < column - filled[current]


def _of_the_usual_kind(figures: list[Figure]) -> list[Figure]:
    """The amounts, or the percentages if most are those. Reports often mark only some with the sign."""
    percents = [figure for figure in figures if figure.is_percent]
    return figures if 2 * len(percents) > len(figures) else [figure for figure in figures if not figure.is_percent]
