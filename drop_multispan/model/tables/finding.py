"""Tables as text. A table that is given apart is written out; one inside a passage is found where it stands.

Either way each cell keeps its row, its column and its place, and the encoder reads `a | b | c ;` for a row.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from .forms import Rows

BETWEEN_CELLS = " | "
BETWEEN_ROWS = " ;\n"
MAX_HEADER_ROWS = 4
MAX_SECTION_TITLE = 80  # characters of a line with no delimiter that can still be a row of the table around it

_LINE = regex.compile(r"[^\r\n]+")
_LINE_BREAK = regex.compile(r"\r\n|\r|\n")
_PIPE = regex.compile(r"(?<!\\)\|")
_TAB = regex.compile(r"\t")
_COMMA_FIELD = regex.compile(r'(?:^|,)(?: *+"((?:[^"]|"")*+)" *+(?=,|$)|([^,]*+))')
_MARKDOWN_RULE = regex.compile(r"(?=[^-]*+-)(?=[^|]*+\|)[\s|:+-]++")
_DIVIDING_COMMA = regex.compile(r"(?<!\d),|,(?!\d{3}(?!\d))")  # not the one of "1,200"
_FIGURE_CELL = regex.compile(r"[\p{Lu}]{0,3}[\p{Sc}\s(+−–-]*+[\d.,'\s]*\d[\s)%]*+(?:k|m|bn|x)?(?:\(\w\))?")
_YEAR_HEADING = regex.compile(r"(?:FY?|Q[1-4]|H[12])\s?\d*|(?:19|20)\d\d(?:\s*\(\w\)|\s?\d)?|\(?\p{Sc}?\s?'?000\)?")

Place = tuple[int, int]  # the start and the end of some characters


class Table(NamedTuple):
    """`rows[r][c]` is the place of a cell in the passage's original text.

    A table that is `given` came apart from the context. One that is `laid_out` reaches the encoder in the one form
    above; in any other, the delimiters stay as the user wrote them.
    """

    rows: list[list[Place]]
    header_rows: int
    start: int
    end: int
    given: bool = False
    laid_out: bool = False


class Edit(NamedTuple):
    """`[start:end]` of the original text is read as `text`."""

    start: int
    end: int
    text: str


def write_table(rows: Rows) -> tuple[str, Table]:
    """The text of a given table, and where its cells are."""
    parts: list[str] = []
    places: list[list[Place]] = []
    length = 0
    for row in rows:
        places.append([])
        for column, cell in enumerate(row or ("",)):
            places[-1].append((length, length + len(cell)))
            parts += [cell, BETWEEN_CELLS if column < len(row) - 1 else BETWEEN_ROWS]
            length += len(cell) + len(parts[-1])
    return "".join(parts), Table(places, count_header_rows(rows), 0, length, given=True, laid_out=True)


def layout_edits(table: Table) -> Iterator[Edit]:
    """What turns a table that was found in a passage into the form in which given ones are written."""
    yield Edit(table.start, table.rows[0][0][0], "")
    row_starts = [row[0][0] for row in table.rows[1:]]
    for row, next_start in zip(table.rows, [*row_starts, table.end], strict=True):
        for (_, end), (start, _) in pairwise(row):
            yield Edit(end, start, BETWEEN_CELLS)
        yield Edit(row[-1][1], next_start, BETWEEN_ROWS)


def count_header_rows(rows: Sequence[Sequence[str]]) -> int:
    """The first row, and those after it that hold no figure and complete a header with gaps."""
    count = 1
    for above, row in pairwise(rows[: min(MAX_HEADER_ROWS, len(rows) - 1)]):
        cells = [cell.strip() for cell in row[1:]]
        if not any(cells) or any(_is_figure(cell) for cell in cells):
            break
        above_has_gaps = len(above) < len(row) or not all(cell.strip() for cell in above[1:])
        corner = row[0].strip()
        only_years = all(_YEAR_HEADING.fullmatch(cell) for cell in cells)
        if corner and not (above_has_gaps or only_years or corner.startswith("(")):
            break
        count += 1
    return count


def _is_figure(cell: str) -> bool:
    return len(cell) < MAX_SECTION_TITLE and bool(_FIGURE_CELL.fullmatch(cell)) and not _YEAR_HEADING.fullmatch(cell)


class _Line(NamedTuple):
    start: int
    end: int
    text: str


class _Dialect(NamedTuple):
    """`split` gives a line's cells, by their places in it. `accepts` judges a whole run of such lines."""

    delimiter: str
    split: Callable[[str], list[Place]]
    accepts: Callable[[list[str], list[list[str]]], bool]


def find_tables(text: str, start: int = 0) -> list[Table]:
    """The Markdown, tab-separated and comma-separated tables of `text[start:]`, in order."""
    if not _LINE_BREAK.search(text, start):
        return []
    tables = []
    for block in _blocks(text, start):
        tables += _tables_among(block, _DIALECTS)
    return tables


