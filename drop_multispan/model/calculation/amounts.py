"""Which numbers can stand in one expression, and the scale that they give to its result."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from ..numbers.numerals import parse_amount
from ..numbers.scales import MULTIPLES, SCALES
from ..tables.units import Measured, are_in_one_scale
from ..text.gold import Gold


class Amount(NamedTuple):
    """`scale` is None where the operands do not state it, as in a table under "in thousands"."""

    value: Any
    scale: str | None


def go_together(numbers: Sequence[Measured], same_unit: bool = True) -> bool:
    """No mention is used twice. With `same_unit`, as in a sum, a percentage does not go with "2 million"."""
    if len({(id(number.text), number.numeral.start) for number in numbers}) < len(numbers):
        return False
    written = {number.numeral.scale for number in numbers}
    return not (same_unit and "percent" in written and written.intersection(MULTIPLES))


def amount_in_unit_of(result: Any, numbers: Sequence[Measured], rescale: bool) -> Amount:
    """A sum, a difference or a mean of `in_one_scale(numbers)`, or the like.

    With `rescale`, "$1.2 billion less $900 million" is 300 million. Otherwise it is 300000000.
    """
    scales = [scale for scale in (*MULTIPLES, "") if any(number.scale == scale for number in numbers)]
    if are_in_one_scale(numbers):
        stated = [number for number in numbers if number.scale in MULTIPLES and number.note is None]
        if not stated:
            return Amount(result, "percent" if any(number.scale == "percent" for number in numbers) else None)
        if stated[0].factor != 1:
            return Amount(result, stated[0].scale)
        scales = [scale for scale in scales if scale]
    if not rescale or len(scales) == 1:
        return Amount(result, "")
    scale = next((scale for scale in scales if abs(result) >= SCALES[scale]), scales[-1])
    return Amount(Decimal(str(result)) / SCALES[scale], scale)


def targets(gold: Gold) -> list[Decimal]:
    """The results that can be the gold number: itself, and itself multiplied out."""
    if gold.number is None:
        return []
    return [gold.number, gold.number * SCALES[gold.scale]] if gold.scale in MULTIPLES else [gold.number]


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
