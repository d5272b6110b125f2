"""The places where a question names a column, or a value that a condition could use."""

import re
from collections.abc import Iterator
from decimal import Decimal
from enum import Enum
from itertools import islice
from typing import Any, NamedTuple

import regex

from ..english.cues import asks_yes_or_no
from ..english.dates import find_dates
from ..english.implied_names import implies
from ..english.outline import stem
from ..numbers.months import MONTHS
from ..numbers.numerals import find_numerals
from ..numbers.year_numbers import is_year
from .cell_values import lookup_keys
from .column import AROUND_ITEMS, Column, ColumnKind, plain_spelling
from .query import DAY_PART, MONTH_PART, YEAR_AND_MONTH_PART, YEAR_PART, Field

MAX_MENTIONS = 96
MAX_NUMBERS_MENTIONED = 6
FEW_VALUES = 60  # a column with no more is searched for other forms of its values too
_LONGEST_PHRASE = 40  # words
_QUESTION_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+")
_HUMPS = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L}{2})(?=\d)")
_QUOTED = regex.compile(r"""(?<!\w)["“'‘](?P<name>\w[^"”’]{0,40}?)["”'’](?!\w)""")
_NAME = regex.compile(rf"{_QUOTED.pattern}|(?<=[^.?!\s] )(?P<name>\p{{Lu}}[\w-]+(?: \p{{Lu}}[\w-]*){{0,4}})")
_MOST_NAMES = 2
_SEXES = {"men": "male", "man": "male", "boys": "male", "women": "female", "woman": "female", "girls": "female"}
_RANK_WORDS = {"second": 2, "third": 3, "fourth": 4, "fifth": 5}
_PERCENTAGES = {
    regex.compile(r"\b(?<!\b(?:at|of|in|across) )(?:all|every\w*|each|always)\b", regex.I): 100,
    regex.compile(r"\b(?:(?<!\b(?:the|at|our|\w+['’]s) )most|mostly|majority|half)\b", regex.I): 50,
    regex.compile(r"(?<=\ba )quarter\b", regex.I): 25,
    regex.compile(r"(?<=\ba )fifth\b", regex.I): 20,
    regex.compile(r"(?<=\ba )tenth\b", regex.I): 10,
}
_DECADE = regex.compile(r"\d{3}0['’]?s\b")
_UNIT_IN_BRACKETS = regex.compile(r"(?<=\w\W*)[(\[][^()\[\]]*[)\]]")
_SHORTEST_PREFIX = 3
_HINTED = 0.6  # what a word of a name counts for, if the question has only a part of it, or a word that implies it
_LARGEST_BOUND = 2**63 - 1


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


class QuestionWord(NamedTuple):
    key: str
    stem: str
    start: int
    end: int


class Naming(NamedTuple):
    """The question's `words` that name a column, and the `share` of the column's name that they make up."""

    words: list[QuestionWord]
    share: float


def question_words(question: str) -> list[QuestionWord]:
    found = list(_QUESTION_WORD.finditer(question))
    keys = lookup_keys([match[0] for match in found])
    return [QuestionWord(key, stem(key), *match.span()) for key, match in zip(keys, found, strict=True)]


def name_words(name: str) -> list[str]:
    """
    >>> name_words("avgUnitPrice_usd")
    ['avg', 'unit', 'price', 'usd']
    """
    return lookup_keys([_HUMPS.sub(" ", name)])[0].split()


def naming_of(column: Column, words: list[QuestionWord]) -> Naming:
    """The run of the question's words that has most of the name. "pop" is in "population", and "name" in "fname"."""
    names = dict.fromkeys([column.name, _UNIT_IN_BRACKETS.sub("", column.name)])
    return max((_naming_of(name, words) for name in names), key=lambda naming: naming.share)


