"""The search for sums of three terms and more.

Among thirty numbers, some three give almost any small answer. So the search runs only where no shorter sum will do,
only over numbers of one kind, and only with the signs that the question's words allow.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from ..english.cues import ADDS, GATHERS, SUBTRACTS
from ..english.outline import DAY, MEASURES, ORDINAL, PERCENT, PLAIN, YEAR, measures
from ..text.pair import Pair
from .terms import Terms, operand_of, signed_value, term_of

MAX_GROUP = 20  # numbers of one kind that are searched: those nearest to the question's words
MAX_SIGNED_TERMS = 4  # a longer sum only adds
MAX_SUMS_FOUND = 1000  # equal numbers give endless sums, and the head keeps far fewer


def long_sums(pair: Pair, values: Sequence[Any], target: Any) -> list[Terms]:
    """The shortest sums that give the target. `values` and the terms' codes are those of the arithmetic head."""
    question = pair.question.string.lower()
    subtracts = bool(SUBTRACTS.search(question))
    if not (subtracts or ADDS.search(question) or GATHERS.search(question)):
        return []
    groups = _groups(pair)
    for size in range(3, pair.config.max_terms + 1):
        may_subtract = subtracts and size <= MAX_SIGNED_TERMS
        for signs in [[False], [False, True]] if may_subtract else [[False]]:
            terms = [[term_of(operand, sign) for operand in group for sign in signs] for group in groups]
            if found := sorted({found for group in terms for found in _sums_of_size(group, values, target, size)}):
                return found
    return []


def _groups(pair: Pair) -> list[list[int]]:
    standard = pair.config.standard_numbers
    groups: dict[str, list[int]] = defaultdict(list)
    for index, (numeral, text) in enumerate(pair.operands):
        measure = measures(text)[numeral.anchor]
        if numeral.value and measure not in (YEAR, DAY, ORDINAL):
            groups[measure].append(index)
            if measure not in MEASURES:  # "300 men" and "200 men" can be added to "50 horsemen"
                groups[PLAIN].append(index)
    kept = []
    for measure, indices in groups.items():
        if len(indices) > MAX_GROUP:
            relevance = pair.relevance(pair.operand_tokens[indices] - len(pair.question))
            indices = sorted(indices[place] for place in np.argsort(-relevance, kind="stable")[:MAX_GROUP])
        whole = [standard.index(100)] if measure == PERCENT and 100 in standard else []
        kept.append(whole + [index + len(standard) for index in indices])
    return kept


def _sums_of_size(terms: list[int], values: Sequence[Any], target: Any, size: int) -> list[Terms]:
    """Meet in the middle: look up each first half's remainder among the second halves."""
    signed = {term: signed_value(term, values) for term in terms}
    halves = defaultdict(list)
    for half in combinations(terms, size // 2):
        halves[sum(signed[term] for term in half)].append(half)
    found = []
    for first in combinations(terms, size - size // 2):
        for second in halves.get(target - sum(signed[term] for term in first), ()):
            if first[-1] < second[0] and len({operand_of(term) for term in first + second}) == size:
                found.append(first + second)
        if len(found) > MAX_SUMS_FOUND:
            break
    return found
