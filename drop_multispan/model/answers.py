"""An answer as a caller gets it: a plain dictionary."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from .numbers.numerals import states_scale

Reason = Literal["not_found", "unsure", "too_large"]


class _Place(TypedDict):
    text: str
    source: str
    start: int
    end: int


class EvidenceItem(_Place, total=False):
    """`text` is `[start:end]` of the "context", the "question" or a cell of the "table", as `source` says.

    Evidence beside the answer's own has a `role`: it declares the "scale", or was "compared" to choose an option.
    """

    row: int
    column: int
    role: str


class Answer(TypedDict):
    """What `predict` returns. It is a plain dictionary.

    >>> answer = model.predict("By how much did sales rise?", "Sales rose from $150 million to $200 million.")
    >>> answer["text"], answer["value"], answer["scale"], answer["expression"]
    ('50 million', 50.0, 'million', '200 - 150')
    """

    answer: str  # `answers`, joined by commas
    answers: list[str]  # empty if the model declines
    text: str  # the answer as a person reads it, with its scale
    type: str  # the head that answered
    score: float
    start: int  # of the answer's first evidence in the context, or 0
    end: int
    expression: str | None
    evidence: list[EvidenceItem]
    head_scores: dict[str, float]
    value: float | None  # the answer as one number, in the unit of `scale`
    scale: str  # "", "thousand", "million", "billion" or "percent"
    reason: Reason | None  # why `answers` is empty
    notes: list[str]  # on whatever was cut, guessed or left unread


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
