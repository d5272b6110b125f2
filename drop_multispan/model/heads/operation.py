"""P(result) = P(operation) × P(operands | operation), for the operations of a table.

An ordered pair (a, b) has the score u_first(a) + u_second(b) + pair(a, b); an unordered set, the sum of u_first over
it. Either is normalised over all valid choices, so the head never spends probability on an expression that is none.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import combinations
from typing import Any, ClassVar, NamedTuple

import numpy as np
import regex
import torch
from torch import Tensor, nn

from ..config.configuration_drop import DropConfig
from ..config.errors import InputError
from ..english.dates import Date
from ..english.outline import dates, measures
from ..network.layers import NEVER, Scorer, Tensors, log_subset_sums, masked_log_softmax, masked_logsumexp, pick, tuples
from ..text.gold import Gold
from ..text.numerals import Numeral, format_number, rounded
from ..text.pair import Pair
from ..text.tokenized_text import Text
from ..text.words import Range
from .head import Arrays, Candidate, Encoded, Head, Lists, ranked
from .operand_matching import INPUTS, Matching, matching_inputs
from .operation_table import DEFAULT_PLACES, MAX_OPERANDS, OPERATIONS, Operation, places_asked

MAX_SET_SEARCH = 12  # operands of one measure among which sets of three and more are searched
SET_CANDIDATES = 6  # sets are decoded from this many of the most likely operands
PAIR_WIDTH = 32
# Same measure, same sentence, same clause, equal values, the first is larger, the first comes first, neighbours.
_PAIR_PRIOR = [2, 0, 0, -2, 0, 0, 0]


class Item(NamedTuple):
    """A number or a date that can be an operand."""

    found: Numeral | Date
    text: Text
    token: int
    measure: str


class OperationHead(Head):
    # `fits` has a bit for each operation that the question allows and the item can serve.
    INPUTS: ClassVar = dict.fromkeys(("tokens", "measures", "ranks"), "int32") | {"fits": "int64"} | INPUTS
    LABELS: ClassVar = {"operations": "int32", "operands": "int32"}

    def __init__(self, config: DropConfig, width: int) -> None:
        super().__init__(config, width)
        self.table = _table(tuple(config.operations))
        self.summary, self.operand = nn.Linear(2 * width, 2 * width), nn.Linear(width, width)
        self.dropout = nn.Dropout(config.head_dropout)
        self.matching = Matching(width, roles=2)
        self.shared = Scorer(width, [0] * (2 + 2 * PAIR_WIDTH))
        # Each operation has its own layers, so that more can be added to a trained model.
        self.roles = nn.ModuleDict({name: Scorer(width, [0, 0]) for name in config.operations})
        self.choices = nn.ModuleDict({name: Scorer(width, [0, *_PAIR_PRIOR]) for name in config.operations})

    @staticmethod
    def inputs(pair: Pair) -> Lists:
        items, values = _items(pair)
        codes: dict[str, int] = {}
        sizes = [item.found.ordinal if isinstance(item.found, Date) else float(item.found.value) for item in items]
        fits = np.zeros(len(items), np.int64)
        for row, own in values.items():
            fits[list(own)] |= 1 << row
        return matching_inputs(pair) | {
            "tokens": [item.token for item in items],
            "measures": [codes.setdefault(item.measure, len(codes)) for item in items],
            "ranks": np.unique(sizes, return_inverse=True)[1],
            "fits": fits,
        }

    @staticmethod
    def derivations(pair: Pair, gold: Gold) -> Lists | None:
        if gold.number is None:
            return None
        (items, values), table = _items(pair), _table(tuple(pair.config.operations))
        found = [
            (row, operands)
            for row, own in values.items()
            for operands in _search(table[row], own, items, gold.number, _places(table[row], pair))
        ]
        # Yards less years can hit the answer too, but only by accident.
        alike = [(row, operands) for row, operands in found if len({items[at].measure for at in operands}) == 1]
        kept = pair.capped(alike or found, pair.config.max_derivations, "max_derivations")
        padded = [at for _, operands in kept for at in (*operands, *[-1] * (MAX_OPERANDS - len(operands)))]
        return {"operations": [row for row, _ in kept], "operands": padded} if kept else None

    @staticmethod
    def needs(pair: Pair, gold: Gold, labels: Lists) -> list[list[Range]]:
        return [[(_items(pair)[0][at].token,) * 2] for at in labels["operands"][:MAX_OPERANDS] if at >= 0]

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        tokens = inputs["tokens"]
        rows = torch.arange(len(self.table), device=tokens.device)[:, None]
        fits = (inputs["fits"].clamp(min=0)[:, None] >> rows) & 1 > 0  # [B, R, N]
        asked, shift = self.summary(torch.cat([encoded.question_summary, encoded.passage_summary], -1)).chunk(2, -1)
        asked = self.dropout(asked.relu())
        hidden = self.dropout((self.operand(pick(encoded.tokens, tokens)) + shift[:, None]).relu())
        shared, left, right = self.shared(hidden).split([2, PAIR_WIDTH, PAIR_WIDTH], -1)
        shared = shared + self.matching(encoded, inputs, tokens)
        roles = torch.stack([layer(hidden) + shared for layer in self.roles.values()], 1)  # [B, R, N, 2]
        choices = torch.stack([layer(asked) for layer in self.choices.values()], 1)  # [B, R, 1 + relations]

        first, second = (roles[..., role].masked_fill(~fits, NEVER) for role in (0, 1))
        pairs = torch.einsum("brf,bijf->brij", choices[..., 1:], _relations(inputs))
        pairs = pairs + (left @ right.mT / PAIR_WIDTH**0.5)[:, None]
        pairs = pairs.masked_fill(torch.eye(tokens.shape[1], dtype=torch.bool, device=tokens.device), NEVER)
        sets = log_subset_sums(first, MAX_OPERANDS)  # [B, R, size]
        totals = [
            (first[:, row, :, None] + second[:, row, None] + pairs[:, row]).flatten(1).logsumexp(-1)
            if operation.sizes is None
            else sets[:, row, operation.sizes.start : operation.sizes.stop].logsumexp(-1)
            for row, operation in enumerate(self.table)
        ]
        total = torch.stack(totals, 1)
        possible = total > NEVER / 2
        # An expression's log-probability is its operation's `base` plus its operands' scores.
        base = masked_log_softmax(choices[..., 0], possible) - total.masked_fill(~possible, 0)
        ordered = torch.stack([torch.full_like(total[:, 0], operation.sizes is None) for operation in self.table], 1)
        return {"base": base, "first": first, "second": second, "pairs": pairs, "ordered": ordered}

    def log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        rows, size = labels["operations"].clamp(min=0), output["first"].shape[-1]
        operands = tuples(labels["operands"], MAX_OPERANDS)  # [B, D, MAX_OPERANDS]
        places = rows[..., None] * size + operands.clamp(min=0)
        firsts = pick(output["first"].flatten(1), places.flatten(1)).view_as(places).masked_fill(operands < 0, 0)
        as_pair = firsts[..., 0] + pick(output["second"].flatten(1), places[..., 1])
        as_pair = as_pair + pick(output["pairs"].flatten(1), places[..., 0] * size + operands[..., 1].clamp(min=0))
        scores = torch.where(pick(output["ordered"], rows) > 0, as_pair, firsts.sum(-1))
        return masked_logsumexp(pick(output["base"], rows) + scores, labels["operations"] >= 0)

    def decode(self, output: Arrays, pair: Pair) -> Iterator[Candidate | None]:
        items, values = _items(pair)
        choices: list[tuple[int, Sequence[int] | None]] = []
        scores = []
        for row in values:
            base, first, sizes = output["base"][row], output["first"][row, : len(items)], self.table[row].sizes
            if sizes is None:
                both = first[:, None] + output["second"][row, : len(items)]
                scores.append((base + both + output["pairs"][row, : len(items), : len(items)]).ravel())
                choices.append((row, None))
                continue
            likely = sorted(np.argsort(-first, kind="stable")[:SET_CANDIDATES].tolist())
            for operands in (operands for size in sizes for operands in combinations(likely, size)):
                scores.append(np.array([base + sum(first[at] for at in operands)]))
                choices.append((row, operands))
        starts = np.cumsum([0, *map(len, scores)])
        for (index,), log_prob in ranked(np.concatenate(scores)) if scores else ():
            block = int(starts.searchsorted(index, "right")) - 1
            row, chosen = choices[block]
            chosen = chosen or divmod(index - int(starts[block]), len(items))
            result = _result(self.table[row], [values[row][at] for at in chosen], _places(self.table[row], pair))
            if result is not None:
                chosen = sorted(chosen, key=lambda at: self.table[row].shown * values[row][at])
                yield _candidate(self.table[row], [items[at] for at in chosen], result, log_prob, pair)


@lru_cache
def _table(names: tuple[str, ...]) -> list[Operation]:
    if not names or len(set(names)) < len(names) or not set(names) <= OPERATIONS.keys():
        raise InputError(f"operations must list one or more of {', '.join(OPERATIONS)}, not {list(names)}.")
    return [OPERATIONS[name] for name in names]


def _items(pair: Pair) -> tuple[list[Item], dict[int, dict[int, Decimal]]]:
    """The items; and for each operation that the question allows, the value of each item that it can take."""
    if _items not in pair.memo:
        question, table = pair.question.string.lower(), _table(tuple(pair.config.operations))
        allowed = {row: operation for row, operation in enumerate(table) if regex.search(operation.cue, question)}
        items, days = [], {}
        if any(not operation.of_date for operation in allowed.values()):
            for (numeral, text), token in zip(pair.operands, pair.operand_tokens.tolist(), strict=True):
                items.append(Item(numeral, text, token, measures(text)[numeral.anchor]))
        numbers = {at: operand.numeral.value for at, operand in enumerate(pair.operands[: len(items)])}
        for text in (pair.question, pair.passage) if any(operation.of_date for operation in allowed.values()) else ():
            tokens = text.tokens_at([date.anchor for date in dates(text)])
            for at in pair.most_relevant(tokens, pair.config.max_operands // 2).tolist():
                days[len(items)] = dates(text)[at]
                items.append(Item(dates(text)[at], text, int(tokens[at]) + pair.offset(text), "<date>"))
        values = {
            row: {at: Decimal(value) for at, date in days.items() if (value := of_date(date)) is not None}
            if (of_date := operation.of_date)
            else numbers
            for row, operation in allowed.items()
        }
        pair.memo[_items] = items, {row: own for row, own in values.items() if own}
    return pair.memo[_items]


def _relations(inputs: Tensors) -> Tensor:
    """[B, N, N, relations], in the order of `_PAIR_PRIOR`."""
    tokens = inputs["tokens"]
    lists = inputs["measures"], pick(inputs["sentences"], tokens), pick(inputs["clauses"], tokens), inputs["ranks"]
    order = torch.arange(tokens.shape[1], device=tokens.device).expand_as(tokens)
    same = [values[:, :, None] == values[:, None] for values in lists]
    larger, earlier = inputs["ranks"][:, :, None] > inputs["ranks"][:, None], tokens[:, :, None] < tokens[:, None]
    return torch.stack([*same, larger, earlier, (order[:, :, None] - order[:, None]).abs() == 1], -1).float()


def _places(operation: Operation, pair: Pair) -> int | None:
    asked = places_asked(pair.question.string.lower())
    return DEFAULT_PLACES if asked is None and operation.inexact else asked


def _result(operation: Operation, values: Sequence[Decimal], places: int | None) -> Decimal | None:
    try:
        result = operation.compute(*values)
    except ArithmeticError:  # a division by zero
        return None
    return result if places is None else rounded(result, places)


def _search(
    operation: Operation, values: dict[int, Decimal], items: Sequence[Item], target: Decimal, places: int | None
) -> list[tuple[int, ...]]:
    """The choices of operands that give the target, of the smallest size that has any. Floats find the near ones."""
    indices, floats = np.array(list(values)), np.array([float(value) for value in values.values()])
    tolerance = 1e-6 * (1 + abs(float(target))) + (0 if places is None else 0.5 * 10.0**-places)
    for size in operation.sizes or [2]:
        if size <= 2:
            choices = np.indices((len(indices),) * size).reshape(size, -1)
            if size == 2:
                choices = choices[:, choices[0] < choices[1] if operation.sizes else choices[0] != choices[1]]
        else:
            kinds = [items[at].measure for at in values]
            groups = [[n for n, kind in enumerate(kinds) if kind == own] for own in dict.fromkeys(kinds)]
            sets = [chosen for group in groups for chosen in combinations(group[:MAX_SET_SEARCH], size)]
            choices = np.array(sets, int).reshape(-1, size).T
        with np.errstate(all="ignore"):
            near = np.abs(operation.compute(*floats[choices]) - float(target)) <= tolerance
        found = map(tuple, indices[choices[:, near].T].tolist())
        if exact := [at for at in found if _result(operation, [values[n] for n in at], places) == target]:
            return exact
    return []


def _candidate(operation: Operation, items: list[Item], result: Decimal, log_prob: float, pair: Pair) -> Candidate:
    found: list[Any] = [item.found for item in items]
    texts = [value.spelled() if operation.of_date else format_number(value.value) for value in found]
    expression = operation.expression(*(f"({text})" if text.startswith("-") else text for text in texts))
    places = [(item.text, item.found.start, item.found.end) for item in items]
    places += [
        (item.text, *item.found.year_at) for item in items if isinstance(item.found, Date) and item.found.year_at
    ]
    evidence = list(dict.fromkeys(pair.evidence(*place) for place in places))
    return Candidate([format_number(result)], log_prob, evidence, expression)
