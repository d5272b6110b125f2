"""What every format is read into: a list of headings, paragraphs and tables. `page` counts from 1."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import regex

from ..model.tables.conventions import Conventions

# The level of a heading that only its looks mark as one, which is below HTML's six.
MINOR_HEADING = 7
MAX_HEADING_CHARS = 120

# A terminal's colour codes, soft hyphens, and control characters.
_INVISIBLE = regex.compile(r"\x1b\[[\d;]*m|\u00ad\s*|[\u200b\ufeff\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")
_BREAK_IN_FIGURES = regex.compile(r"(?<=\d)\n+(?=\d{3}(?!\d))")
_PLAIN_FORMS = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\u2010": "-", "\u2011": "-"})


class Heading(NamedTuple):
    text: str
    level: int  # 1 is the highest
    page: int | None = None
    sheet: str | None = None  # that starts here


class Paragraph(NamedTuple):
    """One that `runs_on` is the rest of the paragraph before it. Text in a sheet has its cell."""

    text: str
    page: int | None = None
    runs_on: bool = False
    row: int | None = None
    column: int | None = None


class Row(NamedTuple):
    cells: Sequence[str]
    number: int  # from 0, in the whole table or the sheet
    page: int | None = None


class Table(NamedTuple):
    """One that `runs_on` holds more rows of the table before it, and has the same header and captions."""

    header: Sequence[Row]
    body: Sequence[Row]
    captions: Sequence[Paragraph] = ()
    scale_note: Paragraph | None = None  # such as "in thousands", from further up than its captions
    columns: Sequence[int] = ()  # their numbers in the sheet, for a sheet's table
    runs_on: bool = False
    goes_on: bool = False  # more of its rows follow
    conventions: Conventions = Conventions()  # settled from all its rows, before it is cut


Block = Heading | Paragraph | Table


def one_line(text: str) -> str:
    """The text as it reads: single spaces, no invisible characters, plain hyphens, and ligatures as letters."""
    return " ".join(_INVISIBLE.sub("", text).translate(_PLAIN_FORMS).split())


def joined(pieces: Iterable[str]) -> str:
    """Texts that stand apart, as one line. 12 above 500 must not become the number 12 500."""
    return one_line(_BREAK_IN_FIGURES.sub("; ", "\n".join(map(one_line, pieces))))


def lines_of(rows: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
    """`one_line` of each cell. Most of a sheet's rows need no change, and that is quick to see of many at once."""
    joined = f"|{'|'.join(chain.from_iterable(rows))}|"
    if joined.isprintable() and not any(part in joined for part in ("  ", " |", "| ", *map(chr, _PLAIN_FORMS))):
        return rows
    if len(rows) == 1:
        return [[one_line(cell) for cell in rows[0]]]
    size = max(len(rows) // 100, 1)
    return [row for start in range(0, len(rows), size) for row in lines_of(rows[start : start + size])]


def could_be_heading(text: str) -> bool:
    return len(text) <= MAX_HEADING_CHARS and text[-1:] not in ".,;" and any(map(str.isalpha, text))
