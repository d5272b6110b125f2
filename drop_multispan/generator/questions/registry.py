"""The table from a kind of question to the askers that can pose it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeVar

from ...model.numbers.numerals import format_number
from ..dice import Dice
from ..facts import Passage


@dataclass(frozen=True)
class Question:
    text: str
    answer: tuple[str, ...]
    type: str
    scale: str | None = None
    formula: str = ""


def number(text: str, value: Decimal | int, formula: str = "", scale: str | None = None) -> Question:
    return Question(text, (format_number(value),), "number", scale, formula)


def counted(text: str, count: int) -> Question:
    return number(text, count, "count", "")


def span(text: str, answer: str, scale: str | None = None) -> Question:
    return Question(text, (answer,), "span", scale)


def spans(text: str, answers: Iterable[str], scale: str | None = None) -> Question | None:
    """A multi-span question, if there are two to six different answers."""
    distinct = tuple(dict.fromkeys(answers))
    return Question(text, distinct, "spans", scale) if 2 <= len(distinct) <= 6 else None


Asker = Callable[[Dice, Any], Question | None]
AskerT = TypeVar("AskerT", bound=Asker)
_ASKERS: dict[str, list[tuple[type, Asker, float]]] = defaultdict(list)


def asks(kind: str, about: type, weight: float = 1) -> Callable[[AskerT], AskerT]:
    """Enters an asker for facts of the class `about`. It returns None where the answer would be tied or unknown."""

    def enter(asker: AskerT) -> AskerT:
        _ASKERS[kind].append((about, asker, weight))
        return asker

    return enter


def can_ask(kind: str, passage: Passage) -> bool:
    """Whether the passage has any fact that this kind of question is about."""
    return any(isinstance(fact, about) for about, _, _ in _ASKERS[kind] for fact in passage.facts)


def ask(dice: Dice, kind: str, passage: Passage) -> Question | None:
    """A question of this kind on the passage, or None if a few attempts find none."""
    options = [
        (asker, fact, weight)
        for about, asker, weight in _ASKERS[kind]
        for fact in (passage, *passage.facts)
        if isinstance(fact, about)
    ]
    if options:
        for asker, fact, _ in dice.choices(options, [option[2] for option in options], k=5):
            if question := asker(dice, fact):
                return question
    return None
