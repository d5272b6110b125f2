"""Tables whose cells are boxed in by ruling lines."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ...model.numbers.figures import is_figure
from ..tables import has_figures
from .lines import Line, Rule, Word, lines_of
from .wrapping import Vocabulary

TOUCHING = 3.0  # points
MAX_RULES = 1000  # a page with more holds a drawing
MAX_CELL_WORDS = 200  # a box with more frames a part of the page
LEAST_FILLED = 0.3  # of the cells; a chart's grid is emptier
FEW_BANDS = 3  # a header, a body and a total

Cell = tuple[int, int]  # its band, which is the space between two horizontal rules, and its column


class Lattice:
    """Rules that cross each other. `xs` and `ys` are the edges of its columns and bands."""

    def __init__(self, horizontal: Sequence[Rule], vertical: Sequence[Rule]) -> None:
        self.xs, self.ys = _edges(vertical, horizontal), _edges(horizontal, vertical)
        self._horizontal, self._vertical = _by_edge(horizontal, self.ys), _by_edge(vertical, self.xs)

    def holds(self, word: Word) -> bool:
        x, y = _middle(word)
        return self.xs[0] < x < self.xs[-1] and self.ys[0] < y < self.ys[-1]

    def grid(self, words: Sequence[Word], vocabulary: Vocabulary) -> list[list[str]]:
        """The text of each cell, or nothing if these words and rules are no table."""
        bands, columns = range(len(self.ys) - 1), range(len(self.xs) - 1)
        cells = defaultdict(list)
        for word in words:
            x, y = _middle(word)
            cells[self._start_of(bisect_right(self.ys, y) - 1, bisect_right(self.xs, x) - 1)].append(word)
        used_bands, used_columns = {band for band, _ in cells}, {column for _, column in cells}
        if len(used_bands) < 2 or len(used_columns) < 2 or len(cells) < LEAST_FILLED * len(used_bands) * len(columns):
            return []
        is_ruled_throughout = len(used_bands) > FEW_BANDS
        grid = []
        for band in bands:
            rows = _rows_of([cells.get((band, column), []) for column in columns], is_ruled_throughout)
            if any(len(cell) > MAX_CELL_WORDS for row in rows for cell in row):
                return []
            for row in rows:
                texts = [_text(cell, vocabulary) for cell in row]
                for column in columns:
                    top, left = self._start_of(band, column)
                    # A label that is merged over several rows belongs to each of them.
                    if top < band and left == column and has_figures(texts):
                        label = _text(cells.get((top, left), []), vocabulary)
                        texts[column] = "" if is_figure(label) else label
                grid.append(texts)
        return grid

    def _start_of(self, band: int, column: int) -> Cell:
        """The first of the cells that are merged with this one."""
        y, x = (self.ys[band] + self.ys[band + 1]) / 2, (self.xs[column] + self.xs[column + 1]) / 2
        while column and not any(rule.start < y < rule.end for rule in self._vertical[column]):
            column -= 1
        while band and not any(rule.start < x < rule.end for rule in self._horizontal[band]):
            band -= 1
        return band, column


def lattices(rules: Sequence[Rule]) -> Iterator[Lattice]:
    horizontal = _joined(rule for rule in rules if rule.is_horizontal)
    vertical = _joined(rule for rule in rules if not rule.is_horizontal)
    joined = horizontal + vertical
    if not horizontal or not vertical or len(joined) > MAX_RULES:
        return
    across, down = np.nonzero(_reaches(horizontal, vertical) & _reaches(vertical, horizontal).T)
    crossings = coo_array((np.ones(len(across)), (across, down + len(horizontal))), shape=(len(joined), len(joined)))
    groups = defaultdict(list)
    for rule, group in zip(joined, connected_components(crossings, directed=False)[1], strict=True):
        groups[group].append(rule)
    for group in groups.values():
        if len(group) > 2:
            yield Lattice(
                [rule for rule in group if rule.is_horizontal], [rule for rule in group if not rule.is_horizontal]
            )


def _reaches(rules: Sequence[Rule], others: Sequence[Rule]) -> np.ndarray:
    """For each rule and each of the others, whether it is long enough to meet it."""
    starts, ends = np.array([[rule.start] for rule in rules]), np.array([[rule.end] for rule in rules])
    positions = np.array([other.position for other in others])
    return (starts - TOUCHING <= positions) & (positions <= ends + TOUCHING)


def _joined(rules: Iterable[Rule]) -> list[Rule]:
    """A long rule is often drawn one cell at a time."""
    rules = list(rules)
    levels = _distinct(rule.position for rule in rules)
    joined: list[Rule] = []
    for level, pieces in sorted(_by_edge(rules, levels).items()):
        for index, piece in enumerate(sorted(pieces, key=lambda rule: rule.start)):
            if index and piece.start <= joined[-1].end + TOUCHING:
                joined[-1] = joined[-1]._replace(end=max(joined[-1].end, piece.end))
            else:
                joined.append(piece._replace(position=levels[level]))
    return joined


def _distinct(positions: Iterable[float]) -> list[float]:
    kept: list[float] = []
    for position in sorted(positions):
        if not kept or position > kept[-1] + TOUCHING:
            kept.append(position)
    return kept


def _by_edge(rules: Iterable[Rule], edges: list[float]) -> dict[int, list[Rule]]:
    groups = defaultdict(list)
    for rule in rules:
        groups[bisect_right(edges, rule.position) - 1].append(rule)
    return groups


def _edges(rules: Sequence[Rule], crossing: Sequence[Rule]) -> list[float]:
    """A table with no frame ends where its rules do."""
    ends = [min(rule.start for rule in crossing), max(rule.end for rule in crossing)]
    return _distinct([*ends, *(rule.position for rule in rules)])


def _middle(word: Word) -> tuple[float, float]:
    return (word.left + word.right) / 2, word.baseline - word.size / 3


def _text(words: Sequence[Word], vocabulary: Vocabulary) -> str:
    return vocabulary.join(line.text for line in lines_of(words))


def _rows_of(cells: list[list[Word]], is_ruled_throughout: bool) -> list[list[list[Word]]]:
    """A band is one row, unless several of its lines each start like one."""
    column_of = {word: column for column, words in enumerate(cells) for word in words}

    def starts_row(line: Line) -> bool:
        others = [word.text for word in line.words if column_of[word]]
        if not others or len(others) == len(line.words):
            return False
        figures = (Line(words).text for cell in cells[1:] if (words := [w for w in cell if w in line.words]))
        return not is_ruled_throughout or has_figures(figures)

    lines = lines_of(column_of)
    starts = [index for index, line in enumerate(lines) if starts_row(line)]
    if len(starts) < (2 if is_ruled_throughout else 3):
        return [cells]
    rows = []
    for first, stop in pairwise([0, *starts[1:], len(lines)]):
        words = [word for line in lines[first:stop] for word in line.words]
        rows.append([[word for word in words if column_of[word] == column] for column in range(len(cells))])
    return rows
