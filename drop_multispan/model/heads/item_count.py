"""The `count` head under `count_items`: each passage token has odds of standing for one of the things counted, and

    P(count k) ∝ the summed odds of all ways to mark k tokens.

Where a label names the things, only the ways with one mark in each of them are right. A second layer says which tokens
belong with the one before, so that the evidence is whole items.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from ..checks.checking import checked_count
from ..config.configuration_drop import DropConfig
from ..network.layers import NEVER, FeedForward, Tensors, log_subset_sums, pick
from ..text.gold import Gold
from ..text.pair import Evidence, Pair
from ..text.words import Range
from .count import LEAST_LOG_ODDS, MENTION_PRIOR, CountHead
from .head import Arrays, Candidate, Encoded, Head, Lists, ranked

APART_PRIOR = -2


class ItemCountHead(Head):
    # `tokens` are those of the items' mentions, and `items` says whose each is. `joined` tokens continue a mention,
    # and `apart` ones start one or follow one.
    LABELS: ClassVar = dict.fromkeys(["count", "tokens", "items", "joined", "apart"], "int32")
    DISTRIBUTIONS = ("counts",)
    FOLLOWS_FORMULAS = True

    def __init__(self, config: DropConfig, width: int) -> None:
        super().__init__(config, width)
        self.mentions = FeedForward(width, width // 2, [MENTION_PRIOR], config.head_dropout)
        self.joins = FeedForward(width, width // 2, [APART_PRIOR], config.head_dropout)

    @staticmethod
    def derivations(pair: Pair, gold: Gold) -> Lists | None:
        counted = CountHead.derivations(pair, gold)
        if counted is None:
            return None
        tokens = [[token for first, last in item for token in range(first, last + 1)] for item in gold.evidence]
        every_token = list(chain(*tokens))
        names_every_item = len(tokens) == gold.number and all(tokens)
        items_overlap = len(set(every_token)) < len(every_token)
        if not names_every_item or items_overlap:
            return counted
        mentions = list(chain(*gold.evidence))
        return counted | {
            "tokens": every_token,
            "items": [number for number, of_item in enumerate(tokens) for _ in of_item],
            "joined": [token for first, last in mentions for token in range(first + 1, last + 1)],
            "apart": [token for first, last in mentions for token in (first, last + 1) if token < len(pair)],
        }

    @staticmethod
    def needs(pair: Pair, gold: Gold, labels: Lists) -> list[list[Range]]:
        return gold.evidence if "tokens" in labels else []

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        odds = self.mentions(encoded.tokens).squeeze(-1).masked_fill(~encoded.passage_mask, NEVER)
        marked = log_subset_sums(odds, self.config.max_count).clamp(min=LEAST_LOG_ODDS)
        total = marked.logsumexp(-1)
        joins = self.joins(encoded.tokens).squeeze(-1)
        return {"counts": marked - total[:, None], "total": total, "odds": odds, "joins": joins}

    def log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        is_its = labels["items"][:, None] == torch.arange(self.config.max_count, device=labels["items"].device)[:, None]
        of_items = pick(output["odds"], labels["tokens"])[:, None].masked_fill(~is_its, NEVER).logsumexp(-1)
        one_in_each = of_items.masked_fill(~is_its.any(-1), 0).sum(1) - output["total"]
        return torch.where(labels["tokens"][:, 0] >= 0, one_in_each, pick(output["counts"], labels["count"])[:, 0])

    def lesson_log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        """The mean log-probability of what the label says of the items' edges."""
        tokens = torch.cat([labels["joined"], labels["apart"]], 1)
        odds = torch.cat([pick(output["joins"], labels["joined"]), -pick(output["joins"], labels["apart"])], 1)
        return (logsigmoid(odds) * (tokens >= 0)).sum(1) / (tokens >= 0).sum(1).clamp(min=1)

    def decode(self, output: Arrays, pair: Pair) -> Iterator[Candidate | None]:
        firsts = pair.passage.units.first_token + len(pair.question)
        odds = np.maximum.reduceat(output["odds"], firsts) if len(firsts) else np.zeros(0)
        words = np.argsort(-odds, kind="stable").tolist()
        for (count,), log_prob in ranked(output["counts"]):
            if count <= len(words):
                evidence = _counted_items(pair, sorted(words[:count]), output["joins"][firsts] > 0)
                yield checked_count(pair, Candidate([str(count)], log_prob, evidence), count)


def _counted_items(pair: Pair, marked: Sequence[int], joins: np.ndarray) -> list[Evidence]:
    """Each marked word with the words that belong with it, within its cell and short of the next item."""
    firsts, lasts = pair.passage.units
    joins = np.append(joins & (np.diff(pair.passage.segments[firsts], prepend=0) == 0), False)
    evidence, free = [], 0
    for word, following in zip(marked, [*marked[1:], len(firsts)], strict=False):
        first = last = word
        while first > free and joins[first]:
            first -= 1
        while last + 1 < following and joins[last + 1]:
            last += 1
        free = last + 1
        if span := pair.span(int(firsts[first]) + len(pair.question), int(lasts[last]) + len(pair.question)):
            evidence.append(span[1])
    return evidence
