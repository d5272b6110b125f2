"""The ways in which an operation takes its operands, each with its distribution over them.

All score from the same two tensors, here for one operation:

    unary [B, slots, N]      each item's score in each slot; NEVER where it cannot serve
    links [B, links, N, N]   the score of each two items together; for a line, [B, 1, lines, N] says who belongs to it

P(operands) = exp(log_score - log_total), and each arrangement's is normalised over all its choices.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, permutations

import numpy as np
import torch
from torch import Tensor

from ..heads.head import ranked
from ..network.layers import NEVER, log_subset_sums, pick

MAX_OPERANDS = 5  # of any arrangement but a line, which is named by one index
SET_CANDIDATES = 6  # sets are decoded from this many of the most likely operands
CHAIN_BEAM = 32

Chosen = tuple[int, ...]


class Arrangement:
    """`sizes` are the numbers of operands that it can take."""

    sizes: range
    slots = 2
    links = 1

    def log_total(self, unary: Tensor, links: Tensor) -> Tensor:
        """The log of the sum of exp(score) over all choices, [B]; about NEVER if there is none."""
        raise NotImplementedError

    def log_score(self, unary: Tensor, links: Tensor, operands: Tensor) -> Tensor:
        """[B, D] for `operands` [B, D, MAX_OPERANDS], padded with -1. It is finite or NEVER, whatever they are."""
        raise NotImplementedError

    def likely(self, unary: np.ndarray, links: np.ndarray) -> Iterator[tuple[Chosen, float]]:
        """One question's choices with their scores, best first."""
        raise NotImplementedError

    def choices(self, items: int, size: int) -> np.ndarray:
        """Every choice of this size among so many items, as [choices, size]."""
        return _orderings(items, size)

    def orders(self, items: Chosen) -> Iterable[Chosen]:
        """Every choice that takes just these items."""
        return permutations(items)


@dataclass(frozen=True)
class OrderedPair(Arrangement):
    """score(a, b) = first(a) + second(b) + link(a, b)."""

    sizes: range = range(2, 3)

    def log_total(self, unary: Tensor, links: Tensor) -> Tensor:
        return self._table(unary, links).logsumexp(-1)

    def log_score(self, unary: Tensor, links: Tensor, operands: Tensor) -> Tensor:
        first, second = operands[..., :2].clamp(0, unary.shape[-1] - 1).unbind(-1)
        return pick(self._table(unary, links), first * unary.shape[-1] + second)

    def likely(self, unary: np.ndarray, links: np.ndarray) -> Iterator[tuple[Chosen, float]]:
        scores = unary[0, :, None] + unary[1] + links[0]
        np.fill_diagonal(scores, NEVER)
        return ranked(scores)

    @staticmethod
    def _table(unary: Tensor, links: Tensor) -> Tensor:
        itself = torch.eye(unary.shape[-1], dtype=torch.bool, device=unary.device)
        return (unary[:, 0, :, None] + unary[:, 1, None] + links[:, 0]).masked_fill(itself, NEVER).flatten(1)


@dataclass(frozen=True)
class Unordered(Arrangement):
    """score(set) = the sum of first(a) over it."""

    sizes: range

    def log_total(self, unary: Tensor, links: Tensor) -> Tensor:
        return log_subset_sums(unary[:, 0], self.sizes[-1])[:, self.sizes[0] :].logsumexp(-1)

    def log_score(self, unary: Tensor, links: Tensor, operands: Tensor) -> Tensor:
        scores = pick(unary[:, 0], operands.flatten(1).clamp(max=unary.shape[-1] - 1)).view_as(operands)
        return scores.masked_fill(operands < 0, 0).sum(-1)

    def likely(self, unary: np.ndarray, links: np.ndarray) -> Iterator[tuple[Chosen, float]]:
        best = sorted(np.argsort(-unary[0], kind="stable")[:SET_CANDIDATES].tolist())
        sets = [chosen for size in self.sizes for chosen in combinations(best, size)]
        scores = np.array([sum(unary[0, item] for item in chosen) for chosen in sets])
        return ((sets[index], score) for (index,), score in ranked(scores))

    def choices(self, items: int, size: int) -> np.ndarray:
        return _subsets(items, size)

    def orders(self, items: Chosen) -> Iterable[Chosen]:
        return [items]


