"""What the model is given as one passage: excerpts of one or more documents, or a long table as a sheet."""

from collections.abc import Sequence

from ..model.answers import Answer, EvidenceItem
from ..model.text.passage import Passage
from .choosing import Reading
from .chunks import Chunk
from .excerpts import Excerpt
from .gathering import Stretch
from .identity import labels_of
from .long_tables import LongTable
from .search import Match


class ReadPart:
    """Of an uncut table it has the rows that the question names, or with `read_all` all."""

    def __init__(
        self, stretches: Sequence[Stretch], question: str, read_all: bool = False, best: Match | None = None
    ) -> None:
        runs = [[chunk.for_question(question, read_all) for chunk in stretch.chunks] for stretch in stretches]
        labels = labels_of({stretch.document.path: stretch.document.blocks for stretch in stretches})
        self._excerpt = Excerpt(*runs, labels=labels)
        self._tokens = sum(chunk.tokens for run in runs for chunk in run)
        self._lacks_rows = best is not None and _lacks_rows(best, stretches)
        self.passage = self._excerpt.passage

    def reading(self, answers: Sequence[Answer], all_tokens: int) -> Reading:
        return Reading(self._excerpt, min(self._tokens / all_tokens, 1), answers, self._lacks_rows)


class QueriedPart:
    def __init__(self, chunk: Chunk) -> None:
        assert chunk.long_table is not None
        self._chunk, self._table = chunk, chunk.long_table
        self.passage = _sheet_passage(self._table)

    def reading(self, answers: Sequence[Answer], all_tokens: int) -> Reading:
        excerpt, written = _with_rows_used(self._chunk, self._table, answers)
        return Reading(excerpt, self._chunk.tokens / all_tokens, written, lacks_rows=False)


Part = ReadPart | QueriedPart


def _lacks_rows(match: Match, stretches: Sequence[Stretch]) -> bool:
    read = {number for stretch in stretches if stretch.document is match.document for number in stretch.numbers}
    return bool(match.chunk.long_table) or not read.issuperset(match.document.table_of(match.number))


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
