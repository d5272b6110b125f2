"""Running several recipes or models on the same questions and seeds, each run once."""

import argparse
import json
import logging
import re
import shlex
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..data.example import Example
from ..data.preprocessing.deriving import examples_hash
from ..files.atomic import write_text
from ..model.config.errors import InputError
from ..model.processing_drop import DropProcessor
from ..ready import is_ready
from ..training.arguments import FINE_TUNING_RECIPE, Parser, Settings, parse_arguments
from ..training.models import open_processor
from ..training.recipes import load_recipe
from ..training.resuming import MARKER
from ..training.run import GENERATED_NOTE, Run
from ..training.splits import read_splits
from .plot import write_plot
from .table import format_comparison, length_groups, measure

logger = logging.getLogger(__name__)

RECORD = "compared_run.json"  # what a run's folder was made from
_TOKENS = ("token", "hub_token")  # never recorded

_ROW_HELP = """a row of the table; the first is the baseline. WHAT is 'RECIPE [flags]' to train,
'model:ROW_OR_FOLDER [flags]' to evaluate an earlier row's model or a saved one,
or 'results:FOLDER' to take a finished run's answers as they are"""


@dataclass(frozen=True)
class Row:
    """`kind` is "train", "model" or "results". `source` is the recipe, if any, or the row or folder."""

    name: str
    kind: str
    source: str
    flags: list[str]

    @classmethod
    def parse(cls, name: str, what: str) -> "Row":
        if not re.fullmatch(r"\w[\w.+-]*", name):
            raise InputError(f"The row name {name!r} also names a folder: use letters, digits and - _ . +")
        try:
            words = shlex.split(what)
        except ValueError as error:
            raise InputError(f"Cannot read the row {name}: {error}.") from error
        first = words.pop(0) if words and not words[0].startswith("-") else ""
        kind, source = first.split(":", 1) if first.startswith(("model:", "results:")) else ("train", first)
        if kind == "results" and words:
            raise InputError(f"The row {name} takes answers as they are, so flags do nothing. Use model:{source}.")
        return cls(name, kind, source, words)


def parse_comparison(argv: Sequence[str] | None = None, prog: str | None = None) -> "Comparison":
    """Read `--row NAME WHAT ... --output_dir D [flags]`. The other flags are a run's, and go to every row."""
    parser = Parser((), prog=prog, allow_abbrev=False, epilog="Any flag of `train` may follow, and goes to every row.")
    parser.formatter_class = argparse.HelpFormatter
    parser.add_argument("--row", nargs=2, action="append", required=True, metavar=("NAME", "WHAT"), help=_ROW_HELP)
    parser.add_argument("--output_dir", required=True, help="for the table, the plot, and a folder for each run")
    parser.add_argument("--seeds", "--seed", nargs="+", type=int, default=[42], help="train each row with each")
    parser.add_argument("--length_edges", nargs="+", type=int, default=[256, 512], help="tokens, to group questions by")
    own, shared = parser.parse_known_args(argv)
    return Comparison([Row.parse(*row) for row in own.row], shared, Path(own.output_dir), own.seeds, own.length_edges)


