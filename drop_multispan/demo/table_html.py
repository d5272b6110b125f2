"""A cited table as a spreadsheet draws it, cut down to what explains the answer."""

import re
from collections.abc import Iterable, Iterator

from ..display.wording import column_name
from .cited_tables import CitedTable
from .markup import marked

_MOST_ROWS, _MOST_COLUMNS = 8, 4  # a larger table is cut down; and a phone has room for no more columns
_SHORT_CELL_CHARS = 10  # a longer cell may break anywhere, so that the table fits its page
_GAP = '<td class="gap">…</td>'


def show_table(table: CitedTable, asked: str) -> str:
    """`asked` is the question and a query's names. The columns in it are kept. Many are drawn a few at a time."""
    rows = _kept(len(table.rows), _MOST_ROWS, [*range(table.header_rows), *(row for row, _ in table.marks)])
    names = _column_of_names(table, rows)
    needed = [names, *(column for _, column in table.marks), *_columns_named(table, asked)]
    others = [column for column in _kept(len(table.column_numbers), _MOST_COLUMNS, needed) if column != names]
    step = _MOST_COLUMNS - 1
    bands = [sorted([names, *others[start : start + step]]) for start in range(0, len(others) or 1, step)]
    return "".join(_band(table, rows, columns) for columns in bands)


def _kept(count: int, most: int, needed: Iterable[int]) -> list[int]:
    return list(range(count)) if count <= most else sorted(set(needed))


def _cell(table: CitedTable, row: int, column: int) -> str:
    return table.rows[row][column] if column < len(table.rows[row]) else ""


def _column_of_names(table: CitedTable, rows: list[int]) -> int:
    """The first with words in it, since the very first may only number the rows."""
    body = [row for row in rows if row >= table.header_rows]
    columns = range(len(table.column_numbers))
    return next((at for at in columns if any(re.search(r"[^\W\d_]{2}", _cell(table, row, at)) for row in body)), 0)


def _columns_named(table: CitedTable, asked: str) -> Iterator[int]:
    """Those of which a heading has all its words in the question."""
    words = _words(asked)
    for column in range(len(table.column_numbers)):
        headings = (_words(_cell(table, row, column)) for row in range(table.header_rows))
        if any(heading and heading <= words for heading in headings):
            yield column


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[^\W_]+", text.casefold())}


def _band(table: CitedTable, rows: list[int], columns: list[int]) -> str:
    across = _with_gaps(columns, len(table.column_numbers))
    letters = (_GAP if column is None else _place(column_name(table.column_numbers[column])) for column in across)
    lines = [_place("") + "".join(letters)]
    for row in _with_gaps(rows, len(table.rows)):
        if row is None:
            lines.append(f'<td class="gap" colspan="{len(across) + 1}">…</td>')
        else:
            cells = (_GAP if column is None else _drawn_cell(table, row, column) for column in across)
            lines.append(_place(table.row_numbers[row] + 1) + "".join(cells))
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def _place(name: str | int) -> str:
    return f'<td class="place">{name}</td>'


def _with_gaps(kept: list[int], count: int) -> list[int | None]:
    """With None for each run that is left out."""
    places: list[int | None] = []
    for before, index in zip([-1, *kept], [*kept, count], strict=True):
        places += [None, index] if index > before + 1 else [index]
    return places[:-1]


def _drawn_cell(table: CitedTable, row: int, column: int) -> str:
    text, tag = _cell(table, row, column), "th" if row < table.header_rows else "td"
    style = ' class="long"' if len(text) > _SHORT_CELL_CHARS and any(map(str.isalpha, text)) else ""
    return f'<{tag} dir="auto"{style}>{marked(text, 0, len(text), table.marks.get((row, column), []))}</{tag}>'
