"""The tables that hold an answer's evidence, with the numbers that their rows and columns have at their source."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

from ..display.stretches import within
from ..model.answers import EvidenceItem

if TYPE_CHECKING:
    from ..documents.blocks import Block, Row, Table
    from ..documents.collection import Documents
    from ..model.tables.table import PlacedTable

Position = tuple[int, int]  # a row and a column of `CitedTable.rows`


@dataclass
class CitedTable:
    """`evidence` indexes the answer's context, and `marks` has the same items as they index their cells."""

    rows: Sequence[Sequence[str]]
    header_rows: int
    row_numbers: Sequence[int]
    column_numbers: Sequence[int]
    evidence: list[EvidenceItem] = field(default_factory=list)
    marks: dict[Position, list[EvidenceItem]] = field(default_factory=dict)

    def mark(self, position: Position, item: EvidenceItem, start: int, end: int) -> None:
        self.marks.setdefault(position, []).append({**item, "start": start, "end": end})


def tables_in_passage(text: str, tables: Sequence["PlacedTable"], evidence: Sequence[EvidenceItem]) -> list[CitedTable]:
    cited = []
    for table in tables:
        if not (inside := within(table.start, table.end, evidence)):
            continue
        rows = [[text[start:end] for start, end in cells] for cells in table.rows]
        top, left = getattr(table, "first_row", 0), getattr(table, "first_column", 0)  # an older model has neither
        numbers = range(top, top + len(rows)), range(left, left + max(map(len, rows)))
        cited.append(found := CitedTable(rows, table.header_rows, *numbers, inside))
        for row, cells in enumerate(table.rows):
            for column, (start, end) in enumerate(cells if within(cells[0][0], cells[-1][1], inside) else ()):
                for item in within(start, end, inside):
                    found.mark((row, column), item, item["start"] - start, item["end"] - start)
    return cited


def tables_in_documents(documents: "Documents", context: str, evidence: Sequence[EvidenceItem]) -> list[CitedTable]:
    """The context may have only some rows of a table, so each is taken whole from its document."""
    cited: dict[int, CitedTable] = {}
    for item in evidence:
        if "row" not in item or not (document := item.get("document")):
            continue
        if (table := _table_of(item, context, documents.blocks(document))) is None:
            continue
        if id(table) not in cited:
            rows = [*table.header, *table.body]
            columns = table.columns or range(len(rows[0].cells))
            numbers = [row.number for row in rows]
            cited[id(table)] = CitedTable([row.cells for row in rows], len(table.header), numbers, columns)
        _mark_in_document(cited[id(table)], item, context)
    return list(cited.values())


def _mark_in_document(table: CitedTable, item: EvidenceItem, context: str) -> None:
    row, column = bisect_left(table.row_numbers, item["row"]), table.column_numbers.index(item["column"])
    cell_start = context.rfind("\n", 0, item["start"]) + 1 + len(_as_line(table.rows[row][:column])) + len(" ")
    start, end = (len(context[cell_start:edge].replace(r"\|", "|")) for edge in (item["start"], item["end"]))
    table.evidence.append(item)
    table.mark((row, column), item, start, end)


def _table_of(item: EvidenceItem, context: str, blocks: Iterable["Block"]) -> "Table | None":
    """None for a sheet's title, which has a cell and is no part of a table."""
    start = context.rfind("\n", 0, item["start"]) + 1
    line = context[start:].partition("\n")[0]
    tables = [
        table
        for table in _tables_on_sheet(blocks, item.get("sheet"))
        if (row := _row_numbered(table, item["row"])) and row.page == item.get("page") and _as_line(row.cells) == line
    ]
    if len(tables) < 2:
        return next(iter(tables), None)
    # Tables can have a row in common, such as their header. The lines around it tell them apart.
    around = {*context[:start].rpartition("\n\n")[2].split("\n"), *context[start:].partition("\n\n")[0].split("\n")}
    return max(tables, key=lambda table: sum(_as_line(row.cells) in around for row in [*table.header, *table.body]))


def _tables_on_sheet(blocks: Iterable[Any], wanted: str | None) -> Iterator["Table"]:
    """A Space has this file without the classes of blocks."""
    sheet = None
    for block in blocks:
        sheet = getattr(block, "sheet", None) or sheet
        if hasattr(block, "body") and sheet == wanted:
            yield cast("Table", block)


def _row_numbered(table: "Table", number: int) -> "Row | None":
    at = bisect_left(table.body, number, key=lambda row: row.number)
    return next((row for row in [*table.header, *table.body[at : at + 1]] if row.number == number), None)


def _as_line(cells: Sequence[str]) -> str:
    """As a row stands in the context."""
    return "|" + "".join(" " + cell.replace("|", r"\|") + " |" for cell in cells)
