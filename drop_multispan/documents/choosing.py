"""Choosing among the answers that the model gave on different excerpts.

The model's score says how sure it is if the excerpt is the right one. It can be sure of a count or a sum on an excerpt
about something else, so each score is weighed by how well its excerpt matched the question.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from ..model.answers import Answer, DocumentAnswer
from ..model.checks.whole import PART_OF_A_TABLE
from ..model.text.words import answer_key
from .excerpts import Excerpt

# An excerpt's weight is its match to this power, which is about how the chance that it holds the answer falls.
SHARPNESS = 6
LEAST_WEIGHT = 0.05  # a lighter excerpt is not read, and a lower score does not overrule the best match's decline

INCOMPLETE = "This count or list is from one excerpt, and may be incomplete."
_GATHERING_HEADS = ("count", "multi_span")


class Reading(NamedTuple):
    """The model's answers on one excerpt, the best first."""

    excerpt: Excerpt
    weight: float
    share: float  # of the documents' text
    answers: Sequence[Answer]
    is_queried: bool = False  # the model had the whole table, of which the excerpt has the rows that were used


def weight_of(match: float) -> float:
    return match**SHARPNESS


def best_answers(readings: Sequence[Reading], min_score: float, gathers_rows: bool) -> list[DocumentAnswer]:
    """Distinct answers, the best first, or one empty answer. `readings` start with the best match.

    Most excerpts do not hold the answer, so finding nothing in one says nothing against an answer in another.
    An objection is different: the answer belongs in that excerpt, and cannot be given.
    """
    by_excerpt = [[_in_documents(answer, reading, gathers_rows) for answer in reading.answers] for reading in readings]
    first = by_excerpt[0][0]
    if _is_objection(first):
        return [first]
    least = min_score if first["answers"] else max(min_score, LEAST_WEIGHT)
    found = [answer for answers in by_excerpt if answers[0]["answers"] for answer in answers if answer["answers"]]
    distinct: dict[Hashable, DocumentAnswer] = {}
    for answer in sorted(found, key=lambda answer: -answer["score"]):
        if answer["score"] >= least:
            distinct.setdefault(_key(answer), answer)
    too_large = (answers[0] for answers in by_excerpt if answers[0]["reason"] == "too_large")
    return list(distinct.values()) or [next(too_large, first)]


def _is_objection(answer: Answer) -> bool:
    """A check that rules an answer out says why in a note, and leaves it the type of the head that gave it."""
    is_ruled_out = answer["reason"] == "not_found" and answer["type"] != "no_answer" and bool(answer["notes"])
    return is_ruled_out or answer["reason"] == "too_large"


def _key(answer: Answer) -> Hashable:
    if answer["value"] is not None:
        return answer["value"], answer["scale"]
    return frozenset(map(answer_key, answer["answers"]))


def _in_documents(given: Answer, reading: Reading, gathers_rows: bool) -> DocumentAnswer:
    excerpt = reading.excerpt
    answer: DocumentAnswer = {
        **given,
        "score": given["score"] * reading.weight,
        "evidence": [excerpt.located(item) for item in given["evidence"]],
        "context": excerpt.text,
        "share_read": reading.share,
        "partial": reading.share < 1,
    }
    lacks_rows = excerpt.cuts_a_table and not reading.is_queried
    if gathers_rows and lacks_rows and answer["reason"] and not _is_objection(answer):
        answer.update({"reason": "too_large", "notes": [PART_OF_A_TABLE.note, *answer["notes"]]})
    is_from_table = bool(answer["evidence"]) and all("row" in item for item in answer["evidence"])
    if answer["partial"] and answer["answers"] and answer["type"] in _GATHERING_HEADS and not is_from_table:
        answer["notes"] = [*answer["notes"], INCOMPLETE]
    return answer
