"""Whatever `Trainer` takes is honoured or refused, and never ignored."""

from dataclasses import replace

import pytest
import torch
from datasets import Dataset
from tiny import tiny_model
from transformers import Trainer, TrainerCallback, TrainingArguments

from drop_multispan import DropTrainer, DropTrainingArguments, Example, InputError, Run, parse_arguments, preprocess
from drop_multispan.training import evaluating
from drop_multispan.training.checks import PRIVATE_HOOKS
from drop_multispan.training.publishing import PublishingTrainer

USUAL = {"use_cpu": True, "disable_tqdm": True, "save_strategy": "no", "max_steps": 2, "warmup_steps": 0}


def arguments(folder, **changes):
    return DropTrainingArguments(folder, **USUAL | {"per_device_train_batch_size": 4} | changes)


def watch_encoder(model):
    """For each call of the encoder, whether it was under autocast."""
    calls = []
    model.encoder.register_forward_hook(lambda *_: calls.append(torch.is_autocast_enabled("cpu")))
    return calls


def test_compute_metrics_gets_the_answers_and_can_choose_the_best_model(questions, tmp_path):
    def compute_metrics(results):
        answers, accepted = results
        assert accepted == [example.answers for example in questions[:3]]
        return {"confidence": sum(answer["score"] for answer in answers)}

    best = {"eval_strategy": "steps", "eval_steps": 2, "metric_for_best_model": "confidence"}
    args = arguments(tmp_path, **best)
    trainer = DropTrainer(tiny_model(), args, questions, questions[:3], compute_metrics=compute_metrics)
    trainer.train()
    metrics = trainer.evaluate()
    expected = sum(answer["score"] for answer in trainer.evaluated.predictions.values())
    assert metrics["eval_confidence"] == trainer.state.best_metric == expected
    assert "eval_f1" in metrics


@pytest.mark.parametrize("lora_rank", [None, 2])
def test_model_init_starts_each_training_afresh(questions, tmp_path, lora_rank):
    args = arguments(tmp_path, lora_rank=lora_rank)
    trainer = DropTrainer(model_init=lambda: tiny_model(), args=args, train_dataset=questions)
    trainer.train()
    first = trainer.model
    trainer.train()
    assert trainer.model is not first
    assert first.state_dict().keys() == tiny_model().state_dict().keys()
    torch.testing.assert_close(trainer.model.state_dict(), first.state_dict(), rtol=0, atol=0)
    assert not torch.equal(first.chooser[0].weight, tiny_model().chooser[0].weight)


def test_a_second_training_with_lora_moves_the_encoder_again(questions, tmp_path):
    trainer = DropTrainer(tiny_model(), arguments(tmp_path, lora_rank=2), questions)
    trainer.train()
    once = trainer.model.encoder.encoder.layer[0].output.dense.weight.clone()
    trainer.train()
    assert not torch.equal(trainer.model.encoder.encoder.layer[0].output.dense.weight, once)


def test_several_sets_are_scored_together_or_by_name(questions, tmp_path):
    trainer = DropTrainer(tiny_model(), arguments(tmp_path), eval_dataset={"a": questions[:2], "b": questions[2:5]})
    both = trainer.evaluate()
    assert (both["eval_a_questions"], both["eval_b_questions"], both["eval_questions"]) == (2, 3, 5)
    assert trainer.evaluate("b")["eval_loss"] == both["eval_b_loss"]


def test_two_questions_with_one_id_are_each_scored(questions, tmp_path):
    model = tiny_model(heads=["passage_span"])
    examples = [Example("same", "Who won?", name, [[name]]) for name in ("Denver", "Boston")]
    trainer = DropTrainer(model, arguments(tmp_path))
    assert trainer.evaluate(examples)["eval_exact_match"] == 100
    assert list(trainer.predict(examples).predictions) == ["same", "same#2"]


@pytest.mark.parametrize(("metric", "exact_match"), [(None, 0), ("drop", 100), ("drop", 100), ("strict", 0)])
def test_the_metric_can_be_chosen(questions, tmp_path, metric, exact_match):
    model = tiny_model(heads=["count"])
    with torch.no_grad():
        for layer in model.heads.modules():
            if isinstance(layer, torch.nn.Linear) and layer.out_features == model.config.max_count + 1:
                layer.bias[4] = 100
    example = replace(questions[0], answers=[["-4"]], type="number", formula="")
    trainer = DropTrainer(model, arguments(tmp_path, metric=metric))
    assert trainer.evaluate([example])["eval_exact_match"] == exact_match


