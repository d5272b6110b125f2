"""Comparisons of amounts and dates that are answered by yes or no. The wording is chosen blind to the answer."""

import operator
from decimal import Decimal

from ..dice import Dice
from ..facts import Grid, Measures, Shares, Table, Timeline, Trend
from .comparisons import wording_fields
from .formulas import comparable_values, written
from .picking import amount_words, cell_name, movement, round_number_near, some_cells
from .registry import Question, asks

_RELATIONS = {">": operator.gt, "<": operator.lt, "=": operator.eq}
_COMPARATIVES = {">": "[higher|greater|larger|more|bigger]", "<": "[lower|less|smaller]"}
# Few amounts are equal, so nearly all the unequal pairs must be passed over for "yes" to be as likely as "no".
_CHANCE_TO_ASK_IF_UNEQUAL = 0.02


def _verdict(text: str, holds: bool, formula: str) -> Question:
    return Question(text, ("yes" if holds else "no",), "yes_no", "", formula)


def _compared(text: str, subject: Decimal | int, relation: str, other: Decimal | int) -> Question:
    return _verdict(text, _RELATIONS[relation](subject, other), written(f"{{}} {relation} {{}}", subject, other))


@asks("yes_no", Grid, 3)
def did_it_rise(dice: Dice, grid: Grid) -> Question | None:
    moved = movement(dice, grid)
    if not moved or not (values := comparable_values([moved.new, moved.old])) or min(values) <= 0:
        return None
    relation = dice.choice("><")
    text = dice.ask(
        "Did [the|] {name} {verb} {during}?",
        "Did [the|] {name} {verb} {during}?",
        "Was there {noun} in {name} {during}?",
        "[Was|Were|Is] {name} {higher} in {later} than in {earlier}?",
        unseen="Is it true that {name} ended {later} {higher} than {earlier}?",
        verb=dice.say("[rise|increase|grow|go up]" if relation == ">" else "[fall|decrease|decline|drop|go down]"),
        noun=dice.say("[an increase|a rise|growth]" if relation == ">" else "[a decrease|a decline|a drop]"),
        higher=dice.say(_COMPARATIVES[relation]),
        **vars(moved),
    )
    return _compared(text, values[0], relation, values[1])


@asks("yes_no", Grid, 2)
def is_it_larger(dice: Dice, grid: Grid) -> Question | None:
    cells = some_cells(dice, grid, 2, along=0.3)
    if not cells or not (values := comparable_values(cells.figures)) or min(values) <= 0:
        return None
    relation = dice.choice("><")
    text = dice.ask(
        "[Was|Is|Were] {a} {higher} than {b}?",
        "[Did|Does] {a} {exceed} {b}?",
        unseen="Is it true that {a} came out {higher} than {b}?",
        a=cells.names[0],
        b=cells.names[1],
        higher=dice.say(_COMPARATIVES[relation]),
        exceed=dice.say("[exceed|surpass|top]" if relation == ">" else "[fall short of|trail|fall below]"),
    )
    return _compared(text, values[0], relation, values[1])


@asks("yes_no", Grid, 6)
def is_it_the_same(dice: Dice, grid: Grid) -> Question | None:
    cells = some_cells(dice, grid, 2)
    if not cells or not (values := comparable_values(cells.figures)) or not all(values):
        return None
    if values[0] != values[1] and not dice.chance(_CHANCE_TO_ASK_IF_UNEQUAL):
        return None
    text = dice.ask(
        "[Was|Is] {a} [the same as|equal to] {b}?",
        "[Were|Are] {both} [the same|equal]?",
        unseen="Is it true that {a} matched {b}?",
        a=cells.names[0],
        b=cells.names[1],
        both=cells.together,
    )
    return _compared(text, values[0], "=", values[1])


@asks("yes_no", Grid, 2)
def is_it_beyond(dice: Dice, grid: Grid) -> Question | None:
    line = dice.choice(grid.lines)
    index = dice.randrange(len(grid.columns))
    figure = line.figures[index]
    if figure.value <= 0 or (bound := round_number_near(dice, figure.value)) == figure.value:
        return None
    relation = dice.choice("><")
    text = dice.ask(
        "[Was|Is|Were] {cell} {beyond} {bound}?",
        "Did {cell} {exceed} {bound}?",
        unseen="Is it true that {cell} came out {beyond} {bound}?",
        cell=cell_name(dice, grid, line.name, grid.columns[index].name),
        beyond=dice.say("[more than|above|over|greater than]" if relation == ">" else "[less than|below|under]"),
        exceed=dice.say("[exceed|top]" if relation == ">" else "[stay below|fall short of]"),
        bound=amount_words(dice, grid, bound, figure.scale),
    )
    return _compared(text, figure.value, relation, bound)


@asks("yes_no", Table)
def were_there_more(dice: Dice, table: Table) -> Question | None:
    if len(table.rows) < 2:
        return None
    a, b = dice.sample(table.rows, 2)
    relation = dice.choice("><")
    if isinstance(table, Trend):
        template = "Was {kind} {higher} in {a} than in {b}?"
    elif isinstance(table, Measures):
        template = "Did {a} {verb} {more} {noun} than {b}?"
    elif isinstance(table, Shares):
        template = "Was the [share|percentage] [of|for] {a} {higher} than [that of|] {b}?"
    else:
        template = "[Were|Are] there {more} {a} than {b}?"
    text = dice.ask(
        template,
        unseen="Is it true that the figure for {a} came out {higher} than that for {b}?",
        a=a.label,
        b=b.label,
        higher="higher" if relation == ">" else "lower",
        more="more" if relation == ">" else "fewer",
        **wording_fields(table),
    )
    return _compared(text, a.value, relation, b.value)


@asks("yes_no", Timeline, 3)
def did_it_come_before(dice: Dice, timeline: Timeline) -> Question | None:
    if len(timeline.events) < 2:
        return None
    a, b = dice.sample(timeline.events, 2)
    relation = dice.choice("><")
    templates = ["{inverted} {before} {other}?"]
    if a.name:
        templates += ["[Did {name} [happen|take place|occur|come]|Was {name}] {before} {other}?"] * 2
    text = dice.ask(
        *templates,
        unseen="Is it true that {clause} {before} {other}?",
        inverted=a.inverted,
        clause=a.clause,
        name=a.name,
        before=dice.say("[after|after|later than]" if relation == ">" else "[before|before|earlier than]"),
        other=b.name or b.clause,
    )
    if a.date.day and b.date.day:
        first, second = a.date.calendar, b.date.calendar
        return _verdict(text, _RELATIONS[relation](first, second), f"{first} {relation} {second}")
    return _compared(text, a.date.year, relation, b.date.year) if a.date.year != b.date.year else None


@asks("yes_no", Timeline)
def was_it_before_a_year(dice: Dice, timeline: Timeline) -> Question:
    event = dice.choice(timeline.events)
    year = event.date.year + dice.choice([-1, 1]) * dice.randint(1, 30)
    relation = dice.choice("><")
    text = dice.ask(
        "{inverted} {before} [the year|||] {year}?",
        unseen="Is it true that {clause} {before} {year}?",
        inverted=event.inverted,
        clause=event.clause,
        before="after" if relation == ">" else dice.say("[before|before|prior to]"),
        year=year,
    )
    return _compared(text, event.date.year, relation, year)
