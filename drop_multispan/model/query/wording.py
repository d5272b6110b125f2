"""The operations of a query that a question's words ask for, by rules for English."""

from collections.abc import Iterable

import regex

from ..english.cues import AVERAGE, NEGATES, RANKS, SHARE
from .column_names import QuestionWord
from .query import Aggregate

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


class Wording:
    """Words that are `taken`, as by the heading "max speed", ask for no operation."""

    def __init__(self, question: str, taken: Iterable[QuestionWord]) -> None:
        text = "".join(character.lower()[0] for character in question)
        free = list(text)
        for word in taken:
            free[word.start : word.end] = "_" * (word.end - word.start)
        last_sentence = _LAST_SENTENCE.search(text)
        asked = "".join(free[last_sentence.end() if last_sentence else 0 :])

        self.asks_a_figure = bool(_ASKS_A_FIGURE.search(asked))
        self.asks_a_name = bool(_ASKS_A_NAME.search(asked))
        self.ranks, self.may_rank = bool(RANKS.search(asked)), bool(_MAY_RANK.search(text))
        downwards, upwards = bool(_DOWNWARDS.search(asked)), bool(_UPWARDS.search(asked))
        self.descending = None if downwards == upwards else downwards
        self.by_frequency = bool(_BY_FREQUENCY.search(asked))
        self.negates = bool(NEGATES.search(asked))
        self.aggregates = {aggregate for aggregate, name in _NAMES_OF_AGGREGATES.items() if name.search(asked)}
        self.unasked = {aggregate for aggregate, hint in _HINTS_OF_AGGREGATES.items() if not hint.search(text)}
