"""Questions that compare the cells of a line or a column: which is largest, and which pass a threshold."""

from dataclasses import dataclass
from decimal import Decimal

from ..dice import Dice
from ..facts import Figure, Grid, Heading
from ..grammar import plural
from .formulas import comparable_values
from .picking import amount_words, round_number_near
from .registry import Question, asks, counted, span, spans


@dataclass(frozen=True)
class _Field:
    """Rivals of one `sort` ("year", "region"), and their values of `what`. `when` is "in 2019", or nothing."""

    sort: str
    what: str
    when: str
    rivals: list[Heading]
    figures: list[Figure]
    values: list[Decimal]
    are_periods: bool


def _field(dice: Dice, grid: Grid) -> _Field | None:
    are_periods = bool(grid.period) and (not grid.category or dice.chance(0.6))
    if are_periods:
        line = dice.choice(grid.lines)
        sort, what, when = grid.period, line.name, ""
        rivals, figures = list(grid.columns), list(line.figures)
    else:
        index = dice.randrange(len(grid.columns))
        column = grid.columns[index].name
        sort = grid.category
        what, when = (grid.measure or "amount", f"in {column}") if grid.period else (column, "")
        rivals = [Heading(line.label, line.label) for line in grid.parts]
        figures = [line.figures[index] for line in grid.parts]
    values = comparable_values(figures)
    # Of two costs in brackets, people call either one the larger.
    if not sort or not values or len(values) < 2 or sum(value < 0 for value in values) > 1:
        return None
    return _Field(sort, what, when, rivals, figures, values, are_periods)


@asks("ranking", Grid, 2)
def which_is_highest(dice: Dice, grid: Grid) -> Question | None:
    if not (field := _field(dice, grid)):
        return None
    highest = dice.chance(0.62)
    best = max(field.values) if highest else min(field.values)
    if field.values.count(best) > 1:
        return None
    if len(field.values) == 2 and dice.chance(0.8):
        word = "[larger|higher|greater]" if highest else "[smaller|lower]"
    else:
        word = "[largest|highest|greatest|biggest]" if highest else "[smallest|lowest|least]"
    templates = ["[Which|What] {sort} [had|has|saw|reported|recorded] the {word} {what} {when}?"] * 2
    if field.are_periods:
        templates += ["[In which|In what|Which] {sort} [was|is|were] [the amount of|the|] {what} [the|] {word}?"] * 3
    else:
        templates += ["[What|Which] [is|was] the {sort} with the {word} {what} {when}?"]
    text = dice.ask(
        *templates,
        unseen="Identify the {sort} where {what} {when} came out {word}.",
        sort=field.sort,
        what=field.what,
        when=field.when,
        word=dice.say(word),
    )
    return span(text, field.rivals[field.values.index(best)].label, "")


@asks("ranking", Grid)
def which_of_two_is_higher(dice: Dice, grid: Grid) -> Question | None:
    if not (field := _field(dice, grid)):
        return None
    first, second = dice.sample(range(len(field.values)), 2)
    if field.values[first] == field.values[second]:
        return None
    higher = dice.chance(0.6)
    text = dice.ask(
        "Which [{sort}|{sort}|] [had|has] [a|the|] {word} {what} {when}[,|:] {a} or {b}?",
        "Between {a} and {b}, which [{sort}|] [had|has] [a|the|] {word} {what} {when}?",
        "Was {what} {when} {word} {at} {a} or [{at}|] {b}?",
        unseen="Taking {a} against {b}, where is {what} {when} {word}?",
        sort=field.sort,
        what=field.what,
        when=field.when,
        at="in" if field.are_periods else "for",
        word=dice.say("[larger|higher|greater]" if higher else "[smaller|lower]"),
        a=field.rivals[first].name,
        b=field.rivals[second].name,
    )
    choose = max if higher else min
    return span(text, field.rivals[choose(first, second, key=field.values.__getitem__)].label, "")


def _passing(dice: Dice, grid: Grid) -> tuple[str, list[str]] | None:
    """A description such as "years did sales exceed $300 million", and the labels that it fits."""
    field = _field(dice, grid)
    if not field or len({figure.scale for figure in field.figures}) > 1 or max(field.values) <= 0:
        return None
    bound = round_number_near(dice, dice.choice([value for value in field.values if value > 0]))
    if bound in field.values:
        return None
    above = dice.chance(0.65)
    if field.are_periods:
        templates = ["{sorts} [was|were] [the|] {what} {beyond} {bound}", "{sorts} did [the|] {what} {verb} {bound}"]
    else:
        templates = [
            "{sorts} [had|have|reported] {what} [of|] {beyond} {bound} {when}",
            "{sorts} [had|have] {what} {beyond} {bound} {when}",
        ]
    description = dice.say(
        *templates,
        sorts=plural(field.sort),
        what=field.what,
        when=field.when,
        beyond=dice.say("[more than|above|over|greater than|higher than]" if above else "[less than|below|under]"),
        verb=dice.say("[exceed|exceed|exceed|top|surpass]" if above else "[fall below|stay under]"),
        bound=amount_words(dice, grid, bound, field.figures[0].scale),
    )
    pairs = zip(field.rivals, field.values, strict=True)
    return description, [rival.label for rival, value in pairs if (value > bound) == above]


@asks("threshold_count", Grid)
def how_many_beyond(dice: Dice, grid: Grid) -> Question | None:
    if not (found := _passing(dice, grid)):
        return None
    description, labels = found
    if len(labels) > 9 or (not labels and dice.chance(0.8)):
        return None
    text = dice.ask("How many {what}?", unseen="Tally up: how many {what}?", what=description)
    return counted(text, len(labels))


@asks("label_list", Grid, 3)
@asks("ranking", Grid, 0.7)
def which_are_beyond(dice: Dice, grid: Grid) -> Question | None:
    if not (found := _passing(dice, grid)):
        return None
    description, labels = found
    # People ask "which year" without knowing how many there are.
    if grid.period and dice.chance(0.5):
        description = description.replace(f"{grid.period}s ", f"{grid.period} ", 1)
    is_on_periods = bool(grid.period) and description.startswith(grid.period)
    template = "[In which|In which|Which|What] {what}?" if is_on_periods else "[Which|What] {what}?"
    text = dice.ask(template, unseen="Point out which {what}.", what=description)
    return span(text, labels[0], "") if len(labels) == 1 else spans(text, labels, "")
