"""Columns of text. Nearly every program draws them in reading order, so a new one starts where the pen jumps up."""

from collections.abc import Iterator, Sequence

from .lines import CELL_GAP, Word, on_one_line

# A column has at least this many lines of this many words. Less is a wrapped cell of a table.
LEAST_LINES = 5
LEAST_WORDS = 4
_LINES_REMEMBERED = 200


def columns_of(words: Sequence[Word]) -> Iterator[list[Word]]:
    column: list[Word] = []
    line_ends: list[Word] = []  # of the column's lines of prose
    for run in _runs(words):
        first = run[0]
        if column and first.baseline < column[-1].baseline - first.size:
            recent = line_ends[-_LINES_REMEMBERED:]
            beside = [end for end in recent if end.right <= first.left and end.baseline > first.baseline - first.size]
            if len(beside) >= LEAST_LINES:
                yield column
                column, line_ends = [], []
        column += run
        if len(run) >= LEAST_WORDS:
            line_ends.append(run[-1])
    if column:
        yield column


def _runs(words: Sequence[Word]) -> Iterator[list[Word]]:
    """Words that are drawn one after another along a line."""
    run: list[Word] = []
    for word in words:
        if run and not (on_one_line(run[-1], word) and abs(word.left - run[-1].right) < CELL_GAP * word.size):
            yield run
            run = []
        run.append(word)
    if run:
        yield run
