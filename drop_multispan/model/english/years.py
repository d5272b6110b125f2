"""Telling years from counts of the same size: "in 1500", but "1500 soldiers" and "1500 Mill Road"."""

from functools import cached_property
from typing import NamedTuple

import regex

from ..numbers.signs import ending_with
from ..numbers.year_numbers import ANY_YEAR

_FOUR_DIGITS = regex.compile(rf"{ANY_YEAR}(?<!(?:[\w$£€]|\d\.|\d{{3}},)\d{{4}})(?![\w%]|[.,]\d)")
_PEOPLE = r"men|women|children|people|soldiers|troops|infantry|cavalry|horsemen|civilians|prisoners|employees|workers"
_NOT_PLURAL = r"was|has|does|its|hers|always|towards|onwards|afterwards|besides|perhaps|whereas|series|sees|marks"
PLURAL_NOUN = rf"(?:(?P<people>{_PEOPLE})|(?!(?:{_NOT_PLURAL})\b)[a-z]{{2,20}}[^\Wsui]s)\b"
_THINGS_AFTER = regex.compile(rf"\s++(?:\p{{L}}{{4,20}}\s++(?={_PEOPLE}))?(?P<noun>{PLURAL_NOUN})")
_THINGS_COUNTED = regex.compile(rf"\d(?<!\b{ANY_YEAR})\s++(?P<noun>{PLURAL_NOUN})")
_YEAR_WORD_BEFORE = ending_with(
    r"(?i:\b(?:in|since|until|till|during|before|after|by|the|its|their|his|her|our|fiscal|year|early|late|mid)\s+"
    r"|\b(?:spring|summer|autumn|fall|winter|end|start|beginning|as)\s+of\s+|['’]s\s+|[-–/])"
)
_COUNT_WORD_BEFORE = ending_with(
    r"(?i:\b(?:about|some|nearly|almost|approximately|roughly|only|more\s+than|least|another|had|has|have|were"
    r"|sold|made|built|bought|lost|sent|killed|employs|employed|produced|total\s+of)\s+)"
)
_DAY_AND_MONTH_BEFORE = ending_with(r"\b\d\d?(?:st|nd|rd|th)?\s+(?:of\s+)?\p{Lu}\p{L}+,\s*")
_DATE_OR_NAME_BEFORE = ending_with(r"(?:\b\d\d?(?:st|nd|rd|th)?\s*,?|\w\s+\p{Lu}\p{L}+\.?(?:\s+of)?)\s*")
_STREET_AFTER = regex.compile(
    r" (?:\p{Lu}[\p{L}.]*+ ){1,3}(?:Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Drive|Lane|Way|Parkway|Highway|Plaza)\b"
)
_NEXT_YEARS = 2  # "4 March, 1813 troops" is a date if the text's last year was this near
_SAME_ERA = 50  # and "March 4, 1813 troops", which has its comma anyway, if it was this near
_ROUND_COUNT = 100


class Year(NamedTuple):
    value: int
    start: int
    end: int


class Years:
    """The numbers of a text that look like years: `found` are those that are, and `counts` the starts of the rest."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.found: list[Year] = []
        self.counts: set[int] = set()
        for match in _FOUR_DIGITS.finditer(text):
            year = Year(int(match[0]), match.start(), match.end())
            if self._is_count(year):
                self.counts.add(year.start)
            else:
                self.found.append(year)

    @cached_property
    def _counted_nouns(self) -> set[str]:
        """The nouns that follow a number which is no year."""
        return {match["noun"] for match in _THINGS_COUNTED.finditer(self.text)}

    def _is_count(self, year: Year) -> bool:
        text = self.text
        if _STREET_AFTER.match(text, year.end) and not _YEAR_WORD_BEFORE.match(text, 0, year.start):
            return True
        things = _THINGS_AFTER.match(text, year.end)
        if not things or _YEAR_WORD_BEFORE.match(text, 0, year.start):
            return False
        leap = abs(year.value - self.found[-1].value) if self.found else None
        is_round = year.value % _ROUND_COUNT == 0
        if _DAY_AND_MONTH_BEFORE.match(text, 0, year.start):
            return is_round if leap is None else leap > _NEXT_YEARS
        if _DATE_OR_NAME_BEFORE.match(text, 0, year.start):
            return leap is not None and leap > _SAME_ERA and (is_round or bool(things["people"]))
        if is_round or things["people"] or _COUNT_WORD_BEFORE.match(text, 0, year.start):
            return True
        return things["noun"] in self._counted_nouns
