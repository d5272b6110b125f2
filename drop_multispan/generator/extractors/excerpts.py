"""Cuts a passage into sentences, and those into short excerpts."""

import re
from collections.abc import Iterator

from ..dice import Dice

_BREAK = re.compile(r"(?<=[.!?])\s+(?=[A-Z\"]|\d+(?:\.\d+)?%)")
_ABBREVIATION = re.compile(
    r"\b(?:[A-Z]|St|Dr|Mr|Mrs|Ms|Jr|Sr|Gen|Col|Lt|Maj|Capt|Gov|Sen|Rev|Mt|Ft|No|Nr|Co|Inc|vs|ca?)\.$"
)
# Words and marks; names split further, so this many make about 170 word pieces.
_MOST_TOKENS = 145


def split_sentences(text: str) -> list[str]:
    sentences: list[str] = []
    for part in _BREAK.split(text.strip()):
        if sentences and _ABBREVIATION.search(sentences[-1][-8:]):
            sentences[-1] += " " + part
        elif part:
            sentences.append(part)
    return sentences


def excerpts(dice: Dice, text: str) -> Iterator[tuple[str, ...]]:
    """From each sentence on, a run of two to six; a passage of one sentence is its own excerpt."""
    sentences = split_sentences(text)
    sizes = [len(re.findall(r"\w+|[^\w\s]", sentence)) for sentence in sentences]
    for start in range(len(sentences)):
        end = min(start + dice.choice([2, 3, 4, 5, 6, 6]), len(sentences))
        while sum(sizes[start:end]) > _MOST_TOKENS:
            end -= 1
        if end - start >= min(2, len(sentences)):
            yield tuple(sentences[start:end])
