"""Numbers in digits, without their sign or scale: digit grouping, decimal marks, fractions and powers of ten."""

import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import regex

from .months import MONTHS
from .number_words import AND_A_FRACTION, WORD_JOINT, fraction_value, spoken_fraction
from .signs import ending_with, has_currency

MAX_DIGITS = 24  # a longer run of digits is an identifier, and would not be exact in decimal arithmetic

# A full-width comma or point is part of a number only among full-width digits.
_IN_THREES = r"\d{1,3}(?:(?:[,'’]|，(?<=[０-９].))\d{3})+(?!\d)"
_IN_LAKHS = r"\d\d?(?:,\d\d){1,9},\d{3}(?!\d)"
_DECIMALS = r"(?:\.|．(?<=[０-９].))\d+"
DIGITS = rf"(?:{_IN_THREES}|{_IN_LAKHS}|\d+)(?:{_DECIMALS})?|\.(?<![\w.)].)\d+"  # with a decimal point, if any

_SPACE_GROUPED = r"[1-9]\d{0,2}(?:\p{Zs}\d{3}(?!\d|,\d{3})){1,7}(?:[.,]\d+)?"
_DOT_GROUPED = r"[1-9]\d{0,2}(?:(?:\.\d{3}){2,7}(?:,\d+)?|\.\d{3},\d\d?)(?![.,]?\d)"
_DECIMAL_COMMA = r"(?:0,\d++|\d++,\d\d?)(?![.,]?\d)"
_VULGAR_FRACTION = r"[¼-¾⅐-⅞]"
_FIGURE = regex.compile(
    rf"(?=[\d¼-¾⅐-⅞]|\.\d)(?<!\d\.?)(?:(?P<date>\d\d?\.\d\d?\.[12]\d{{3}}|[12]\d{{3}}\.\d\d\.\d\d)(?!\.?\d)"
    rf"|(?P<spaced>{_SPACE_GROUPED})|(?P<dotted>{_DOT_GROUPED})|(?P<comma>{_DECIMAL_COMMA})"
    rf"|{DIGITS}|(?P<vulgar>{_VULGAR_FRACTION}))"
)
_PLAIN_FIGURE = regex.compile(DIGITS)
_DIGIT_RUN = regex.compile(r"\d+")
_GROUP_MARKS = regex.compile(r"[,，'’\p{Zs}]")
# In "B52" the digits are part of a name. In "dollars2,597" only a space is missing.
_IN_NAME = regex.compile(r"(?<=[\p{Lu}\p{Ll}])(?!(?<=\p{Ll}{4})\d{1,3},\d{3})")

# What shows that digits with a space or a comma between them are one number, or two.
_MONTH_NAME = "|".join([*MONTHS, *(rf"{name[:3]}\.?" for name in MONTHS), r"Sept\.?"])
_LABEL_BEFORE = ending_with(
    rf"(?:\b(?:{_MONTH_NAME})"
    r"|\b(?i:week|game|day|round|page|chapter|table|note|item|route|no\.|aged?))\s+|[#/]|\d:"
)
_SCORE_BEFORE = ending_with(r"(?<![\d\s]\d\d|\d\s\d)\d[-–]")
_ROW_BEFORE = ending_with(r"(?<!\d|\b\d\d?\p{Zs}(?=\d{3}))\d{1,3}\p{Zs}")
_ROW_AFTER = regex.compile(r"\p{Zs}(?!\d\d?\p{Zs}\d{3})\d{1,3}(?!\d)")
_COMPOUND_AFTER = regex.compile(r"-\p{L}|(?!(?:[kc]?m|kg|k|t|ha|bn|ft|kr)[2²]?\b)\p{Ll}")
_GROUP_FROM_ZERO = regex.compile(r"\p{Zs}0")
_COLUMNS = regex.compile(r"\d{3}(?: \d{3})+(?= *+(?:[\r\n\t|]|\Z)| \p{Lu}\p{Ll})")
_WORD_BEFORE = ending_with(r"\p{L}(?<!\b(?:is|are|was|were|of|to|at|by|about)) +")
_MEASURE_AFTER = regex.compile(r"\s*+(?:%|\p{Sc}|(?:per\s*cent|thousand|[mb]illion|bn|k?m|kg)\b)")
_LIST_BEFORE = ending_with(r"\d,")
_LIST_AFTER = regex.compile(r",?\s+(?:and|or|&)\s+\d++(?!,\d)|,\s+\d++(?!,\d)")
_LONGEST_BEFORE_COMMA = 3  # digits; "1914,15" is two years

_SLASHED = r"(?P<above>\d\d?)[/⁄](?P<below>[2-68]|10|16|32|64)(?![\d/]|[.,]\d)"
_FRACTION_AFTER = regex.compile(
    rf"\p{{Zs}}*+(?P<vulgar>{_VULGAR_FRACTION})|(?:\s++|-){_SLASHED}|(?P<spoken>{AND_A_FRACTION})"
)
# Without such a word, "3/4" is as likely to be a date, or three of four.
_LONE_FRACTION = regex.compile(
    rf"(?<![\d/]){_SLASHED}(?:(?<=⁄\d+)|(?=(?:\s+|-)(?:of|inch|mile|acre|cup|hour|pound|ounce)\b))"
)
_LONGEST_BEFORE_FRACTION = 3  # digits; a year has no fraction
_EXPONENT = r"(?P<exponent>[-−+]?\d{1,3}|⁻?[⁰¹²³⁴-⁹]{1,3})"
_POWER_AFTER = regex.compile(
    rf"(?:[eE](?=[-−+\d])|\s*+[×x*·]\s*+10(?:\^|\*\*|(?=[−⁻⁰¹²³⁴-⁹]))|(?P<of_ten>(?<=(?<![\d.,])10)\^))"
    rf"{_EXPONENT}(?!\w|\.\d)"
)
# One look that spares most numbers the three above.
_MAY_GO_ON = regex.compile(rf"[eE^/⁄]|(?:-|\s*+)(?:[\d×x*·¼-¾⅐-⅞]|and{WORD_JOINT}(?:a|one|three)\b)")


