"""Finding, reading and printing numbers (section 4.1.2)."""

from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

import regex

from .digits import Figure, find_figures
from .number_words import MULTIPLIERS, Spoken, find_spoken
from .scales import PERCENT_SIGN, SCALE_IN_FULL, SCALES
from .signs import (
    CURRENCY,
    MINUS,
    footnote_offsets,
    has_currency,
    has_trailing_minus,
    may_be_negative,
    minus_sign_start,
    negative_brackets,
)
from .year_numbers import ANY_YEAR

_MULTIPLIER = rf"(?:-|\s*+)(?P<word>(?ai:{'|'.join(MULTIPLIERS)}|bn|bln|mn|mln|trn))(?![A-Za-z\d])"
_COUNTED_IN_MILLIONS = (
    r"people|users|customers|subscribers|viewers|shares|units|copies|tonnes|tons|dollars|euros|pounds"
)
# Without a currency, "m" is usually metres.
_MULTIPLIER_AFTER = regex.compile(
    rf"{_MULTIPLIER}|(?P<word>[kKM]|MM)\b(?<!\p{{L}}-\d+\p{{L}}+|\b401[kK])"
    rf"|(?P<word>[mB])(?=\s++(?:{_COUNTED_IN_MILLIONS}|{CURRENCY}(?!\s*\d))(?!\w))"
)
_MULTIPLIER_AFTER_MONEY = regex.compile(
    rf"{_MULTIPLIER}|(?:\s*+(?![btT]\b))?(?P<word>(?ai:{'|'.join(SCALE_IN_FULL)}))\b(?![-&]\p{{L}}\b)"
)
_PERCENT_AFTER = regex.compile(rf"(?:-(?=p)|\s*+){PERCENT_SIGN}")
# Some converted reports repeat a loss or a percentage in brackets: "-0.3 ( 0.3 )", "12% ( 12 % )".
_REPETITION = regex.compile(r"(?P<percent>%)? \( (?P<digits>[\d.,]+) (?(percent)% )\)")
_NIL_CELL = regex.compile(rf"\s*+(?:{CURRENCY}\s*+)?(?P<nil>(?:{MINUS}|[—―]){{1,3}}|(?i:nil))\s*+(?P<percent>%)?\s*+")
_YEAR_BEFORE = regex.compile(rf"(?<=(?<![\d.,])({ANY_YEAR})\s*[-–—/]\s*)\d\d?(?![-–/]?\d)")
ERROR_VALUE = regex.compile(r"#(?:[A-Z][A-Z/0_]*+[!?]|N/A|#{2,})|Err:5\d\d")  # a spreadsheet's, such as "#DIV/0!"
_WITH_DECIMAL_COMMA = regex.compile(r"(?<![\d.,])(?:\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d+,\d+)(?![.,]?\d)")
_LONG_BEFORE_COMMA = regex.compile(r"\D{0,6}\d{4,},\d\d?\D{0,10}")  # in prose, "1914,15" is two years
_MARKS_SWAPPED = str.maketrans(".,", ",.")
_ENDS_IN_VULGAR_FRACTION = regex.compile(r"(?<=[¼-¾⅐-⅞])")

_NUMBER_ANSWER = regex.compile(
    rf"(?:(?P<sign>{MINUS})\p{{Sc}}?|\p{{Sc}}(?P<sign>{MINUS})?)?(?P<digits>\.?\d(?:[\d,.'’，．\p{{Zs}}]*\d)?)(?P<percent>\s?%)?"
)
_SHORT_LIST = regex.compile(r"\d+,\d\d?")
_BEFORE_AMOUNT = regex.compile(rf"\+?\s*+(?:{CURRENCY}\s*+)?\+?")
_AFTER_AMOUNT = regex.compile(rf"\s*+(?:{PERCENT_SIGN}|{CURRENCY})?\.?")
_EXACT = Context(prec=200, rounding=ROUND_HALF_UP)


class Numeral(NamedTuple):
    """A number at `[start:end]`. The token at character `anchor` stands for it.

    Readings of one mention have the same `start`. `scale` is the one that the mention is written with, as a key of
    `SCALES`. In "2.5 million" one reading has the value 2.5, and the other, which is `multiplied`, 2500000.
    `value * factor` is the whole amount in either.
    """

    value: Decimal
    start: int
    end: int
    anchor: int
    scale: str = ""
    multiplied: bool = False
    factor: int = 1