def test_full_eval_answers_in_half_precision_on_the_device(questions, tmp_path):
    model = tiny_model()
    under_autocast = watch_encoder(model)
    trainer = DropTrainer(model, arguments(tmp_path, bf16_full_eval=True))
    trainer.evaluate(questions[:2])
    assert under_autocast == [True]
    assert trainer.place_model_on_device


def test_prediction_loss_only_scores_nothing(questions, tmp_path):
    metrics = DropTrainer(tiny_model(), arguments(tmp_path, prediction_loss_only=True)).evaluate(questions[:2])
    assert "eval_loss" in metrics and "eval_f1" not in metrics


def test_a_stream_of_rows_trains_and_a_stream_of_questions_is_refused(questions, tmp_path):
    model = tiny_model()
    rows = preprocess(questions, model.processor).to_iterable_dataset()
    trainer = DropTrainer(model, arguments(tmp_path), rows)
    assert trainer.train().global_step == 2
    stream = Dataset.from_list([{"question": "Who?", "context": "Ann won.", "answer": "Ann"}]).to_iterable_dataset()
    with pytest.raises(InputError, match="IterableDataset"):
        DropTrainer(model, arguments(tmp_path), stream)
    with pytest.raises(InputError, match="IterableDataset"):
        trainer.evaluate(stream)


@pytest.mark.parametrize("name", ["label_smoothing_factor", "batch_eval_metrics"])
def test_a_flag_that_cannot_apply_is_refused(tmp_path, name):
    with pytest.raises(InputError, match=name):
        DropTrainer(tiny_model(), arguments(tmp_path, **{name: 0.1}))


@pytest.mark.parametrize("name", ["compute_loss_func", "preprocess_logits_for_metrics"])
def test_a_part_that_cannot_apply_is_refused(tmp_path, name):
    with pytest.raises(InputError, match=name):
        DropTrainer(tiny_model(), arguments(tmp_path), **{name: lambda *_: 0})


@pytest.mark.parametrize(("name", "flag"), [("FSDP", {"fsdp": "full_shard"}), ("DeepSpeed", {"deepspeed": "ds.json"})])
def test_sharding_is_refused_from_a_flag_and_from_a_launcher(flags, tmp_path, monkeypatch, name, flag):
    with pytest.raises(InputError, match=f"{name} is not supported"):
        parse_arguments(flags(**flag))
    stock = TrainingArguments(tmp_path, use_cpu=True)
    monkeypatch.setenv(f"ACCELERATE_USE_{name.upper()}", "true")
    with pytest.raises(InputError, match=f"{name} is not supported"):
        DropTrainer(tiny_model(), stock)


def test_several_gpus_without_a_launcher_keep_the_batch_and_the_precision(questions, tmp_path, caplog):
    model, args = tiny_model(precision="bfloat16"), arguments(tmp_path, max_steps=1)
    args._n_gpu = 2  # as transformers sets it on such a machine
    under_autocast = watch_encoder(model)
    trainer = DropTrainer(model, args, questions)
    trainer.train()
    assert trainer.state.train_batch_size == 4
    assert under_autocast and all(under_autocast)
    assert "torchrun --nproc_per_node 2" in caplog.text


def test_the_callers_arguments_are_left_as_they_were(questions, tmp_path):
    class Fail(TrainerCallback):
        def on_step_end(self, *args, **kwargs):
            raise ZeroDivisionError

    args = arguments(tmp_path)
    before = args.to_dict()
    trainer = DropTrainer(tiny_model(precision="bfloat16"), args, questions, callbacks=[Fail()])
    assert trainer.args is args and args.to_dict() == before
    with pytest.raises(ZeroDivisionError):
        trainer.train()
    assert args.to_dict() == before


def test_every_private_method_that_is_overridden_is_listed():
    ours = {name for kind in (DropTrainer, PublishingTrainer, evaluating.EvaluatingTrainer) for name in vars(kind)}
    overridden = {name for name in ours & set(vars(Trainer)) if name.startswith("_") and not name.endswith("__")}
    assert overridden == set(PRIVATE_HOOKS)


def test_a_missing_private_hook_stops_a_run_before_it_touches_its_checkpoints(flags, tmp_path, monkeypatch):
    (checkpoint := tmp_path / "out" / "checkpoint-1").mkdir(parents=True)
    monkeypatch.delattr(Trainer, "_save_rng_state")
    with pytest.raises(InputError, match="has no _save_rng_state"):
        Run(parse_arguments(flags(overwrite_output_dir=True))).all_steps()
    assert checkpoint.exists()
