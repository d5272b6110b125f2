"""p_count = softmax(FFN(h_P)), over 0 to `max_count` (section 3.1.1).

With `count_mentions`, each passage token also has odds of being one of the things counted, and count k gains the
log of the summed odds of all ways to mark k tokens. The k most likely tokens are then its evidence.
"""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
from torch import Tensor

from ..checks.checking import checked_count
from ..config.configuration_drop import DropConfig
from ..network.layers import NEVER, FeedForward, Tensors, log_subset_sums, pick
from ..text.gold import Gold
from ..text.pair import Pair
from .head import Arrays, Candidate, Encoded, Head, Lists, ranked

PAPERS_MAX_COUNT = 9
LARGE_COUNT_PRIOR = -4
MENTION_PRIOR = -4
LEAST_LOG_ODDS = -1e3


class CountHead(Head):
    LABELS: ClassVar = {"count": "int32"}
    DISTRIBUTIONS = ("counts",)
    FOLLOWS_FORMULAS = True

    def __init__(self, config: DropConfig, width: int) -> None:
        super().__init__(config, width)
        # Larger counts start unlikely, so that adding them to a trained model leaves its answers alone.
        prior = [0 if count <= PAPERS_MAX_COUNT else LARGE_COUNT_PRIOR for count in range(config.max_count + 1)]
        self.counts = FeedForward(width, width, prior, config.head_dropout)
        self.mentions = None
        if config.count_mentions:
            self.mentions = FeedForward(width, width // 2, [MENTION_PRIOR], config.head_dropout)

    @staticmethod
    def derivations(pair: Pair, gold: Gold) -> Lists | None:
        if gold.formula is not None and not gold.formula.counts:
            return None
        if gold.number is None or not 0 <= gold.number <= pair.config.max_count or gold.number % 1:
            return None
        return {"count": [int(gold.number)]}

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        counts = self.counts(encoded.passage_summary)
        if self.mentions is None:
            return {"counts": counts.log_softmax(-1)}
        odds = self.mentions(encoded.tokens).squeeze(-1).masked_fill(~encoded.passage_mask, NEVER)
        # A passage with fewer tokens than the count cannot mark it, but may still be labelled so.
        marked = log_subset_sums(odds, self.config.max_count).clamp(min=LEAST_LOG_ODDS)
        return {"counts": (counts + marked).log_softmax(-1), "odds": odds}

    def log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        return pick(output["counts"], labels["count"])[:, 0]

    def decode(self, output: Arrays, pair: Pair) -> Iterator[Candidate | None]:
        firsts, lasts = (tokens + len(pair.question) for tokens in pair.passage.units)
        words: Any = (
            np.argsort(-np.maximum.reduceat(output["odds"], firsts)) if "odds" in output and len(firsts) else []
        )
        for (count,), log_prob in ranked(output["counts"]):
            spans = (pair.span(int(firsts[word]), int(lasts[word])) for word in sorted(words[:count]))
            yield checked_count(pair, Candidate([str(count)], log_prob, [span[1] for span in spans if span]), count)
