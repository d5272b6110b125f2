"""What the rows of speed.py have in common: samples of the questions, baselines and clocks."""

import argparse
import random
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import torch
from inputs import read_questions
from transformers import TrainerCallback

from drop_multispan.data.example import Example
from drop_multispan.model import modeling_drop
from drop_multispan.model.modeling_drop import DropModel
from drop_multispan.model.network.encoder import encode, token_budget
from drop_multispan.model.network.precision import autocast
from drop_multispan.training.arguments import DropTrainingArguments
from drop_multispan.training.trainer import DropTrainer

ANSWERED = 240  # questions, at `--size 1`
WARM_UP_STEPS = 3


class Result(NamedTuple):
    work: str
    baseline: str
    measured: str
    ratio: float

    def __str__(self) -> str:
        cells = self.work, self.baseline, self.measured, f"{self.ratio:.3g}"
        return f"| {' | '.join(cells)} |"


class Timer:
    """A subclass has a method for each of its parts of the table, which yields `Result`s."""

    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.args, self.folder, self.device = args, folder, torch.device(args.device)
        self.examples = read_questions(args)

    def now(self) -> float:
        if self.device.type != "cpu":
            torch.accelerator.synchronize()
        return time.process_time() if self.args.process_time else time.perf_counter()

    def _bare_reading(self, encoder: Any, model: DropModel, examples: Sequence[Example]) -> Callable[[], None]:
        """The encoder's work on the model's windows, which are made ready beforehand."""
        processor, windows = model.processor, []
        for pair in processor.pairs(*texts(examples)):
            batch = processor.collate([processor.row(pair)])
            names = [name for name in batch if name != "features"]
            for n, mask in enumerate(batch["attention_mask"][0]):
                windows.append({name: batch[name][0, n, mask > 0].tolist() for name in names})
        windows.sort(key=lambda window: -len(window["input_ids"]))
        batches = []
        while windows:
            count = max(token_budget(self.device) // len(windows[0]["input_ids"]), 1)
            batches.append(processor.tokenizer.pad(windows[:count], return_tensors="pt").to(self.device))
            del windows[:count]

        def read() -> None:
            with torch.no_grad(), autocast(self.device, model.config):
                for batch in batches:
                    encoder.eval()(**batch)

        return read

    def _time_training(self, model: DropModel, rows: Any, batch: int) -> "Stopwatch":
        """One pass over the rows, after a warm-up."""
        args = DropTrainingArguments(
            self.folder / "run",
            per_device_train_batch_size=batch,
            max_steps=WARM_UP_STEPS,
            use_cpu=self.device.type == "cpu",
            save_strategy="no",
            disable_tqdm=True,
        )
        trainer = DropTrainer(model, args, rows)
        with redirect_stdout(sys.stderr):
            trainer.train()
            args.max_steps = len(rows) // batch
            trainer.add_callback(watch := Stopwatch(self.now))
            with patch.object(modeling_drop, "encode", watch.encode):
                trainer.train()
        return watch

    def _fastest(self, *works: Callable[[], Any]) -> list[float]:
        """The best time of each, taking turns so that a disturbance is unlikely to hit one alone."""
        best = [float("inf")] * len(works)
        for _ in range(self.args.repeats):
            for n, work in enumerate(works):
                started = self.now()
                work()
                best[n] = min(best[n], self.now() - started)
        return best

    def _sample(self, count: int) -> list[Example]:
        """Random passages, each with its questions."""
        passages = [list(group) for _, group in groupby(self.examples, lambda example: example.passage)]
        random.Random(0).shuffle(passages)
        return [example for passage in passages for example in passage][: max(count, 1)]

    def _sized(self, count: int) -> int:
        return max(round(count * self.args.size), 1)

    @staticmethod
    def _spread(items: Sequence, count: int, size: Callable) -> list:
        """Items at evenly spaced quantiles of size."""
        ordered = sorted(items, key=size)
        return [ordered[(2 * n + 1) * len(ordered) // (2 * count)] for n in range(count)]


class Stopwatch(TrainerCallback):
    """Times whole steps, and within them all that comes before the encoder or between its two passes."""

    def __init__(self, now: Callable[[], float]) -> None:
        self.now, self.whole, self.outside = now, 0.0, 0.0

    def on_epoch_begin(self, *args: Any, **kwargs: Any) -> None:
        self.started = self.left = self.now()

    def on_step_end(self, *args: Any, **kwargs: Any) -> None:
        self.left = self.now()
        self.whole = self.left - self.started

    def _enter(self, *args: Any) -> None:
        self.outside += self.now() - self.left

    def encode(self, *args: Any) -> tuple[torch.Tensor, torch.Tensor]:
        self._enter()
        tokens, openings = encode(*args)
        tokens.register_hook(self._enter)
        self.left = self.now()
        return tokens, openings


def texts(examples: Sequence[Example]) -> tuple[list[str], list[str]]:
    return [example.question for example in examples], [example.context for example in examples]


def rate(questions: int, seconds: float) -> str:
    return f"{questions / seconds:,.1f} questions/s"
