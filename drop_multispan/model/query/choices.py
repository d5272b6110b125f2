"""The choices that make up a query. Each slot takes one of its options, the first of which is to do nothing.

There are slots for the query's own parts, one for each column, and one for each phrase of the question that could be a
value. An option is a role for a site: a column, a phrase, a phrase in a column, or the question as a whole.
"""

from collections.abc import Iterable, Sequence
from enum import Enum, IntEnum
from itertools import combinations
from typing import Any, NamedTuple

from .column import Column, ColumnKind
from .mentions import Likeness, Mention
from .query import (
    COMPARISONS,
    CONTAINS,
    IS_EMPTY,
    IS_FILLED,
    LACKS,
    LOWER_BOUNDS,
    MONTH_PART,
    OF_NUMBERS,
    OF_ROWS,
    UPPER_BOUNDS,
    YEAR_AND_MONTH_PART,
    YEAR_PART,
    Aggregate,
    Condition,
    Field,
    Measure,
    Query,
    Threshold,
)
from .running import MAX_LISTED
from .summary import SheetView
from .well_formed import can_run, in_usual_manner, shown_field


class Slot(IntEnum):
    """The slots that every question has."""

    SHOWN = 0
    SECOND = 1
    THIRD = 2
    MEASURE = 3
    ORDER = 4
    EITHER = 5
    DISTINCT = 6
    WITH_MEASURE = 7


# These change how a result is written, and not what it is.
MANNER_SLOTS = (Slot.DISTINCT, Slot.WITH_MEASURE)


class Purpose(Enum):
    NOTHING = "nothing"
    SHOW = "show"
    SHOW_TOO = "show too"
    MEASURE = "measure"
    ORDER = "order"
    SWITCH = "switch"
    TEST_COLUMN = "test column"
    CONDITION = "condition"
    AMONG = "among"
    LIMIT = "limit"
    HAVING = "having"
    COMPARED = "compared"


class Ordering(NamedTuple):
    descending: bool
    takes_all: bool = False
    by_position: bool = False


class Role(NamedTuple):
    purpose: Purpose
    detail: Any


_SHOWN_PARTS = ("", YEAR_PART, MONTH_PART, YEAR_AND_MONTH_PART)
_ORDERINGS = [
    Ordering(down, *kind) for kind in ((False, False), (True, False), (False, True)) for down in (True, False)
]
_COLUMN_TESTS = (IS_EMPTY, IS_FILLED, "true", "false", "negative", "above the mean", "below the mean")
_SWITCHES = (Slot.EITHER, Slot.DISTINCT, Slot.WITH_MEASURE)
_THRESHOLDS = ("=", *LOWER_BOUNDS, *UPPER_BOUNDS)

# Trained weights depend on this order.
ROLES = (
    *(Role(Purpose.NOTHING, slot) for slot in (*Slot, "column", "phrase")),
    *(Role(Purpose.SHOW, part) for part in _SHOWN_PARTS),
    *(Role(Purpose.SHOW_TOO, slot) for slot in (Slot.SECOND, Slot.THIRD)),
    *(Role(Purpose.MEASURE, aggregate) for aggregate in Aggregate),
    *(Role(Purpose.ORDER, ordering) for ordering in _ORDERINGS),
    *(Role(Purpose.SWITCH, slot) for slot in _SWITCHES),
    *(Role(Purpose.TEST_COLUMN, test) for test in _COLUMN_TESTS),
    *(Role(Purpose.CONDITION, operator) for operator in (*COMPARISONS, CONTAINS, LACKS)),
    Role(Purpose.AMONG, "="),
    *(Role(Purpose.LIMIT, kind) for kind in ("first n", "nth")),
    *(Role(purpose, operator) for purpose in (Purpose.HAVING, Purpose.COMPARED) for operator in _THRESHOLDS),
)


class Site(NamedTuple):
    column: Column | None = None
    mention: Mention | None = None


class Option(NamedTuple):
    """`site` is an index into `Choices.sites`. `content` is what the option puts into the query."""

    slot: int
    site: int
    role: Role
    content: Any = None


