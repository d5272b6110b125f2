"""Reads dated events and periods."""

import calendar
import re
from collections.abc import Iterator, Sequence

from ...model.numbers.months import MONTHS
from ...model.numbers.year_numbers import ANY_YEAR
from ..facts import Date, Event, Period, Timeline
from .clauses import DATE, Clause, read_clauses, shorten
from .patterns import MONTH, NAME, NOT_A_NAME, mentions

_DATED = re.compile(rf" (?:in|on) (?P<date>{DATE})")
_TIME_WORDS = re.compile(rf"\d{{4}}|{MONTH}|\b(?:later|earlier|century)\b")
# A date after another verb may be that verb's: "broke the treaty signed in 1900".
_SECOND_VERB = re.compile(
    r"\b(?:[a-z]+(?:ed|ing)|built|held|made|born|won|lost|taken|had|was|were|would|to [a-z]+(?<!the))\b"
)
_NAMED_PERIOD = re.compile(
    rf"(?P<name>{NAME})(?:  ?\(| of | from )(?P<start>{ANY_YEAR})(?:[–-]| to )(?P<end>{ANY_YEAR}|\d\d)\b(?![–-])"
)
_NAMED_EVENT = re.compile(
    rf"\b[Tt]he (?P<name>(?:Battle|Treaty|Siege|Peace|Convention|Armistice) of {NAME})(?:,? (?:in|on|of) | "
    rf"+\()(?P<date>{DATE})"
)
_LASTING = re.compile(
    r"\b(?:War|Revolt|Rebellion|Uprising|Revolution|Crusade|Campaign|Siege|Dynasty|Empire|Republic)\b"
)
_FROM_TO = re.compile(rf"(?P<before>.*?) ?from (?P<start>{ANY_YEAR}) (?:to|until) (?P<end>{ANY_YEAR})")
_INTRANSITIVE = (
    "died",
    "ended",
    "began",
    "started",
    "occurred",
    "retired",
    "resigned",
    "surrendered",
    "abdicated",
    "collapsed",
    "opened",
    "closed",
    "arrived",
    "returned",
    "erupted",
    "rebelled",
    "revolted",
    "fell",
)


def _date(text: str, previous: Date | None) -> Date | None:
    """A date without a year takes that of the one before, if it comes later in the calendar."""
    year, month, day = (re.search(pattern, text) for pattern in (ANY_YEAR, MONTH, r"\b\d\d?(?!\d)"))
    month_number, day_number = MONTHS.index(month[0]) + 1 if month else 0, int(day[0]) if day else 0
    if year:
        date = Date(int(year[0]), month_number, day_number)
    elif previous and previous.month and (previous.month, previous.day) <= (month_number, day_number):
        date = Date(previous.year, month_number, day_number)
    else:
        return None
    return date if date.day <= calendar.monthrange(date.year, date.month or 1)[1] else None


def _dated_complement(clause: Clause) -> tuple[str, str] | None:
    """The clause's own date, and its complement without that."""
    if clause.date:
        return clause.date, clause.complement
    match = _DATED.search(clause.rest)
    if not match or match.start() > len(clause.complement) or _SECOND_VERB.search(clause.rest[: match.start()]):
        return None
    if re.match(
        r"(?: \([^)]*\))?(?:,| and| or) (?:again |in |on )*\d| [a-z]*(?:season|election|census|dollars)",
        clause.rest[match.end() :],
    ):
        return None
    return match["date"], clause.rest[: match.start()].strip()


def _named_events(sentence: str) -> Iterator[Event]:
    for match in _NAMED_EVENT.finditer(sentence):
        if date := _date(match["date"], None):
            name = f"the {match['name']}"
            verb = "was signed" if re.search("Treaty|Peace|Convention|Armistice", name) else "took place"
            yield Event(
                date, f"{name} {verb}", f"was {name} signed" if verb == "was signed" else f"did {name} take place", name
            )


def _events(sentence: str, previous: Date | None) -> Iterator[Event]:
    for clause in read_clauses(sentence):
        if (dated := _dated_complement(clause)) and (date := _date(dated[0], previous)):
            complement = shorten(dated[1])
            complete = complement or " " in clause.verb or clause.verb in _INTRANSITIVE
            if complement is not None and complete and not _TIME_WORDS.search(clause.stated(complement)):
                yield Event(date, clause.stated(complement), clause.inverted(complement))


def read_timeline(sentences: Sequence[str]) -> Iterator[Timeline]:
    events: list[Event] = []
    previous = None
    for sentence in sentences:
        years = set(re.findall(rf"\b{ANY_YEAR}\b", sentence))
        found = list(_events(sentence, None if years else previous)) or list(_named_events(sentence))
        events += found
        if found or years or re.search(r"\byears?\b", sentence):
            previous = found[-1].date if found and years <= {str(found[-1].date.year)} else None
    # One clause inside another could be either event.
    distinct = tuple(event for event in events if sum(event.clause in other.clause for other in events) == 1)
    if distinct:
        yield Timeline(distinct)


def read_periods(sentences: Sequence[str]) -> Iterator[Period]:
    text = " ".join(sentences)
    for sentence in sentences:
        for match in _NAMED_PERIOD.finditer(sentence):
            name, start = match["name"].removeprefix("The "), int(match["start"])
            end = int(match["start"][: 4 - len(match["end"])] + match["end"])
            if (
                _LASTING.search(name)
                and not NOT_A_NAME.match(name.removeprefix("First "))
                and mentions(text, name) == 1
                and end > start
            ):
                yield Period(f"the {name}", f"the {name} last", start, end, len(match["end"]) == 2)
        clause = next(iter(read_clauses(sentence)), None)
        lasting = _FROM_TO.match(clause.complement) if clause else None
        if (
            clause
            and lasting
            and clause.verb
            in ("ruled", "served", "lasted", "played", "held", "occupied", "led", "commanded", "remained", "continued")
        ):
            start, end, before = int(lasting["start"]), int(lasting["end"]), lasting["before"]
            if end > start and len(re.findall(ANY_YEAR, sentence)) == 2:
                yield Period(
                    f"the time when {clause.stated(before)}", clause.inverted(before).removeprefix("did "), start, end
                )
