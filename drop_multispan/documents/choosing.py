"""Choosing among the answers that the model gave on different excerpts.

The model's score says how sure it is if the excerpt is the right one. It can be sure of a count or a sum on an excerpt
about something else, so each score is weighed by how well its excerpt matched the question.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..model.text.words import answer_key
from .excerpts import Excerpt

# An excerpt's weight is its match to this power, which is about how the chance that it holds the answer falls.
SHARPNESS = 6
LEAST_WEIGHT = 0.05  # a lighter excerpt is not read, and a lower score does not overrule the best match's decline

Answer = dict[str, Any]


class Reading(NamedTuple):
    """The model's answers on one excerpt, the best first."""

    excerpt: Excerpt
    weight: float
    answers: Sequence[Answer]


def weight_of(match: float) -> float:
    return match**SHARPNESS


def best_answers(readings: Sequence[Reading], min_score: float) -> list[Answer]:
    """Distinct answers, the best first, or one empty answer. `readings` start with the best match.

    Most excerpts do not hold the answer, so a decline on one says nothing against an answer on another.
    """
    found = [
        _in_documents(answer, reading)
        for reading in readings
        if reading.answers[0]["answers"]
        for answer in reading.answers
        if answer["answers"]
    ]
    first = _in_documents(readings[0].answers[0], readings[0])
    least = min_score if first["answers"] else max(min_score, LEAST_WEIGHT)
    distinct: dict[frozenset[Any], Answer] = {}
    for answer in sorted(found, key=lambda answer: -answer["score"]):
        if answer["score"] >= least:
            distinct.setdefault(_key(answer), answer)
    return list(distinct.values()) or [first]


def _key(answer: Answer) -> frozenset[Any]:
    if answer["value"] is not None:
        return frozenset([(answer["value"], answer["scale"])])
    return frozenset(map(answer_key, answer["answers"]))


def _in_documents(answer: Answer, reading: Reading) -> Answer:
    evidence = [reading.excerpt.located(item) for item in answer["evidence"]]
    return answer | {"score": answer["score"] * reading.weight, "evidence": evidence, "context": reading.excerpt.text}
