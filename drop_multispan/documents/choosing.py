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


class Outcome(NamedTuple):
    """It `is_final` with an answer, or where the answer belongs in this passage and cannot be given.

    No other passage may then stand in.
    """

    answers: list[DocumentAnswer]
    is_final: bool


def in_documents(reading: Reading, gathers_rows: bool, is_ruled_out: bool) -> Outcome:
    answers = [_in_documents(answer, reading) for answer in reading.answers]
    best = answers[0]
    if best["answers"] or is_ruled_out:
        return Outcome(answers, is_final=True)
    needs_more_rows = gathers_rows and reading.lacks_rows
    if needs_more_rows:
        best.update({"reason": "too_large", "notes": [PART_OF_A_TABLE.note, *best["notes"]]})
    return Outcome(answers, is_final=needs_more_rows)


def _in_documents(given: Answer, reading: Reading) -> DocumentAnswer:
    excerpt = reading.excerpt
    answer: DocumentAnswer = {
        **given,
        "evidence": [excerpt.located(item) for item in given["evidence"]],
        "context": excerpt.text,
        "share_read": reading.share,
        "partial": reading.share < 1,
    }
    is_from_table = bool(answer["evidence"]) and all("row" in item for item in answer["evidence"])
    if answer["partial"] and answer["answers"] and answer["type"] in _GATHERING_HEADS and not is_from_table:
        answer["notes"] = [*answer["notes"], INCOMPLETE]
    return answer
