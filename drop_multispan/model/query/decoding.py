"""From the probabilities of the options to whole queries, the likeliest first."""

import heapq
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from .agreement import PENALTIES, Agreement, Mismatch
from .choices import MANNER_SLOTS, Choices
from .query import Query
from .reading import SheetReading

MAX_ASSIGNMENTS = 400
REACH = 6.0  # in log-probability; an assignment that is further below the best query is not looked at


class Weighed(NamedTuple):
    """`log_prob` is after its `penalty`. `log_share` is its part of all the queries that were found."""

    query: Query
    log_prob: float
    penalty: float
    log_share: float = 0.0


def weighed_queries(reading: SheetReading, choices: Choices, log_probs: np.ndarray) -> list[Weighed]:
    agreement, found = Agreement(reading.pair.question.string, reading.view, choices), []
    best = -np.inf
    for chosen, log_prob in islice(likeliest_options(choices, log_probs), MAX_ASSIGNMENTS):
        if log_prob < best - REACH:
            break
        query = choices.assemble(chosen)
        if query and Mismatch.FORM not in (mismatches := agreement.mismatches(query, chosen)):
            penalty = sum(PENALTIES[mismatch] for mismatch in mismatches.elements())
            found.append(Weighed(query, log_prob - penalty, penalty))
            best = max(best, log_prob - penalty)
    total = float(np.logaddexp.reduce([item.log_prob for item in found]))
    return [item._replace(log_share=item.log_prob - total) for item in sorted(found, key=lambda item: -item.log_prob)]


def likeliest_options(choices: Choices, log_probs: np.ndarray) -> Iterator[tuple[list[int], float]]:
    """One option for each slot, best first. A slot of manner keeps its likelier one, at no cost to the answer."""
    by_slot: list[list[int]] = [[] for _ in range(choices.slots)]
    for index in np.argsort(-log_probs[: len(choices.options)], kind="stable").tolist():
        by_slot[choices.options[index].slot].append(index)
    manner = [by_slot[slot][0] for slot in MANNER_SLOTS]
    slots = [options for slot, options in enumerate(by_slot) if slot not in MANNER_SLOTS]
    scores = log_probs.tolist()
    # An entry changes only slots from its last changed one on, so that each assignment is reached once.
    heap = [(-sum(scores[options[0]] for options in slots), 0, (0,) * len(slots))]
    while heap:
        cost, changed, ranks = heapq.heappop(heap)
        yield [options[rank] for options, rank in zip(slots, ranks, strict=True)] + manner, -cost
        for at in range(changed, len(slots)):
            options, rank = slots[at], ranks[at]
            if rank + 1 < len(options):
                step = scores[options[rank]] - scores[options[rank + 1]]
                heapq.heappush(heap, (cost + step, at, (*ranks[:at], rank + 1, *ranks[at + 1 :])))
