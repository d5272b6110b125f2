"""Which rows of a table are its header, and which are its records: not titles, blanks, totals or footnotes."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..numbers.figures import is_figure
from ..tables.headers import count_header_rows, count_title_rows
from .column import Column, ColumnKind, plain_spelling

ROW_NUMBER = "_rowid_"  # SQLite's own name for it, which no column may take
_OPENING_ROWS = 30  # titles and the header are among these
_LABEL_COLUMNS = 3  # a total's label is in one of the first
_LABEL_WORDS = re.compile("total|overall|sum|average|mean")
_TOTAL_ALONE = re.compile(r"(?:grand |sub-? ?|overall )?totals?(?: ?\(.*\))?\W{0,2}")
_SUMMING_LABEL = re.compile(r"(?:grand |sub-? ?)?totals?\b.{0,40}|.{0,40}\b(?:sub-?)?totals?:?|overall|sum")
_AVERAGING_LABEL = re.compile(r"(?:overall )?(?:average|mean):?")
_FOOTNOTE = re.compile(r"\s*(?:\*|†|(?:sources?|notes?)\s*:)", re.I)
_ROUNDING_SHARE = 0.005  # by which rounded parts may miss their total

Table = Sequence[Sequence[str]]


class Body(NamedTuple):
    """Rows are given by their numbers in the table. `names` has a name for each column that is not empty."""

    header: range
    names: dict[int, str]
    records: np.ndarray
    totals: list[int]
    has_sections: bool


def find_body(table: Table) -> Body:
    """The table's rows are equally long."""
    first = next(number for number, row in enumerate(table) if "".join(row).strip())
    opening = table[first : first + _OPENING_ROWS]
    first += count_title_rows(opening)
    header = range(first, first + _count_headings(table[first : first + _OPENING_ROWS]))
    headings = [table[number] for number in header]
    # A table over many pages repeats its header.
    has_text = [bool(row[0].strip() or "".join(row).strip()) and row not in headings for row in table[header.stop :]]
    rows = (np.flatnonzero(has_text) + header.stop).tolist()
    places = [
        place
        for place in range(len(table[first]))
        if any(table[number][place].strip() for numbers in (header, rows) for number in numbers)
    ]
    totals = _total_rows(table, rows, places)
    del rows[len(rows) - _count_footnotes(table, rows, totals, len(places)) :]
    has_sections = len(places) > 2 and any(_is_one_label(table[number]) for number in rows[:_OPENING_ROWS])
    names = dict(zip(places, column_names([table[number] for number in header], places), strict=True))
    return Body(header, names, np.setdiff1d(np.array(rows, int), totals, assume_unique=True), totals, has_sections)


def column_names(header: Table, places: Sequence[int]) -> list[str]:
    """Names that SQL can tell apart. An upper heading also stands over the blanks to its right.

    >>> column_names([["Name", "", "name"]], [0, 1, 2])
    ['Name', 'column 2', 'name 2']
    """
    names, taken, above = [], {ROW_NUMBER}, [""] * (len(header) - 1)
    for place in places:
        above = [row[place].strip() or left for row, left in zip(header, above, strict=False)]
        wanted = plain_spelling(" ".join(dict.fromkeys([*above, header[-1][place]]))) or f"column {place + 1}"
        name, number = wanted, 1
        while {name.casefold(), f"{name.casefold()} (text)"} & taken:
            number += 1
            name = f"{wanted} {number}"
        taken |= {name.casefold(), f"{name.casefold()} (text)"}
        names.append(name)
    return names


def _count_headings(opening: Table) -> int:
    """Only figures below can show that a second row still belongs to the header."""
    filled = [place for place in range(len(opening[0])) if any(row[place].strip() for row in opening)]
    rows = [[row[place] for place in filled] for row in opening]
    count = count_header_rows(rows)
    return count if count > 1 and any(is_figure(cell.strip()) for cell in rows[count][1:]) else 1


def _is_one_label(row: Sequence[str]) -> bool:
    return bool(row[0].strip()) and not "".join(row[1:]).strip()


