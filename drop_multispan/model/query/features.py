"""What the head is told of the question, of each column and of each value, beside their vectors.

They come from rules for English, and the model learns how far to trust each. Trained weights depend on their order.
"""

from enum import IntFlag, auto

import regex

from ..english.cues import AVERAGE, HIGH, INCLUSIVE, LOW, METHOD_WORD, NEGATES, OVER, SHARE, SUMS_UP, UNDER
from ..numbers.year_numbers import is_year
from .column import Column, ColumnKind
from .column_names import Naming, QuestionWord
from .mentions import FEW_VALUES, Likeness, Mention
from .summary import SheetView

_NEAR_CHARS = 24  # within which a cue counts as being before or after a phrase
_NEXT_TO_CHARS = 6  # as for " of ", " is " or " = "
_HANDFUL = 12


class QuestionFeature(IntFlag):
    SUMMARISED = auto()
    OF_A_REPORT = auto()
    NAMES_A_VALUE = auto()
    NAMES_A_COLUMN = auto()
    STRANGE_NAME = auto()  # a word with a capital, or in quotes, that the sheet lacks
    STRANGE_WORD = auto()
    STRANGE_WORDS = auto()
    HOW_MANY = auto()
    MEAN = auto()
    MEDIAN = auto()
    SUM = auto()
    SHARE = auto()
    DISTINCT = auto()
    HIGH = auto()
    LOW = auto()
    EACH = auto()
    OR = auto()
    AND = auto()
    YES_OR_NO = auto()
    WHICH = auto()
    WHO = auto()
    WHEN = auto()
    BLANK = auto()


class ColumnFeature(IntFlag):
    TEXT = auto()
    NUMBER = auto()
    DATE = auto()
    YEARS = auto()
    YES_OR_NO = auto()
    ALL_DIFFERENT = auto()
    FEW_VALUES = auto()
    FIRST_TEXT = auto()
    HAS_BLANKS = auto()
    HAS_UNIT = auto()
    VALUE_NAMED = auto()
    PARTLY_NAMED = auto()
    NAMED = auto()
    BEST_NAMED = auto()  # no other column fits those words better
    FIRST_NAMED = auto()
    NEXT_TO_A_VALUE = auto()
    AFTER_WHICH = auto()
    AFTER_HIGH_OR_LOW = auto()
    AFTER_SUM_OR_MEAN = auto()
    AFTER_EACH = auto()
    AFTER_AND = auto()


class MentionFeature(IntFlag):
    SAME = auto()
    SIMILAR = auto()
    PART = auto()
    NUMBER = auto()
    DATE = auto()
    INSIDE_ANOTHER = auto()
    NAMES_A_COLUMN = auto()
    SAYS_LITTLE = auto()
    CAPITAL_OR_QUOTED = auto()
    SEVERAL_WORDS = auto()
    IS_A_CELL = auto()
    IS_A_CELL_ELSEWHERE = auto()
    IN_RANGE = auto()
    RESCALED = auto()
    LIKE_A_YEAR = auto()
    NEXT_TO_ITS_COLUMN = auto()
    LAST_COLUMN_BEFORE = auto()
    FIRST_COLUMN_AFTER = auto()
    OVER = auto()
    UNDER = auto()
    INCLUSIVE = auto()
    NEGATED = auto()
    RANGE_START = auto()
    RANGE_END = auto()
    BY_HIGH_OR_LOW = auto()
    ABSENT = auto()


