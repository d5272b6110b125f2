"""Questions that compare the rows of a table: which is larger, which is largest, which pass a threshold."""

from ..dice import Dice
from ..facts import Measures, Row, Shares, Table, Tally, Trend
from ..grammar import plural
from ..printing import NUMBER_WORDS, ORDINALS, grouped
from .conditions import threshold
from .registry import Question, asks, counted, span, spans


def wording_fields(table: Table) -> dict[str, str]:
    """The words with which a template speaks of the table."""
    verbs = {name: getattr(table, name) for name in ("verb", "negated", "past") if hasattr(table, name)}
    of = f"of {table.noun}" if table.noun else ""
    return {"kind": table.category, "kinds": plural(table.category), "noun": table.noun, "of": of, **verbs}


@asks("question_span", Table, 2)
def which_of_two(dice: Dice, table: Table) -> Question | None:
    if len(table.rows) < 2:
        return None
    a, b = dice.sample(table.rows, 2)
    larger = dice.chance(0.56)
    general = "Which [group|{kind}|{kind}] [is|was] {larger}[:|:|,] {a} or {b}?"
    templates: tuple[str, ...]
    if isinstance(table, Trend):
        templates = (
            "[In which|Which|What] year was {kind} {higher}, {a} or {b}?",
            "Was {kind} {higher} in {a} or [in|] {b}?",
        )
    elif isinstance(table, Measures):
        templates = (
            "[Which {kind}|Which {kind}|Which] {past} {more} {noun}[,|:] {a} or {b}?",
            "Did {a} or {b} {verb} {more} {noun}?",
        )
    elif isinstance(table, Tally):
        templates = (
            general,
            "[Were|Were|Are] there {more} {a} or {b}?",
            "Which [were|are] there {more} of[,|:] {a} or {b}?",
        )
    else:
        templates = (
            general,
            general,
            "Which {kind} [made up|had|accounted for] a {larger} [percentage|share|percent] {of}[,|:] {a} or {b}?",
            "Were there {more} {a} or {b}?",
            "Was the percentage {higher} for {a} or {b}?",
        )
        if table.noun in ("people", "the population", "residents", "households"):
            templates += ("Which group [from|in] the census is {larger}: {a} or {b}?",)
    text = dice.ask(
        *templates, unseen="Out of {a} and {b}, which has the {higher} figure?", a=a.label, b=b.label,
        larger=dice.say("[larger|larger|bigger]") if larger else "smaller", higher="higher" if larger else "lower",
        more="more" if larger else dice.choice(["fewer", "less"]), **wording_fields(table),
    )  # fmt: skip
    return span(text, a.label if (a.value > b.value) == larger else b.label) if a.value != b.value else None


def _is_closed(table: Table) -> bool:
    """Whether "which group" can only mean the rows of this table."""
    return table.category != "group" or (isinstance(table, Shares | Tally) and bool(table.noun))


def _ranked(table: Table, largest: bool, depth: int) -> list[Row]:
    """The first `depth` rows by size; nothing if that is all of them, or if ties leave the order open."""
    rows = sorted(table.rows, key=lambda row: row.value, reverse=largest)
    return rows[:depth] if _is_closed(table) and len({row.value for row in rows[: depth + 1]}) == depth + 1 else []


def _superlatives(dice: Dice, largest: bool, prefix: str) -> dict[str, str]:
    words = ("[largest|largest|biggest]", "highest", "most") if largest else ("smallest", "lowest", "[fewest|least]")
    return {
        name: dice.say(f"{prefix} {word}") for name, word in zip(("largest", "highest", "most"), words, strict=True)
    }


