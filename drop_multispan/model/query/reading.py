"""The sheet that a question is asked of, and where its columns and cells are in what the model reads."""

from ..tables.table import PlacedTable
from ..text.pair import Evidence, Pair, per_pair
from ..text.tokenized_text import Text
from ..text.words import Range
from .cell_values import lookup_keys
from .column import Column
from .sheet import MAX_SHEET_COLUMNS, Sheet
from .summary import SheetView

NO_TOKENS = (-1, -1)


class SheetReading:
    """`table` is the passage's table of this `number`: the whole sheet, or its summary."""

    def __init__(self, pair: Pair, view: SheetView, number: int) -> None:
        self.pair, self.view, self.sheet = pair, view, view.sheet
        self.table = pair.passage.cleaned.tables[number]
        self._headings: dict[int, Range] = {}
        self._first_figures: dict[int, int] = {}
        summary, header = pair.summary, self.sheet.body.header
        for cell in pair.passage.cells.all:
            if cell.table != number:
                continue
            row, place = cell.row, cell.column
            if summary:
                row, place = summary.origin(row + self.table.first_row, place + self.table.first_column)
            if row in header:  # its lowest level
                first, last = self._tokens(pair.passage, cell.start, cell.end)
                self._headings[place] = first, last
            elif row >= header.stop and place not in self._first_figures:
                text = pair.passage.string[cell.start : cell.end]
                if (digit := next((at for at, character in enumerate(text) if character.isdigit()), None)) is not None:
                    self._first_figures[place] = self._tokens(pair.passage, cell.start + digit, cell.end)[0]

    def _tokens(self, text: Text, start: int, end: int) -> Range:
        first, last = (text.tokens_at([start, end - 1]) + self.pair.offset(text)).tolist()
        return first, last

    def question_tokens(self, start: int, end: int) -> Range:
        return self._tokens(self.pair.question, start, end)

    def heading_tokens(self, column: Column) -> Range:
        return self._headings.get(column.place, NO_TOKENS)

    def figure_token(self, column: Column) -> int | None:
        """A token whose scale is that of the column's figures."""
        return self._first_figures.get(column.place)

    def evidence(self, row: int, column: Column) -> Evidence:
        """A cell of the sheet, whether or not the model read it."""
        text, number, table = self.sheet.cell(row, column), int(self.sheet.body.records[row]), self.table
        if self.pair.summary:
            return Evidence(text, "table", 0, len(text), number, column.place)
        named = number + table.first_row, column.place + table.first_column
        if table.given:
            return Evidence(text, "table", 0, len(text), *named)
        start, end = table.rows[number][column.place]
        shift = self.pair.passage.cleaned.context_start
        return Evidence(text, "context", start - shift, end - shift, *named)


@per_pair
def sheet_reading(pair: Pair) -> SheetReading | None:
    """Of several tables, the one with most of the question's words. None if only a part of it is at hand."""
    if pair.summary:
        return SheetReading(pair, pair.summary.view, 0) if len(pair.summary.view.sheet) else None
    tables, number = pair.passage.cleaned.tables, 0
    if len(tables) > 1:
        asked = set(lookup_keys([" ".join(pair.question.string.split())])[0].split())
        number = max(range(len(tables)), key=lambda at: len(asked & _table_words(pair.passage, tables[at])))
    sheet = _sheet_in(pair.passage, number) if tables else None
    return (
        None
        if sheet is None
        else SheetReading(pair, SheetView(pair.question.string, sheet, pair.config.day_first), number)
    )


def _table_words(passage: Text, table: PlacedTable) -> set[str]:
    return set(lookup_keys([" ".join(passage.cleaned.original[table.start : table.end].split())])[0].split())


def _sheet_in(passage: Text, number: int) -> Sheet | None:
    """Its questions share it."""
    if (Sheet, number) not in passage.memo:
        table, original = passage.cleaned.tables[number], passage.cleaned.original
        rows = [[original[start:end] for start, end in row] for row in table.rows]
        is_usable = table.whole and max(map(len, rows)) <= MAX_SHEET_COLUMNS and any(map(str.strip, map("".join, rows)))
        sheet = Sheet(rows, day_first=passage.config.day_first) if is_usable else None
        passage.memo[Sheet, number] = sheet if sheet is not None and len(sheet) else None
    return passage.memo[Sheet, number]
