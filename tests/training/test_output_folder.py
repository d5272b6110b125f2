"""No finished model is lost to a failed save or to a second run."""

import json
from contextlib import contextmanager
from pathlib import Path

import pytest
import torch
from runs import exit_codes, logged, start, weights

from drop_multispan import DropModel, InputError, Run, parse_arguments
from drop_multispan.cli import main
from drop_multispan.training.output_folder import explaining_full_disk

resource = pytest.importorskip("resource")


@contextmanager
def files_of_at_most(size):
    """As `ulimit -f`: a write past this size fails, as one on a full disk does."""
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != "unfinished_run.json"}


def test_a_failed_save_leaves_the_old_model_whole(flags, tmp_path):
    out = tmp_path / "out"
    Run(parse_arguments(flags(heads=["passage_span"]))).all_steps()
    before = contents(out)
    second = Run(parse_arguments(flags(heads=["passage_span", "count"], overwrite_output_dir=True)))
    with files_of_at_most(len(before["model.safetensors"])), pytest.raises(InputError, match="Cannot write"):
        second.train()
    assert contents(out) == before
    assert DropModel.from_pretrained(out).config.heads == ["passage_span"]


def test_a_save_keeps_the_owners_requirements_and_removes_old_shards(flags, tmp_path):
    out, run = tmp_path / "out", Run(parse_arguments(flags()))
    run.model.save_pretrained(out, max_shard_size="100KB")
    assert list(out.glob("model-*.safetensors"))
    (out / "requirements.txt").write_text("mine\n")
    run.trainer.save_model()
    assert [path.name for path in out.glob("model*.safetensors*")] == ["model.safetensors"]
    assert "mine" in (out / "requirements.txt").read_text()


def test_a_second_run_is_refused_while_the_first_lives(flags, tmp_path):
    first = Run(parse_arguments(flags()))
    first.train()
    second = flags(learning_rate=0.5, overwrite_output_dir=True)
    assert exit_codes(start(second, tmp_path / "early.log")) == [1]
    assert "Another run is training into" in logged(tmp_path / "early.log", "error")[0]
    torch.testing.assert_close(weights(tmp_path / "out"), first.model.state_dict(), rtol=0, atol=0)
    first.finish()
    assert exit_codes(start(second, tmp_path / "late.log")) == [0]


def test_a_full_disk_in_saving_a_checkpoint_gives_one_message_and_the_run_can_go_on(flags, tmp_path):
    command = flags(save_strategy="steps", save_steps=1)
    run = Run(parse_arguments(command))
    room_for_weights_alone = run.model.num_parameters() * 6
    with files_of_at_most(room_for_weights_alone), pytest.raises(InputError, match="Make room"):
        run.train()
    assert (tmp_path / "out" / "checkpoint-1" / "model.safetensors").exists()
    Run(parse_arguments(command)).all_steps()
    assert json.loads((tmp_path / "out" / "trainer_state.json").read_text())["global_step"] == 2


@pytest.mark.parametrize("command", ["train", "preprocess"])
def test_a_full_disk_in_caching_gives_one_message(flags, files, capsys, command):
    given = (
        flags() if command == "train" else [files["train_file"], "--model_name_or_path", files["model_name_or_path"]]
    )
    with files_of_at_most(10_000), pytest.raises(SystemExit) as stop:
        main([command, *given])
    assert stop.value.code == 2
    assert "error: Cannot write: File too large" in capsys.readouterr().err


def test_other_errors_are_not_taken_for_a_full_disk(tmp_path):
    with pytest.raises(FileNotFoundError), explaining_full_disk():
        Path(tmp_path, "absent").read_text()
