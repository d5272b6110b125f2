"""Finding dates in English text, and the year of those that leave it out."""

import calendar
import datetime
from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import regex

from ..numbers.months import MONTHS
from .years import Year, Years

_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}
_ALSO_VERBS = ("may", "march", "mar")
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_DAY_NUMBERS = {word: number for number, word in enumerate(_ORDINALS.split(), 1)}
_DAY_NUMBERS |= {f"twenty {word}": 20 + number for word, number in _DAY_NUMBERS.items() if number < 10}
_DAY_NUMBERS |= {"thirtieth": 30, "thirty first": 31}

# The parts of a date.
_MONTH_NAME = rf"(?P<month>(?ai:{'|'.join(MONTHS)}|{'|'.join(_MONTH_NUMBERS)}|sept))(?!\p{{L}})"
_MONTH = rf"{_MONTH_NAME}(?:(?<=\b\p{{L}}{{3}}|(?i:sept))(?<!(?i:may))\s*+\.(?=\s*+\d))?"
_DAY_DIGITS = r"(?:3[01]|[12]\d|0?[1-9])"
_DAY = rf"(?P<day>{_DAY_DIGITS}(?ai:st|nd|rd|th)?)(?![\w%]|\.\d|,(?![12]\d{{3}}\b)\d)"
_DAYS = rf"{_DAY}(?:(?:\s*+[-–—/]\s*+|\s++(?:and|to|until)\s++(?:the\s++)?){_DAY})?"
_DAY_IN_WORDS = "(?P<day>(?ai:" + "|".join(_DAY_NUMBERS).replace(" ", r"(?:-|(?u:\s)++)") + r"))\b"
_FULL_YEAR = r"(?P<year>[12]\d{3})"
_EARLY_YEAR = r"(?P<year>[1-9]\d\d)(?=\s*+(?:[.,;)]|AD|$))"
_YEAR = rf"(?:\s*+,\s*+|\s++)(?:of\s++)?(?:{_FULL_YEAR}|{_EARLY_YEAR})(?![\w%]|[.,]\d)"
_ANY_YEAR = r"(?P<year>[12]\d{3}|\d\d)(?![\w%]|[.,/]\d)"

# The ways of writing one.
_DAY_FIRST = rf"{_DAYS}\s++(?:(?ai:day\s++)?(?ai:of)\s++)?{_MONTH}(?:{_YEAR})?"
_WORDS_FIRST = rf"{_DAY_IN_WORDS}\s++(?:day\s++)?(?ai:of)\s++{_MONTH}(?:{_YEAR})?"
_MONTH_FIRST = rf"{_MONTH}(?:\s++(?:the\s++)?(?:{_DAYS}|{_DAY_IN_WORDS}(?=\s*+(?:[,.;]|[12]\d{{3}}|$))))?(?:{_YEAR})?"
_JOINED_DAY_FIRST = rf"(?P<day>{_DAY_DIGITS})(?P<joint>[-/.]?){_MONTH_NAME}(?:(?P=joint){_ANY_YEAR}|(?<=-\p{{L}}+))"
_JOINED_MONTH_FIRST = rf"{_MONTH_NAME}-(?:(?P<day>{_DAY_DIGITS})-{_ANY_YEAR}|{_FULL_YEAR}\b)"
_YEAR_FIRST = rf"{_FULL_YEAR}(?P<joint>[-/.])(?P<month>1[0-2]|0?[1-9])(?P=joint)(?P<day>{_DAY_DIGITS})(?=\b|T\d)"
# Only slashes make a date of a short year: "4-6-10" is a team's record.
_ALL_DIGITS = (
    rf"(?<!/)(?P<one>{_DAY_DIGITS})(?P<joint>[-/.])(?P<other>{_DAY_DIGITS})(?P=joint)(?=(?<=/)|\d{{4}}){_ANY_YEAR}"
)
_DAY_ALONE = (
    r"(?<=\b(?:[Oo]n|[Bb]y|[Uu]ntil)\s+the\s+)(?P<day>(?:3[01]|[12]?\d)(?:st|nd|rd|th))"
    r"(?=\s*+[,.;]|\s++(?:the|he|they|it)\b)"
)
_DATE = regex.compile(
    rf"\b(?:(?=\d)(?<!\d[.,])(?:{_DAY_FIRST}|{_JOINED_DAY_FIRST}|{_YEAR_FIRST}|{_ALL_DIGITS}|{_DAY_ALONE})"
    rf"|(?=[JFMASONDjfmasond][aepucoAEPUCO][nbrylgptvcNBRYLGPTVC])(?:{_JOINED_MONTH_FIRST}|{_MONTH_FIRST})"
    rf"|(?=[fstenFSTEN][\p{{L}}\-]{{4,14}}+\s++(?:of|OF|Of|day|[fsten]\p{{L}}++\s++of)\b){_WORDS_FIRST})"
)
_IN_DIGITS = regex.compile(rf"\b(?=\d)(?<!\d[.,]){_ALL_DIGITS}")
_FIRST_SHORT_YEAR = 1969  # "69" is 1969 and "68" is 2068, as in POSIX
_LEAP_YEAR = 2000