def _blocks(text: str, start: int) -> Iterator[list[_Line]]:
    """Runs of lines with no blank one between them."""
    block: list[_Line] = []
    for match in _LINE.finditer(text, start):
        if block and not _LINE_BREAK.fullmatch(text, block[-1].end, match.start()):
            yield block
            block = []
        block.append(_Line(match.start(), match.end(), match[0]))
    yield block


def _tables_among(lines: list[_Line], dialects: Sequence[_Dialect]) -> list[Table]:
    """The tables of the first dialect, and those of the later ones in the lines that it leaves."""
    if len(lines) < 2 or not dialects:
        return []
    tables, done = [], 0
    for first, stop in _runs(lines, dialects[0]):
        if table := _table_of(lines[first:stop], dialects[0]):
            tables += [*_tables_among(lines[done:first], dialects[1:]), table]
            done = stop
    return tables + _tables_among(lines[done:], dialects[1:])


def _runs(lines: list[_Line], dialect: _Dialect) -> Iterator[tuple[int, int]]:
    """Slices of lines that have the delimiter. Commas are common in prose, so their number must be equal too."""
    widths = [len(dialect.split(line.text)) if dialect.delimiter in line.text else 0 for line in lines]

    def continues(first: int, index: int) -> bool:
        if index >= len(lines) or not widths[index]:
            return False
        return dialect.delimiter != "," or widths[index] == widths[first]

    first = 0
    while first < len(lines):
        stop = first + 1
        while widths[first] and stop < len(lines):
            title = lines[stop].text.strip()
            is_section = not widths[stop] and len(title) <= MAX_SECTION_TITLE and not title.endswith(".")
            if not (continues(first, stop) or (is_section and continues(first, stop + 1))):
                break
            stop += 1
        if stop - first > 1:
            yield first, stop
        first = stop


def _table_of(lines: list[_Line], dialect: _Dialect) -> Table | None:
    kept = [line for line in lines if not _is_rule(line.text)]
    places = [[_stripped(line.text, place) for place in dialect.split(line.text)] for line in kept]
    cells = [[line.text[start:end] for start, end in row] for line, row in zip(kept, places, strict=True)]
    if len(kept) < 2 or not dialect.accepts([line.text for line in lines], cells):
        return None
    rows = [
        [(line.start + start, line.start + end) for start, end in row] for line, row in zip(kept, places, strict=True)
    ]
    return Table(rows, count_header_rows(cells), lines[0].start, lines[-1].end)


def _is_rule(line: str) -> bool:
    """The line under a Markdown header. A row of lone dashes is one of zeros."""
    return bool(_MARKDOWN_RULE.fullmatch(line)) and ("--" in line or ":" in line or " " not in line.strip())


def _stripped(line: str, place: Place) -> Place:
    cell = line[place[0] : place[1]]
    start = place[0] + len(cell) - len(cell.lstrip())
    return start, start + len(cell.strip())


def _split_at(delimiter: regex.Pattern, line: str) -> list[Place]:
    edges = [-1, *(match.start() for match in delimiter.finditer(line)), len(line)]
    return [(before + 1, after) for before, after in pairwise(edges)]


def _split_markdown(line: str) -> list[Place]:
    places = _split_at(_PIPE, line)
    if len(places) > 2 and line.lstrip().startswith("|"):
        places = places[1:]
    if len(places) > 1 and not line[places[-1][0] :].strip():
        places = places[:-1]
    return places


def _split_tabs(line: str) -> list[Place]:
    return _split_at(_TAB, line)


def _split_commas(line: str) -> list[Place]:
    # A line that starts with a comma has an empty cell before it, which the pattern alone would pass over.
    matches = _COMMA_FIELD.finditer(" " + line)
    spans = [match.span(2) if match[1] is None else match.span(1) for match in matches]
    return [(max(start - 1, 0), end - 1) for start, end in spans]


def _is_markdown(lines: list[str], cells: list[list[str]]) -> bool:
    widths = {len(row) for row in cells} - {1}
    return any(_is_rule(line) for line in lines) or len(widths) == 1


def _is_tabbed(lines: list[str], cells: list[list[str]]) -> bool:
    """Indented paragraphs have one filled cell in each line, and numbered ones end as sentences do."""
    filled = [row for row in cells if sum(1 for cell in row if cell) > 1]
    sentences = all(len(row) == 2 and row[-1].endswith(".") for row in filled)
    return 2 * len(filled) >= len(cells) and not sentences


def _is_comma_separated(lines: list[str], cells: list[list[str]]) -> bool:
    """Wrapped prose can have equally many commas in each line, but has a space after each, and no figures."""
    header, body = cells[0], [row for row in cells[1:] if len(row) > 1]
    if not _DIVIDING_COMMA.search(lines[0]) or not any(header[1:]):
        return False
    if regex.search(r",\S", lines[0]) and ", " not in regex.sub(r'"[^"]*+"', "", lines[0]):
        return True
    return any(all(_is_figure(row[column]) for row in body) for column in range(1, len(header)))


_DIALECTS = (
    _Dialect("|", _split_markdown, _is_markdown),
    _Dialect("\t", _split_tabs, _is_tabbed),
    _Dialect(",", _split_commas, _is_comma_separated),
)