_ASKS_HIGH = regex.compile(rf"{HIGH.pattern}|\b(?:top|best|max\w*|latest|newest|recent\w*|last|descending)\b")
_ASKS_LOW = regex.compile(rf"{LOW.pattern}|\b(?:bottom|worst|min|minimum|earliest|first|cheapest|ascending)\b")
_ASKS_EACH = regex.compile(r"\b(?:each|every|per|by)\b")
_ASKS_WHICH = regex.compile(r"\b(?:which|what|list|name|show|give)\b")
_QUESTION_CUES = {
    QuestionFeature.HOW_MANY: regex.compile(r"\b(?:how many|number of|count|how often)\b"),
    QuestionFeature.MEAN: AVERAGE,
    QuestionFeature.MEDIAN: regex.compile(r"\bmedian\b"),
    QuestionFeature.SUM: regex.compile(r"\b(?:total|sum|combined|altogether|in all|overall|add)\b"),
    QuestionFeature.SHARE: regex.compile(rf"{SHARE.pattern}|fraction"),
    QuestionFeature.DISTINCT: regex.compile(r"\b(?:different|distinct|unique|kinds|types)\b"),
    QuestionFeature.HIGH: _ASKS_HIGH,
    QuestionFeature.LOW: _ASKS_LOW,
    QuestionFeature.EACH: _ASKS_EACH,
    QuestionFeature.OR: regex.compile(r"\bor\b(?! (?:more|less|fewer|\w+er|above|below)\b)"),
    QuestionFeature.AND: regex.compile(r"\band\b"),
    QuestionFeature.YES_OR_NO: regex.compile(r"^(?:is|are|was|were|do|does|did|has|have|had|any)\b"),
    QuestionFeature.WHICH: regex.compile(r"\bwhich\b"),
    QuestionFeature.WHO: regex.compile(r"\bwho(?:m|se)?\b"),
    QuestionFeature.WHEN: regex.compile(r"^when\b|\b(?:what|which) (?:date|day|month|year)"),
    QuestionFeature.BLANK: regex.compile(r"\b(?:blank|empty|missing|null|without|no|lack\w*)\b"),
}
_CUES_BEFORE_A_NAME = {
    ColumnFeature.AFTER_WHICH: _ASKS_WHICH,
    ColumnFeature.AFTER_HIGH_OR_LOW: regex.compile(f"{_ASKS_HIGH.pattern}|{_ASKS_LOW.pattern}"),
    ColumnFeature.AFTER_SUM_OR_MEAN: regex.compile(rf"{SUMS_UP.pattern}|\bmedian\b"),
    ColumnFeature.AFTER_EACH: _ASKS_EACH,
    ColumnFeature.AFTER_AND: regex.compile(r"(?:\band|,) (?:the |its |their )?$"),
}
_CUES_AROUND_A_VALUE = {
    MentionFeature.OVER: regex.compile(rf"{OVER.pattern}|\b(?:after|since|later)\b|>"),
    MentionFeature.UNDER: regex.compile(rf"{UNDER.pattern}|\b(?:before|until|up to|earlier)\b|<"),
    MentionFeature.INCLUSIVE: regex.compile(rf"{INCLUSIVE.pattern}|\b(?:since|up to|on or|equal)\b|[<>]="),
    MentionFeature.NEGATED: NEGATES,
    MentionFeature.RANGE_START: regex.compile(r"\b(?:between|from) \W?$"),
    MentionFeature.RANGE_END: regex.compile(r"\d\S* (?:and|to|through) \W?$"),
}
_TRAILING_CUE = regex.compile(r"\W?(?: \w+)? or (?:more|less|fewer|above|below|over|under|\w+er)\b")
_BY_HIGH_OR_LOW = regex.compile(r"\b(?:top|bottom|first|last|which|the) $")
_KIND_FEATURES = {
    ColumnKind.TEXT: ColumnFeature.TEXT,
    ColumnKind.NUMBER: ColumnFeature.NUMBER,
    ColumnKind.DATE: ColumnFeature.DATE,
}


def _flags_of(found: dict) -> int:
    return sum(flag.value for flag, holds in found.items() if holds)


