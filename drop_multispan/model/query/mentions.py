"""The places where a question names a value that a condition could use."""

import re
from collections.abc import Iterator
from enum import Enum
from itertools import islice
from typing import Any, NamedTuple

import regex

from ..english.outline import stem
from ..numbers.months import MONTHS
from .cell_values import lookup_keys
from .column import AROUND_ITEMS, Column, ColumnKind, plain_spelling
from .column_names import SHORTEST_PREFIX, QuestionWord, name_words, question_words
from .query import Field

MAX_MENTIONS = 96
FEW_VALUES = 60  # a column with no more is searched for other forms of its values too
_LONGEST_PHRASE = 40  # words
_QUOTED = regex.compile(r"""(?<!\w)["“'‘](?P<name>\w[^"”’]{0,40}?)["”'’](?!\w)""")
_NAME = regex.compile(rf"{_QUOTED.pattern}|(?<=[^.?!\s] )(?P<name>\p{{Lu}}[\w-]+(?: \p{{Lu}}[\w-]*){{0,4}})")
_MOST_NAMES = 2
_SEXES = {"men": "male", "man": "male", "boys": "male", "women": "female", "woman": "female", "girls": "female"}


class Likeness(Enum):
    SAME = "same"  # the words are the cell's
    SIMILAR = "similar"  # another form of them, or what they abbreviate
    PART = "part"  # some cells contain them
    ABSENT = "absent"  # a name that no cell has
    NUMBER = "number"
    DATE = "date"


class Mention(NamedTuple):
    """`[start:end]` of the question could be this `value` of a column. A number also has one with no column."""

    start: int
    end: int
    likeness: Likeness
    value: Any
    column: Column | None = None
    part: str = ""
    is_rescaled: bool = False  # 2500000 for "2.5 million", or 0.5 for "50%"
    only_cell: str | None = None  # the value that the words are a part of, if no other has them
    until: Any = None  # the last year of a decade, whose first is the `value`
    is_share: bool = False  # a percentage of rows, in words such as "most"

    @property
    def field(self) -> Field:
        return Field(self.column.name if self.column else "", self.part)

    @property
    def names_cells(self) -> bool:
        """Whether some cells have just this value."""
        is_whole = self.likeness is not Likeness.PART and not self.part
        return is_whole and self.column is not None and self.value in self.column.distinct


def find_value_mentions(question: str, columns: list[Column]) -> list[Mention]:
    """Those of words, the surest first. A column's twin of text counts only for cells that the column cannot read."""
    words = question_words(question)
    found: list[Mention] = []
    for column in columns:
        text = column.as_text
        if text.kind is not ColumnKind.TEXT:
            continue
        same = list(_same_words(question, words, text))
        if text is column:
            whole = [_in_lists(mention) for mention in (*same, *_similar_words(words, text, same))]
            found += dict.fromkeys([*whole, *_contained_words(question, words, text, same)])
            found += _quoted_parts(question, text)
        else:
            unread = {text.values[code] for code in column.empty_codes}
            found += [mention for mention in same if mention.value in unread]
    found += _absent_names(question, columns, found)
    order = list(Likeness)
    return sorted(found, key=lambda mention: (order.index(mention.likeness), mention.start - mention.end))[
        :MAX_MENTIONS
    ]


def _in_lists(mention: Mention) -> Mention:
    """Where cells hold lists, "gym" is also in "gym; pool"."""
    item = mention.value.strip(AROUND_ITEMS)
    is_listed = mention.column is not None and item.casefold() in mention.column.listed_items
    return mention._replace(likeness=Likeness.PART, value=item) if is_listed else mention


def _same_words(question: str, words: list[QuestionWord], column: Column) -> Iterator[Mention]:
    for first, word in enumerate(words):
        key = ""
        for last in words[first : first + _LONGEST_PHRASE]:
            if last.key not in column.vocabulary and " " not in last.key:
                break
            key = f"{key} {last.key}".lstrip()
            values = column.by_key.get(key, [])
            spelled = [value for value in values if len(values) > 1 and value.lower() in question.lower()]
            for value in [max(spelled, key=len)] if spelled else values[:3]:
                yield Mention(word.start, last.end, Likeness.SAME, value, column)
    for value in column.by_key.get("", []):  # signs alone, such as "+" or "—"
        if sign := re.search(rf"(?<!\S){re.escape(value)}(?![^\s?.,])", question):
            yield Mention(*sign.span(), Likeness.SAME, value, column)


