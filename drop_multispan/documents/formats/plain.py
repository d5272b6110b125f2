"""Plain text, whose lines may be wrapped, and whose tables may be drawn with delimiters or with spaces."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...files.decoding import decode
from ...model.tables.finding import find_tables
from ..blocks import MINOR_HEADING, Block, Heading, Paragraph, could_be_heading, one_line
from ..layout.aligned_tables import split_off_tables
from ..layout.lines import Line, Word, lines_of
from ..layout.wrapping import DRAWN_RULE, LIST_ITEM, Vocabulary
from ..side_by_side import printed_apart
from ..tables import printed_table
from .source import Source

WRAPPED_WIDTHS = range(50, 133)  # in characters; longer lines are whole paragraphs
_UNDERLINE = re.compile(r"\s*([=~*-])\1{2,}\s*")
_MARKED_HEADING = re.compile(r"(#{1,6}) +(.+)")
_TYPE_WIDTH, _LINE_HEIGHT = 0.6, 1.2  # of a typewriter's letters, at size 1


def read_plain(source: Source) -> list[Block]:
    text = re.sub(r"\r\r\n|\r\n?", "\n", decode(source.data, source.name, source.options))
    vocabulary = Vocabulary(text)
    blocks: list[Block] = []
    done = 0
    for table in find_tables(text):
        blocks += _prose(text[done : table.start], vocabulary)
        source.check_cells(len(table.rows) * max(map(len, table.rows)))
        blocks += printed_table([[one_line(text[start:end]) for start, end in row] for row in table.rows])
        done = table.end
    return [*blocks, *_prose(text[done:], vocabulary)]


def typed_blocks(text: str) -> list[Block]:
    """The tables and paragraphs of some lines in a typewriter's letters."""
    lines = [line.rstrip().expandtabs() for line in text.split("\n") if one_line(line)]
    return list(_tables_and_paragraphs([line for line in lines if not DRAWN_RULE.fullmatch(line)], Vocabulary(text)))


def _prose(text: str, vocabulary: Vocabulary) -> Iterator[Block]:
    for stretch in re.split(r"\n\s*\n", text):
        lines = [line.rstrip().expandtabs() for line in stretch.split("\n") if one_line(line)]
        if len(lines) > 1 and (underline := _UNDERLINE.fullmatch(lines[1])) and "  " not in lines[0].strip():
            yield Heading(one_line(lines[0]), 1 if underline[1] == "=" else 2)
            lines = lines[2:]
        elif lines and (marked := _MARKED_HEADING.fullmatch(lines[0])):
            yield Heading(one_line(marked[2]), len(marked[1]))
            lines = lines[1:]
        elif len(lines) == 1 and _is_title(one_line(lines[0])):
            yield Heading(one_line(lines.pop()), MINOR_HEADING)
        yield from _tables_and_paragraphs([line for line in lines if not DRAWN_RULE.fullmatch(line)], vocabulary)


def _is_title(line: str) -> bool:
    is_short = len(line) < WRAPPED_WIDTHS.start and could_be_heading(line)
    return is_short and line[0].isupper() and line[-1].isalnum()


def _tables_and_paragraphs(lines: list[str], vocabulary: Vocabulary) -> Iterator[Block]:
    # Typists put two spaces after a sentence, so a table must have a wider gap somewhere.
    if not any("   " in line.lstrip() for line in lines):
        yield from _paragraphs(lines, vocabulary)
        return
    for part in split_off_tables(_typed(lines), vocabulary):
        yield from (block for grid in printed_apart(part.grid) for block in printed_table(grid))
        yield from _paragraphs([lines[round(line.baseline / _LINE_HEIGHT)] for line in part.lines], vocabulary)


def _typed(lines: list[str]) -> list[Line]:
    return lines_of(
        Word(one_line(word[0]), word.start() * _TYPE_WIDTH, word.end() * _TYPE_WIDTH, number * _LINE_HEIGHT, size=1)
        for number, line in enumerate(lines)
        for word in re.finditer(r"\S+", line)
    )


def _paragraphs(lines: list[str], vocabulary: Vocabulary) -> Iterator[Paragraph]:
    width = max(map(len, lines), default=0)
    starts = [index for index, pair in enumerate(pairwise(lines), 1) if not _is_wrapped(*pair, width)]
    for start, stop in pairwise([0, *starts, len(lines)]):
        if text := vocabulary.join(lines[start:stop]):
            yield Paragraph(text)


def _is_wrapped(line: str, following: str, width: int) -> bool:
    """Whether the line ended only because the next word would not fit."""
    following = following.lstrip()
    if LIST_ITEM.match(following):
        return False
    is_full = width in WRAPPED_WIDTHS and len(line) + len(following.split()[0]) >= 0.9 * width
    return is_full or following[0].islower()
