"""What the model reads of a table that is too long: its header, the rows that the question names, and a few more."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..english.cues import asks_yes_or_no
from ..tables.forms import Rows
from ..tables.table import Place, PlacedTable
from .column import Column
from .column_names import Naming, naming_of, question_words
from .mentions import Likeness, Mention, find_value_mentions
from .number_mentions import find_number_mentions
from .sheet import Sheet

MAX_COLUMNS_READ = 40
MAX_SUMMARY_ROWS = 6
MAX_CELL_CHARS = 40
MAX_NAME_CHARS = 80
# Named rows are added up to the first of these sizes, and others up to the second. Each cell costs about two tokens.
_NAMED_ROWS_CHARS = 700
_OTHER_ROWS_CHARS = 300
_CELL_COST = 5
_TITLE_ROWS = 3


class SheetView:
    """What a question has to do with a sheet. Of a very wide one, only the `columns` nearest its words are kept."""

    def __init__(self, question: str, sheet: Sheet, day_first: bool | None = None) -> None:
        self.sheet = sheet
        self.words, self.asks_yes_or_no = question_words(question), asks_yes_or_no(question)
        namings = {column: naming_of(column, self.words) for column in sheet.columns}
        values = find_value_mentions(question, sheet.columns)
        places = {mention.column.place for mention in values if mention.column and mention.likeness is Likeness.SAME}
        nearest = sorted(sheet.columns, key=lambda column: -namings[column].share - (column.place in places))
        self.columns = sorted(nearest[:MAX_COLUMNS_READ], key=lambda column: column.place)
        self.namings: dict[int, Naming] = {column.place: namings[column] for column in self.columns}
        self.mentions = [mention for mention in values if mention.column and mention.column.place in self.namings]
        self.mentions += find_number_mentions(question, self.columns, day_first)

    def is_inside_another(self, mention: Mention) -> bool:
        """As "York" in "New York", where that is a cell."""
        return any(
            other.start <= mention.start and mention.end <= other.end and _length(other) > _length(mention)
            for other in self.mentions
            if other.likeness is Likeness.SAME
        )


def _length(mention: Mention) -> int:
    return mention.end - mention.start


class TableInText(NamedTuple):
    """A sheet that came as a context. `places` has its cells, with any text above the `table` as a first row."""

    table: PlacedTable
    places: Sequence[Sequence[Place]]


class Summary(NamedTuple):
    """`table` is a few rows, whose numbers in the user's table are `numbers`. The question picks out `singled_out`."""

    view: SheetView
    table: Rows
    numbers: list[int]
    singled_out: set[int]
    in_text: TableInText | None = None

    def origin(self, row: int, column: int) -> tuple[int, int]:
        """The row and the column that a cell of `table` has in the user's table."""
        return self.numbers[row], self.view.columns[column].place


def summarise(view: SheetView) -> Summary:
    sheet = view.sheet
    named, singled_out = named_rows(view)

    def cells(row: int) -> tuple[str, ...]:
        return tuple(sheet.cell(row, column)[:MAX_CELL_CHARS] for column in view.columns)

    rows: list[int] = []
    size = 0
    others = [0, len(sheet) // 2, len(sheet) - 1] if len(sheet) else []
    for row in list(dict.fromkeys(named + others))[:MAX_SUMMARY_ROWS]:
        size += sum(len(cell) + _CELL_COST for cell in cells(row))
        if rows and size > (_NAMED_ROWS_CHARS if row in named else _OTHER_ROWS_CHARS):
            break
        rows.append(row)
    rows.sort()
    header = tuple(_heading(column) for column in view.columns)
    above = {number: " ".join(sheet.rows[number]).strip() for number in range(sheet.body.header.start)[-_TITLE_ROWS:]}
    # A title may declare a scale. Above a single column it would be taken for the header.
    titles = {number: (title[:MAX_NAME_CHARS],) for number, title in above.items() if title and len(header) > 1}
    numbers = [*titles, sheet.body.header[-1], *sheet.body.records[rows].tolist()]
    table = (*titles.values(), header, *map(cells, rows))
    return Summary(view, table, numbers, {int(sheet.body.records[row]) for row in singled_out})


def _heading(column: Column) -> str:
    return column.name.replace("_", " ")[:MAX_NAME_CHARS].strip() or column.name[:MAX_NAME_CHARS]


def named_rows(view: SheetView) -> tuple[list[int], set[int]]:
    """For each value that is named, the row with it that has most of the others; and those that no row rivals."""
    values = dict.fromkeys(
        (mention.column, mention.only_cell or mention.value)
        for mention in view.mentions
        if mention.column and (mention.names_cells or mention.only_cell) and not view.is_inside_another(mention)
        if mention.likeness is not Likeness.NUMBER or mention.column.holds_years or _is_named(view, mention.column)
    )
    if not values:
        return [], set()
    has_value = np.stack([column.rows_with(value) for column, value in values])
    shared = has_value.sum(0)
    rows = list(dict.fromkeys(int((shared * holds).argmax()) for holds in has_value))
    rows.sort(key=lambda row: -shared[row])
    return rows, {row for row in rows[:MAX_SUMMARY_ROWS] if has_value[has_value[:, row]].all(0).sum() == 1}


def _is_named(view: SheetView, column: Column) -> bool:
    return view.namings[column.place].share > 1 / 2
