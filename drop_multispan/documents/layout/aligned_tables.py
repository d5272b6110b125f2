"""Tables that have no vertical rules, and are known by the gaps that line up from row to row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import regex

from ...model.numbers.figures import is_figure
from ..tables import CAPTION, has_figures
from .lines import Line, Word
from .wrapping import BULLETS, LEADER, Vocabulary

MAX_ROW_DISTANCE = 3.2  # ems between baselines
MAX_SIZE_RATIO = 1.25
MAX_LABEL_LINES = 3  # in a row, with nothing in the other columns
WRAPPED_DISTANCE = 0.85  # between the lines of one cell, as a share of the distance between rows
LEAST_PROSE_WORDS = 4  # in each line of a column of text
_ITEM_MARK = regex.compile(rf"[{BULLETS}–-]|\(?\w{{1,3}}[.)]|\[\w+\]|\d+(?:\.\d+)+\.?")


class Part(NamedTuple):
    """Either lines of text or a table's cells."""

    lines: Sequence[Line] = ()
    grid: Sequence[Sequence[str]] = ()


class _Column(NamedTuple):
    left: float
    right: float

    def overlap(self, phrase: Word) -> float:
        """Negative, by their distance, if they are apart."""
        return min(self.right, phrase.right) - max(self.left, phrase.left)


def split_off_tables(lines: Sequence[Line], vocabulary: Vocabulary) -> Iterator[Part]:
    done = start = 0
    while start < len(lines):
        stop = _end_of_rows(lines, start)
        rows = lines[start:stop]
        if len(columns := _columns(rows)) > 1:
            yield Part(lines[done:start])
            cells = [_by_column(line, columns) for line in rows]
            if _is_prose(cells):
                yield from (Part(_lines_in(column, rows)) for column in _widened(columns))
            else:
                yield Part(grid=_with_wrapped_cells(_without_stretched_spaces(cells), rows, vocabulary))
            done = stop
        start = stop
    yield Part(lines[done:])


def _is_row(line: Line) -> bool:
    """Whether it has several cells. A list's mark and its item are not two."""
    first, *others = line.phrases
    is_item = len(others) == 1 and _ITEM_MARK.fullmatch(first.text) and not is_figure(others[0].text)
    return bool(others) and not is_item


def _end_of_rows(lines: Sequence[Line], start: int) -> int:
    """Between rows there may be the titles of sections, and the further lines of wrapped cells."""
    stop, row = start + 1, lines[start]
    if not _is_row(row):
        return stop
    for index in range(start + 1, len(lines)):
        above, line = lines[index - 1], lines[index]
        sizes = sorted([line.size, row.size])
        is_far = line.baseline - above.baseline > MAX_ROW_DISTANCE * line.size
        if is_far or sizes[1] > MAX_SIZE_RATIO * sizes[0] or CAPTION.match(line.text):
            break
        if _is_row(line):
            stop, row = index + 1, line
        elif stop == index and _goes_on_with_a_cell(line, above, row):
            stop = index + 1
        elif line.right > row.phrases[1].left or index - stop == MAX_LABEL_LINES:
            break
    return stop


def _is_next_line(above: Line, line: Line) -> bool:
    return line.baseline - above.baseline < 1.5 * line.size


def _goes_on_with_a_cell(line: Line, above: Line, row: Line) -> bool:
    """In the first column, the title of a section could stand there too."""
    label, *others = row.phrases
    second = next((phrase for phrase in others if not phrase.text[0].islower()), others[0])
    is_under_label = label.left - line.size / 2 < line.left and line.right < second.left
    return _is_next_line(above, line) and (line.left > label.right or (is_under_label and line.text[0].islower()))


def _columns(lines: Sequence[Line]) -> list[_Column]:
    """The columns of the fullest rows, or none if the lines are no table."""
    rows = [line.phrases for line in lines if _is_row(line)]
    widths = [width for width, count in Counter(map(len, rows)).items() if count > 1] or [
        max(map(len, rows), default=0)
    ]
    if len(rows) < 2 or (len(rows) == 2 and not has_figures(phrase.text for phrase in rows[1][1:])):
        return []
    fullest = [row for row in rows if len(row) == max(widths)]
    spans = [_Column(min(p.left for p in cells), max(p.right for p in cells)) for cells in zip(*fullest, strict=True)]
    for row in rows:
        for phrase in row:
            is_apart = all(span.overlap(phrase) < 0 for span in spans)
            if is_apart and (len(row) > max(widths) or phrase.right < min(spans).left):
                spans.append(_Column(phrase.left, phrase.right))
    if any(before.right > after.left for before, after in pairwise(sorted(spans))):
        # The fullest rows lack different cells, so the n-th phrase is not always in the n-th column.
        spans = [_Column(phrase.left, phrase.right) for row in rows if len(row) >= max(widths) for phrase in row]
    columns: list[_Column] = []
    for span in sorted(spans):
        if columns and span.left < columns[-1].right:
            columns[-1] = _Column(columns[-1].left, max(columns[-1].right, span.right))
        else:
            columns.append(span)
    return columns


