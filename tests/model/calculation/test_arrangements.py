"""Each way of taking operands, against a listing of all its choices."""

import math
from itertools import combinations, permutations

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from drop_multispan.model.calculation import arrangements
from drop_multispan.model.calculation.arrangements import MAX_OPERANDS, Chain, Line, OrderedPair, Unordered
from drop_multispan.model.network.layers import NEVER, log_subset_sums

ITEMS = 5
LINES = [(0, 1), (1, 2, 3), (0, 4), ()]  # the last is padding
ARRANGEMENTS = {
    "pair": OrderedPair(),
    "one": Unordered(range(1, 2)),
    "set": Unordered(range(2, MAX_OPERANDS + 1)),
    "chain of 3": Chain(3),
    "chain of 4": Chain(4),
    "line": Line(),
}
each_arrangement = pytest.mark.parametrize("arrangement", ARRANGEMENTS.values(), ids=ARRANGEMENTS)


def random_scores(arrangement, usable):
    """One question's `unary` and `links`."""
    torch.manual_seed(len(usable))
    unary = torch.randn(arrangement.slots, ITEMS)
    unary[:, [item for item in range(ITEMS) if item not in usable]] = NEVER
    if isinstance(arrangement, Line):
        return unary, torch.tensor([[[float(item in line) for item in range(ITEMS)] for line in LINES]])
    return unary, torch.randn(arrangement.links, ITEMS, ITEMS)


def chain_score(chosen, unary, links, usable):
    link_of = list(combinations(range(len(chosen)), 2))
    total = 0
    for slot, taken in enumerate(chosen):
        odds = {
            item: math.exp(
                unary[slot][item] + sum(links[link_of.index((e, slot))][chosen[e]][item] for e in range(slot))
            )
            for item in usable
            if item not in chosen[:slot]
        }
        total += math.log(odds[taken] / sum(odds.values()))
    return total


def listed(arrangement, unary, links, usable):
    """The score of every choice, by the arrangement's definition."""
    unary, links = unary.tolist(), links.tolist()
    if isinstance(arrangement, OrderedPair):
        return {(a, b): unary[0][a] + unary[1][b] + links[0][a][b] for a, b in permutations(usable, 2)}
    if isinstance(arrangement, Unordered):
        sets = [chosen for size in arrangement.sizes for chosen in combinations(usable, size)]
        return {chosen: sum(unary[0][item] for item in chosen) for chosen in sets}
    if isinstance(arrangement, Chain):
        return {chosen: chain_score(chosen, unary, links, usable) for chosen in permutations(usable, arrangement.slots)}
    whole = {number: line for number, line in enumerate(LINES) if line and set(line) <= set(usable)}
    return {(number,): sum(unary[0][item] for item in line) / len(line) for number, line in whole.items()}


@each_arrangement
@pytest.mark.parametrize("usable", [(0, 1, 2, 3, 4), (0, 1, 2, 3)])
def test_the_total_each_score_and_the_decoder_match_enumeration(arrangement, usable, monkeypatch):
    monkeypatch.setattr(arrangements, "CHAIN_BEAM", 1000)
    unary, links = random_scores(arrangement, usable)
    expected = listed(arrangement, unary, links, usable)

    total = math.log(sum(map(math.exp, expected.values())))
    assert arrangement.log_total(unary[None], links[None]).item() == pytest.approx(total, abs=1e-4)
    padded = torch.tensor([[[*chosen, *[-1] * (MAX_OPERANDS - len(chosen))] for chosen in expected]])
    scores = arrangement.log_score(unary[None], links[None], padded)[0]
    assert scores.tolist() == pytest.approx(list(expected.values()), abs=1e-4)

    decoded = dict(arrangement.likely(unary.numpy(), links.numpy()))
    assert decoded == pytest.approx(expected, abs=1e-4)
    assert list(decoded) == sorted(expected, key=expected.get, reverse=True)


def test_a_chains_beam_keeps_the_best_and_gives_exact_scores():
    chain = Chain(4)
    unary, links = random_scores(chain, range(ITEMS))
    expected, decoded = listed(chain, unary, links, range(ITEMS)), dict(chain.likely(unary.numpy(), links.numpy()))
    assert len(decoded) == arrangements.CHAIN_BEAM < len(expected)
    assert next(iter(decoded)) == max(expected, key=expected.get)
    assert decoded == pytest.approx({chosen: expected[chosen] for chosen in decoded}, abs=1e-4)


@each_arrangement
def test_with_too_few_operands_there_is_no_choice_and_no_nan(arrangement):
    unary, links = random_scores(arrangement, range(arrangement.sizes[0] - 1))
    unary.requires_grad_()
    total = arrangement.log_total(unary[None], links[None])
    padding = arrangement.log_score(unary[None], links[None], torch.full((1, 1, MAX_OPERANDS), -1))
    assert total.item() < NEVER / 2
    assert torch.autograd.grad(0 * (total + padding).sum(), unary)[0].isfinite().all()
    assert list(arrangement.likely(unary.detach().numpy(), links.numpy())) == []


@pytest.mark.parametrize("items", [0, 1, 2, 5])
@pytest.mark.parametrize("size", [1, 2, 3])
def test_the_search_lists_every_choice_once(items, size):
    for arrangement, choose in ((Chain(3), permutations), (Unordered(range(1, 4)), combinations)):
        assert list(map(tuple, arrangement.choices(items, size).tolist())) == list(choose(range(items), size))


@given(st.lists(st.floats(-30, 30) | st.none(), min_size=1, max_size=6))
def test_subset_sums_and_their_gradients_match_enumeration(values):
    scores = torch.tensor([NEVER if value is None else value for value in values], requires_grad=True)
    real = [at for at, value in enumerate(values) if value is not None]
    sums = log_subset_sums(scores, 4)
    assert (sums[len(real) + 1 :] == NEVER).all()
    for size in range(1, min(len(real), 4) + 1):
        listed = torch.stack([scores[list(subset)].sum() for subset in combinations(real, size)]).logsumexp(0)
        torch.testing.assert_close(sums[size], listed, atol=1e-4, rtol=1e-5)
        ours, theirs = (torch.autograd.grad(total, scores, retain_graph=True)[0] for total in (sums[size], listed))
        torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=0)


class OnAppleGpu(torch.Tensor):
    """As far as this sum can tell."""

    is_mps = True

    def cpu(self):
        return self.as_subclass(torch.Tensor)

    def logcumsumexp(self, dim):
        raise NotImplementedError


def test_subset_sums_and_their_gradients_need_no_operation_that_apples_gpus_lack():
    scores = torch.linspace(-1, 1, 6, requires_grad=True)
    sums = [log_subset_sums(given, 3) for given in (scores, scores.as_subclass(OnAppleGpu))]
    torch.testing.assert_close(*sums)
    torch.testing.assert_close(*(torch.autograd.grad(each.sum(), scores) for each in sums))
