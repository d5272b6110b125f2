"""A rough outline of English text, by rules: sentences, clauses, word stems, and what each number measures."""

from collections import Counter, defaultdict
from functools import lru_cache
from itertools import groupby, islice

import numpy as np
import regex

from ..numbers.numerals import Numeral
from ..numbers.signs import CURRENCY, ending_with, has_currency
from ..numbers.year_numbers import is_year
from ..text.tokenized_text import Text, per_text
from .dates import Date, find_dates
from .sentences import sentence_starts
from .years import PLURAL_NOUN, Years

# What a number can measure, besides a unit that the text names.
PERCENT = "%"
YEAR = "<year>"
DAY = "<day>"  # of a month
MONEY = "$"
SCORE = "<score>"  # one side of a game's "24-20"
ORDINAL = "<nth>"
PLAIN = "<>"  # none of these, and no unit that the text uses twice
MEASURES = (PERCENT, YEAR, DAY, MONEY, SCORE, ORDINAL, PLAIN)

_FUNCTION_WORDS = """a an the of in on at to for from by with as and or but not no is are was were be been being do does
did has have had it its this that these those there their they he she his her him them s t n who whom whose which what
when where how many much more than then also into after before between during while would will all any each"""
_STOP_WORDS = frozenset(_FUNCTION_WORDS.split())
_ALIASES = {
    "td": "touchdown",
    "tds": "touchdown",
    "yd": "yard",
    "yds": "yard",
    "yarder": "yard",
    "ran": "run",
    "percent": PERCENT,
    "percentage": PERCENT,
    "percentages": PERCENT,
}
_SUFFIX = regex.compile(r"(?<=\p{L}{3})(?:ies|ing|ed|es|(?<!s)s|e|y)$")
_STEM_LETTERS = 7
_CLAUSE_STARTS = frozenset([",", ";", "and", "but", "while", "yet", "whereas", "followed", "、"])

_SCORE = regex.compile(r"(?<![\d.,])(?P<first>\d\d?)[-–](?P<second>\d\d?)(?![\d%]|[.,]\d)")
_RANGE_WORD_BEFORE = ending_with(
    r"(?i:\b(?:age[sd]?|pages|pp\.|grades|notes|between|about|some|approximately|group)\s+(?:of\s+)?)"
)
_RANGE_UNIT_AFTER = regex.compile(
    rf"(?:-|\s*+)(?!points)(?:(?:per\s*cent|year|month|week|day|hour|k?m|kg|thousand|[mb]illion|age)\b|{PLURAL_NOUN})"
)
_TO_A_PERCENTAGE = regex.compile(r"[-–]\d[\d.]{0,8}\s*+(?:%|per\s*cent)")  # after the 10 of "10-15 percent"
_CURRENCY = regex.compile(CURRENCY)
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")


@lru_cache(maxsize=1 << 16)
def stem(key: str) -> str:
    """Equal for most forms of a word; empty for punctuation and for words that say little.

    >>> stem("armies"), stem("army"), stem("the")
    ('arm', 'arm', '')
    """
    key = _ALIASES.get(key, key)
    is_word = key == PERCENT or key[-1:].isalnum()
    if key in _STOP_WORDS or not is_word:
        return ""
    if key[0].isdigit():
        return key
    return _SUFFIX.sub("", key)[:_STEM_LETTERS]


class Outline:
    """How a text divides.

    - `stems`: each word's stem.
    - `sentence`, `clause`: the number of each word's sentence and clause. They have one item more than there are
      words, for the tokens after the last word.
    - `word`: each token's word.
    - `places`: the words at which each stem stands.
    """

    def __init__(self, text: Text) -> None:
        keys = text.words.keys
        self.stems = [stem(key) for key in keys]

        opens_sentence = np.zeros(len(keys) + 1, bool)
        opens_sentence[sentence_starts(text.string, text.words)] = True
        opens_clause = opens_sentence.copy()
        opens_clause[[index for index, key in enumerate(keys) if key in _CLAUSE_STARTS]] = True
        _open_rows_and_cells(text, opens_sentence, opens_clause)
        self.sentence = np.cumsum(opens_sentence)
        self.clause = np.cumsum(opens_clause)

        self.word = text.word_spans[:, 1].searchsorted(text.starts, "right")
        places = defaultdict(list)
        for index, word in enumerate(self.stems):
            if word:
                places[word].append(index)
        self.places = dict(places)

    def weigh(self, parts: np.ndarray, weights: dict[str, float]) -> np.ndarray:
        """For each word, the total weight of the distinct stems in its part. `parts` is `sentence` or `clause`."""
        places = [self.places[word] for word in weights]
        found = iter(parts[[place for of_stem in places for place in of_stem]].tolist())
        totals = [0.0] * (parts[-1] + 1)
        for of_stem, weight in zip(places, weights.values(), strict=True):
            for part in set(islice(found, len(of_stem))):
                totals[part] += weight
        return np.array(totals)[parts]


