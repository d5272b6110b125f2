"""Rewrite the layouts of known data sets and tools as flat rows with the usual columns."""

from types import ModuleType

from ...files.cells import CellError
from ...files.rows import Records, Row
from ...files.spool import Keep
from . import doccano, finqa, label_studio, mrqa, tatqa

# Each has `recognises(row)`, and `flatten(row)`, which yields a row for each question.
_LAYOUTS = (tatqa, finqa, label_studio, mrqa, doccano)


def flatten(table: Records, keep: Keep = list) -> Records:
    """The table with one row for each question. One in no known layout is returned as it is."""
    recognised = {layout for row in table.rows for layout in _LAYOUTS if layout.recognises(row)}
    layout = next((layout for layout in _LAYOUTS if layout in recognised), None)
    if layout is None:
        return table
    return Records(
        table.name, keep(question for row in table.rows for question in _questions(row, layout)), nested=True
    )


def _questions(row: Row, layout: ModuleType) -> list[Row]:
    try:
        return [row] if row.error else list(layout.flatten(row))
    except CellError as error:
        return [Row(row.place, {}, str(error))]
