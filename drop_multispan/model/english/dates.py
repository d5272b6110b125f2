"""Finding dates in English text, and the year of those that leave it out."""

import datetime
from bisect import bisect_left
from typing import NamedTuple

import regex

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_NUMBER_OF = {name[:3]: number for number, name in enumerate(MONTHS, 1)}
_MONTH = (
    rf"(?P<month>{'|'.join(MONTHS)}|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)(?=\.? \d|\b)\b(?:\.(?= \d))?)"
)
_DAY = r"(?P<day>(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?)(?![\w%]|[.,]\d)"
_DAYS = rf"{_DAY}(?:(?: ?[-–—/] ?| (?:and|to|until) (?:the )?){_DAY})?"
_YEAR = r"(?:,? (?:of )?(?P<year>[12]\d{3}|[1-9]\d\d(?= ?(?:[.,;)]|AD|$)))(?![\w%]|[.,]\d))?"
_DATE = regex.compile(
    rf"\b(?=[\dJFMASOND])(?<!\d[.,])(?:{_DAYS} (?:of )?{_MONTH}(?!\p{{L}}){_YEAR}"
    rf"|{_MONTH}(?!\p{{L}})(?: (?:the )?{_DAYS})?{_YEAR}"
    r"|(?P<year>[12]\d{3})-(?P<month>0[1-9]|1[0-2])-(?P<day>[0-2]\d|3[01])\b"
    r"|(?<=\b(?:[Oo]n|[Bb]y|[Uu]ntil) the )(?P<day>(?:3[01]|[12]?\d)(?:st|nd|rd|th))(?= ?[,.;]| (?:the|he|they|it)\b))"
)
_LONE_YEAR = regex.compile(r"(?<![\w$£€]|\d[.,])(?:1\d{3}|20\d\d)(?![\w%]|[.,]\d)")
_BREAK = regex.compile(r"[.!?]\s+\p{Lu}|;|, (?:and|but) (?!\d|on )")  # between two events
_NEXT_YEAR = regex.compile(r"(?:next|following) year|a year later")
_NEAR = 120  # characters within which a later year or "the next year" can belong to a date


class Date(NamedTuple):
    """A date at `[start:end]`; 0 for a part that is unknown. `year_at` is where its year stands, if elsewhere."""

    year: int
    month: int
    day: int
    start: int
    end: int
    anchor: int
    year_at: tuple[int, int] | None = None

    @property
    def ordinal(self) -> int:
        """Days since the calendar's start. An unknown year counts as a common one."""
        return datetime.date(self.year or 1, self.month, 1).toordinal() + self.day - 1

    def spelled(self, day: bool = True, year: bool = True) -> str:
        """As DROP writes dates: "7 May 1945"."""
        parts = (self.day if day else 0, MONTHS[self.month - 1], self.year if year else 0)
        return " ".join(str(part) for part in parts if part)


def find_dates(text: str) -> list[Date]:
    """The dates that name a month or a day, in order. "7-9 May" gives two."""
    dates: list[Date] = []
    years: list[regex.Match] | None = None
    for match in _DATE.finditer(text):
        name = match["month"]
        if not name and not dates:
            continue
        month = dates[-1].month if not name else int(name) if name.isdigit() else _NUMBER_OF[name[:3]]
        year, year_at = int(match["year"] or 0), None
        if not year:
            years = list(_LONE_YEAR.finditer(text)) if years is None else years
            year, year_at = _year_from_context(text, match, month, years, dates[-1] if dates else None)
        days = [
            (int(day.rstrip("stndrh")), at) for day, at in zip(match.captures("day"), match.starts("day"), strict=True)
        ]
        dates += [
            Date(year, month, day, match.start(), match.end(), at, year_at) for day, at in days or [(0, match.start())]
        ]
    return dates


def parse_date(answer: str) -> Date | None:
    """The date that an answer is, if it is one and no more."""
    dates = find_dates(answer := answer.title() if answer.islower() or answer.isupper() else answer)
    return dates[0] if len(dates) == 1 and answer[dates[0].start : dates[0].end] == answer.strip(" .") else None


def _year_from_context(
    text: str, match: regex.Match, month: int, years: list[regex.Match], previous: Date | None
) -> tuple[int, tuple[int, int] | None]:
    """The last year of the date's clause so far, or else its next, or else the last of the text so far."""
    at = bisect_left(years, match.start(), key=lambda year: year.start())
    before, after = years[at - 1] if at else None, years[at] if at < len(years) else None

    def joined(start: int, end: int) -> bool:
        return end - start < _NEAR and not _BREAK.search(text, start, end + 1)

    if after and (not before or (joined(match.end(), after.start()) and not joined(before.end(), match.start()))):
        return int(after[0]), after.span()
    if not before:
        return 0, None
    # A narrative that goes from December to January, or says "the next year", has moved on without naming the year.
    carried = previous is not None and previous.year > 0 and previous.end >= before.end()
    year = previous.year if previous and carried else int(before[0])
    since = max(previous.end if previous else 0, before.end(), match.start() - _NEAR)
    wrapped = previous is not None and carried and month <= previous.month - 6
    return year + bool(wrapped or _NEXT_YEAR.search(text, since, match.end() + 25)), before.span()
