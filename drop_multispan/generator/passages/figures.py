"""Sentences that set out a table of figures, in the many ways that encyclopedias do."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from ...model.numbers.numerals import rounded
from ..dice import Dice
from ..facts import Measures, Row, Shares, Tally, Trend
from ..grammar import plural
from ..printing import grouped
from .draft import Draft


def percentages(dice: Dice, labels: Sequence[str], whole: bool = False) -> tuple[Row, ...]:
    """Parts that add up to about 100 if `whole`, and to less otherwise."""
    places = dice.choice([1, 1, 1, 2, 0])
    skew = dice.choice([1, 2, 3])
    weights = [dice.uniform(0.15, 1) ** skew for _ in labels]
    scale = (99.5 if whole else dice.uniform(45, 95)) / sum(weights)
    values = [max(rounded(Decimal(weight * scale), places), Decimal(10) ** -places) for weight in weights]
    rows = [Row(label, value) for label, value in zip(labels, values, strict=True)]
    if not whole and dice.chance(0.55):
        rows.sort(key=lambda row: -row.value)
    return tuple(rows)


def amounts(dice: Dice, labels: Sequence[str], digits: int = 0) -> tuple[Row, ...]:
    digits = digits or dice.randint(2, 6)
    step = 10 ** (digits - 2) if dice.chance(0.35) else 1
    rows = []
    for label in labels:
        top = 10 ** (digits - (digits > 2 and dice.chance(0.3)))
        rows.append(Row(label, Decimal(max(dice.randint(top // 10, top) // step, 1) * step)))
    return tuple(rows)


def _each(dice: Dice, rows: Sequence[Row], template: str, **fields: object) -> str:
    return dice.join([dice.say(template, label=row.label, v=grouped(row.value), **fields) for row in rows])


def write_shares(draft: Draft, table: Shares) -> None:
    dice, rows = draft.dice, table.rows
    unit = dice.choice(["%"] * 7 + [" percent"])
    fields = {
        "u": unit,
        "verb": table.verb,
        "noun": table.noun,
        "kinds": plural(table.category),
        "kind": table.category,
    }
    descending = all(rows[index].value > rows[index + 1].value for index in range(len(rows) - 1))
    style = dice.randrange(6)
    if style == 0 and descending:
        draft.write(
            "the [largest|most common|leading] {kind} [among {noun}|] was {top} ({v}{u}), followed by {rest}.",
            top=rows[0].label,
            v=grouped(rows[0].value),
            rest=_each(
                dice, rows[1:], dice.choice(["{label} ({v}{u})", "{label} at {v}{u}", "{label} with {v}{u}"]), u=unit
            ),
            **fields,
        )
    elif style <= 1:
        draft.write(
            "the [main|major|reported] {kinds} [among|of] {noun} [were|were:|are|included] {rows}.",
            rows=_each(dice, rows, dice.choice(["{label} ({v}{u})", "{label} ({v}{u})", "{label} {v}{u}"]), u=unit),
            **fields,
        )
    elif style == 2:
        draft.write("[of|among] {noun}, {rows}.", rows=_each(dice, rows, "{v}{u} {verb} {label}", **fields), **fields)
    elif style == 3 and len(rows) <= 3:
        draft.write(
            "{labels} [accounted for|made up|represented] {values} of {noun} respectively.",
            labels=dice.join([row.label for row in rows]),
            values=_each(dice, rows, "{v}{u}", u=unit),
            **fields,
        )
    elif style == 4:
        draft.write(
            "{top} [accounted for|made up|represented] {v}{u} of {noun}, [while|and|whereas] {rest}.",
            top=rows[0].label,
            v=grouped(rows[0].value),
            rest=_each(dice, rows[1:], "{label} [made up|accounted for] {v}{u}", u=unit),
            **fields,
        )
    else:
        rest = _each(dice, rows[1:], dice.choice(["{v}{u} {label}", "{v}{u} {verb} {label}"]), **fields)
        draft.write(
            "{v}{u} of {noun} {verb} {top}, {rest}.", top=rows[0].label, v=grouped(rows[0].value), rest=rest, **fields
        )
    draft.state(table)


def write_tally(draft: Draft, table: Tally, owner: str) -> None:
    """`owner` is the sentence's subject and verb: "the army had"."""
    dice = draft.dice
    rows = _each(dice, table.rows, "[||||about|some] {v} {label}")
    if table.noun and dice.chance(0.55):
        total = sum((row.value for row in table.rows), Decimal(0))
        table = replace(table, total=total)
        draft.write(
            "{owner} [a total of|] {total} {noun}[, including|:|, made up of|, of which there were] {rows}.",
            owner=owner,
            total=grouped(total),
            noun=table.noun,
            rows=rows,
        )
    else:
        draft.write("{owner} {rows}.", owner=owner, rows=rows)
    draft.state(table)