_BETWEEN_EVENTS = regex.compile(r"[.!?]\s+\p{Lu}|;|,\s++(?:and|but)\s++(?!\d|on\s)")
_RANGE_JOINT = regex.compile(r"\s*+(?:[-–—]|to|until|till|through)\s*+(?:the\s++)?")
_LOOKING_BACK = regex.compile(r"\b(?:after|since|following|had)\b")
_NEXT_YEAR = regex.compile(r"(?:next|following)\s+year|a\s+year\s+later")
_NEAR = 120  # characters within which a later year, or an earlier "the next year", can belong to a date
_NEXT_YEAR_REACH = 25  # characters after a date in which "of the next year" is looked for
_NEW_YEAR_MONTHS = 6  # a story that seems to go back by this many months has passed a new year


class Date(NamedTuple):
    """A date at `[start:end]`; 0 for a part that is unknown. `year_at` is where its year stands, if elsewhere.

    `past_new_year` marks the end of "19 December to 26 January" in a text that names no year. In a `guessed` date,
    such as "03/05/2020", nothing showed which part is the day.
    """

    year: int
    month: int
    day: int
    start: int
    end: int
    anchor: int
    year_at: tuple[int, int] | None = None
    past_new_year: bool = False
    guessed: bool = False

    @property
    def ordinal(self) -> int:
        """Days since the calendar's start. An unknown year counts as a common one."""
        year = self.year or (2 if self.past_new_year else 1)
        return datetime.date(year, self.month, 1).toordinal() + self.day - 1

    def spelled(self, day: bool = True, year: bool = True) -> str:
        """As DROP writes dates: "7 May 1945"."""
        parts = (self.day if day else 0, MONTHS[self.month - 1], self.year if year else 0)
        return " ".join(str(part) for part in parts if part)


def find_dates(text: str, day_first_at: Callable[[int], bool | None] = lambda character: None) -> list[Date]:
    """The dates that name a month or a day, in order. `day_first_at` gives the order at a place, if that is known.

    >>> [date.spelled() for date in find_dates("7-9 May, then 23/06/1945")]
    ['7 May 1945', '9 May 1945', '23 June 1945']
    """
    matches = [match for match in _DATE.finditer(text) if _is_meant_as_date(match)]
    if not matches:
        return []
    years = Years(text)
    shown, likely = shown_day_first(text), _names_day_first(matches)
    dates: list[Date] = []
    for match in matches:
        previous = dates[-1] if dates else None
        if match["one"]:
            known = day_first_at(match.start())
            found = _in_digits(match, shown if known is None else known, likely)
        else:
            found = _as_written(match, previous, years)
        if found and not found[0].year:
            year, year_at = _year_from_context(text, found[0], previous, years.found)
            found = [date._replace(year=year, year_at=year_at) for date in found]
        dates += found
    _count_back_from_later_years(text, dates)
    _mark_new_years(text, dates)
    return dates


def parse_date(answer: str) -> Date | None:
    """The date that an answer is, if it is one and no more.

    >>> parse_date("may 7, 1945").spelled()
    '7 May 1945'
    """
    if answer.islower() or answer.isupper():
        answer = answer.title()
    dates = find_dates(answer)
    if len(dates) == 1 and answer[dates[0].start : dates[0].end] == answer.strip(" ."):
        return dates[0]
    return None


def _is_meant_as_date(match: regex.Match) -> bool:
    """A month that is not capitalised as a name needs more of a date around it: "they may march 12 miles"."""
    month = match["month"]
    if not month or month.isdigit() or month.istitle() or len(match["year"] or "") == len("1945"):
        return True
    if match["joint"] and match["year"]:
        return True
    return bool(match["day"]) and month not in _ALSO_VERBS


def shown_day_first(text: str) -> bool | None:
    """The order of most of the dates in digits that show one by a part above 12; None if there is no such order."""
    in_digits = list(_IN_DIGITS.finditer(text))
    day_first = sum(1 for match in in_digits if int(match["one"]) > len(MONTHS))
    month_first = sum(1 for match in in_digits if int(match["other"]) > len(MONTHS))
    return None if day_first == month_first else day_first > month_first


def _names_day_first(matches: list[regex.Match]) -> bool | None:
    """The order of most of the dates with a month's name."""
    named = [match for match in matches if match["day"] and (match["month"] or "").isalpha()]
    day_first = sum(1 for match in named if match.start("day") < match.start("month"))
    return None if 2 * day_first == len(named) else 2 * day_first > len(named)


