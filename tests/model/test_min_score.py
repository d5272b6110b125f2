import pytest
import torch
from reports import stirred
from tiny import tiny_model

from drop_multispan import DropPipeline, InputError

QUESTION, CONTEXT = "How many?", "Ann won 24 to 20."


@pytest.fixture(scope="module")
def model():
    return stirred()


def test_answers_below_it_are_left_out(model):
    ranked = model.predict(QUESTION, CONTEXT, top_k=5)
    assert model.predict(QUESTION, CONTEXT, top_k=5, min_score=ranked[2]["score"]) == ranked[:3]
    assert model.predict(QUESTION, CONTEXT, min_score=ranked[0]["score"]) == ranked[0]


def test_if_none_reaches_it_the_answer_is_empty_but_keeps_its_score(model):
    best = model.predict(QUESTION, CONTEXT, heads=["arithmetic", "count"])
    empty = {"answer": "", "answers": [], "start": 0, "end": 0, "expression": None, "evidence": []}
    expected = best | empty | {"value": None, "scale": "", "text": "", "reason": "unsure"}
    for ask in (model.predict, DropPipeline(model, device="cpu")):
        assert ask(QUESTION, CONTEXT, heads=["arithmetic", "count"], min_score=1) == expected


def test_the_config_gives_the_default_which_a_call_overrides(model):
    strict, heads = model.with_options(min_score=1.0), ["arithmetic", "count"]
    assert strict.predict(QUESTION, CONTEXT, heads=heads)["reason"] == "unsure"
    assert strict.predict(QUESTION, CONTEXT, heads=heads, min_score=0)["reason"] is None
    assert strict.predict(QUESTION, CONTEXT, heads=heads, handle_impossible_answer=False)["reason"] is None
    assert model.predict(QUESTION, CONTEXT, heads=heads, handle_impossible_answer=False, min_score=1)["answers"] == []


@pytest.mark.parametrize("value", [-0.1, 50, float("nan"), "0.5", True])
def test_it_must_be_a_probability(model, value):
    with pytest.raises(InputError, match="min_score"):
        model.predict(QUESTION, CONTEXT, min_score=value)


def test_under_fitted_scores_doubt_between_spans_is_unsure_and_not_a_missing_answer():
    model = tiny_model(heads=["passage_span", "no_answer"], answer_selection="total", min_score=0.5)
    torch.nn.init.constant_(model.choices["passage_span"].bias, 1)
    assert model.predict(QUESTION, CONTEXT)["reason"] == "not_found"
    model.config.score_weights = {"answerable": {"odds_of_an_answer": 1.0}, "right": {"odds": 1.0}}
    assert model.predict(QUESTION, CONTEXT)["reason"] == "unsure"
    assert model.predict(QUESTION, CONTEXT, min_score=0)["answers"]
