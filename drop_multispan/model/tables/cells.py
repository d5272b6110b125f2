"""Where the cells of a passage's tables lie in its cleaned text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..text.cleaning import Cleaned

NO_CELL = -1


class Cell(NamedTuple):
    """It is `[start:end]` of the cleaned text. `table` is an index into `Cleaned.tables`."""

    table: int
    row: int
    column: int
    start: int
    end: int


class Cells:
    """The cells that have any text, in reading order. An excerpt of a passage has only those that it kept."""

    def __init__(self, cleaned: Cleaned) -> None:
        self.all: list[Cell] = []
        for number, table in enumerate(cleaned.tables):
            where = [(row, column) for row, places in enumerate(table.rows) for column in range(len(places))]
            places = np.array([place for row in table.rows for place in row])
            starts = cleaned.ends.searchsorted(places[:, 0], "right").tolist()
            ends = cleaned.starts.searchsorted(places[:, 1]).tolist()
            for (row, column), start, end in zip(where, starts, ends, strict=True):
                if cleaned.string[start:end].strip():
                    self.all.append(Cell(number, row, column, start, end))
        self.starts = np.array([cell.start for cell in self.all], int)
        self.ends = np.array([cell.end for cell in self.all], int)

    def __len__(self) -> int:
        return len(self.all)

    def touching(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """For each range of characters, the index of the first cell that it touches, or `NO_CELL`."""
        if not self.all:
            return np.full(len(starts), NO_CELL)
        index = np.minimum(self.ends.searchsorted(starts, "right"), len(self) - 1)
        return np.where((self.starts[index] < ends) & (self.ends[index] > starts), index, NO_CELL)

    def first_in(self, start: int, end: int) -> Cell | None:
        index = int(self.ends.searchsorted(start, "right"))
        return self.all[index] if index < len(self) and self.all[index].start < end else None

    def pieces(self, length: int) -> Iterator[tuple[int, int, bool]]:
        """A text of this length, cut at the cells' edges: each piece's start, its end, and whether it is a cell."""
        done = 0
        for cell in self.all:
            yield done, cell.start, False
            yield cell.start, cell.end, True
            done = cell.end
        yield done, length, False
