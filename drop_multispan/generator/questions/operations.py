"""Questions that multiply or divide, or that bring a number of their own."""

from collections.abc import Sequence
from decimal import Decimal

from ...model.numbers.numerals import rounded
from ..dice import Dice
from ..facts import Game, Measures, Rate, Shares, Table, Tally, Timeline, Trend
from ..printing import grouped
from .comparisons import wording_fields
from .formulas import added, subtracted, with_rounding, written, written_sum
from .registry import Question, asks, number
from .selection import select


def _rounded(dice: Dice, text: str, value: Decimal, formula: str, percent: bool = False) -> Question:
    text, places = with_rounding(dice, text, percent)
    return number(text, rounded(value, places), formula, "percent" if percent else None)


def _mean(dice: Dice, text: str, values: Sequence[Decimal | int]) -> Question:
    formula = f"({written_sum(values)}) / {len(values)}"
    return _rounded(dice, text, Decimal(sum(values)) / len(values), formula)


@asks("mean", Game)
def mean_length(dice: Dice, game: Game) -> Question | None:
    if not (chosen := select(dice, game, 2, player=0.5, period=0)) or len(chosen.plays) > 4:
        return None
    text = dice.ask(
        "How many yards [on average were {the} {nouns}|did {the} {nouns} average|was {the} average {noun}]?",
        "What was the [average|mean] [length|distance] of {the} {nouns}?",
        unseen="Averaged out, how long were {the} {nouns}?",
        **chosen.fields,
    )
    return _mean(dice, text, [play.yards for play in chosen.plays])


@asks("mean", Table)
def mean_figure(dice: Dice, table: Table) -> Question | None:
    if len(table.rows) < 2 or isinstance(table, Tally):
        return None
    rows = dice.sample(table.rows, dice.randint(2, min(len(table.rows), 4)))
    if isinstance(table, Trend):
        template = "[What was the [average|mean] of {kind} in {labels}|On average, what was {kind} in {labels}]?"
    elif isinstance(table, Measures):
        template = (
            "[How many {noun} did {labels} {verb} on average|What was the [average|mean] number of {noun} for "
            "{labels}]?"
        )
    else:
        template = "What [is|was] the [average|mean] [percentage|share] [of|for] {labels}?"
    text = dice.ask(
        template,
        unseen="Averaged out, what do the figures for {labels} come to?",
        labels=dice.join([row.label for row in rows]),
        **wording_fields(table),
    )
    return _mean(dice, text, [row.value for row in rows])


@asks("product", Rate)
def product(dice: Dice, rate: Rate) -> Question:
    text = dice.ask(
        "How many {noun} [were|are] there in [all the {group}|the {group} in total|the {group} altogether]?",
        "How many {noun} [did|do] the {group} have [in total|altogether|combined|in all]?",
        "What [is|was] the total number of {noun} [in|across] the {group}?",
        unseen="Taking all the {group} together, what number of {noun} does that make?",
        noun=rate.noun,
        group=rate.group,
    )
    return number(text, rate.groups * rate.each, written("{} * {}", rate.groups, rate.each))


@asks("ratio", Table)
def ratio(dice: Dice, table: Table) -> Question | None:
    if len(table.rows) < 2:
        return None
    a, b = sorted(dice.sample(table.rows, 2), key=lambda row: -row.value)
    if isinstance(table, Trend):
        templates = [
            "How many times [higher|larger|greater] was {kind} in {a} than in {b}?",
            "What is the ratio of {kind} in {a} to that in {b}?",
        ]
    elif isinstance(table, Measures):
        templates = [
            "How many times [as many {noun} did {a} {verb} as|more {noun} did {a} {verb} than] {b}?",
            "What is the ratio of {noun} for {a} to {b}?",
        ]
    elif isinstance(table, Shares):
        templates = [
            "How many times [larger|higher] was the share of {a} than [that of|] {b}?",
            "What [is|was] the ratio of {a} to {b}?",
        ]
    else:
        templates = [
            "How many times [as many {a} as|more {a} than] {b} were there?",
            "What [is|was] the ratio of {a} to {b}?",
        ]
    text = dice.ask(
        *templates,
        unseen="The figure for {a} is how many times that for {b}?",
        a=a.label,
        b=b.label,
        **wording_fields(table),
    )
    if not a.value > b.value > 0:
        return None
    return _rounded(dice, text, a.value / b.value, written("{} / {}", a.value, b.value))


