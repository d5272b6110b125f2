"""Lists that are scored as a whole, and the choice between one span and several."""

import math
from collections import defaultdict

import pytest
import torch
from pairs import tiny_processor
from tiny import tiny_model

from drop_multispan import InputError
from drop_multispan.model.heads import whole_list
from drop_multispan.model.network.layers import NEVER
from drop_multispan.model.text.gold import Label

OPTIONS = {"heads": ["passage_span", "multi_span"], "whole_lists": True, "split_lists": True}
WORDS = ["team", "game", "team", "yard", "game"]


def eager_model(seed, **options):
    model = tiny_model(seed=seed, **OPTIONS | options)
    with torch.no_grad():
        model.heads["multi_span"].tags.output.weight.normal_(std=8)
        model.heads["multi_span"].tags.output.bias.zero_()
    return model


def every_set(scores, start=0):
    yield [], 1.0
    for first in range(start, len(scores)):
        for last in range(first, len(scores)):
            odds = math.exp(scores[first][0] + sum(row[1] for row in scores[first + 1 : last + 1]) + scores[last][2])
            for rest, more in every_set(scores, last + 1):
                yield [" ".join(WORDS[first : last + 1]), *rest], odds * more


def enumerated(model):
    """The odds of each single span's text, and those of each set of texts that two or more spans mark."""
    output = model(**model.processor("Who?", " ".join(WORDS)))
    singles, lists = defaultdict(float), defaultdict(float)
    for spans, odds in every_set(output.head_outputs["multi_span"]["scores"][0].tolist()):
        if len(spans) == 1:
            singles[spans[0]] += odds
        elif spans:
            lists[frozenset(spans)] += odds
    return singles, lists


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("answer", [["team", "game"], ["team game", "yard"], ["game team", "team", "game"]])
def test_a_lists_likelihood_is_its_share_of_all_sets_of_one_span_or_more(seed, answer):
    model = eager_model(seed)
    singles, lists = enumerated(model)
    output = model(**model.processor("Who?", " ".join(WORDS), answer))
    wanted = lists[frozenset(answer)] / (sum(singles.values()) + sum(lists.values()))
    assert output.log_likelihood.exp().item() == pytest.approx(wanted, rel=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_a_single_span_teaches_the_tagger_where_it_is(seed):
    model = eager_model(seed)
    singles, _ = enumerated(model)
    output = model(**model.processor("Who?", " ".join(WORDS), "game"))
    lesson = -output.loss - output.log_likelihood
    assert lesson.exp().item() == pytest.approx(singles["game"] / sum(singles.values()), rel=1e-3)


@pytest.mark.parametrize("seed", range(6))
def test_a_lists_score_is_the_chance_of_exactly_those_items(seed):
    model = eager_model(seed)
    singles, lists = enumerated(model)
    answers = model.predict("Who?", " ".join(WORDS), heads=["multi_span"], top_k=3)
    total = sum(singles.values()) + sum(lists.values())
    assert [answer["score"] for answer in answers] == pytest.approx(
        [lists[frozenset(answer["answers"])] / total for answer in answers], rel=1e-3
    )
    assert all(len(answer["answers"]) > 1 for answer in answers)


def test_no_item_runs_from_one_cell_into_the_next():
    model = eager_model(0, table_features=True)
    with torch.no_grad():
        model.heads["multi_span"].tags.output.weight.zero_()
        model.heads["multi_span"].tags.output.bias.copy_(torch.tensor([0, 3, 9, 0]))
    answer = model.predict("Who?", table=[["team game", "yard"], ["first", "field goal"]])
    assert answer["answers"] == ["team game", "yard", "first", "field goal"]


def test_a_list_that_reaches_the_limit_is_declined(monkeypatch):
    monkeypatch.setattr(whole_list, "MAX_MARKS", 3)
    model = eager_model(0)
    with torch.no_grad():
        model.heads["multi_span"].tags.output.bias.copy_(torch.tensor([0, 50, -50, 0]))
    answer = model.predict("Who?", "team game yard first field")
    assert (answer["answers"], answer["reason"]) == ([], "too_large")


def test_a_passage_of_one_word_has_no_list_and_finite_gradients():
    model = eager_model(0)
    output = model(**model.processor(["Who?", "Who?"], ["team", "team game"], [["team"], ["team", "game"]]))
    output.loss.backward()
    assert output.head_outputs["multi_span"]["several"][0] < NEVER / 2
    assert all(weight.grad.isfinite().all() for weight in model.parameters())
    assert model.predict("Who?", "team")["answers"] == ["team"]


@pytest.mark.parametrize(
    ("question", "span", "evidence", "heads"),
    [
        ("What did he buy?", "figs, pears and plums", [], {"multi_span"}),
        ("What did he buy?", "figs, pears, or plums", [], {"multi_span"}),
        ("Which firms were sued?", "Acme and Dunlop", [], {"multi_span"}),
        ("Who made the drill?", "Black and Decker", [], {"passage_span", "multi_span"}),
        ("Who made the drill?", "Black and Decker", ["Black and Decker"], {"passage_span"}),
        ("Where was it?", "Leeds, England", [], {"passage_span"}),
        ("When was it?", "between 1914 and 1918", [], {"passage_span"}),
        ("When was it?", "May 5, 2020 and later", [], {"passage_span"}),
        ("Why?", "he had missed the last train from the coast and was tired", [], {"passage_span"}),
    ],
)
@pytest.mark.parametrize("starts", [[], [7]])
def test_a_labelled_span_that_is_a_list_is_learned_as_one(question, span, evidence, heads, starts):
    processor = tiny_processor(**OPTIONS)
    (pair,) = processor.pairs([question], [f"We say {span}."])
    gold = processor.gold(pair, Label([span], starts, evidence=evidence))
    assert set(processor.derivations(pair, gold)) == heads


def test_the_plain_taggers_weights_carry_over():
    plain = tiny_model(heads=OPTIONS["heads"])
    whole = plain.with_options(whole_lists=True)
    assert torch.equal(whole.heads["multi_span"].tags.output.weight[:3], plain.heads["multi_span"].tags.output.weight)


@pytest.mark.parametrize("options", [{"heads": ["multi_span"], "whole_lists": True}, {"split_lists": True}])
def test_an_option_without_what_it_needs_is_refused(options):
    with pytest.raises(InputError, match="needs"):
        tiny_model(**options)