class Chain(Arrangement):
    """Three or more operands, chosen in turn: P(a, b, c) = P(a) × P(b | a) × P(c | a, b).

    Each factor is a softmax, over the items not yet taken, of the slot's score plus a link to each earlier operand.
    """

    def __init__(self, length: int) -> None:
        self.slots, self.sizes = length, range(length, length + 1)
        self._link_of = {slots: link for link, slots in enumerate(combinations(range(length), 2))}
        self.links = len(self._link_of)

    def log_total(self, unary: Tensor, links: Tensor) -> Tensor:
        enough = (unary[:, 0] > NEVER / 2).sum(-1) >= self.slots
        return torch.zeros_like(unary[:, 0, 0]).masked_fill(~enough, NEVER)

    def log_score(self, unary: Tensor, links: Tensor, operands: Tensor) -> Tensor:
        items = torch.arange(unary.shape[-1], device=unary.device)
        operands = operands.clamp(0, len(items) - 1)
        steps = []
        for slot in range(self.slots):
            scores = unary[:, slot, None].expand(-1, operands.shape[1], -1)  # [B, D, N]
            for earlier in range(slot):
                scores = scores + pick(links[:, self._link_of[earlier, slot]], operands[..., earlier])
                scores = scores.masked_fill(items == operands[..., earlier, None], NEVER)
            steps.append(scores.log_softmax(-1).gather(-1, operands[..., slot, None]))
        return torch.cat(steps, -1).sum(-1)

    def likely(self, unary: np.ndarray, links: np.ndarray) -> Iterator[tuple[Chosen, float]]:
        paths, totals = np.zeros((1, 0), int), np.zeros(1)
        for slot in range(self.slots):
            scores = np.tile(unary[slot].astype(float), (len(paths), 1))
            for earlier in range(slot):
                scores += links[self._link_of[earlier, slot]][paths[:, earlier]]
            np.put_along_axis(scores, paths, NEVER, axis=1)
            longer = totals[:, None] + scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
            kept = np.argsort(-longer, axis=None, kind="stable")[:CHAIN_BEAM]
            path, item = np.unravel_index(kept[scores.ravel()[kept] > NEVER / 2], longer.shape)
            paths, totals = np.column_stack([paths[path], item]), longer[path, item]
        return zip(map(tuple, paths.tolist()), totals.tolist(), strict=True)


class Line(Arrangement):
    """A whole row or column of a table. score(line) = the mean of first(a) over it. A choice is the line's index."""

    sizes = range(1, 2)

    def log_total(self, unary: Tensor, links: Tensor) -> Tensor:
        return self._scores(unary, links).logsumexp(-1)

    def log_score(self, unary: Tensor, links: Tensor, operands: Tensor) -> Tensor:
        return pick(self._scores(unary, links), operands[..., 0].clamp(max=links.shape[2] - 1))

    def likely(self, unary: np.ndarray, links: np.ndarray) -> Iterator[tuple[Chosen, float]]:
        return ranked(self._scores(torch.from_numpy(unary)[None], torch.from_numpy(links)[None])[0].numpy())

    @staticmethod
    def _scores(unary: Tensor, links: Tensor) -> Tensor:
        members = links[:, 0] > 0  # [B, lines, N]
        totals = unary[:, :1].masked_fill(~members, 0).sum(-1)
        return (totals / members.sum(-1).clamp(min=1)).masked_fill(~members.any(-1) | (totals < NEVER / 2), NEVER)


def _orderings(items: int, size: int) -> np.ndarray:
    if size == 2:
        return np.argwhere(~np.eye(items, dtype=bool))
    return _listed(permutations, items, size)


def _subsets(items: int, size: int) -> np.ndarray:
    if size == 1:
        return np.arange(items)[:, None]
    if size == 2:
        return np.argwhere(~np.tri(items, dtype=bool))
    return _listed(combinations, items, size)


@cache
def _listed(choose: Callable[..., Iterable[Chosen]], items: int, size: int) -> np.ndarray:
    """Choices of three and more are searched among a dozen items at most, so this cache stays small."""
    return np.array(list(choose(range(items), size)), np.int32).reshape(-1, size)
