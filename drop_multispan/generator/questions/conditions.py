"""Thresholds that divide a set of values."""

import math
from collections.abc import Sequence
from decimal import Decimal

from ..dice import Dice
from ..printing import grouped


def threshold(
    dice: Dice, values: Sequence[Decimal | int], unit: str, lengths: bool = False
) -> tuple[str, list[bool]] | None:
    """A phrase such as "over 30 yards", and which values meet it. No value lies on a bound."""

    def bound() -> Decimal:
        value = float(dice.choice(values)) * dice.uniform(0.7, 1.3)
        step = Decimal(10) ** max(math.floor(math.log10(max(value, 1))), 0) / (
            2 if value >= 10 and dice.chance(0.4) else 1
        )
        return max(round(Decimal(value) / step), 1) * step

    low, high = sorted((bound(), bound()))
    if low in values or high in values or (unit == "%" and high >= 100):
        return None
    if low < high and dice.chance(0.2):
        return f"between {grouped(low)} and {grouped(high)}{unit}", [low < value < high for value in values]
    if dice.chance(0.6):
        word = dice.say(
            "[longer than|longer than|over|more than|at least]" if lengths else "[more than|more than|over|at least]"
        )
        return f"{word} {grouped(low)}{unit}", [value > low for value in values]
    word = dice.say("[shorter than|under|less than]" if lengths else "[less than|less than|under|fewer than]")
    return f"{word} {grouped(high)}{unit}", [value < high for value in values]