class Choices:
    """`options[slot]` is the slot's option to do nothing, and the others follow."""

    def __init__(self, view: SheetView) -> None:
        self.sheet, self._may_ask_yes_or_no = view.sheet, view.asks_yes_or_no is not False
        self._asks_for_alphabet = any(word.key.startswith("alphabet") for word in view.words)
        self.sites = [Site()]
        self._nothing = [Option(slot, 0, Role(Purpose.NOTHING, slot)) for slot in Slot]
        self._others = [Option(slot, 0, Role(Purpose.SWITCH, slot), True) for slot in _SWITCHES]
        self._others += [Option(Slot.ORDER, 0, Role(Purpose.ORDER, ordering), ordering) for ordering in _ORDERINGS]
        self._others += [Option(Slot.MEASURE, 0, Role(Purpose.MEASURE, kind), Measure(kind)) for kind in OF_ROWS]
        for column in view.columns:
            self._add_column(column)
        phrases: dict[tuple[int, int], list[Mention]] = {}
        for mention in view.mentions:
            phrases.setdefault((mention.start, mention.end), []).append(mention)
        for mentions in phrases.values():
            slot = self._new_slot(Site(None, mentions[0]._replace(column=None)), "phrase")
            for mention in mentions:
                self._add_mention(slot, mention)
        self.slots = len(self._nothing)
        self.options = self._nothing + self._others

    def _new_slot(self, site: Site, kind: str) -> int:
        self.sites.append(site)
        self._nothing.append(Option(len(self._nothing), len(self.sites) - 1, Role(Purpose.NOTHING, kind)))
        return len(self._nothing) - 1

    def _add(self, slot: int, purpose: Purpose, detail: Any, content: Any) -> None:
        """An option for the last site."""
        self._others.append(Option(slot, len(self.sites) - 1, Role(purpose, detail), content))

    def _add_column(self, column: Column) -> None:
        slot, whole = self._new_slot(Site(column), "column"), shown_field(column)
        self._add(Slot.SHOWN, Purpose.SHOW, "", whole)
        for part in _SHOWN_PARTS[1:] if column.kind is ColumnKind.DATE else ():
            self._add(Slot.SHOWN, Purpose.SHOW, part, Field(column.name, part))
        for further in (Slot.SECOND, Slot.THIRD):
            self._add(further, Purpose.SHOW_TOO, further, whole)
        aggregates = [Aggregate.VALUE]
        if column.kind is not ColumnKind.TEXT:
            aggregates += [Aggregate.MIN, Aggregate.MAX, *(OF_NUMBERS if column.kind is ColumnKind.NUMBER else ())]
        for aggregate in aggregates:
            self._add(Slot.MEASURE, Purpose.MEASURE, aggregate, Measure(aggregate, column.name))
        count = Measure(Aggregate.DISTINCT_COUNT, whole.column)
        self._add(Slot.MEASURE, Purpose.MEASURE, Aggregate.DISTINCT_COUNT, count)
        for test, condition in _tests_of(column).items():
            self._add(slot, Purpose.TEST_COLUMN, test, condition)

    def _add_mention(self, slot: int, mention: Mention) -> None:
        self.sites.append(Site(mention.column, mention))
        if mention.is_share:
            for operator in _THRESHOLDS:
                self._add(slot, Purpose.COMPARED, operator, Threshold(operator, mention.value))
            return
        if mention.column is None:
            if isinstance(mention.value, int) and 1 < mention.value <= MAX_LISTED:
                self._add(slot, Purpose.LIMIT, "first n", mention.value)
                self._add(slot, Purpose.LIMIT, "nth", mention.value)
            for purpose in (Purpose.HAVING, Purpose.COMPARED):
                for operator in _THRESHOLDS:
                    self._add(slot, purpose, operator, Threshold(operator, mention.value))
            return
        if mention.likeness is Likeness.ABSENT:
            self._add(slot, Purpose.CONDITION, "=", Condition(mention.field, "=", mention.value))
            return
        operators: Sequence[str] = ("=", "!=") if mention.column.kind is ColumnKind.TEXT else COMPARISONS
        for operator in (CONTAINS, LACKS) if mention.likeness is Likeness.PART else operators:
            self._add(slot, Purpose.CONDITION, operator, Condition(mention.field, operator, mention.value))
        if mention.likeness is not Likeness.PART:
            self._add(slot, Purpose.AMONG, "=", Condition(mention.field, "=", mention.value))

    def assemble(self, indices: Iterable[int]) -> Query | None:
        """The query of these options, at most one for each slot. None if they do not go together."""
        chosen = [self.options[index] for index in sorted(indices) if index >= self.slots]
        phrases = [mention for option in chosen if (mention := self.sites[option.site].mention)]
        if any(one.start < other.end and other.start < one.end for one, other in combinations(phrases, 2)):
            return None
        own = {option.slot: option.content for option in chosen}

        def contents(*purposes: Purpose) -> tuple[Any, ...]:
            return tuple(option.content for option in chosen if option.role.purpose in purposes)

        shown = tuple(own[slot] for slot in (Slot.SHOWN, Slot.SECOND, Slot.THIRD) if slot in own)
        limits = [option for option in chosen if option.role.purpose is Purpose.LIMIT]
        havings, compared = contents(Purpose.HAVING), contents(Purpose.COMPARED)
        has_gap = any(slot not in own for slot in (Slot.SHOWN, Slot.SECOND)[: len(shown)])
        if has_gap or max(len(limits), len(havings), len(compared)) > 1:
            return None
        query = Query(
            shown=shown,
            measure=own.get(Slot.MEASURE),
            conditions=self._conditions(chosen),
            either=Slot.EITHER in own,
            among=contents(Purpose.AMONG),
            distinct=Slot.DISTINCT in own,
            with_measure=Slot.WITH_MEASURE in own,
            having=havings[0] if havings else None,
            compared=compared[0] if compared else None,
        )
        if any(phrase.is_share for phrase in phrases) and (query.aggregate is not Aggregate.SHARE or shown):
            return None
        ordered = _ordered(query, own.get(Slot.ORDER), limits[0] if limits else None)
        if ordered and self._may_ask_yes_or_no:
            ordered = _testing_the_first(ordered)
        if ordered is None or not can_run(ordered, self.sheet) or self._ranks_words(ordered):
            return None
        return in_usual_manner(ordered, self.sheet)

    def _conditions(self, chosen: Sequence[Option]) -> tuple[Condition, ...]:
        """In the question's order. To be in a decade is to be within two bounds."""
        placed = []
        for option in chosen:
            if option.role.purpose in (Purpose.CONDITION, Purpose.TEST_COLUMN):
                mention, condition = self.sites[option.site].mention, option.content
                start = mention.start if mention else -1
                if mention and mention.until and condition.operator == "=":
                    placed.append((start, condition._replace(operator=">=")))
                    condition = Condition(condition.field, "<=", mention.until)
                placed.append((start, condition))
        return tuple(condition for _, condition in sorted(placed, key=lambda item: item[0]))

    def _ranks_words(self, query: Query) -> bool:
        """Text has only the alphabet's order, in which "10 km" is less than "9 miles". A question must ask for it."""
        if not query.limit or not query.measure or not query.measure.column or query.aggregate:
            return False
        return self.sheet.by_name[query.measure.column].kind is ColumnKind.TEXT and not self._asks_for_alphabet


