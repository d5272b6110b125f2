"""Choosing answers among the heads' candidates."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .heads.head import Candidate, best_first, overruled
from .numbers.numerals import parse_number
from .text.words import answer_key

# An answer's total probability sums at most this many derivations, down to this share of the best one.
MAX_SUMMED = 32
MIN_SHARE = 0.01


class Choice(NamedTuple):
    """`log_prob_alike` sums the answers that share half their words with this one, as "16" does with "16 years"."""

    log_prob: float
    head: str
    candidate: Candidate
    log_prob_alike: float | None = None


def select(
    decode: Callable[[str], Iterator[Candidate | None]],
    head_log_probs: Mapping[str, float],
    heads: Sequence[str],
    selection: str,
    top_k: int,
    may_decline: bool = True,
) -> list[Choice]:
    """Up to `top_k` distinct answers of `heads`, best first; one empty answer if none has anything to say.

    An objection to the best stands for the whole answer. Without `may_decline`, only one of size does.
    """

    def choices(head: str) -> Iterator[Choice]:
        for candidate in decode(head):
            if candidate is not None:
                yield Choice(head_log_probs[head] + candidate.log_prob, head, candidate)
            elif selection != "total":
                return

    order = sorted(heads, key=lambda head: -head_log_probs[head])
    stream = best_first([choices(head) for head in order], [head_log_probs[head] for head in order])
    chosen: dict[Hashable, Choice] = {}
    if selection == "total":
        chosen = _totals(stream, top_k)
    elif selection == "head" and (first := next((choice for head in order for choice in choices(head)), None)):
        chosen[_key(first)] = first
    while len(chosen) < top_k and (choice := next(stream, None)):
        chosen.setdefault(_key(choice), choice)
    nothing = Choice(-math.inf, order[0], Candidate([], -math.inf))
    found = list(chosen.values())[:top_k] or [nothing]
    if not may_decline:
        found = [choice._replace(candidate=overruled(choice.candidate)) for choice in found]
    return found[:1] if found[0].candidate.objection else [choice for choice in found if not choice.candidate.objection]


def _totals(stream: Iterator[Choice], top_k: int) -> dict[Hashable, Choice]:
    """Each answer's best derivation, scored by the sum of its likely ones. The sums do not depend on `top_k`."""
    totals: dict[Hashable, Choice] = {}
    floor = -math.inf
    for count, choice in enumerate(stream):
        floor = max(floor, choice.log_prob + math.log(MIN_SHARE))
        summing = count < MAX_SUMMED and choice.log_prob >= floor
        if not summing and len(totals) >= top_k:
            break
        known = totals.setdefault(key := _key(choice), choice)
        if summing and known is not choice:
            total = known.log_prob + math.log1p(math.exp(choice.log_prob - known.log_prob))
            totals[key] = known._replace(log_prob=total)
    if not totals:
        return {}
    ranked = dict(sorted(totals.items(), key=lambda item: -item[1].log_prob))
    key, best = next(iter(ranked.items()))
    alike = [choice.log_prob for choice in ranked.values() if choice.log_prob >= floor and _are_alike(best, choice)]
    return ranked | {key: best._replace(log_prob_alike=float(np.logaddexp.reduce(alike)))}


def _are_alike(one: Choice, other: Choice) -> bool:
    if len(one.candidate.answers) != 1 or len(other.candidate.answers) != 1:
        return one is other
    first, second = (set(answer_key(choice.candidate.answers[0])) for choice in (one, other))
    mean_length = (len(first) + len(second)) / 2
    return len(first & second) >= mean_length / 2


def _key(choice: Choice) -> Hashable:
    numbers = [parse_number(string) for string in choice.candidate.answers]
    return frozenset(
        answer_key(string) if number is None else number
        for string, number in zip(choice.candidate.answers, numbers, strict=True)
    )
