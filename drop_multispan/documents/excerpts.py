"""Chunks written out as one text for the model, and the way back from that text to documents, pages and cells."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..model.answers import EvidenceItem
from ..model.tables.table import Place, PlacedTable
from ..model.text.passage import Passage
from .blocks import MAX_HEADING_CHARS, Block, Heading, Paragraph, Row, Table

if TYPE_CHECKING:  # it brings in the model, which writing out a file does not need
    from .chunks import Chunk


class _Origin(NamedTuple):
    """Where the text from `start` up to the next origin came from."""

    start: int
    document: str
    page: int | None
    sheet: str | None = None
    row: int | None = None
    column: int | None = None
    heading: str | None = None


class _Writer:
    """Writes headings and paragraphs as plain lines and tables as Markdown, and records where each cell stands."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.origins: list[_Origin] = []
        self.document = ""
        self._sheet: str | None = None
        self._heading: str | None = None
        self._length = 0
        self._last: Block | None = None
        self._tables: list[PlacedTable] = []
        self._rows: list[tuple[Place, ...]] = []  # of the table that is being written
        self._has_first_row = True
        self._section_starts: list[int] = []
        self._above: list[str] = []  # the lines since the last table, in this section

    def start_document(self, name: str) -> None:
        self.document, self._sheet, self._heading = name, None, None
        self._start_section()

    def skip(self) -> None:
        """Text is left out here, so what follows goes on with no paragraph or table, and takes no scale from above."""
        self._last = None
        self._start_section()

    def write(self, block: Block) -> None:
        if isinstance(block, Table):
            self._write_table(block)
        else:
            if isinstance(block, Heading):
                self._sheet, self._heading = block.sheet or self._sheet, block.text
                self._start_section()
            runs_on = isinstance(block, Paragraph) and block.runs_on and isinstance(self._last, Paragraph)
            self._add(" " if runs_on else "\n\n" if self.parts else "")
            row, column = (block.row, block.column) if isinstance(block, Paragraph) else (None, None)
            self._note_origin(block.page, row, column)
            self._add(block.text)
            self._above.append(block.text)
        self._last = block

    def passage(self) -> Passage:
        """A table takes its scale only from its own section, and so never from another sheet or file."""
        edges = [0, *self._section_starts, self._length]
        placed = []
        for table in self._tables:
            following = bisect_right(edges, table.start)
            if len(table.rows) > table.header_rows:
                placed.append(table._replace(rows=tuple(table.rows), scope=(edges[following - 1], edges[following])))
        return Passage("".join(self.parts), placed=tuple(placed))

    def _start_section(self) -> None:
        self._section_starts.append(self._length)
        self._above = []

    def _write_table(self, table: Table) -> None:
        if not (table.runs_on and isinstance(self._last, Table)):
            self._write_top(table)
        for row in table.body:
            self._write_row(row, table)
        whole = self._has_first_row and not table.goes_on
        self._tables[-1] = self._tables[-1]._replace(end=self._length, whole=whole)

    def _write_top(self, table: Table) -> None:
        if table.scale_note and not any(table.scale_note.text in line for line in self._above):
            self.write(table.scale_note)
        for caption in table.captions:
            self.write(caption)
        self._add("\n" if self.parts else "")
        start = self._length + len("\n" if self.parts else "")
        self._rows, self._has_first_row, self._above = [], not table.runs_on, []
        self._tables.append(PlacedTable(self._rows, len(table.header), start, start, table.conventions))
        first, *others = table.header
        self._write_row(first, table)
        self._add("\n|" + " --- |" * len(first.cells))
        for row in others:
            self._write_row(row, table)

    def _write_row(self, row: Row, table: Table) -> None:
        self._add("\n|" if self.parts else "|")
        places = []
        for column, cell in zip(table.columns or range(len(row.cells)), row.cells, strict=True):
            self._note_origin(row.page, row.number, column)
            self._add(" ")
            places.append(self._add(cell.replace("|", r"\|")))
            self._add(" |")
        self._rows.append(tuple(places))

    def _note_origin(self, page: int | None, row: int | None, column: int | None) -> None:
        self.origins.append(_Origin(self._length, self.document, page, self._sheet, row, column, self._heading))

    def _add(self, text: str) -> Place:
        start = self._length
        if text:
            self.parts.append(text)
            self._length += len(text)
        return start, self._length


def write_blocks(blocks: Iterable[Block]) -> str:
    writer = _Writer()
    for block in blocks:
        writer.write(block)
    return "".join(writer.parts)


class Excerpt:
    """Runs of consecutive chunks, under their headings. `labels` has, by its path, what to write above a document."""

    def __init__(self, *runs: Sequence["Chunk"], labels: Mapping[str, Heading | Paragraph] | None = None) -> None:
        writer = _Writer()
        above: Sequence[Block] = ()
        for run in runs:
            writer.skip()
            for chunk in run:
                if chunk.document != writer.document:
                    writer.start_document(chunk.document)
                    label, above = (labels or {}).get(chunk.document), ()
                    if label and label.text not in _first_line(chunk):
                        writer.write(label)
                for heading in chunk.headings:
                    if not any(heading is written for written in above):
                        writer.write(heading)
                above = chunk.headings
                for block in chunk.blocks:
                    writer.write(block)
        self.passage, self._origins = writer.passage(), writer.origins
        self.text = self.passage.context

    def located(self, evidence: EvidenceItem) -> EvidenceItem:
        located: EvidenceItem = {**evidence, "document": None, "page": None}
        if evidence["source"] == "context":
            following = bisect_right(self._origins, evidence["start"], key=lambda origin: origin.start)
            origin = self._origins[max(following - 1, 0)]
            located.update({"document": origin.document, "page": origin.page})
            if origin.sheet is not None:
                located["sheet"] = origin.sheet
            elif origin.page is None and origin.heading:
                located["heading"] = origin.heading
            if origin.row is not None and origin.column is not None:
                located.update({"row": origin.row, "column": origin.column})
        return located


def _first_line(chunk: "Chunk") -> str:
    return chunk.headings[0].text if chunk.headings else chunk.text[:MAX_HEADING_CHARS]
