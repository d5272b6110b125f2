"""Choosing answers among the heads' candidates, and writing them as plain dictionaries."""

import heapq
import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .heads.head import Candidate
from .text.numerals import parse_number
from .text.words import answer_key

# An answer's total probability sums at most this many derivations, down to this share of the best one.
MAX_SUMMED = 32
MIN_SHARE = 0.01


class Choice(NamedTuple):
    log_prob: float
    head: str
    candidate: Candidate


def select(
    decode: Callable[[str], Iterator[Candidate | None]],
    head_log_probs: Mapping[str, float],
    heads: Sequence[str],
    selection: str,
    top_k: int,
) -> list[dict[str, Any]]:
    """Up to `top_k` distinct answers of `heads`, best first; one empty answer if none has anything to say."""

    def choices(head: str) -> Iterator[Choice]:
        for candidate in decode(head):
            if candidate is not None:
                yield Choice(head_log_probs[head] + candidate.log_prob, head, candidate)
            elif selection != "total":
                return

    order = sorted(heads, key=lambda head: -head_log_probs[head])
    stream = _best_first({head: choices(head) for head in order}, head_log_probs)
    chosen: dict[Hashable, Choice] = {}
    if selection == "total":
        chosen = _totals(stream, top_k)
    elif selection == "head" and (first := next((choice for head in order for choice in choices(head)), None)):
        chosen[_key(first)] = first
    while len(chosen) < top_k and (choice := next(stream, None)):
        chosen.setdefault(_key(choice), choice)
    nothing = Choice(-math.inf, order[0], Candidate([], -math.inf))
    return [_dictionary(choice, head_log_probs) for choice in list(chosen.values())[:top_k] or [nothing]]


def _best_first(streams: Mapping[str, Iterator[Choice]], bounds: Mapping[str, float]) -> Iterator[Choice]:
    """Merge the streams, starting none before its bound is reached: most heads are never decoded."""
    heap: list[tuple[float, int, Choice | None]] = [(-bounds[head], n, None) for n, head in enumerate(streams)]
    heapq.heapify(heap)
    sources = list(streams.values())
    while heap:
        _, n, choice = heapq.heappop(heap)
        if choice is not None:
            yield choice
        if following := next(sources[n], None):
            heapq.heappush(heap, (-following.log_prob, n, following))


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
    return dict(sorted(totals.items(), key=lambda item: -item[1].log_prob))


def _key(choice: Choice) -> Hashable:
    numbers = [parse_number(string) for string in choice.candidate.answers]
    return frozenset(
        answer_key(string) if number is None else number
        for string, number in zip(choice.candidate.answers, numbers, strict=True)
    )


def _dictionary(choice: Choice, head_log_probs: Mapping[str, float]) -> dict[str, Any]:
    candidate = choice.candidate
    first = next((place for place in candidate.evidence if place.source == "context"), None)
    return {
        "answer": ", ".join(candidate.answers),
        "answers": candidate.answers,
        "type": choice.head,
        "score": min(math.exp(choice.log_prob), 1.0),
        "start": first.start if first else 0,
        "end": first.end if first else 0,
        "expression": candidate.expression,
        "evidence": [place._asdict() for place in candidate.evidence],
        "head_scores": {head: math.exp(log_prob) for head, log_prob in head_log_probs.items()},
    }
