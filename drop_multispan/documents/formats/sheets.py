"""CSV and Excel. A cell keeps the row and the column that it has in its sheet."""

from collections.abc import Iterator, Sequence
from itertools import count

from ...files.decoding import decode
from ...files.sheets import read_delimited_grid
from ...files.workbooks import read_workbook
from ...model.tables.headers import count_title_rows
from ..blocks import Block, Heading, Paragraph, Row, lines_of
from ..tables import has_figures, table_of
from .source import Source

_OPENING_ROWS = 1000  # in which the header is looked for


def read_csv(source: Source) -> list[Block]:
    grid = read_delimited_grid(decode(source.data, source.name, source.options), source.name, source.options)
    return _sheet_blocks(grid, source)


def read_excel(source: Source) -> list[Block]:
    blocks: list[Block] = []
    for title, grid in read_workbook(source.data, source.name, source.options, as_tables=True).items():
        if of_sheet := _sheet_blocks(grid, source):
            blocks += [Heading(title, 1, sheet=title), *of_sheet]
    return blocks


def _sheet_blocks(grid: Sequence[Sequence[str]], source: Source) -> list[Block]:
    source.check_sheet(sum(len(cells) - cells.count("") for cells in grid))
    rows = [Row(cells, number) for number, cells in enumerate(lines_of(grid))]
    blocks: list[Block] = []
    for group in _groups([row for row in rows if any(row.cells)]):
        top, bottom = group[0].number, group[-1].number
        header = top + count_title_rows([row.cells for row in rows[top : min(bottom + 1, top + _OPENING_ROWS)]])
        blocks += [Paragraph("".join(row.cells)) for row in group if row.number < header]
        filled = [row for row in group if row.number >= header]
        columns = _columns_used(filled)
        source.check_sheet(len(columns) * len(group))
        table = table_of([_within(row, columns) for row in filled])
        blocks.append(table._replace(first_column=columns.start))
    return blocks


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


def _within(row: Row, columns: range) -> Row:
    if len(columns) == len(row.cells) and not columns.start:
        return row
    return row._replace(cells=[row.cells[column] if column < len(row.cells) else "" for column in columns])
