"""Choosing answers among the heads' candidates, and writing them as plain dictionaries."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

from .heads.head import Candidate, best_first
from .heads.head_table import HEADS
from .numbers.numerals import parse_amount, parse_number
from .text.words import answer_key

# An answer's total probability sums at most this many derivations, down to this share of the best one.
MAX_SUMMED = 32
MIN_SHARE = 0.01
_NEGLIGIBLE = 1e-6  # a probability is taken to be no nearer than this to 0 or 1


class _Place(TypedDict):
    text: str
    source: str
    start: int
    end: int


class EvidenceItem(_Place, total=False):
    """`text` is `[start:end]` of the "context", the "question" or a cell of the "table", as `source` says."""

    row: int
    column: int


class Answer(TypedDict):
    """What `predict` returns. It is a plain dictionary.

    >>> answer = model.predict("By how much did sales rise?", "Sales rose from $150 million to $200 million.")
    >>> answer["answer"], answer["value"], answer["scale"], answer["expression"]
    ('50', 50.0, 'million', '200 - 150')
    """

    answer: str  # `answers`, joined by commas
    answers: list[str]  # empty if the model declines
    type: str  # the head that answered
    score: float
    start: int  # of the first evidence in the context, or 0
    end: int
    expression: str | None
    evidence: list[EvidenceItem]
    head_scores: dict[str, float]
    value: float | None  # the answer as one number, in the unit of `scale`
    scale: str  # "", "thousand", "million", "billion" or "percent"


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
    scale_at: Callable[[int], str] = lambda token: "",
) -> list[Answer]:
    """Up to `top_k` distinct answers of `heads`, best first; one empty answer if none has anything to say.

    `scale_at` gives the scale of a number at a token.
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
    return [_dictionary(choice, head_log_probs, scale_at) for choice in list(chosen.values())[:top_k] or [nothing]]


def calibrated(answers: list[Answer], curves: Mapping[str, Sequence[float]], may_decline: bool) -> list[Answer]:
    """The first answer's score through its head's curve, and the later ones' scaled to stay within what is left.

    A curve gives the chance of being right if the question has an answer, as it must where declining is forbidden.
    """
    first = answers[0]
    if first["type"] not in curves or not first["score"]:
        return answers
    (slope, intercept), answerable = curves[first["type"]], chance_of_an_answer(first["head_scores"])
    probability = first["score"] / answerable
    chance = 1 / (1 + math.exp(-slope * log_odds(probability) - intercept))
    share = answerable if may_decline else 1.0
    factor = min(chance / probability, (1 - chance) / max(1 - probability, _NEGLIGIBLE)) * share / answerable
    scores = [chance * share, *(answer["score"] * factor for answer in answers[1:])]
    return [answer | {"score": min(score, 1.0)} for answer, score in zip(answers, scores, strict=True)]


def chance_of_an_answer(head_scores: Mapping[str, float]) -> float:
    return max(sum(score for head, score in head_scores.items() if not HEADS[head].DECLINES), _NEGLIGIBLE)


def log_odds(probability: float) -> float:
    inside = min(max(probability, _NEGLIGIBLE), 1 - _NEGLIGIBLE)
    return math.log(inside / (1 - inside))


def at_least(min_score: float, answers: list[Answer]) -> list[Answer]:
    """The answers that reach the score. If none does, the best with its content taken out."""
    kept = [answer for answer in answers if answer["score"] >= min_score]
    empty: Any = {"answer": "", "answers": [], "start": 0, "end": 0, "expression": None, "evidence": []}
    return kept or [answers[0] | empty | {"value": None, "scale": ""}]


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


def _value_and_scale(candidate: Candidate, scale_at: Callable[[int], str]) -> tuple[float | None, str]:
    """A list of numbers has a scale but no value."""
    amounts = [amount for string in candidate.answers if (amount := parse_amount(string))]
    if not amounts or len(amounts) < len(candidate.answers):
        return None, ""
    stated = {amount.scale for amount in amounts} - {""}
    if stated:
        scale = stated.pop() if len(stated) == 1 else ""
    else:
        scale = scale_at(candidate.scale_token) if candidate.scale is None else candidate.scale
    return (float(amounts[0].value) if len(amounts) == 1 else None), scale


def _dictionary(choice: Choice, head_log_probs: Mapping[str, float], scale_at: Callable[[int], str]) -> Answer:
    candidate = choice.candidate
    first = next((place for place in candidate.evidence if place.source == "context"), None)
    value, scale = _value_and_scale(candidate, scale_at)
    evidence: Any = [
        {name: item for name, item in place._asdict().items() if item is not None} for place in candidate.evidence
    ]
    return {
        "answer": ", ".join(candidate.answers),
        "answers": candidate.answers,
        "type": choice.head,
        "score": min(math.exp(choice.log_prob), 1.0),
        "start": first.start if first else 0,
        "end": first.end if first else 0,
        "expression": candidate.expression,
        "evidence": evidence,
        "head_scores": {head: math.exp(log_prob) for head, log_prob in head_log_probs.items()},
        "value": value,
        "scale": scale,
    }
