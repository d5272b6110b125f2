"""What a passage states, as records. Writers and readers make them, and questions are asked of them alone."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip

PlayKind = Literal["field goal", "pass", "run", "return"]


@dataclass(frozen=True)
class Play:
    """A score. `shown` is its length as the passage prints it; an empty team and quarter 0 are unknown."""

    kind: PlayKind
    yards: int
    shown: str
    scorer: str
    passer: str = ""
    team: str = ""
    quarter: int = 0


@dataclass(frozen=True)
class Game:
    """Every score that the passage reports, in order."""

    plays: tuple[Play, ...]


@dataclass(frozen=True)
class Result:
    """The score at the end of the game, or at halftime."""

    winner: str
    loser: str
    won: int
    lost: int
    halftime: bool = False


@dataclass(frozen=True)
class Row:
    label: str
    value: Decimal


@dataclass(frozen=True)
class Table:
    """Comparable figures. `category` says what a label is ("age group"), and `noun` what is measured ("people")."""

    rows: tuple[Row, ...]
    category: str = "group"
    noun: str = ""


@dataclass(frozen=True)
class Shares(Table):
    """Percentages of one whole: "12% of {noun} {verb} {label}". `disjoint` parts may be added."""

    verb: str = "were"
    negated: str = "were not"
    disjoint: bool = True


@dataclass(frozen=True)
class Tally(Table):
    """Counts of the things that the labels name: "300 cavalry". `total` is their stated sum, in units of `noun`."""

    total: Decimal | None = None


@dataclass(frozen=True)
class Measures(Table):
    """One quantity for several holders: "{label} {past} 300 {noun}"."""

    past: str = "had"
    verb: str = "have"


@dataclass(frozen=True)
class Trend(Table):
    """One quantity, named by `category`, over the years that are the labels; `noun` is its unit."""


@dataclass(frozen=True)
class Rate:
    """`groups` of `group`, each with `each` of `noun`; both names are plural."""

    groups: int
    group: str
    each: Decimal
    noun: str


@dataclass(frozen=True)
class Date:
    """A month or day of 0 is not stated."""

    year: int
    month: int = 0
    day: int = 0

    @property
    def calendar(self) -> datetime.date:
        return datetime.date(self.year, self.month or 1, self.day or 1)


@dataclass(frozen=True)
class Event:
    """`clause` is "Ana took Orl", `inverted` is "did Ana take Orl", and `name`, if any, "the capture of Orl"."""

    date: Date
    clause: str
    inverted: str
    name: str = ""


@dataclass(frozen=True)
class Timeline:
    events: tuple[Event, ...]


@dataclass(frozen=True)
class Period:
    """`activity` completes "How many years did ...": "the war last". `short_end` is printed as in "1914–18"."""

    name: str
    activity: str
    start: int
    end: int
    short_end: bool = False


@dataclass(frozen=True)
class Listing:
    """The `items` are the `noun` (plural) that `predicate`: "towns", "did Ana capture". Both may be unknown."""

    items: tuple[str, ...]
    noun: str
    predicate: str


@dataclass(frozen=True)
class Detail:
    """A single stated answer. `asking` opens the question ("who"), and `predicate` completes it."""

    asking: str
    predicate: str
    answer: str


@dataclass(frozen=True)
class Details:
    """A `Detail` with several answers."""

    asking: str
    predicate: str
    answers: tuple[str, ...]


@dataclass(frozen=True)
class Passage:
    text: str
    facts: tuple[object, ...]
