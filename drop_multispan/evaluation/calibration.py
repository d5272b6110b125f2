"""How well an answer's score predicts that it is right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .scores import Scored

_BINS = 10


@dataclass(frozen=True)
class Bin:
    """The questions whose score lies from `low` to `high`. All but `questions` are percentages."""

    low: float
    high: float
    questions: int
    score: float
    right: float


@dataclass(frozen=True)
class Calibration:
    """`error` is the expected calibration error: the gap between score and `right`, weighted over the bins."""

    bins: list[Bin]
    error: float
    right: float
    confident_half: float


def calibrate(results: Sequence[Scored]) -> Calibration | None:
    """Over the predictions that have a score; None if there are none, or if the scores are not probabilities."""
    scored = [result for result in results if result.details.get("score") is not None and not _is_withheld(result)]
    scores = np.array([result.details["score"] for result in scored], dtype=float)
    right = np.array([100.0 if result.verdict == "right" else 0.0 for result in scored])
    if not scored or not np.all((scores >= 0) & (scores <= 1 + 1e-4)):
        return None
    index = np.minimum((scores * _BINS).astype(int), _BINS - 1)
    bins = []
    for number in np.unique(index).tolist():
        inside = index == number
        means = float(100 * scores[inside].mean()), float(right[inside].mean())
        bins.append(Bin(100 * number / _BINS, 100 * (number + 1) / _BINS, int(inside.sum()), *means))
    error = sum(b.questions * abs(b.score - b.right) for b in bins) / len(scored)
    # Questions that tie at the cut share the places left, so that the order of the file does not matter.
    half = (len(scored) + 1) // 2
    cut = np.sort(scores)[-half]
    above = right[scores > cut]
    confident = (above.sum() + (half - len(above)) * right[scores == cut].mean()) / half
    return Calibration(bins, error, float(right.mean()), float(confident))


def _is_withheld(result: Scored) -> bool:
    """Its score is that of a guess which is not shown."""
    return result.details.get("reason") in ("unsure", "too_large")