def _open_rows_and_cells(text: Text, opens_sentence: np.ndarray, opens_clause: np.ndarray) -> None:
    """In a table that is laid out, a row is a sentence and a cell is a clause."""
    laid_out = [index for index, cell in enumerate(text.cells.all) if text.cleaned.tables[cell.table].laid_out]
    for _, in_row in groupby(laid_out, key=lambda index: (text.cells.all[index].table, text.cells.all[index].row)):
        words = [text.cell_words[index] for index in in_row]
        first, last = words[0][0], words[-1][1]
        opens_sentence[first : last + 1] = False
        opens_clause[first : last + 1] = False
        opens_sentence[first] = True
        opens_sentence[min(last + 2, len(opens_sentence) - 1)] = True  # the row ends with its semicolon
        for first_of_cell, _ in words:
            opens_clause[first_of_cell] = True
    opens_clause |= opens_sentence


@per_text
def outline(text: Text) -> Outline:
    return Outline(text)


@per_text
def sentence_tokens(text: Text) -> np.ndarray:
    """The first and last token of each sentence, [sentences, 2]. So is a line that stands alone, as in a form."""
    parts, keys, spans = outline(text), text.words.keys, text.words.spans
    opens = np.diff(parts.sentence, prepend=0) > 0
    for word in range(1, len(keys)):
        runs_on = text.string[spans[word][0]].islower() or keys[word - 1] == "," or keys[word - 1] in _STOP_WORDS
        opens[word] |= "\n" in text.string[spans[word - 1][1] : spans[word][0]] and not runs_on
    firsts = np.flatnonzero(np.diff(opens.cumsum()[parts.word], prepend=-1))
    return np.stack([firsts, np.append(firsts[1:], len(text)) - 1], 1)


@per_text
def dates(text: Text) -> list[Date]:
    """The order of day and month is the config's, or else that of the date's table, or else the text's."""

    def day_first_at(character: int) -> bool | None:
        settled = text.config.day_first
        return text.conventions_at(character).day_first if settled is None else settled

    return find_dates(text.string, day_first_at)


@per_text
def measures(text: Text) -> dict[int, str]:
    """For each numeral, by its anchor: one of `MEASURES`, or the stem of a unit that the text uses more than once."""
    string = text.string
    days = {date.anchor for date in dates(text) if date.day}
    scores = _score_characters(string)
    counts = Years(string).counts
    found = {}
    for numeral, unit in zip(text.numerals, _units_after(text), strict=True):
        if unit == PERCENT or numeral.scale == "percent" or _TO_A_PERCENTAGE.match(string, numeral.end):
            measure = PERCENT
        elif _is_money(string, numeral):
            measure = MONEY
        elif numeral.anchor in days:
            measure = DAY
        elif _looks_like_year(string, numeral) and numeral.start not in counts:
            measure = YEAR
        elif numeral.anchor in scores and unit != "yard":
            measure = SCORE
        elif string.startswith(_ORDINAL_ENDINGS, numeral.end):
            measure = ORDINAL
        else:
            measure = unit or PLAIN
        found[numeral.anchor] = measure
    uses = Counter(found.values())
    return {anchor: unit if unit in MEASURES or uses[unit] > 1 else PLAIN for anchor, unit in found.items()}


def _units_after(text: Text) -> list[str]:
    """For each numeral, the stem of the word after it: "yard" for "45-yard"."""
    keys = text.words.keys
    next_words = text.word_spans[:, 0].searchsorted([numeral.end for numeral in text.numerals])
    units = []
    for numeral, next_word in zip(text.numerals, next_words.tolist(), strict=True):
        words = [key for key in keys[next_word : next_word + 2] if key != "-"]
        if numeral.scale and not numeral.multiplied:  # the 10 of "10k users" counts thousands
            units.append(stem(numeral.scale))
        else:
            units.append(stem(words[0]) if words else "")
    return units


def _is_money(string: str, numeral: Numeral) -> bool:
    return has_currency(string, numeral.start) or bool(_CURRENCY.search(string, numeral.start, numeral.anchor))


def _looks_like_year(string: str, numeral: Numeral) -> bool:
    """By its value, so that the 45 of "1939-45" can be one too."""
    return string[numeral.start : numeral.end].isdigit() and is_year(str(numeral.value), recent=False)


def _score_characters(string: str) -> set[int]:
    """The offsets that lie within a game's score."""
    scores = [match for match in _SCORE.finditer(string) if not _is_range_of_amounts(string, match)]
    return {offset for score in scores for offset in range(*score.span())}


def _is_range_of_amounts(string: str, pair: regex.Match) -> bool:
    """Whether two numbers with a dash are like "ages 18-24" or "10-15 days"."""
    if int(pair["first"]) >= int(pair["second"]):
        return False
    return bool(_RANGE_WORD_BEFORE.match(string, 0, pair.start()) or _RANGE_UNIT_AFTER.match(string, pair.end()))
