"""Text cleaning (section 4.1.1), with a map from each cleaned character back to the user's text."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from html.entities import html5

import numpy as np
import regex

from ..config.configuration_drop import DropConfig
from ..tables.finding import find_tables
from ..tables.table import Edit, PlacedTable, layout_edits, write_table
from .passage import Passage

# The semicolon is required: without it "&copy=2" in an address would be read as an entity.
_ENTITY = r"&(?:amp;)*(?P<entity>#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
_PAGES = r"\d{1,4}(?:[-–]\d{1,4})?"
_PAGE_REFERENCE = rf""":(?<=[.!?]["”’')]?:){_PAGES}(?:[,:]{_PAGES})*+(?=\s|$)"""
_NOISE = regex.compile(f"{_ENTITY}|{_PAGE_REFERENCE}")
_SURROGATE = regex.compile(r"[\ud800-\udfff]")

# The type of arrays of offsets. NumPy would copy the whole of a narrower array each time that it is searched.
OFFSET = np.int64


@dataclass(frozen=True)
class Cleaned:
    """Character `i` of `string` stands for `original[starts[i]:ends[i]]`.

    With a given table, `original` is that table's text and then the context, which begins at `context_start`.
    """

    original: str
    string: str
    starts: np.ndarray
    ends: np.ndarray
    tables: tuple[PlacedTable, ...] = ()
    context_start: int = 0

    def to_original(self, start: int, end: int) -> tuple[int, int]:
        return int(self.starts[start]), int(self.ends[end - 1])

    def from_original(self, start: int, end: int) -> tuple[int, int]:
        return int(self.ends.searchsorted(start, "right")), int(self.starts.searchsorted(end))

    def select(self, ranges: Sequence[tuple[int, int]]) -> "Cleaned":
        """These ranges of the string, joined."""
        kept = np.concatenate([np.arange(start, end) for start, end in ranges])
        string = "".join(self.string[start:end] for start, end in ranges)
        return replace(self, string=string, starts=self.starts[kept], ends=self.ends[kept])


def clean(original: str, enabled: bool = True, edits: Sequence[Edit] = ()) -> Cleaned:
    """Decode HTML entities and drop Wikipedia's page references, if `enabled`; and make any other `edits`."""
    # Half of a surrogate pair survives JSON, but no tokenizer accepts it.
    text = original if original.isascii() else _SURROGATE.sub("\ufffd", original)
    edges = np.arange(len(text) + 1, dtype=OFFSET)
    if enabled and ("&" in text or ":" in text):
        edits = sorted([*edits, *_noise(text)], key=lambda edit: (edit.start, edit.end))
    if not edits:
        return Cleaned(original, text, edges[:-1], edges[1:])
    pieces, starts, ends, done = [], [], [], 0
    for start, end, new in edits:
        if start < done:  # a page reference can run over a table's commas
            continue
        pieces += [text[done:start], new]
        starts += [edges[done:start], np.full(len(new), start, OFFSET)]
        ends += [edges[done + 1 : start + 1], np.full(len(new), end, OFFSET)]
        done = end
    string = "".join([*pieces, text[done:]])
    return Cleaned(
        original, string, np.concatenate([*starts, edges[done:-1]]), np.concatenate([*ends, edges[done + 1 :]])
    )


def clean_passage(passage: Passage, config: DropConfig) -> Cleaned:
    """As `clean`, with the passage's table first, and the places of that table and of those in the context."""
    opening, tables = "", []
    if passage.table:
        opening, given = write_table(passage.table)
        tables.append(given._replace(whole=passage.sheet is None))
    original = opening + passage.context
    in_context = find_tables(original, len(opening)) if passage.placed is None else passage.placed
    found = [table._replace(laid_out=config.table_features) for table in in_context]
    edits = [edit for table in found if table.laid_out for edit in layout_edits(table)]
    cleaned = clean(original, config.clean_text, edits)
    return replace(cleaned, tables=(*tables, *found), context_start=len(opening))


def _noise(text: str) -> Iterator[Edit]:
    for match in _NOISE.finditer(text):
        new = _decode(match["entity"]) if match["entity"] else ""
        if new is not None:
            yield Edit(match.start(), match.end(), new)


def _decode(entity: str) -> str | None:
    if not entity.startswith("#") and f"{entity};" not in html5:
        return None
    decoded = html.unescape(f"&{entity};")
    return " " if decoded.isspace() else decoded