@asks("percent_of", Tally)
def percent_of(dice: Dice, table: Tally) -> Question | None:
    if not table.total:
        return None
    row = dice.choice(table.rows)
    text = dice.ask(
        "[What percentage|What percent|How many percent] of [the|all|the total] {noun} were {a}?",
        "The {a} [made up|were] what [percentage|percent] of the {noun}?",
        unseen="In percent, how large a part of the {noun} were the {a}?",
        a=row.label,
        noun=table.noun,
    )
    formula = written("{} / {} * 100", row.value, table.total)
    return _rounded(dice, text, 100 * row.value / table.total, formula, percent=True)


@asks("percent_change", Trend)
def percent_change(dice: Dice, table: Trend) -> Question | None:
    # The percent change of a percentage would be read as a difference in points.
    if table.noun == "percent":
        return None
    old, new = sorted(dice.sample(table.rows, 2), key=lambda row: row.label)
    verb, noun = dice.choice(
        [("increase", "increase"), ("grow", "growth"), ("rise", "rise")]
        if new.value > old.value
        else [("decrease", "decrease"), ("fall", "drop"), ("decline", "decline")]
    )
    text = dice.ask(
        "By [what percentage|what percent|how many percent] did {kind} [{verb}|{verb}|change] [from {a} to {b}|"
        "between {a} and {b}]?",
        "What was the [percentage|percent] [{noun}|change] in {kind} [from {a} to {b}|between {a} and {b}]?",
        unseen="In percent, how much did {kind} {verb} over the years {a} to {b}?",
        kind=table.category,
        verb=verb,
        noun=noun,
        a=old.label,
        b=new.label,
    )
    low, high = sorted((old.value, new.value))
    formula = written("({} - {}) / {} * 100", high, low, old.value)
    return _rounded(dice, text, 100 * (high - low) / old.value, formula, percent=True)


@asks("question_number", Measures)
def short_of_a_target(dice: Dice, table: Measures) -> Question | None:
    row = dice.choice(table.rows)
    step = 10 ** (len(str(int(row.value))) - 1)
    target = (int(row.value) // step + dice.randint(1, 3)) * step
    text = dice.ask(
        "How many more {noun} [would {a} have needed|did {a} need] to reach {target}?",
        "How many {noun} short of {target} was {a}?",
        unseen="How far below {target} {noun} did {a} stay?",
        a=row.label,
        target=grouped(target),
        noun=table.noun,
    )
    return subtracted(text, target, row.value)


@asks("question_number", Tally)
def with_some_more(dice: Dice, table: Tally) -> Question | None:
    row = dice.choice(table.rows)
    if row.value < 12 or table.category == "gender group":
        return None
    change = dice.randint(2, int(row.value) - 1)
    word, sign = dice.choice([("more", 1), ("fewer", -1)])
    text = dice.ask(
        "If there had been {n} {word} {a}, how many would there have been?",
        "How many {a} would there be with {n} {word}?",
        unseen="Supposing {n} {word} {a}, what would their number be?",
        n=grouped(change),
        word=word,
        a=row.label,
    )
    return added(text, [row.value, change]) if sign > 0 else subtracted(text, row.value, change)


@asks("question_number", Timeline)
def years_from_a_given_year(dice: Dice, timeline: Timeline) -> Question:
    event = dice.choice(timeline.events)
    word, sign = dice.choice([("before", 1), ("after", -1)])
    gap = dice.randint(2, 90)
    text = dice.ask(
        "How many years {word} {year} {inverted}?",
        unseen="What is the gap in years separating {year} from when {clause}?",
        word=word,
        year=event.date.year + sign * gap,
        inverted=event.inverted,
        clause=event.clause,
    )
    return number(text, gap)


@asks("question_number", Game)
def longer_than_a_given_length(dice: Dice, game: Game) -> Question | None:
    if not (chosen := select(dice, game, 2, period=0)):
        return None
    yards = max(play.yards for play in chosen.plays)
    given = dice.randrange(10, 65, 5)
    text = dice.ask(
        "How many yards {word} than {given} yards was the longest {noun}?",
        unseen="By what margin did the longest {noun} differ from {given} yards?",
        word="longer" if yards > given else "shorter",
        given=given,
        **chosen.fields,
    )
    return subtracted(text, max(yards, given), min(yards, given)) if yards != given else None
