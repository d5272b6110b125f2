"""Reading a labelled span such as "A, B and C" as the list that it is."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from ..numbers.months import MONTHS

MAX_ITEM_WORDS = 6

_LAST_JOINT = r"[,;]?\s+(?:and|or|and/or|as well as)\s+"
_JOINT = regex.compile(rf"{_LAST_JOINT}|[,;]\s+")
_NOT_A_LIST = regex.compile(
    r"(?i)\b(?:between|both|either|neither|whether|which|who|that|because|when|if|is|was|are|were|including|such as)\b"
    rf"|(?:{'|'.join(MONTHS)}) \d\d?, \d|[()“”:\x22]"
)
_ASKS_FOR_SEVERAL = regex.compile(
    r"(?i)\b(?:(?:what|who|which) (?:are|were)|list|(?:what|which|name)(?: \w+)? (?:two|three|four|five|2|3|4|5))\b"
    r"|\b(?:what|which) (?!(?:is|was|has|does)\b)(?:\w+ )??\w+[^\Wsui]s (?:are|were|do|did|have|can)\b"
)


class Enumeration(NamedTuple):
    """`items` are places in the span. Unless it is `sure`, the span may as well be a name: "Black and Decker"."""

    items: list[tuple[int, int]]
    sure: bool


def enumeration(span: str, question: str) -> Enumeration | None:
    """None unless the span is short items, with "and" or "or" before the last and commas between any others.

    >>> enumeration("figs, pears and plums", "What did he buy?")
    Enumeration(items=[(0, 4), (6, 11), (16, 21)], sure=True)
    """
    joints = list(_JOINT.finditer(span))
    conjunctions = [joint for joint in joints if regex.fullmatch(_LAST_JOINT, joint[0])]
    if not joints or conjunctions != joints[-1:] or _NOT_A_LIST.search(span):
        return None
    edges = [0, *(edge for joint in joints for edge in joint.span()), len(span)]
    items = list(zip(edges[::2], edges[1::2], strict=True))
    if not all(0 < len(span[start:end].split()) <= MAX_ITEM_WORDS for start, end in items):
        return None
    may_be_one_thing = len(items) == 2 or all(span[start].isupper() for start, _ in items)
    return Enumeration(items, sure=not may_be_one_thing or bool(_ASKS_FOR_SEVERAL.search(question)))


def itemised(answers: Sequence[Sequence[str]]) -> list[list[str]]:
    """The items of each answer that is one span such as "A, B and C", and so is also right as a list."""
    listed = ((answer[0], enumeration(answer[0], question="")) for answer in answers if len(answer) == 1)
    return [[span[start:end] for start, end in found.items] for span, found in listed if found]
