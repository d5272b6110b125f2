"""CSV and Excel. A cell keeps the row and the column that it has in its sheet."""

from collections.abc import Collection, Iterator, Sequence
from itertools import count, pairwise

from ...files.decoding import decode
from ...files.sheets import read_delimited_grid
from ...files.workbooks import read_shown_sheets
from ...model.tables.headers import count_title_rows
from ..blocks import Block, Heading, Paragraph, Row, lines_of
from ..side_by_side import starts_table
from ..tables import has_figures, table_of
from .source import Source

_OPENING_ROWS = 1000  # in which the header is looked for


def read_csv(source: Source) -> list[Block]:
    grid = read_delimited_grid(decode(source.data, source.name, source.options), source.name, source.options)
    return _sheet_blocks(grid, source)


def read_excel(source: Source) -> list[Block]:
    blocks: list[Block] = []
    for title, sheet in read_shown_sheets(source.data, source.name, source.options, source.on_unread).items():
        if of_sheet := _sheet_blocks(sheet.grid, source, sheet.hidden_columns):
            blocks += [Heading(title, 1, sheet=title), *of_sheet]
    return blocks


def _sheet_blocks(grid: Sequence[Sequence[str]], source: Source, hidden_columns: Collection[int] = ()) -> list[Block]:
    source.check_sheet(sum(len(cells) - cells.count("") for cells in grid))
    rows = [Row(cells, number) for number, cells in enumerate(lines_of(grid)) if any(cells)]
    blocks: list[Block] = []
    for group in _groups(rows):
        columns = [column for column in _columns_used(group) if column not in hidden_columns]
        source.check_sheet(len(columns) * len(group))
        for part in _side_by_side(group, columns):
            own = [row for row in _within(group, part) if any(row.cells)]
            for of_table in _groups(own):
                blocks += _table_blocks(of_table, part)
    return blocks


def _side_by_side(rows: list[Row], columns: list[int]) -> list[list[int]]:
    """The columns of each table. An empty column parts two tables if each side has names and figures of its own."""
    opening = [row.cells for row in _within(rows[:_OPENING_ROWS], columns)]
    is_used = [any(cells) for cells in zip(*opening, strict=True)]
    starts = [0]
    for place in range(1, len(columns)):
        follows_gap = is_used[place] and not is_used[place - 1]
        ends_table = follows_gap and any(has_figures(cells[starts[-1] + 1 : place]) for cells in opening)
        if ends_table and starts_table(opening, range(place, len(columns))):
            starts.append(place)
    return [columns[start:stop] for start, stop in pairwise([*starts, len(columns)])]


def _table_blocks(rows: list[Row], columns: list[int]) -> list[Block]:
    """The titles, and the table under them."""
    top, empty = rows[0].number, [""] * len(columns)
    opening = {row.number: row.cells for row in rows[:_OPENING_ROWS]}
    numbers = range(top, min(rows[-1].number + 1, top + _OPENING_ROWS))
    header = top + count_title_rows([opening.get(number, empty) for number in numbers])
    titles = [_title(row, columns) for row in rows if row.number < header]
    filled = rows[len(titles) :]
    used = _columns_used(filled)
    return [*titles, table_of(_within(filled, used))._replace(columns=columns[used.start : used.stop])]


def _title(row: Row, columns: list[int]) -> Paragraph:
    return Paragraph("".join(row.cells), row=row.number, column=columns[_columns_used([row]).start])


def _columns_used(rows: list[Row]) -> range:
    first = next(at for at in count() if any(at < len(row.cells) and row.cells[at] for row in rows))
    last = first
    for row in rows:
        if len(row.cells) > last + 1 and any(row.cells[last + 1 :]):
            last = max(column for column, cell in enumerate(row.cells) if cell)
    return range(first, last + 1)


def _groups(rows: list[Row]) -> Iterator[list[Row]]:
    """The sheet's tables. After an empty row, a row of names under rows of figures is the header of another."""
    start, after_gap, seen_figures = 0, None, False
    for index, row in enumerate(rows):
        if index and after_gap is None and row.number > rows[index - 1].number + 1:
            after_gap = index
        if (seen_figures and after_gap is None) or len(row.cells) - row.cells.count("") == 1:
            continue
        if has_figures(row.cells):
            seen_figures = True
        elif seen_figures and after_gap is not None:
            yield rows[start:after_gap]
            start, seen_figures = after_gap, False
        after_gap = None
    if rows:
        yield rows[start:]


def _within(rows: list[Row], columns: Sequence[int]) -> list[Row]:
    is_every_column = columns[-1] + 1 == len(columns)
    return [
        row
        if is_every_column and len(row.cells) == len(columns)
        else row._replace(cells=[row.cells[column] if column < len(row.cells) else "" for column in columns])
        for row in rows
    ]
