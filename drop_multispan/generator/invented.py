"""Questions over invented passages."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from ..data.example import Example
from ..model.config.errors import InputError
from .dice import Dice
from .domains import Domains, shares_of, suited_weights, writer_of
from .facts import Passage
from .kinds import KINDS, PAPER_KINDS, REPORT_KINDS, WEIGHTS, weights_of
from .passages import Writer, write_passage
from .questions import Question
from .sampling import deal, to_example


def _of_one_domain(
    dice: Dice, count: int, weights: Mapping[str, int], domain: str | Writer
) -> Iterator[tuple[str, Passage, Question]]:
    write = writer_of(domain)
    return deal(dice, count, suited_weights(domain, weights), lambda kind: write(dice))


def generate(
    count: int,
    seed: int = 0,
    *,
    split: Literal["train", "evaluation"] = "train",
    kinds: Sequence[str] | None = None,
    domains: Domains | None = None,
) -> list[Example]:
    """`count` questions of the given kinds; those on one passage are adjacent.

    `domains` maps each name in `DOMAINS`, or function from `Dice` to a `Passage`, to its share of the questions. The
    default `kinds` are `PAPER_KINDS`, or with `domains` all that their passages can carry. The evaluation split has
    other passages, and words its questions in ways that the train split never does.

    >>> [example.id for example in generate(2, kinds=["change"], domains={"finance": 1})]
    ['generated-change-0-0', 'generated-change-0-1']
    """
    if split not in ("train", "evaluation"):
        raise InputError(f'split must be "train" or "evaluation"; got {split!r}')
    if count < 0:
        raise InputError(f"count must not be negative; got {count}")
    if kinds is None:
        kinds = PAPER_KINDS if domains is None else KINDS
    weights = weights_of(kinds, WEIGHTS)
    dice = Dice(f"{split}-{seed}", held_out=split == "evaluation")
    if domains is None:
        with_reports = any(kind in REPORT_KINDS for kind in weights)
        dealt = list(deal(dice, count, weights, lambda kind: write_passage(dice, kind, with_reports)))
    else:
        shares = shares_of(count, domains)
        dealt = [item for domain, share in shares.items() for item in _of_one_domain(dice, share, weights, domain)]
    series = str(seed) if split == "train" else f"evaluation-{seed}"
    return [
        to_example(f"generated-{kind}-{series}-{index}", passage, question)
        for index, (kind, passage, question) in enumerate(dealt)
    ]
