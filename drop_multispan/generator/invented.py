"""Questions over invented passages."""

from collections.abc import Sequence
from typing import Literal

from ..data.example import Example
from ..model.config.errors import InputError
from .dice import Dice
from .kinds import PAPER_KINDS, WEIGHTS, weights_of
from .passages import write_passage
from .sampling import deal, to_example


def generate(
    count: int, seed: int = 0, *, split: Literal["train", "evaluation"] = "train", kinds: Sequence[str] | None = None
) -> list[Example]:
    """`count` questions of the given kinds (`PAPER_KINDS` by default); those on one passage are adjacent.

    The evaluation split has other passages, and words its questions in ways that the train split never does.
    """
    if split not in ("train", "evaluation"):
        raise InputError(f'split must be "train" or "evaluation"; got {split!r}')
    weights = weights_of(PAPER_KINDS if kinds is None else kinds, WEIGHTS)
    dice = Dice(f"{split}-{seed}", held_out=split == "evaluation")
    dealt = deal(dice, count, weights, lambda kind: write_passage(dice, kind))
    return [
        to_example(f"generated-{kind}-{seed}-{index}", passage, question)
        for index, (kind, passage, question) in enumerate(dealt)
    ]
