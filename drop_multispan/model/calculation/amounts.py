"""Which readings of numbers can stand in one expression, and the scale that they give to its result."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from ..numbers.numerals import SCALES, Numeral, parse_amount
from ..text.gold import Gold
from ..text.pair import Operand

_MULTIPLES = ("billion", "million", "thousand")


class Amount(NamedTuple):
    """`scale` is None where the operands do not say, as in a table under "in thousands"."""

    value: Any
    scale: str | None


def go_together(operands: Sequence[Operand], same_unit: bool = True) -> bool:
    """No mention is used twice, and "2 million" is not taken as 2 beside a number in another scale.

    With `same_unit`, as in a sum, a percentage does not go with millions either.
    """
    if len({(id(operand.text), operand.numeral.start) for operand in operands}) < len(operands):
        return False
    numerals = [operand.numeral for operand in operands]
    units = {"" if numeral.multiplied else numeral.scale for numeral in _in_multiples(numerals)}
    with_percent = same_unit and any(numeral.scale == "percent" for numeral in numerals)
    return len(units) <= (0 if with_percent else 1)


def amount_in_unit_of(result: Any, numerals: Sequence[Numeral], rescale: bool) -> Amount:
    """A sum, a difference or a mean of these, or the like.

    With `rescale`, "$1.2 billion less $900 million" is 300 million. Otherwise it is 300000000.
    """
    multiples = _in_multiples(numerals)
    if not multiples:
        return Amount(result, "percent" if any(numeral.scale == "percent" for numeral in numerals) else None)
    if not multiples[0].multiplied:
        return Amount(result, multiples[0].scale)
    scales = [scale for scale in _MULTIPLES if any(numeral.scale == scale for numeral in multiples)]
    if not rescale or len(scales) == 1:
        return Amount(result, "")
    scale = next((scale for scale in scales if abs(result) >= SCALES[scale]), scales[-1])
    return Amount(Decimal(str(result)) / SCALES[scale], scale)


def targets(gold: Gold) -> list[Decimal]:
    """The results that can be the gold number: itself, and itself multiplied out."""
    if gold.number is None:
        return []
    return [gold.number, gold.number * SCALES[gold.scale]] if gold.scale in _MULTIPLES else [gold.number]


def agrees(amount: Amount, gold: Gold) -> bool:
    """Whether this is the gold number, with its sign and scale. Where a formula vouches, to the gold's own rounding."""
    if gold.number is None:
        return False
    value = Decimal(str(amount.value))
    if gold.scale is not None and amount.scale is not None and amount.scale != gold.scale:
        if "percent" in (gold.scale, amount.scale):
            return False
        value = value * SCALES[amount.scale] / SCALES[gold.scale]
    if gold.formula is None:
        return value == gold.number
    return abs(value - gold.number) <= rounding_of(gold.number)


def rounding_of(number: Decimal) -> Decimal:
    """Half of its last digit: 0.005 for 33.33."""
    return Decimal("0.5").scaleb(int(number.as_tuple().exponent))


def is_derived(result: Any, amount: Amount, gold: Gold) -> bool:
    """As `agrees`; but a gold number of unknown scale may also be the result before it was rescaled."""
    return agrees(amount, gold) or (gold.scale is None and agrees(Amount(result, None), gold))


def leaves_scale_open(strings: Sequence[str]) -> bool:
    """Whether these are all numbers, none of which states its scale."""
    amounts = [parse_amount(string) for string in strings]
    return bool(amounts) and all(amount is not None and not amount.scale for amount in amounts)


def _in_multiples(numerals: Sequence[Numeral]) -> list[Numeral]:
    return [numeral for numeral in numerals if numeral.scale in _MULTIPLES]
