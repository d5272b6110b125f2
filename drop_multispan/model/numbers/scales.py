"""The scales that an amount can have, their spellings, and the notes that declare one, such as "in thousands"."""

from decimal import Decimal
from typing import NamedTuple

import regex

from .signs import CURRENCY_CODE

# The scales that an answer can have, and what a value in each is multiplied by. Trained weights follow this order.
SCALES = {
    "": Decimal(1),
    "thousand": Decimal(10**3),
    "million": Decimal(10**6),
    "billion": Decimal(10**9),
    "percent": Decimal("0.01"),
}
MULTIPLES = ("billion", "million", "thousand")

_SHORT_SCALES = {
    "thousand": ["k"],
    "million": ["m", "mm", "mn", "mln", "mil", "mio"],
    "billion": ["b", "bn", "bln", "bil"],
    "trillion": ["t", "tn", "trn"],
}
SCALE_IN_FULL = {short: word for word, shorts in _SHORT_SCALES.items() for short in shorts}
PERCENT_SIGN = r"(?:[%％]|(?i:per\s*+cent|pct)\b)"

_IN_FULL = "|".join(MULTIPLES)
_IN_SHORT = "|".join(short for short, word in SCALE_IN_FULL.items() if word in MULTIPLES)
SCALE_SPELLING = f"(?:{_IN_FULL}|{_IN_SHORT})"
_MONEY_SIGN = rf"(?:\p{{Sc}}|\b(?>(?-i:{CURRENCY_CODE})))"  # whole: "RMB" is not "RM" in billions
_MONEY_WORD = (
    "dollar|euro|pound|sterling|yen|yuan|renminbi|Korean won|rupee|rupiah|ringgit|baht|peso|reais|soles|franc|krona"
    "|krone|kronor|kroner|zloty|forint|koruna|lira|ruble|rouble|shekel|dirham|riyal|dinar|rand|naira|shilling"
)
_WHOSE = r"(?:(?-i:\p{Lu})[\w.]*\s+)?(?:[\w.]+\s+)?"  # "Hong Kong" or "constant"
_MONEY_OR_SHARES = rf"(?:{_WHOSE}(?:(?:{_MONEY_WORD})s?|shares|units)\b|(?:US)?{_MONEY_SIGN}(?!\w))"
_NOTE = regex.compile(
    rf"(?:\bin\s+(?:{_MONEY_SIGN}\s*)?|\(\s*|{_MONEY_SIGN}\s*)(?P<word>{_IN_FULL})s?\b"
    rf"|\b(?P<word>{_IN_FULL})s\s+of\s+{_MONEY_OR_SHARES}"
    rf"|(?<=(?:^|[|\t\n]) ?)(?P<word>{_IN_FULL})s(?= ?(?:$|[|\t\n]|, except))"
    rf"|(?:{_MONEY_SIGN}\s?['’]?|\((?!mm\)))(?P<word>{_IN_SHORT})\b(?<!\(\w)"
    rf"|(?:{_MONEY_SIGN}\s?|(?<![\d,.])['’(]\s?)['’]?(?P<zeros>000)s?(?![,.]?\d)",
    regex.I,
)
SPEAKS_FOR_ALL = regex.compile(r"\b(?:all|tabular)\b|\bunless\b|\btables\b", regex.I)  # in the line of a note
POINTS_AT_A_TABLE = regex.compile(r"\b(?:tables?|as follows|the following|below)\b|:\s*$", regex.I)
_ABOUT_FIGURES = regex.compile(
    rf"\b(?:amounts|figures|numbers|values|dollars in (?:{_IN_FULL})s|stated|expressed|shown|presented|reported in)\b",
    regex.I,
)
_OWN_FIGURE = regex.compile(r"\d[.,]\d|\p{Sc}\s?\d|\b(?:is|are|was|were|to)\s\d")


class ScaleNote(NamedTuple):
    """The words at `[start:end]` say that other numbers are in this scale."""

    scale: str
    start: int
    end: int


def find_scale_notes(text: str) -> list[ScaleNote]:
    """
    >>> [note.scale for note in find_scale_notes("Sales ($'000), and debt in millions")]
    ['thousand', 'million']
    """
    notes = []
    for match in _NOTE.finditer(text):
        word = "thousand" if match["zeros"] else match["word"].lower()
        notes.append(ScaleNote(SCALE_IN_FULL.get(word, word), *match.span()))
    return notes


def declares_scale(line: str) -> bool:
    """Whether a title or a sentence is there to give other numbers their scale, and not its own.

    >>> declares_scale("All amounts are in thousands."), declares_scale("In the end it cost millions of euros.")
    (True, False)
    >>> declares_scale("Sales by region (in billions)."), declares_scale("Orders (in billions) were 1.4 and 1.2.")
    (True, False)
    """
    notes = find_scale_notes(line)
    if not notes:
        return False
    if not line.endswith(".") or notes[0].start <= 1 or POINTS_AT_A_TABLE.search(line):
        return True
    before = line[: notes[0].start + 1]
    is_set_off = before.rfind("(") > before.rfind(")") or before[:-1].rstrip().endswith(",")
    return bool(is_set_off or _ABOUT_FIGURES.search(line)) and not _OWN_FIGURE.search(line, notes[0].end)