def find_numerals(
    text: str, *, wide: bool = True, year_ranges: bool = False, cell: bool = False, decimal_comma: bool = False
) -> list[Numeral]:
    """The numbers of a text, in order.

    Without `wide`, ordinals, numbers with a unit attached and second readings are left out. `year_ranges` reads the
    45 of "1939-45" as 1945. `cell` says that the text is one whole cell of a table, where brackets mean a loss or a
    footnote, and a dash means 0. With `decimal_comma`, "1.250" is 1250.

    >>> [format_number(numeral.value) for numeral in find_numerals("From $(30) to $2.5m")]
    ['-30', '2.5', '2500000']
    """
    if cell and (nil := _NIL_CELL.fullmatch(text)):
        start, end = nil.span("nil")
        return [Numeral(Decimal(0), start, end, start, "percent" if nil["percent"] else "")]

    if "#" in text or text.startswith("Err:"):
        text = ERROR_VALUE.sub(lambda error: "#" * len(error[0]), text)
    if decimal_comma or (cell and _LONG_BEFORE_COMMA.fullmatch(text)):
        text = _WITH_DECIMAL_COMMA.sub(lambda number: number[0].translate(_MARKS_SWAPPED), text)

    found: list[Numeral] = []
    footnotes = footnote_offsets(text, cell)
    repeated_at = None
    for figure in find_figures(text):
        numeral = _signed(text, figure, cell)
        is_footnote = figure.start in footnotes and numeral.start == figure.start
        if is_footnote or figure.start == repeated_at:
            continue
        repeated_at = _repetition_start(text, figure, numeral)
        if not wide and not _is_plain(text, figure):
            continue
        if year_ranges:
            numeral = _with_century(text, numeral)
        readings = _scaled_readings(text, figure, numeral)
        found += readings if wide else readings[:1]

    # The "million" of "2 million" and the "half" of "2 and a half" have been read.
    taken = {offset for numeral in found for offset in range(numeral.start, numeral.end)}
    for spoken in find_spoken(text):
        if spoken.anchor not in taken:
            readings = _spoken_readings(text, spoken)
            found += readings if wide else readings[-1:]
    return sorted(found, key=lambda numeral: numeral.anchor)


def parse_number(answer: str) -> Decimal | None:
    """The value of an answer that is a number in digits and no more, but for a currency or percent sign.

    >>> parse_number("-$1,200"), parse_number("12 yards")
    (Decimal('-1200'), None)
    """
    match = _NUMBER_ANSWER.fullmatch(answer.strip())
    if not match:
        return None
    digits = match["digits"]
    figure = next(find_figures(digits + (match["percent"] or "")), None)
    if figure is None or figure.end - figure.start != len(digits):
        return None
    if _SHORT_LIST.fullmatch(digits) and not match["percent"]:
        return None
    return -figure.value if match["sign"] else figure.value


def parse_amount(answer: str, decimal_comma: bool = False) -> Numeral | None:
    """The amount that an answer is, in the unit of its scale, if it is one amount and no more.

    >>> amount = parse_amount("$(1.8) million")
    >>> amount.value, amount.scale
    (Decimal('-1.8'), 'million')
    """
    readings = find_numerals(answer, cell=True, decimal_comma=decimal_comma)
    if not readings or _NIL_CELL.fullmatch(answer) or readings[0].start != readings[-1].start:
        return None
    whole = readings[-1]
    before, after = answer[: whole.start].strip(), answer[whole.end :].strip()
    if not _BEFORE_AMOUNT.fullmatch(before) or not _AFTER_AMOUNT.fullmatch(after):
        return None
    if not whole.multiplied:
        return whole
    if whole.scale and len(readings) > 1:
        return readings[0]
    # "A million" has no other reading, and no answer is in dozens or trillions.
    unit = SCALES[whole.scale]
    return whole._replace(value=whole.value / unit, multiplied=False, factor=int(unit))


def states_scale(text: str) -> bool:
    """Whether a number in the text has a scale after it, as in "$1.2bn" or "7 percent"."""
    return any(numeral.scale or numeral.multiplied for numeral in find_numerals(text, cell=True))


def rounded(value: Decimal, places: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places), context=_EXACT)


def format_number(value: Decimal | float) -> str:
    """Plain digits: no exponent, trailing zeros or negative zero."""
    return f"{Decimal(str(value)).normalize(_EXACT):f}" if value else "0"


