"""Choosing tags (section 3.4).

`scores` is [words, tags], with the tags O, B, I, or O, I. `boundary` is the passage's first word: no span crosses it.
"""

from heapq import nlargest
from typing import Any

import numpy as np

from ..text.words import Range

OUTSIDE, BEGIN, INSIDE = range(3)


def greedy(scores: np.ndarray, boundary: int) -> list[int]:
    """Each word's best tag, with an I that continues nothing turned into a B."""
    tags = scores.argmax(1)
    opens = np.concatenate([[True], tags[:-1] == OUTSIDE])[: len(tags)]
    opens[boundary : boundary + 1] = True
    tags[opens & (tags == INSIDE)] = BEGIN
    return tags.tolist()


def viterbi(scores: np.ndarray, boundary: int) -> list[int]:
    """The most likely sequence in which every I continues a span."""
    tags = greedy(scores, boundary)
    if tags == scores.argmax(1).tolist():  # nothing needed repair, so nothing can be better
        return tags
    outside, within = 0.0, -np.inf  # the best score that ends with O, and with B or I
    steps = []
    for index, (o, b, i) in enumerate(scores.tolist()):
        best, from_span = max(outside, within), within > outside
        continues = index != boundary and within + i > best + b
        steps.append((from_span, continues))
        outside, within = best + o, within + i if continues else best + b
    in_span, tags = within > outside, []
    for from_span, continues in reversed(steps):
        tags.append((INSIDE if continues else BEGIN) if in_span else OUTSIDE)
        in_span = (in_span and continues) or from_span
    return tags[::-1]


def beam(scores: np.ndarray, boundary: int, size: int) -> list[list[int]]:
    """The valid sequences that a beam of this size ends with, best first."""
    paths: list[tuple[float, int, Any]] = [(0.0, OUTSIDE, None)]  # score, last tag, the path before it
    for index, row in enumerate(scores.tolist()):
        longer = [
            (path[0] + score, tag, path)
            for path in paths
            for tag, score in enumerate(row)
            if tag != INSIDE or (path[1] != OUTSIDE and index != boundary)
        ]
        paths = nlargest(size, longer, key=lambda path: path[0])
    sequences = []
    for path in paths:
        tags = []
        while path[2] is not None:
            tags.append(path[1])
            path = path[2]
        sequences.append(tags[::-1])
    return sequences


def tagged_spans(tags: list[int], boundary: int, has_begin: bool = True) -> list[Range]:
    """The spans that a valid sequence marks. Without a B tag, neighbours join."""
    spans: list[Range] = []
    for index, tag in enumerate(tags):
        if tag == OUTSIDE:
            continue
        adjacent = bool(spans) and spans[-1][1] == index - 1 and index != boundary
        if adjacent and (tag == INSIDE or not has_begin):
            spans[-1] = (spans[-1][0], index)
        else:
            spans.append((index, index))
    return spans
