import copy
import runpy
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from tiny import FAMILIES, tiny_encoder_config, tiny_model
from torch import nn
from transformers import AttentionInterface, AutoModel, TrainerCallback

from drop_multispan import DropTrainer, DropTrainingArguments
from drop_multispan.model.network import kernels
from drop_multispan.model.network.encoder import refresh_dropout, without_pooler
from drop_multispan.model.network.kernels import onednn_is_faster
from drop_multispan.model.network.precision import allow_half_precision


@pytest.fixture(autouse=True)
def always_onednn(monkeypatch):
    monkeypatch.setattr(kernels, "MIN_PRODUCTS", 0)
    monkeypatch.setattr(kernels, "onednn_is_faster", torch.backends.mkldnn.is_available)


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="this torch has no oneDNN")
@pytest.mark.parametrize(
    ("name", "avx512", "expected"), [("AMD EPYC", True, True), ("AMD EPYC", False, False), ("Intel Xeon", True, False)]
)
def test_onednn_takes_over_only_on_amd_with_avx512(name, avx512, expected, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"cpu_name": name, "avx512_f": avx512})
    assert onednn_is_faster.__wrapped__() is expected


def outputs_and_gradients(encoder, half):
    torch.manual_seed(0)
    ids, mask = torch.randint(4, 200, (3, 40)), torch.arange(40) < torch.tensor([[40], [23], [5]])
    with torch.autocast("cpu", enabled=half):
        hidden = encoder(input_ids=ids, attention_mask=mask.long())[0][mask].float()
    (hidden * torch.randn_like(hidden)).sum().backward()
    return hidden, torch.cat([weight.grad.flatten() for weight in encoder.parameters() if weight.grad is not None])


@pytest.mark.parametrize("half", [False, True])
@pytest.mark.parametrize("family", FAMILIES)
def test_outputs_and_gradients_are_those_of_the_stock_encoder(family, half):
    config = tiny_encoder_config(family)
    config.initializer_range = 0.2  # large enough for attention, and so its mask and scale, to matter
    config.update({name: 0.0 for name in vars(config) if "dropout" in name})
    torch.manual_seed(0)
    stock = AutoModel.from_config(config, **without_pooler(config)).train()
    allow_half_precision(stock)
    fast = copy.deepcopy(stock)
    with kernels.faster_layers(fast):
        assert list(fast.state_dict()) == list(stock.state_dict())
        results = outputs_and_gradients(fast, half)
    for ours, theirs in zip(results, outputs_and_gradients(stock, half), strict=True):
        assert (ours - theirs).norm() / theirs.norm() < (0.04 if half else 1e-5)


@pytest.mark.parametrize("family", FAMILIES)
def test_answering_in_bfloat16_gives_the_stock_vectors_and_follows_a_change_of_weights(family):
    config = tiny_encoder_config(family)
    config.initializer_range = 0.2
    torch.manual_seed(0)
    stock = AutoModel.from_config(config, **without_pooler(config)).eval()
    allow_half_precision(stock)
    fast = copy.deepcopy(stock)
    ids, mask = torch.randint(4, 200, (3, 40)), torch.arange(40) < torch.tensor([[40], [23], [5]])

    def vectors(encoder):
        with torch.no_grad(), torch.autocast("cpu"):
            return encoder(input_ids=ids, attention_mask=mask.long())[0][mask].float()

    with kernels.faster_layers(fast):
        for _ in range(2):
            assert (vectors(fast) - vectors(stock)).norm() / vectors(stock).norm() < 0.04
            for layer in (*fast.modules(), *stock.modules()):
                if isinstance(layer, nn.Linear):
                    layer.weight.data.neg_()
    assert not any(layer in kernels._PACKED for layer in fast.modules())


def test_a_torch_that_cannot_describe_the_processor_uses_its_own_kernels(monkeypatch):
    monkeypatch.delattr(torch.cpu, "get_capabilities")
    assert onednn_is_faster.__wrapped__() is False


