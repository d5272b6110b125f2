"""One file as it was read, with what the search needs of it."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from . import by_meaning
from .blocks import Block
from .by_words import TermCounts
from .chunks import Chunk, chunks_of
from .identity import Identity, identity_of
from .terms import with_dates_spelled

TABLE_TOKENS = 1500  # a table of up to this many is always read whole


class Outline(NamedTuple):
    """What is known of a document's chunks without having them."""

    tokens: list[int]
    tables: list[int]  # for each chunk, the first chunk of its table, or itself
    uncut_tables: list[int]  # the chunks that stand for a table whose rows are not indexed
    identity: Identity


class Document:
    """Each part is made when it is first needed. A saved index supplies `outline`, `counts` and `vectors`."""

    def __init__(self, path: str, get_blocks: Callable[[], Sequence[Block]], unread: Sequence[str] = ()) -> None:
        self.path, self.unread = path, list(unread)
        self._get_blocks = get_blocks
        self.vectors: np.ndarray | None = None

    @cached_property
    def blocks(self) -> Sequence[Block]:
        return self._get_blocks()

    @cached_property
    def chunks(self) -> list[Chunk]:
        return list(chunks_of(self.path, self.blocks))

    def table_of(self, number: int) -> range:
        """All the chunks that this one's table is cut into, or else itself."""
        tables = self.outline.tables
        return range(tables[number], bisect_right(tables, tables[number]))

    def passage_of(self, number: int, table_tokens: int = TABLE_TOKENS) -> range:
        """The chunks that are read with this one: those of its table, unless that is too long."""
        table = self.table_of(number)
        return table if self.tokens_in(table) <= table_tokens else range(number, number + 1)

    def tokens_in(self, numbers: range) -> int:
        return sum(self.outline.tokens[numbers.start : numbers.stop])

    def table_to_query(self, number: int) -> Chunk | None:
        """One chunk for this one's whole table, if a model that can query should."""
        whole = self.chunks[number].to_query()
        return whole and whole._replace(tokens=self.tokens_in(self.table_of(number)))

    def search_text(self, number: int) -> str:
        chunk = self.chunks[number]
        return with_dates_spelled(" ".join([*(heading.text for heading in chunk.headings), chunk.text]))

    @cached_property
    def outline(self) -> Outline:
        tables: list[int] = []
        for number, chunk in enumerate(self.chunks):
            tables.append(tables[-1] if chunk.continues_table else number)
        uncut = [number for number, chunk in enumerate(self.chunks) if chunk.long_table]
        opening = " ".join(map(self.search_text, range(min(len(self.chunks), 3))))
        identity = identity_of(self.path, self.blocks, opening)
        return Outline([chunk.tokens for chunk in self.chunks], tables, uncut, identity)

    @cached_property
    def counts(self) -> TermCounts:
        return TermCounts.of(self._search_texts)

    def embed(self, on_progress: Callable[[int], object] = lambda count: None) -> np.ndarray:
        """`vectors`, which are made if they are missing. `on_progress` is told of each batch of chunks."""
        if self.vectors is None:
            self.vectors = by_meaning.embed_chunks(self._search_texts, on_progress)
        return self.vectors

    @cached_property
    def _search_texts(self) -> list[str]:
        return [self.search_text(number) for number in range(len(self.chunks))]
