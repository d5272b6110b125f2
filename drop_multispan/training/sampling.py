"""Batches of similar length, in an order that depends on the seed and the epoch alone."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from torch.utils.data import Sampler

BATCHES_SORTED_TOGETHER = 50


def total_batch_size(args: Any) -> int:
    """The questions in one optimiser step. Each process uses one device."""
    return args.per_device_train_batch_size * args.gradient_accumulation_steps * args.world_size


class LengthSampler(Sampler[int]):
    """`batch_size` is the total over processes and accumulation, so that how a batch is split does not change it."""

    def __init__(self, lengths: Sequence[int], batch_size: int, seed: int) -> None:
        self.lengths, self.batch_size, self.seed, self.epoch = np.asarray(lengths), batch_size, seed, 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[int]:
        chance = np.random.default_rng([self.seed, self.epoch])
        order = chance.permutation(len(self))
        whole = len(order) - len(order) % self.batch_size
        step = self.batch_size * BATCHES_SORTED_TOGETHER
        for at in range(0, whole, step):
            group = order[at : min(at + step, whole)]
            group[:] = group[np.argsort(self.lengths[group], kind="stable")]
        batches = chance.permutation(order[:whole].reshape(-1, self.batch_size))
        return iter([*batches.ravel().tolist(), *order[whole:].tolist()])
