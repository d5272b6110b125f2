"""The files that a run names: their weights, their names in results, and which of their questions are used."""

import math
import os
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..data.example import Example
from ..files.rows import make_unique
from ..model.config.errors import InputError

MAX_WEIGHT = 1000


@dataclass(frozen=True)
class Source:
    """A file of questions. `weight` is how many times each of them is seen in an epoch.

    >>> Source.parse("data/squad.json:0.3")
    Source(path='data/squad.json', weight=0.3)
    """

    path: str
    weight: float = 1.0

    @classmethod
    def parse(cls, text: str) -> "Source":
        """Read PATH or PATH:WEIGHT. A drive's colon, or one in the name of a file that exists, is part of the path."""
        path, _, ending = text.rpartition(":")
        if not path or os.path.exists(text):
            return cls(text)
        try:
            weight = float(ending)
        except ValueError:
            return cls(text)
        if not 0 < weight <= MAX_WEIGHT:
            raise InputError(f"The weight of {path} must be above 0 and at most {MAX_WEIGHT}, not {ending}.")
        return cls(path, weight)


def refuse_repeats(paths: Sequence[str], flag: str) -> None:
    seen = set()
    for path in paths:
        if os.path.abspath(path) in seen:
            raise InputError(f"{flag} names {path} twice.")
        seen.add(os.path.abspath(path))


def short_names(paths: Sequence[str]) -> list[str]:
    """A distinct name for each file, fit for a metric's key and for another file's name.

    >>> short_names(["a/dev.json.gz", "b/dev.json", "My Sheet.xlsx"])
    ['dev', 'dev_2', 'my_sheet']
    """
    names: list[str] = []
    for path in paths:
        stem = Path(Path(path).name.removesuffix(".gz")).stem
        plain = re.sub(r"[^\w-]+", "_", stem.lower()).strip("_") or "questions"
        name, number = plain, 1
        while name in names:
            number += 1
            name = f"{plain}_{number}"
        names.append(name)
    return names


def times_seen(count: int, weight: float, seed: int) -> list[int]:
    """How often each of `count` questions is seen in an epoch: 2.3 is twice each, and a sample of 30% once more.

    The sample is of questions, not of passages, so that it holds as many different passages as it can.
    """
    whole = math.floor(weight)
    size = round((weight - whole) * count)
    if whole == 0:
        size = min(max(size, 1), count)
    times = [whole] * count
    for index in random.Random(seed).sample(range(count), size):
        times[index] += 1
    return times


def with_unique_ids(examples: Sequence[Example]) -> list[Example]:
    """The examples in order, with `#2`, `#3` and so on after an id that came before."""
    ids = make_unique(example.id for example in examples)
    return [
        example if example.id == unique else replace(example, id=unique)
        for example, unique in zip(examples, ids, strict=True)
    ]
