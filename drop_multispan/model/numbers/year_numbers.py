"""Which numbers can be years."""

import regex

# Prose can tell of any century. In a table or a heading, a number before 1800 is more likely an amount.
ANY_YEAR = r"(?:1\d{3}|20\d\d)"
RECENT_YEAR = r"(?:18|19|20)\d\d"

_RECENT = regex.compile(RECENT_YEAR)
_ANY = regex.compile(ANY_YEAR)
_NAMED = regex.compile(
    rf"(?<![\d.,$])(?P<year>{RECENT_YEAR})(?![\d%]|[.,]\d)|\b(?:FY?|fy|[Ff]iscal |Q[1-4] ?)['’]?(?P<short>\d\d)\b"
)
_SPAN_OF_YEARS = regex.compile(rf"(?P<first>{RECENT_YEAR})\s?(?:[-–—/]|to)\s?(?P<last>{RECENT_YEAR}|\d\d)\b")
_CENTURY = 2000  # of a year with two digits, as in "FY19"


def is_year(written: str, recent: bool = True) -> bool:
    return bool((_RECENT if recent else _ANY).fullmatch(written))


def years_named(text: str) -> list[int]:
    """
    >>> years_named("From FY19 to 2021, with $2000 more")
    [2019, 2021]
    """
    return [int(match["year"] or _CENTURY + int(match["short"])) for match in _NAMED.finditer(text)]


def years_covered(text: str) -> set[int]:
    """As `years_named`, with all those of a span such as "2018/19" or "2015-2020"."""
    years = set(years_named(text))
    for span in _SPAN_OF_YEARS.finditer(text):
        first = int(span["first"])
        last = int(span["first"][: -len(span["last"])] + span["last"])
        years.update(range(first, last + 1))
    return years
