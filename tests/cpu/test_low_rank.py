import pytest
import torch
from peft import LoraConfig, get_peft_model
from peft.tuners import lora
from torch import nn

from drop_multispan.cpu.low_rank import faster_adapters


def adapted(**options):
    torch.manual_seed(0)
    config = LoraConfig(r=4, lora_alpha=12, target_modules=["0", "2"], init_lora_weights=False, **options)
    return get_peft_model(nn.Sequential(nn.Linear(16, 24), nn.GELU(), nn.Linear(24, 8, bias=False)), config)


def output_and_gradients(network, half):
    torch.manual_seed(1)
    rows = torch.randn(3, 5, 16, requires_grad=True)
    with torch.autocast("cpu", enabled=half):
        output = network(rows).float()
    trained = [rows, *(weight for weight in network.parameters() if weight.requires_grad)]
    return [output, *torch.autograd.grad((output * torch.randn_like(output)).sum(), trained)]


def test_outputs_and_gradients_are_those_of_pefts_own_layer():
    network = adapted()
    wanted, stock = output_and_gradients(network, half=False), output_and_gradients(network, half=True)
    with faster_adapters(network):
        found = output_and_gradients(network, half=True)
    assert all((ours - theirs).norm() < 0.02 * theirs.norm() for ours, theirs in zip(found, wanted, strict=True))
    assert not torch.equal(found[0], stock[0])
    assert type(network.base_model.model[0]) is lora.Linear


def test_in_int8_they_are_close_while_training_and_exact_otherwise():
    network = adapted().train()
    wanted = output_and_gradients(network, half=False)
    with faster_adapters(network, in_int8=True):
        found, answering = (output_and_gradients(network.train(mode), half=False) for mode in (True, False))
    assert all(0 < (ours - theirs).norm() < 0.02 * theirs.norm() for ours, theirs in zip(found, wanted, strict=True))
    assert all(map(torch.equal, answering, wanted))


@pytest.mark.parametrize("options", [{"lora_dropout": 0.5}, {"use_dora": True}, {"bias": "all"}])
def test_other_kinds_of_adapter_are_left_to_peft(options):
    network = adapted(**options).base_model.model[0]
    wanted = output_and_gradients(network, half=True)
    with faster_adapters(network):
        assert all(map(torch.equal, output_and_gradients(network, half=True), wanted))
