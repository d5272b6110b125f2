"""Reading a column's distinct cells as numbers or as dates, and the key by which a cell's words are looked up."""

import datetime
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import regex

from ..english.dates import find_dates, shown_day_first
from ..numbers.numerals import ERROR_VALUE, format_number, parse_amount
from ..numbers.scales import MULTIPLES
from ..tables.conventions import settle_conventions

_MISSING = frozenset(["", "-", "--", "–", "—", "?", ".", "..", "...", "n/a", "na", "n.a.", "nan", "null", "none"])
_LONGEST_VALUE = 40  # characters of a cell that is a number or a date
_CONVENTION_CELLS = 2000  # that are looked at for the decimal mark and the order of dates

# The usual numbers and dates. Python's own patterns are several times quicker at these than the general readers.
_PLAIN_DIGITS = re.compile(r"-?(?:[0-9]{1,18}(?:\.[0-9]{1,30})?|\.[0-9]{1,30})")
_USUAL_AMOUNT = re.compile(r"(-?)([$€£]?)((?:[1-9][0-9]{0,2}(?:,[0-9]{3}){1,5}|[0-9]{1,18})(?:\.[0-9]+)?)(%?)")
_WITH_EXPONENT = re.compile(r"-?[0-9](?:\.[0-9]+[eE][-+]?|[eE][-+])[0-9]{1,2}")
_ISO_DAY = re.compile(r"[12][0-9]{3}-[01][0-9]-[0-3][0-9]")
_ISO_MONTH = re.compile(r"(?:19|20)[0-9]{2}-(?:0[1-9]|1[0-2])")
_TIME_OF_DAY = re.compile(
    r"(?:T|,? +)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:\.[0-9]+)?)? ?([AaPp][Mm])? ?(?:Z|UTC|[-+][0-9:]{4,5})?$"
)

_WITH_UNIT = regex.compile(r"(?P<amount>.*\d) ?(?P<unit>°?\p{L}{1,12}(?:/\p{L}{1,3})?[²³]?|°)\.?")
_ORDINAL_UNITS = ("st", "nd", "rd", "th")
_CURRENCY_MARK = regex.compile(r"\p{Sc}|\b\p{Lu}{3}(?!\p{L})")
_NOT_OF_A_WORD = regex.compile(r"[^\p{L}\p{N}\p{M}\n]+")
_ACCENTS = regex.compile(r"(?<=[a-z])\p{Mn}+")
_ASCII_MARKS = {code: " " for code in range(128) if not chr(code).isalnum() and chr(code) != "\n"}


class CellNumber(NamedTuple):
    """`digits` is what `Decimal` takes. `unit` is like "%", "$" or "km", or empty. "2.5m" is `multiplied` out."""

    digits: str
    unit: str = ""
    multiplied: bool = False


def is_missing(cell: str) -> bool:
    """Whether a cell among numbers or dates only says that there is none."""
    return cell.lower() in _MISSING or bool(ERROR_VALUE.fullmatch(cell))


def are_plain_digits(cells: Sequence[str]) -> bool:
    return all(map(_PLAIN_DIGITS.fullmatch, filter(None, cells)))


def has_decimal_comma(cells: Sequence[str]) -> bool:
    return settle_conventions([[""], cells[:_CONVENTION_CELLS]]).decimal_comma


def read_cell_number(cell: str, decimal_comma: bool = False) -> CellNumber | None:
    """
    >>> read_cell_number("$(1,200.50)").digits, read_cell_number("12 km").unit, read_cell_number("Shop 2")
    ('-1200.5', 'km', None)
    """
    if not decimal_comma and (usual := _USUAL_AMOUNT.fullmatch(cell)):
        sign, currency, digits, percent = usual.groups()
        return CellNumber(sign + digits.replace(",", ""), currency + percent)
    if _WITH_EXPONENT.fullmatch(cell):
        return CellNumber(format_number(float(cell)))
    if len(cell) > _LONGEST_VALUE or not any(map(str.isdigit, cell)):
        return None
    unit, amount = "", parse_amount(cell, decimal_comma)
    if amount is None and (measured := _WITH_UNIT.fullmatch(cell)):
        unit, amount = measured["unit"].lower(), parse_amount(measured["amount"], decimal_comma)
        unit = "" if unit in _ORDINAL_UNITS else unit.removesuffix("s") or unit
    if amount is None:
        return None
    if currency := _CURRENCY_MARK.search(cell):
        unit = unit or currency[0]
    value = amount.value * amount.factor if amount.scale in MULTIPLES else amount.value
    return CellNumber(format_number(value), "%" if amount.scale == "percent" else unit, amount.scale in MULTIPLES)


def day_first_in(cells: Sequence[str]) -> bool | None:
    """The order that these dates show, if they do."""
    for start in range(0, len(cells), _CONVENTION_CELLS):
        if (shown := shown_day_first("\n".join(cells[start : start + _CONVENTION_CELLS]))) is not None:
            return shown
    return None


class DateReader:
    """Writes dates as "2020-03-05" or "2020-03-05 14:30:00". `guessed` is one whose order nothing showed."""

    def __init__(self, day_first: bool | None) -> None:
        self.day_first = day_first
        self.guessed: str | None = None
        self._days: dict[str, str | None] = {}

    def __call__(self, cell: str) -> str | None:
        time = _TIME_OF_DAY.search(cell) if ":" in cell and len(cell) <= _LONGEST_VALUE else None
        written = cell[: time.start()] if time else cell
        if written not in self._days:
            self._days[written] = self._day(written)
        day = self._days[written]
        if day is None or time is None:
            return day
        hour, minute, second, half = time.groups()
        hours = int(hour) % 12 + (12 if half.lower() == "pm" else 0) if half else int(hour)
        return f"{day} {hours:02}:{minute}:{second or '00'}"

    def _day(self, written: str) -> str | None:
        """A month alone stands for its first day."""
        if len(written) > _LONGEST_VALUE:
            return None
        try:
            if _ISO_DAY.fullmatch(written):
                return datetime.date.fromisoformat(written).isoformat()
            if _ISO_MONTH.fullmatch(written):
                return f"{written}-01"
            dates = find_dates(written, lambda character: self.day_first)
            if len(dates) != 1 or not dates[0].year or dates[0].end - dates[0].start < len(written.rstrip(".*")):
                return None
            if dates[0].guessed:
                self.guessed = self.guessed or written
            return datetime.date(dates[0].year, dates[0].month, dates[0].day or 1).isoformat()
        except ValueError:  # the calendar has no such day
            return None


def lookup_keys(texts: Sequence[str]) -> list[str]:
    """Each text's words, without case, accents or punctuation. The texts hold no line breaks.

    >>> lookup_keys(["south_asia", "São Paulo (SP)"])
    ['south asia', 'sao paulo sp']
    """
    joined = "\n".join(texts).casefold()
    if joined.isascii():
        joined = joined.translate(_ASCII_MARKS)
    else:
        joined = _NOT_OF_A_WORD.sub(" ", _ACCENTS.sub("", unicodedata.normalize("NFKD", joined)))
    while "  " in joined:
        joined = joined.replace("  ", " ")
    return [key.strip() for key in joined.split("\n")] if texts else []
