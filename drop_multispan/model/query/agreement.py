"""Where a query and its question's words disagree.

The head chooses each part of a query by itself, so its likeliest one can leave out a value that the question names, or
rank where nothing is to be ranked. Whole queries are therefore weighed again, by these rules for English.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto

import regex

from ..english.cues import AVERAGE, NEGATES, RANKS, SHARE
from .choices import Choices, Purpose
from .column import ColumnKind
from .mentions import Likeness, Mention, QuestionWord, name_words
from .query import IS_EMPTY, LACKS, OF_NUMBERS, Aggregate, Query
from .sheet import Sheet
from .summary import SheetView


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


# What each takes from a query's log-probability.
PENALTIES = dict.fromkeys(Mismatch, 3.0) | {
    Mismatch.UNUSED_NEAR_VALUE: 1.0,
    Mismatch.UNUSED_COLUMN: 1.5,
    Mismatch.UNUSED_NEAR_COLUMN: 0.5,
    Mismatch.UNNAMED_SHOWN: 0.5,
    Mismatch.UNNAMED_MEASURE: 1.0,
    Mismatch.UNNAMED_TEST: 1.0,
}

_LAST_SENTENCE = regex.compile(r"(?:^|[.?!] )(?=\p{L})(?!.*\p{L}{3}[.?!] \p{L})")
_ASKS_A_FIGURE = regex.compile(r"\bhow (?:many|much|old|long|big|large|far|tall|heavy|high|often)\b")
_ASKS_A_NAME = regex.compile(r"^(?:who|which|(?:in|on|at|for) which|name|list)\b")
_MAY_RANK = regex.compile(
    rf"{RANKS.pattern}|\b(?:\w{{3,}}er|more|less|first|last|next|second|third|bottom|recent\w*|peak\w*|lead\w*|rank\w*|"
    r"order\w*|sort\w*|main\w*|favou?rite|number one|usual\w*|typical\w*|dominant|mode|record|win\w*|won|or)\b"
)
_DOWNWARDS = regex.compile(
    r"\b(?:highest|largest|biggest|greatest|longest|heaviest|latest|max(?:imum)?|(?<!at )most)\b"
)
_UPWARDS = regex.compile(
    r"\b(?:lowest|smallest|fewest|shortest|lightest|earliest|cheapest|rarest|bottom|min(?:imum)?|(?<!at )least)\b"
)
_BY_FREQUENCY = regex.compile(r"\b(?:(?:most|least) (?:common|frequent|often|used)\w*|rarest|commonest)\b")
_ID_WORDS = ("id", "no", "number", "code", "ref")
_NAMES_OF_AGGREGATES = {
    Aggregate.MEAN: regex.compile(r"(?<!\b(?:above|below|than|over|under)[- ](?:the )?)\b(?:average|mean|avg)\b"),
    Aggregate.MEDIAN: regex.compile(r"\bmedian\b"),
    Aggregate.SHARE: regex.compile(r"\b(?:what|which) (?:percent\w*|share|proportion|fraction) of\b"),
    Aggregate.DISTINCT_COUNT: regex.compile(r"\b(?:how many|number of) (?:different|distinct|unique)\b"),
    Aggregate.SUM: regex.compile(r"\b(?:sum|summed|add up|combined|altogether)\b"),
}
_HINTS_OF_AGGREGATES = {
    Aggregate.MEAN: regex.compile(rf"{AVERAGE.pattern}|\b(?:avg|typical\w*|usual\w*|tend\w*|than|or|per)\b"),
    Aggregate.MEDIAN: regex.compile(r"\b(?:median|middle|typical\w*)\b"),
    Aggregate.SHARE: regex.compile(
        rf"{SHARE.pattern}|fraction|likel|\b(?:rates?|often|all|every\w*|each|always|most\w*|"
        r"majority|half|quarter|third|fifth|tenth)\b"
    ),
}
_NEGATIVE_OPERATORS = ("!=", "<", "<=", LACKS, IS_EMPTY)
_FALSE = ("0", "no", "n", "false", "f")
_FULLY_NAMED = 1.0


class Agreement:
    """Finds the mismatches of any query for one question."""

    def __init__(self, question: str, view: SheetView, choices: Choices) -> None:
        self._view, self._choices = view, choices
        self._text = text = "".join(character.lower()[0] for character in question)
        self._demands = dict(_demands(view))
        free = list(text)
        for word, mismatch in self._demands.items():
            if mismatch in (Mismatch.UNUSED_VALUE, Mismatch.UNUSED_COLUMN, Mismatch.UNUSED_NUMBER):
                free[word.start : word.end] = "_" * (word.end - word.start)
        # A word of a heading or a cell, as in "max speed", asks for no operation.
        asked = "".join(free)[start.end() if (start := _LAST_SENTENCE.search(text)) else 0 :]
        self._asks_a_figure, self._asks_a_name = bool(_ASKS_A_FIGURE.search(asked)), bool(_ASKS_A_NAME.search(asked))
        self._ranks, self._may_rank = bool(RANKS.search(asked)), bool(_MAY_RANK.search(text))
        downwards, upwards = bool(_DOWNWARDS.search(asked)), bool(_UPWARDS.search(asked))
        self._is_descending = None if downwards == upwards else downwards
        self._by_frequency, self._negates = bool(_BY_FREQUENCY.search(asked)), bool(NEGATES.search(asked))
        self._aggregates = {aggregate for aggregate, name in _NAMES_OF_AGGREGATES.items() if name.search(asked)}
        self._unasked = {aggregate for aggregate, hint in _HINTS_OF_AGGREGATES.items() if not hint.search(text)}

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
        aggregate, columns = query.aggregate, self._view.sheet.by_name
        gives_yes_or_no = bool(query.compared) or aggregate is Aggregate.EXISTS
        gives_a_figure = not query.shown or query.with_measure
        gives_a_figure = gives_a_figure or any(columns[field.column].kind is ColumnKind.NUMBER for field in query.shown)
        descending = {Aggregate.MAX: True, Aggregate.MIN: False}.get(aggregate) if aggregate else None
        descending = descending if query.descending is None else query.descending
        return {
            Mismatch.FORM: self._view.asks_yes_or_no not in (None, gives_yes_or_no),
            Mismatch.NO_FIGURE: self._asks_a_figure and not gives_a_figure,
            Mismatch.NO_NAME: self._asks_a_name and not query.shown,
            Mismatch.NO_RANKING: self._ranks and descending is None,
            Mismatch.UNASKED_RANKING: descending is not None and not self._may_rank,
            Mismatch.DIRECTION: None not in (descending, self._is_descending) and descending != self._is_descending,
            Mismatch.NO_AGGREGATE: bool(self._aggregates - {aggregate}),
            Mismatch.UNASKED_AGGREGATE: aggregate in self._unasked,
            Mismatch.NOT_BY_FREQUENCY: self._by_frequency and aggregate is not Aggregate.COUNT,
            Mismatch.NO_NEGATION: self._negates and not _negates(query),
            Mismatch.IDLE: _is_idle(query, self._view.sheet),
        }


_WHERE_UNNAMED = {
    Purpose.SHOW: Mismatch.UNNAMED_SHOWN,
    Purpose.SHOW_TOO: Mismatch.UNNAMED_SHOWN,
    Purpose.MEASURE: Mismatch.UNNAMED_MEASURE,
}


def _demands(view: SheetView) -> Iterator[tuple[QuestionWord, Mismatch]]:
    """The words that a query could use, each with the mismatch of leaving it out. Of two, the later one counts."""
    for naming in view.namings.values():
        yield from ((word, Mismatch.UNUSED_NEAR_COLUMN) for word in naming.words[-1:] if word.stem)
    near = [mention for mention in view.mentions if mention.likeness in (Likeness.SIMILAR, Likeness.PART)]
    yield from ((word, Mismatch.UNUSED_NEAR_VALUE) for mention in near for word in _last_word(view, mention))
    for naming in view.namings.values():
        yield from ((word, Mismatch.UNUSED_COLUMN) for word in naming.words if naming.share == _FULLY_NAMED)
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
