"""What a passage states, as records. Writers and readers make them, and questions are asked of them alone."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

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
    """A single stated answer. `asking` opens the question ("who"), and `predicate` completes it.

    One that people may have `searched` for is also asked as they type searches: in lower case, with no question mark.
    """

    asking: str
    predicate: str
    answer: str
    searched: bool = False


@dataclass(frozen=True)
class Details:
    """A `Detail` with several answers."""

    asking: str
    predicate: str
    answers: tuple[str, ...]
    searched: bool = False


@dataclass(frozen=True)
class Figure:
    """A number that is printed as `shown`. `scale` is its unit ("million", "percent", ""), or None if unknown."""

    value: Decimal
    shown: str
    scale: str | None = ""


@dataclass(frozen=True)
class Heading:
    """A column. `label` is printed in the passage ("Q1"), and `name` is for questions ("the first quarter")."""

    label: str
    name: str


@dataclass(frozen=True)
class Line:
    """A row, with a figure for each column. `label` is printed ("Asia"); `name` is for questions ("sales in Asia").

    A "rate", such as a margin or a price, is never combined with other lines.
    """

    label: str
    name: str
    figures: tuple[Figure, ...]
    role: Literal["part", "total", "rate"] = "part"


@dataclass(frozen=True)
class Grid:
    """Figures by line and column, however the passage lays them out: as a table, either way round, or in prose.

    The columns are periods, the earliest first, if `period` says of which sort ("year"); otherwise they are attributes
    ("salary"), which may be added if `columns_add`. If the parts are all the members of one sort, which may be ranked,
    `category` names it ("region"), and `measure` what is measured over the periods ("sales"). `whole` means that they
    are all of a table's rows, totals aside.
    """

    lines: tuple[Line, ...]
    columns: tuple[Heading, ...]
    period: str = "year"
    category: str = ""
    measure: str = ""
    currency: str = ""
    columns_add: bool = False
    whole: bool = False

    @property
    def parts(self) -> list[Line]:
        return [line for line in self.lines if line.role == "part"]


@dataclass(frozen=True)
class Implied:
    """An amount that follows from two stated ones. `name` is "the cost of the pens"; `asking`, "how much was paid"."""

    name: str
    asking: str
    first: Figure
    second: Figure


class Product(Implied):
    """The first figure times the second."""


class Portion(Implied):
    """The first figure, a percentage, of the second."""


class Quotient(Implied):
    """The first figure divided by the second."""


class Remainder(Implied):
    """The first figure less the second."""


class Combined(Implied):
    """The two figures together."""


@dataclass(frozen=True)
class Reason:
    """Why `subject` went up or down."""

    subject: str
    rose: bool
    cause: str


@dataclass(frozen=True)
class Definition:
    """What `term` is, consists of, or how it is measured."""

    term: str
    sort: Literal["meaning", "contents", "method"]
    answers: tuple[str, ...]


@dataclass(frozen=True)
class Passage:
    """A text, perhaps with a table (rows of cells, the header first), and the facts that they state."""

    text: str
    facts: tuple[object, ...]
    table: tuple[tuple[str, ...], ...] = ()
