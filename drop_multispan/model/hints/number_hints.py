"""The hints on numbers: their kind and size, how they rank, and whether they meet the question's condition."""

from typing import NamedTuple

import numpy as np

from ..english.cues import BETWEEN, INCLUSIVE, OVER, UNDER
from ..english.outline import DAY, MONEY, ORDINAL, PERCENT, SCORE, YEAR, measures, outline
from ..text.pair import Pair
from ..text.tokenized_text import Text, per_text
from .hint_bits import NO_HINT, Hint
from .quantities import NOTHING, Quantities, quantities

_MEASURE_BITS = {
    PERCENT: Hint.PERCENT,
    YEAR: Hint.YEAR,
    DAY: Hint.DAY,
    MONEY: Hint.MONEY,
    SCORE: Hint.SCORE,
    ORDINAL: Hint.ORDINAL,
}
_SIZE_BITS = {10: Hint.AT_LEAST_10, 100: Hint.AT_LEAST_100, 1000: Hint.AT_LEAST_1000, 100000: Hint.AT_LEAST_100000}


class _RankBits(NamedTuple):
    largest: int
    second_largest: int
    smallest: int
    second_smallest: int
    first: int
    last: int


def _rank_bits(scope: str) -> _RankBits:
    return _RankBits._make(Hint[f"{scope}_{rank.upper()}"].value for rank in _RankBits._fields)


_AMONG_ALL = _rank_bits("ALL")
_AMONG_ALIKE = _rank_bits("ALIKE")
_AMONG_FOCUS = _rank_bits("FOCUS")


def mark_numbers(word_bits: np.ndarray, text: Text) -> None:
    """Add what does not depend on the question: each number's measure, size and rank."""
    if not text.numerals:
        return
    numbers = quantities(text)
    kinds = np.array([int(_MEASURE_BITS.get(measure, NO_HINT)) for measure in numbers.measures.tolist()], np.int64)
    for size, bit in _SIZE_BITS.items():
        kinds[numbers.values >= size] |= bit.value
    word_bits[numbers.words] |= kinds | Hint.NUMBER.value

    values = numbers.values.tolist()
    ranks = [0] * len(values)
    for group in numbers.groups:
        _mark_ranks(ranks, group, values, _AMONG_ALL)
    _spread_to_words(word_bits, numbers, np.array(ranks, np.int64))


def mark_numbers_for_question(word_bits: np.ndarray, pair: Pair, shared: list[str]) -> None:
    """Add how the passage's numbers bear on the question. `shared` are the stems that are in both."""
    numbers = quantities(pair.passage)
    _spread_to_words(word_bits, numbers, _relevant_ranks(pair, shared) | _against_limits(pair))
    unit_asked = numbers.measuring(outline(pair.question).places)
    word_bits[numbers.words[unit_asked]] |= Hint.UNIT_ASKED.value


def _mark_ranks(bits: list[int], group: list[int], values: list[float], ranks: _RankBits) -> None:
    distinct = sorted({values[index] for index in group})
    of_value = dict.fromkeys(distinct, 0)
    of_value[distinct[-1]] |= ranks.largest
    of_value[distinct[0]] |= ranks.smallest
    if len(distinct) > 1:
        of_value[distinct[-2]] |= ranks.second_largest
        of_value[distinct[1]] |= ranks.second_smallest
    for index in group:
        bits[index] |= of_value[values[index]]
    bits[group[0]] |= ranks.first
    bits[group[-1]] |= ranks.last


def _spread_to_words(word_bits: np.ndarray, numbers: Quantities, number_bits: np.ndarray) -> None:
    """Give each number's bits to the words that it describes, so that "Danes" knows that its share is the largest."""
    owned = numbers.owner != NOTHING
    word_bits[owned] |= number_bits[numbers.owner[owned]]
    alone = ~owned[numbers.words]
    word_bits[numbers.words[alone]] |= number_bits[alone]


@per_text
def _units_used(text: Text) -> frozenset[str]:
    return frozenset(measures(text).values())


def _relevant_ranks(pair: Pair, shared: list[str]) -> np.ndarray:
    """Rank each measure's numbers again, among those that the question's words follow, and then surround."""
    passage, numbers = outline(pair.passage), quantities(pair.passage)
    asked, units = set(outline(pair.question).places), _units_used(pair.passage)
    asked_after = [len(following & asked) for following in numbers.following]
    telling = {stem: 1.0 for stem in shared if stem not in units}
    asked_around = passage.weigh(passage.sentence, telling)[numbers.words].tolist()

    narrowings = [(asked_after, Hint.ALIKE.value, _AMONG_ALIKE), (asked_around, Hint.FOCUS.value, _AMONG_FOCUS)]
    values = numbers.values.tolist()
    bits = [0] * len(values)
    for group in numbers.groups:
        for matches, membership, ranks in narrowings:
            most = max(matches[index] for index in group)
            if most > 0:
                group = [index for index in group if matches[index] == most]
                for index in group:
                    bits[index] |= membership
                _mark_ranks(bits, group, values, ranks)
    return np.array(bits, np.int64)


def _against_limits(pair: Pair) -> np.ndarray:
    """How each amount compares with the question's last: "over 30 yards", "between 5% and 10%"."""
    numbers = quantities(pair.passage)
    bits = np.zeros(len(numbers.values), np.int64)
    limits = _limits_in(pair.question)
    if not len(limits):
        return bits
    bits[numbers.values > limits[-1]] |= Hint.ABOVE.value
    bits[numbers.values < limits[-1]] |= Hint.BELOW.value
    meets = _meets_condition(numbers.values, limits, pair.question.string.lower())
    if meets is not None:
        bits[meets] |= Hint.MEETS.value
        bits[~meets] |= Hint.FAILS.value
    bits[~numbers.amounts] = NO_HINT.value
    return bits


def _limits_in(question: Text) -> np.ndarray:
    """The question's numbers that can be limits. One in words, as in "which two", counts only if none is in digits."""
    if not question.numerals:
        return np.zeros(0)
    numbers = quantities(question)
    usable = ~numbers.measuring((DAY, ORDINAL, YEAR))
    in_digits = np.array([question.string[numeral.start].isdigit() for numeral in question.numerals], bool)
    if (usable & in_digits).any():
        usable &= in_digits
    return numbers.values[usable]


def _meets_condition(values: np.ndarray, limits: np.ndarray, wording: str) -> np.ndarray | None:
    """Which values meet the question's condition; None if it has no clear one."""
    if len(limits) > 1 and BETWEEN.search(wording):
        low, high = sorted(limits[-2:])
        return (low <= values) & (values <= high)
    under, over = bool(UNDER.search(wording)), bool(OVER.search(wording))
    if under == over:
        return None
    meets = values < limits[-1] if under else values > limits[-1]
    if INCLUSIVE.search(wording):
        meets |= values == limits[-1]
    return meets
