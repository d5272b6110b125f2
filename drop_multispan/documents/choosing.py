"""From the model's answers on what it was given to the answers from the documents."""

from collections.abc import Sequence
from typing import NamedTuple

from ..model.answers import Answer, DocumentAnswer
from ..model.checks.whole import PART_OF_A_TABLE
from .excerpts import Excerpt

INCOMPLETE = "This count or list is from the excerpts that were read, and may be incomplete."
_GATHERING_HEADS = ("count", "multi_span")


class Reading(NamedTuple):
    """The model's answers on one passage, the best first."""

    excerpt: Excerpt
    share: float  # of the documents' text
    answers: Sequence[Answer]
    lacks_rows: bool  # of the table that matched best


def is_final(answer: Answer) -> bool:
    """An answer, or an objection: the answer belongs in this passage and cannot be given, so no other may stand in.

    A check that rules an answer out says why in a note, and leaves it the type of the head that gave it.
    """
    is_ruled_out = answer["reason"] == "not_found" and answer["type"] != "no_answer" and bool(answer["notes"])
    return bool(answer["answers"]) or is_ruled_out or answer["reason"] == "too_large"


def in_documents(reading: Reading, gathers_rows: bool) -> list[DocumentAnswer]:
    return [_in_documents(answer, reading, gathers_rows) for answer in reading.answers]


def _in_documents(given: Answer, reading: Reading, gathers_rows: bool) -> DocumentAnswer:
    excerpt = reading.excerpt
    answer: DocumentAnswer = {
        **given,
        "evidence": [excerpt.located(item) for item in given["evidence"]],
        "context": excerpt.text,
        "share_read": reading.share,
        "partial": reading.share < 1,
    }
    if gathers_rows and reading.lacks_rows and not is_final(answer):
        answer.update({"reason": "too_large", "notes": [PART_OF_A_TABLE.note, *answer["notes"]]})
    is_from_table = bool(answer["evidence"]) and all("row" in item for item in answer["evidence"])
    if answer["partial"] and answer["answers"] and answer["type"] in _GATHERING_HEADS and not is_from_table:
        answer["notes"] = [*answer["notes"], INCOMPLETE]
    return answer
