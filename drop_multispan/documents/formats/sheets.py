"""CSV and Excel. A cell keeps the row and the column that it has in its sheet."""

from collections.abc import Iterator

from ...files.cells import as_text
from ...files.decoding import decode
from ...files.rows import Grid
from ...files.sheets import read_delimited_grid
from ...files.table_file import as_displayed
from ...files.workbooks import read_workbook
from ..blocks import Block, Heading, Paragraph, Row, one_line
from ..tables import has_figures, table_of
from .source import Source


def read_csv(source: Source) -> list[Block]:
    grid = read_delimited_grid(decode(source.data, source.name, source.options), source.name)
    return _sheet_blocks(grid, None, source)


def read_excel(source: Source) -> list[Block]:
    blocks: list[Block] = []
    for title, grid in read_workbook(source.data, source.name, source.options, as_displayed).items():
        if of_sheet := _sheet_blocks(grid, title, source):
            blocks += [Heading(title, 1), *of_sheet]
    return blocks


def _sheet_blocks(grid: Grid, sheet: str | None, source: Source) -> list[Block]:
    source.check_cells(sum(1 for cells in grid for cell in cells if cell))
    rows = [Row([one_line(as_text(cell)) for cell in cells], number) for number, cells in enumerate(grid)]
    blocks: list[Block] = []
    for group in _groups([row for row in rows if any(row.cells)]):
        # Titles stand above the header. In a sheet of one column, though, every row looks like one.
        header = next((index for index, row in enumerate(group) if not _is_one_cell(row)), 0)
        blocks += [Paragraph("".join(row.cells)) for row in group[:header]]
        used = {column for row in group[header:] for column, cell in enumerate(row.cells) if cell}
        columns = range(min(used), max(used) + 1)
        source.check_cells(len(columns) * len(group))
        table = table_of([_within(row, columns) for row in group[header:]])
        blocks.append(table._replace(sheet=sheet, first_column=columns.start))
    return blocks


def _groups(rows: list[Row]) -> Iterator[list[Row]]:
    """The sheet's tables. After an empty row, a row of names under rows of figures is the header of another."""
    start, after_gap, seen_figures = 0, None, False
    for index, row in enumerate(rows):
        if index and after_gap is None and row.number > rows[index - 1].number + 1:
            after_gap = index
        if _is_one_cell(row):
            continue
        if has_figures(row.cells):
            seen_figures = True
        elif seen_figures and after_gap is not None:
            yield rows[start:after_gap]
            start, seen_figures = after_gap, False
        after_gap = None
    if rows:
        yield rows[start:]


def _is_one_cell(row: Row) -> bool:
    return sum(1 for cell in row.cells if cell) == 1


def _within(row: Row, columns: range) -> Row:
    return row._replace(cells=[row.cells[column] if column < len(row.cells) else "" for column in columns])
