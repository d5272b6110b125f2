"""Word problems: amounts that follow from two stated ones, asked with and without words that give the step away."""

from ...model.numbers.numerals import rounded
from ..dice import Dice
from ..facts import Combined, Grid, Implied, Portion, Product, Quotient, Remainder
from .formulas import DIFFERENCE, RATIO, sum_of, worked_out, written
from .picking import cell_name
from .registry import Question, asks, number


def _wording(dice: Dice, fact: Implied, cue: str = "") -> str:
    return dice.ask(
        "{asking} {cue}?",
        "{asking}?",
        "[What is|What was|What's] {name}?",
        "[[Calculate|Find|Work out] {name}.|{asking} {cue}?]",
        unseen="From what is given, deduce {name}.",
        name=fact.name,
        asking=fact.asking,
        cue=dice.say(cue),
    )


@asks("times", Product)
def times(dice: Dice, fact: Product) -> Question:
    text = _wording(dice, fact, "[in total|altogether|in all]")
    count, each = fact.first.value, fact.second.value
    return number(
        text, rounded(count * each, 2), written("{} * {}", count, each), fact.first.scale or fact.second.scale
    )


@asks("rate_of", Portion, 6)
def stated_rate(dice: Dice, fact: Portion) -> Question:
    rate, amount = fact.first.value, fact.second.value
    formula = written("{} / 100 * {}", rate, amount)
    return number(_wording(dice, fact), rounded(rate / 100 * amount, 2), formula, fact.second.scale)


@asks("rate_of", Grid)
def supposed_rate(dice: Dice, grid: Grid) -> Question | None:
    line = dice.choice(grid.lines)
    index = dice.randrange(len(grid.columns))
    figure, rate = line.figures[index], dice.randint(2, 95)
    if figure.value <= 0 or figure.scale == "percent" or line.role == "rate":
        return None
    text = dice.ask(
        "[What is|How much is|What would be] {rate}[%|%| percent] of {cell}?",
        "If {rate}% of {cell} [was|were] [lost|set aside|excluded|added], how much would that be?",
        unseen="A cut of {rate}% from {cell} comes to what?",
        rate=rate,
        cell=cell_name(dice, grid, line.name, grid.columns[index].name),
    )
    formula = written("{} / 100 * {}", rate, figure.value)
    return number(text, rounded(rate * figure.value / 100, 2), formula, figure.scale)


@asks("cell_ratio", Quotient, 2)
def shared_out(dice: Dice, fact: Quotient) -> Question | None:
    return worked_out(dice, _wording(dice, fact), RATIO, [fact.first, fact.second])


@asks("gap", Remainder, 6)
def left_over(dice: Dice, fact: Remainder) -> Question | None:
    return worked_out(dice, _wording(dice, fact), DIFFERENCE, [fact.first, fact.second])


@asks("total", Combined, 2)
def put_together(dice: Dice, fact: Combined) -> Question | None:
    text = _wording(dice, fact, "[in total|altogether|in all]")
    return worked_out(dice, text, sum_of(2), [fact.first, fact.second])