def _signed(text: str, figure: Figure, cell: bool) -> Numeral:
    """The figure with its minus sign, or with the brackets that stand for one."""
    value, start, end = figure
    if cell and has_trailing_minus(text):
        return Numeral(-value, start, len(text.rstrip()), anchor=start)
    if not may_be_negative(text, start):
        return Numeral(value, start, end, anchor=start)
    if brackets := negative_brackets(text, start, end, cell):
        opening, closing = brackets
        return Numeral(-value, opening, closing, anchor=start)
    sign = minus_sign_start(text, start, end, cell)
    if sign is not None:
        return Numeral(-value, sign, end, anchor=start)
    return Numeral(value, start, end, anchor=start)


def _repetition_start(text: str, figure: Figure, numeral: Numeral) -> int | None:
    again = _REPETITION.match(text, figure.end)
    if again and again["digits"] == text[figure.start : figure.end] and (again["percent"] or numeral.value < 0):
        return again.start("digits")
    return None


def _is_plain(text: str, figure: Figure) -> bool:
    """Whether the paper reads this as a number: not "42nd", "88/km2" or "2¼"."""
    following = text[figure.end : figure.end + 1]
    return not (following.isalpha() or following == "/" or _ENDS_IN_VULGAR_FRACTION.match(text, figure.end))


def _with_century(text: str, numeral: Numeral) -> Numeral:
    """1945 for the 45 of "1939-45"; any other numeral as it is."""
    short = _YEAR_BEFORE.match(text, numeral.start)
    if not short or short.end() != numeral.end:
        return numeral
    first, modulus = int(short[1]), 10 ** len(short[0])
    last = first - first % modulus + int(short[0])
    if last <= first:
        last += modulus
        if last - first > modulus // 10 + 2:  # "1998-02" crosses a century; "1990-05" is more likely a month
            return numeral
    return numeral._replace(value=Decimal(last))


def _scaled_readings(text: str, figure: Figure, numeral: Numeral) -> list[Numeral]:
    """The numeral with its scale, and then multiplied by it. A scale may stand inside a loss's brackets, or after."""
    for end in sorted({figure.end, numeral.end}):
        if _PERCENT_AFTER.match(text, end):
            return [numeral._replace(scale="percent")]
        if multiplier := _multiplier_at(text, end, numeral):
            written = multiplier["word"].lower()
            word = SCALE_IN_FULL.get(written, written)
            bare = numeral._replace(scale=word if word in SCALES else "")
            multiplied = bare._replace(
                value=bare.value * MULTIPLIERS[word],
                end=max(multiplier.end(), bare.end),
                anchor=multiplier.start("word"),
                multiplied=True,
            )
            return [bare._replace(factor=MULTIPLIERS[word]), multiplied]
    return [numeral]


def _multiplier_at(text: str, place: int, numeral: Numeral) -> regex.Match | None:
    multiplier = _MULTIPLIER_AFTER_MONEY.match(text, place)
    if not multiplier or has_currency(text, numeral.anchor) or has_currency(text, numeral.start):
        return multiplier
    return _MULTIPLIER_AFTER.match(text, place)


def _spoken_readings(text: str, spoken: Spoken) -> list[Numeral]:
    """As `_scaled_readings`, for a number in words. "A million" has only its multiplied reading."""
    numeral = Numeral(spoken.value, spoken.start, spoken.end, spoken.anchor)
    sign = minus_sign_start(text, spoken.start, spoken.end, cell=False)
    if sign is not None and text[sign].isalpha():  # before a word, a dash is punctuation
        numeral = numeral._replace(value=-spoken.value, start=sign)
    word = spoken.scale_word
    if not word:
        return [numeral._replace(scale="percent") if _PERCENT_AFTER.match(text, spoken.end) else numeral]

    numeral = numeral._replace(scale=word if word in SCALES else "")
    word_start = spoken.end - len(word)
    multiplied = numeral._replace(anchor=word_start, multiplied=True)
    if word_start == spoken.anchor:
        return [multiplied]
    bare_end = spoken.start + len(text[spoken.start : word_start - 1].rstrip())
    return [
        numeral._replace(value=numeral.value / MULTIPLIERS[word], end=bare_end, factor=MULTIPLIERS[word]),
        multiplied,
    ]
