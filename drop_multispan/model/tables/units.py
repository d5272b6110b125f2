"""An operand is an amount with its unit: what its number must be multiplied by, and what it measures."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

import regex

from ..numbers.numerals import Numeral, format_number
from ..numbers.scales import MULTIPLES, SCALES, ScaleNote
from ..numbers.signs import CURRENCY, ending_with
from ..text.tokenized_text import Text, per_text
from .declared_scales import cell_notes
from .grid import numeral_cells

SAME_SIZE = 10  # two numbers within this factor of each other are likely to be written in one scale

_DIGIT_OR_END = regex.compile(r"\d|$")
_SIGN_BEFORE = ending_with(rf"(?P<currency>{CURRENCY})[\s(−-]*")
_CURRENCY_AFTER = regex.compile(r"\s?(?P<currency>[€£](?!\s?\d)|(?:euro|dollar)s?\b|(?:EUR|USD|GBP)\b(?!\s?\d))")
_CURRENCY_SIGNS = {"eur": "€", "euro": "€", "gbp": "£", "dollar": "$", "jpy": "¥", "cny": "¥", "rmb": "¥", "inr": "₹"}
_CURRENCY_SIGNS |= dict.fromkeys(["usd", "aud", "cad", "nzd", "hkd", "sgd", "twd"], "$") | {"r": "₹", "rs.": "₹"}
# The units of one row measure the same thing, so that "2 hours" and "30 minutes" cannot be added as they stand.
_UNIT_ROWS = (
    "kilometre|kilometer|km metre|meter centimetre|centimeter|cm millimetre|millimeter|mm mile|mi feet|foot|ft inch",
    "kilogram|kilo|kg gram|g milligram|mg tonne|ton lb ounce|oz",
    "litre|liter|l millilitre|milliliter|ml gallon",
    "hour|hr minute|min second|sec day week month year",
    "terabyte|tb gigabyte|gb megabyte|mb kilobyte|kb",
    "gw mw kw",
)
_UNITS = {
    spelling: (kind, spellings.split("|")[0])
    for kind, row in enumerate(_UNIT_ROWS)
    for spellings in row.split()
    for spelling in spellings.split("|")
}
_UNIT_AFTER = regex.compile(rf"[ -]?(?P<unit>{'|'.join(_UNITS)})(?:e?s)?\b", regex.I)
_WITHIN_A_RANGE = regex.compile(rf"\s*+(?:[-–—]|to|and|or)\s*+(?:{CURRENCY}\s*+)?")


class Measured(NamedTuple):
    """A number of a text. `value * factor` is the whole amount, which the text gives in `scale`.

    `note` is what declares its scale, if it has none of its own.
    """

    numeral: Numeral
    text: Text
    value: Decimal
    factor: int
    scale: str
    note: ScaleNote | None = None

    @property
    def currency(self) -> str:
        string, numeral = self.text.string, self.numeral
        first_digit = _DIGIT_OR_END.search(string, numeral.start, numeral.end).start()
        found = _SIGN_BEFORE.match(string, 0, first_digit) or _CURRENCY_AFTER.match(string, numeral.end)
        written = found["currency"].lower().removesuffix("s") if found else ""
        return _CURRENCY_SIGNS.get(written, written if written.isalpha() else written[-1:])


@per_text
def measured_numerals(text: Text) -> dict[int, Measured]:
    """By each numeral's anchor."""
    notes = [*cell_notes(text), None]  # `NO_CELL` selects the last
    found = []
    for numeral, cell in zip(text.numerals, numeral_cells(text), strict=True):
        note = notes[cell]
        if numeral.scale or numeral.multiplied or numeral.factor != 1 or note is None or note.scale == "percent":
            found.append(Measured(numeral, text, numeral.value, numeral.factor, numeral.scale))
        else:
            found.append(Measured(numeral, text, numeral.value, int(SCALES[note.scale]), note.scale, note))
    for index, (first, second) in enumerate(pairwise(found)):
        if _shares_scale_word(first, second):
            found[index] = first._replace(factor=second.factor, scale=second.scale)
    return {number.numeral.anchor: number for number in found}


def _shares_scale_word(first: Measured, second: Measured) -> bool:
    """As in "from 2.1 to 2.5 million"."""
    if first.scale or first.factor != 1 or second.numeral.factor == 1 or first.numeral.multiplied:
        return False
    joint = _WITHIN_A_RANGE.fullmatch(first.text.string, first.numeral.end, second.numeral.start)
    return bool(joint) and _of_a_size(first.value, second.value)


def _of_a_size(one: Decimal, other: Decimal) -> bool:
    return abs(one) <= SAME_SIZE * abs(other) and abs(other) <= SAME_SIZE * abs(one)


def as_the_table_writes(number: Measured, cells: Sequence[Measured]) -> Measured:
    """The 5,000 of "Was it above 5,000?" is in the scale of a cell that shows 4,850. That of "$5,000" is not."""
    if number.scale or number.numeral.multiplied or number.factor != 1 or number.currency:
        return number
    alike = (cell for cell in cells if cell.note and cell.scale in MULTIPLES and _of_a_size(number.value, cell.value))
    cell = next(alike, None)
    return number if cell is None else number._replace(factor=cell.factor, scale=cell.scale, note=cell.note)


def in_one_scale(numbers: Sequence[Measured]) -> list[Decimal]:
    """Their values as they are written if that is in one scale, and otherwise multiplied out."""
    if are_in_one_scale(numbers):
        return [number.value for number in numbers]
    return [number.value * number.factor for number in numbers]


def are_in_one_scale(numbers: Sequence[Measured]) -> bool:
    """Among percentages, a table's note does not hold. No answer is in trillions, so those are multiplied out."""
    if any(number.scale == "percent" for number in numbers):
        numbers = [number for number in numbers if number.scale != "percent" and number.note is None]
    factors = {number.factor for number in numbers}
    return len(factors) <= 1 and all(factor in SCALES.values() for factor in factors)


def clash_of_units(numbers: Sequence[Measured]) -> str | None:
    """Why these cannot be added or compared, if they cannot."""
    if len(currencies := {number.currency for number in numbers} - {""}) > 1:
        return f"The amounts are in different currencies: {' and '.join(sorted(currencies)).upper()}."
    written = (_UNIT_AFTER.match(number.text.string, number.numeral.end) for number in numbers)
    units = sorted({_UNITS[match["unit"].lower()] for match in written if match})
    for (kind, one), (other_kind, other) in pairwise(units):
        if kind == other_kind:
            return f"The amounts are in different units: {one} and {other}."
    if {number.scale for number in numbers if number.note} >= {""} and any(n.scale in MULTIPLES for n in numbers):
        unscaled = next(number for number in numbers if number.note and not number.scale)
        return f"{format_number(unscaled.value)} is a count or an amount per share, and the rest are whole amounts."
    return None
