"""Questions that look up, add and subtract the figures of a table."""

from ..dice import Dice
from ..facts import Measures, Shares, Table, Tally, Trend
from .comparisons import wording_fields
from .formulas import added, subtracted
from .registry import Question, asks, number


@asks("number", Table, 0.5)
def look_up(dice: Dice, table: Table) -> Question | None:
    row = dice.choice(table.rows)
    if isinstance(table, Trend):
        template = "How many {noun} was {kind} in {a}?"
    elif isinstance(table, Measures):
        template = "How many {noun} did {a} {verb}?"
    elif isinstance(table, Shares):
        template = "[How many percent|How many percent|What percentage] {of} {verb} {a}?"
    elif table.category == "gender group":
        return None
    else:
        template = "How many {a} were there?"
    return number(
        dice.ask(
            template,
            unseen="What figure is given for {a}{topic}?",
            a=row.label,
            topic=f" ({table.noun})" if table.noun else "",
            **wording_fields(table),
        ),
        row.value,
    )


@asks("difference", Table, 3)
def how_many_more(dice: Dice, table: Table) -> Question | None:
    if len(table.rows) < 2:
        return None
    a, b = sorted(dice.sample(table.rows, 2), key=lambda row: -row.value)
    more = dice.chance(0.8)
    first, second = (a, b) if more else (b, a)
    old, new = sorted((a, b), key=lambda row: row.label)
    templates: tuple[str, ...]
    if isinstance(table, Trend):
        templates = (
            "How many {noun} {higher} was {kind} in {a} [than in|than|compared to] {b}?",
            "[How many {noun} did {kind} {move}|By how many {noun} did {kind} {move}] [from {old} to {new}|between "
            "{old} and {new}]?",
        )
        if table.category.startswith(("the number of", "the population")):
            templates += ("How many {more} {noun} were there in {a} [than in|than|compared to] {b}?",) * 2
    elif isinstance(table, Measures):
        templates = ("How many {more} {noun} did {a} {verb} [than|than|compared to] {b}?",) * 3 + (
            "How many {noun} [difference was there|is the difference] between {a} and {b}?",
        )
    elif isinstance(table, Shares):
        templates = (
            "How many [{more} percent|percent {more}] [{of}|] {verb} {a} [than|than|compared to] {b}?",
            "How many [{more} percent|percent {more}|{more} in percent] [{of}|] {verb} {a} [than|compared to] {b}?",
            "How many [percentage points|percent] [{higher} was {a} than {b}|difference is there between {a} and {b}]?",
        )
    else:
        templates = (
            "How many {more} {a} [were|are] there [than|than|compared to] {b}?",
            "How many {more} {a} than {b} [were|are] there?",
        )
    text = dice.ask(
        *templates,
        unseen="What is the gap between the figures for {a} and {b}?",
        a=first.label,
        b=second.label,
        old=old.label,
        new=new.label,
        more="more" if more else dice.choice(["fewer", "less"]),
        higher="higher" if more else "lower",
        move=dice.say("[increase|rise|grow]" if new.value > old.value else "[decrease|drop|fall]"),
        **wording_fields(table),
    )
    return subtracted(text, a.value, b.value) if a.value != b.value else None


def _add(dice: Dice, table: Table, size: int) -> Question | None:
    if len(table.rows) < size or (isinstance(table, Shares) and not table.disjoint):
        return None
    if table.category == "gender group" or "median" in table.noun:
        return None
    rows = dice.sample(table.rows, size)
    if isinstance(table, Trend):
        if not table.category.startswith("the number of"):
            return None
        template = "How many {noun} were there in {both} [combined|in total|together]?"
    elif isinstance(table, Measures):
        template = (
            "How many [{noun} did {both} {verb} [combined|in total|together|altogether]|total {noun} did "
            "{both} {verb}]?"
        )
    elif isinstance(table, Shares):
        template = "How many [percent|percent|in percent] [{of}|] {verb} [{either}|either {either}|{both} combined]?"
    else:
        template = "How many [{both} were there [in total|combined|altogether]|total {both} were there]?"
    labels = [row.label for row in rows]
    text = dice.ask(
        template,
        unseen="What do the figures for {both} add up to?",
        both=dice.join(labels),
        either=dice.join(labels, "or"),
        **wording_fields(table),
    )
    return added(text, [row.value for row in rows])


@asks("sum", Table, 2)
def add_two(dice: Dice, table: Table) -> Question | None:
    return _add(dice, table, 2)


@asks("long_sum", Table, 3)
def add_several(dice: Dice, table: Table) -> Question | None:
    return _add(dice, table, dice.choice([3, 3, 4]))


@asks("complement", Shares, 3)
def percent_not(dice: Dice, table: Shares) -> Question:
    row = dice.choice(table.rows)
    fields = wording_fields(table)
    if dice.chance(0.3):
        fields["negated"] = table.negated.replace(" not", "n't")
    elif dice.chance(0.2):
        fields["negated"] = table.negated.replace("were", "are")
    if len(table.rows) == 1:
        # A lone percentage often stands beside others that are of other wholes.
        fields |= {"negated": f"{fields['of']} {fields['negated']}", "of": ""}
    templates = ["How many percent [{of}|{of}|] {negated} {a}?"] * 3 + [
        "[How many in percent|How many in percent|What percentage] [{of}|] {negated} {a}?"
    ]
    if table.noun in ("people", "the population") and fields["of"]:
        templates.append("How many in percent [from|in] the census {negated} {a}?")
    return subtracted(
        dice.ask(*templates, unseen="Leaving out {a}, what share {of} remains, in percent?", a=row.label, **fields),
        100,
        row.value,
    )


@asks("complement", Tally, 2)
def count_not(dice: Dice, table: Tally) -> Question | None:
    if table.total is None:
        return None
    row = dice.choice(table.rows)
    return subtracted(
        dice.ask(
            "How many [of the|] {noun} [were not|were not|weren't] {a}?",
            unseen="Leaving out the {a}, what number of {noun} remains?",
            a=row.label,
            noun=table.noun,
        ),
        table.total,
        row.value,
    )


@asks("long_sum", Shares, 1.5)
def percent_neither(dice: Dice, table: Shares) -> Question | None:
    if len(table.rows) < 3 or not table.disjoint:
        return None
    a, b = dice.sample(table.rows, 2)
    text = dice.ask(
        "How many percent [{of}|] [{negated} {a} or {b}|{verb} neither {a} nor {b}]?",
        unseen="Leaving out both {a} and {b}, what percentage is left?",
        a=a.label,
        b=b.label,
        **wording_fields(table),
    )
    return subtracted(text, 100, a.value, b.value)