class SheetFeatures:
    def __init__(self, view: SheetView, question: str) -> None:
        self.view, self.text = view, question
        self._lowered = "".join(character.lower()[0] for character in question)
        self._named = {place: naming for place, naming in view.namings.items() if self._is_best(naming)}
        self._of_phrases: dict[tuple[int, int], int] = {}

    def _is_best(self, naming: Naming) -> bool:
        rivals = (other for other in self.view.namings.values() if set(other.words) & set(naming.words))
        size = naming.share * len(naming.words)
        return bool(size) and all(other.share * len(other.words) <= size for other in rivals)

    def _before(self, start: int) -> str:
        """The words before a place, back to the last column that is named or number."""
        ends = [naming.words[-1].end for naming in self._named.values() if naming.share == 1]
        return self._lowered[
            max([start - _NEAR_CHARS, 0, *(end for end in ends if end < start - _NEXT_TO_CHARS)]) : start
        ]

    def _stands_out(self, start: int) -> bool:
        before = self.text[:start].rstrip()
        is_capital = self.text[start].isupper() and bool(before) and before[-1] not in ".?!"
        return is_capital or (start > 0 and self.text[start - 1] in '"“‘')

    def _strange_words(self) -> list[QuestionWord]:
        known = {word for naming in self.view.namings.values() for word in naming.words}
        mentions = [mention for mention in self.view.mentions if mention.likeness is not Likeness.ABSENT]
        return [
            word
            for word in self.view.words
            if word.stem and word not in known and not METHOD_WORD.search(word.key)
            if not any(mention.start <= word.start < mention.end for mention in mentions)
        ]

    def of_question(self, is_summarised: bool) -> int:
        strange = self._strange_words()
        found = {flag: cue.search(self._lowered) for flag, cue in _QUESTION_CUES.items()}
        return _flags_of(found) | _flags_of(
            {
                QuestionFeature.SUMMARISED: is_summarised,
                QuestionFeature.OF_A_REPORT: not self.view.sheet.is_list,
                QuestionFeature.NAMES_A_VALUE: any(m.likeness is Likeness.SAME for m in self.view.mentions),
                QuestionFeature.NAMES_A_COLUMN: any(naming.share == 1 for naming in self._named.values()),
                QuestionFeature.STRANGE_NAME: any(len(w.key) > 1 and self._stands_out(w.start) for w in strange),
                QuestionFeature.STRANGE_WORD: len(strange) > 0,
                QuestionFeature.STRANGE_WORDS: len(strange) > 2,
            }
        )

    def of_column(self, column: Column) -> int:
        view, naming = self.view, self.view.namings[column.place]
        texts = (other for other in view.columns if other.kind is ColumnKind.TEXT)
        own = [mention for mention in view.mentions if mention.column and mention.column.place == column.place]
        found = {
            _KIND_FEATURES[column.kind]: True,
            ColumnFeature.YEARS: column.holds_years,
            ColumnFeature.YES_OR_NO: column.is_flag,
            ColumnFeature.ALL_DIFFERENT: len(column.distinct) == len(view.sheet),
            ColumnFeature.FEW_VALUES: len(column.distinct) <= min(max(_HANDFUL, len(view.sheet) // 5), FEW_VALUES),
            ColumnFeature.FIRST_TEXT: column is next(texts, None),
            ColumnFeature.HAS_BLANKS: column.empty_codes,
            ColumnFeature.HAS_UNIT: column.unit,
            ColumnFeature.VALUE_NAMED: any(m.likeness is Likeness.SAME and not view.is_inside_another(m) for m in own),
        }
        if naming.words:
            start = naming.words[0].start
            found |= {flag: cue.search(self._before(start)) for flag, cue in _CUES_BEFORE_A_NAME.items()}
            found |= {
                ColumnFeature.PARTLY_NAMED: True,
                ColumnFeature.NAMED: naming.share == 1,
                ColumnFeature.BEST_NAMED: column.place in self._named,
                ColumnFeature.FIRST_NAMED: all(start <= other.words[0].start for other in self._named.values()),
                ColumnFeature.NEXT_TO_A_VALUE: any(_gap(naming, mention) <= _NEAR_CHARS for mention in own),
            }
        return _flags_of(found)

    def of_mention(self, mention: Mention) -> int:
        """Without a column, only what holds for its phrase."""
        phrase, column = (mention.start, mention.end), mention.column
        if phrase not in self._of_phrases:
            self._of_phrases[phrase] = self._of_phrase(mention)
        found = {MentionFeature[mention.likeness.name]: True, MentionFeature.RESCALED: mention.is_rescaled}
        if column is not None:
            named = self._named.items()
            ends = {place: naming.words[-1].end for place, naming in named if naming.words[-1].end <= mention.start}
            starts = {place: naming.words[0].start for place, naming in named if naming.words[0].start >= mention.end}
            found |= {
                MentionFeature.IS_A_CELL: mention.names_cells,
                MentionFeature.IN_RANGE: mention.likeness is Likeness.NUMBER
                and column.extremes[0] <= mention.value <= column.extremes[1],
                MentionFeature.NEXT_TO_ITS_COLUMN: _gap(self.view.namings[column.place], mention) <= _NEXT_TO_CHARS,
                MentionFeature.LAST_COLUMN_BEFORE: ends.get(column.place, -1) == max(ends.values(), default=0),
                MentionFeature.FIRST_COLUMN_AFTER: starts.get(column.place, -1) == min(starts.values(), default=0),
            }
        return self._of_phrases[phrase] | _flags_of(found)

    def _of_phrase(self, mention: Mention) -> int:
        start, end = mention.start, mention.end
        words = [word for word in self.view.words if start <= word.start < end]
        trailing = _TRAILING_CUE.match(self._lowered, end)
        around = trailing[0] if trailing else self._before(start)
        alike = [other for other in self.view.mentions if (other.start, other.end) == (start, end)]
        found = {flag: cue.search(around) for flag, cue in _CUES_AROUND_A_VALUE.items()}
        return _flags_of(found) | _flags_of(
            {
                MentionFeature.INSIDE_ANOTHER: self.view.is_inside_another(mention),
                MentionFeature.NAMES_A_COLUMN: any(set(words) & set(naming.words) for naming in self._named.values()),
                MentionFeature.SAYS_LITTLE: not any(word.stem for word in words),
                MentionFeature.CAPITAL_OR_QUOTED: self._stands_out(start),
                MentionFeature.SEVERAL_WORDS: len(words) > 1,
                MentionFeature.IS_A_CELL_ELSEWHERE: any(other.names_cells for other in alike),
                MentionFeature.LIKE_A_YEAR: is_year(self.text[start:end]),
                MentionFeature.BY_HIGH_OR_LOW: _BY_HIGH_OR_LOW.search(self._before(start)),
            }
        )


def _gap(naming: Naming, mention: Mention) -> float:
    """The characters between a column's name and a value."""
    if not naming.words:
        return float("inf")
    return max(mention.start - naming.words[-1].end, naming.words[0].start - mention.end)