class Figure(NamedTuple):
    """Digits at `[start:end]`, and their value."""

    value: Decimal
    start: int
    end: int


def find_figures(text: str) -> Iterator[Figure]:
    """The numbers in digits, in order. Those in a name, such as "B52", are left out."""
    position = 0
    while match := _FIGURE.search(text, position):
        if match["date"]:
            for part in _DIGIT_RUN.finditer(text, *match.span()):
                yield Figure(Decimal(part[0]), *part.span())
            position = match.end()
            continue
        start, position = match.span()
        notation = match.lastgroup
        if _is_several_numbers(text, match) and (first := _PLAIN_FIGURE.match(text, start)):
            position, notation = first.end(), None
        value = _written_value(text[start:position], notation)
        if value is None or _is_in_name(text, start):
            continue
        figure = _with_fraction_or_power(text, Figure(value, start, position))
        position = figure.end
        if abs(figure.value.adjusted()) <= MAX_DIGITS:
            yield figure


def _is_in_name(text: str, start: int) -> bool:
    return bool(_IN_NAME.match(text, start)) and not has_currency(text, start)


def _written_value(written: str, notation: str | None) -> Decimal | None:
    if notation == "vulgar":
        return _vulgar_value(written)
    if notation == "dotted":
        written = written.replace(".", "")
    if notation in ("spaced", "dotted", "comma"):
        written = written.replace(",", ".")
    digits = written if written.isdecimal() else _GROUP_MARKS.sub("", written).replace("．", ".")
    return Decimal(digits) if len(digits) <= MAX_DIGITS else None


def _vulgar_value(character: str) -> Decimal:
    above, below = unicodedata.normalize("NFKD", character).split("⁄")
    return fraction_value(int(above), int(below))


def _is_several_numbers(text: str, match: regex.Match) -> bool:
    if match["spaced"]:
        return _spaces_divide(text, *match.span())
    if match["comma"]:
        return _comma_divides(text, *match.span())
    return False


def _spaces_divide(text: str, start: int, end: int) -> bool:
    """Whether this is like "May 5 300 men", "2 100-yard games" or a row of figures, and unlike "12 500 people"."""
    if _is_in_name(text, start):
        return True
    if _GROUP_FROM_ZERO.search(text, start, end):
        return False
    if _LABEL_BEFORE.match(text, 0, start) or _SCORE_BEFORE.match(text, 0, start) or _COMPOUND_AFTER.match(text, end):
        return True
    if _ROW_BEFORE.match(text, 0, start) or _ROW_AFTER.match(text, end):
        return True
    ends_labelled_line = _COLUMNS.match(text, start) and _WORD_BEFORE.match(text, 0, start)
    return bool(ends_labelled_line) and not has_currency(text, start)


def _comma_divides(text: str, start: int, end: int) -> bool:
    """Whether this is like "1,2 and 3", and unlike "12,4%"."""
    if _LIST_BEFORE.match(text, 0, start) or _is_in_name(text, start):
        return True
    if _MEASURE_AFTER.match(text, end) or has_currency(text, start):
        return False
    if text.index(",", start) - start > _LONGEST_BEFORE_COMMA:
        return True
    return bool(
        _LABEL_BEFORE.match(text, 0, start) or _SCORE_BEFORE.match(text, 0, start) or _LIST_AFTER.match(text, end)
    )


def _with_fraction_or_power(text: str, figure: Figure) -> Figure:
    """The figure with what completes it: "2 1/4", "2 and a half", "1/4 of", "4.5e6" or "3 × 10^5"."""
    value, start, end = figure
    if not _MAY_GO_ON.match(text, end):
        return figure
    if power := _POWER_AFTER.match(text, end):
        exponent = int(unicodedata.normalize("NFKC", power["exponent"]).replace("−", "-"))
        factor = Decimal(1) if power["of_ten"] else value
        return Figure(factor * Decimal(10) ** exponent, start, power.end())
    if (fraction := _LONE_FRACTION.match(text, start)) and (part := _proper_fraction(fraction)):
        return Figure(part, start, fraction.end())
    if fraction := _FRACTION_AFTER.match(text, end):
        if fraction["vulgar"]:
            return Figure(value + _vulgar_value(fraction["vulgar"]), start, fraction.end())
        part = spoken_fraction(fraction["spoken"]) if fraction["spoken"] else _proper_fraction(fraction)
        if part and text[start:end].isdecimal() and end - start <= _LONGEST_BEFORE_FRACTION:
            return Figure(value + part, start, fraction.end())
    return figure


def _proper_fraction(match: regex.Match) -> Decimal | None:
    above, below = int(match["above"]), int(match["below"])
    return fraction_value(above, below) if above < below else None
