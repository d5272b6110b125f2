import json
import shutil
import signal

import pytest
import torch
from runs import exit_codes, logged, start, weights

from drop_multispan import InputError, Run, parse_arguments
from drop_multispan.training.resuming import MARKER

# Six steps make an epoch. The rate is constant, so that a step too many would show.
LONGER = {"max_steps": 10, "save_strategy": "steps", "save_steps": 2, "lr_scheduler_type": "constant"}


def run(flags):
    Run(parse_arguments(flags)).all_steps()


def interrupt(flags):
    """Train and save, and stop before the run is finished."""
    Run(parse_arguments(flags)).train()


def steps_trained(flags):
    again = Run(parse_arguments(flags))
    steps = []

    def note_step(model, *_):
        if model.training:
            steps.append(again.trainer.state.global_step + 1)

    again.model.register_forward_hook(note_step)
    again.train()
    return steps


def test_a_run_killed_again_and_again_ends_with_the_weights_of_an_unbroken_one(flags, tmp_path):
    changes = {"save_total_limit": 1, "max_eval_samples": 1}
    moments = [
        (("write", "checkpoint-2/config.json"), [1, 2]),  # in the first save
        (("write", "checkpoint-4/trainer_state.json"), [1, 2, 3, 4]),  # at the very end of a save
        (("remove", "optimizer.pt"), []),  # while that broken checkpoint is cleared away
        (("step", "7"), [3, 4, 5, 6]),  # just after an epoch
        (("remove", "optimizer.pt"), [7, 8]),  # while an old checkpoint is deleted
        (("write", "out/config.json"), [9, 10]),  # in saving the finished model
        (("write", "eval_results.json"), []),
        (None, []),
    ]
    for n, (moment, steps) in enumerate(moments):
        log = tmp_path / f"log-{n}"
        assert exit_codes(start(flags(**LONGER, **changes), log, moment)) == [-signal.SIGKILL if moment else 0], moment
        assert list(map(int, logged(log, "step"))) == steps, moment
    unbroken = flags(**LONGER | {"save_strategy": "no"}, **changes, output_dir=tmp_path / "unbroken")
    assert exit_codes(start(unbroken, tmp_path / "log")) == [0]
    torch.testing.assert_close(weights(tmp_path / "out"), weights(tmp_path / "unbroken"), rtol=0, atol=0)
    assert not (tmp_path / "out" / MARKER).exists()


@pytest.mark.parametrize(("name", "order"), [("model.safetensors", "random"), ("trainer_state.json", "sequential")])
def test_a_checkpoint_with_a_file_cut_short_gives_way_to_the_one_before(flags, tmp_path, name, order):
    command = flags(save_strategy="steps", save_steps=1, train_sampling_strategy=order, gradient_accumulation_steps=2)
    interrupt(command)
    expected, file = weights(tmp_path / "out"), tmp_path / "out" / "checkpoint-2" / name
    expected = {key: value.clone() for key, value in expected.items()}
    file.write_bytes(file.read_bytes()[:100])
    assert steps_trained(command) == [2, 2]  # the two batches of the second step
    torch.testing.assert_close(weights(tmp_path / "out"), expected, rtol=0, atol=0)


def test_a_finished_model_is_replaced_only_when_asked(flags, tmp_path):
    command, file = flags(save_strategy="steps", save_steps=1), tmp_path / "out" / "model.safetensors"
    run(command)
    before = file.read_bytes()
    with pytest.raises(InputError, match="finished model"):
        run(command)
    assert file.read_bytes() == before
    assert steps_trained([*command, "--overwrite_output_dir", "--seed", "1"]) == [1, 2]
    assert file.read_bytes() != before


@pytest.mark.parametrize(
    ("change", "named"), [({"learning_rate": 0.5}, "learning_rate"), ({"max_train_samples": 9}, "data")]
)
def test_another_command_neither_resumes_nor_overwrites_an_unfinished_run(flags, tmp_path, change, named):
    interrupt(flags())
    before = (tmp_path / "out" / "model.safetensors").read_bytes()
    with pytest.raises(InputError, match=f"another run.*{named}"):
        run(flags(**change))
    assert (tmp_path / "out" / "model.safetensors").read_bytes() == before


def test_checkpoints_of_another_program_are_left_alone(flags, tmp_path):
    (foreign := tmp_path / "out" / "checkpoint-500").mkdir(parents=True)
    with pytest.raises(InputError, match="another run"):
        run(flags())
    assert foreign.exists()


def test_a_named_checkpoint_is_resumed(flags, tmp_path):
    run(flags(save_strategy="steps", save_steps=1))
    kept = shutil.move(tmp_path / "out" / "checkpoint-1", tmp_path / "kept")
    assert steps_trained(flags(resume_from_checkpoint=kept, output_dir=tmp_path / "second")) == [2]
    assert json.loads((tmp_path / "second" / "trainer_state.json").read_text())["global_step"] == 2


@pytest.mark.parametrize(("limit", "left"), [(None, []), (5, ["checkpoint-1", "checkpoint-2"])])
def test_checkpoints_that_are_not_kept_go_when_a_resumed_run_ends(flags, tmp_path, limit, left):
    command = flags(save_strategy="steps", save_steps=1, keep_checkpoints=False, save_total_limit=limit)
    interrupt(command)
    assert (tmp_path / "out" / "checkpoint-2").exists()
    run(command)
    assert sorted(path.name for path in (tmp_path / "out").glob("checkpoint-*")) == left
