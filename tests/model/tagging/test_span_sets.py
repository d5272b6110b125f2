"""The distribution over sets of spans, against listing every set."""

import math

import numpy as np
import pytest
import torch

from drop_multispan.model.network.layers import NEVER
from drop_multispan.model.tagging.span_sets import CLOSES, CONTINUES, OPENS, best_sets, log_totals, span_log_odds


def drawn(seed):
    """Scores for up to 7 words, with some steps forbidden."""
    chance = np.random.default_rng(seed)
    scores = 3 * chance.standard_normal((chance.integers(1, 8), 3)).astype(np.float32)
    scores[chance.random(len(scores)) < 0.25, CONTINUES] = NEVER
    return scores


def every_set(scores, start=0):
    """Each allowed set of spans from `start` on, with its log odds."""
    yield [], 0.0
    for first in range(start, len(scores)):
        for last in range(first, len(scores)):
            odds = float(scores[first, OPENS] + scores[first + 1 : last + 1, CONTINUES].sum() + scores[last, CLOSES])
            if odds > NEVER / 2:
                yield from (([(first, last), *rest], odds + more) for rest, more in every_set(scores, last + 1))


@pytest.mark.parametrize("seed", range(30))
def test_the_totals_are_those_of_all_sets_whatever_the_padding(seed):
    scores = drawn(seed)
    padded = torch.from_numpy(np.vstack([scores, [[NEVER, NEVER, 0.7]] * (seed % 4) or np.zeros((0, 3))])).float()
    padded.requires_grad_()
    one, several = log_totals(padded[None])
    sets = [(len(spans), math.exp(odds)) for spans, odds in every_set(scores)]
    assert one.exp().item() == pytest.approx(sum(odds for size, odds in sets if size == 1), rel=1e-4)
    assert several.exp().item() == pytest.approx(sum(odds for size, odds in sets if size > 1), rel=1e-4)
    (one + several).backward()
    assert padded.grad.isfinite().all()


@pytest.mark.parametrize("seed", range(10))
def test_a_spans_odds_are_the_sum_of_its_scores(seed):
    scores = drawn(seed)
    singles = {spans[0]: odds for spans, odds in every_set(scores) if len(spans) == 1}
    firsts, lasts = torch.tensor(list(singles)).T[:, None]
    found = span_log_odds(torch.from_numpy(scores)[None], firsts, lasts)
    assert found[0].tolist() == pytest.approx(list(singles.values()), abs=1e-4)


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize(("gap", "size"), [(math.inf, None), (2.0, None), (2.0, 4)])
def test_the_best_set_of_each_size_is_found(seed, gap, size):
    scores, best = drawn(seed), {}
    for spans, odds in sorted(every_set(scores), key=lambda found: found[1]):
        if len(spans) > 1:
            best[len(spans)] = spans, odds
    least = max((odds for _, odds in best.values()), default=0) - gap
    wanted = [found for count, found in sorted(best.items()) if found[1] >= least or count == size]
    found = best_sets(scores, gap, 100, size)
    assert [spans for spans, _ in found] == [spans for spans, _ in wanted]
    assert [odds for _, odds in found] == pytest.approx([odds for _, odds in wanted], abs=1e-4)
