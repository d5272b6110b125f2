"""Text cleaning (section 4.1.1), with a map from each cleaned character back to the user's text."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from html.entities import html5

import numpy as np
import regex

# The semicolon is required: without it "&copy=2" in an address would be read as an entity.
_ENTITY = r"&(?:amp;)*(?P<entity>#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
_PAGES = r"\d{1,4}(?:[-–]\d{1,4})?"
_PAGE_REFERENCE = rf""":(?<=[.!?]["”’')]?:){_PAGES}(?:[,:]{_PAGES})*+(?=\s|$)"""
_NOISE = regex.compile(f"{_ENTITY}|{_PAGE_REFERENCE}")
_SURROGATE = regex.compile(r"[\ud800-\udfff]")


@dataclass(frozen=True)
class Cleaned:
    """Character `i` of `string` stands for `original[starts[i]:ends[i]]`."""

    original: str
    string: str
    starts: np.ndarray
    ends: np.ndarray

    def to_original(self, start: int, end: int) -> tuple[int, int]:
        return int(self.starts[start]), int(self.ends[end - 1])

    def from_original(self, start: int, end: int) -> tuple[int, int]:
        return int(self.ends.searchsorted(start, "right")), int(self.starts.searchsorted(end))

    def select(self, ranges: Sequence[tuple[int, int]]) -> "Cleaned":
        """These ranges of the string, joined."""
        kept = np.concatenate([np.arange(start, end) for start, end in ranges])
        string = "".join(self.string[start:end] for start, end in ranges)
        return Cleaned(self.original, string, self.starts[kept], self.ends[kept])


def clean(original: str, enabled: bool = True) -> Cleaned:
    """Decode HTML entities and drop Wikipedia's page references."""
    # Half of a surrogate pair survives JSON, but no tokenizer accepts it.
    text = original if original.isascii() else _SURROGATE.sub("\ufffd", original)
    edges = np.arange(len(text) + 1, dtype=np.int32)
    if not enabled or ("&" not in text and ":" not in text):
        return Cleaned(original, text, edges[:-1], edges[1:])
    pieces, starts, ends, done = [], [], [], 0
    for match in _NOISE.finditer(text):
        start, end = match.span()
        new = _decode(match["entity"]) if match["entity"] else ""
        if new is not None:
            pieces += [text[done:start], new]
            starts += [edges[done:start], np.full(len(new), start, np.int32)]
            ends += [edges[done + 1 : start + 1], np.full(len(new), end, np.int32)]
            done = end
    string = "".join([*pieces, text[done:]])
    return Cleaned(
        original, string, np.concatenate([*starts, edges[done:-1]]), np.concatenate([*ends, edges[done + 1 :]])
    )


def _decode(entity: str) -> str | None:
    if not entity.startswith("#") and f"{entity};" not in html5:
        return None
    decoded = html.unescape(f"&{entity};")
    return " " if decoded.isspace() else decoded