def _count_footnotes(table: Table, rows: list[int], totals: list[int], width: int) -> int:
    """Lines of one cell at the end, below a gap or the totals, or beginning as notes do."""
    count = 0
    while width > 1 and count + 1 < len(rows) and _is_one_label(table[rows[-count - 1]]):
        count += 1
    while count and rows[-count] == rows[-count - 1] + 1 and rows[-count - 1] not in totals:
        if _FOOTNOTE.match(table[rows[-count]][0]):
            break
        count -= 1
    return count


def _total_rows(table: Table, rows: list[int], places: list[int]) -> list[int]:
    """A label such as "Total" could be a name, so the figures must bear it out, unless it closes the table."""
    labelled = _labelled_as_totals(table, rows, places)
    marked = sorted({at for positions in labelled.values() for at in positions})
    if not marked:
        return []

    @cache
    def column_at(place: int) -> Column:
        return Column.read("", place, [table[number][place] for number in rows])

    @cache
    def running_sums(place: int) -> tuple[np.ndarray, np.ndarray]:
        """The figures, and the sum of those before each row that are not marked."""
        column = column_at(place)
        figures = np.array([value or 0 for value in column.values], float)[column.codes]
        parts = figures.copy()
        parts[marked] = 0
        return figures, np.concatenate([[0], parts.cumsum()])

    def is_borne_out(at: int, label: str) -> bool:
        order = int(np.searchsorted(marked, at))
        start = marked[order - 1] + 1 if order else 0
        stop = marked[order + 1] if order + 1 < len(marked) else len(rows)
        fewest = 1 if "total" in label and label != "total" else 2
        runs = [run for run in ((start, at), (at + 1, stop), (0, at), (0, len(rows))) if run[1] - run[0] >= fewest]
        for place in places:
            cell = table[rows[at]][place]
            if not any(map(str.isdigit, cell)) or column_at(place).kind is not ColumnKind.NUMBER:
                continue
            figures, sums = running_sums(place)
            found = [sums[end] - sums[begin] for begin, end in runs]
            if _AVERAGING_LABEL.fullmatch(label):
                found = [sums[-1] / max(len(rows) - len(marked), 1)] if at >= len(rows) - len(marked) else []
            if any(abs(total - figures[at]) < _ROUNDING_SHARE * abs(figures[at]) for total in found):
                return True
        return False

    def closes_the_table(at: int, label: str) -> bool:
        words = {cell.strip().lower() for cell in table[rows[at]] if not any(map(str.isdigit, cell))}
        is_last = all(_is_one_label(table[number]) for number in rows[at + 1 : at + _OPENING_ROWS])
        return is_last and bool(_TOTAL_ALONE.fullmatch(label)) and not any(map(str.isalpha, "".join(words - {label})))

    totals: set[int] = set()
    for label, positions in labelled.items():
        tried = positions[:_OPENING_ROWS]
        if label and closes_the_table(positions[-1], label):
            totals.add(rows[positions[-1]])
        if 2 * sum(is_borne_out(at, label) for at in tried) >= len(tried):
            totals.update(rows[at] for at in positions)
    return sorted(totals)


def _labelled_as_totals(table: Table, rows: list[int], places: list[int]) -> dict[str, list[int]]:
    """Positions in `rows`, by label. A last row that lacks the label which all others have has the label ""."""
    labelled = defaultdict(list)
    for place in places[:_LABEL_COLUMNS]:
        cells = [table[number][place] for number in rows]
        if not _LABEL_WORDS.search("\n".join(cells).lower()):
            continue
        for at, label in enumerate(cell.strip().lower() for cell in cells):
            if _LABEL_WORDS.search(label) and (_SUMMING_LABEL.fullmatch(label) or _AVERAGING_LABEL.fullmatch(label)):
                labelled[label].append(at)
    is_labelled = [bool(table[number][places[0]].strip()) for number in rows[-_OPENING_ROWS:]]
    ends_unlabelled = len(rows) > 2 and all(is_labelled[:-1]) and not is_labelled[-1]
    if ends_unlabelled and not any(map(str.isalpha, "".join(table[rows[-1]]))):
        labelled[""].append(len(rows) - 1)
    return labelled
