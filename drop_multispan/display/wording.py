"""How an answer is put into words, wherever one is shown."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from string import ascii_uppercase
from typing import Any, TypeVar

from ..model.answers import DocumentAnswer, EvidenceItem

Key = TypeVar("Key")

REASONS = {
    "not_found": "The model found no answer in the text.",
    "unsure": "The model is not sure enough of its best guess.",
    "too_large": "The answer is past a limit of what the model can read or count.",
}
_ROLES = {"scale": "scale from", "compared": "compared in"}
_KINDS = {
    "passage_span": "Words from the text",
    "question_span": "Words from the question",
    "multi_span": "A list from the text",
    "count": "A count",
    "arithmetic": "A sum or a difference",
    "operation": "A number or a calculation",
    "date": "A date",
    "yes_no": "Yes or no",
    "statement": "Yes or no, from the text",
    "query": "A query over the whole table",
    "no_answer": "Not in the text",
}


def kind_of_answer(head: str) -> str:
    return _KINDS.get(head) or head.replace("_", " ").capitalize()


def calculation(prediction: Mapping[str, Any]) -> str | None:
    """The answer's expression, unless it only repeats the answer: "47 = 47" says nothing.

    >>> calculation({"answer": "4", "expression": "24 - 20"}), calculation({"answer": "47", "expression": "47"})
    ('24 - 20', None)
    >>> calculation({"answer": "-900", "expression": "(-900)"})
    """
    expression = prediction.get("expression")
    if not expression:
        return None
    bare = expression.removeprefix("(").removesuffix(")")  # a negative operand is shown in brackets
    return None if bare == prediction.get("answer") or [bare] == prediction.get("answers") else expression


def is_choice(evidence: Iterable[Mapping[str, Any]]) -> bool:
    """Whether the answer is one of "A or B?". Its expression is then the reason for it, and does not equal it."""
    return any(item.get("role") == "compared" for item in evidence)


def extent_read(answer: DocumentAnswer) -> str:
    if not answer["partial"]:
        return "Read all the text."
    return f"Read {int(100 * answer['share_read']) or 'under 1'}% of the text."


def grouped(evidence: Iterable[EvidenceItem], key: Callable[[EvidenceItem], Key]) -> dict[Key, list[EvidenceItem]]:
    groups = defaultdict(list)
    for item in evidence:
        groups[key(item)].append(item)
    return groups


def with_role(item: EvidenceItem, place: str) -> str:
    """The place, after what the evidence is for if it is not the answer's own: "scale from table A1"."""
    return f"{_ROLES.get(item['role'], item['role'])} {place}" if "role" in item else place


def place_in(document: str, item: EvidenceItem) -> str:
    """Such as "report.pdf, page 2", or "lease.docx, under “Rent”"."""
    places = [f"{name} {item.get(name)}" for name in ("page", "sheet") if item.get(name)]
    if heading := item.get("heading"):
        places.append(f"under “{heading}”")
    return ", ".join([document, *places])


def cell_name(row: int, column: int) -> str:
    """A cell as a spreadsheet names it.

    >>> cell_name(row=2, column=1)
    'B3'
    """
    return f"{column_name(column)}{row + 1}"


def column_name(column: int) -> str:
    before, letter = divmod(column, len(ascii_uppercase))
    letters = ascii_uppercase[letter]
    while before:
        before, letter = divmod(before - 1, len(ascii_uppercase))
        letters = ascii_uppercase[letter] + letters
    return letters


def cell_names(evidence: Iterable[EvidenceItem]) -> list[str]:
    """The cells that hold evidence, each once."""
    in_cells = (item for item in evidence if item.get("row") is not None)
    return list(dict.fromkeys(cell_name(item["row"], item["column"]) for item in in_cells))
