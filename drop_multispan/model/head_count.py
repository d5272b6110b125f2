"""p_count = softmax(FFN(h_P)), over 0 to `max_count` (section 3.1.1)."""

from collections.abc import Iterator
from typing import ClassVar

from torch import Tensor

from .configuration_drop import DropConfig
from .gold import Gold
from .head import Arrays, Candidate, Encoded, Head, Lists, Tensors, ranked
from .layers import FeedForward, pick
from .pair import Pair


class CountHead(Head):
    LABELS: ClassVar = {"count": "int32"}

    def __init__(self, config: DropConfig, width: int) -> None:
        super().__init__(config, width)
        # Counts above 9 start unlikely, so that adding them to a trained model leaves its answers alone.
        prior = [0 if count <= 9 else -4 for count in range(config.max_count + 1)]
        self.counts = FeedForward(width, width, prior, config.head_dropout)

    @staticmethod
    def derivations(pair: Pair, gold: Gold) -> Lists | None:
        if gold.number is None or not 0 <= gold.number <= pair.config.max_count or gold.number % 1:
            return None
        return {"count": [int(gold.number)]}

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        return {"counts": self.counts(encoded.passage_summary).log_softmax(-1)}

    def log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        return pick(output["counts"], labels["count"])[:, 0]

    def decode(self, output: Arrays, pair: Pair) -> Iterator[Candidate | None]:
        for (count,), log_prob in ranked(output["counts"]):
            yield Candidate([str(count)], log_prob)
