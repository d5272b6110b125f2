"""Which chunks the model reads for a question: the best matches, with their tables and neighbours."""

from collections.abc import Sequence
from typing import NamedTuple

from .chunks import Chunk, count_tokens
from .document import TABLE_TOKENS, Document
from .search import Match

EXCERPT_TOKENS = 400  # so that the best excerpt and its question fit one window of 512
READ_TOKENS = 800  # and all the excerpts two windows
SURELY_READ = 2  # excerpts that are read even if they are longer together
GATHERED_TABLE_TOKENS = 8000  # a table up to this is whole, as the best match for a total, count, ranking or list
WIDEST_GAP = 3.0  # a match whose score is further below the best is not read


class Stretch(NamedTuple):
    """Consecutive chunks of a document."""

    document: Document
    numbers: range

    @property
    def chunks(self) -> list[Chunk]:
        return self.document.chunks[self.numbers.start : self.numbers.stop]


def close_to_the_best(matches: Sequence[Match]) -> list[Match]:
    return [match for match in matches if match.score >= matches[0].score - WIDEST_GAP]


def gather(matches: Sequence[Match], gathers_rows: bool) -> list[Stretch]:
    """The best match's document first, and each document in its own order."""
    chosen: dict[Document, set[int]] = {}
    used = 0
    for rank, match in enumerate(matches):
        around = _around(match) if rank == 0 else range(match.number, match.number + 1)
        limit = GATHERED_TABLE_TOKENS if gathers_rows and rank == 0 else TABLE_TOKENS
        numbers = set(_with_whole_tables(match.document, around, limit)) - chosen.get(match.document, set())
        tokens = sum(_tokens_read(match.document.chunks[number]) for number in numbers)
        if rank < SURELY_READ or used + tokens <= READ_TOKENS:
            chosen.setdefault(match.document, set()).update(numbers)
            used += tokens
    return [Stretch(document, run) for document, numbers in chosen.items() for run in _runs(numbers)]


def _around(match: Match) -> range:
    """The chunk and as many of its neighbours as fit, the better matches first. A long table keeps to itself."""
    chunks = match.document.chunks
    start, stop = match.number, match.number + 1
    if match.chunk.long_table:
        return range(start, stop)
    room = EXCERPT_TOKENS - _cost(match.chunk, beside=None)
    while True:
        costs = {
            neighbour: _cost(chunks[neighbour], chunks[beside])
            for neighbour, beside in ((start - 1, start), (stop, stop - 1))
            if 0 <= neighbour < len(chunks) and chunks[neighbour].cut_from is match.chunk.cut_from
        }
        fitting = [neighbour for neighbour, cost in costs.items() if cost <= room]
        if not fitting:
            return range(start, stop)
        chosen = max(fitting, key=lambda neighbour: match.scores[neighbour])
        room -= costs[chosen]
        start, stop = min(start, chosen), max(stop, chosen + 1)


def _cost(chunk: Chunk, beside: Chunk | None) -> int:
    shown = beside.headings if beside else ()
    return chunk.tokens + sum(count_tokens(heading.text) for heading in chunk.headings if heading not in shown)


def _tokens_read(chunk: Chunk) -> int:
    """Only some rows of an uncut table are read."""
    return EXCERPT_TOKENS if chunk.long_table else chunk.tokens


def _with_whole_tables(document: Document, numbers: range, limit: int) -> range:
    return range(document.passage_of(numbers[0], limit).start, document.passage_of(numbers[-1], limit).stop)


def _runs(numbers: set[int]) -> list[range]:
    runs: list[range] = []
    for number in sorted(numbers):
        start = runs.pop().start if runs and runs[-1].stop == number else number
        runs.append(range(start, number + 1))
    return runs