def _in_digits(match: regex.Match, day_first: bool | None, likely: bool | None) -> list[Date]:
    """The date of "03/05/2020", unless the calendar has no such day."""
    one, other, guessed = int(match["one"]), int(match["other"]), False
    if max(one, other) > len(MONTHS):
        day_first = one > len(MONTHS)
    elif day_first is None:
        day_first, guessed = match["joint"] == "." if likely is None else likely, one != other
    day_part, month_part = ("one", "other") if day_first else ("other", "one")
    day, month = int(match[day_part]), int(match[month_part])
    if month > len(MONTHS) or day > calendar.monthrange(_LEAP_YEAR, month)[1]:
        return []
    start, end = match.span()
    return [Date(_year_number(match["year"]), month, day, start, end, match.start(day_part), guessed=guessed)]


def _as_written(match: regex.Match, previous: Date | None, years: Years) -> list[Date]:
    """A date for each day that is named, with the year 0 if none is."""
    if match["month"]:
        month = _MONTH_NUMBERS.get(match["month"][:3].lower()) or int(match["month"])
    elif previous:
        month = previous.month
    else:
        return []
    start, end = match.span()
    year = _year_number(match["year"]) if match["year"] else 0
    if year and (match.start("year") in years.counts):
        year = 0
        end = max(match.end("month"), match.end("day"))
    if not match["day"]:
        return [Date(year, month, 0, start, end, anchor=start)]
    days = zip(match.captures("day"), match.starts("day"), strict=True)
    return [Date(year, month, _day_number(day), start, end, anchor) for day, anchor in days]


def _day_number(written: str) -> int:
    written = " ".join(written.lower().replace("-", " ").split())
    return _DAY_NUMBERS.get(written) or int(written.rstrip("stndrh"))


def _year_number(written: str) -> int:
    if len(written) > len("45"):
        return int(written)
    return _FIRST_SHORT_YEAR + (int(written) - _FIRST_SHORT_YEAR) % 100


def _year_from_context(
    text: str, date: Date, previous: Date | None, years: list[Year]
) -> tuple[int, tuple[int, int] | None]:
    """The last year of the date's clause so far, or else its next, or else the last of the text so far."""
    place = bisect_left(years, date.start, key=lambda year: year.start)
    before = years[place - 1] if place else None
    after = years[place] if place < len(years) else None
    if after:
        is_nearer = not before or (
            _one_event(text, date.end, after.start) and not _one_event(text, before.end, date.start)
        )
        if is_nearer:
            return after.value, (after.start, after.end)
    if not before:
        return 0, None

    # A story that goes from December to January, or says "the next year", has moved on without naming the year.
    year, moved_on = before.value, False
    if previous and previous.year and previous.end >= before.end:
        year, moved_on = previous.year, _passes_new_year(text, previous, date)
    since = max(previous.end if previous else 0, before.end, date.start - _NEAR)
    if moved_on or _NEXT_YEAR.search(text, since, date.end + _NEXT_YEAR_REACH):
        year += 1
    return min(year, datetime.MAXYEAR), (before.start, before.end)


def _one_event(text: str, start: int, end: int) -> bool:
    return end - start < _NEAR and not _BETWEEN_EVENTS.search(text, start, end + 1)


def _is_range(text: str, first: Date, second: Date) -> bool:
    return first.end <= second.start and bool(_RANGE_JOINT.fullmatch(text, first.end, second.start))


def _passes_new_year(text: str, first: Date, second: Date) -> bool:
    months_back = first.month - second.month
    return months_back >= _NEW_YEAR_MONTHS or (months_back > 0 and _is_range(text, first, second))


def _count_back_from_later_years(text: str, dates: list[Date]) -> None:
    """Correct the years that come from a later date: "19 December to 26 January 1972" starts in 1971."""
    for place in reversed(range(len(dates) - 1)):
        date, later = dates[place], dates[place + 1]
        if not date.year_at or date.year_at[0] < date.end:
            continue
        shares_year = later.year_at == date.year_at or later.start <= date.year_at[0] < later.end
        if not shares_year or not _one_event(text, date.end, later.start):
            continue
        year = later.year
        if _passes_new_year(text, date, later) and not _LOOKING_BACK.search(text, date.end, later.start):
            year -= 1
        dates[place] = date._replace(year=max(year, datetime.MINYEAR))


def _mark_new_years(text: str, dates: list[Date]) -> None:
    for place, (earlier, date) in enumerate(pairwise(dates), 1):
        if not date.year and earlier.month > date.month and _is_range(text, earlier, date):
            dates[place] = date._replace(past_new_year=True)
