"""Yes or no from what the text says."""

import pytest
from pairs import tiny_pair, tiny_processor
from tiny import sharpened, tiny_model

from drop_multispan.model.english.outline import sentence_tokens
from drop_multispan.model.text.gold import Label

SENTENCES = ["The team had no goal", "The game was first", "The field was long"]
CONTEXT = ". ".join(SENTENCES) + "."


def by_sentence(model, verdict):
    """The chance that each sentence decides, and gives this verdict, summed token by token."""
    (pair,) = model.processor.pairs(["Was it?"], [CONTEXT])
    chances = model(**model.processor("Was it?", CONTEXT)).head_outputs["statement"]["verdicts"][0].exp()
    totals = [0.0] * len(SENTENCES)
    for token, start in enumerate(pair.passage.starts, len(pair.question)):
        totals[CONTEXT[:start].count(".")] += chances[token, ["no", "yes"].index(verdict)].item()
    return totals


@pytest.mark.parametrize("verdict", ["yes", "no"])
def test_the_likelihood_sums_over_the_deciding_sentence_or_over_all(verdict):
    model = sharpened(tiny_model(heads=["statement"]))
    labels = [Label([verdict], evidence=["was first"]), Label([verdict])]
    found = model(**model.processor(["Was it?"] * 2, [CONTEXT] * 2, labels)).log_likelihood.exp()
    wanted = by_sentence(model, verdict)
    assert found.tolist() == pytest.approx([wanted[1], sum(wanted)], rel=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_each_verdict_has_its_chance_and_its_weightiest_sentence(seed):
    model = sharpened(tiny_model(seed=seed, heads=["statement"]))
    answers = model.predict("Was it?", CONTEXT, top_k=2)
    assert answers[0]["score"] >= answers[1]["score"] == pytest.approx(1 - answers[0]["score"], abs=1e-4)
    for answer in answers:
        chances = by_sentence(model, answer["answer"])
        assert (answer["type"], answer["score"]) == ("statement", pytest.approx(sum(chances), rel=1e-4))
        assert [item["text"] for item in answer["evidence"]] == [SENTENCES[chances.index(max(chances))]]


def test_a_deciding_row_is_shown_as_its_cells():
    model = tiny_model(heads=["statement"], table_features=True)
    evidence = model.predict("Was it?", table=[["team", "goal"], ["first", "long"]])["evidence"]
    assert [(item["text"], item["source"]) for item in evidence] in (
        [("team", "table"), ("goal", "table")],
        [("first", "table"), ("long", "table")],
    )


@pytest.mark.parametrize(
    ("question", "label", "heads"),
    [
        ("Are dogs allowed?", Label(["no"]), {"statement"}),
        ("Were there more dogs than cats?", Label(["no"]), {"statement", "yes_no"}),
        ("Were there more dogs than cats?", Label(["no"], formula="2 > 12"), {"yes_no"}),
        ("Were there more dogs than cats?", Label(["no"], evidence=["no dogs"]), {"statement"}),
    ],
)
def test_a_verdict_is_never_a_span_and_a_comparison_only_where_one_is_asked_for(question, label, heads):
    processor = tiny_processor(heads=["passage_span", "yes_no", "statement"])
    (pair,) = processor.pairs([question], ["We allow no dogs. There were 2 dogs and 12 cats."])
    assert set(processor.derivations(pair, processor.gold(pair, label))) == heads


@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_a_line_of_a_form_is_a_sentence_but_a_broken_line_runs_on(family):
    passage = tiny_pair("Was it?", "Paid: yes\nSent by the\nOwls club, who\nsigned it. Thanks", family).passage
    found = [passage.string[slice(*passage.characters_of(*tokens))] for tokens in sentence_tokens(passage)]
    assert found == ["Paid: yes", "Sent by the\nOwls club, who\nsigned it", "Thanks"]
