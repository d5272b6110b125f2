"""The numbers and dates of a question that a query could use."""

import math
from collections.abc import Iterator
from decimal import Decimal

import regex

from ..english.cues import asks_yes_or_no
from ..english.dates import find_dates
from ..numbers.months import MONTHS
from ..numbers.numerals import Numeral, find_numerals
from ..numbers.year_numbers import is_year
from .column import Column, ColumnKind
from .column_names import question_words
from .mentions import Likeness, Mention
from .query import DAY_PART, MONTH_PART, YEAR_AND_MONTH_PART, YEAR_PART

MAX_NUMBERS_MENTIONED = 6
_RANK_WORDS = {"second": 2, "third": 3, "fourth": 4, "fifth": 5}
_PERCENTAGES = {
    regex.compile(r"\b(?<!\b(?:at|of|in|across) )(?:all|every\w*|each|always)\b", regex.I): 100,
    regex.compile(r"\b(?:(?<!\b(?:the|at|our|\w+['’]s) )most|mostly|majority|half)\b", regex.I): 50,
    regex.compile(r"(?<=\ba )quarter\b", regex.I): 25,
    regex.compile(r"(?<=\ba )fifth\b", regex.I): 20,
    regex.compile(r"(?<=\ba )tenth\b", regex.I): 10,
}
_DECADE = regex.compile(r"\d{3}0['’]?s\b")
_LARGEST_BOUND = 2**63 - 1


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
        found += [number, *(number._replace(column=column) for column in numbers if _suits(numeral, column))]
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


def _suits(numeral: Numeral, column: Column) -> bool:
    """The bare 2 of "2 million" is for a column in millions, not for one whose figures are nearer to the whole."""
    largest = max(map(abs, column.extremes))
    return numeral.factor == 1 or largest <= abs(float(numeral.value)) * math.sqrt(numeral.factor)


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
