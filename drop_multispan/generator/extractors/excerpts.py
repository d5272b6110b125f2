"""Cuts a passage into sentences, and those into short excerpts."""

import re
from collections.abc import Iterator

from ...model.english.sentences import split_sentences
from ..dice import Dice

# Words and marks; names split further, so this many make about 170 word pieces.
_MOST_TOKENS = 145


def sentences_of(text: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text)]


def excerpts(dice: Dice, text: str) -> Iterator[tuple[str, ...]]:
    """From each sentence on, a run of two to six; a passage of one sentence is its own excerpt."""
    sentences = sentences_of(text)
    sizes = [len(re.findall(r"\w+|[^\w\s]", sentence)) for sentence in sentences]
    for start in range(len(sentences)):
        end = min(start + dice.choice([2, 3, 4, 5, 6, 6]), len(sentences))
        while sum(sizes[start:end]) > _MOST_TOKENS:
            end -= 1
        if end - start >= min(2, len(sentences)):
            yield tuple(sentences[start:end])
