"""Rewrite the layouts of known data sets and tools as flat rows with the usual columns."""

from collections.abc import Iterator

from ..files.cells import CellError
from ..files.rows import Row, Table
from . import finqa, tatqa

# Each has `recognises(row)`, and `flatten(row)`, which yields a row for each question.
_LAYOUTS = (tatqa, finqa)


def flatten(table: Table) -> Table:
    """The table with one row for each question. One in no known layout is returned as it is."""
    if not any(layout.recognises(row) for row in table.rows for layout in _LAYOUTS):
        return table
    rows = [question for row in table.rows for question in _questions(row)]
    return Table(table.name, rows, nested=True)


def _questions(row: Row) -> Iterator[Row]:
    layout = next((layout for layout in _LAYOUTS if layout.recognises(row)), None)
    try:
        yield from layout.flatten(row) if layout else [row]
    except CellError as error:
        yield Row(row.place, {}, str(error))
