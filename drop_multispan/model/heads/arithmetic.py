"""p_sign_i = softmax(FFN([h_Ni; h_P])) over {0, +, -} for each number; P(sum) = ∏ p_sign_i (section 3.1.1).

The standard numbers come first, with learned vectors.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, product
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from ..calculation.amounts import Amount, amount_in_unit_of, go_together, is_derived, targets
from ..calculation.long_sums import long_sums
from ..calculation.terms import Terms, is_subtracted, operand_of, signed_value, term_of
from ..checks.checking import checked_sum
from ..config.configuration_drop import DropConfig
from ..network.layers import FeedForward, Tensors, kl_divergence, masked_logsumexp, pick, tuples
from ..numbers.numerals import format_number
from ..tables.units import Measured, as_the_table_writes, in_one_scale, measured_numerals
from ..text.formula import Formula
from ..text.gold import Gold
from ..text.pair import Pair
from ..text.words import Range
from .head import Arrays, Candidate, Encoded, Head, Lists

RUNNER_UP_TERMS = 10  # later candidates are built from this many of the most likely terms
RUNNER_UP_SIZE = 3  # and have at most this many
MAX_FORMULA_TERMS = 8  # mentions of a formula's numbers that are tried


class ArithmeticHead(Head):
    INPUTS: ClassVar = {"tokens": "int32"}
    LABELS: ClassVar = {"terms": "int32"}
    FOLLOWS_FORMULAS = True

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
        found = _searched_sums(pair, gold) if gold.formula is None else _sums_following(pair, gold, gold.formula)
        found = list(pair.capped(found, config.max_derivations, "max_derivations"))
        padded = [term for terms in found for term in (*terms, *[-1] * (config.max_terms - len(terms)))]
        return {"terms": padded} if found else None

    @staticmethod
    def needs(pair: Pair, gold: Gold, labels: Lists) -> list[list[Range]]:
        return [[(token, token)] for token in _tokens_of(pair, labels["terms"][: pair.config.max_terms])]

    @staticmethod
    def scale_tokens(pair: Pair, gold: Gold, labels: Lists) -> list[int]:
        terms = tuple(term for term in labels["terms"][: pair.config.max_terms] if term >= 0)
        return _tokens_of(pair, terms)[-1:] if _amount_of(pair, 0, terms).scale is None else []

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        count, tokens = len(self.config.standard_numbers), inputs["tokens"]
        standard = self.standard.weight[:count].expand(len(tokens), -1, -1)
        numbers = torch.cat([standard, pick(encoded.tokens, tokens)], 1)  # [B, N, H]
        signs = self.signs(torch.cat([numbers, encoded.passage_summary[:, None].expand_as(numbers)], -1))
        signs = signs.log_softmax(-1)
        real = nn.functional.pad(tokens >= 0, (count, 0), value=True)
        return {
            "unused": (signs[..., 0] * real).sum(1),  # log P(every sign is 0)
            "odds": ((signs[..., 1:] - signs[..., :1]) * real[..., None]).flatten(1),  # [B, 2N], by term
        }

    def log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        odds = pick(output["odds"], labels["terms"]) * (labels["terms"] >= 0)
        sums = tuples(odds, self.config.max_terms, 0).sum(-1)
        return output["unused"] + masked_logsumexp(sums, tuples(labels["terms"], self.config.max_terms)[..., 0] >= 0)

    def divergence(self, wanted: Tensors, output: Tensors) -> Tensor:
        def signs(odds: Tensor) -> Tensor:
            return nn.functional.pad(odds.unflatten(1, (-1, 2)), (1, 0)).log_softmax(-1)

        return kl_divergence(signs(wanted["odds"]), signs(output["odds"]))

    def decode(self, output: Arrays, pair: Pair) -> Iterator[Candidate | None]:
        values = _values(pair)
        odds = output["odds"][: 2 * len(values)]

        def candidate(terms: Terms) -> Candidate:
            log_prob = float(output["unused"] + odds[list(terms)].sum())
            terms = tuple(sorted(terms, key=lambda term: (is_subtracted(term), term)))
            numbers, in_scale = _from_text(pair, terms), _in_one_scale(pair, values, terms)
            evidence = [pair.evidence(number.text, number.numeral.start, number.numeral.end) for number in numbers]
            if in_scale != values:
                evidence += dict.fromkeys(pair.scale_evidence(number.note) for number in numbers if number.note)
            value, scale = _amount_of(pair, sum(signed_value(term, in_scale) for term in terms), terms)
            token = _tokens_of(pair, terms)[-1]
            found = Candidate([format_number(value)], log_prob, evidence, _expression(in_scale, terms), scale, token)
            return checked_sum(pair, found, numbers)

        by_operand = odds.reshape(-1, 2).tolist()
        best = tuple(term_of(at, minus > plus) for at, (plus, minus) in enumerate(by_operand) if max(plus, minus) > 0)
        if _is_sum(pair, best):
            yield candidate(best)
        elif not _from_text(pair, best):
            yield None
        likely = sorted(np.argsort(-odds, kind="stable")[:RUNNER_UP_TERMS].tolist())
        sizes = range(1, min(pair.config.max_terms, RUNNER_UP_SIZE) + 1)
        others = [terms for size in sizes for terms in combinations(likely, size)]
        for terms in sorted(others, key=lambda terms: -sum(odds[term] for term in terms)):
            if terms != best and _is_sum(pair, terms):
                yield candidate(terms)


def _values(pair: Pair) -> list[Any]:
    values = [Decimal(str(number)) for number in pair.config.standard_numbers]
    values += [operand.numeral.value for operand in pair.operands]
    return values if pair.config.round_results else [float(value) for value in values]


def _text_indices(pair: Pair, terms: Sequence[int]) -> list[int]:
    """The terms' indices in `pair.operands`. Standard numbers and padding have none."""
    indices = [operand_of(term) - len(pair.config.standard_numbers) for term in terms]
    return [index for index in indices if index >= 0]


