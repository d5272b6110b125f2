"""Finding, reading and printing numbers (section 4.1.2)."""

import unicodedata
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

import regex

MAX_DIGITS = 24  # a longer run of digits is an identifier, and would not be exact in decimal arithmetic
# The scales that an answer can have, and what a value in each is multiplied by. Trained weights follow this order.
SCALES = {
    "": Decimal(1),
    "thousand": Decimal(10**3),
    "million": Decimal(10**6),
    "billion": Decimal(10**9),
    "percent": Decimal("0.01"),
}

_ONES = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TEENS = ["ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SMALL = dict(zip(["zero", *_ONES, *_TEENS, *_TENS], [*range(20), *range(20, 100, 10)], strict=True))
_FACTORS = {"dozen": 12, "hundred": 100}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}

# A dash is a sign only where it joins nothing: not in "24-20", "1914 -1918" or "B-17".
SIGN = r"[-−](?<![^\s(\[=:].)(?<!\d\s.)"
# A full-width comma or point is part of a number only among full-width digits.
DIGITS = r"(?:\d{1,3}(?:(?:,|，(?<=[０-９].))\d{3})+(?!\d)|\d+)(?:(?:\.|．(?<=[０-９].))\d+)?|\.(?<![\w.)].)\d+"
_FRACTION = r"[¼-¾⅐-⅞]"
_SCALE = "|".join(_SCALES)
_IN_DIGITS = regex.compile(
    rf"(?=[-−.\d¼-¾⅐-⅞])(?P<sign>{SIGN}\p{{Sc}}?)?(?<![\p{{Lu}}\p{{Ll}}\d]|\d\.)"
    rf"(?:(?P<digits>{DIGITS})(?: ?(?P<fraction>{_FRACTION}))?|(?P<fraction>{_FRACTION}))"
)
_SCALE_AFTER = regex.compile(rf"[\s-]?({_SCALE}|hundred|dozen)\b", regex.I | regex.A)
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_ONES)})\b)?|{'|'.join(_TEENS + _ONES)}|zero)\b"
_BELOW_1000 = (
    rf"(?:(?:{_BELOW_100}[- ]|a )?(?:dozen\b|hundred\b(?: (?:and )?(?>{_BELOW_100})(?! hundred))?)|{_BELOW_100})"
)
_IN_WORDS = regex.compile(
    rf"\b(?>(?:{_BELOW_1000}|a(?= (?:{_SCALE})\b))(?: (?:{_SCALE})\b(?: {_BELOW_1000}| and (?>{_BELOW_100})"
    rf"(?! (?:hundred|{_SCALE})))?){{0,4}})(?!-(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth)\b)"
)
_YEAR_BEFORE = regex.compile(r"(?<=(?<![\d.,])(1\d{3}|20\d\d) ?[-–—/] ?)\d\d?(?![-–/]?\d)")
_ANSWER = regex.compile(rf"(?P<sign>[-−])?\p{{Sc}}?(?P<digits>{DIGITS}) ?%?")
_EXACT = Context(prec=200, rounding=ROUND_HALF_UP)


class Numeral(NamedTuple):
    """A number at `[start:end]`. The token at character `anchor` stands for it.

    Readings of one mention have the same `start`. `scale` is the one that the mention is written with, as a key of
    `SCALES`. In "2.5 million" one reading has the value 2.5, and the other, which is `multiplied`, 2500000.
    """

    value: Decimal
    start: int
    end: int
    anchor: int
    scale: str = ""
    multiplied: bool = False


def find_numerals(text: str, *, wide: bool = True, year_ranges: bool = False) -> list[Numeral]:
    """The numbers of a text, in order. "2.5 million" gives both 2.5 and 2,500,000."""
    found = []
    for match in _IN_DIGITS.finditer(text):
        start, end = match.span()
        value = _value(match["sign"], match["digits"] or "0")
        suffixed = text[end : end + 1].isalpha() or text[end : end + 1] == "/"
        if value is None or (not wide and (suffixed or match["fraction"])):
            continue
        if match["fraction"]:
            value += rounded(Decimal(unicodedata.numeric(match["fraction"])), 5).copy_sign(value)
        if year_ranges and end - start <= 2 and (year := _YEAR_BEFORE.match(text, start)):
            value = _range_end(int(year[1]), int(value), 10 ** (end - start)) or value
        found.append(Numeral(value, start, end, match.start("digits") if match["digits"] else start))
        if wide and (scale := _SCALE_AFTER.match(text, end)):
            found.append(Numeral(value * (_SCALES | _FACTORS)[scale[1].lower()], start, scale.end(), scale.start(1)))
    scaled = {numeral.anchor for numeral in found}
    lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    for match in _IN_WORDS.finditer(lowered):
        if match.start() in scaled:
            continue
        start, end = match.span()
        words = match[0].replace("-", " ").split()
        anchor = start + 2 if words[0] == "a" else start
        if wide and words[-1] in _SCALES and words[0] != "a":
            found.append(Numeral(_spoken(words[:-1]), start, end - len(words[-1]) - 1, anchor))
            anchor = end - len(words[-1])
        found.append(Numeral(_spoken(words), start, end, anchor))
    return sorted(found, key=lambda numeral: numeral.anchor)


def parse_number(answer: str) -> Decimal | None:
    """The value of an answer that is a number in digits and no more, but for a currency or percent sign."""
    match = _ANSWER.fullmatch(answer.strip())
    return _value(match["sign"], match["digits"]) if match else None


def rounded(value: Decimal, places: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places), context=_EXACT)


def format_number(value: Decimal | float) -> str:
    """Plain digits: no exponent, trailing zeros or negative zero."""
    return f"{Decimal(str(value)).normalize(_EXACT):f}" if value else "0"


def _value(sign: str | None, digits: str) -> Decimal | None:
    digits = digits.replace(",", "").replace("，", "").replace("．", ".")
    return Decimal("-" + digits if sign else digits) if len(digits) <= MAX_DIGITS else None


def _range_end(first: int, short: int, modulus: int) -> Decimal | None:
    last = first - first % modulus + short
    if last <= first:
        last += modulus
        if last - first > modulus // 10 + 2:  # "1998-02" crosses a century; "1990-05" is more likely a month
            return None
    return Decimal(last)


def _spoken(words: list[str]) -> Decimal:
    total = group = 0
    for word in words:
        if word in _SMALL:
            group += _SMALL[word]
        elif word in _FACTORS:
            group = (group or 1) * _FACTORS[word]
        elif word in _SCALES:
            total, group = (total + group * _SCALES[word] if group else (total or 1) * _SCALES[word]), 0
    return Decimal(total + group)
