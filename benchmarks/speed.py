"""Every speed ratio of docs/concepts/speed.md, each against a baseline measured in the same run.

python benchmarks/speed.py drop_dataset_dev.json
python benchmarks/speed.py --random_layers 6 --device cuda --size 10
python benchmarks/speed.py drop_dataset_dev.json --rows sharing --shared_layers 2 3 4
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import datasets
import psutil
import torch
import transformers
from inputs import PEER, add_arguments, find_encoder, read_questions
from transformers import AutoModel, TrainerCallback

from drop_multispan import load
from drop_multispan.data.example import Example
from drop_multispan.data.preprocessing.deriving import column, derive, preprocess
from drop_multispan.model import modeling_drop
from drop_multispan.model.config.configuration_drop import OPTIONS
from drop_multispan.model.config.library_versions import cpu_capabilities
from drop_multispan.model.modeling_drop import DropModel
from drop_multispan.model.network.encoder import encode, token_budget
from drop_multispan.model.network.passage_cache import cache_of
from drop_multispan.model.network.precision import autocast, fastest_precision
from drop_multispan.training.arguments import DropTrainingArguments
from drop_multispan.training.recipes import load_recipe
from drop_multispan.training.sampling import QUESTIONS_PER_SHARED_PASSAGE, passages_of
from drop_multispan.training.trainer import DropTrainer

PAPER_HEADS = ["passage_span", "question_span", "count", "arithmetic", "multi_span"]
BATCH = 12
WARM_UP_STEPS = 3
SHARED_LAYERS = 4

# How much work `--size 1` stands for.
BASELINE_STEPS, TRAINING_STEPS, SHARED_STEPS, ANSWERED, PREPROCESSED, LONG_PASSAGES = 4, 24, 12, 240, 3000, 6


class Result(NamedTuple):
    work: str
    baseline: str
    measured: str
    ratio: float

    def __str__(self) -> str:
        cells = self.work, self.baseline, self.measured, f"{self.ratio:.3g}"
        return f"| {' | '.join(cells)} |"


class Benchmark:
    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.args, self.folder, self.device = args, folder, torch.device(args.device)
        self.examples = read_questions(args)
        self.encoder = find_encoder(args, self.examples, folder / "encoder")
        transformers.set_seed(0)
        model = DropModel.from_encoder_pretrained(self.encoder, heads=PAPER_HEADS, precision=args.precision)
        self.model, self.processor = model.to(self.device), model.processor

    def scaling(self) -> Iterator[Result]:
        """It runs first, because a process's peak memory never falls."""
        for name, work, count in (("preprocessing", self._derive, PREPROCESSED), ("answering", self._answer, ANSWERED)):
            usual = self._sample(self._sized(count) // 10)
            # Marked, so that no work on a passage can be shared between the copies.
            many = [replace(e, id=f"{n}-{e.id}", context=f"{e.context} {n}") for n in range(10) for e in usual]
            work(usual)
            peak = peak_megabytes()
            yield self._tenfold(f"{name}, 10 times the questions", work, usual, many)
            after = peak_megabytes()
            yield Result("  its peak memory", f"{peak:,.0f} MB", f"{after:,.0f} MB", after / peak)

        for name, work, count in (("preprocessing", self._derive, 50), ("answering", self._answer_singly, 1)):
            usual = self._spread(self.examples, self._sized(LONG_PASSAGES) * count, lambda e: len(e.context))
            longer = [replace(e, context=" ".join([e.context] * 10)) for e in usual]
            yield self._tenfold(f"{name}, passages 10 times as long", work, usual, longer)

    def preprocessing(self) -> Iterator[Result]:
        examples = self._sample(self._sized(PREPROCESSED))

        def bare() -> None:
            for at in range(0, len(examples), 512):
                self.processor.tokenizer(*texts(examples[at : at + 512]), return_offsets_mapping=True)

        theirs, ours = self._fastest(bare, lambda: self._derive(examples))
        yield Result("preprocessing, time", rate(len(examples), theirs), rate(len(examples), ours), ours / theirs)
        wider = self.processor.with_config(self.model.config.replace(**load_recipe("extended")))
        [more] = self._fastest(lambda: derive(examples, wider, use_cache=False))
        rates = rate(len(examples), ours), rate(len(examples), more)
        yield Result("  with the extended heads, time", *rates, more / ours)
        options = {name: value for name, value in load_recipe("reports").items() if name in OPTIONS}
        for_reports = self.processor.with_config(self.model.config.replace(**options))
        more, most = self._fastest(
            lambda: derive(examples, wider, use_cache=False), lambda: derive(examples, for_reports, use_cache=False)
        )
        rates = rate(len(examples), more), rate(len(examples), most)
        yield Result("  with the recipe reports against extended, time", *rates, most / more)

    def answering(self) -> Iterator[Result]:
        examples = self._sample(self._sized(ANSWERED))
        bare = self._bare_reading(self._stock_encoder(), self.model, examples)
        theirs, ours = self._fastest(bare, lambda: self._answer(examples))
        yield Result("answering, speed", rate(len(examples), theirs), rate(len(examples), ours), theirs / ours)

    def sharing(self) -> Iterator[Result]:
        """A model that is not yet converted answers badly, but at the same cost."""
        trained = load(self.args.trained, device=self.device)
        whole = trained.with_options(shared_layers=0, precision=self.args.precision)
        counts = self.args.shared_layers or [trained.config.shared_layers or SHARED_LAYERS]
        shared = [trained.with_options(shared_layers=count, precision=self.args.precision) for count in counts]
        examples = self._sample(self._sized(ANSWERED))

        def answer(model: DropModel) -> None:
            cache_of(model, "other settings")  # which empties it
            model.predict(*texts(examples))

        bare = self._bare_reading(whole.encoder, whole, examples)
        theirs, *times = self._fastest(bare, *(partial(answer, model) for model in (whole, *shared)))
        for count, ours in zip((0, *counts), times, strict=True):
            rates = rate(len(examples), theirs), rate(len(examples), ours)
            yield Result(f"answering with {count} shared layers, speed", *rates, theirs / ours)

        rows = preprocess(self.examples, whole.processor)
        rows = rows.select(self._full_batches(passages_of(rows), self._sized(SHARED_STEPS)))
        theirs, ours = (self._time_training(model, rows, QUESTIONS_PER_SHARED_PASSAGE) for model in (whole, shared[-1]))
        rates = rate(len(rows), theirs.whole), rate(len(rows), ours.whole)
        yield Result(f"training with {counts[-1]} shared layers, speed", *rates, theirs.whole / ours.whole)

    def pipeline(self) -> Iterator[Result]:
        """Give it a file of plain questions."""
        model, examples = load(self.args.trained, device=self.device), self._sample(self._sized(ANSWERED))
        questions, contexts = texts(examples)
        given = json.dumps({"model": PEER, "device": self.args.device, "questions": questions, "contexts": contexts})
        command = [sys.executable, str(Path(__file__).with_name("stock_pipeline.py"))]
        older = os.environ | {"PYTHONPATH": str(self.args.transformers_4)}
        runs = (subprocess.check_output(command, input=given, env=older, text=True) for _ in range(self.args.repeats))
        theirs = min(map(float, runs))
        [ours] = self._fastest(lambda: model.predict(questions, contexts, precision=self.args.precision))
        rates = rate(len(examples), theirs), rate(len(examples), ours)
        yield Result("answering against transformers 4's pipeline, speed", *rates, theirs / ours)

    def training(self) -> Iterator[Result]:
        rows = preprocess(self.examples, self.processor)
        ids, sizes = set(column(rows, "id")), column(rows, "length")
        theirs = self._stock_training([example for example in self.examples if example.id in ids])

        steps = self._sized(TRAINING_STEPS)
        rows = rows.select(self._spread(range(len(rows)), steps * BATCH, sizes.__getitem__))
        watch = self._time_training(self.model, rows, BATCH)
        ours = len(rows) / watch.whole
        yield Result("training, speed", f"{theirs:.3g} questions/s", f"{ours:.3g} questions/s", ours / theirs)
        times = (f"{seconds / steps * 1000:.0f} ms a step" for seconds in (watch.whole, watch.outside))
        yield Result("summaries, heads, loss and collation", *times, watch.outside / watch.whole)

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

    def _stock_training(self, examples: list[Example]) -> float:
        """Questions a second. The few batches timed are spread evenly over the padded lengths of a whole epoch."""
        encoder, examples = self._stock_encoder().train(), random.Random(0).sample(examples, len(examples))
        optimizer = torch.optim.AdamW(encoder.parameters(), 1e-5)
        options = {"padding": True, "truncation": True, "max_length": self.model.config.max_seq_length}
        epoch = [
            self.processor.tokenizer(*texts(examples[at : at + BATCH]), return_tensors="pt", **options)
            for at in range(0, len(examples) - BATCH + 1, BATCH)
        ]
        batches = self._spread(epoch, self._sized(BASELINE_STEPS), lambda batch: batch["input_ids"].shape[1])

        def step(batch: Any) -> None:
            encoder(**{name: values.to(self.device) for name, values in batch.items()})[0].square().mean().backward()
            optimizer.step()
            optimizer.zero_grad()

        step({name: values[:2] for name, values in batches[0].items()})
        started = self.now()
        for batch in batches:
            step(batch)
        return len(batches) * BATCH / (self.now() - started)

    def _stock_encoder(self) -> Any:
        return AutoModel.from_pretrained(self.encoder, dtype=torch.float32).to(self.device)

    def _derive(self, examples: Sequence[Example]) -> None:
        derive(examples, self.processor, use_cache=False)

    def _answer(self, examples: Sequence[Example]) -> None:
        self.model.predict(*texts(examples))

    def _answer_singly(self, examples: Sequence[Example]) -> None:
        for example in examples:
            self.model.predict(example.question, example.context)

    def _tenfold(self, name: str, work: Callable, usual: list[Example], larger: list[Example]) -> Result:
        short, long = self._fastest(lambda: work(usual), lambda: work(larger))
        return Result(name, f"{short:.3g} s", f"{long:.3g} s", long / short)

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


def peak_megabytes() -> float:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


ROWS = ("scaling", "preprocessing", "answering", "training")
ROWS_OF_A_TRAINED_MODEL = ("sharing", "pipeline")


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_arguments(parser)
    parser.add_argument("--device", default="cpu", choices=["cpu", "cuda", "mps"])
    parser.add_argument("--rows", nargs="+", default=ROWS, choices=ROWS + ROWS_OF_A_TRAINED_MODEL)
    parser.add_argument("--trained", default="ready", help="the model for the rows sharing and pipeline")
    parser.add_argument("--shared_layers", nargs="+", type=int, help="default: the model's, or else 4")
    parser.add_argument("--transformers_4", type=Path, help="for the row pipeline, a folder in which that is installed")
    parser.add_argument("--precision", default="auto", help="of the model, and of the baseline for answering")
    parser.add_argument("--size", type=float, default=1, help="multiplies the amount of work")
    parser.add_argument("--repeats", type=int, default=2, help="all but training takes the best of so many")
    parser.add_argument("--process_time", action="store_true", help="for one thread on a busy machine")
    args = parser.parse_args(argv)
    if "pipeline" in args.rows and not args.transformers_4:
        parser.error("the row pipeline needs --transformers_4, such as .venv/overlays/transformers-4.57")

    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    datasets.disable_progress_bars()
    with tempfile.TemporaryDirectory() as folder:
        datasets.config.HF_DATASETS_CACHE = Path(folder) / "cache"
        benchmark = Benchmark(args, Path(folder))
        device, config = benchmark.device, benchmark.model.config
        name = torch.cuda.get_device_name() if device.type == "cuda" else cpu_capabilities().get("cpu_name")
        precision = fastest_precision(device, config) if args.precision == "auto" else args.precision
        print(f"{device}: {name}; threads: {torch.get_num_threads()}; {precision}; torch {torch.__version__}\n")
        print("| work | baseline | measured | ratio |\n| --- | --- | --- | --- |")
        for row in (row for row in ROWS + ROWS_OF_A_TRAINED_MODEL if row in args.rows):
            for result in getattr(benchmark, row)():
                print(result, flush=True)


if __name__ == "__main__":
    main()
