import json
import runpy
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt
from tiny import tiny_model

from drop_multispan import DropModel, DropTrainer, DropTrainingArguments, Run, generate, parse_arguments
from drop_multispan.hub.card import CardFacts, Provenance, answer_examples, render_card
from drop_multispan.model.heads.head_table import HEADS
from drop_multispan.training.card_facts import describe_data
from drop_multispan.training.evaluating import Evaluated
from drop_multispan.training.splits import Part, Splits


@pytest.fixture(scope="module")
def finished(tiny_run, tmp_path_factory):
    """The output folder of a run on a user's own file."""
    folder = tmp_path_factory.mktemp("private-place")
    rows = [
        {"question": "Who signed?", "context": f"Zanzibar signed in {1900 + n}.", "answer": "Zanzibar"}
        for n in range(8)
    ]
    (folder / "deals.json").write_text(json.dumps(rows))
    data = ["--train_file", str(folder / "deals.json"), "--validation_share", "0.25", "--license", "mit"]
    run = Run(parse_arguments(tiny_run(folder / "out", *data)))
    run.trainer.provenance.notes.append("Before that, 100 generated questions")
    run.all_steps()
    return folder / "out"


def test_the_card_has_the_runs_scores_data_and_settings(finished):
    card, scores = ModelCard.load(finished / "README.md"), json.loads((finished / "eval_results.json").read_text())
    data = card.data
    assert (data.pipeline_tag, data.library_name, data.license) == ("question-answering", "transformers", "mit")
    measured = {result.metric_type: result.metric_value for result in data.eval_results}
    assert measured == {name: round(scores[f"eval_{name}"], 2) for name in ("exact_match", "f1")}
    assert f"| type: span | 2 | {scores['eval_exact_match']:.2f} | {scores['eval_f1']:.2f} |" in card.text
    assert "- 6 questions from deals.json\n- Before that, 100 generated questions\n" in card.text
    assert "| steps | 2 |" in card.text
    assert "Hardware: CPU" in card.text


def test_the_card_has_neither_paths_nor_the_users_passages(finished):
    for name in ("README.md", "card.json", "config.json", "tokenizer_config.json"):
        text = (finished / name).read_text()
        assert "Zanzibar" not in text
        assert finished.parents[1].name not in text


def test_widget_examples_carry_the_models_own_answers(finished):
    model, widget = DropModel.from_pretrained(finished), ModelCard.load(finished / "README.md").data.widget
    assert len(widget) == sum(bool(example["answer"]) for example in answer_examples(model)) > 0
    for example in widget:
        answer = model.predict(example["text"], example["context"])
        assert example["output"] == {"answer": answer["answer"], "score": pytest.approx(answer["score"], abs=1e-4)}


def test_a_declined_example_is_left_out_of_the_widget(finished):
    facts = CardFacts.load(finished)
    examples = [facts.examples[0] | {"answer": answer} for answer in ("", "4")]
    widget = ModelCard(render_card(replace(facts, examples=examples))).data.widget
    assert [example["output"]["answer"] for example in widget] == ["4"]


def test_every_head_has_an_example_even_under_tight_limits():
    assert len(answer_examples(tiny_model(heads=list(HEADS), max_seq_length=16, max_passage_chars=50))) == len(HEADS)


def test_the_card_names_hub_datasets_and_says_when_data_is_generated(finished, tiny_run, tmp_path):
    def card(flags, generated):
        splits = Splits(
            train_parts=[Part("", generate(3))], validation_parts=[Part("", generate(2))], generated=generated
        )
        data = describe_data(parse_arguments(tiny_run(tmp_path, *flags)), splits)
        return ModelCard(render_card(replace(CardFacts.load(finished), data=data, base_model="owner/encoder")))

    real, generated = card(["--dataset_name", "EleutherAI/drop"], False), card([], True)
    assert (real.data.datasets, real.data.base_model) == (["EleutherAI/drop"], "owner/encoder")
    assert real.data.eval_results[0].dataset_type == "EleutherAI/drop"
    assert "generated" not in real.text
    assert "training questions are generated" in generated.text
    assert "tells nothing about DROP" in generated.text
    assert generated.data.datasets is None


