import pytest
import torch
from tiny import tiny_model

from drop_multispan import DropTrainer, DropTrainingArguments, Example
from drop_multispan.cpu.int8 import Int8Matrix


def error(rows, weight):
    """Of each row's product, as a share of the exact one."""
    left, right = torch.zeros(len(rows), 1), torch.zeros(len(weight), 1)
    exact = rows.double() @ weight.double().T
    return (Int8Matrix(weight).multiply(rows, left, right) - exact).norm(dim=1) / exact.norm(dim=1)


@pytest.fixture
def rows():
    torch.manual_seed(0)
    return torch.randn(40, 256)


def test_a_small_row_is_as_exact_as_a_large_one(rows):
    assert error(rows * torch.logspace(-12, 6, len(rows))[:, None], torch.randn(64, 256)).max() < 0.03


def test_a_few_huge_columns_do_not_drown_the_others(rows):
    weight = torch.randn(64, 256)
    rows[:, [7, 200]], weight[:, [7, 200]] = 1000, 0
    assert error(rows, weight).max() < 0.03


def test_the_largest_values_do_not_overflow(rows):
    assert error(rows.sign(), torch.ones(64, 256).tril(150)).median() < 0.03


def test_rows_of_padding_give_the_exact_term_alone(rows):
    rows[3], left, right = 0, torch.randn(40, 2), torch.randn(64, 2)
    torch.testing.assert_close(Int8Matrix(torch.randn(64, 256)).multiply(rows, left, right)[3], right @ left[3])


@pytest.mark.parametrize("family", ["bert", "deberta"])
def test_training_follows_float32_and_leaves_a_low_rank_update(family, tmp_path):
    name, updates = "encoder.encoder.layer.0.intermediate.dense.weight", []
    for in_int8 in (False, True):
        model = tiny_model(family, hidden_dropout=0, head_dropout=0)
        before = model.state_dict()[name].clone()
        options = {"lora_rank": 2, "lora_int8": in_int8, "learning_rate": 1e-2, "max_steps": 6, "save_steps": 3}
        args = DropTrainingArguments(str(tmp_path / str(in_int8)), use_cpu=True, disable_tqdm=True, **options)
        DropTrainer(model, args, [Example("a", "Who won?", "The Owls won by 24 to 20.", [["Owls"]])]).train()
        updates.append(model.state_dict()[name] - before)
    assert 0 < (updates[1] - updates[0]).norm() < 0.2 * updates[0].norm()
    assert torch.linalg.matrix_rank(updates[1], rtol=1e-3) == 2
