"""Splitting text into words, the same way for every tokenizer, and finding an answer among them."""

import unicodedata
from collections import defaultdict
from functools import cached_property, lru_cache

import regex

from ..numbers.digits import DIGITS
from ..numbers.signs import CURRENCY_CODE, SIGN

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]"
_ASCII_WORD = r"[A-Za-z]++(?![^\x00-/:-\x7f])"  # the usual case, which is quicker to match
_CODE_BEFORE_DIGITS = rf"(?=[A-Za-z]{{2,3}}\d){CURRENCY_CODE}(?=\d)"  # "RMB12,400" is two words
_NUMBER_WORD = rf"(?=\D?\.?\d)(?:{SIGN})?(?:\d{{1,3}},\d\d?(?=%)|{DIGITS}){_LETTER}*"
_FLAG = r"[\U0001F1E6-\U0001F1FF]{1,2}[\p{M}\u200d]*"  # for each flag of a run, \X would count all those before it
_OTHER_CHARACTER = r"(?![\s\p{C}])\X"
_WORD = regex.compile(rf"(?V1){_ASCII_WORD}|{_NUMBER_WORD}|{_CODE_BEFORE_DIGITS}|{_LETTER}+|{_FLAG}|{_OTHER_CHARACTER}")
_PUNCTUATION = regex.compile(r"[\p{P}\p{Sc}\p{Sm}\p{Sk}]")
_MARKS = regex.compile(r"\p{Mn}")
_ALIKE = str.maketrans("−–—‘’“”", "---''\"\"")
# Punctuation that belongs to the sentence around an answer, unlike the "%" of "5%" or the "++" of "C++".
_LOOSE = frozenset(".,;:!?-'\"。、「」")
_BRACKETS = {"(": ")", "[": "]"}

Range = tuple[int, int]  # the first item and the last, both included


class Words:
    """The words of a text. Punctuation and characters of unspaced scripts stand alone; a number stays whole."""

    def __init__(self, text: str) -> None:
        self.spans = [match.span() for match in _WORD.finditer(text)]
        if text.isascii():
            lowered = text.lower()
            self.keys = [lowered[start:end] for start, end in self.spans]
        else:
            self.keys = [_fold(text[start:end]) for start, end in self.spans]

    @cached_property
    def content(self) -> list[int]:
        """The words that are not punctuation."""
        return [index for index, key in enumerate(self.keys) if not _is_punctuation(key)]

    @cached_property
    def content_keys(self) -> list[str]:
        return [self.keys[index] for index in self.content]

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, key in enumerate(self.content_keys):
            places[key].append(place)
        return dict(places)

    def find(self, answer: "Words") -> list[Range]:
        """Where the answer occurs, ignoring case and accents; ignoring punctuation too, unless it occurs with it."""
        wanted = answer.content_keys
        if not wanted or wanted[0] not in self.keys:
            return []
        near = [
            (self.content[place], self.content[place + len(wanted) - 1])
            for place in self._places[wanted[0]]
            if self.content_keys[place : place + len(wanted)] == wanted
        ]
        first, last = answer.trim(0, len(answer.keys) - 1)
        before, after = answer.content[0] - first, last - answer.content[-1]
        whole = answer.keys[first : last + 1]
        exact = [(a - before, b + after) for a, b in near if self.keys[max(a - before, 0) : b + after + 1] == whole]
        return exact or near

    def is_loose(self, first: int, last: int) -> bool:
        """Whether the range holds only the sentence's punctuation and brackets."""
        return all(key in _LOOSE or key in "()[]" for key in self.keys[first : last + 1])

    def trim(self, first: int, last: int) -> Range:
        """The range without the sentence's punctuation and unpaired brackets at its ends."""
        keys = self.keys
        while first < last:
            inside = keys[first : last + 1]
            if keys[first] in _LOOSE or (keys[first] in _BRACKETS and _BRACKETS[keys[first]] not in inside[:-1]):
                first += 1
            elif keys[last] in _LOOSE or any(keys[last] == b and a not in inside for a, b in _BRACKETS.items()):
                last -= 1
            else:
                break
        return first, last


@lru_cache(maxsize=1 << 16)
def _fold(word: str) -> str:
    return _MARKS.sub("", unicodedata.normalize("NFKD", word.casefold())).translate(_ALIKE)


@lru_cache(maxsize=1 << 16)
def _is_punctuation(key: str) -> bool:
    return not _PUNCTUATION.sub("", key)


def answer_key(string: str) -> tuple[str, ...]:
    """Equal for two spellings of one answer."""
    words = Words(string)
    first, last = words.trim(0, len(words.keys) - 1)
    return tuple(words.keys[first : last + 1])
