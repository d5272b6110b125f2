"""P(no answer | this head) = 1, so the probability of declining is the head predictor's own."""

from collections.abc import Iterator
from typing import ClassVar

from torch import Tensor

from ..network.layers import Tensors
from ..text.gold import Gold
from ..text.pair import Pair
from .head import Arrays, Candidate, Encoded, Head, Lists


class NoAnswerHead(Head):
    LABELS: ClassVar = {"empty": "int32"}
    DECLINES = True

    @staticmethod
    def derivations(pair: Pair, gold: Gold) -> Lists | None:
        return None if gold.strings else {"empty": [1]}

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        return {"certain": encoded.tokens.new_zeros(len(encoded.tokens)).float()}

    def log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        return output["certain"]

    def decode(self, output: Arrays, pair: Pair) -> Iterator[Candidate | None]:
        yield Candidate([], 0.0)
