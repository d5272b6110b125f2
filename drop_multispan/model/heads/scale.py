"""P(scale | token) = softmax(FFN([T_i; h_Q]) + the rules' verdicts, weighted by h_Q).

It gives the scale of a number that does not state its own, such as a cell under "in thousands". The token is that of
the answer's first operand or span. It answers no question by itself, so it is not a `Head`.
"""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from ..config.configuration_drop import DropConfig
from ..network.layers import Scorer, Tensors, pick
from ..numbers.numerals import parse_amount
from ..numbers.scales import MULTIPLES
from ..tables.cells import NO_CELL
from ..tables.declared_scales import SCALE_NAMES, note_at, scale_notes, token_scales
from ..text.gold import Gold
from ..text.pair import Evidence, Pair
from .head import Candidate, Encoded, Lists

SCALE_WIDTH = 64
MAX_SCALE_TOKENS = 16
_TRUST_IN_RULES = [3.0, 0.5]  # at first: in the token's own scale, and in any note of the passage


class ScalePredictor(nn.Module):
    INPUTS: ClassVar = {"by_token": "int32", "anywhere": "int32"}
    LABELS: ClassVar = {"tokens": "int32", "scale": "int32"}

    def __init__(self, config: DropConfig, width: int) -> None:
        super().__init__()
        self.token, self.question = nn.Linear(width, SCALE_WIDTH), nn.Linear(width, SCALE_WIDTH)
        self.output = Scorer(SCALE_WIDTH, [0] * len(SCALE_NAMES))
        self.trust = Scorer(width, _TRUST_IN_RULES)

    @staticmethod
    def inputs(pair: Pair) -> Lists:
        notes = scale_notes(pair.passage)
        return {"by_token": scales_by_rule(pair), "anywhere": [SCALE_NAMES.index(notes[0].scale if notes else "")]}

    @staticmethod
    def labels(gold: Gold | None, tokens: Sequence[int]) -> Lists:
        """`tokens` are those on which the scale of the answer's derivations depends."""
        if gold is None or gold.scale is None or not tokens:
            return {"tokens": [], "scale": []}
        return {"tokens": sorted(set(tokens))[:MAX_SCALE_TOKENS], "scale": [SCALE_NAMES.index(gold.scale)]}

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensor:
        """Log-probabilities, [B, T, scales]."""
        hidden = (self.token(encoded.tokens) + self.question(encoded.question_summary)[:, None]).relu()
        in_token, in_passage = self.trust(encoded.question_summary)[:, None, None].unbind(-1)
        scales = torch.arange(len(SCALE_NAMES), device=hidden.device)
        by_rule = in_token * (inputs["by_token"][..., None] == scales)
        by_rule = by_rule + in_passage * (inputs["anywhere"][..., None] == scales)
        return (self.output(hidden) + by_rule).log_softmax(-1)

    @staticmethod
    def log_likelihood(log_probs: Tensor, labels: Tensors) -> Tensor:
        """The mean over the labelled tokens, [B]; 0 where there are none."""
        tokens = labels["tokens"]
        scale = labels["scale"].clamp(min=0)[..., None].expand(*tokens.shape, 1)
        by_token = pick(log_probs, tokens).gather(-1, scale)[..., 0]
        return (by_token * (tokens >= 0)).sum(1) / (tokens >= 0).sum(1).clamp(min=1)


def scales_by_rule(pair: Pair) -> np.ndarray:
    """For each token of the pair, an index into `SCALE_NAMES`."""
    return np.concatenate([token_scales(pair.question), token_scales(pair.passage)])


def value_and_scale(
    candidate: Candidate, pair: Pair, log_probs: np.ndarray | None
) -> tuple[float | None, str, list[Evidence]]:
    """The answer as one number, its scale, and the words that declare that. A list of numbers has no value."""
    in_passage = [place for place in candidate.evidence[:1] if place.source != "question" and not candidate.expression]
    comma = candidate.decimal_comma or any(
        pair.passage.conventions_at(place.at[0]).decimal_comma for place in in_passage
    )
    amounts = [amount for string in candidate.answers if (amount := parse_amount(string, comma))]
    if not amounts or len(amounts) < len(candidate.answers):
        return None, "", []
    value = float(amounts[0].value) if len(amounts) == 1 else None
    if stated := {amount.scale for amount in amounts} - {""}:
        return value, stated.pop() if len(stated) == 1 else "", []
    if candidate.scale is not None:
        return value, candidate.scale, []
    return value, *scale_at(candidate.scale_token, pair, log_probs)


def scale_at(token: int, pair: Pair, log_probs: np.ndarray | None) -> tuple[str, list[Evidence]]:
    """The scale of the number at a token, and the words that declare it.

    Thousands, millions and billions come only from such words. The predictor's `log_probs`, [T, scales], say whether
    the number is a percentage, and in prose whether a note is meant for it.
    """
    at = token - len(pair.question)
    note = note_at(pair.passage, at) if at >= 0 else None
    in_prose = at < 0 or pair.passage.token_cells[at] == NO_CELL
    by_rule = SCALE_NAMES[scales_by_rule(pair)[token]]
    is_written = by_rule in MULTIPLES and (in_prose or note is None or note.scale != by_rule)
    if log_probs is None or is_written:
        scale = by_rule
    elif (learned := SCALE_NAMES[log_probs[token].argmax()]) == "percent" or (in_prose and not learned):
        scale = learned
    else:
        scale = note.scale if note and (note.scale in MULTIPLES or learned) else ""
    is_declared = not is_written and scale in MULTIPLES
    return scale, [pair.scale_evidence(note)] if note and is_declared else []
