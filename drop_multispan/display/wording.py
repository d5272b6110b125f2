"""How an answer is put into words, wherever one is shown."""

from collections.abc import Iterable, Mapping, Sequence
from string import ascii_uppercase
from typing import Any

from ..model.numbers.numerals import states_scale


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


def unstated_scale(spans: Sequence[str], scale: str | None) -> str:
    """The scale to show after an answer: none if its text states one already."""
    return scale if scale and not all(map(states_scale, spans)) else ""


def cell_name(row: int, column: int) -> str:
    """A cell as a spreadsheet names it.

    >>> cell_name(row=2, column=1)
    'B3'
    """
    before, letter = divmod(column, len(ascii_uppercase))
    letters = ascii_uppercase[letter]
    while before:
        before, letter = divmod(before - 1, len(ascii_uppercase))
        letters = ascii_uppercase[letter] + letters
    return f"{letters}{row + 1}"


def cell_names(evidence: Iterable[Mapping[str, Any]]) -> list[str]:
    """The cells that hold evidence, each once."""
    in_cells = (item for item in evidence if item.get("row") is not None)
    return list(dict.fromkeys(cell_name(item["row"], item["column"]) for item in in_cells))