def _tests_of(column: Column) -> dict[str, Condition]:
    """The conditions for which a question names no value."""
    field = Field(column.name)
    tests = {operator: Condition(shown_field(column), operator) for operator in (IS_EMPTY, IS_FILLED)}
    if values := column.true_and_false:
        tests |= {"true": Condition(field, "=", values[0]), "false": Condition(field, "=", values[1])}
    if column.kind is ColumnKind.NUMBER:
        tests |= {"true": Condition(field, ">", 0), "false": Condition(field, "=", 0)}
        tests |= {"negative": Condition(field, "<", 0)}
        tests |= {"above the mean": Condition(field, ">"), "below the mean": Condition(field, "<")}
    return tests


def _ordered(query: Query, ordering: Ordering | None, limit: Option | None) -> Query | None:
    if ordering is None:
        return None if limit else query
    if ordering.by_position != (query.measure is None) or (ordering.takes_all and limit):
        return None
    query = query._replace(descending=ordering.descending, limit=None if ordering.takes_all else 1)
    if limit is None:
        return query
    return (
        query._replace(offset=limit.content - 1) if limit.role.detail == "nth" else query._replace(limit=limit.content)
    )


def _testing_the_first(query: Query) -> Query:
    """Where yes or no is asked of a ranking, a condition on the shown field is what its first line must meet.

    "Is North the largest?" ranks all regions. "Is North larger than South?" ranks those two, and tests for North.
    """
    if query.limit != 1 or len(query.shown) != 1 or query.compared:
        return query
    tests = [condition for condition in query.conditions if condition.field == query.shown[0]]
    if not tests or tests[0].operator not in _THRESHOLDS or tests[0].value is None:
        return query
    compared = Threshold(tests[0].operator, tests[0].value)
    if len(tests) == 1:
        return query._replace(compared=compared, conditions=tuple(c for c in query.conditions if c not in tests))
    return query._replace(compared=compared) if all(test.operator == "=" for test in tests) else query
