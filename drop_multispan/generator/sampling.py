"""Deals kinds of question to passages, so that the mix holds and each passage gets a few."""

from collections.abc import Callable, Iterator, Mapping

from ..data.example import Example
from ..model.config.errors import InputError
from .dice import Dice
from .facts import Passage
from .questions import Question, ask

_ATTEMPTS = 2000
_LOOKAHEAD = 10


def deal(
    dice: Dice, count: int, weights: Mapping[str, int], draw: Callable[[str], Passage | None]
) -> Iterator[tuple[str, Passage, Question]]:
    """`count` different questions. `draw` offers a passage for a kind; a kind that runs dry gives way to the rest."""
    if count < 0:
        raise InputError(f"count must not be negative; got {count}")
    remaining = dict(weights)
    pending: list[str] = []
    asked: set[tuple[str, str, object]] = set()
    failures = 0
    while len(asked) < count and remaining:
        pending += dice.choices(list(remaining), list(remaining.values()), k=_LOOKAHEAD - len(pending))
        passage = draw(pending[0])
        if passage is None or failures == _ATTEMPTS:
            del remaining[pending[0]]
            pending, failures = [kind for kind in pending if kind in remaining], 0
            continue
        failures += 1
        wanted = min(dice.randint(3, 5), count - len(asked))
        for index, kind in enumerate(tuple(pending)):
            question = ask(dice, kind, passage)
            if question and (question.text, passage.text, passage.table) not in asked:
                asked.add((question.text, passage.text, passage.table))
                pending.remove(kind)
                failures, wanted = 0, wanted - 1
                yield kind, passage, question
            elif index == 0:
                # The kind that has waited longest chooses the passage; otherwise rare kinds would starve.
                break
            if not wanted:
                break


def to_example(identifier: str, passage: Passage, question: Question) -> Example:
    return Example(
        identifier,
        question.text,
        passage.text,
        [list(question.answer)],
        question.type,
        table=[list(row) for row in passage.table],
        scale=question.scale,
        formula=question.formula,
    )
