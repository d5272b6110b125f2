"""Reading a list off the tagger's probabilities, where the answer is known to have two items or more.

Tags are independent, so the most likely sequence of an unsure tagger marks too little, and only first words. Here a
span runs on for as long as the next word is likely given the last, and an answer gathers all its mentions.
"""

from collections.abc import Callable, Hashable

import numpy as np

from ..text.words import Range
from .tag_decoding import BEGIN, INSIDE, OUTSIDE

STARTS_TRIED = 32
# A third or later item is kept if it is this likely, or nearly as likely as the first two are on average.
LIKELY = 0.7
NEARLY = 0.9


def likely_list(
    scores: np.ndarray, boundary: int, key: Callable[[Range], Hashable | None], size: int | None
) -> list[int]:
    """BIO tags for `size` distinct answers, or for two and any more that are likely. `key` tells answers apart."""
    begin, inside = np.exp(scores[:, BEGIN]), np.exp(scores[:, INSIDE])
    taken = np.zeros(len(scores) + 1, bool)
    taken[-1] = True
    spans: dict[Hashable, list[Range]] = {}
    for first in np.argsort(-begin, kind="stable")[:STARTS_TRIED].tolist():
        if taken[first]:
            continue
        last = first
        while not taken[last + 1] and last + 1 != boundary:
            if inside[last + 1] <= max((begin[last] + inside[last]) / 2, begin[last + 1]):
                break
            last += 1
        taken[first : last + 1] = True
        if name := key((first, last)):
            spans.setdefault(name, []).append((first, last))
    chances = {name: 1 - np.prod([1 - begin[first] for first, _ in found]) for name, found in spans.items()}
    order = sorted(chances, key=lambda name: -chances[name])
    floor = min(LIKELY, NEARLY * sum(chances[name] for name in order[:2]) / 2)
    tags = [OUTSIDE] * len(scores)
    for name in order[: size or max(2, sum(chance >= floor for chance in chances.values()))]:
        for first, last in (span for n, span in enumerate(spans[name]) if n == 0 or begin[span[0]] > 0.5):
            tags[first : last + 1] = [BEGIN, *[INSIDE] * (last - first)]
    return tags
