"""Numbers in English words: "twenty-one", "two hundred", "two and a half", "half a million"."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import regex

_ONES = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TEENS = ["ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SMALL_NUMBERS = {word: value for value, word in enumerate(["zero", *_ONES, *_TEENS])}
_SMALL_NUMBERS |= {word: 10 * tens for tens, word in enumerate(_TENS, 2)}
_GROUP_WORDS = {"dozen": 12, "hundred": 100}
_SCALE_WORDS = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
MULTIPLIERS = _GROUP_WORDS | _SCALE_WORDS | {"lakh": 10**5, "crore": 10**7}
_DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_FRACTION_PLACES = 5

WORD_JOINT = r"(?:[-‐‑]|\s++)"
_ONE_TO_NINE = rf"(?:{'|'.join(_ONES)})\b"
_SCALE_WORD = rf"(?:{'|'.join(_SCALE_WORDS)})\b"
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:{WORD_JOINT}{_ONE_TO_NINE})?|{'|'.join(_TEENS + _ONES)}|zero)\b"
_HUNDRED_AND = rf"hundred\b(?:\s++(?:and\s++)?(?>{_BELOW_100})(?!\s++hundred))?"
_BELOW_1000 = rf"(?:(?:{_BELOW_100}{WORD_JOINT}|a\s++)?(?:dozen\b|{_HUNDRED_AND})|{_BELOW_100})"
_AFTER_SCALE = rf"\s++{_BELOW_1000}|\s++and\s++(?>{_BELOW_100})(?!\s++(?:hundred|{_SCALE_WORD}))"
_WHOLE_NUMBER = rf"(?:{_BELOW_1000}|a(?=\s++{_SCALE_WORD}))(?:\s++{_SCALE_WORD}(?:{_AFTER_SCALE})?){{0,4}}"

_DENOMINATOR = rf"(?:{'|'.join(_DENOMINATORS)})"
AND_A_FRACTION = rf"{WORD_JOINT}and{WORD_JOINT}(?:(?:a|one){WORD_JOINT}(?:half|quarter)|three{WORD_JOINT}quarters)\b"
_POINT_DIGITS = rf"\s++point(?:\s++(?:{_ONE_TO_NINE}|zero\b)){{1,6}}(?!-)"
_PART_OF_MULTIPLIER = (
    rf"(?P<fraction>(?:(?:a|{_ONE_TO_NINE}){WORD_JOINT})?(?:half|quarters?)|(?:a|{_ONE_TO_NINE}){WORD_JOINT}thirds?)"
    rf"(?:{WORD_JOINT}of)?(?:{WORD_JOINT}a)?{WORD_JOINT}(?P<multiplier>{_SCALE_WORD}|dozen\b)"
)
# "Three quarters" may be those of a game or a year, and "one third" may go on with "down".
_FRACTION_ALONE = (
    rf"(?P<fraction>one-{_DENOMINATOR}\b|{_ONE_TO_NINE}-{_DENOMINATOR}s\b"
    rf"|{_ONE_TO_NINE}\s++(?!half|quarter){_DENOMINATOR}(?:s\b|(?=\s++of\b)))"
)
_ORDINAL_ENDING = r"-(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth)\b"
NUMBER_WORD = "|".join([*_SMALL_NUMBERS, *_GROUP_WORDS])
_FIRST_WORDS = frozenset([*_SMALL_NUMBERS, *_GROUP_WORDS, "a", "half", "quarter"])
# Looking up a few short words is much quicker than trying the whole pattern at each.
_SHORT_WORD = regex.compile(rf"\b(?:{'|'.join(sorted({word[:3] for word in _FIRST_WORDS - {'a'}}))}|a\b)[a-z]*+")
_IN_WORDS = regex.compile(
    rf"(?:{_PART_OF_MULTIPLIER}|{_FRACTION_ALONE}"
    rf"|(?>(?P<whole>{_WHOLE_NUMBER}))(?!{_ORDINAL_ENDING})"
    rf"(?:(?:(?P<fraction>{AND_A_FRACTION})|(?P<decimals>{_POINT_DIGITS}))(?:\s++(?P<multiplier>{_SCALE_WORD}))?)?)"
)
_LETTER_RUN = regex.compile(r"[a-z]+")


class Spoken(NamedTuple):
    """A number in words at `[start:end]`. Its first word other than "a" is at `anchor`.

    If it ends in a scale word, as "two million" does, `scale_word` is that word, and `value` includes it.
    """

    value: Decimal
    start: int
    end: int
    anchor: int
    scale_word: str


def find_spoken(text: str) -> Iterator[Spoken]:
    """The numbers in words, in order."""
    lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    read_to = 0
    for first in _SHORT_WORD.finditer(lowered):
        if first[0] not in _FIRST_WORDS or first.start() < read_to:
            continue
        match = _IN_WORDS.match(lowered, first.start())
        if not match:
            continue
        read_to = match.end()
        words = _LETTER_RUN.findall(match[0])
        anchor = lowered.index(words[1], match.start() + 1) if words[0] == "a" else match.start()
        scale_word = words[-1] if words[-1] in _SCALE_WORDS else ""
        yield Spoken(_spoken_value(match), match.start(), match.end(), anchor, scale_word)


def fraction_value(above: int, below: int) -> Decimal:
    return round(Decimal(above) / below, _FRACTION_PLACES)


def spoken_fraction(phrase: str) -> Decimal:
    """0.75 for "three quarters"; 0.5 for "and a half"."""
    *before, last = _LETTER_RUN.findall(phrase)
    above = _SMALL_NUMBERS.get(before[-1], 1) if before else 1
    return fraction_value(above, _DENOMINATORS[last.removesuffix("s")])


def _spoken_value(match: regex.Match) -> Decimal:
    words = _LETTER_RUN.findall(match["whole"] or "")
    value = Decimal(_whole_value(words))
    if match["fraction"]:
        # "A million and a half" has half a million more.
        unit = MULTIPLIERS.get(words[-1], 1) if words and words[-1] != "hundred" else 1
        value += spoken_fraction(match["fraction"]) * unit
    if match["decimals"]:
        _point, *digits = match["decimals"].split()
        value += Decimal("0." + "".join(str(_SMALL_NUMBERS[digit]) for digit in digits))
    return value * MULTIPLIERS.get(match["multiplier"], 1)


def _whole_value(words: list[str]) -> int:
    total = group = 0
    for word in words:
        if word in _SMALL_NUMBERS:
            group += _SMALL_NUMBERS[word]
        elif word in _GROUP_WORDS:
            group = (group or 1) * _GROUP_WORDS[word]
        elif word in _SCALE_WORDS and group:
            total += group * _SCALE_WORDS[word]
            group = 0
        elif word in _SCALE_WORDS:  # "a thousand", or the last word of "two thousand million"
            total = (total or 1) * _SCALE_WORDS[word]
    return total + group
