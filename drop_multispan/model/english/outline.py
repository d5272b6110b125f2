"""A rough outline of English text, by rules: sentences, clauses, word stems, and what each number measures."""

from collections import Counter, defaultdict
from functools import lru_cache

import numpy as np
import regex

from ..text.tokenized_text import Text, per_text
from .dates import Date, find_dates

PERCENT, YEAR, DAY, MONEY, SCORE, ORDINAL, PLAIN = MEASURES = ("%", "<year>", "<day>", "$", "<score>", "<nth>", "<>")

_FUNCTION_WORDS = """a an the of in on at to for from by with as and or but not no is are was were be been being do does
did has have had it its this that these those there their they he she his her him them s t n who whom whose which what
when where how many much more than then also into after before between during while would will all any each"""
_STOP = frozenset(_FUNCTION_WORDS.split())
_ALIASES = {"td": "touchdown", "tds": "touchdown", "yd": "yard", "yds": "yard", "yarder": "yard", "ran": "run"}
_ALIASES |= {"%": PERCENT, "percent": PERCENT, "percentage": PERCENT, "percentages": PERCENT}
_SUFFIX = regex.compile(r"(?<=\p{L}{3})(?:ies|ing|ed|es|(?<!s)s|e|y)$")
_CLAUSE_STARTS = frozenset([",", ";", "and", "but", "while", "yet", "whereas", "followed", "、"])
_ABBREVIATIONS = frozenset(["mr", "mrs", "dr", "st", "jr", "vs", "no", "lt", "gen", "col", "mt"])
_SCORE = regex.compile(r"(?<![\d.,])\d\d?[-–]\d\d?(?![\d%]|[.,]\d)")


@lru_cache(maxsize=1 << 16)
def stem(key: str) -> str:
    """Equal for most forms of a word; empty for punctuation and for words that say little."""
    key = _ALIASES.get(key, key)
    if key in _STOP or not (key == PERCENT or key[-1:].isalnum()):
        return ""
    return key if key[0].isdigit() else _SUFFIX.sub("", key)[:7]


class Outline:
    """`stems`, `sentence` and `clause` have an item for each word; `word` has one for each token."""

    def __init__(self, text: Text) -> None:
        keys, spans = text.words.keys, text.words.spans
        self.stems = [stem(key) for key in keys]
        opens = [index > 0 and _ends_sentence(text, index - 1) for index in range(len(keys))]
        # One more item than there are words, so that a text with none can still be indexed.
        self.sentence = np.cumsum([*opens, False])
        self.clause = np.cumsum([*(new or key in _CLAUSE_STARTS for new, key in zip(opens, keys, strict=True)), False])
        self.word = np.minimum(text.word_spans[:, 1].searchsorted(text.starts, "right"), len(spans))
        places = defaultdict(list)
        for index, word in enumerate(self.stems):
            places[word].append(index)
        self.places = {word: indices for word, indices in places.items() if word}


@per_text
def outline(text: Text) -> Outline:
    return Outline(text)


@per_text
def dates(text: Text) -> list[Date]:
    return find_dates(text.string)


@per_text
def measures(text: Text) -> dict[int, str]:
    """For each numeral, by its anchor: one of `MEASURES`, or the stem of a unit that the text uses more than once."""
    string, keys = text.string, text.words.keys
    days = {date.anchor for date in dates(text) if date.day}
    scores = {at for match in _SCORE.finditer(string) for at in range(*match.span())}
    following = text.word_spans[:, 0].searchsorted([numeral.end for numeral in text.numerals]).tolist()
    found = {}
    for (value, start, end, anchor, *_), after in zip(text.numerals, following, strict=True):
        words = [key for key in keys[after : after + 2] if key != "-"]
        unit = PERCENT if words == ["per", "cent"] else stem(words[0]) if words else ""
        if unit == PERCENT:
            found[anchor] = PERCENT
        elif start and string[start - 1] in "$£€¥":
            found[anchor] = MONEY
        elif anchor in days:
            found[anchor] = DAY
        elif 1000 <= value <= 2100 and end - start <= 4 and string[start:end].isdigit():
            found[anchor] = YEAR
        elif anchor in scores and unit != "yard":
            found[anchor] = SCORE
        elif string[end : end + 2] in ("st", "nd", "rd", "th"):
            found[anchor] = ORDINAL
        else:
            found[anchor] = unit or PLAIN
    counts = Counter(found.values())
    return {anchor: unit if unit in MEASURES or counts[unit] > 1 else PLAIN for anchor, unit in found.items()}


def _ends_sentence(text: Text, index: int) -> bool:
    keys = text.words.keys
    if keys[index] not in (".", "!", "?", "。"):
        return False
    before = keys[index - 1] if index else ""
    initial = len(before) == 1 and before.isascii() and before.isalpha()
    return not (initial or before in _ABBREVIATIONS or text.string[text.words.spans[index + 1][0]].islower())
