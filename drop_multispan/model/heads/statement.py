"""P(yes) = Σ over the passage's tokens t of P(t decides) × P(yes | t); and P(no) likewise.

It answers from what the text says, and the sentence that weighs most is the evidence. Where a label gives the deciding
words, only their sentence's tokens count. What the text leaves open is for `no_answer`, and amounts are for `yes_no`.
"""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor

from ..config.configuration_drop import DropConfig
from ..english.outline import sentence_tokens
from ..network.layers import FeedForward, Tensors, masked_log_softmax, masked_logsumexp
from ..text.gold import Gold
from ..text.pair import Pair
from ..text.words import Range
from .head import Arrays, Candidate, Encoded, Head, Lists

VERDICTS = ("no", "yes")


class StatementHead(Head):
    # `starts` and `ends` are the tokens of the sentences that may decide.
    LABELS: ClassVar = {"truth": "int32", "starts": "int32", "ends": "int32"}
    DISTRIBUTIONS = ("verdicts",)
    RULES_OUT_SPANS = True  # a "no" in the text is not the answer

    def __init__(self, config: DropConfig, width: int) -> None:
        super().__init__(config, width)
        self.decides = FeedForward(width, width // 2, [0], config.head_dropout)
        self.says = FeedForward(2 * width, width // 2, [0] * len(VERDICTS), config.head_dropout)

    @staticmethod
    def derivations(pair: Pair, gold: Gold) -> Lists | None:
        if gold.truth is None:
            return None
        sentences = sentence_tokens(pair.passage) + len(pair.question)
        deciding = np.zeros(len(sentences), bool)
        for first, last in (mention for mentions in gold.evidence for mention in mentions):
            deciding |= (sentences[:, 0] <= last) & (sentences[:, 1] >= first)
        starts, ends = sentences[deciding].T.tolist() if deciding.any() else ([len(pair.question)], [len(pair) - 1])
        return {"truth": [int(gold.truth)], "starts": starts, "ends": ends}

    @staticmethod
    def needs(pair: Pair, gold: Gold, labels: Lists) -> list[list[Range]]:
        return [mentions for mentions in gold.evidence if mentions]

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        tokens = encoded.tokens
        decides = masked_log_softmax(self.decides(tokens).squeeze(-1), encoded.passage_mask)
        says = self.says(torch.cat([tokens, encoded.question_summary[:, None].expand_as(tokens)], -1))
        return {"verdicts": decides[..., None] + says.log_softmax(-1)}  # [B, T, verdicts]

    def log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        no, yes = output["verdicts"].unbind(-1)
        tokens = torch.arange(no.shape[1], device=no.device)[:, None]
        deciding = ((labels["starts"][:, None] <= tokens) & (tokens <= labels["ends"][:, None])).any(-1)
        return masked_logsumexp(torch.where(labels["truth"] > 0, yes, no), deciding)

    def decode(self, output: Arrays, pair: Pair) -> Iterator[Candidate | None]:
        passage, sentences = pair.passage, sentence_tokens(pair.passage)
        by_sentence = np.logaddexp.reduceat(output["verdicts"][len(pair.question) : len(pair)], sentences[:, 0])
        totals = np.logaddexp.reduce(by_sentence)
        for verdict in np.argsort(-totals, kind="stable").tolist():
            characters = passage.characters_of(*sentences[by_sentence[:, verdict].argmax()])
            evidence = pair.evidence_by_cell(*characters) if characters else []
            yield Candidate([VERDICTS[verdict]], float(totals[verdict]), evidence)
