"""Cutting a document into the chunks that are searched: about a paragraph each, or some rows of a table."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import regex

from ..model.english.sentences import split_sentences
from ..model.query.long_tables import REPORT_WINDOWS
from ..model.tables.conventions import settle_conventions
from .blocks import Block, Heading, Paragraph, Row, Table
from .long_tables import OPENING_ROWS, LongTable

LEAST_TOKENS = 60  # shorter paragraphs of one section are searched together
MAX_TOKENS = 200
MAX_TABLE_TOKENS = 350
WINDOW_TOKENS = 512
MAX_ROWS_IN_CHUNKS = 2000  # more are slow to index, and a row of so many is found by its values instead
_SAMPLE_ROWS = 100

_TOKEN = regex.compile(r"[\p{Latin}]{1,9}|\d{1,3}|\S")
_PIECE = regex.compile(r"\S.{0,500}(?=\s|$)|\S{1,500}")

T = TypeVar("T")


class Chunk(NamedTuple):
    document: str
    headings: tuple[Heading, ...]  # the outermost first
    blocks: Sequence[Paragraph | Table]
    tokens: int  # without the headings
    long_table: LongTable | None = None  # of which the one block has only the first rows
    cut_from: LongTable | None = None  # a table longer than a window, of which the one block has some rows

    @property
    def text(self) -> str:
        """Its words, for the search."""
        return " ".join(text for block in self.blocks for text in _texts(block))

    def holding(self, table: Table) -> "Chunk":
        """With this part of its long table."""
        return self._replace(blocks=[table], tokens=_estimated_tokens(table))

    @property
    def page(self) -> int | None:
        first = self.blocks[0]
        return [*first.body, *first.header][0].page if isinstance(first, Table) else first.page

    def for_question(self, question: str, read_all: bool = False) -> "Chunk":
        """An uncut table with the rows that the question names, or all. Any other chunk stays as it is."""
        if (long_table := self.long_table) is None:
            return self
        if read_all:
            return self.holding(long_table.with_rows(long_table.table.body)._replace(goes_on=False))
        return self.holding(long_table.with_rows(long_table.rows_named(question)))

    def to_query(self) -> "Chunk | None":
        """The one chunk that stands for its whole table, if a model that can query should."""
        if self.cut_from is None:
            return self if self.long_table else None
        whole = _uncut(self.document, self.headings, self.cut_from)
        return whole if whole.tokens > REPORT_WINDOWS * WINDOW_TOKENS or self.cut_from.sheet.is_list else None

    @property
    def continues_table(self) -> bool:
        return _is_later_rows(self.blocks[0])


def count_tokens(text: str) -> int:
    """About as many as an encoder's tokenizer gives. The index is made before a model is chosen."""
    return len(_TOKEN.findall(text))


def chunks_of(document: str, blocks: Sequence[Block]) -> Iterator[Chunk]:
    for headings, section in _sections(blocks):
        usual: list[Paragraph | Table] = []
        for block in section:
            if isinstance(block, Table) and (long_table := _as_long_table(block)):
                yield from _grouped(document, headings, usual)
                usual = []
                if len(block.body) > MAX_ROWS_IN_CHUNKS:
                    yield _uncut(document, headings, long_table)
                else:
                    yield from (chunk._replace(cut_from=long_table) for chunk in _grouped(document, headings, [block]))
            else:
                usual.append(block)
        yield from _grouped(document, headings, usual)


def _as_long_table(table: Table) -> LongTable | None:
    long_table = LongTable(table)
    is_long = len(table.body) > OPENING_ROWS and _estimated_tokens(table) > WINDOW_TOKENS
    return long_table if is_long and long_table.can_be_queried else None


def _uncut(document: str, headings: tuple[Heading, ...], long_table: LongTable) -> Chunk:
    opening = long_table.with_rows(long_table.table.body[:OPENING_ROWS])
    return Chunk(document, headings, [opening], _estimated_tokens(long_table.table), long_table)