def _similar_words(words: list[QuestionWord], column: Column, same: list[Mention]) -> Iterator[Mention]:
    """As "Democrats" for "DEM", "women" for "F" and "New York" for "NY". In a long column, only plurals."""
    free = [word for word in words if word.stem and not any(m.start <= word.start < m.end for m in same)]
    taken = {mention.value for mention in same}
    for first, word in enumerate(free):
        for count in range(1, min(len(free) - first, 4) + 1):
            run = free[first : first + count]
            phrase = " ".join(_SEXES.get(each.key, each.key) for each in run)
            keys = [phrase, phrase.removesuffix("s"), phrase.removesuffix("es"), f"{phrase}s", phrase.replace(" ", "")]
            if count > 1 and run[-1].end - word.start < len(phrase) + len(" of "):
                keys.append("".join(each.key[0] for each in run))
            if len(column.distinct) <= FEW_VALUES and not phrase[0].isdigit():
                keys += [key for key in column.by_key if key.count(" ") < count and _is_a_form_of(key, phrase, column)]
            for value in dict.fromkeys(value for key in keys for value in column.by_key.get(key, [])[:1]):
                if value not in taken:
                    yield Mention(word.start, run[-1].end, Likeness.SIMILAR, value, column)


def _is_a_form_of(key: str, phrase: str, column: Column) -> bool:
    if key.count(" ") != phrase.count(" ") or not key or key[0] != phrase[0]:
        return False
    if len(key) < SHORTEST_PREFIX:
        return phrase.startswith(key) and len(column.distinct) <= 5
    pairs = zip(key.split(), phrase.split(), strict=True)
    return all(said.startswith(cell) or said[:5] == cell[:5] or stem(said) == stem(cell) != "" for cell, said in pairs)


def _contained_words(
    question: str, words: list[QuestionWord], column: Column, same: list[Mention]
) -> Iterator[Mention]:
    """The longest runs of words that are within cells, unless a whole cell that is named accounts for them."""
    done = 0
    for first, word in enumerate(words):
        count = 0
        for last in words[first : first + _LONGEST_PHRASE]:
            phrase = " ".join(each.key for each in words[first : first + count + 1])
            if last.key not in column.vocabulary or (count and f" {phrase} " not in column.all_keys):
                break
            count += 1
        if not word.stem or first + count <= done or not count:
            continue
        while not words[first + count - 1].stem:
            count -= 1
        done, run = first + count, words[first : first + count]
        start, end, phrase = word.start, run[-1].end, " ".join(each.key for each in run)
        if any(m.start <= start and end <= m.end and m.end - m.start > end - start for m in same):
            continue
        at = column.all_keys.find(f" {phrase} ")
        is_alone = column.all_keys.find(f" {phrase} ", at + len(phrase)) < 0
        if is_alone and phrase in column.by_key:
            continue
        cell = column.spellings[column.all_keys.count("\n", 0, at)]
        written = re.search(r"[\W_]+".join(re.escape(question[w.start : w.end]) for w in run), cell, re.I)
        yield Mention(
            start, end, Likeness.PART, written[0] if written else cell, column, only_cell=cell if is_alone else None
        )


def _quoted_parts(question: str, column: Column) -> Iterator[Mention]:
    """What is in quotation marks may be a part of a word."""
    for quoted in islice(_QUOTED.finditer(question), _MOST_NAMES):
        key = lookup_keys([" ".join(quoted["name"].split())])[0]
        if key and key not in column.vocabulary and " " not in key and key in column.all_keys:
            yield Mention(
                quoted.start("name"), quoted.end("name"), Likeness.PART, plain_spelling(quoted["name"]), column
            )


def _absent_names(question: str, columns: list[Column], found: list[Mention]) -> list[Mention]:
    """Only these let "Is Atlantis listed?" be answered."""
    known = {word for column in columns for word in name_words(column.name)} | set(lookup_keys(MONTHS))
    names = [
        name.span("name")
        for name in _NAME.finditer(question)
        if not known.issuperset(name_words(name["name"]))
        if not any(mention.start <= name.start("name") and name.end("name") <= mention.end for mention in found)
    ]
    return [
        Mention(start, end, Likeness.ABSENT, plain_spelling(question[start:end]), column)
        for start, end in names[:_MOST_NAMES]
        for column in columns
        if column.kind is ColumnKind.TEXT
    ]
