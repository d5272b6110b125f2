"""A question's words, and those of them that name a column."""

from typing import NamedTuple

import regex

from ..english.implied_names import implies
from ..english.outline import stem
from .cell_values import lookup_keys
from .column import Column

_QUESTION_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+")
_HUMPS = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L}{2})(?=\d)")
_UNIT_IN_BRACKETS = regex.compile(r"(?<=\w\W*)[(\[][^()\[\]]*[)\]]")
SHORTEST_PREFIX = 3
_HINTED = 0.6  # what a word of a name counts for, if the question has only a part of it, or a word that implies it


class QuestionWord(NamedTuple):
    key: str
    stem: str
    start: int
    end: int


class Naming(NamedTuple):
    """The question's `words` that name a column, and the `share` of the column's name that they make up."""

    words: list[QuestionWord]
    share: float


def question_words(question: str) -> list[QuestionWord]:
    found = list(_QUESTION_WORD.finditer(question))
    keys = lookup_keys([match[0] for match in found])
    return [QuestionWord(key, stem(key), *match.span()) for key, match in zip(keys, found, strict=True)]


def name_words(name: str) -> list[str]:
    """
    >>> name_words("avgUnitPrice_usd")
    ['avg', 'unit', 'price', 'usd']
    """
    return lookup_keys([_HUMPS.sub(" ", name)])[0].split()


def naming_of(column: Column, words: list[QuestionWord]) -> Naming:
    """The run of the question's words that has most of the name. "pop" is in "population", and "name" in "fname"."""
    names = dict.fromkeys([column.name, _UNIT_IN_BRACKETS.sub("", column.name)])
    return max((_naming_of(name, words) for name in names), key=lambda naming: naming.share)


def _naming_of(name: str, words: list[QuestionWord]) -> Naming:
    parts = name_words(name)
    parts = [part for part in parts if stem(part)] or parts
    stems = [stem(part) or part for part in parts]

    def parts_named(word: QuestionWord) -> dict[int, float]:
        found = {}
        for index, part in enumerate(parts):
            is_abbreviated = word.stem and len(part) >= SHORTEST_PREFIX and word.key.startswith(part)
            if word.key == part or word.stem == stems[index]:
                found[index] = 1.0
            elif is_abbreviated or (len(word.stem) > SHORTEST_PREFIX and word.stem in part) or implies(word.key, part):
                found[index] = _HINTED
        return found

    named = [(at, found) for at, word in enumerate(words) if (found := parts_named(word))]
    best = Naming([], 0.0)
    for first, (start, _) in enumerate(named):
        weights: dict[int, float] = {}
        run = []
        for at, found in named[first:]:
            if at <= start + len(parts) + 1 and found.keys() - weights.keys():
                weights = found | weights
                run.append(words[at])
        if (share := sum(weights.values()) / len(parts)) > best.share:
            best = Naming(run, share)
    return best
