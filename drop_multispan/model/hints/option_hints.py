"""The hints for "..., A or B?": where each option is in the passage, and which is larger or earlier."""

from typing import NamedTuple

import numpy as np

from ..english.cues import EARLY, HIGH, LATE, LOW
from ..english.outline import YEAR, Outline, dates, measures, outline
from ..numbers.numerals import Numeral
from ..tables.table import Place
from ..text.pair import Pair
from ..text.tokenized_text import Text
from .hint_bits import NO_HINT, Hint
from .quantities import quantities

_BEFORE_OPTIONS = frozenset(",:;?")
_COMMON_STEM_WEIGHT = 0.3  # of a stem that both options have, against 1 for a stem of one alone
_NEAR_AMOUNTS = 8  # an option's amount is one of this many nearest to it
# What counts against a choice of amounts for the two options, as a distance in words.
_OTHER_CLAUSE_COST = 12
_UNLIKE_MEASURES_COST = 15
_SAME_AMOUNT_COST = 1000
_CROSSED_ORDER_COST = 4


class _Option(NamedTuple):
    """What the passage says of an option. An unknown amount or time is NaN, which is neither more nor less."""

    asked: slice  # its words in the question
    words: list[int]  # and in the passage, the most telling first
    numeral: int | None
    amount: float
    time: float

    @property
    def place(self) -> int:
        return self.words[0]


class OptionPlace(NamedTuple):
    """An option's words in the passage, and the place of the amount or the date that the question asks about."""

    words: list[int]
    fact: Place | None
    numeral: Numeral | None = None


class _Wanted(NamedTuple):
    """What the question asks for."""

    early: bool
    late: bool
    low: bool
    high: bool


def mark_options(question_bits: np.ndarray, passage_bits: np.ndarray, pair: Pair, pivot: int) -> None:
    """Add the hints of the options on either side of the word `pivot`, if the passage has both."""
    found = _find_options(pair, pivot)
    if found is None:
        return
    left, right, wanted = found
    for option, rival in [(left, right), (right, left)]:
        bits = _comparison(option, rival)
        bits |= _verdict(bits, wanted)
        question_bits[option.asked] |= bits.value
        passage_bits[option.words] |= bits.value


def option_places(pair: Pair) -> list[OptionPlace]:
    """For the two options of a question with "or", if the passage has both."""
    keys, text = pair.question.words.keys, pair.passage
    found = _find_options(pair, max(place for place, key in enumerate(keys) if key == "or"))
    if found is None:
        return []
    left, right, wanted = found
    places = []
    for option in (left, right):
        if wanted.low or wanted.high:
            numeral = None if option.numeral is None else text.numerals[option.numeral]
            places.append(OptionPlace(option.words, numeral and (numeral.start, numeral.end), numeral))
        else:
            places.append(OptionPlace(option.words, _time_near(text, option.place) if any(wanted) else None))
    return places


def _time_near(text: Text, word: int) -> Place | None:
    """The nearest date or year of a word's sentence."""
    years = [numeral for numeral in text.numerals if measures(text)[numeral.anchor] == YEAR]
    spans = [(date.start, date.end) for date in dates(text)]
    spans += [(year.start, year.end) for year in years if not any(a <= year.start < b for a, b in spans)]
    sentence = outline(text).sentence
    near = [span for span in spans if sentence[text.words_at(*span)[0]] == sentence[word]]
    return min(near, key=lambda span: abs(span[0] - text.words.spans[word][0]), default=None)


def _find_options(pair: Pair, pivot: int) -> tuple[_Option, _Option, _Wanted] | None:
    keys, stems = pair.question.words.keys, outline(pair.question).stems
    start = _first_option_start(keys, pivot)
    left_words, right_words = slice(start, pivot), slice(pivot + 1, len(keys))
    left_stems, right_stems = set(stems[left_words]), set(stems[right_words])
    left_places = _locate_option(outline(pair.passage), left_stems, right_stems)
    right_places = _locate_option(outline(pair.passage), right_stems, left_stems)
    if not left_places or not right_places:
        return None

    def option(asked: slice, words: list[int], numeral: int | None) -> _Option:
        number = None if numeral is None else pair.passage.numerals[numeral]
        amount = np.nan if number is None else float(number.value * number.factor)
        return _Option(asked, words, numeral, amount, quantities(pair.passage).time[words[0]])

    left_numeral, right_numeral = _option_amounts(pair, left_places[0], right_places[0])
    wanted = _wanted_by(keys[:start])
    if not any(wanted):  # an option may hold such a word itself, so the options are the last place to look
        wanted = _wanted_by(keys)
    return option(left_words, left_places, left_numeral), option(right_words, right_places, right_numeral), wanted