def _estimated_tokens(table: Table) -> int:
    sample = table.body[:: max(len(table.body) // _SAMPLE_ROWS, 1)]
    return _tokens(table._replace(body=[])) + sum(map(_row_tokens, sample)) * len(table.body) // len(sample)


def _grouped(document: str, headings: tuple[Heading, ...], blocks: Sequence[Paragraph | Table]) -> Iterator[Chunk]:
    group: list[Paragraph | Table] = []
    size = 0
    for part in (part for block in blocks for part in _parts(block)):
        tokens = _tokens(part)
        is_whole = size >= LEAST_TOKENS and not part.runs_on
        if group and (is_whole or _is_later_rows(part) or size + tokens > MAX_TOKENS + LEAST_TOKENS):
            yield Chunk(document, headings, group, size)
            group, size = [], 0
        group.append(part)
        size += tokens
    if group:
        yield Chunk(document, headings, group, size)


def _is_later_rows(block: Paragraph | Table) -> bool:
    return isinstance(block, Table) and block.runs_on


def _sections(blocks: Sequence[Block]) -> Iterator[tuple[tuple[Heading, ...], list[Paragraph | Table]]]:
    """Each run of paragraphs and tables, with the headings above it."""
    headings: list[Heading] = []
    section: list[Paragraph | Table] = []
    for block in _without_lone_headings(blocks):
        if not isinstance(block, Heading):
            section.append(block)
            continue
        if section:
            yield tuple(headings), section
        headings, section = [*(heading for heading in headings if heading.level < block.level), block], []
    if section:
        yield tuple(headings), section


def _without_lone_headings(blocks: Sequence[Block]) -> Iterator[Block]:
    """A heading with nothing under it is a paragraph, so that its words are read too."""
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        if isinstance(block, Heading):
            is_lone = following is None or (isinstance(following, Heading) and following.level <= block.level)
            yield Paragraph(block.text, block.page) if is_lone else block
        else:
            yield block


def _parts(block: Paragraph | Table) -> Iterator[Paragraph | Table]:
    """A long paragraph is cut between sentences, and a long table between rows."""
    if isinstance(block, Table):
        room = max(MAX_TABLE_TOKENS - _tokens(block._replace(body=[])), MAX_TABLE_TOKENS // 2)
        conventions = settle_conventions([row.cells for row in [*block.header, *block.body]])
        groups = list(_even_groups(block.body, _row_tokens, room))
        for number, rows in enumerate(groups, 1):
            yield block._replace(body=rows, runs_on=number > 1, goes_on=number < len(groups), conventions=conventions)
    elif _tokens(block) <= MAX_TOKENS:
        yield block
    else:
        sentences = (block.text[start:end] for start, end in split_sentences(block.text))
        pieces = [piece for sentence in sentences for piece in _PIECE.findall(sentence)]
        for number, group in enumerate(_even_groups(pieces, count_tokens, MAX_TOKENS)):
            yield block._replace(text=" ".join(group), runs_on=block.runs_on or number > 0)


def _even_groups(items: Sequence[T], size_of: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Consecutive items, in as few groups of about equal size as the limit allows."""
    sizes = [size_of(item) for item in items]
    even = sum(sizes) / (sum(sizes) // limit + 1)
    group: list[T] = []
    total = 0
    for item, size in zip(items, sizes, strict=True):
        if group and (total >= even or total + size > limit):
            yield group
            group, total = [], 0
        group.append(item)
        total += size
    yield group


def _tokens(block: Paragraph | Table) -> int:
    if isinstance(block, Paragraph):
        return count_tokens(block.text)
    return sum(map(_tokens, block.captions)) + sum(map(_row_tokens, [*block.header, *block.body]))


def _row_tokens(row: Row) -> int:
    return count_tokens(" ".join(row.cells)) + len(row.cells) + 1  # with the delimiters


def _texts(block: Paragraph | Table) -> Iterable[str]:
    if isinstance(block, Paragraph):
        return [block.text]
    cells = (cell for row in [*block.header, *block.body] for cell in row.cells)
    return [*(caption.text for caption in block.captions), *cells]
