"""Every speed ratio of docs/concepts/speed.md, each against a baseline measured in the same run.

python benchmarks/speed.py drop_dataset_dev.json
python benchmarks/speed.py --random_layers 6 --device cuda --size 10
python benchmarks/speed.py drop_dataset_dev.json --rows sharing --shared_layers 2 3 4
python benchmarks/speed.py drop_dataset_dev.json --rows conversion --trained outputs/unshared --converted outputs/fast

Training is timed after a warm-up, on questions at even quantiles of length. Its baseline is the bare encoder as the
paper trains it: float32, random batches cut at 512 tokens, default dropout and AdamW. Answering runs from raw text with
untrained heads. Its baseline is the bare encoder on the same windows, with the same token budget and precision.
"""

import argparse
import os
import random
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import datasets
import psutil
import torch
import transformers
from inputs import add_arguments, find_encoder
from timing import ANSWERED, Result, Timer, rate, texts
from trained_rows import TrainedModelRows
from transformers import AutoModel

from drop_multispan.data.example import Example
from drop_multispan.data.preprocessing.deriving import column, derive, preprocess
from drop_multispan.model.config.configuration_drop import OPTIONS
from drop_multispan.model.config.library_versions import cpu_capabilities
from drop_multispan.model.modeling_drop import DropModel
from drop_multispan.model.network.precision import chosen_precision
from drop_multispan.training.recipes import load_recipe

PAPER_HEADS = ["passage_span", "question_span", "count", "arithmetic", "multi_span"]
BATCH = 12

# How much work `--size 1` stands for.
BASELINE_STEPS, TRAINING_STEPS, PREPROCESSED, LONG_PASSAGES = 4, 24, 3000, 6


class NewModelRows(Timer):
    """The rows for the paper's heads, untrained, on a pretrained encoder."""

    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        super().__init__(args, folder)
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


def peak_megabytes() -> float:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


ROWS = ("scaling", "preprocessing", "answering", "training")
ROWS_OF_A_TRAINED_MODEL = ("raw_text", "start", "sharing", "conversion", "pipeline")


def print_table(timer: NewModelRows | TrainedModelRows, rows: Sequence[str]) -> None:
    device, precision = timer.device, chosen_precision(timer.device, timer.model.config)
    name = torch.cuda.get_device_name() if device.type == "cuda" else cpu_capabilities().get("cpu_name")
    print(f"{device}: {name}; threads: {torch.get_num_threads()}; {precision}; torch {torch.__version__}\n")
    print("| work | baseline | measured | ratio |\n| --- | --- | --- | --- |")
    for row in rows:
        for result in getattr(timer, row)():
            print(result, flush=True)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_arguments(parser)
    parser.add_argument("--device", default="cpu", choices=["cpu", "cuda", "mps"])
    parser.add_argument("--rows", nargs="+", default=ROWS, choices=ROWS + ROWS_OF_A_TRAINED_MODEL)
    parser.add_argument("--trained", default="ready", help=f"the model for {ROWS_OF_A_TRAINED_MODEL}")
    parser.add_argument("--shared_layers", nargs="+", type=int, help="default: the model's, or else 4")
    parser.add_argument("--converted", nargs="+", help="for the row conversion, shared models to hold to --trained")
    parser.add_argument("--transformers_4", type=Path, help="for the row pipeline, a folder in which that is installed")
    parser.add_argument("--precision", default="auto", help="of the model, and of the baseline for answering")
    parser.add_argument("--size", type=float, default=1, help="multiplies the amount of work")
    parser.add_argument("--repeats", type=int, default=2, help="all but training takes the best of so many")
    parser.add_argument("--process_time", action="store_true", help="for one thread on a busy machine")
    args = parser.parse_args(argv)
    if "conversion" in args.rows and not args.converted:
        parser.error("the row conversion needs --converted, with one or more models that share layers")
    if "pipeline" in args.rows and not args.transformers_4:
        parser.error("the row pipeline needs --transformers_4, such as .venv/overlays/transformers-4.57")

    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    datasets.disable_progress_bars()
    with tempfile.TemporaryDirectory() as folder:
        datasets.config.HF_DATASETS_CACHE = Path(folder) / "cache"
        for kind, known in ((NewModelRows, ROWS), (TrainedModelRows, ROWS_OF_A_TRAINED_MODEL)):
            if rows := [row for row in known if row in args.rows]:
                print_table(kind(args, Path(folder)), rows)


if __name__ == "__main__":
    main()