@asks("passage_span", Table, 2)
def which_is_largest(dice: Dice, table: Table) -> Question | None:
    largest, rank = dice.chance(0.62), dice.choice([0, 0, 0, 0, 1, 1, 2])
    if not (rows := _ranked(table, largest, rank + 1)):
        return None
    if isinstance(table, Trend):
        template = "[In which|In what|Which] year was {kind} [the|] {highest}?"
    elif isinstance(table, Measures):
        template = "[Which|What] {kind} {past} the {most} {noun}?"
    elif isinstance(table, Shares):
        template = (
            "[Which {kind} [is|was] the {largest}|What was the {largest} {kind}|Which {kind} [had|made up] "
            "the [{largest}|{highest}] [percentage|share] {of}]?"
        )
    else:
        template = (
            "[Which {kind} was the {largest}|What was the {largest} {kind}|Which {kind} were there the {most} of]?"
        )
    text = dice.ask(
        template,
        unseen="Name the {label} with the {highest} figure for {topic}.",
        label="year" if isinstance(table, Trend) else table.category,
        topic=table.category if isinstance(table, Trend) else table.noun or "size",
        **_superlatives(dice, largest, ORDINALS[rank] if rank else ""),
        **wording_fields(table),
    )
    return span(text, rows[rank].label)


@asks("multi_span", Table)
def which_are_largest(dice: Dice, table: Table) -> Question | None:
    largest, size = dice.chance(0.65), dice.choice([2, 2, 2, 3])
    if isinstance(table, Trend):
        template = "[In which|Which] {size} years was {kind} [the|] {highest}?"
    elif isinstance(table, Measures):
        template = "[Which|What] {size} {kinds} {past} the {most} {noun}?"
    else:
        template = "[[Which|What] {size} {kinds} were the {largest}|What [were|are] the {size} {largest} {kinds}]?"
    text = dice.ask(
        template,
        unseen="Name the {size} {labels} with the {highest} figures.",
        labels="years" if isinstance(table, Trend) else plural(table.category),
        size=NUMBER_WORDS[size],
        **_superlatives(dice, largest, ""),
        **wording_fields(table),
    )
    return spans(text, (row.label for row in _ranked(table, largest, size)))


def _passing(dice: Dice, table: Table) -> tuple[str, list[str]] | None:
    """A description such as "age groups made up over 20%", and the labels that it fits."""
    percent = isinstance(table, Shares) or table.noun == "percent"
    if (
        len(table.rows) < 3
        or not _is_closed(table)
        or not (found := threshold(dice, [row.value for row in table.rows], "%" if percent else ""))
    ):
        return None
    if isinstance(table, Trend):
        template = "years was {kind} {condition}" + ("" if percent else " {noun}")
    elif isinstance(table, Measures):
        template = "{kinds} {past} {condition} {noun}"
    elif isinstance(table, Shares):
        template = "{kinds} [each||] [made up|made up|had|were|accounted for] {condition} [{of}|]"
    else:
        template = "{kinds} [numbered|had] {condition}"
    labels = [row.label for row, kept in zip(table.rows, found[1], strict=True) if kept]
    return dice.say(template, condition=found[0], **wording_fields(table)), labels


@asks("multi_span", Table, 3)
def which_pass(dice: Dice, table: Table) -> Question | None:
    if not (found := _passing(dice, table)):
        return None
    return spans(
        dice.ask(
            "{prefix} [which|which|what] {what}?",
            unseen="Listing them all, {prefix} which {what}?",
            prefix="in" * isinstance(table, Trend),
            what=found[0],
        ),
        found[1],
    )


@asks("count", Table, 2)
def how_many_pass(dice: Dice, table: Table) -> Question | None:
    if not (found := _passing(dice, table)) or len(found[1]) > 9:
        return None
    return counted(
        dice.ask("How many [||different] {what}?", unseen="What number of {what}?", what=found[0]), len(found[1])
    )


@asks("count", Shares, 0.5)
def how_many_rows(dice: Dice, table: Shares) -> Question | None:
    if table.category == "group" or not 2 <= len(table.rows) <= 9:
        return None
    return counted(
        dice.ask(
            "How many [different|] {kinds} [are|were] [listed|mentioned]?",
            unseen="What is the number of {kinds} named?",
            **wording_fields(table),
        ),
        len(table.rows),
    )


@asks("passage_span", Shares, 0.4)
def which_has_this_share(dice: Dice, table: Shares) -> Question | None:
    row = dice.choice(table.rows)
    if len(table.rows) < 2 or sum(other.value == row.value for other in table.rows) > 1:
        return None
    return span(
        dice.ask(
            "[Which|What] {kind} [made up|accounted for|was] {v}% {of}?",
            unseen="A share of {v}% belongs to which {kind}?",
            v=grouped(row.value),
            **wording_fields(table),
        ),
        row.label,
    )