def _by_column(line: Line, columns: Sequence[_Column]) -> list[str]:
    """A phrase over several columns goes in the first, and one over none in the nearest."""
    cells: list[list[str]] = [[] for _ in columns]
    for index, phrase in enumerate(line.phrases):
        overlaps = [column.overlap(phrase) for column in columns]
        first = next((n for n, overlap in enumerate(overlaps) if overlap > 0), overlaps.index(max(overlaps)))
        cells[index if len(line.phrases) == len(columns) else first].append(LEADER.sub("", phrase.text))
    return [" ".join(parts).strip() for parts in cells]


def _is_prose(rows: Sequence[Sequence[str]]) -> bool:
    """Columns of text that were drawn line by line across the page: long lines that start in mid-sentence."""
    for column in zip(*rows, strict=True):
        lines = [line for line in column if line]
        if not lines or median(len(line.split()) for line in lines) < LEAST_PROSE_WORDS:
            return False
        if 2 * sum(line[0].islower() for line in lines) < len(lines):
            return False
    return True


def _widened(columns: Sequence[_Column]) -> list[_Column]:
    middles = [(before.right + after.left) / 2 for before, after in pairwise(columns)]
    return [_Column(left, right) for left, right in pairwise([-float("inf"), *middles, float("inf")])]


def _lines_in(column: _Column, lines: Sequence[Line]) -> list[Line]:
    parts = ([word for word in line.words if column.left <= word.left < column.right] for line in lines)
    return [Line(words) for words in parts if words]


def _without_stretched_spaces(rows: list[list[str]]) -> list[list[str]]:
    """A narrow, justified cell has gaps that look like those between columns. What follows them has no header."""
    header, *body = rows
    kept = [[row[0]] for row in rows]
    for index in range(1, len(header)):
        cells = [(row[index - 1], row[index], row[index:]) for row in body if row[index]]
        goes_on = all(before[-1:].isalpha() and cell[0].islower() for before, cell, _ in cells)
        is_stretched = not header[index] and goes_on and any(has_figures(rest) for _, _, rest in cells)
        for joined, row in zip(kept, rows, strict=True):
            joined.append(f"{joined.pop()} {row[index]}".strip() if is_stretched else row[index])
    return kept


def _with_wrapped_cells(cells: list[list[str]], lines: Sequence[Line], vocabulary: Vocabulary) -> list[list[str]]:
    distances = [line.baseline - above.baseline for above, line in pairwise(lines)]
    between_rows = [distance for distance, row in zip(distances, cells[1:], strict=True) if has_figures(row[1:])]
    tight = WRAPPED_DISTANCE * min(between_rows, default=0)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    rows = [cells[0]]
    for index, row in enumerate(cells[1:]):
        is_in_body = has_figures(rows[-1][1:])
        looks_wrapped = is_in_body and (distances[index] < tight or _overflow(cells[index], row, widths))
        if _is_next_line(lines[index], lines[index + 1]) and _continues(rows[-1], row, looks_wrapped):
            rows[-1] = [vocabulary.join(parts) for parts in zip(rows[-1], row, strict=True)]
        else:
            rows.append(row)
    return rows


def _overflow(above: Sequence[str], row: Sequence[str], widths: Sequence[int]) -> bool:
    """Whether several cells each start with a word for which the phrase above had no room."""
    filled = [(upper, lower, width) for upper, lower, width in zip(above, row, widths, strict=True) if lower]
    return len(filled) > 1 and all(
        " " in upper and len(f"{upper} {lower.split()[0]}") > width for upper, lower, width in filled
    )


def _continues(above: Sequence[str], row: Sequence[str], looks_wrapped: bool) -> bool:
    """Whether the line is the rest of the row above. Two figures are never joined."""
    if any(upper and lower and (is_figure(lower) or is_figure(upper)) for upper, lower in zip(above, row, strict=True)):
        return False
    if not row[0]:
        return bool(above[0]) and not has_figures(row)
    is_one_row = not any(row[1:]) or not any(above[1:]) or (has_figures(above) and not has_figures(row))
    return is_one_row and (looks_wrapped or row[0][0].islower()) and not above[0].endswith(":")
