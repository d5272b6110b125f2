"""A text as the search sees it: word stems, pairs of them, and dates in one spelling."""

import threading
import unicodedata
import zlib
from collections.abc import Iterable
from functools import cache
from itertools import groupby, pairwise
from typing import Any

import regex

from ..model.english.dates import Date, find_dates
from ..model.numbers.months import MONTHS
from .extra import library

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|\d+(?:[.,]\d+)*|\p{L}+")
_ACCENT = regex.compile(r"\p{Mn}")
_WHOLE_DATE = regex.compile(rf"\b\d\d? (?:{'|'.join(MONTHS)}) \d{{4}}\b")
_STOP_WORDS = frozenset(
    regex.findall(
        r"\w+",
        "a an and are as at be been by did do does for from had has have how in is it its many much of on or s that "
        "the their there this to was were what when where which who whom whose why with",
    )
)
_ONE_AT_A_TIME = threading.Lock()  # the stemmer keeps a state


def with_dates_spelled(text: str) -> str:
    """A date whose order of day and month is unknown is spelled both ways.

    >>> with_dates_spelled("Paid on 2015-12-25, due Dec. 31st, 2015")
    'Paid on 25 December 2015, due 31 December 2015'
    """
    pieces, done = [], 0
    for (start, end), dates in groupby(find_dates(text), lambda date: (date.start, date.end)):
        pieces += [text[done:start], " or ".join(spelling for date in dates for spelling in _spellings(date))]
        done = end
    return "".join([*pieces, text[done:]])


def _spellings(date: Date) -> list[str]:
    readings = [date, date._replace(day=date.month, month=date.day)] if date.guessed else [date]
    return [reading.spelled(year=date.year_at is None) for reading in readings]


def words_of(text: str) -> list[str]:
    """In lower case, without accents, thousands separators and the commonest words."""
    plain = text.lower() if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", text.casefold()))
    return [word.replace(",", "") for word in _WORD.findall(plain) if word not in _STOP_WORDS]


def stems_of(text: str) -> list[str]:
    words = words_of(text)
    with _ONE_AT_A_TIME:
        return _stemmer().stemWords(words)


def pairs_of(stems: list[str]) -> list[str]:
    return [f"{first} {second}" for first, second in pairwise(stems)]


def dates_of(spelled: str) -> list[str]:
    """The whole dates of a text from `with_dates_spelled`."""
    return _WHOLE_DATE.findall(spelled)


def numbered(terms: Iterable[str]) -> list[int]:
    """A term's number is the same in every file, so that each file is indexed alone."""
    return [zlib.crc32(term.encode()) for term in terms]


@cache
def _stemmer() -> Any:
    return library("Stemmer", "Searching documents").Stemmer("english")
