import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import transformers
from accelerate.commands.config.config_args import load_config_from_file
from runs import CHECKPOINTING, NO_DROPOUT, exit_codes, free_port, logged, start_two, weights, write_drop
from safetensors.torch import save_file
from stand_in_hub import TOKEN, StandInHub, serving
from tiny import save_tiny_encoder, tiny_tokenizer

from drop_multispan import Example, Run, parse_arguments
from drop_multispan.model.config.library_versions import release_of
from drop_multispan.model.heads.head_table import HEADS

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_torchrun_with_two_processes_gives_the_weights_and_scores_of_one(flags, tmp_path):
    # Plain gradient descent, because Adam would hide a gradient of the wrong scale. Eight steps span two epochs.
    same = NO_DROPOUT | {"heads": list(HEADS), "optim": "sgd", "learning_rate": 0.05, "max_steps": 8}
    same |= {"max_seq_length": 128, "max_grad_norm": 0}
    alone = Run(parse_arguments(flags(**same, output_dir=tmp_path / "one")))
    initial = {name: weight.clone() for name, weight in alone.model.state_dict().items()}
    alone.all_steps()

    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc_per_node", "2", "--rdzv_backend", "c10d"]
    launcher += ["--rdzv_endpoint", "127.0.0.1:0", "--local_addr", "127.0.0.1", EXAMPLES / "run_drop.py"]
    halves = flags(**same, per_device_train_batch_size=1, gradient_accumulation_steps=2, **{CHECKPOINTING: True})
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "HF_DATASETS_CACHE": str(tmp_path / "cache")}
    result = subprocess.run([*launcher, *halves], env=environment, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr

    torch.testing.assert_close(weights(tmp_path / "out"), weights(tmp_path / "one"), rtol=0, atol=1e-4)
    assert max((initial[name] - weight).abs().max() for name, weight in weights(tmp_path / "out").items()) > 0.01
    one, two = (json.loads((tmp_path / name / "eval_results.json").read_text()) for name in ("one", "out"))
    for key in ("eval_f1", "eval_exact_match", "eval_loss"):  # over seven questions
        assert two[key] == pytest.approx(one[key], abs=1e-3)
    assert len((tmp_path / "out" / "eval_predictions.jsonl").read_text().splitlines()) == 7
    assert result.stdout.lower().count("f1") == 1


def test_accelerate_launches_two_processes_of_which_one_pushes(flags, tmp_path):
    port = free_port()
    launcher = [sys.executable, "-m", "accelerate.commands.launch", "--num_processes", "2"]
    launcher += ["--config_file", EXAMPLES / "accelerate" / "several_gpus.yaml", "--main_process_port", str(port)]
    command = flags(push_to_hub=True, hub_model_id="run", max_steps=1, save_strategy="steps", save_steps=1)
    hub = StandInHub()
    with serving(hub) as hub.url:
        environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "HF_HOME": str(tmp_path / "home")}
        environment |= {"HF_ENDPOINT": hub.url, "HF_TOKEN": TOKEN, "HF_HUB_DISABLE_XET": "1"}
        result = subprocess.run(
            [*launcher, EXAMPLES / "run_drop.py", *command], env=environment, capture_output=True, timeout=600
        )
    assert result.returncode == 0, result.stderr.decode()
    assert (tmp_path / "out" / "checkpoint-1" / "rng_state_1.pth").exists()  # the second process's
    messages = [message for message, _ in hub.repos["owner/run"].commits.values()]
    assert messages == ["initial commit", "Training in progress, step 1", "End of training"]


def test_one_process_alone_preprocesses_and_writes(flags, tmp_path):
    command = flags(overwrite_cache=True, save_strategy="steps", save_steps=1, max_eval_samples=1)
    assert exit_codes(*start_two(command, tmp_path / "log")) == [0, 0]
    assert [logged(tmp_path / log, "preprocess") for log in ("log", "log1")] == [["24"], []]
    first, second = (
        {Path(path).name for path in logged(tmp_path / log, "write") if str(tmp_path / "out") in path}
        for log in ("log", "log1")
    )
    assert {"config.json", "eval_results.json", "predictions.json"} <= first
    assert second <= {"rng_state_1.pth"}


@pytest.mark.skipif(
    release_of(transformers.__version__) < [5, 27],
    reason="Trainer 5.13 cannot load an optimiser into several processes on a CPU",
)
def test_two_killed_processes_resume_in_a_later_epoch(flags, tmp_path):
    longer = {"per_device_train_batch_size": 4, "max_steps": 6, "save_strategy": "steps", "save_steps": 4}
    assert exit_codes(*start_two(flags(**longer, output_dir=tmp_path / "unbroken"), tmp_path / "log")) == [0, 0]
    killed = exit_codes(*start_two(flags(**longer), tmp_path / "killed", ("step", "5")))
    assert killed[0] and -signal.SIGKILL in killed
    assert exit_codes(*start_two(flags(**longer), tmp_path / "resumed")) == [0, 0]
    assert logged(tmp_path / "resumed", "step") == ["5", "6"]
    torch.testing.assert_close(weights(tmp_path / "out"), weights(tmp_path / "unbroken"), rtol=0, atol=0)


def test_a_loss_that_is_not_finite_in_one_process_stops_both(flags, tmp_path):
    encoder = Path(save_tiny_encoder(tmp_path / "encoder"))
    broken = {name: weight.clone() for name, weight in weights(encoder).items()}
    broken["embeddings.word_embeddings.weight"][tiny_tokenizer().convert_tokens_to_ids("#")] = torch.nan
    save_file(broken, encoder / "model.safetensors")
    examples = [Example(name, "Who won?", f"Denver won {sign}", [["Denver"]]) for name, sign in ("a.", "b#")]
    file = write_drop(tmp_path / "train.json", examples)
    command = flags(model_name_or_path=encoder, train_file=file, per_device_train_batch_size=1)
    assert exit_codes(*start_two(command, tmp_path / "log")) == [1, 1]
    for log in ("log", "log1"):
        assert "not finite at step 1, on the questions b." in logged(tmp_path / log, "error")[0]


@pytest.mark.parametrize(
    ("name", "kind", "machines"),
    [("one_gpu", "NO", 1), ("several_gpus", "MULTI_GPU", 1), ("several_machines", "MULTI_GPU", 2)],
)
def test_accelerate_reads_the_shipped_configs(name, kind, machines):
    config = load_config_from_file(str(EXAMPLES / "accelerate" / f"{name}.yaml"))
    assert (config.distributed_type, config.num_machines) == (kind, machines)
