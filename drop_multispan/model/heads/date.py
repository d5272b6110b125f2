"""P(date, parts) = softmax(FFN([T_date; h_Q])), over the passage's dates and the parts of each that can be given.

The answer is spelled as DROP spells dates, whatever the passage does, with the year from elsewhere if need be.
"""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor

from ..checks.checking import checked_spans
from ..checks.guesses import guessed_dates, operands_cut
from ..config.configuration_drop import DropConfig
from ..english.dates import Date, parse_date
from ..english.outline import dates
from ..network.layers import FeedForward, Tensors, masked_log_softmax, masked_logsumexp, pick
from ..text.gold import Gold
from ..text.pair import Pair
from ..text.words import Range
from .head import Arrays, Candidate, Encoded, Head, Lists, ranked

PARTS = ((True, True), (False, True), (True, False))  # whether the day is given, and whether the year is


class DateHead(Head):
    # A choice is coded as date × len(PARTS) + parts.
    INPUTS: ClassVar = {"tokens": "int32", "possible": "int32"}
    LABELS: ClassVar = {"choices": "int32"}
    DISTRIBUTIONS = ("choices",)

    def __init__(self, config: DropConfig, width: int) -> None:
        super().__init__(config, width)
        self.choices = FeedForward(2 * width, width, [0] * len(PARTS), config.head_dropout)

    @staticmethod
    def inputs(pair: Pair) -> Lists:
        found, tokens = _dates(pair)
        return {"tokens": tokens, "possible": [int(_has(date, *parts)) for date in found for parts in PARTS]}

    @staticmethod
    def derivations(pair: Pair, gold: Gold) -> Lists | None:
        wanted = parse_date(gold.strings[0]) if len(gold.strings) == 1 and gold.number is None else None
        if wanted is None:
            return None
        spellings = [_has(date, *parts) and date.spelled(*parts) for date in _dates(pair)[0] for parts in PARTS]
        choices = [choice for choice, spelling in enumerate(spellings) if spelling == wanted.spelled()]
        return {"choices": choices} if choices else None

    @staticmethod
    def needs(pair: Pair, gold: Gold, labels: Lists) -> list[list[Range]]:
        date = _dates(pair)[0][labels["choices"][0] // len(PARTS)]
        tokens = pair.passage.tokens_at([date.anchor, *(date.year_at or ())[:1]]) + len(pair.question)
        return [[(token, token)] for token in tokens.tolist()]

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        vectors = pick(encoded.tokens, inputs["tokens"])
        scores = self.choices(torch.cat([vectors, encoded.question_summary[:, None].expand_as(vectors)], -1)).flatten(1)
        possible = inputs["possible"] > 0
        return {"choices": masked_log_softmax(scores[:, : possible.shape[1]], possible)}

    def log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        return masked_logsumexp(pick(output["choices"], labels["choices"]), labels["choices"] >= 0)

    def decode(self, output: Arrays, pair: Pair) -> Iterator[Candidate | None]:
        found, _ = _dates(pair)
        for (choice,), log_prob in ranked(output["choices"]):
            date, (day, year) = found[choice // len(PARTS)], PARTS[choice % len(PARTS)]
            places = [(date.start, date.end), *([date.year_at] if year and date.year_at else [])]
            evidence = [pair.evidence(pair.passage, *place) for place in places]
            notes = [*guessed_dates([(pair.passage, date)]), *operands_cut(pair)]
            yield checked_spans(pair, Candidate([date.spelled(day, year)], log_prob, evidence, notes=notes))


def _dates(pair: Pair) -> tuple[list[Date], np.ndarray]:
    found = dates(pair.passage)
    tokens = pair.passage.tokens_at([date.anchor for date in found])
    kept = pair.most_relevant(tokens, pair.config.max_operands)
    return [found[at] for at in kept], tokens[kept] + len(pair.question)


def _has(date: Date, day: bool, year: bool) -> bool:
    return (not day or date.day > 0) and (not year or date.year > 0)
