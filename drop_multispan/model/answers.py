"""An answer as a caller gets it: a plain dictionary."""

from collections.abc import Sequence
from typing import Literal

from typing_extensions import NotRequired, TypedDict  # pydantic takes no other before Python 3.12

from .numbers.numerals import states_scale

Reason = Literal["not_found", "unsure", "too_large"]


class EvidenceItem(TypedDict):
    """`text` is `[start:end]` of the "context", the "question" or a cell of the "table", as `source` says.

    Evidence beside the answer's own has a `role`: it declares the "scale", or was "compared" to choose an option.
    Evidence in a table has its `row` and `column`, from 0. Evidence from a file has its `document`, `page` and `sheet`,
    or with neither of those the `heading` above it.
    """

    text: str
    source: str
    start: int
    end: int
    row: NotRequired[int]
    column: NotRequired[int]
    role: NotRequired[str]
    document: NotRequired[str | None]
    page: NotRequired[int | None]
    sheet: NotRequired[str]
    heading: NotRequired[str]


class Answer(TypedDict):
    """What `predict` returns. It is a plain dictionary.

    `text` is the answer as a person reads it, with its scale. `answers` has its parts, and `answer` joins them.
    If they are empty, `reason` says why. `notes` are sentences on whatever was cut, guessed or left unread.

    `value` is the answer as one number, in the unit of `scale`: "", "thousand", "million", "billion" or "percent".
    `expression` is its calculation, such as 24 - 20. `start` and `end` are those of its first evidence in the
    context, or 0. `type` is the head that answered, and `head_scores` has each head's probability.
    """

    answer: str
    answers: list[str]
    text: str
    type: str
    score: float
    start: int
    end: int
    expression: str | None
    evidence: list[EvidenceItem]
    head_scores: dict[str, float]
    value: float | None
    scale: str
    reason: Reason | None
    notes: list[str]


class DocumentAnswer(Answer):
    """What `Documents.ask` returns."""

    context: str  # all that the model read for the answer, which every `start` and `end` indexes
    share_read: float  # its share of the text that was searched
    partial: bool  # whether the documents have more text


def with_scale(spans: Sequence[str], scale: str | None) -> str:
    """The answer as one text.

    >>> with_scale(["300"], "million"), with_scale(["$1.8 million"], "million")
    ('300 million', '$1.8 million')
    """
    joined = ", ".join(spans)
    return f"{joined} {scale}" if scale and not all(map(states_scale, spans)) else joined


def declined(answer: Answer, reason: Reason) -> Answer:
    """The answer with its content taken out. It keeps its type, its scores and its notes."""
    return {
        **answer,
        "answer": "",
        "answers": [],
        "text": "",
        "start": 0,
        "end": 0,
        "expression": None,
        "evidence": [],
        "value": None,
        "scale": "",
        "reason": answer["reason"] or reason,
    }


def at_least(min_score: float, answers: list[Answer]) -> list[Answer]:
    """The answers that reach the score. If none does, the best one is declined."""
    kept = [answer for answer in answers if answer["score"] >= min_score]
    return kept or [declined(answers[0], "unsure")]
