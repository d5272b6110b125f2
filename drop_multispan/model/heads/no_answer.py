"""P(no answer | this head) = 1, so the probability of declining is the head predictor's own.

With `null_score`, the head also makes a claim to be chosen: by how much the span at a window's first token outscores
the passage's best start and end. That is how a model tuned on SQuAD 2 declines (Devlin et al., 2019).
"""

from collections.abc import Iterator
from typing import ClassVar

from torch import Tensor, nn

from ..config.configuration_drop import DropConfig
from ..network.layers import NEVER, Scorer, Tensors
from ..text.gold import Gold
from ..text.pair import Pair
from .head import Arrays, Candidate, Encoded, Head, Lists
from .single_span import borrow_answer_layer

# A calculation has no good span either, so the head predictor must be able to outweigh the claim.
MAX_CLAIM = 6.0


class NoAnswerHead(Head):
    LABELS: ClassVar = {"empty": "int32"}
    DECLINES = CLAIMS = True

    def __init__(self, config: DropConfig, width: int) -> None:
        super().__init__(config, width)
        self.ends = Scorer(width, [0, 0]) if config.null_score else None

    @staticmethod
    def derivations(pair: Pair, gold: Gold) -> Lists | None:
        return None if gold.strings else {"empty": [1]}

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        output = {"certain": encoded.tokens.new_zeros(len(encoded.tokens)).float()}
        if self.ends is None:
            return output
        null = self.ends(encoded.openings).sum(-1).amin(1)  # one window with an answer is enough
        best_span = self.ends(encoded.tokens).masked_fill(~encoded.passage_mask[..., None], NEVER).amax(1).sum(-1)
        return output | {"claim": MAX_CLAIM * ((null - best_span) / MAX_CLAIM).tanh()}

    def log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        return output["certain"]

    def decode(self, output: Arrays, pair: Pair) -> Iterator[Candidate | None]:
        yield Candidate([], 0.0)

    def borrow(self, source: nn.Module) -> bool:
        return self.ends is not None and borrow_answer_layer(self.ends, source)