def kernels_in(model):
    layers = {kernels.Linear, kernels.Dropout} & {type(module) for module in model.modules()}
    return layers, model.encoder.config._attn_implementation


@pytest.mark.parametrize("lora_rank", [None, 2])
def test_the_kernels_are_used_only_while_training_and_are_never_saved(questions, tmp_path, lora_rank):
    model, during = tiny_model(), []

    class FailOnSaving(TrainerCallback):
        def on_save(self, *args, **kwargs):
            during.append(kernels_in(model))
            raise ZeroDivisionError

    args = DropTrainingArguments(tmp_path, use_cpu=True, disable_tqdm=True, save_steps=1, lora_rank=lora_rank)
    trainer = DropTrainer(model, args, questions[:2], callbacks=[FailOnSaving()])
    assert kernels_in(model) == (set(), "sdpa")
    with pytest.raises(ZeroDivisionError):
        trainer.train()
    assert during == [({kernels.Linear, kernels.Dropout}, kernels.ATTENTION)]
    assert kernels_in(model) == (set(), "sdpa")
    assert kernels.ATTENTION not in (tmp_path / "checkpoint-1" / "config.json").read_text()


def test_predict_uses_the_kernels_until_the_last_of_two_calls_ends():
    model, during = tiny_model(), []
    entered, other_ended = threading.Event(), threading.Event()

    def hold_the_first_call(*args):
        if not entered.is_set():
            entered.set()
            assert other_ended.wait(60)
        during.append(kernels_in(model))

    model.encoder.register_forward_pre_hook(hold_the_first_call)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(model.predict, "Who won?", "The Owls won.")
        assert entered.wait(60)
        second = model.predict("Who won?", "The Owls won.")
        other_ended.set()
        assert first.result()["answers"] == second["answers"]
    assert during == [({kernels.Linear, kernels.Dropout}, kernels.ATTENTION)] * 2
    assert kernels_in(model) == (set(), "sdpa")


def test_importing_the_kernels_registers_nothing(monkeypatch):
    registered = []
    monkeypatch.setattr(AttentionInterface, "register", lambda name, function: registered.append(name))
    runpy.run_path(kernels.__file__, run_name=f"{kernels.__name__}_again")
    assert registered == []


@pytest.mark.parametrize("frozen", ["weight", "bias"])
def test_a_partly_frozen_layer_gets_its_other_gradient(frozen):
    fast, stock, rows = kernels.Linear(8, 5), nn.Linear(8, 5), torch.randn(8, 3).T
    stock.load_state_dict(fast.state_dict())
    for layer in (fast, stock):
        getattr(layer, frozen).requires_grad_(False)
        layer(rows).sum().backward()
    torch.testing.assert_close([fast.weight.grad, fast.bias.grad], [stock.weight.grad, stock.bias.grad])


@pytest.mark.parametrize("p", [0.1, 0.5, 0.9])
def test_dropout_drops_its_share_keeps_the_mean_and_follows_the_seed(p):
    layer, ones = kernels.Dropout(p), torch.ones(100_001, 5, requires_grad=True)
    torch.manual_seed(0)
    result = layer(ones)
    result.sum().backward()
    assert (result == 0).float().mean(0).tolist() == pytest.approx([p] * 5, abs=0.01)
    assert result.mean().item() == pytest.approx(1, abs=0.02)
    assert torch.equal(ones.grad, result)
    assert not torch.equal(layer(ones), result)
    torch.manual_seed(0)
    assert torch.equal(layer(ones), result)
    assert layer.eval()(ones) is ones


@pytest.mark.parametrize("family", FAMILIES)
def test_dropout_can_be_changed_in_a_built_encoder(family):
    model = tiny_model(family, attention_dropout=0.5, hidden_dropout=0).train()

    def varies():
        return not torch.equal(*(model.encoder(input_ids=torch.arange(4, 24)[None])[0] for _ in range(2)))

    assert varies()
    refresh_dropout(model.encoder, model.config.replace(attention_dropout=0))
    assert not varies()
