"""Questions on dated events and periods."""

from ...model.numbers.months import MONTHS
from ..dice import Dice
from ..facts import Date, Event, Period, Timeline
from .registry import Question, asks, number, span, spans


def _precedes(a: Date, b: Date) -> bool:
    """Whether `a` is certainly the earlier, given how much of each is stated."""
    for first, second in ((a.year, b.year), (a.month, b.month), (a.day, b.day)):
        if not first or not second:
            return False
        if first != second:
            return first < second
    return False


def _pair(dice: Dice, timeline: Timeline) -> tuple[Event, Event] | None:
    """Two events, the earlier first."""
    if len(timeline.events) < 2:
        return None
    a, b = sorted(dice.sample(timeline.events, 2), key=lambda event: event.date.calendar)
    return (a, b) if _precedes(a.date, b.date) else None


def _named(dice: Dice, event: Event) -> str:
    return event.name if event.name and dice.chance(0.7) else event.clause


def _between(dice: Dice, unit: str, a: Event, b: Event) -> str:
    templates = ["How many {unit} after {a} {b_inverted}?"] * 4 + [
        "How many {unit} before {b} {a_inverted}?",
        "How many {unit} after {a} was it [before|until|that] {b_clause}?",
    ]
    templates += [
        "How many {unit} [passed|passed|were there|was it|elapsed] [between {a_point} and {b_point}|between "
        "{a_point} and {b_point}|from {a_point} [to|until] {b_point}]?"
    ] * 3
    first, second = _named(dice, a), _named(dice, b)
    return dice.ask(
        *templates,
        unseen="What is the gap in {unit} separating {a_point} from {b_point}?",
        unit=unit,
        a=first,
        b=second,
        a_inverted=a.inverted,
        b_clause=b.clause,
        b_inverted=b.inverted,
        a_point=a.name or f"when {a.clause}",
        b_point=b.name or f"when {b.clause}",
    )


def _completed_months(a: Date, b: Date) -> int:
    return 12 * (b.year - a.year) + b.month - a.month - (b.day < a.day)


@asks("question_span", Timeline, 3)
def which_came_first(dice: Dice, timeline: Timeline) -> Question | None:
    if not (pair := _pair(dice, timeline)):
        return None
    names = [_named(dice, event) for event in pair]
    first = dice.chance(0.6)
    a, b = dice.sample(names, 2)
    text = dice.ask(
        "[Which|Which|What|Which event|What event] [happened|happened|happened|occurred|took place|came] {order}[,|,|"
        ":] {a} or {b}?",
        unseen="Out of {a} and {b}, which is the {earlier} in time?",
        order=dice.say("[first|first|first|earlier]" if first else "[last|later|second]"),
        earlier="earlier" if first else "later",
        a=a,
        b=b,
    )
    return span(text, (names[0] if first else names[1]).removeprefix("the "))


@asks("difference", Timeline, 5)
def years_apart(dice: Dice, timeline: Timeline) -> Question | None:
    if not (pair := _pair(dice, timeline)):
        return None
    a, b = (event.date for event in pair)
    # Where the last year is incomplete, subtracting the years and counting completed ones disagree.
    if a.year == b.year or (a.month and b.month and (b.month, b.day or 31) < (a.month, a.day)):
        return None
    return number(_between(dice, "years", *pair), b.year - a.year)


@asks("years_between", Timeline)
def completed_years(dice: Dice, timeline: Timeline) -> Question | None:
    if not (pair := _pair(dice, timeline)) or not all(event.date.day for event in pair):
        return None
    years = _completed_months(pair[0].date, pair[1].date) // 12
    return number(_between(dice, dice.say("[years|full years|whole years]"), *pair), years) if years else None


@asks("months_between", Timeline)
def completed_months(dice: Dice, timeline: Timeline) -> Question | None:
    if not (pair := _pair(dice, timeline)):
        return None
    a, b = (event.date for event in pair)
    if not a.month or not b.month or bool(a.day) != bool(b.day) or not 0 < _completed_months(a, b) <= 48:
        return None
    return number(_between(dice, "months", *pair), _completed_months(a, b))


@asks("days_between", Timeline)
def days_apart(dice: Dice, timeline: Timeline) -> Question | None:
    if not (pair := _pair(dice, timeline)) or not all(event.date.day for event in pair):
        return None
    days = (pair[1].date.calendar - pair[0].date.calendar).days
    return number(_between(dice, "days", *pair), days) if days <= 400 else None


@asks("difference", Timeline)
def days_apart_in_one_month(dice: Dice, timeline: Timeline) -> Question | None:
    if not (pair := _pair(dice, timeline)):
        return None
    a, b = (event.date for event in pair)
    return number(_between(dice, "days", *pair), b.day - a.day) if (a.year, a.month) == (b.year, b.month) else None


@asks("number", Timeline, 1.5)
def which_year(dice: Dice, timeline: Timeline) -> Question:
    event = dice.choice(timeline.events)
    return number(
        dice.ask(
            "[In what|In which|What] year {inverted}?",
            unseen="Give the year in which {clause}.",
            inverted=event.inverted,
            clause=event.clause,
        ),
        event.date.year,
    )


@asks("multi_span", Timeline, 0.3)
def which_years(dice: Dice, timeline: Timeline) -> Question | None:
    if not (pair := _pair(dice, timeline)) or not all(event.name for event in pair):
        return None
    text = dice.ask(
        "[In what|In which|What] years [did {a} and {b} [happen|take place]|were {a} and {b}]?",
        unseen="Give the years of {a} and of {b}.",
        a=pair[0].name,
        b=pair[1].name,
    )
    return spans(text, (str(event.date.year) for event in pair))


@asks("date", Timeline)
def which_date(dice: Dice, timeline: Timeline) -> Question | None:
    event = dice.choice(timeline.events)
    date = event.date
    text = dice.ask(
        "[When|When|On what date|What date|On which day] {inverted}?",
        unseen="Give the full date on which {clause}.",
        inverted=event.inverted,
        clause=event.clause,
    )
    return Question(text, (f"{date.day} {MONTHS[date.month - 1]} {date.year}",), "date") if date.day else None


def _duration(dice: Dice, period: Period) -> Question:
    text = dice.ask(
        "[How many|How many|For how many] years did {activity}?",
        "How many years [did {activity}|[long|] was {name}]?",
        unseen="What was the length in years of {name}?",
        activity=period.activity,
        name=period.name,
    )
    return number(text, period.end - period.start)


@asks("difference", Period, 4)
def years_lasted(dice: Dice, period: Period) -> Question | None:
    return None if period.short_end else _duration(dice, period)


@asks("year_range", Period)
def years_of_a_short_range(dice: Dice, period: Period) -> Question | None:
    return _duration(dice, period) if period.short_end else None
