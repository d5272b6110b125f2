"""The choices that every kind of question on a sheet makes: its columns, its conditions and its wording."""

from collections.abc import Sequence
from typing import NamedTuple

from ...model.query.column import Column
from ...model.query.query import MONTH_PART, YEAR_PART, Aggregate, Condition, Field, Measure, Query
from .subject import Filter, Subject

AGGREGATE_WORDS = {
    Aggregate.SUM: "[total|total|combined|sum of|overall total]",
    Aggregate.MEAN: "[average|average|mean]",
    Aggregate.MEDIAN: "median",
    Aggregate.MAX: "[highest|maximum|largest|greatest|biggest|top]",
    Aggregate.MIN: "[lowest|minimum|smallest]",
}
_SMALL_NUMBERS = {2: "two", 3: "three", 4: "four", 5: "five", 10: "ten"}


class UnaskableError(Exception):
    """The sheet lacks what this kind of question needs."""


class Asked(NamedTuple):
    text: str
    query: Query | None


class Asker:
    """One question's choices. A column serves only one purpose in it."""

    def __init__(self, subject: Subject, strangers: Sequence[Subject]) -> None:
        self.subject, self.dice, self.strangers = subject, subject.dice, strangers
        self.used: list[Column] = []
        self.row = self.dice.randrange(len(subject.sheet))
        self.conditions: tuple[Condition, ...] = ()
        self.either = False

    def take(self, *choices: Sequence[Column]) -> Column:
        free = [column for columns in choices for column in columns if column not in self.used]
        if not free:
            raise UnaskableError
        self.used.append(self.dice.choice(free))
        return self.used[-1]

    def filter(self, *choices: Sequence[Column]) -> Filter:
        subject = self.subject
        usual = (subject.categories * 4, subject.dates * 3, subject.numbers[:6], subject.columns[:6])
        found = subject.filter(self.row, self.take(*(choices or usual)))
        if found is None:
            raise UnaskableError
        return found

    def which(self, noun: str = "", weights: Sequence[int] = (3, 5, 3, 1)) -> str:
        """The noun with some conditions, whose number has these odds. Without a noun, only the conditions."""
        dice = self.dice
        filters = [self.filter() for _ in range(dice.choices(range(len(weights)), weights)[0])]
        self.conditions += tuple(condition for each in filters for condition in each.conditions)
        self.either = len(filters) == len(self.conditions) == 2 and dice.chance(0.12)
        if noun and filters and filters[0].adjective and not self.either and dice.chance(0.4):
            noun = f"{filters.pop(0).adjective} {noun}"
        joint = " or " if self.either else dice.choice([" and ", " "])
        phrases = joint.join(each.phrase for each in filters)
        if not noun and phrases.startswith(("whose", "with", "that", "marked", "lacking")):
            noun = f"{dice.say('[for|among|of|across]')} {self.subject.rows()}"
        return f"{noun} {phrases}"

    def ask(self, *templates: str, query: Query | None, **fields: str) -> Asked:
        text = self.dice.sentence(*templates, **fields)
        is_request = text.split()[0] in ("Give", "Find", "Tell", "Show", "Calculate", "List", "Name", "Count", "Add")
        text += "" if self.dice.chance(0.1) else "." if is_request else "?"
        query = query and query._replace(conditions=self.conditions, either=self.either)
        return Asked(text.lower() if self.dice.chance(0.1) else text, query)

    def measure(self, aggregates: Sequence[Aggregate]) -> tuple[Measure, str]:
        aggregate, column = self.dice.choice(aggregates), self.take(self.subject.numbers)
        words = f"{self.dice.say(AGGREGATE_WORDS[aggregate])} {self.subject.name(column)}"
        return Measure(aggregate, column.name), words

    def group(self) -> tuple[Field, str]:
        column = self.take(self.subject.categories * 2, self.subject.dates[:1])
        if column in self.subject.dates:
            part, word = self.dice.choice([(YEAR_PART, "year"), (MONTH_PART, "month")])
            return Field(column.name, part), word
        return Field(column.name), self.subject.name(column)

    def small_number(self) -> tuple[int, str]:
        number = self.dice.choice([2, 3, 3, 3, 4, 5, 5, 10])
        return number, self.dice.choice([str(number), _SMALL_NUMBERS[number]])
