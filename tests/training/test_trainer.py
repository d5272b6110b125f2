from dataclasses import replace

import numpy as np
import pytest
import torch
from runs import NO_DROPOUT
from tiny import tiny_model
from torch.utils.data import DataLoader
from transformers import AutoModel, Trainer, TrainingArguments

from drop_multispan import DropTrainer, DropTrainingArguments, Example, InputError, preprocess
from drop_multispan.model.heads.head_table import HEADS
from drop_multispan.training import evaluating
from drop_multispan.training.sampling import LengthSampler

QUIET = {"use_cpu": True, "disable_tqdm": True, "per_device_train_batch_size": 4, "learning_rate": 3e-3}


def arguments(folder, **changes):
    return DropTrainingArguments(folder, **QUIET | {"save_strategy": "no", "max_steps": 2} | changes)


def test_the_stock_trainer_trains_evaluates_and_predicts(questions, tmp_path):
    model = tiny_model(heads=list(HEADS), max_seq_length=128)
    rows = preprocess(questions[:10], model.processor)
    args = TrainingArguments(tmp_path, **QUIET, num_train_epochs=3, per_device_eval_batch_size=4, save_strategy="no")
    trainer = Trainer(model, args, model.processor.collate, rows, rows)
    before = trainer.evaluate()["eval_loss"]
    trainer.train()
    assert trainer.evaluate()["eval_loss"] < before - 0.3
    assert np.exp(trainer.predict(rows).predictions).sum(1) == pytest.approx([1] * 10, abs=1e-4)


def test_a_plain_loop_lowers_the_loss(questions):
    model = tiny_model().train()
    loader = DataLoader(preprocess(questions[:4], model.processor), 4, collate_fn=model.processor.collate)
    optimizer, losses = torch.optim.AdamW(model.parameters(), 3e-3), []
    for _ in range(8):
        for batch in loader:
            loss = model(**batch).loss
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
            losses.append(loss.item())
    assert losses[-1] < losses[0] - 0.5


def test_the_best_model_by_f1_is_loaded_at_the_end(questions, tmp_path, monkeypatch):
    scores = iter([10.0, 30.0, 20.0])
    monkeypatch.setattr(evaluating, "summarise", lambda *_: {"f1": next(scores)})
    each_step = {"eval_strategy": "steps", "eval_steps": 1, "save_strategy": "steps", "save_steps": 1}
    args = arguments(tmp_path, **each_step, max_steps=3, warmup_steps=0, load_best_model_at_end=True)
    trainer = DropTrainer(tiny_model(), args, questions, questions[:2])
    trainer.train()
    best, last = (AutoModel.from_pretrained(tmp_path / f"checkpoint-{step}").state_dict() for step in (2, 3))
    torch.testing.assert_close(trainer.model.state_dict(), best, rtol=0, atol=0)
    assert not torch.equal(best["chooser.0.weight"], last["chooser.0.weight"])


def test_evaluation_scores_what_predict_answers_and_counts_underivable_questions(questions, tmp_path):
    model = tiny_model()
    answers = model.predict([e.question for e in questions[:3]], [e.context for e in questions[:3]])
    examples = [replace(e, answers=[answer["answers"]]) for e, answer in zip(questions, answers, strict=False)]
    examples.append(replace(questions[3], answers=[["zebra"]]))
    trainer = DropTrainer(model, arguments(tmp_path), eval_dataset=examples)
    metrics = trainer.evaluate()
    assert (metrics["eval_exact_match"], metrics["eval_f1"]) == (75, 75)
    unlabelled = trainer.predict([replace(example, answers=[]) for example in questions[:3]])
    assert [item["answers"] for item in unlabelled.predictions.values()] == [item["answers"] for item in answers]
    assert "test_f1" not in unlabelled.metrics


def test_a_loss_that_is_not_finite_names_its_questions_and_leaves_the_weights(tmp_path):
    model = tiny_model()
    sign = model.processor.tokenizer.convert_tokens_to_ids("#")
    model.encoder.get_input_embeddings().weight.data[sign] = torch.nan
    examples = [Example(f"q{n}", "Who won?", f"Denver won {end}", [["Denver"]]) for n, end in enumerate(".#.!")]
    args = arguments(tmp_path, per_device_train_batch_size=2, gradient_accumulation_steps=2, warmup_steps=0)
    before = model.chooser[0].weight.clone()
    with pytest.raises(InputError, match=r"not finite at step 1, on the questions q1\."):
        DropTrainer(model, args, examples).train()
    assert torch.equal(model.chooser[0].weight, before)


def test_heads_can_have_their_own_learning_rate(questions, tmp_path):
    model, untouched = tiny_model(), tiny_model()
    DropTrainer(model, arguments(tmp_path, learning_rate=0, head_learning_rate=0.01), questions).train()
    torch.testing.assert_close(model.encoder.state_dict(), untouched.encoder.state_dict(), rtol=0, atol=0)
    assert not torch.equal(model.chooser[0].weight, untouched.chooser[0].weight)


@pytest.mark.parametrize(("given", "used"), [(None, 0), (0.2, 0.2)])
def test_attention_dropout_is_off_on_a_cpu_unless_it_is_set(questions, tmp_path, given, used):
    model = tiny_model(**NO_DROPOUT | {"attention_dropout": given})
    trainer = DropTrainer(model, arguments(tmp_path), questions)
    assert model.config.attention_dropout == given
    trainer.train()
    trainer.save_model()
    for built in (model, AutoModel.from_pretrained(tmp_path)):
        assert built.config.attention_dropout == built.encoder.encoder.layer[0].attention.self.dropout.p == used


def test_the_sampler_gives_each_question_once_in_batches_of_like_length():
    lengths = np.random.default_rng(0).integers(50, 500, 1205)
    sampler = LengthSampler(lengths, 12, seed=0)
    order = list(sampler)
    assert sorted(order) == list(range(1205))
    longest = lengths[order[:1200]].reshape(-1, 12).max(1)
    assert longest.mean() < 1.05 * lengths.mean()
    assert abs(np.corrcoef(longest[:50], range(50))[0, 1]) < 0.5
    assert list(sampler) == order
    sampler.set_epoch(1)
    assert list(sampler) != order
