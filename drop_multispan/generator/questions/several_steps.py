"""Questions whose calculation on a grid takes several steps."""

from dataclasses import dataclass

from ..dice import Dice
from ..facts import Figure, Grid
from .formulas import Shape, worked_out
from .picking import cell_name, line_names
from .registry import Question, asks

_SUM_RATIO = Shape("({} + {}) / {}", lambda a, b, c: (a + b) / c, "")
_SUM_PERCENT = Shape("({} + {}) / {} * 100", lambda a, b, c: (a + b) / c * 100, "percent")
_MEANS = Shape("({} + {}) / 2 - ({} + {}) / 2", lambda a, b, c, d: (a + b) / 2 - (c + d) / 2)
_RATIOS = Shape("{} / {} - {} / {}", lambda a, b, c, d: a / b - c / d, "")
_PERCENTS = Shape("({} / {} - {} / {}) * 100", lambda a, b, c, d: (a / b - c / d) * 100, "percent")


@dataclass(frozen=True)
class _Operands:
    figures: list[Figure]
    fields: dict[str, str]


def _in_one_scale(figures: list[Figure]) -> bool:
    return len({figure.scale for figure in figures}) == 1


def _two_parts_and_a_base(dice: Dice, grid: Grid) -> _Operands | None:
    if len(grid.parts) < 3:
        return None
    first, second, third = dice.sample(grid.parts, 3)
    base = dice.choice([line for line in grid.lines if line.role == "total"] or [third])
    index = dice.randrange(len(grid.columns))
    column = grid.columns[index].name
    figures = [line.figures[index] for line in (first, second, base)]
    both = line_names(dice, grid, [first, second])
    fields = {"both": both, "base": cell_name(dice, grid, base.name, column)}
    if not grid.period:
        fields["both"] = cell_name(dice, grid, both, column)
    return _Operands(figures, fields) if _in_one_scale(figures) and figures[0].scale != "percent" else None


@asks("sum_ratio", Grid)
def sum_ratio(dice: Dice, grid: Grid) -> Question | None:
    if not (found := _two_parts_and_a_base(dice, grid)):
        return None
    text = dice.ask(
        "What [was|is] the ratio of [the sum of {both}|{both} combined|{both} together|{both}] to {base}?",
        "What [was|is] the [sum|total] of {both} [divided by|as a ratio of|as a fraction of] {base}?",
        unseen="Set against {base}, what multiple are {both} jointly?",
        **found.fields,
    )
    return worked_out(dice, text, _SUM_RATIO, found.figures)


@asks("sum_percent", Grid)
def sum_percent(dice: Dice, grid: Grid) -> Question | None:
    if not (found := _two_parts_and_a_base(dice, grid)):
        return None
    text = dice.ask(
        "What [was|is] [the sum of {both}|{both} combined|the total of {both}|{both}] as a percentage of {base}?",
        "What [percentage|percent] of {base} [came from|is made up of|was] {both} [combined|together|]?",
        "What [percentage|percent] of {base} [do|did] {both} [together|] [account for|represent|make up]?",
        unseen="Taking {base} as the base, how many per cent are {both} jointly?",
        **found.fields,
    )
    return worked_out(dice, text, _SUM_PERCENT, found.figures)


@asks("change_of_mean", Grid)
def change_of_mean(dice: Dice, grid: Grid) -> Question | None:
    if grid.period != "year" or len(grid.columns) < 3:
        return None
    line = dice.choice(grid.lines)
    start = dice.randrange(len(grid.columns) - 2)
    first, middle, last = line.figures[start : start + 3]
    a, b, c = (column.name for column in grid.columns[start : start + 3])
    text = dice.ask(
        "What [was|is] the change in [the|] average {name} [between {a}-{b} and|from {a}-{b} to] {b}-{c}?",
        "What [was|is] the change [between {b} and {c}|from {b} to {c}] [in the|in|of] [two-year|] average {name}?",
        "What [was|is] the [increase / (decrease)|change] in [the|] average {name} from {b} to {c}?",
        "How much did the average {name} for {b} and {c} change from [that|the average] for {a} and {b}?",
        unseen="How far did the rolling mean of {name} move going from {a}/{b} into {b}/{c}?",
        name=line.name,
        a=a,
        b=b,
        c=c,
    )
    figures = [last, middle, middle, first]
    return worked_out(dice, text, _MEANS, figures) if _in_one_scale(figures) else None


