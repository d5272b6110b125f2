"""The rows of speed.py that need a trained model."""

import argparse
import json
import math
import os
import random
import subprocess
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from inputs import PEER
from timing import ANSWERED, Result, Timer, rate, texts

from drop_multispan import Answer, load
from drop_multispan.data.example import Example
from drop_multispan.data.preprocessing.deriving import preprocess
from drop_multispan.evaluation.scores import summarise
from drop_multispan.model.modeling_drop import DropModel
from drop_multispan.model.network.passage_cache import cache_of
from drop_multispan.training.sampling import QUESTIONS_PER_SHARED_PASSAGE, passages_of

SHARED_LAYERS = 4
SHARED_STEPS = 12  # at `--size 1`
ONE_PASS = """
import sys, torch
from transformers import AutoModel, AutoTokenizer

name, question, context = sys.argv[1:]
tokens = AutoTokenizer.from_pretrained(name)(question, context, truncation=True, return_tensors="pt")
with torch.no_grad():
    AutoModel.from_pretrained(name)(**tokens)
"""


class TrainedModelRows(Timer):
    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        super().__init__(args, folder)
        self.model = self._open(args.trained)
        self.answers: dict[DropModel, list[Answer]] = {}  # the latest of each model that was timed

    def raw_text(self) -> Iterator[Result]:
        yield from self._answering([self.model], self._sample(self._sized(ANSWERED)))

    def start(self) -> Iterator[Result]:
        """A first answer from the command line, against a script that loads the stock encoder and runs one pass."""
        question, context = self.examples[0].question, self.examples[0].context
        stock = [sys.executable, "-c", ONE_PASS, self.model.config.base_model, question, context]
        command = [sys.executable, "-m", "drop_multispan", "predict", self.args.trained, "--device", "cpu"]
        command += ["--question", question, "--context", context]
        run = partial(subprocess.run, check=True, capture_output=True)
        run(stock)  # which fills the cache
        offline = os.environ | {"HF_HUB_OFFLINE": "1"}
        theirs, ours = self._fastest(partial(run, stock, env=offline), partial(run, command, env=offline))
        yield Result("a first answer, time", f"{theirs:.2f} s", f"{ours:.2f} s", ours / theirs)

    def sharing(self) -> Iterator[Result]:
        """A model that is not yet converted answers badly, and at much the same cost."""
        counts = self.args.shared_layers or [self.model.config.shared_layers or SHARED_LAYERS]
        models = [self.model.with_options(shared_layers=count) for count in (0, *counts)]
        yield from self._answering(models, self._sample(self._sized(ANSWERED)))

        whole, shared = models[0], models[-1]
        rows = preprocess(self.examples, whole.processor)
        rows = rows.select(self._full_batches(passages_of(rows), self._sized(SHARED_STEPS)))
        theirs, ours = (self._time_training(model, rows, QUESTIONS_PER_SHARED_PASSAGE) for model in (whole, shared))
        rates = rate(len(rows), theirs.whole), rate(len(rows), ours.whole)
        yield Result(f"training with {counts[-1]} shared layers, speed", *rates, theirs.whole / ours.whole)

    def conversion(self) -> Iterator[Result]:
        """The speed and the F1 of converted models on the whole file, whatever `--size` is."""
        if self.model.config.shared_layers:
            raise SystemExit("For the row conversion, --trained must be a model that shares no layers.")
        converted = [self._open(name) for name in self.args.converted]
        yield from self._answering([self.model, *converted], self.examples)

        def f1(model: DropModel) -> float:
            answers = dict(zip((example.id for example in self.examples), self.answers[model], strict=True))
            return summarise(self.examples, answers)["f1"]

        theirs = f1(self.model)
        for model in converted:
            ours, work = f1(model), f"F1 with {model.config.shared_layers} shared layers"
            yield Result(work, f"{theirs:.2f}", f"{ours:.2f}", ours / theirs if theirs else math.nan)

    def pipeline(self) -> Iterator[Result]:
        """Give it a file of plain questions."""
        examples = self._sample(self._sized(ANSWERED))
        questions, contexts = texts(examples)
        given = json.dumps({"model": PEER, "device": self.args.device, "questions": questions, "contexts": contexts})
        command = [sys.executable, str(Path(__file__).with_name("stock_pipeline.py"))]
        older = os.environ | {"PYTHONPATH": str(self.args.transformers_4)}
        runs = (subprocess.check_output(command, input=given, env=older, text=True) for _ in range(self.args.repeats))
        theirs = min(map(float, runs))
        [ours] = self._fastest(lambda: self.model.predict(questions, contexts))
        rates = rate(len(examples), theirs), rate(len(examples), ours)
        yield Result("answering against transformers 4's pipeline, speed", *rates, theirs / ours)

    def _open(self, name: str) -> DropModel:
        model = load(name, device=self.device)
        model.config.precision = self.args.precision
        return model

    def _answering(self, models: Sequence[DropModel], examples: Sequence[Example]) -> Iterator[Result]:
        """Each model against the bare encoder of the first, which shares no layers."""

        def answer(model: DropModel) -> None:
            cache_of(model, "other settings")  # which empties it
            self.answers[model] = model.predict(*texts(examples))

        bare = self._bare_reading(models[0].encoder, models[0], examples)
        theirs, *times = self._fastest(bare, *(partial(answer, model) for model in models))
        for model, ours in zip(models, times, strict=True):
            rates = rate(len(examples), theirs), rate(len(examples), ours)
            yield Result(f"answering with {model.config.shared_layers} shared layers, speed", *rates, theirs / ours)

    @staticmethod
    def _full_batches(passages: Sequence[Any], steps: int) -> list[int]:
        """The rows of so many random passages that have a whole batch of questions."""
        rows: dict[Any, list[int]] = {}
        for index, passage in enumerate(passages):
            rows.setdefault(passage, []).append(index)
        size = QUESTIONS_PER_SHARED_PASSAGE
        batches = [indices[:size] for indices in rows.values() if len(indices) >= size]
        if len(batches) < steps:
            raise SystemExit(f"Timing shared training needs {steps} passages with {size} questions each.")
        return [index for batch in random.Random(0).sample(batches, steps) for index in batch]