def _from_text(pair: Pair, terms: Sequence[int]) -> list[Measured]:
    operands = (pair.operands[index] for index in _text_indices(pair, terms))
    numbers = [measured_numerals(text)[numeral.anchor] for numeral, text in operands]
    return [as_the_table_writes(number, numbers) if number.text is pair.question else number for number in numbers]


def _in_one_scale(pair: Pair, values: list[Any], terms: Terms) -> list[Any]:
    """The values, with those of these terms in one scale."""
    changed, first = list(values), len(pair.config.standard_numbers)
    for index, value in zip(_text_indices(pair, terms), in_one_scale(_from_text(pair, terms)), strict=True):
        changed[first + index] = type(values[first + index])(value)
    return changed


def _tokens_of(pair: Pair, terms: Sequence[int]) -> list[int]:
    return [int(pair.operand_tokens[index]) for index in _text_indices(pair, terms)]


def _amount_of(pair: Pair, total: Any, terms: Terms) -> Amount:
    return amount_in_unit_of(total, _from_text(pair, terms), pair.config.scales)


def _is_sum(pair: Pair, terms: Terms) -> bool:
    """Each operand is used once, at least one comes from the text, and those go together."""
    used = _from_text(pair, terms)
    return len({operand_of(term) for term in terms}) == len(terms) and bool(used) and go_together(used)


def _giving_gold(pair: Pair, gold: Gold, values: list[Any], sums: Sequence[Terms]) -> list[Terms]:
    found = []
    for terms in (terms for terms in sums if _is_sum(pair, terms)):
        in_scale = _in_one_scale(pair, values, terms)
        total = sum(signed_value(term, in_scale) for term in terms)
        if is_derived(total, _amount_of(pair, total, terms), gold):
            found.append(terms)
    return found


def _searched_sums(pair: Pair, gold: Gold) -> list[Terms]:
    """The shortest sums that give the gold number."""
    values, config = _values(pair), pair.config
    totals: list[Any] = [total if config.round_results else float(total) for total in targets(gold)]
    found = [
        terms
        for total in totals
        for terms in _giving_gold(pair, gold, values, _short_sums(values, total, config.max_terms))
    ]
    if not found and config.max_terms > 2:
        found = _giving_gold(pair, gold, values, long_sums(pair, values, totals[0]))
    return found


def _sums_following(pair: Pair, gold: Gold, formula: Formula) -> list[Terms]:
    if not formula.only_adds:
        return []
    values = [Decimal(str(value)) for value in _values(pair)]
    mentioned = [operand for operand, value in enumerate(values) if formula.mentions(value)][:MAX_FORMULA_TERMS]
    found = []
    for size in (size for size in formula.sizes if size <= pair.config.max_terms):
        for operands in combinations(mentioned, size):
            if not formula.is_followed_by([values[operand] for operand in operands]):
                continue
            sums = [tuple(map(term_of, operands, signs)) for signs in product([False, True], repeat=size)]
            found += _giving_gold(pair, gold, values, sums)
    return found


def _short_sums(values: Sequence[Any], target: Any, max_terms: int) -> list[Terms]:
    """All sums of one or two terms that give the target."""
    signed = [term for value in values for term in (value, -value)]
    places = defaultdict(list)
    for term, value in enumerate(signed):
        places[value].append(term)
    found: list[Terms] = [(term,) for term in places.get(target, ())]
    for first, value in enumerate(signed if max_terms > 1 else ()):
        found += [(first, b) for b in places.get(target - value, ()) if b > first and value + signed[b] == target]
    return found


def _expression(values: Sequence[Any], terms: Terms) -> str:
    parts = []
    for term in terms:
        number = format_number(values[operand_of(term)])
        parts += ["-" if is_subtracted(term) else "+", f"({number})" if number.startswith("-") else number]
    return " ".join(parts[1:] if parts[0] == "+" else ["0", *parts])
