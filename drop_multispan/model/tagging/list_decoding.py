"""Reading a list off the tagger's probabilities, where the answer is known to have two items or more.

Tags are independent, so the most likely sequence of an unsure tagger marks too little, and only first words. Here a
span runs on for as long as the next word is likely given the last, and an answer gathers all its mentions.
"""

from collections.abc import Callable, Hashable, Iterator

import numpy as np

from ..text.words import Range
from .tag_decoding import BEGIN, INSIDE, OUTSIDE

STARTS_TRIED = 32  # or all the likely ones, if they are more
# A third or later item is kept if it is this likely, or nearly as likely as the first two are on average.
LIKELY = 0.7
NEARLY = 0.9
LIKELY_MENTION = 0.5  # for an item's further mentions to be evidence too


def likely_list(
    scores: np.ndarray, boundary: int, key: Callable[[Range], Hashable | None], size: int | None
) -> list[int]:
    """BIO tags for `size` distinct answers, or for two and any more that are likely. `key` tells answers apart."""
    begin, inside = np.exp(scores[:, BEGIN]), np.exp(scores[:, INSIDE])
    mentions: dict[Hashable, list[Range]] = {}
    for span in _likely_spans(begin, inside, boundary):
        if item := key(span):
            mentions.setdefault(item, []).append(span)

    # An item's chance is that of at least one of its mentions.
    chances = {item: 1 - np.prod([1 - begin[first] for first, _ in spans]) for item, spans in mentions.items()}
    order = sorted(chances, key=lambda item: -chances[item])
    floor = min(LIKELY, NEARLY * sum(chances[item] for item in order[:2]) / 2)
    likely = [item for item in order if chances[item] >= floor]

    tags = [OUTSIDE] * len(scores)
    for item in order[: size or max(2, len(likely))]:
        best, *others = mentions[item]
        for first, last in [best, *(span for span in others if begin[span[0]] > LIKELY_MENTION)]:
            tags[first : last + 1] = [BEGIN] + [INSIDE] * (last - first)
    return tags


def _likely_spans(begin: np.ndarray, inside: np.ndarray, boundary: int) -> Iterator[Range]:
    """Spans that do not overlap, from the likeliest first word down."""
    taken = np.zeros(len(begin) + 1, bool)
    taken[-1] = True  # so that no span runs past the last word
    for first in np.argsort(-begin, kind="stable")[: max(STARTS_TRIED, np.sum(begin > LIKELY_MENTION))].tolist():
        if taken[first]:
            continue
        last = first
        while not taken[last + 1] and last + 1 != boundary:
            if inside[last + 1] <= max((begin[last] + inside[last]) / 2, begin[last + 1]):
                break
            last += 1
        taken[first : last + 1] = True
        yield first, last
