"""Giving a place among a page's words to text that has none: a form's entries, and headers that are set at an angle."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..tables import has_figures
from .lines import Page, Word, lines_of, on_one_line, usual_size
from .ruled_tables import lattices
from .wrapping import Vocabulary

LETTER_WIDTH = 0.5  # ems
MAX_HEADER_DISTANCE = 3.0  # ems above a table's first row
MAX_HEADER_SIZE = 1.5  # times the page's usual size; a watermark is larger
_LINE_DISTANCE = 10  # a step to another line counts as this many times longer than one along a line
_SIZE_WITHOUT_TEXT = 10.0


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Iterable[tuple[float, float]]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def holds(self, word: Word) -> bool:
        return self.left <= (word.left + word.right) / 2 <= self.right and self.top <= word.baseline <= self.bottom


def with_entry(words: Sequence[Word], text: str, box: Box) -> list[Word]:
    """An entry is on the line of its label, and takes the place of the blank that was left for it."""
    size = usual_size(words) if words else _SIZE_WITHOUT_TEXT
    words = [word for word in words if word.text.strip("_.") or not box.holds(word)]
    level = (word.baseline for word in words if box.top + size / 3 < word.baseline <= box.bottom + size / 3)
    baseline = min(level, default=min(box.top + size, box.bottom))
    right = min(box.right, box.left + LETTER_WIDTH * size * len(text))
    return with_word(words, Word(text, box.left, right, baseline, size))


def with_word(words: Sequence[Word], new: Word) -> list[Word]:
    """As if the file drew it right after the nearest word."""
    distances = [abs(word.right - new.left) + _LINE_DISTANCE * abs(word.baseline - new.baseline) for word in words]
    place = distances.index(min(distances)) + 1 if words else 0
    return [*words[:place], new, *words[place:]]


def column_headers(labels: Sequence[Word], page: Page, are_slanted: bool) -> Iterator[Word]:
    """The labels that are in a ruled table, or side by side above a row of figures. Each stands at its lowest point."""
    largest = MAX_HEADER_SIZE * usual_size(page.words)
    tables = [
        table for table in lattices(page.rules) if table.grid(list(filter(table.holds, page.words)), Vocabulary(""))
    ]
    rows = [line for line in lines_of(page.words) if has_figures(phrase.text for phrase in line.phrases[1:])]
    for label in (label for label in labels if label.size <= largest):
        neighbours = sum(on_one_line(label, other) for other in labels)
        if are_slanted and neighbours == 1:  # as a watermark is
            continue
        below = (row for row in rows if 0 < row.baseline - label.baseline <= MAX_HEADER_DISTANCE * row.size)
        heads_a_row = any(1 < neighbours <= len(row.phrases) and row.left < label.right for row in below)
        if heads_a_row or any(table.holds(label) for table in tables):
            yield label