def _naming_of(name: str, words: list[QuestionWord]) -> Naming:
    parts = name_words(name)
    parts = [part for part in parts if stem(part)] or parts
    stems = [stem(part) or part for part in parts]

    def parts_named(word: QuestionWord) -> dict[int, float]:
        found = {}
        for index, part in enumerate(parts):
            is_abbreviated = word.stem and len(part) >= _SHORTEST_PREFIX and word.key.startswith(part)
            if word.key == part or word.stem == stems[index]:
                found[index] = 1.0
            elif is_abbreviated or (len(word.stem) > _SHORTEST_PREFIX and word.stem in part) or implies(word.key, part):
                found[index] = _HINTED
        return found

    named = [(at, found) for at, word in enumerate(words) if (found := parts_named(word))]
    best = Naming([], 0.0)
    for first, (start, _) in enumerate(named):
        weights: dict[int, float] = {}
        run = []
        for at, found in named[first:]:
            if at <= start + len(parts) + 1 and found.keys() - weights.keys():
                weights = found | weights
                run.append(words[at])
        if (share := sum(weights.values()) / len(parts)) > best.share:
            best = Naming(run, share)
    return best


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
    if len(key) < _SHORTEST_PREFIX:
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


def find_number_mentions(question: str, columns: list[Column], day_first: bool | None) -> list[Mention]:
    """Each number goes with every column of numbers, and each date or year with every column of dates."""
    dated = [column for column in columns if column.kind is ColumnKind.DATE]
    found = [mention for column in dated for mention in _date_mentions(question, column, day_first)]
    days = [mention for mention in found if mention.part != MONTH_PART]
    numbers = [column for column in columns if column.kind is ColumnKind.NUMBER]
    numerals = find_numerals(question)
    for numeral in numerals[:MAX_NUMBERS_MENTIONED]:
        if abs(numeral.value) > _LARGEST_BOUND or any(day.start <= numeral.anchor < day.end for day in days):
            continue
        end = max(other.end for other in numerals if other.start == numeral.start)
        number = Mention(numeral.start, end, Likeness.NUMBER, as_bound(numeral.value), None, "", numeral.multiplied)
        if _DECADE.match(question, numeral.start):
            number = number._replace(until=number.value + 9)
        found += [number, *(number._replace(column=column) for column in numbers)]
        if numeral.scale == "percent":
            fraction = number._replace(value=as_bound(numeral.value / 100), is_rescaled=True)
            found += [fraction._replace(column=column) for column in numbers if column.extremes[1] <= 1]
        if is_year(str(number.value), recent=False):
            year = number._replace(likeness=Likeness.DATE, value=str(number.value), part=YEAR_PART)
            year = year._replace(until=number.until and str(number.until))
            found += [year._replace(column=column) for column in dated]
    for word in question_words(question):
        if word.key in _RANK_WORDS and not any(mention.start == word.start for mention in found):
            found.append(Mention(word.start, word.end, Likeness.NUMBER, _RANK_WORDS[word.key]))
    return found if asks_yes_or_no(question) is False else [*found, *_percentages_in_words(question)]


def _percentages_in_words(question: str) -> Iterator[Mention]:
    """The question "Are all of them late?" compares a share with 100, and "Are most?" with 50."""
    for words, percentage in _PERCENTAGES.items():
        if match := words.search(question):
            yield Mention(match.start(), match.end(), Likeness.NUMBER, percentage, is_rescaled=True, is_share=True)


def _date_mentions(text: str, column: Column, day_first: bool | None) -> Iterator[Mention]:
    """A date in digits is read in the order of the column's own."""
    order = day_first if column.day_first is None else column.day_first
    dates = find_dates(text, lambda character: order)[:MAX_NUMBERS_MENTIONED]
    for date in dates:
        month = f"{date.year:04}-{date.month:02}"
        if date.year and date.day:
            part = DAY_PART if column.has_times else ""
            start = date.anchor if sum(other.start == date.start for other in dates) > 1 else date.start
            end = min([other.anchor for other in dates if start < other.anchor and other is not date] + [date.end])
            yield Mention(start, end, Likeness.DATE, f"{month}-{date.day:02}", column, part)
        elif date.year and (date.year_at is None or any(other is not date and not other.day for other in dates)):
            yield Mention(date.start, date.end, Likeness.DATE, month, column, YEAR_AND_MONTH_PART)
        elif not date.day:
            yield Mention(date.start, date.end, Likeness.DATE, f"{date.month:02}", column, MONTH_PART)
    for word in question_words(text):
        if word.key.title() in MONTHS and not any(date.start <= word.start < date.end for date in dates):
            yield Mention(
                word.start, word.end, Likeness.DATE, f"{MONTHS.index(word.key.title()) + 1:02}", column, MONTH_PART
            )


def as_bound(number: Decimal) -> int | float:
    """As SQLite takes it."""
    return int(number) if number == number.to_integral_value() and abs(number) <= _LARGEST_BOUND else float(number)
