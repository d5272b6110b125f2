import copy
from dataclasses import replace

import pytest
import torch
from runs import CHECKPOINTING, NO_DROPOUT
from tiny import FAMILIES, tiny_model
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_map

from drop_multispan import DropTrainer, DropTrainingArguments, Example, generate
from drop_multispan.generator import KINDS
from drop_multispan.model import modeling_drop
from drop_multispan.model.heads.head_table import HEADS
from drop_multispan.model.network import encoder, precision

EVERY_HEAD = {"heads": list(HEADS), "max_seq_length": 128}
ONLY_A_SPAN = [Example("span", "Who won?", "Denver won the game.", [["Denver"]])]


@pytest.fixture(scope="module")
def varied():
    """For each head, a question that it can derive."""
    processor, chosen = tiny_model(**EVERY_HEAD).processor, {}
    examples = [*generate(150, kinds=KINDS), Example("overlap", "Who?", "New York beat York.", [["New York", "York"]])]
    sheet = "| Town | Weight |\n| --- | --- |\n| Leeds | 12 |\n| York | 7 |\n| Leeds | 9 |"
    examples.insert(0, Example("sheet", "What is the total weight for Leeds?", sheet, [["21"]]))
    for example in examples[::-1]:
        derivable = processor(example.question, example.context, example.answers[0])["labels"]["derivable"][0]
        for head, found in zip(HEADS, derivable, strict=True):
            if found:
                chosen.setdefault(head, example)
    assert chosen.keys() == HEADS.keys()
    return list(chosen.values())


def batch_of(model, examples):
    texts = [example.question for example in examples], [example.context for example in examples]
    return model.processor(*texts, [example.answers[0] for example in examples])


def gradients(model, batch, dtype=None):
    model.zero_grad()
    with torch.autocast("cpu", dtype, enabled=dtype is not None):
        loss = model(**batch).loss
    loss.backward()
    return loss.item(), torch.cat([weight.grad.flatten() for weight in model.parameters()])


@pytest.mark.parametrize("family", FAMILIES)
def test_half_precision_with_checkpointing_stays_near_float32_and_reaches_every_weight(family, varied):
    model = tiny_model(family, **EVERY_HEAD, **NO_DROPOUT).train()
    batches = batch_of(model, varied[:: 1 if family in ("bert", "deberta") else 3]), batch_of(model, ONLY_A_SPAN)
    exact = [gradients(model, batch) for batch in batches]
    getattr(model, f"{CHECKPOINTING}_enable")()
    assert getattr(model.encoder, f"is_{CHECKPOINTING}")
    for dtype in (torch.bfloat16, torch.float16):
        for batch, (loss, gradient) in zip(batches, exact, strict=True):
            half_loss, half_gradient = gradients(model, batch, dtype)
            assert half_loss == pytest.approx(loss, rel=0.02)
            assert 0 < (half_gradient - gradient).norm() < 0.2 * gradient.norm()


def trained(model, examples, folder, **changes):
    settings = {"optim": "sgd", "learning_rate": 0.1, "max_grad_norm": 0, "warmup_steps": 0, "max_steps": 2}
    settings |= {"use_cpu": True, "save_strategy": "no", "disable_tqdm": True, "per_device_train_batch_size": 4}
    model = copy.deepcopy(model)
    DropTrainer(model, DropTrainingArguments(folder, **settings | changes), examples).train()
    return torch.cat([weight.flatten() for weight in model.parameters()])


@pytest.mark.parametrize(
    ("changes", "tolerance"),
    [
        ({"per_device_train_batch_size": 1, "gradient_accumulation_steps": 4}, 1e-3),
        ({CHECKPOINTING: True}, 1e-3),
        ({"bf16": True}, 0.2),
    ],
    ids=["accumulation", "checkpointing", "bfloat16"],
)
def test_ways_to_save_memory_give_the_same_update(varied, tmp_path, changes, tolerance):
    model, examples = tiny_model("deberta-v3", **EVERY_HEAD, **NO_DROPOUT), (varied * 2)[:8]
    initial, plain = torch.cat([weight.flatten() for weight in model.parameters()]), trained(model, examples, tmp_path)
    assert (trained(model, examples, tmp_path, **changes) - plain).norm() < tolerance * (plain - initial).norm()


