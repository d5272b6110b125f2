"""A distribution over sets of spans that do not overlap: P(set) ∝ ∏ odds(span), where for the words `a` to `b`

    log odds = begin[a] + inside[a + 1] + … + inside[b] + end[b].

Scores are [..., words, 3], in the order of `OPENS`, `CONTINUES` and `CLOSES`. `NEVER` forbids that use of a word.
"""

import numpy as np
import torch
from torch import Tensor

from ..network.layers import NEVER, pick
from ..text.words import Range

OPENS, CONTINUES, CLOSES = range(3)

# After each word, how many spans have begun, and whether the last of them goes on.
_NO_SPAN, _IN_FIRST, _ONE_SPAN, _IN_LATER, _SEVERAL_SPANS = _STATES = range(5)


def log_totals(scores: Tensor) -> tuple[Tensor, Tensor]:
    """The log of the summed odds of all sets of one span, and of two or more; each [B]."""
    steps = _transitions(scores)
    while steps.shape[1] > 1:  # multiplying neighbours takes log(words) rounds, where a scan would take one a word
        paired = steps.shape[1] // 2 * 2
        left, right = steps[:, 0:paired:2], steps[:, 1:paired:2]
        products = (left[..., :, :, None] + right[..., None, :, :]).logsumexp(-2).clamp(min=NEVER)
        steps = torch.cat([products, steps[:, paired:]], 1)
    return steps[:, 0, _NO_SPAN, _ONE_SPAN], steps[:, 0, _NO_SPAN, _SEVERAL_SPANS]


def _transitions(scores: Tensor) -> Tensor:
    """[B, words, state before the word, state after it]."""
    opens, continues, closes = scores.unbind(-1)
    moves = {(state, state): torch.zeros_like(opens) for state in (_NO_SPAN, _ONE_SPAN, _SEVERAL_SPANS)}
    for before, within, after in ((_NO_SPAN, _IN_FIRST, _ONE_SPAN), (_ONE_SPAN, _IN_LATER, _SEVERAL_SPANS)):
        moves[before, within], moves[before, after] = opens, opens + closes
        moves[within, within], moves[within, after] = continues, continues + closes
    moves[_SEVERAL_SPANS, _IN_LATER] = opens
    moves[_SEVERAL_SPANS, _SEVERAL_SPANS] = torch.nn.functional.softplus(opens + closes)  # a word alone, or none
    never = torch.full_like(opens, NEVER)
    table = torch.stack([moves.get((before, after), never) for before in _STATES for after in _STATES], -1)
    return table.unflatten(-1, (len(_STATES), len(_STATES)))


def span_log_odds(scores: Tensor, firsts: Tensor, lasts: Tensor) -> Tensor:
    """Of spans that are allowed, [B, spans]."""
    opens, continues, closes = scores.masked_fill(scores < NEVER / 2, 0).unbind(-1)
    inside = continues.cumsum(1)
    return pick(opens, firsts) + (pick(inside, lasts) - pick(inside, firsts)) + pick(closes, lasts)


def best_sets(scores: np.ndarray, gap: float, most: int, size: int | None = None) -> list[tuple[list[Range], float]]:
    """The likeliest set of each size from two to `most`, with its log odds. `scores` is [words, 3].

    Sizes whose set is more than `gap` below the best of all are left out, but for `size`.
    """
    # A span's log odds are those of its first word plus those of its last. A forbidden step costs so much that it
    # shows in the total, yet leaves the running sum its digits.
    allowed = scores > NEVER / 2
    forbidden = -2 * (np.abs(scores[allowed]).sum(dtype=float) + 1)
    opens, continues, closes = np.where(allowed, scores.astype(float), forbidden).T
    inside = continues.cumsum()
    before = np.zeros(len(scores))  # the best set of one span fewer that ends before each word
    tables: list[tuple[np.ndarray, np.ndarray]] = []
    best: dict[int, float] = {}
    for count in range(1, most + 1):
        starting = before + opens - inside
        ending = np.maximum.accumulate(starting) + inside + closes
        log_odds = float(ending.max(initial=-np.inf))
        is_past_the_best = count > (size or 0) and log_odds < max(best.values(), default=-np.inf) - gap
        if log_odds < forbidden / 2 or is_past_the_best:
            break
        tables.append((starting, ending))
        if count > 1:
            best[count] = log_odds
        before = np.concatenate([[-np.inf], np.maximum.accumulate(ending)[:-1]])
    least = max(best.values(), default=0) - gap
    return [(_traced(tables[:count]), odds) for count, odds in best.items() if odds >= least or count == size]


def _traced(tables: list[tuple[np.ndarray, np.ndarray]]) -> list[Range]:
    spans: list[Range] = []
    stop = None
    for starting, ending in reversed(tables):
        last = int(ending[:stop].argmax())
        stop = int(starting[: last + 1].argmax())
        spans.append((stop, last))
    return spans[::-1]
