"""Calculations on figures: their formula, their rounding and the scale of their result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from ...model.numbers.numerals import format_number, rounded
from ...model.numbers.scales import SCALES
from ..dice import Dice
from ..facts import Figure
from .registry import Question, number

_PLACES = 2
# Questions on reports seldom say how to round.
_CHANCE_TO_CONSIDER_ROUNDING = 0.15


@dataclass(frozen=True)
class Shape:
    """A calculation. Its result has the `scale` given, or with None that of its operands."""

    formula: str
    compute: Callable[..., Decimal]
    scale: str | None = None


DIFFERENCE = Shape("{} - {}", lambda a, b: a - b)
RATIO = Shape("{} / {}", lambda a, b: a / b, "")


def sum_of(size: int) -> Shape:
    return Shape(" + ".join(["{}"] * size), lambda *values: sum(values, Decimal()))


def mean_of(size: int) -> Shape:
    return Shape(f"({sum_of(size).formula}) / {size}", lambda *values: sum(values, Decimal()) / size)


def written(formula: str, *values: Decimal | int) -> str:
    """The formula with its numbers filled in, the negative ones in brackets."""
    numbers = [format_number(value) for value in values]
    return formula.format(*(f"({text})" if text.startswith("-") else text for text in numbers))


def written_sum(values: Sequence[Decimal | int]) -> str:
    return written(sum_of(len(values)).formula, *values)


def added(text: str, values: Sequence[Decimal | int]) -> Question:
    return number(text, sum(values), written_sum(values))


def subtracted(text: str, first: Decimal | int, *others: Decimal | int) -> Question:
    formula = " - ".join(["{}"] * (1 + len(others)))
    return number(text, first - sum(others), written(formula, first, *others))


def with_rounding(dice: Dice, text: str, percent: bool) -> tuple[str, int]:
    """The question, which may now ask for a rounding, and the decimal places of its answer."""
    whole = "to the nearest [whole percent|percent]" if percent else "to the nearest whole number"
    request, places = dice.choices(
        [
            ("", _PLACES),
            ("[rounded|] " + whole, 0),
            ("[rounded|] to one decimal place", 1),
            ("[rounded|] to two decimal places", 2),
        ],
        [11, 4, 3, 2],
    )[0]
    if request:
        text = f"{text[:-1]}, {dice.say(request)}{text[-1]}"
    return text, places


def comparable_values(figures: Sequence[Figure]) -> list[Decimal] | None:
    """The values in one unit: as printed if they share a scale, or else multiplied out. None if there is no such."""
    scales = {figure.scale for figure in figures}
    if len(scales) == 1:
        return [figure.value for figure in figures]
    if scales & {None, "percent"}:
        return None
    return [figure.value * SCALES[figure.scale or ""] for figure in figures]


def worked_out(dice: Dice, text: str, shape: Shape, figures: Sequence[Figure]) -> Question | None:
    """The question with its answer. None if an operand is zero, which tables print as a dash, or the result is."""
    values = comparable_values(figures)
    if values is None or not all(values):
        return None
    result = shape.compute(*values)
    scale = figures[0].scale if shape.scale is None else shape.scale
    scales = {figure.scale or "" for figure in figures}
    if shape.scale is None and len(scales) > 1:
        reached = [name for name in scales if abs(result) >= SCALES[name]]
        if not reached:
            return None
        scale = max(reached, key=SCALES.__getitem__)
        result /= SCALES[scale]
    places = _PLACES
    if result != rounded(result, places) and dice.chance(_CHANCE_TO_CONSIDER_ROUNDING):
        text, places = with_rounding(dice, text, percent=scale == "percent")
    answer = rounded(result, places)
    return number(text, answer, written(shape.formula, *values), scale) if answer else None
