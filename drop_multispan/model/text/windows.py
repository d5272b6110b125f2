"""Where overlapping windows lie on a passage, and which part of a very long one is kept for training."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .pair import RELEVANCE_REACH, Pair
from .tokenized_text import TableTokens, Text

BLOCKS = 32  # an excerpt is put together from at most this many separate places


class Window(NamedTuple):
    """It reads the passage's tokens `[start:stop]`, and gives `[own_start:own_stop]` their vectors.

    One that starts inside a table first reads that table's `header` again.
    """

    start: int
    stop: int
    own_start: int
    own_stop: int
    header: range = range(0)

    @property
    def size(self) -> int:
        return len(self.header) + self.stop - self.start


def place_windows(length: int, capacity: int, overlap: int, tables: Sequence[TableTokens] = ()) -> list[Window]:
    """The fewest windows that cover a passage, each with the header of the table in which it starts."""
    windows = _even_windows(length, capacity, overlap)
    if not any(_header_above(window.start, tables) for window in windows):
        return windows
    # A window must still move on, so a very long header is cut.
    room = min(max(table.header_stop - table.start for table in tables), (capacity - overlap) // 2)
    windows = _even_windows(length, capacity - room, overlap)
    return [window._replace(header=_header_above(window.start, tables)[:room]) for window in windows]


def _header_above(token: int, tables: Sequence[TableTokens]) -> range:
    """What lies before this token of the header of the table that it is in."""
    index = bisect_left(tables, token, key=lambda table: table.start) - 1
    if index < 0 or token >= tables[index].stop:
        return range(0)
    return range(tables[index].start, min(tables[index].header_stop, token))


def _even_windows(length: int, capacity: int, overlap: int) -> list[Window]:
    """They are of one size to within a token, so that none is mostly padding."""
    if length <= capacity:
        return [Window(0, length, 0, length)]
    count = -(-(length - overlap) // (capacity - overlap))
    starts = [index * (length - overlap) // count for index in range(count + 1)]
    # A token has most context in the window whose edge is further away, so ownership changes mid-overlap.
    cuts = [0, *(start + overlap // 2 for start in starts[1:-1]), length]
    return [
        Window(start, following + overlap, *own)
        for (start, following), own in zip(pairwise(starts), pairwise(cuts), strict=True)
    ]


def excerpt(pair: Pair, needs: Sequence[Sequence[tuple[int, int]]], budget: int) -> Text:
    """At most `budget` tokens of the passage, around the evidence.

    Each need lists ranges of the pair's tokens, of which one is enough; the one nearest the question's words is taken.
    """
    passage, offset = pair.passage, len(pair.question)
    size = max(budget // BLOCKS, 1)
    units = passage.units.first_token
    cuts = units[np.minimum(units.searchsorted(np.arange(size, len(passage), size)), len(units) - 1)]
    edges = np.unique([0, *cuts, len(passage)])
    relevance = pair.relevance((edges[:-1] + edges[1:]) // 2, reach=size + RELEVANCE_REACH)
    anchors: list[int] = []
    for need in needs:
        places = edges.searchsorted([np.subtract(span, offset) for span in need if span[0] >= offset], "right") - 1
        if len(places):
            first, last = places[relevance[places[:, 0]].argmax()]
            anchors += range(first, last + 1)
    anchors = anchors[: 2 * BLOCKS] or [int(relevance.argmax())]
    blocks = np.arange(len(edges) - 1)
    distance = np.abs(blocks[:, None] - np.array(anchors)).min(1).astype(float)
    for anchor in anchors:  # a cell means little without its header, which comes next after the evidence itself
        if header := _header_above(edges[anchor], passage.table_tokens):
            first, last = edges.searchsorted([header[0], header[-1]], "right") - 1
            distance[first : last + 1] = np.minimum(distance[first : last + 1], 0.5)
    order = np.argsort(distance, kind="stable")
    kept = order[: max(np.cumsum(np.diff(edges)[order]).searchsorted(budget, "right"), 1)]
    runs = np.split(np.sort(kept), np.flatnonzero(np.diff(np.sort(kept)) > 1) + 1)
    return passage.select([(edges[run[0]], edges[run[-1] + 1]) for run in runs]).shortened(budget)