def test_many_windows_keep_few_activations_and_give_the_same_gradient(varied, monkeypatch):
    model = tiny_model(heads=list(HEADS), max_seq_length=64, max_train_windows=12, **NO_DROPOUT).train()
    batch = batch_of(model, [replace(example, context=example.context * 20) for example in varied[:2]])
    assert batch["input_ids"].shape[1] >= 11

    def kept_and_gradient():
        sizes = []
        with torch.autograd.graph.saved_tensors_hooks(lambda t: (sizes.append(t.numel()), t)[1], lambda t: t):
            model(**batch)
        return sum(sizes), gradients(model, batch)[1]

    whole = kept_and_gradient()
    monkeypatch.setattr(encoder, "KEPT_TOKENS_PER_QUESTION", 160)
    monkeypatch.setattr(encoder, "KEPT_TOKENS_AT_LEAST", 0)
    parts = kept_and_gradient()
    assert parts[0] < whole[0] / 2
    torch.testing.assert_close(parts[1], whole[1], rtol=1e-3, atol=1e-5)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_cpu_skips_padding_and_gives_the_same_gradient(family, varied, monkeypatch):
    model, encoded = tiny_model(family, hints=True, **EVERY_HEAD, **NO_DROPOUT).train(), []
    model.encoder.register_forward_hook(lambda module, inputs, output: encoded.append(output[0].shape[:2].numel()))
    batch = batch_of(model, [*ONLY_A_SPAN, *varied[:3], *ONLY_A_SPAN])
    trimmed = gradients(model, batch)
    monkeypatch.setattr(encoder, "PADDING_WORTH_A_CALL", {})
    padded = gradients(model, batch)
    assert sum(encoded[:-1]) < 0.8 * encoded[-1]
    torch.testing.assert_close(trimmed, padded, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("options", [{}, {"whole_lists": True, "count_items": True}])
def test_the_heads_and_the_loss_never_read_the_device(varied, monkeypatch, options):
    """A tensor on the meta device has no values, so any attempt to read one raises an error."""
    model = tiny_model(**EVERY_HEAD, **options).train()
    batch = tree_map(lambda tensor: tensor.to("meta"), batch_of(model, varied))
    tokens = torch.empty(*batch["features"]["places"].shape, 32, device="meta", requires_grad=True)
    monkeypatch.setattr(modeling_drop, "encode", lambda *_: (tokens, tokens[:, :1]))
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: torch.enable_grad())  # it refuses the meta device
    model.to("meta")(**batch).loss.backward()
    assert tokens.grad is not None


class Reads(TorchFunctionMode):
    count = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        self.count += function.__name__ in ("item", "tolist", "numpy", "nonzero", "__bool__", "__int__", "__float__")
        return function(*args, **(kwargs or {}))


def test_reads_of_the_device_do_not_grow_with_the_batch(varied, monkeypatch):
    monkeypatch.setattr(encoder, "PADDING_WORTH_A_CALL", {})  # as on a GPU
    model, counts = tiny_model(**EVERY_HEAD).train(), []
    longest = max(varied, key=lambda example: len(example.context))
    for batch in (batch_of(model, [longest]), batch_of(model, varied)):
        with Reads() as reads:
            model(**batch).loss.backward()
        counts.append(reads.count)
    assert 0 < counts[0] == counts[1] <= 2  # which windows are real, and whether any is padded


@pytest.mark.parametrize(
    ("has_bfloat16", "asked", "used"), [(True, "auto", "bf16"), (False, "auto", "no"), (True, "float32", "no")]
)
def test_precision_follows_the_hardware_unless_it_is_set(has_bfloat16, asked, used, tmp_path, monkeypatch):
    monkeypatch.setattr(precision, "MIN_WIDTH", 0)
    capabilities = {**torch.cpu.get_capabilities(), "avx512_bf16": has_bfloat16}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    trainer = DropTrainer(tiny_model(precision=asked), DropTrainingArguments(tmp_path, use_cpu=True))
    assert trainer.accelerator.mixed_precision == used