def write_measures(draft: Draft, table: Measures) -> None:
    dice, (first, *rest) = draft.dice, table.rows
    fields = {
        "top": first.label,
        "v": grouped(first.value),
        "noun": table.noun,
        "past": table.past,
        "kinds": plural(table.category),
    }
    style = dice.randrange(4)
    if style == 0:
        draft.write(
            "the {kinds} that {past} the most {noun} [were|included] {rows}.",
            rows=_each(dice, table.rows, "{label} ({v})"),
            **fields,
        )
    elif style == 1:
        draft.write(
            "{top} {past} {v} {noun}, [compared with|compared to|against] {rest}.",
            rest=_each(dice, rest, "{v} for {label}"),
            **fields,
        )
    elif style == 2:
        draft.write(
            "{top} {past} {v} {noun}, [while|whereas] {rest}.",
            rest=_each(dice, rest, "{label} {past} {v}", past=table.past),
            **fields,
        )
    else:
        draft.write("{top} {past} {v} {noun}.", **fields)
        draft.write("[the other|other] {kinds} were {rest}.", rest=_each(dice, rest, "{label} with {v}"), **fields)
    draft.state(table)


def write_trend(draft: Draft, subject: str, unit: str, money: bool = False) -> None:
    """A quantity over two to four years. `unit` is what "how many more ..." would name."""
    dice = draft.dice
    year = dice.randint(1890, 2010)
    step = Decimal("0.1") if unit == "percent" or (money and dice.chance(0.5)) else Decimal(1)
    base = dice.randint(20, 150) if unit == "percent" else dice.randint(40, 900 if money else dice.choice([900, 90000]))
    rows = []
    for value in dice.sample(range(base // 2, base * 2), dice.randint(2, 4)):
        rows.append(Row(str(year), value * step))
        year += dice.choice([1, 1, 2, 3, 5, 10])
    form = "{}%" if unit == "percent" else "${} " + unit.split()[0] if money else "{} " + dice.choice([unit, ""])
    stated = [f"{form.format(grouped(row.value))} in {row.label}" for row in rows]
    moves = [
        dice.say("[rose|grew|increased|climbed]" if new.value > old.value else "[fell|dropped|declined|decreased]")
        for old, new in pairwise(rows)
    ]
    style = dice.randrange(3)
    if style == 0:
        draft.write("{subject} was {rows}.", subject=subject, rows=dice.join(stated))
    else:
        first = "{subject} {move} from {a} to {b}." if style == 1 else "{subject} was {b}, [compared with|against] {a}."
        draft.write(first, subject=subject, move=moves[0], a=stated[0], b=stated[1])
        for row, move in zip(rows[2:], moves[1:], strict=True):
            draft.write(
                "[by|in] {year} it {move} to {v}.",
                "it [then|later|] {move} to {v} in {year}.",
                year=row.label,
                move=move,
                v=form.format(grouped(row.value)),
            )
    draft.state(Trend(tuple(rows), subject, unit))
