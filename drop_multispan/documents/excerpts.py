"""Chunks written out as one text for the model, and the way back from that text to documents, pages and cells."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from .blocks import Block, Heading, Paragraph, Row, Table
from .chunks import Chunk


class _Place(NamedTuple):
    """Where the text from `start` up to the next place came from."""

    start: int
    document: str
    page: int | None
    sheet: str | None = None
    row: int | None = None
    column: int | None = None


class _Writer:
    """Writes headings and paragraphs as plain lines, and tables as Markdown, which the model reads as tables."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.places: list[_Place] = []
        self.document = ""
        self._length = 0
        self._in_paragraph = self._in_table = False

    def write(self, block: Block) -> None:
        if isinstance(block, Table):
            if not (block.runs_on and self._in_table):
                self._write_top(block)
            for row in block.body:
                self._write_row(row, block)
        else:
            runs_on = isinstance(block, Paragraph) and block.runs_on and self._in_paragraph
            self._add(" " if runs_on else "\n\n" if self.parts else "")
            self.places.append(_Place(self._length, self.document, block.page))
            self._add(block.text)
        self._in_paragraph, self._in_table = isinstance(block, Paragraph), isinstance(block, Table)

    def _write_top(self, table: Table) -> None:
        for caption in table.captions:
            self.write(caption)
        first, *others = table.header
        self._add("\n" if self.parts else "")
        self._write_row(first, table)
        self._add("\n|" + " --- |" * len(first.cells))
        for row in others:
            self._write_row(row, table)

    def _write_row(self, row: Row, table: Table) -> None:
        self._add("\n|" if self.parts else "|")
        for column, cell in enumerate(row.cells, table.first_column):
            self.places.append(_Place(self._length, self.document, row.page, table.sheet, row.number, column))
            self._add(" " + cell.replace("|", r"\|") + " |")

    def _add(self, text: str) -> None:
        if text:
            self.parts.append(text)
            self._length += len(text)


def write_blocks(blocks: Iterable[Block]) -> str:
    writer = _Writer()
    for block in blocks:
        writer.write(block)
    return "".join(writer.parts)


class Excerpt:
    """Consecutive chunks, under their headings."""

    def __init__(self, chunks: Sequence[Chunk]) -> None:
        self.chunks = chunks
        writer = _Writer()
        above: Sequence[Heading] = ()
        for chunk in chunks:
            if chunk.document != writer.document:
                writer.document, above = chunk.document, ()
            for heading in chunk.headings:
                if not any(heading is written for written in above):
                    writer.write(heading)
            above = chunk.headings
            for block in chunk.blocks:
                writer.write(block)
        self.text, self._places = "".join(writer.parts), writer.places

    def located(self, evidence: Mapping[str, Any]) -> dict[str, Any]:
        """The model's evidence with its document and page, and with its cell as the whole table or sheet numbers it."""
        quoted = {name: evidence[name] for name in ("text", "source", "start", "end")}
        if evidence["source"] != "context":
            return quoted | {"document": None, "page": None}
        place = self._places[max(bisect_right(self._places, evidence["start"], key=lambda place: place.start) - 1, 0)]
        cell = {"sheet": place.sheet, "row": place.row, "column": place.column}
        known = {name: value for name, value in cell.items() if value is not None}
        return quoted | {"document": place.document, "page": place.page} | known
