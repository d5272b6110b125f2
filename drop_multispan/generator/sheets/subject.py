"""A sheet as something to ask about: the words for its rows and columns, and conditions that some rows meet."""

from decimal import Decimal
from typing import Any, NamedTuple

from ...model.numbers.months import MONTHS
from ...model.query.column import Column, ColumnKind
from ...model.query.column_names import name_words
from ...model.query.number_mentions import as_bound
from ...model.query.query import (
    CONTAINS,
    DAY_PART,
    IS_EMPTY,
    IS_FILLED,
    MONTH_PART,
    YEAR_AND_MONTH_PART,
    YEAR_PART,
    Condition,
    Field,
)
from ...model.query.sheet import Sheet
from ..dice import Dice

_LONGEST_VALUE = 40
_LONGEST_NAME = 6  # words
_OTHER_WORDS = {
    "avg": ["average"],
    "pct": ["percentage", "share"],
    "perc": ["percentage"],
    "num": ["number of"],
    "pop": ["population"],
    "qty": ["quantity"],
    "amt": ["amount"],
    "temp": ["temperature"],
    "max": ["maximum"],
    "min": ["minimum"],
    "price": ["cost"],
    "country": ["nation"],
    "city": ["town"],
    "team": ["club", "side"],
    "category": ["kind", "type"],
    "type": ["kind", "sort"],
    "salary": ["pay", "wage"],
    "income": ["earnings"],
    "revenue": ["sales", "takings"],
    "gender": ["sex"],
    "sex": ["gender"],
    "title": ["name"],
    "length": ["duration"],
    "attendance": ["crowd"],
    "score": ["mark"],
    "region": ["area"],
    "company": ["firm"],
    "film": ["movie"],
}
_BOUND_WORDS = {
    ">": "[over|above|more than|greater than|higher than|exceeding|larger than] {value}",
    "<": "[under|below|less than|lower than|smaller than] {value}",
    ">=": "[at least {value}|{value} or more|no less than {value}|{value} or higher]",
    "<=": "[at most {value}|{value} or less|no more than {value}|up to {value}]",
    "=": "[exactly |equal to |]{value}",
    "!=": "[other than|not equal to] {value}",
}
_TIME_WORDS = {">": "[after|later than]", "<": "[before|earlier than|prior to]", ">=": "since", "<=": "up to"}


class Filter(NamedTuple):
    """`phrase` follows a noun, as in "rows with age over 30". An `adjective` can stand before the noun instead."""

    conditions: tuple[Condition, ...]
    phrase: str
    adjective: str = ""


