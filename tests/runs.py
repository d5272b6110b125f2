"""Small training runs, here or in processes of their own."""

import json
import multiprocessing
import os
import signal
import socket
import sys
from pathlib import Path

import datasets
import torch
from safetensors.torch import load_file
from transformers import TrainerCallback, TrainingArguments

from drop_multispan import Run, parse_arguments
from drop_multispan.data.preprocessing import deriving as preprocessing

# transformers has renamed this flag, and the methods that go with it.
_IS_RENAMED = hasattr(TrainingArguments, "activation_checkpointing")
CHECKPOINTING = "activation_checkpointing" if _IS_RENAMED else "gradient_checkpointing"
NO_DROPOUT = {"head_dropout": 0, "hidden_dropout": 0, "attention_dropout": 0}
WRITING = os.O_WRONLY | os.O_RDWR


def as_flags(**values):
    flags = []
    for name, value in values.items():
        if value is not None:
            flags += [f"--{name}", *map(str, value if isinstance(value, list) else [value])]
    return flags


def write_drop(path, examples):
    passages = {}
    for example in examples:
        answer = {"spans": example.answers[0], "number": "", "date": dict.fromkeys(("day", "month", "year"), "")}
        if example.type == "number":
            answer |= {"spans": [], "number": example.answers[0][0]}
        passages.setdefault(example.context, []).append(
            {"query_id": example.id, "question": example.question, "answer": answer}
        )
    content = {str(n): {"passage": text, "qa_pairs": pairs} for n, (text, pairs) in enumerate(passages.items())}
    Path(path).write_text(json.dumps(content))
    return str(path)


def weights(folder):
    return load_file(Path(folder) / "model.safetensors")


def start(flags, log, kill_at=None, environment=None):
    """Start a run in a new process. They are forked from one that has imported the package, which saves seconds."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["drop_multispan.training.run", "transformers.models.bert.modeling_bert"])
    cache = str(datasets.config.HF_DATASETS_CACHE)
    process = context.Process(target=_run, args=(flags, str(log), kill_at, environment or {}, cache), daemon=True)
    process.start()
    return process


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def start_two(flags, log, kill_at=None):
    """Start the two processes of one run, as a launcher would. The second writes its log to `log` with a 1 added."""
    port = free_port()
    shared = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2"}
    shared["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
    return [
        start(flags, f"{log}{rank or ''}", kill_at, shared | {"RANK": str(rank), "LOCAL_RANK": str(rank)})
        for rank in range(2)
    ]


def exit_codes(*processes):
    for process in processes:
        process.join(300)
        process.kill()
    return [process.exitcode for process in processes]


def logged(log, event):
    lines = [line.split(" ", 1) for line in Path(log).read_text().splitlines()]
    return [detail for name, detail in lines if name == event]


def _run(flags, log, kill_at, environment, cache):
    """Logs each step, preprocessing, error and write. `kill_at` is an event and the end of its detail."""
    os.environ.update(environment)
    datasets.config.HF_DATASETS_CACHE = Path(cache)
    torch.set_num_threads(1)
    descriptor = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND)

    def note(event, detail):
        if kill_at and event == kill_at[0] and str(detail).endswith(kill_at[1]):
            os.kill(os.getpid(), signal.SIGKILL)
        os.write(descriptor, f"{event} {detail}\n".encode())

    def audit(event, args):
        if event == "open" and args[2] & WRITING:
            note("write", args[0])
        elif event == "os.rename":
            note("write", args[1])
        elif event == "os.remove":
            note("remove", args[0])

    class Steps(TrainerCallback):
        def on_step_end(self, args, state, control, **kwargs):
            note("step", state.global_step)

    def rows(examples, *args, original=preprocessing._rows):
        note("preprocess", len(examples))
        return original(examples, *args)

    preprocessing._rows = rows
    sys.addaudithook(audit)
    try:
        run = Run(parse_arguments(flags))
        run.trainer.add_callback(Steps())
        run.all_steps()
    except Exception as error:
        note("error", repr(error))
        raise
