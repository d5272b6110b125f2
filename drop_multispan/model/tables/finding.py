"""Finding the Markdown, tab-separated and CSV tables that stand in a context."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import regex

from ..numbers.figures import is_figure
from .conventions import settle_conventions
from .headers import count_header_rows, count_title_rows
from .table import Place, PlacedTable

MAX_SECTION_TITLE = 80  # characters of a line with no delimiter that can still be a row of the table around it

_LINE = regex.compile(r"[^\r\n]+")
_LINE_BREAK = regex.compile(r"\r\n|\r|\n")
_PIPE = regex.compile(r"(?<!\\)\|")
_TAB = regex.compile(r"\t")
_FIELDS = {mark: regex.compile(rf'(?:^|{mark})(?: *+"((?:[^"]|"")*+)" *+(?={mark}|$)|([^{mark}]*+))') for mark in ",;"}
_HTML_ENTITY = regex.compile(r"&#?\w+;")
_MARKDOWN_RULE = regex.compile(r"(?=[^-]*+-)(?=[^|]*+\|)[\s|:+-]++")
_DIVIDING_COMMA = regex.compile(r"(?<!\d),|,(?!\d{3}(?!\d))")  # not the one of "1,200"
_QUOTED_FIELD = regex.compile(r'"[^"]*+"')
_GROUPED_DIGITS = regex.compile(r"\d,\d{3}(?!\d)")
_COLUMN_GAP = regex.compile(r"[^\s,] {3,}+[^\s,]")  # of a table that is aligned with spaces


class _Line(NamedTuple):
    start: int
    end: int
    text: str


class _Dialect(NamedTuple):
    """`split` gives a line's cells, by their places in it. `accepts` judges a whole run of such lines."""

    delimiter: str
    split: Callable[[str], list[Place]]
    accepts: Callable[[list[str], list[list[str]]], bool]


def find_tables(text: str, start: int = 0) -> list[PlacedTable]:
    """The Markdown, tab-separated and CSV tables of `text[start:]`, in order."""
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


def _tables_among(lines: list[_Line], dialects: Sequence[_Dialect]) -> list[PlacedTable]:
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
    """Slices of lines that have the delimiter. Those of CSV are common in prose, so their number must be equal too."""
    widths = [len(dialect.split(line.text)) if dialect.delimiter in line.text else 0 for line in lines]

    def continues(first: int, index: int) -> bool:
        if index >= len(lines) or not widths[index]:
            return False
        return dialect.delimiter not in _FIELDS or widths[index] == widths[first]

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


def _table_of(lines: list[_Line], dialect: _Dialect) -> PlacedTable | None:
    kept = [line for line in lines if not _is_rule(line.text)]
    places = [[_stripped(line.text, place) for place in dialect.split(line.text)] for line in kept]
    cells = [[line.text[start:end] for start, end in row] for line, row in zip(kept, places, strict=True)]
    # A title stays text. In Markdown, though, the row above the rule is the header whatever it holds.
    titles = count_title_rows(cells) if len(kept) == len(lines) else 0
    lines, kept, places, cells = lines[titles:], kept[titles:], places[titles:], cells[titles:]
    if len(kept) < 2 or not dialect.accepts([line.text for line in lines], cells):
        return None
    rows = [
        [(line.start + start, line.start + end) for start, end in row] for line, row in zip(kept, places, strict=True)
    ]
    conventions = settle_conventions(cells)
    return PlacedTable(rows, count_header_rows(cells), lines[0].start, lines[-1].end, conventions, first_row=titles)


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


def _split_fields(delimiter: str, line: str) -> list[Place]:
    # A line that starts with a delimiter has an empty cell before it, which the pattern alone would pass over.
    matches = _FIELDS[delimiter].finditer(" " + line)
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
    if all(_COLUMN_GAP.search(line) for line in lines):
        return False
    if regex.search(r",\S", lines[0]) and ", " not in _QUOTED_FIELD.sub("", lines[0]):
        return True
    unquoted = _QUOTED_FIELD.sub("", " ".join(lines))
    return not _GROUPED_DIGITS.search(unquoted) and _has_column_of_figures(header, body)


def _is_semicolon_separated(lines: list[str], cells: list[list[str]]) -> bool:
    """The clauses of a contract and lines of code end in a semicolon, and prose has a space after each."""
    header, body = cells[0], [row for row in cells[1:] if len(row) > 1]
    if not header[-1] or _HTML_ENTITY.search(lines[0]):
        return False
    return "; " not in lines[0] or _has_column_of_figures(header, body)


def _has_column_of_figures(header: list[str], body: list[list[str]]) -> bool:
    return any(all(is_figure(row[column]) for row in body) for column in range(1, len(header)))


_DIALECTS = (
    _Dialect("|", _split_markdown, _is_markdown),
    _Dialect("\t", _split_tabs, _is_tabbed),
    _Dialect(";", partial(_split_fields, ";"), _is_semicolon_separated),
    _Dialect(",", partial(_split_fields, ","), _is_comma_separated),
)
