"""P(result) = P(operation) × P(operands | operation), for the operations of a table.

Each operation scores its operands by its arrangement: as an ordered pair, a set, a chain or a line of a table.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import ClassVar

import torch
from torch import Tensor, nn

from ..calculation.arrangements import MAX_OPERANDS, Line
from ..calculation.expression_search import find_expressions
from ..calculation.expressions import Expression, places_of
from ..calculation.operand_items import (
    ITEM_INPUTS,
    MARK_PRIOR,
    RELATION_PRIOR,
    TABLE_RELATION_PRIOR,
    Mark,
    Operands,
    line_membership,
    relations,
)
from ..calculation.operand_matching import MATCHING_INPUTS, Matching, matching_inputs
from ..calculation.operation_table import OPERATIONS, Operation
from ..checks.checking import checked_expression, over_whole_line
from ..config.configuration_drop import DropConfig
from ..config.errors import InputError
from ..network.layers import (
    NEVER,
    BitEmbedding,
    Scorer,
    Tensors,
    bits_of,
    kl_divergence,
    masked_log_softmax,
    masked_logsumexp,
    pick,
    tuples,
)
from ..numbers.numerals import format_number, rounded
from ..text.gold import Gold
from ..text.pair import Pair
from ..text.words import Range
from .head import Arrays, Candidate, Encoded, Head, Lists, best_first

PAIR_WIDTH = 32
SIDES = 2  # of an expression: its first operands, and its last. All operations share a score for each.
UNCUED_PRIOR = -3.0  # what an operation loses at first for want of its cue word


class OperationHead(Head):
    INPUTS: ClassVar = ITEM_INPUTS | MATCHING_INPUTS
    LABELS: ClassVar = {"operations": "int32", "operands": "int32"}
    FOLLOWS_FORMULAS = True

    def __init__(self, config: DropConfig, width: int) -> None:
        super().__init__(config, width)
        self.summary, self.operand = nn.Linear(2 * width, 2 * width), nn.Linear(width, width)
        self.dropout = nn.Dropout(config.head_dropout)
        self.matching = Matching(width, roles=SIDES)
        self.shared = Scorer(width, [0] * (SIDES + 2 * PAIR_WIDTH))
        # Each operation has its own layers, so that more can be added to a trained model.
        table = self.table(config)
        prior = [*RELATION_PRIOR.values()]
        self.roles = nn.ModuleDict({name: Scorer(width, [0] * row.operands.slots) for name, row in table.items()})
        self.choices = nn.ModuleDict(
            {name: Scorer(width, [0, *prior * row.operands.links]) for name, row in table.items()}
        )
        if config.operation_cues == "feature":
            self.uncued = nn.ModuleDict({name: Scorer(width, [UNCUED_PRIOR]) for name in table})
        if config.table_features:
            prior = [*TABLE_RELATION_PRIOR.values()]
            self.in_tables = nn.ModuleDict(
                {name: Scorer(width, prior * row.operands.links) for name, row in table.items()}
            )
        if self._has_marks:
            self.marks_in = BitEmbedding(len(Mark), width)
            self.mark_scores = Scorer(width, [MARK_PRIOR.get(mark, 0) for mark in Mark])

    @property
    def _has_marks(self) -> bool:
        return self.config.table_features or self.config.magnitudes

    @staticmethod
    def table(config: DropConfig) -> Mapping[str, Operation]:
        return _operations_named(tuple(config.operations))

    @classmethod
    def table_for(cls, pair: Pair) -> Mapping[str, Operation]:
        """The same names, with what each means in this question."""
        return cls.table(pair.config)

    @classmethod
    def operands(cls, pair: Pair) -> Operands:
        if cls not in pair.memo:
            pair.memo[cls] = Operands(pair, cls.table_for(pair))
        return pair.memo[cls]

    @classmethod
    def inputs(cls, pair: Pair) -> Lists:
        return matching_inputs(pair) | cls.operands(pair).inputs()

    @classmethod
    def expressions(cls, pair: Pair, gold: Gold) -> list[Expression]:
        """Those that give the gold answer."""
        return [] if gold.number is None else find_expressions(cls.operands(pair), gold)

    @classmethod
    def derivations(cls, pair: Pair, gold: Gold) -> Lists | None:
        kept = pair.capped(cls.expressions(pair, gold), pair.config.max_derivations, "max_derivations")
        if not kept:
            return None
        names = list(cls.table(pair.config))
        padded = [[*found.chosen, *[-1] * (MAX_OPERANDS - len(found.chosen))] for found in kept]
        return {
            "operations": [names.index(found.name) for found in kept],
            "operands": [index for chosen in padded for index in chosen],
        }

    @classmethod
    def _labelled(cls, pair: Pair, labels: Lists) -> Iterator[Expression]:
        """The inverse of `derivations`."""
        names = list(cls.table(pair.config))
        for number, row in enumerate(labels["operations"]):
            padded = labels["operands"][number * MAX_OPERANDS : (number + 1) * MAX_OPERANDS]
            yield Expression(cls.operands(pair), names[row], tuple(index for index in padded if index >= 0))

    @classmethod
    def needs(cls, pair: Pair, gold: Gold, labels: Lists) -> list[list[Range]]:
        return [[(item.token, item.token)] for item in next(cls._labelled(pair, labels)).items]

    @classmethod
    def scale_tokens(cls, pair: Pair, gold: Gold, labels: Lists) -> list[int]:
        return [found.scale_token for found in cls._labelled(pair, labels) if found.leaves_scale_open]

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        """For each operation, its arrangement's `unary` and `links`. With `base`, a score is a log-probability."""
        table = self.table(self.config)
        asked, shift = self.summary(torch.cat([encoded.question_summary, encoded.passage_summary], -1)).chunk(2, -1)
        asked = self.dropout(asked.relu())  # [B, H]
        hidden = self.operand(pick(encoded.tokens, inputs["tokens"])) + shift[:, None]
        if self._has_marks:
            hidden = hidden + self.marks_in(inputs["marks"])
        hidden = self.dropout(hidden.relu())  # [B, N, H]
        sides, affinity = self._shared_scores(encoded, inputs, asked, hidden)
        related = relations(inputs, self.config.table_features)

        output: Tensors = {}
        logits, totals = [], []
        for row, (name, operation) in enumerate(table.items()):
            arrangement = operation.operands
            fits = (inputs["fits"].clamp(min=0) >> row) & 1 > 0
            side_of_slot = [sides[..., SIDES * slot // arrangement.slots] for slot in range(arrangement.slots)]
            unary = (self.roles[name](hidden).mT + torch.stack(side_of_slot, 1)).masked_fill(~fits[:, None], NEVER)
            logit, weights = self._operation_scores(name, asked, inputs["cued"][:, row], arrangement.links)
            if isinstance(arrangement, Line):
                links = line_membership(inputs)[:, None]
            else:
                links = torch.einsum("blf,bijf->blij", weights, related) + affinity[:, None]
            output |= {f"{name}.unary": unary, f"{name}.links": links}
            unused = 0 * (weights.sum((1, 2)) + affinity.sum((1, 2)))  # so that every weight has a gradient
            logits.append(logit + unused)
            totals.append(arrangement.log_total(unary, links))

        total = torch.stack(totals, 1)
        possible = total > NEVER / 2
        chosen = masked_log_softmax(torch.stack(logits, 1), possible)
        return output | {"operations": chosen, "base": chosen - total.masked_fill(~possible, 0)}

    def _shared_scores(self, encoded: Encoded, inputs: Tensors, asked: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """What all operations share: each item's score on each side, [B, N, SIDES], and each pair's, [B, N, N]."""
        sides, left, right = self.shared(hidden).split([SIDES, PAIR_WIDTH, PAIR_WIDTH], -1)
        sides = sides + self.matching(encoded, inputs, inputs["tokens"])
        if self._has_marks:
            marks = bits_of(inputs["marks"], len(Mark)).float()
            sides = sides + marks @ self.mark_scores(asked)[..., None]
        return sides, left @ right.mT / PAIR_WIDTH**0.5

    def _operation_scores(self, name: str, asked: Tensor, cued: Tensor, links: int) -> tuple[Tensor, Tensor]:
        """The operation's logit, [B], and its weight for each relation in each link, [B, links, relations]."""
        scores = self.choices[name](asked)
        logit, weights = scores[:, 0], scores[:, 1:].unflatten(1, (links, -1))
        if self.config.operation_cues == "feature":
            logit = logit + self.uncued[name](asked)[:, 0] * (cued == 0)
        if self.config.table_features:
            weights = torch.cat([weights, self.in_tables[name](asked).unflatten(1, (links, -1))], -1)
        return logit, weights

    def log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        rows = labels["operations"]  # [B, D]
        operands = tuples(labels["operands"], MAX_OPERANDS)  # [B, D, MAX_OPERANDS]
        by_operation = [
            operation.operands.log_score(output[f"{name}.unary"], output[f"{name}.links"], operands)
            for name, operation in self.table(self.config).items()
        ]
        scores = torch.stack(by_operation, -1).gather(-1, rows.clamp(min=0)[..., None])[..., 0]
        return masked_logsumexp(pick(output["base"], rows) + scores, rows >= 0)

    def divergence(self, wanted: Tensors, output: Tensors) -> Tensor:
        """That of the operation, and of each slot's operand by its own score. The links between slots are left out."""
        total = kl_divergence(wanted["operations"], output["operations"])
        for name, chance in zip(self.table(self.config), wanted["operations"].exp().T, strict=True):
            theirs, ours = (side[f"{name}.unary"].log_softmax(-1) for side in (wanted, output))
            total = total + chance * kl_divergence(theirs, ours)
        return total

    def decode(self, output: Arrays, pair: Pair) -> Iterator[Candidate | None]:
        operands = self.operands(pair)

        def of_operation(row: int, name: str) -> Iterator[Candidate]:
            arrangement = operands.table[name].operands
            for chosen, score in arrangement.likely(output[f"{name}.unary"], output[f"{name}.links"]):
                if found := self.candidate(Expression(operands, name, chosen), float(output["base"][row]) + score):
                    yield found

        possible = [(row, name) for row, name in enumerate(operands.table) if output["operations"][row] > NEVER / 2]
        streams = [of_operation(row, name) for row, name in possible]
        return best_first(streams, [float(output["operations"][row]) for row, _ in possible])

    @staticmethod
    def candidate(expression: Expression, log_prob: float) -> Candidate | None:
        """None for an expression that has no result."""
        expression = over_whole_line(expression)
        places = places_of(expression.operation, expression.operands.pair.question.string)
        result = expression.result(places)
        if result is None:
            return None
        value, scale = expression.amount(result)
        if places is not None and expression.converted:  # it may be back in a scale, with many more places
            value = rounded(value, places)
        text, evidence = expression.shown()
        found = Candidate([format_number(value)], log_prob, evidence, text, scale, expression.scale_token)
        return checked_expression(found, expression)


@lru_cache
def _operations_named(names: tuple[str, ...]) -> dict[str, Operation]:
    if not names or len(set(names)) < len(names) or not set(names) <= OPERATIONS.keys():
        raise InputError(f"operations must list one or more of {', '.join(OPERATIONS)}, not {list(names)}.")
    return {name: OPERATIONS[name] for name in names}