@asks("difference_of_means", Grid)
def difference_of_means(dice: Dice, grid: Grid) -> Question | None:
    if not grid.period or len(grid.columns) < 2 or len(grid.parts) < 2:
        return None
    first, second = dice.sample(grid.parts, 2)
    start = dice.randrange(len(grid.columns) - 1)
    old, new = (column.name for column in grid.columns[start : start + 2])
    templates = [
        "What [was|is] the difference between [the|] average {a} and [the|] average {b} [for|in] {old} and {new}?",
        "What [was|is] the average {a} [less|minus] the average {b} [for|over|across] {old} and {new}?",
        "[For|Over] {old} and {new}, what [was|is] the difference between the [average|mean] {a} and {b}?",
    ]
    if grid.period == "year":
        templates.append("What [was|is] the difference between the {new} average {a} and [the|] {new} average {b}?")
    text = dice.ask(
        *templates,
        unseen="Taking {old} and {new}, by how much does average {a} differ from average {b}?",
        a=first.name,
        b=second.name,
        old=old,
        new=new,
    )
    figures = [line.figures[index] for line in (first, second) for index in (start + 1, start)]
    if not _in_one_scale(figures):
        return None
    question = worked_out(dice, text, _MEANS, figures)
    # A "difference" below zero could as well be given without its sign.
    return question if question and not question.answer[0].startswith("-") else None


def _a_share_in_two_periods(dice: Dice, grid: Grid) -> _Operands | None:
    if not grid.period or len(grid.columns) < 2 or len(grid.parts) < 2:
        return None
    part, other = dice.sample(grid.parts, 2)
    base = dice.choice([line for line in grid.lines if line.role == "total"] or [other])
    old, new = sorted(dice.sample(range(len(grid.columns)), 2))
    figures = [line.figures[index] for index in (new, old) for line in (part, base)]
    fields = {"a": part.name, "b": base.name, "old": grid.columns[old].name, "new": grid.columns[new].name}
    return _Operands(figures, fields) if _in_one_scale(figures) and figures[0].scale != "percent" else None


@asks("difference_of_ratios", Grid)
def difference_of_ratios(dice: Dice, grid: Grid) -> Question | None:
    if not (found := _a_share_in_two_periods(dice, grid)):
        return None
    text = dice.ask(
        "What [was|is] the change in the ratio of {a} to {b} [from {old} to|between {old} and] {new}?",
        "[How much|By how much] did the [ratio of {a} to {b}|{a} to {b} ratio] change from {old} to {new}?",
        "What [was|is] the ratio of {a} to {b} in {new} [less|minus] [that|the ratio] in {old}?",
        unseen="Going from {old} into {new}, how far did the ratio between {a} and {b} move?",
        **found.fields,
    )
    return worked_out(dice, text, _RATIOS, found.figures)


@asks("difference_of_percents", Grid)
def difference_of_percents(dice: Dice, grid: Grid) -> Question | None:
    if not (found := _a_share_in_two_periods(dice, grid)):
        return None
    text = dice.ask(
        "What [was|is] the change in {a} as a [percentage|percent] of {b} [from {old} to|between {old} and] {new}?",
        "By how many percentage points did [the share of {a} in|{a} as a share of] {b} change from {old} to {new}?",
        "What [was|is] the [percentage point change|change] in the percentage of {a} [in|out of|to] {b} from {old} to "
        "{new}?",
        unseen="Going from {old} into {new}, how many points did {a} move as a percentage of {b}?",
        **found.fields,
    )
    return worked_out(dice, text, _PERCENTS, found.figures)
