"""What the model is given of a hit: an excerpt, or a long table as a sheet."""

from collections.abc import Sequence

from ..model.answers import Answer, EvidenceItem
from ..model.text.passage import Passage
from .choosing import Reading
from .chunks import Chunk
from .excerpts import Excerpt
from .long_tables import LongTable


class Part:
    """A model that cannot query is given those rows of a long table that the question names, or with `read_all` all."""

    def __init__(self, chunks: Sequence[Chunk], question: str, queries: bool, read_all: bool) -> None:
        self.chunks = chunks
        self._queried = chunks[0].long_table if queries and len(chunks) == 1 else None
        if self._queried:
            self.passage = _sheet_passage(self._queried)
        else:
            self.chunks = [_to_be_read(chunk, question, read_all) for chunk in chunks]
            self._excerpt = Excerpt(self.chunks)
            self.passage = self._excerpt.passage

    def reading(self, answers: Sequence[Answer], weight: float, all_tokens: int) -> Reading:
        share = sum(chunk.tokens for chunk in self.chunks) / all_tokens
        if not self._queried:
            return Reading(self._excerpt, weight, share, answers)
        excerpt, written = _with_rows_used(self.chunks[0], self._queried, answers)
        return Reading(excerpt, weight, share, written, is_queried=True)


def _to_be_read(chunk: Chunk, question: str, read_all: bool) -> Chunk:
    if (long_table := chunk.long_table) is None:
        return chunk
    if read_all:
        return chunk.holding(long_table.with_rows(long_table.table.body)._replace(goes_on=False))
    return chunk.holding(long_table.with_rows(long_table.rows_named(question)))


def _sheet_passage(long_table: LongTable) -> Passage:
    """With the captions, which may declare its scale."""
    table = long_table.table
    captions = [*([table.scale_note] if table.scale_note else []), *table.captions]
    return Passage("\n\n".join(caption.text for caption in captions), sheet=long_table.sheet)


def _with_rows_used(chunk: Chunk, long_table: LongTable, answers: Sequence[Answer]) -> tuple[Excerpt, list[Answer]]:
    """The excerpt of the rows that hold evidence, and the answers with offsets that index it."""
    cells = (item for answer in answers for item in answer["evidence"] if item["source"] == "table")
    table = long_table.with_rows(long_table.rows_at(item["row"] for item in cells))
    excerpt = Excerpt([chunk.holding(table)])
    [placed] = excerpt.passage.placed or ()
    places = {row.number: cells for row, cells in zip([*table.header, *table.body], placed.rows, strict=True)}

    def moved(item: EvidenceItem) -> EvidenceItem:
        if item["source"] == "question":
            return item
        start, end = 0, len(excerpt.text)
        if item["source"] == "table":
            start, end = places[long_table.rows[item["row"]].number][item["column"]]
        text = item["text"].replace("|", r"\|") if item["source"] == "table" else item["text"]
        start = max(excerpt.text.find(text, start, end), start)
        return {**item, "source": "context", "text": text, "start": start, "end": start + len(text)}

    written: list[Answer] = []
    for answer in answers:
        evidence = [moved(item) for item in answer["evidence"]]
        own = next((item for item in evidence if item["source"] == "context" and "role" not in item), None)
        written.append(
            {**answer, "evidence": evidence, "start": own["start"] if own else 0, "end": own["end"] if own else 0}
        )
    return excerpt, written