class Comparison:
    """Checks every row's settings and reads the questions, so that a mistake is found before any training."""

    def __init__(
        self, rows: Sequence[Row], shared: Sequence[str], folder: Path, seeds: Sequence[int], edges: Sequence[int]
    ) -> None:
        self.shared, self.folder, self.seeds = list(shared), folder, list(dict.fromkeys(seeds))
        self.runs: dict[str, dict[Path, list[str]]] = {}  # for each row, each run's folder and command line
        self.rows = list(rows)
        for row in rows:
            if row.name in self.runs:
                raise InputError(f"Two rows are named {row.name}.")
            self.runs[row.name] = self._plan(row)
        first, *others = (parse_arguments(next(iter(runs.values()))) for runs in self.runs.values())
        for row, settings in zip(rows[1:], others, strict=True):
            if _scored_on(settings) != _scored_on(first):
                raise InputError(f"The row {row.name} would be scored on other questions than {rows[0].name}.")
        processor = open_processor(first.model, {"long_passages": "windows"})
        first.training.do_train = first.training.do_predict = False
        splits = read_splits(first, processor)
        self.examples = [example for example in splits.validation if example.answers]
        self.metric = first.training.metric
        self.generated = splits.generated
        self.lengths = length_groups(_token_counts(self.examples, processor), edges)
        for row in rows:
            if row.kind == "results":
                measure({row.name: list(self.runs[row.name])}, self.examples, {}, self.metric)

    def run(self) -> None:
        """Do each run that is not finished. An interrupted one resumes."""
        for row in self.rows:
            for folder, argv in self.runs[row.name].items():
                if row.kind != "results" and self._begin(row, folder, argv):
                    logger.info(f"Running {row.name}, in {folder}.")
                    with redirect_stdout(sys.stderr):
                        Run(parse_arguments(argv)).all_steps()
                    if "wandb" in sys.modules:  # otherwise the next Trainer would log into this run
                        sys.modules["wandb"].finish()

    def write(self) -> str:
        """Write comparison.json, comparison.md and comparison.png, and return the tables."""
        folders = {name: list(runs) for name, runs in self.runs.items()}
        results = measure(folders, self.examples, self.lengths, self.metric)
        tables = format_comparison(results) + (f"\n{GENERATED_NOTE}\n" if self.generated else "")
        write_text(self.folder / "comparison.json", json.dumps(results, indent=2) + "\n")
        write_text(self.folder / "comparison.md", tables)
        write_plot(self.folder / "comparison.png", results)
        return tables

    def _plan(self, row: Row) -> dict[Path, list[str]]:
        flags, own = [*self.shared, *row.flags, "--do_eval"], self.folder / row.name
        if row.kind == "train":
            recipe = [row.source] if row.source else []
            start = [*recipe, *flags, "--do_train"]
            runs = {own / f"seed-{seed}": [*start, "--seed", str(seed)] for seed in self.seeds}
        else:
            if row.source not in self.runs and not Path(row.source, "config.json").is_file():
                raise InputError(f"In the row {row.name}, {row.source} is no earlier row and no model's folder.")
            models = list(self.runs.get(row.source, [Path(row.source)]))
            if source := next((r for r in self.rows if r.name == row.source and r.kind == "model"), None):
                raise InputError(f"The row {source.name} has no model of its own. Use model:{source.source}.")
            runs = {}
            for model in models:
                scored_in = own / model.name if model.name.startswith("seed-") else own
                folder = model if row.kind == "results" else scored_in
                runs[folder] = [*flags, "--do_train", "false", "--model_name_or_path", str(model)]
        return {folder: [*argv, *_placing(row, folder)] for folder, argv in runs.items()}

    def _begin(self, row: Row, folder: Path, argv: list[str]) -> bool:
        """Record what the run is made from, and say whether it has yet to be done."""
        flags = argv[: -len(_placing(row, folder))]  # the folder may have been moved
        record: dict[str, Any] = {"flags": _without_tokens(flags), "questions": examples_hash(self.examples)}
        if row.kind == "model":
            record["weights"] = [file.stat().st_mtime_ns for file in sorted(Path(flags[-1]).glob("*.safetensors"))]
        elif row.source:
            record["recipe"] = {key: value for key, value in _recipe(row).items() if key not in _TOKENS}
        text, answers = json.dumps(record, indent=2, sort_keys=True, default=str), folder / "eval_predictions.jsonl"
        if answers.exists() and not (folder / MARKER).exists():
            if (folder / RECORD).exists() and (folder / RECORD).read_text() == text:
                logger.info(f"{folder} is finished.")
                return False
            if row.kind == "train":
                raise InputError(
                    f"{folder} holds a finished run with other settings. Rename the row, delete that folder, "
                    f"or keep its answers with results:{folder}."
                )
            answers.unlink()
        write_text(folder / RECORD, text)
        return True


def _recipe(row: Row) -> dict[str, Any]:
    return load_recipe(FINE_TUNING_RECIPE if is_ready(row.source) else row.source)


def _without_tokens(flags: list[str]) -> list[str]:
    parser = Parser((), allow_abbrev=False, add_help=False)
    parser.add_argument("--token", "--hub_token", "--hub-token")
    return parser.parse_known_args(flags)[1]


def _placing(row: Row, folder: Path) -> list[str]:
    """The flags that end each run's command line."""
    return ["--output_dir", str(folder), "--run_name", f"{row.name}/{folder.name}"]


def _scored_on(settings: Settings) -> tuple[object, ...]:
    data = settings.data
    held_out = (data.train_file, data.preprocessed_dir, settings.training.data_seed) if data.validation_share else ()
    named = data.validation_file, data.dataset_name, data.dataset_config_name
    domains = data.domains if data.is_generated else None
    return *named, domains, data.validation_share, *held_out, data.max_eval_samples, settings.reading


def _token_counts(examples: Sequence[Example], processor: DropProcessor) -> list[int]:
    """The length of each question with its passage and the special tokens: what must fit in `max_seq_length`."""
    specials = processor.tokenizer.num_special_tokens_to_add(pair=True)
    pairs = processor.pairs([example.question for example in examples], [example.passage for example in examples])
    return [len(pair) + specials for pair in pairs]
