"""A document's blocks as Markdown, for a person to check what was read."""

import re
from collections.abc import Iterator, Sequence

from .blocks import Block, Heading, Paragraph, Row, Table

_DEEPEST_HEADING = 6
# What would start a tag, a link, an entity, emphasis, code or a cell; and at a line's start, a block of another kind.
_MARKUP = re.compile(r"[\\|`*]|<(?=[A-Za-z/!?])|\](?=[(:])|&(?=#?\w+;)|(?<![^\W_])_|~(?=~)")
_BLOCK_MARKUP = re.compile(r"^(?=#+(?: |$)|>|-[- ]{2,}$)")


def as_markdown(blocks: Sequence[Block]) -> str:
    """A comment, such as `<!-- page 2 -->`, stands before the first heading, paragraph or table of each page."""
    levels = sorted({block.level for block in blocks if isinstance(block, Heading)})
    parts: list[str] = []
    page = None
    for block in _with_captions_apart(blocks):
        if isinstance(block, Paragraph) and block.runs_on:
            parts[-1] += f" {_escaped(block.text)}"
            continue
        starts_on = block.header[0].page if isinstance(block, Table) else block.page
        if starts_on and starts_on != page:
            page = starts_on
            parts.append(f"<!-- page {page} -->")
        if isinstance(block, Heading):
            depth = min(levels.index(block.level) + 1, _DEEPEST_HEADING)
            parts.append(f"{'#' * depth} {_escaped(block.text)}")
        elif isinstance(block, Table):
            parts.append(_table(block))
        else:
            parts.append(_BLOCK_MARKUP.sub(r"\\", _escaped(block.text)))
    return "\n\n".join(parts)


def _with_captions_apart(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Table):
            yield from block.captions
        yield block


def _table(table: Table) -> str:
    first, *others = [*table.header, *table.body]
    return "\n".join([_row(first), "|" + " --- |" * len(first.cells), *map(_row, others)])


def _row(row: Row) -> str:
    return f"| {' | '.join(map(_escaped, row.cells))} |"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
