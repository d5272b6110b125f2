"""95% bootstrap intervals. Questions on one passage are not independent, so whole passages are resampled."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from ..data.example import Example
from .scores import Predictions, Scored, score_each


class Interval(NamedTuple):
    """A mean and its 95% percentile interval. With fewer than two passages the bounds are NaN."""

    mean: float
    low: float
    high: float


def bootstrap(values: Sequence[float], groups: Sequence[Hashable], resamples: int = 2000, seed: int = 0) -> Interval:
    """The mean of the values, and its interval when the groups are drawn with replacement."""
    if not len(values):
        raise ValueError("There are no scores to resample.")
    numbers: dict[Hashable, int] = {}
    index = [numbers.setdefault(group, len(numbers)) for group in groups]
    totals, sizes = np.bincount(index, weights=values), np.bincount(index)
    mean = float(totals.sum() / sizes.sum())
    if len(sizes) < 2:
        return Interval(mean, float("nan"), float("nan"))
    generator = np.random.default_rng(seed)
    draws = (generator.integers(len(sizes), size=len(sizes)) for _ in range(resamples))
    low, high = np.percentile([totals[draw].sum() / sizes[draw].sum() for draw in draws], [2.5, 97.5])
    return Interval(mean, float(low), float(high))


def intervals(results: Sequence[Scored]) -> dict[str, Interval]:
    """`exact_match` and `f1`, from 0 to 100, of what `score_each` returned by any metric."""
    passages = [result.example.passage for result in results]
    return {name: bootstrap([100 * getattr(r, name) for r in results], passages) for name in ("exact_match", "f1")}


def paired_intervals(
    examples: Sequence[Example], predictions: Predictions, baseline: Predictions, metric: str | None = None
) -> dict[str, Interval]:
    """How far `predictions` is above `baseline` in `exact_match` and `f1`, with both scored on the same draws."""
    pairs = list(zip(score_each(examples, predictions, metric), score_each(examples, baseline, metric), strict=True))
    passages = [ours.example.passage for ours, _ in pairs]
    return {
        name: bootstrap([100 * (getattr(ours, name) - getattr(theirs, name)) for ours, theirs in pairs], passages)
        for name in ("exact_match", "f1")
    }
