"""Training, mixed precision and answering on CUDA, with random encoders and generated questions."""

import math
import os

import datasets
import pytest
import torch
from runs import CHECKPOINTING, NO_DROPOUT
from tiny import EVERYTHING, FAMILIES, tiny_model
from transformers import AutoModel, pipeline

from drop_multispan import DropTrainer, DropTrainingArguments, generate
from drop_multispan.generator import KINDS

DEVICE = os.environ.get("DROP_MULTISPAN_TEST_DEVICE", "cuda")  # "cpu" tries the tests themselves
EVERY_HEAD = EVERYTHING | {"max_seq_length": 128}

lacks_device = DEVICE == "cuda" and not torch.cuda.is_available()
pytestmark = [pytest.mark.gpu, pytest.mark.skipif(lacks_device, reason="needs a CUDA device")]


@pytest.fixture(scope="module")
def examples():
    return generate(24, kinds=KINDS)


def texts(examples):
    return [example.question for example in examples], [example.context for example in examples]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_loss_and_its_gradient_are_those_of_the_cpu(family, examples):
    model, results = tiny_model(family, **EVERY_HEAD, **NO_DROPOUT).train(), []
    batch = model.processor(*texts(examples), [example.answers[0] for example in examples])
    for device in ("cpu", DEVICE):
        model.zero_grad()
        loss = model.to(device)(**batch.to(device)).loss
        loss.backward()
        results.append((loss.item(), torch.cat([weight.grad.flatten() for weight in model.parameters()]).cpu()))
    torch.testing.assert_close(*results, rtol=1e-2, atol=1e-3)


@pytest.mark.parametrize("precision", ["float32", "bfloat16", "float16"])
@pytest.mark.parametrize("family", ["bert", "deberta", "deberta-v3", "modernbert"])
def test_training_with_accumulation_and_checkpointing_lowers_the_loss(
    family, precision, examples, tmp_path, monkeypatch
):
    if precision == "bfloat16" and DEVICE == "cuda" and not torch.cuda.is_bf16_supported():
        pytest.skip("this GPU has no bfloat16")
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    settings = {"max_steps": 20, "learning_rate": 3e-3, "save_strategy": "no", "per_device_train_batch_size": 2}
    args = DropTrainingArguments(tmp_path, **settings, gradient_accumulation_steps=2, **{CHECKPOINTING: True})
    trainer = DropTrainer(tiny_model(family, precision=precision, **EVERY_HEAD), args, examples, examples)
    before = trainer.evaluate()["eval_loss"]
    assert math.isfinite(trainer.train().training_loss)
    assert trainer.model.device.type == DEVICE
    assert trainer.evaluate()["eval_loss"] < before


@pytest.mark.parametrize("precision", ["float32", "float16"])
def test_the_pipeline_answers_as_on_the_cpu(precision, examples, tmp_path):
    model = tiny_model(precision=precision, **EVERY_HEAD)
    model.save_pretrained(tmp_path)
    questions, contexts = texts(examples[:6])
    expected = model.predict(questions, contexts, precision="float32")
    answerer = pipeline("drop-qa", model=str(tmp_path), device=DEVICE, trust_remote_code=True)
    assert answerer.model.device.type == DEVICE
    for answer, reference in zip(answerer(question=questions, context=contexts), expected, strict=True):
        assert answer["head_scores"] == pytest.approx(reference["head_scores"], abs=0.01)
        assert answer["score"] == pytest.approx(reference["score"], rel=0.05)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
def test_device_map_auto_answers_as_on_the_cpu(dtype, examples, tmp_path):
    model = tiny_model(**EVERY_HEAD)
    model.save_pretrained(tmp_path)
    placed = AutoModel.from_pretrained(tmp_path, device_map="auto", dtype=dtype)
    assert {weight.device.type for weight in placed.parameters()} == {DEVICE}
    for answer, reference in zip(*(each.predict(*texts(examples[:6])) for each in (placed, model)), strict=True):
        assert answer["head_scores"] == pytest.approx(reference["head_scores"], abs=0.01)
