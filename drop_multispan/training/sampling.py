"""Batches of similar length, in an order that depends on the seed and the epoch alone."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from zlib import crc32

import numpy as np
from datasets import Dataset
from torch.utils.data import Sampler
from transformers import TrainingArguments

BATCHES_SORTED_TOGETHER = 50
QUESTIONS_PER_SHARED_PASSAGE = 8


def total_batch_size(args: TrainingArguments) -> int:
    """The questions in one optimiser step. Each process uses one device."""
    return args.per_device_train_batch_size * args.gradient_accumulation_steps * args.world_size


class LengthSampler(Sampler[int]):
    """`batch_size` is the total over processes and accumulation, so that how a batch is split does not change it."""

    def __init__(self, lengths: Sequence[int], batch_size: int, seed: int) -> None:
        self.lengths, self.batch_size, self.seed, self.epoch = np.array(lengths), batch_size, seed, 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[int]:
        chance = np.random.default_rng([self.seed, self.epoch])
        order = self._shuffled(chance)
        whole = len(order) - len(order) % self.batch_size
        step = self.batch_size * BATCHES_SORTED_TOGETHER
        for at in range(0, whole, step):
            group = order[at : min(at + step, whole)]
            group[:] = group[np.argsort(self.lengths[group], kind="stable")]
        batches = chance.permutation(order[:whole].reshape(-1, self.batch_size))
        return iter([*batches.ravel().tolist(), *order[whole:].tolist()])

    def _shuffled(self, chance: np.random.Generator) -> np.ndarray:
        return chance.permutation(len(self))


class PassageSampler(LengthSampler):
    """Keeps runs of up to `together` questions of a passage next to each other, so that a batch reads it once."""

    def __init__(self, passages: Sequence[Hashable], lengths: Sequence[int], together: int, batch_size: int, seed: int):
        indices: dict[Hashable, list[int]] = defaultdict(list)
        for index, passage in enumerate(passages):
            indices[passage].append(index)
        self.groups, self.together = [np.array(group) for group in indices.values()], together
        super().__init__(lengths, batch_size, seed)
        for group in self.groups:  # sorting must not part them
            self.lengths[group] = self.lengths[group].max()

    def _shuffled(self, chance: np.random.Generator) -> np.ndarray:
        groups = [chance.permutation(group) for group in self.groups]
        runs = [group[at : at + self.together] for group in groups for at in range(0, len(group), self.together)]
        return np.concatenate([runs[index] for index in chance.permutation(len(runs))])


def passages_of(rows: Dataset) -> list[Hashable]:
    """For each preprocessed row, a value that the rows on the same passage have too."""
    tokens = rows.select_columns(["input_ids", "features"]).with_format("arrow")
    passages: list[Hashable] = []
    for batch in tokens.iter(batch_size=1024):
        for ids, features in zip(batch["input_ids"], batch["features"], strict=True):
            passages.append(crc32(ids.values.to_numpy()[features["question_length"][0].as_py() :].tobytes()))
    return passages