def _first_option_start(keys: list[str], pivot: int) -> int:
    """After the first punctuation, or else the first dash, or else as far before the pivot as the question goes on."""
    starts = [place for place in range(1, pivot) if not keys[place].isdigit()]
    for marks in (_BEFORE_OPTIONS, {"-"}):
        for start in starts:
            if keys[start - 1] in marks:
                return start
    words_from_pivot = len(keys) - pivot
    return max(pivot - words_from_pivot - 1, 1)


def _locate_option(passage: Outline, own: set[str], rival: set[str]) -> list[int]:
    """The words of one option where most of them stand together, the most telling first."""
    weights = {}
    for stem in sorted(own & passage.places.keys()):
        weight = _COMMON_STEM_WEIGHT if stem in rival else 1
        weights[stem] = weight / len(passage.places[stem]) ** 0.5
    places = [place for stem in weights.keys() - rival for place in passage.places[stem]]
    if not places:
        return []
    support = passage.weigh(passage.sentence, weights) + passage.weigh(passage.clause, weights)
    places.sort(key=lambda place: (-support[place], -weights[passage.stems[place]], place))
    return [place for place in places if passage.clause[place] == passage.clause[places[0]]]


def _option_amounts(pair: Pair, left_place: int, right_place: int) -> tuple[int, int] | tuple[None, None]:
    """The index of an amount near each place: two different ones of one measure, if possible."""
    numbers = quantities(pair.passage)
    lefts, left_costs = _amounts_near(pair, left_place)
    rights, right_costs = _amounts_near(pair, right_place)
    if not len(lefts) or not len(rights):
        return None, None
    left, right = np.meshgrid(lefts, rights, indexing="ij")
    costs = np.add.outer(left_costs, right_costs)
    costs[numbers.measures[left] != numbers.measures[right]] += _UNLIKE_MEASURES_COST
    costs[left == right] += _SAME_AMOUNT_COST
    costs[(left < right) != (left_place < right_place)] += _CROSSED_ORDER_COST
    best = costs.argmin()
    return int(left.flat[best]), int(right.flat[best])


def _amounts_near(pair: Pair, place: int) -> tuple[np.ndarray, np.ndarray]:
    """The nearest amounts in a word's sentence, other than those that the question names, and the cost of each."""
    passage, numbers = outline(pair.passage), quantities(pair.passage)
    asked = outline(pair.question).places
    distances = np.abs(numbers.words - place)
    near = np.flatnonzero(numbers.amounts & (passage.sentence[numbers.words] == passage.sentence[place]))
    near = near[np.argsort(distances[near], kind="stable")[:_NEAR_AMOUNTS]]
    near = near[[passage.stems[word] not in asked for word in numbers.words[near]]]
    costs = distances[near]
    costs[passage.clause[numbers.words[near]] != passage.clause[place]] += _OTHER_CLAUSE_COST
    return near, costs


def _wanted_by(keys: list[str]) -> _Wanted:
    wording = " ".join(keys)
    return _Wanted._make(bool(cue.search(wording)) for cue in (EARLY, LATE, LOW, HIGH))


def _comparison(option: _Option, rival: _Option) -> Hint:
    bits = Hint.OPTION
    if option.amount > rival.amount:
        bits |= Hint.MORE
    if option.amount < rival.amount:
        bits |= Hint.LESS
    if option.time < rival.time:
        bits |= Hint.EARLIER
    if option.time > rival.time:
        bits |= Hint.LATER
    if option.place < rival.place:
        bits |= Hint.AHEAD
    return bits


def _verdict(comparison: Hint, wanted: _Wanted) -> Hint:
    """Whether an option that compares so is the answer; no hint where the rules cannot tell."""
    asks_amount = wanted.low != wanted.high
    asks_time = wanted.early != wanted.late and not (wanted.low or wanted.high)
    if asks_amount and comparison & (Hint.MORE | Hint.LESS):
        is_answer = (Hint.MORE in comparison) == wanted.high
    elif asks_time:
        # Without dates to go by, a story is told in order.
        came_first = Hint.EARLIER in comparison or (Hint.AHEAD in comparison and Hint.LATER not in comparison)
        is_answer = came_first == wanted.early
    else:
        return NO_HINT
    return Hint.FAVOURED if is_answer else Hint.UNFAVOURED
