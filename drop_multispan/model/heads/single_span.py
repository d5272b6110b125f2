"""What the passage span and question span heads share: P(span) = P(start) × P(end)."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np
from torch import Tensor, nn

from ..calculation.amounts import leaves_scale_open
from ..checks.checking import checked_spans
from ..network.layers import NEVER, Tensors, masked_logsumexp, pick
from ..text.gold import Gold
from ..text.pair import Pair
from ..text.tokenized_text import DELIMITER, Text
from ..text.words import Range
from .head import Arrays, Candidate, Head, Lists, ranked


class SingleSpanHead(Head):
    """A subclass says which text it reads, and returns `start` and `end` from `forward`."""

    LABELS: ClassVar = {"starts": "int32", "ends": "int32"}
    DISTRIBUTIONS = ("start", "end")
    ANSWERS_ONE_SPAN = True

    @staticmethod
    def text(pair: Pair) -> Text:
        raise NotImplementedError

    @classmethod
    def derivations(cls, pair: Pair, gold: Gold) -> Lists | None:
        text = cls.text(pair)
        spans = [span for span in gold.single_spans if 0 <= span[0] - pair.offset(text) < len(text)]
        kept = pair.capped(spans, pair.config.max_derivations, "max_derivations")
        return {"starts": [first for first, _ in kept], "ends": [last for _, last in kept]} if kept else None

    @staticmethod
    def needs(pair: Pair, gold: Gold, labels: Lists) -> list[list[Range]]:
        return [gold.single_spans]

    @staticmethod
    def scale_tokens(pair: Pair, gold: Gold, labels: Lists) -> list[int]:
        return labels["starts"] if leaves_scale_open(gold.strings) else []

    def log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        spans = pick(output["start"], labels["starts"]) + pick(output["end"], labels["ends"])
        return masked_logsumexp(spans, labels["starts"] >= 0)

    def decode(self, output: Arrays, pair: Pair) -> Iterator[Candidate | None]:
        text, whole_words = self.text(pair), pair.config.align_to_words
        offset, longest = pair.offset(text), min(pair.config.max_answer_length, len(text))
        firsts, lasts = text.units if whole_words else (np.arange(len(text)),) * 2
        end = np.full(len(text) + longest, NEVER, np.float32)
        end[lasts] = output["end"][lasts + offset]
        scores = output["start"][firsts + offset, None] + end[firsts[:, None] + np.arange(longest)]  # [start, length]
        if text.table_tokens:  # a span stays within its cell
            segments = np.append(text.segments, np.full(longest, DELIMITER))
            within = segments[firsts[:, None] + np.arange(longest)] == segments[firsts, None]
            scores[~within | (segments[firsts, None] == DELIMITER)] = NEVER
        likeliest = int(output["end"].argmax() - output["start"].argmax()) + 1
        is_cut = longest < likeliest <= len(text) and not text.table_tokens
        notes = [f"The answer may be longer than max_answer_length ({longest} tokens)."] if is_cut else []
        for (row, extra), log_prob in ranked(scores):
            first = int(firsts[row]) + offset
            if span := pair.span(first, first + extra, whole_words):
                found = Candidate([span[0]], log_prob, [span[1]], scale=None, scale_token=first, notes=notes)
                yield checked_spans(pair, found)


def borrow_answer_layer(ends: nn.Linear, source: nn.Module) -> bool:
    """Copy the layer that scores starts and ends in a model tuned on SQuAD, and say whether there was one."""
    layer = getattr(source, "qa_outputs", None)
    if not isinstance(layer, nn.Linear) or layer.weight.shape != ends.weight.shape:
        return False
    ends.load_state_dict(layer.state_dict())
    return True
