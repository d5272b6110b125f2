"""Where a query and its question's words disagree.

The head chooses each part of a query by itself, so its likeliest one can leave out a value that the question names, or
rank where nothing is to be ranked. Whole queries are therefore weighed again, by these rules for English.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from .choices import Choices, Purpose
from .column import ColumnKind
from .column_names import QuestionWord, name_words
from .mentions import Likeness, Mention
from .query import IS_EMPTY, LACKS, OF_NUMBERS, Aggregate, Query
from .sheet import Sheet
from .summary import SheetView
from .wording import Wording


class Mismatch(Enum):
    FORM = auto()  # yes or no is asked and not given, or the other way round
    NO_FIGURE = auto()
    NO_NAME = auto()
    NO_RANKING = auto()
    UNASKED_RANKING = auto()
    DIRECTION = auto()
    NO_AGGREGATE = auto()  # one that the question names, such as a mean
    UNASKED_AGGREGATE = auto()
    NOT_BY_FREQUENCY = auto()
    NO_NEGATION = auto()
    UNUSED_NUMBER = auto()
    UNUSED_VALUE = auto()
    UNUSED_NEAR_VALUE = auto()
    UNUSED_COLUMN = auto()
    UNUSED_NEAR_COLUMN = auto()
    UNNAMED_SHOWN = auto()
    UNNAMED_MEASURE = auto()
    UNNAMED_TEST = auto()
    IDLE = auto()  # it averages ids, counts groups of one, or shows the value that it looked for


# What each takes from a query's log-probability: less where right queries often have it too. None may have `FORM`.
PENALTIES = dict.fromkeys(Mismatch, 3.0) | {
    Mismatch.UNUSED_NEAR_VALUE: 1.0,
    Mismatch.UNUSED_COLUMN: 1.5,
    Mismatch.UNUSED_NEAR_COLUMN: 0.5,
    Mismatch.UNNAMED_SHOWN: 0.5,
    Mismatch.UNNAMED_MEASURE: 1.0,
    Mismatch.UNNAMED_TEST: 1.0,
}

_ID_WORDS = ("id", "no", "number", "code", "ref")
_NEGATIVE_OPERATORS = ("!=", "<", "<=", LACKS, IS_EMPTY)
_FALSE = ("0", "no", "n", "false", "f")
_OF_SURE_WORDS = (Mismatch.UNUSED_VALUE, Mismatch.UNUSED_COLUMN, Mismatch.UNUSED_NUMBER)
_WHERE_UNNAMED = {
    Purpose.SHOW: Mismatch.UNNAMED_SHOWN,
    Purpose.SHOW_TOO: Mismatch.UNNAMED_SHOWN,
    Purpose.MEASURE: Mismatch.UNNAMED_MEASURE,
}


class Agreement:
    """Finds the mismatches of any query for one question."""

    def __init__(self, question: str, view: SheetView, choices: Choices) -> None:
        self._view, self._choices, self._demands = view, choices, dict(_demands(view))
        self._wording = Wording(
            question, (word for word, mismatch in self._demands.items() if mismatch in _OF_SURE_WORDS)
        )

    def mismatches(self, query: Query, chosen: Sequence[int]) -> Counter[Mismatch]:
        """`chosen` are the options that the query was assembled from."""
        options = [self._choices.options[index] for index in chosen if index >= self._choices.slots]
        sites = [self._choices.sites[option.site] for option in options]
        found = Counter(mismatch for mismatch, holds in self._of_operations(query).items() if holds)
        used = {word.key for site in sites if site.column for word in self._view.namings[site.column.place].words}
        used |= {word.key for site in sites if site.mention for word in self._view.words if _has(site.mention, word)}
        found.update(mismatch for word, mismatch in self._demands.items() if word.key not in used)
        for option, (column, mention) in zip(options, sites, strict=True):
            is_named_by_value = mention is not None and mention.likeness is not Likeness.NUMBER
            if column and not is_named_by_value and not self._view.namings[column.place].share:
                found[_WHERE_UNNAMED.get(option.role.purpose, Mismatch.UNNAMED_TEST)] += not column.holds_years
        return +found

    def _of_operations(self, query: Query) -> dict[Mismatch, bool]:
        wording, aggregate, columns = self._wording, query.aggregate, self._view.sheet.by_name
        gives_yes_or_no = bool(query.compared) or aggregate is Aggregate.EXISTS
        gives_a_figure = not query.shown or query.with_measure
        gives_a_figure = gives_a_figure or any(columns[field.column].kind is ColumnKind.NUMBER for field in query.shown)
        descending = {Aggregate.MAX: True, Aggregate.MIN: False}.get(aggregate) if aggregate else None
        descending = descending if query.descending is None else query.descending
        return {
            Mismatch.FORM: self._view.asks_yes_or_no not in (None, gives_yes_or_no),
            Mismatch.NO_FIGURE: wording.asks_a_figure and not gives_a_figure,
            Mismatch.NO_NAME: wording.asks_a_name and not query.shown,
            Mismatch.NO_RANKING: wording.ranks and descending is None,
            Mismatch.UNASKED_RANKING: descending is not None and not wording.may_rank,
            Mismatch.DIRECTION: None not in (descending, wording.descending) and descending != wording.descending,
            Mismatch.NO_AGGREGATE: bool(wording.aggregates - {aggregate}),
            Mismatch.UNASKED_AGGREGATE: aggregate in wording.unasked,
            Mismatch.NOT_BY_FREQUENCY: wording.by_frequency and aggregate is not Aggregate.COUNT,
            Mismatch.NO_NEGATION: wording.negates and not _negates(query),
            Mismatch.IDLE: _is_idle(query, self._view.sheet),
        }


def _demands(view: SheetView) -> Iterator[tuple[QuestionWord, Mismatch]]:
    """The words that a query could use, each with the mismatch of leaving it out. Of two, the later one counts."""
    for naming in view.namings.values():
        yield from ((word, Mismatch.UNUSED_NEAR_COLUMN) for word in naming.words[-1:] if word.stem)
    near = [mention for mention in view.mentions if mention.likeness in (Likeness.SIMILAR, Likeness.PART)]
    yield from ((word, Mismatch.UNUSED_NEAR_VALUE) for mention in near for word in _last_word(view, mention))
    for naming in view.namings.values():
        yield from ((word, Mismatch.UNUSED_COLUMN) for word in naming.words if naming.share == 1)
    for mention in view.mentions:
        if mention.likeness is Likeness.SAME:
            yield from ((word, Mismatch.UNUSED_VALUE) for word in view.words if word.stem and _has(mention, word))
        elif mention.likeness in (Likeness.NUMBER, Likeness.DATE):
            words = [word for word in view.words if _has(mention, word)]
            yield from ((word, Mismatch.UNUSED_NUMBER) for word in words[:1] if word.key != "one")


def _last_word(view: SheetView, mention: Mention) -> list[QuestionWord]:
    return [word for word in view.words if word.stem and _has(mention, word)][-1:]


def _has(mention: Mention, word: QuestionWord) -> bool:
    return mention.start < word.end and word.start < mention.end


def _negates(query: Query) -> bool:
    conditions = (*query.conditions, *query.among)
    return any(each.operator in _NEGATIVE_OPERATORS or str(each.value).lower() in _FALSE for each in conditions)


def _names_ids(heading: str) -> bool:
    return "#" in heading or any(word in _ID_WORDS for word in name_words(heading)[-1:])


def _is_idle(query: Query, sheet: Sheet) -> bool:
    measured = sheet.by_name[query.measure.column] if query.measure and query.measure.column else None
    is_an_id = measured is not None and len(measured.distinct) == len(sheet) and _names_ids(measured.name)
    is_grouped_whole = query.is_grouped and not query.shown[0].part
    has_groups_of_one = is_grouped_whole and len(sheet.by_name[query.shown[0].column].distinct) == len(sheet)
    equal = Counter(condition.field for condition in query.conditions if condition.operator == "=")
    fixed = {field.column for field, count in equal.items() if count == 1 and not field.part and not query.either}
    gives_what_it_fixed = bool(fixed & {*(field.column for field in query.shown), measured and measured.name})
    return (is_an_id and query.aggregate in (*OF_NUMBERS, None)) or has_groups_of_one or gives_what_it_fixed
