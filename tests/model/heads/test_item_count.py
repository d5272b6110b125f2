"""Counts that come from marked items."""

import math
from itertools import combinations

import pytest
import torch
from tiny import sharpened, tiny_model

from drop_multispan.model.text.gold import Label

CONTEXT = "field goal and team game team"  # a token a word


def counter(seed=0):
    model = sharpened(tiny_model(seed=seed, heads=["count"], count_items=True, max_count=4))
    with torch.no_grad():
        model.heads["count"].mentions.output.bias.zero_()
    return model


def chance_of(model, is_right):
    """The share of the ways to mark up to four tokens that `is_right` accepts."""
    odds = model(**model.processor("How many?", CONTEXT)).head_outputs["count"]["odds"][0, -6:].tolist()
    ways = {marks: math.exp(sum(odds[at] for at in marks)) for k in range(5) for marks in combinations(range(6), k)}
    return sum(weight for marks, weight in ways.items() if is_right(marks)) / sum(ways.values())


def likelihood(model, label):
    return model(**model.processor(["How many?"], [CONTEXT], [label])).log_likelihood.exp().item()


@pytest.mark.parametrize("count", range(5))
def test_a_count_is_as_likely_as_all_ways_to_mark_so_many(count):
    model = counter()
    assert likelihood(model, Label([str(count)])) == pytest.approx(
        chance_of(model, lambda m: len(m) == count), rel=1e-3
    )


def test_named_items_need_one_mark_in_each():
    model = counter()
    wanted = chance_of(model, lambda marks: len(marks) == 2 and marks[0] in (0, 1) and marks[1] in (3, 5))
    assert likelihood(model, Label(["2"], evidence=["field goal", "team"])) == pytest.approx(wanted, rel=1e-3)


@pytest.mark.parametrize("evidence", [["team", "team"], ["team"], ["team", "absent"]])
def test_evidence_that_does_not_name_each_item_apart_is_passed_over(evidence):
    model = counter()
    assert likelihood(model, Label(["2"], evidence=evidence)) == pytest.approx(likelihood(model, Label(["2"])))


def test_a_trained_count_shows_whole_items():
    model = tiny_model(heads=["count"], count_items=True, head_dropout=0, hidden_dropout=0)
    batch = model.processor(["How many?"], [CONTEXT], [Label(["2"], evidence=["field goal", "game"])])
    optimizer = torch.optim.AdamW(model.parameters(), 5e-3)
    for _ in range(60):
        model(**batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    answer = model.predict("How many?", CONTEXT)
    assert (answer["answer"], [item["text"] for item in answer["evidence"]]) == ("2", ["field goal", "game"])
