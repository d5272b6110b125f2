import math

import pytest

from drop_multispan.model.heads.head import Candidate
from drop_multispan.model.selection import select

HEADS = {"count": 0.5, "arithmetic": 0.3, "passage_span": 0.2}
SAID = {
    "count": [("1", 0.4), ("2", 0.35), ("4", 0.25)],
    "arithmetic": [("3", 0.8), ("2", 0.2)],
    "passage_span": [("2.0", 0.6), ("Ann", 0.4)],
}


def chosen(selection, top_k=1, said=SAID):
    def decode(head):
        return (item and Candidate([item[0]], math.log(item[1])) for item in said[head])

    results = select(decode, {head: math.log(p) for head, p in HEADS.items()}, list(HEADS), selection, top_k)
    return [("".join(choice.candidate.answers), choice.head, round(math.exp(choice.log_prob), 3)) for choice in results]


def test_each_rule_of_selection_gives_its_own_answer():
    assert chosen("head") == [("1", "count", 0.2)]
    assert chosen("derivation") == [("3", "arithmetic", 0.24)]
    assert chosen("total") == [("2", "count", 0.355)]


@pytest.mark.parametrize("selection, order", [("head", "132"), ("derivation", "312"), ("total", "231")])
def test_top_k_gives_each_answer_once_and_keeps_the_first(selection, order):
    assert [answer for answer, _, _ in chosen(selection, 10)] == [*order, "4", "Ann"]
    assert chosen(selection, 2) == chosen(selection, 10)[:2]


@pytest.mark.parametrize("selection", ["head", "derivation"])
def test_a_silent_head_gives_way(selection):
    assert chosen(selection, said=SAID | {"count": [None, ("1", 0.49)]}) == [("3", "arithmetic", 0.24)]


def test_the_answer_is_empty_when_no_head_has_one():
    assert chosen("head", 3, {head: [None] for head in HEADS}) == [("", "count", 0)]


def test_the_best_answer_knows_the_probability_of_those_with_most_of_its_words():
    spans = [("16 years old", 0.4), ("18 months", 0.3), ("at least 16 years old", 0.2), ("16 years", 0.1)]
    said = [Candidate([text], math.log(chance)) for text, chance in spans]
    [best] = select(lambda head: iter(said), {"passage_span": 0.0}, ["passage_span"], "total", 1)
    assert math.exp(best.log_prob_alike) == pytest.approx(0.7)