class Subject:
    def __init__(self, dice: Dice, sheet: Sheet) -> None:
        self.dice, self.sheet = dice, sheet
        usable = [c for c in sheet.columns if c.distinct and not c.unread_codes and _has_a_name(c)]
        self.columns = [column for column in usable if all(len(cell) <= 2 * _LONGEST_VALUE for cell in column.cells)]
        self.texts = [column for column in sheet.columns if column.kind is ColumnKind.TEXT]
        texts = [column for column in self.texts if column in self.columns]
        self.dates = [column for column in self.columns if column.kind is ColumnKind.DATE]
        self.numbers = [c for c in self.columns if c.kind is ColumnKind.NUMBER and not c.holds_years]
        self.labels = [column for column in texts if 2 * len(column.distinct) > len(sheet)][:2]
        kinds = texts + [column for column in self.columns if column.holds_years]
        self.categories = [column for column in kinds if 1 < len(column.distinct) <= len(sheet) / 2]

    def name(self, column: Column) -> str:
        """As a person might say it: in plain words, and now and then in fewer or other ones."""
        dice, words = self.dice, name_words(column.name)
        if dice.chance(0.1):
            return column.name
        others = {word for other in self.sheet.columns if other is not column for word in name_words(other.name)}
        if len(words) > 2 and dice.chance(0.4) and not others.issuperset(words[-2:]):
            words = words[-2:]
        swapped = [dice.choice(_OTHER_WORDS.get(word, [word])) if dice.chance(0.6) else word for word in words]
        return " ".join(word if new in others else new for word, new in zip(words, swapped, strict=True))

    def names(self, column: Column) -> str:
        return plural(self.name(column))

    def rows(self) -> str:
        """A word for the rows: that for their labels, if each has its own."""
        own = [label for label in self.labels[:1] if len(label.distinct) == len(self.sheet)]
        if own and self.dice.chance(0.6) and (words := [w for w in name_words(own[0].name) if w != "name"]):
            return plural(" ".join(words))
        return self.dice.say("[rows|rows|entries|records|items|cases]")

    def spelled(self, value: str) -> str:
        dice = self.dice
        text = value.replace("_", " ").title() if "_" in value and dice.chance(0.8) else value
        return dice.choices([text, text.lower(), text.title(), f'"{text}"'], [10, 4, 2, 1])[0]

    def filter(self, row: int, column: Column) -> Filter | None:
        """A condition on the column, which this row most likely meets."""
        dice, value, name = self.dice, column.values[column.codes[row]], self.name(column)
        if value is None or (column.empty_codes and dice.chance(0.15)):
            return self._on_blanks(column, is_blank=value is None or dice.chance(0.6))
        if column.true_and_false and dice.chance(0.6):
            is_true = value == column.true_and_false[0]
            phrase = dice.say(
                "[that are|marked as|with] {name}" if is_true else "[that are not|without] {name}", name=name
            )
            return Filter((Condition(Field(column.name), "=", value),), phrase)
        if column.kind is ColumnKind.TEXT:
            return self._on_text(column, str(value)) if len(str(value)) <= _LONGEST_VALUE else None
        return self._on_date(column, str(value)) if column.kind is ColumnKind.DATE else self._on_number(column, value)

    def _on_blanks(self, column: Column, is_blank: bool) -> Filter:
        blank = "[with no {name}|with a [blank|missing] {name}|where {name} is [empty|missing|blank]|lacking a {name}]"
        filled = "[that have a {name} [listed|recorded|filled in]|where {name} is not [empty|blank|missing]]"
        condition = Condition(Field(column.name), IS_EMPTY if is_blank else IS_FILLED)
        return Filter((condition,), self.dice.say(blank if is_blank else filled, name=self.name(column)))

    def _on_text(self, column: Column, value: str) -> Filter:
        dice, field = self.dice, Field(column.name)
        words = {"name": self.name(column), "value": self.spelled(value)}
        parts = [word for word in value.split() if word.isalpha() and len(word) > 3 and word != value]
        other = dice.choice(column.spellings)
        if parts and dice.chance(0.2):
            words["value"] = self.spelled(part := dice.choice(parts))
            phrase = dice.say("[whose {name} [contains|includes|mentions] {value}|with {value} in the {name}]", **words)
            return Filter((Condition(field, CONTAINS, part),), phrase)
        if column in self.categories and dice.chance(0.14):
            phrase = "[whose {name} is not|with a {name} other than|outside|not in|excluding|except|apart from] {value}"
            return Filter((Condition(field, "!=", value),), dice.say(phrase, **words))
        conditions: tuple[Condition, ...] = (Condition(field, "=", value),)
        if other != value and len(other) <= _LONGEST_VALUE and dice.chance(0.08):
            conditions += (Condition(field, "=", other),)
            words["value"] += f" or {self.spelled(other)}"
        named = "[whose {name} is {value}|with {name} {value}|where the {name} is {value}|[in|for] the {value} {name}]"
        is_telling = len(value) > 2 and not column.true_and_false
        phrase = dice.say("[in|for|from|of|with] {value}" if is_telling and dice.chance(0.6) else named, **words)
        return Filter(conditions, phrase, words["value"] if is_telling and column in self.categories else "")

    def round_near(self, value: float) -> int | float:
        """With two digits, or one."""
        return as_bound(Decimal(f"{value:.{self.dice.choice([0, 1, 1])}e}"))

    def figure(self, number: int | float) -> str:
        if 10**6 <= number < 10**9 and not number % 10**4 and self.dice.chance(0.6):
            return f"{number / 10**6:g} million"
        return f"{Decimal(str(number)):,f}" if self.dice.chance(0.5) else f"{Decimal(str(number)):f}"

    def bound(self, operator: str, number: int | float) -> str:
        return self.dice.say(_BOUND_WORDS[operator], value=self.figure(number))

    def _on_number(self, column: Column, value: int | float) -> Filter:
        dice, field, name = self.dice, Field(column.name), self.name(column)
        if column.holds_years:
            return self._on_time(field, name, value, str(value), "in", lambda: dice.choice(list(column.distinct)))
        operator = dice.choices([*_BOUND_WORDS, "range", "mean"], [8, 6, 4, 3, 3, 1, 4, 1])[0]
        if operator == "mean":
            operator = dice.choice("><")
            conditions, said = [Condition(field, operator)], dice.say(_BOUND_WORDS[operator], value="the average")
        elif operator == "range":
            low, high = sorted(self.round_near(each) for each in (value, dice.choice(list(column.distinct))))
            conditions = [Condition(field, ">=", low), Condition(field, "<=", high)]
            said = dice.say("[between {low} and|from {low} to] {high}", low=self.figure(low), high=self.figure(high))
        else:
            number = value if operator in ("=", "!=") else self.round_near(value)
            conditions, said = [Condition(field, operator, number)], self.bound(operator, number)
        phrase = (
            "[with [a |]{name} [of |]{said}|whose {name} is {said}|where [the |]{name} is {said}|with {said} {name}]"
        )
        return Filter(tuple(conditions), dice.say(phrase, name=name, said=said))

    def _on_date(self, column: Column, value: str) -> Filter:
        dice, name = self.dice, self.name(column)
        year, month, day = value[:10].split("-")
        month_name = MONTHS[int(month) - 1]
        part = dice.choices([YEAR_PART, MONTH_PART, YEAR_AND_MONTH_PART, DAY_PART], [5, 3, 2, 4])[0]
        if part == YEAR_PART:
            return self._on_time(
                Field(column.name, part), name, year, year, "in", lambda: dice.choice(list(column.distinct))[:4]
            )
        if part == MONTH_PART:
            return Filter((Condition(Field(column.name, part), "=", month),), self._dated(name, f"in {month_name}"))
        if part == YEAR_AND_MONTH_PART:
            return self._on_time(Field(column.name, part), name, value[:7], f"{month_name} {year}", "in")
        said = dice.choice([value[:10], f"{month_name} {int(day)}, {year}", f"{int(day)} {month_name} {year}"])
        return self._on_time(Field(column.name, part if column.has_times else ""), name, value[:10], said, "on")

    def _on_time(self, field: Field, name: str, value: Any, said: str, at: str, another: Any = None) -> Filter:
        """`another` draws a year, for the other end of a range."""
        dice = self.dice
        operator = dice.choices(["=", *_TIME_WORDS], [8, 3, 3, 2, 1])[0]
        if another and dice.chance(0.15) and (other := another()) != value:
            low, high = sorted([value, other])
            when = dice.say("[between {low} and|from {low} to] {high}", low=low, high=high)
            return Filter((Condition(field, ">=", low), Condition(field, "<=", high)), self._dated(name, when))
        when = f"{dice.say(_TIME_WORDS.get(operator, at))} {said}"
        return Filter((Condition(field, operator, value),), self._dated(name, when))

    def _dated(self, name: str, when: str) -> str:
        """The column goes unnamed only if it is the one of its kind."""
        is_alone = sum(column.kind is ColumnKind.DATE or column.holds_years for column in self.sheet.columns) == 1
        return when if is_alone and self.dice.chance(0.8) else f"with a {name} {when}"


def _has_a_name(column: Column) -> bool:
    words = name_words(column.name)
    return 0 < len(words) <= _LONGEST_NAME and not words[0].isdigit() and column.name != f"column {column.place + 1}"


def plural(noun: str) -> str:
    if noun.endswith("s") or not noun[-1].isalpha():
        return noun
    return f"{noun[:-1]}ies" if noun.endswith("y") and noun[-2:-1] not in "aeiou" else f"{noun}s"
