"""p_sign_i = softmax(FFN([h_Ni; h_P])) over {0, +, -} for each number; P(sum) = ∏ p_sign_i (section 3.1.1).

The standard numbers come first, with learned vectors. A term is coded as 2 × operand, plus 1 if it is subtracted.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from ..config.configuration_drop import DropConfig
from ..network.layers import FeedForward, Tensors, masked_logsumexp, pick, tuples
from ..text.gold import Gold
from ..text.numerals import format_number
from ..text.pair import Pair
from ..text.words import Range
from .head import Arrays, Candidate, Encoded, Head, Lists
from .long_sums import Terms, long_sums

RUNNER_UP_TERMS = 10  # later candidates are built from this many of the most likely terms


class ArithmeticHead(Head):
    INPUTS: ClassVar = {"tokens": "int32"}
    LABELS: ClassVar = {"terms": "int32"}

    def __init__(self, config: DropConfig, width: int) -> None:
        super().__init__(config, width)
        self.standard = nn.Embedding(max(len(config.standard_numbers), 1), width)
        # Most numbers take no part in a sum. Starting from that lets this head compete from the first step.
        self.signs = FeedForward(2 * width, width, [0, -3, -3], config.head_dropout)

    @staticmethod
    def inputs(pair: Pair) -> Lists:
        return {"tokens": pair.operand_tokens}

    @staticmethod
    def derivations(pair: Pair, gold: Gold) -> Lists | None:
        if gold.number is None:
            return None
        config = pair.config
        target = gold.number if config.round_results else float(gold.number)
        values = _values(pair)
        found = _short_sums(values, target, len(config.standard_numbers), config.max_terms)
        if not found and config.max_terms > 2:
            found = long_sums(pair, values, target)
        found = list(pair.capped(found, config.max_derivations, "max_derivations"))
        padded = [term for terms in found for term in (*terms, *[-1] * (config.max_terms - len(terms)))]
        return {"terms": padded} if found else None

    @staticmethod
    def needs(pair: Pair, gold: Gold, labels: Lists) -> list[list[Range]]:
        operands = [term // 2 - len(pair.config.standard_numbers) for term in labels["terms"][: pair.config.max_terms]]
        return [[(int(pair.operand_tokens[index]),) * 2] for index in operands if index >= 0]

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        count, tokens = len(self.config.standard_numbers), inputs["tokens"]
        standard = self.standard.weight[:count].expand(len(tokens), -1, -1)
        numbers = torch.cat([standard, pick(encoded.tokens, tokens)], 1)  # [B, N, H]
        signs = self.signs(torch.cat([numbers, encoded.passage_summary[:, None].expand_as(numbers)], -1))
        signs = signs.log_softmax(-1)
        real = nn.functional.pad(tokens >= 0, (count, 0), value=True)
        return {
            "unused": (signs[..., 0] * real).sum(1),  # log P(every sign is 0)
            "odds": (signs[..., 1:] - signs[..., :1]).flatten(1),  # [B, 2N], by term
        }

    def log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        odds = pick(output["odds"], labels["terms"]) * (labels["terms"] >= 0)
        sums = tuples(odds, self.config.max_terms, 0).sum(-1)
        return output["unused"] + masked_logsumexp(sums, tuples(labels["terms"], self.config.max_terms)[..., 0] >= 0)

    def decode(self, output: Arrays, pair: Pair) -> Iterator[Candidate | None]:
        values, standard = _values(pair), len(pair.config.standard_numbers)
        odds = output["odds"][: 2 * len(values)]

        def candidate(terms: Terms) -> Candidate:
            log_prob = float(output["unused"] + odds[list(terms)].sum())
            terms = tuple(sorted(terms, key=lambda term: (term % 2, term)))
            used = [pair.operands[term // 2 - standard] for term in terms if term // 2 >= standard]
            evidence = [pair.evidence(text, numeral.start, numeral.end) for numeral, text in used]
            total = sum(-values[term // 2] if term % 2 else values[term // 2] for term in terms)
            return Candidate([format_number(total)], log_prob, evidence, _expression(values, terms))

        signs = odds.reshape(-1, 2)
        best = tuple(2 * int(index) + int(signs[index].argmax()) for index in np.flatnonzero(signs.max(1) > 0))
        yield candidate(best) if _is_sum(best, standard) else None
        likely = sorted(np.argsort(-odds, kind="stable")[:RUNNER_UP_TERMS].tolist())
        others = [terms for size in range(min(pair.config.max_terms, 3)) for terms in combinations(likely, size + 1)]
        for terms in sorted(others, key=lambda terms: -sum(odds[term] for term in terms)):
            if terms != best and _is_sum(terms, standard):
                yield candidate(terms)


def _values(pair: Pair) -> list[Any]:
    values = [Decimal(str(number)) for number in pair.config.standard_numbers]
    values += [operand.numeral.value for operand in pair.operands]
    return values if pair.config.round_results else [float(value) for value in values]


def _is_sum(terms: Terms, standard: int) -> bool:
    """Each operand is used once, and at least one comes from the text."""
    operands = {term // 2 for term in terms}
    return len(operands) == len(terms) and max(operands, default=-1) >= standard


def _short_sums(values: Sequence[Any], target: Any, standard: int, max_terms: int) -> list[Terms]:
    """All sums of one or two terms that give the target."""
    signed = [term for value in values for term in (value, -value)]
    places = defaultdict(list)
    for term, value in enumerate(signed):
        places[value].append(term)
    found: list[Terms] = [(term,) for term in places.get(target, ())]
    for first, value in enumerate(signed if max_terms > 1 else ()):
        found += [(first, b) for b in places.get(target - value, ()) if b > first and value + signed[b] == target]
    return [terms for terms in found if _is_sum(terms, standard)]


def _expression(values: Sequence[Any], terms: Terms) -> str:
    parts = []
    for term in terms:
        number = format_number(values[term // 2])
        parts += ["-" if term % 2 else "+", f"({number})" if number.startswith("-") else number]
    return " ".join(parts[1:] if parts[0] == "+" else ["0", *parts])