def test_a_users_text_stays_text(finished):
    text = "<img src=x> [a](b) *c* _d_ `e` | {{ f }} &amp;\n---\n# g"
    scores = {"questions_a|b": 1, "exact_match_a|b": 0, "f1_a|b": 0, "exact_match": 0, "f1": 0}
    facts = replace(CardFacts.load(finished), name="<b>", data=Provenance(text, text, [text]), scores=scores)
    card = ModelCard(render_card(facts))
    assert card.data.eval_results[0].dataset_name == text
    page = MarkdownIt().enable("table").render(card.text)
    assert page.count("&lt;img src=x&gt; [a](b) *c* _d_ `e` | {{ f }} &amp;amp; --- # g") == 3
    assert "<h1>&lt;b&gt;</h1>" in page
    assert "<td>type: a|b</td>" in page


def test_an_expression_is_shown_only_if_it_says_more_than_the_answer(finished):
    facts = CardFacts.load(finished)
    examples = [facts.examples[0] | {"answer": "47", "expression": expression} for expression in ("47", "94 / 2")]
    text = render_card(replace(facts, examples=examples))
    assert "| 47 = 94 / 2 |" in text
    assert "47 = 47" not in text


def test_the_script_writes_the_same_card_or_one_for_unpublished_weights(finished, tmp_path, monkeypatch):
    def write(*flags):
        monkeypatch.setattr(sys, "argv", ["write_card.py", str(finished), "--output", str(tmp_path / "c.md"), *flags])
        runpy.run_path(str(Path(__file__).parents[2] / "examples" / "write_card.py"), run_name="__main__")
        return (tmp_path / "c.md").read_text()

    assert write() == (finished / "README.md").read_text()
    card = write("--unpublished", "--command", "make quickstart", "--trained_on", "Contracts of 1900")
    assert all(part in card for part in ("weights are not published", "    make quickstart\n", "- Contracts of 1900"))


def test_a_card_follows_its_weights_and_is_dropped_when_they_change(finished, tmp_path):
    model = DropModel.from_pretrained(finished)
    model.train().predict("Who?", "Ann.")
    model.to(torch.bfloat16).save_pretrained(tmp_path)
    assert (tmp_path / "README.md").read_text() == (finished / "README.md").read_text()
    with torch.no_grad():
        model.chooser[0].weight += 0.1
    model.save_pretrained(tmp_path)
    card = ModelCard.load(tmp_path / "README.md")
    assert card.data.pipeline_tag == "question-answering"
    assert not card.data.eval_results


def test_other_weights_take_the_scores_off_a_card_and_leave_its_words(finished, tmp_path, hub):
    scored = DropModel.from_pretrained(finished)
    scored.card += "\nThe owner's words.\n"
    assert ModelCard(scored.card).data.eval_results
    scored.save_pretrained(tmp_path / "m", push_to_hub=True)
    for seed in (1, 2):
        tiny_model(seed=seed).save_pretrained(tmp_path / "m", push_to_hub=True)
    for text in ((tmp_path / "m/README.md").read_text(), hub.repos["owner/m"].files()["README.md"].decode()):
        card = ModelCard(text)
        assert not card.data.eval_results and card.data.license == ModelCard(scored.card).data.license
        assert text.count("The weights have been replaced") == 1 and text.endswith("The owner's words.\n")


@pytest.mark.parametrize(("best", "expected"), [(True, 90), (False, None)])
def test_the_scores_are_those_of_the_saved_weights(tmp_path, best, expected):
    class Scripted(DropTrainer):
        def _evaluate_set(self, source, prefix):
            f1 = {1: 90, 2: 10}.get(self.state.global_step, 0)
            return Evaluated(source, {}), {"eval_f1": f1, "eval_exact_match": 0, "eval_questions": 1}

    steps = {"eval_strategy": "steps", "eval_steps": 1, "save_steps": 1, "load_best_model_at_end": True} if best else {}
    args = DropTrainingArguments(str(tmp_path), max_steps=2, use_cpu=True, report_to="none", **steps)
    trainer = Scripted(tiny_model(), args, generate(12, seed=0), generate(1, seed=1))
    trainer.evaluate()
    trainer.train()
    trainer.create_model_card(tags="finance", dataset_tags="owner/deals")
    trainer.save_model()
    data = ModelCard.load(tmp_path / "README.md").data
    assert (data.eval_results[1].metric_value if data.eval_results else None) == expected
    assert (data.tags, data.datasets) == (["drop-multispan", "finance"], ["owner/deals"])
