"""Each recipe of the paper and of the newer encoders trains for two steps on a tiny encoder of its family."""

import json
from functools import cache

import pytest
import yaml
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tiny import save_tiny_encoder
from tiny_ner import save_tiny_ner

from drop_multispan import Run, parse_arguments
from drop_multispan.model.heads import multi_span as head_multi_span
from drop_multispan.training.recipes import FOLDER, built_in, load_recipe

FAMILY = {"deberta-v3-base": "deberta-v3", "deberta-v3-large": "deberta-v3", "roberta-base": "roberta"}
FAMILY |= {"modernbert-base": "modernbert", "gpu": "bert"}
RECIPES = [*(name for name in built_in() if name.startswith("paper-")), *FAMILY]

GAME = "P and Q scored in the first half, for Marks&#160;&amp; Co. It was their 121st game, of 0.1 and 0.2 hours."
QUESTIONS = {
    "noisy list": ("Who scored?", ["P", "Q", "first"]),
    "span": ("For whom?", ["Marks & Co"]),
    "ordinal": ("How many came before?", ["120"]),
    "decimals": ("How many hours in all?", ["0.3"]),
    "count": ("How many games more?", ["4"]),
}
LONG = "the team won the game. " * 90 + "Zed"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A function from a recipe, and more flags, to its trained run."""
    folder = tmp_path_factory.mktemp("recipes")
    rows = [{"id": key, "question": q, "context": GAME, "answer": answer} for key, (q, answer) in QUESTIONS.items()]
    (folder / "data.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    shared = ["--train_file", str(folder / "data.jsonl"), "--validation_file", str(folder / "data.jsonl")]
    shared += ["--ner_model", save_tiny_ner(folder / "ner"), "--max_steps", "2", "--use_cpu"]
    shared += ["--save_strategy", "no", "--load_best_model_at_end", "false"]  # saving takes longer than training
    shared += ["--pretrain_questions", "0", "--mix_questions", "0"]
    encoder = cache(lambda family: save_tiny_encoder(folder / family, family))

    @cache
    def train(recipe, *flags):
        places = ["--model_name_or_path", encoder(FAMILY.get(recipe, "bert"))]
        places += ["--output_dir", str(tmp_path_factory.mktemp(recipe))]
        run = Run(parse_arguments([recipe, *shared, *places, *flags]))
        run.trainer.train()
        return run

    return train


def supervised(run):
    """For each question that the run trained on, the heads that it supervised."""
    heads = run.model.config.heads
    return {
        row["id"]: [head for head, found in zip(heads, row["labels"]["derivable"], strict=True) if found]
        for row in run.trainer.train_dataset
    }


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe_trains_and_states_only_what_differs_from_its_base(trained, recipe):
    own = yaml.safe_load((FOLDER / f"{recipe}.yaml").read_text())
    base = load_recipe(own.pop("extends")) if "extends" in own else {}
    assert [key for key in own if key in base and base[key] == own[key]] == []
    state = trained(recipe).trainer.state
    assert state.global_step == 2 and any("eval_f1" in entry for entry in state.log_history)


@pytest.mark.parametrize(
    "recipe, encoder, expected",
    [
        ("paper-base", "bert-base-uncased", (12, 1e-5, 20)),
        ("paper-large", "bert-large-uncased-whole-word-masking", (3, 5e-6, 5)),
        ("paper-large-squad", "whole-word-masking-finetuned-squad", (3, 5e-6, 5)),
        ("paper-large-no-single-span", "whole-word-masking-finetuned-squad", (2, 5e-6, 7)),
    ],
)
def test_the_papers_models_have_its_encoder_batch_rate_and_epochs(trained, recipe, encoder, expected):
    trainer = trained(recipe).trainer
    rate = trainer.optimizer.param_groups[0]["lr"]
    assert (trainer.args.train_batch_size, rate, trainer.args.num_train_epochs) == expected
    assert load_recipe(recipe)["model_name_or_path"].endswith(encoder)


def test_ner_cleaning_changes_training_answers_only_and_its_ablation_none(trained):
    base, ablated = trained("paper-base"), trained("paper-no-ner")
    assert base.splits.train[0].answers == [["P", "Q"]]
    assert base.splits.validation[0].answers == ablated.splits.train[0].answers == [["P", "Q", "first"]]
    assert [len(run.trainer.train_dataset[0]["labels"]["multi_span"]["starts"]) for run in (base, ablated)] == [2, 3]
    assert json.loads((base.folder / "cleaned_answers.jsonl").read_text())["removed"][0]["span"] == "first"
    assert not (ablated.folder / "cleaned_answers.jsonl").exists()


def test_without_preprocessing_entities_ordinals_and_decimals_are_lost(trained):
    assert list(supervised(trained("paper-base"))) == list(QUESTIONS)
    assert list(supervised(trained("paper-no-preprocessing"))) == ["noisy list", "count"]


@pytest.mark.parametrize(
    "recipe, for_list, for_span",
    [
        ("paper-base", ["multi_span"], ["passage_span", "multi_span"]),
        ("paper-no-single-span", ["multi_span"], ["multi_span"]),
        ("paper-large-no-single-span", ["multi_span"], ["multi_span"]),
        ("paper-no-multi-span", ["passage_span"], ["passage_span"]),
    ],
)
def test_the_heads_that_remain_learn_the_spans(trained, recipe, for_list, for_span):
    heads = supervised(trained(recipe))
    assert (heads["noisy list"], heads["span"]) == (for_list, for_span)


@pytest.mark.parametrize("recipe, expected", [("paper-base", False), ("paper-greedy", True)])
def test_only_the_greedy_ablation_tags_greedily(trained, monkeypatch, recipe, expected):
    model, calls, greedy = trained(recipe).model, [], head_multi_span.greedy
    monkeypatch.setattr(head_multi_span, "greedy", lambda *arguments: (calls.append(1), greedy(*arguments))[1])
    model.predict("Who scored?", GAME, heads=["multi_span"])
    assert bool(calls) == expected


@pytest.mark.parametrize(
    "recipe, windows, found",
    [("paper-base", 1, False), ("roberta-base", 2, True), ("deberta-v3-base", 1, True), ("modernbert-base", 1, True)],
)
def test_a_long_passage_is_cut_or_read_in_windows_or_in_one_pass(trained, recipe, windows, found):
    batch = trained(recipe).model.processor("Who?", LONG, "Zed")
    assert (batch["input_ids"].shape[1], batch["labels"]["derivable"].any()) == (windows, found)


def test_tensorboard_gets_the_loss_and_the_scores(trained):
    run = trained("cpu-paper", "--report_to", "tensorboard", "--logging_steps", "1")
    results = run.evaluate()
    logged = [EventAccumulator(str(file)).Reload() for file in run.folder.rglob("events.out.tfevents.*")]
    scalars = {tag: events.Scalars(tag) for events in logged for tag in events.Tags()["scalars"]}
    assert [event.step for event in scalars["train/loss"]] == [1, 2]
    assert scalars["eval/f1"][-1].value == pytest.approx(results["eval_f1"])
