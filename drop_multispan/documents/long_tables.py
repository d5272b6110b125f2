"""A table that is too long for excerpts. It is searched as one chunk, and asked as a sheet."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ..model.query.column_names import question_words
from ..model.query.mentions import Likeness, find_value_mentions
from ..model.query.sheet import MAX_SHEET_COLUMNS, Sheet
from ..model.query.summary import SheetView, named_rows
from ..model.tables.conventions import Conventions, settle_conventions
from .blocks import Row, Table

OPENING_ROWS = 3  # that are searched as text
MOST_NAMED_ROWS = 12
_CONVENTION_ROWS = 1000
_SHORTEST_CODE = 5  # digits of a number that is more likely a row's own than an amount
_LONGEST_CODE = 20


class LongTable:
    def __init__(self, table: Table) -> None:
        self.table = table

    @property
    def can_be_queried(self) -> bool:
        return len(self.table.header[0].cells) <= MAX_SHEET_COLUMNS

    @cached_property
    def rows(self) -> list[Row]:
        """Those of `sheet`. An empty one stands for each gap, since notes below a gap are no records."""
        rows: list[Row] = []
        for row in [*self.table.header, *self.table.body]:
            if rows and row.number > rows[-1].number + 1:
                rows.append(Row([""] * len(row.cells), row.number - 1, row.page))
            rows.append(row)
        return rows

    @cached_property
    def sheet(self) -> Sheet:
        cells = [row.cells for row in self.rows]
        return Sheet(cells, max_table_cells=sum(map(len, cells)))  # the reader has kept the limit

    def with_rows(self, body: Sequence[Row]) -> Table:
        return self.table._replace(body=body, goes_on=True, conventions=self._conventions)

    @cached_property
    def _conventions(self) -> Conventions:
        return settle_conventions([row.cells for row in [*self.table.header, *self.table.body[:_CONVENTION_ROWS]]])

    def rows_at(self, numbers: Iterable[int]) -> list[Row]:
        """The rows of the body among these of the sheet, or else the first ones."""
        wanted = sorted(number for number in set(numbers) if number >= len(self.table.header))
        return [self.rows[number] for number in wanted] or list(self.table.body[:OPENING_ROWS])

    def rows_named(self, question: str) -> list[Row]:
        """For a model that can only look a row up."""
        named = named_rows(SheetView(question, self.sheet))[0][:MOST_NAMED_ROWS]
        return self.rows_at(self.sheet.body.records[named].tolist())

    def values_named(self, question: str) -> set[str]:
        """The question's phrases that are whole cells."""
        columns = self.sheet.columns
        mentions = [found for found in find_value_mentions(question, columns) if found.likeness is Likeness.SAME]
        codes = [word.key for word in question_words(question) if word.key.isdecimal()]
        codes = [code for code in codes if _SHORTEST_CODE <= len(code) < _LONGEST_CODE]
        named = {code for code in codes if any(int(code) in column.distinct for column in columns)}
        return named | {question[mention.start : mention.end] for mention in mentions}
