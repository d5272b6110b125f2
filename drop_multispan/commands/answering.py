"""What the commands that answer share: their flags, and loading the model."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..data.example import Example
from ..data.reading.questions import read_text
from ..evaluation.predicting import predict_examples
from ..files.atomic import check_output
from ..files.cells import CellError, is_true
from ..files.options import ReadOptions
from ..files.table_file import read_table_file
from ..files.writing import FORMATS, output_format
from ..model.config.configuration_drop import OPTIONS
from ..model.config.errors import InputError

Answer = dict[str, Any]
Predict = Callable[[Sequence[Example]], list[Answer]]

_ARGUMENTS: dict[str, dict[str, Any]] = {
    "heads": {"nargs": "+", "metavar": "HEAD", "help": "Answer with these heads only."},
    "top_k": {"type": int, "help": "Give this many answers: the best, and the others as its alternatives."},
    "min_score": {"type": float, "help": "Give no answer where the best one's score is below this, from 0 to 1."},
    "batch_size": {"type": int, "help": "Questions answered at a time."},
}
_MODEL_OPTIONS = ("max_seq_length", "doc_stride", "precision", "tag_decoding", "long_passages")
_LIMITS = ("max_passage_chars", "max_question_chars")


def add_passage_arguments(parser: argparse.ArgumentParser) -> None:
    """The flags that give every question the same passage or table."""
    passage = parser.add_mutually_exclusive_group()
    passage.add_argument("--context", help="The passage of every question.")
    passage.add_argument("--context_file", help="The passage, as a PDF, DOCX, HTML, Markdown, text or sheet file.")
    parser.add_argument("--table_file", help="A CSV, TSV or Excel file that holds the table of every question.")


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", help="Write a row a question to this .json, .jsonl, .csv, .tsv or .xlsx file.")
    parser.add_argument("--format", choices=FORMATS, help="The format of --output, whatever its extension.")


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    """The flags that `load` reads."""
    group = parser.add_argument_group("answering (the defaults are the model's own)")
    group.add_argument("--device", help="cpu, cuda, cuda:1, mps and so on. The default is a GPU if there is one.")
    for name, keywords in _ARGUMENTS.items():
        group.add_argument(f"--{name}", **keywords)
    group.add_argument(
        "--handle_impossible_answer",
        nargs="?",
        const="true",
        metavar="true|false",
        help="Allow or forbid 'no answer', for a model that has learned to give it.",
    )
    group.add_argument(
        "--no-handle_impossible_answer",
        dest="handle_impossible_answer",
        action="store_const",
        const="false",
        help="The same as --handle_impossible_answer false.",
    )
    for name in _MODEL_OPTIONS:
        option = OPTIONS[name]
        kind = int if option.type is int else str
        description = option.metadata["help"].replace("%", "%%")
        group.add_argument(f"--{name}", type=kind, choices=option.metadata["choices"] or None, help=description)


def input_files(args: argparse.Namespace) -> list[Path]:
    """The files that no output may replace."""
    given = [Path(path) for path in (args.file, args.context_file, args.table_file) if path]
    return [*given, *Path(args.model).glob("*config.json"), Path(args.model, "tokenizer.json")]


def check_output_flags(args: argparse.Namespace, inputs: Sequence[Path]) -> None:
    """Refuse, before any work, an --output that could not be written."""
    if args.output:
        output_format(args.output, args.format)
        check_output(args.output, inputs)
    elif args.format:
        raise InputError("--format says how to write --output; name that file too.")


def read_passage(args: argparse.Namespace, options: ReadOptions) -> tuple[str | None, list[list[str]] | None]:
    """The text and the table that the flags give."""
    from ..documents.files import read_as_context

    context = args.context
    if args.context_file:
        context = read_as_context(Path(args.context_file), options)
    table = read_table_file(args.table_file, options) if args.table_file else None
    if context is None or (table and not context.strip()):
        return None, table
    return read_text(context, "passage", options, args.context_file or "--context"), table


def find_model(args: argparse.Namespace) -> None:
    """Fill in an optional MODEL. In `--handle_impossible_answer MODEL`, the parser takes it for the flag's value."""
    from ..ready import READY

    if args.model is None and (args.handle_impossible_answer or "true").lower() not in ("true", "false"):
        args.model, args.handle_impossible_answer = args.handle_impossible_answer, "true"
    if args.model is None:
        args.model = READY


def load(args: argparse.Namespace) -> Predict:
    """A function that answers examples with the model and the settings that the flags give."""
    settings = read_settings(args)
    return predictor(load_model(args), settings)


def load_model(args: argparse.Namespace) -> Any:
    """The model that the flags name, on their device."""
    import torch

    from .. import ready
    from ..model.network.devices import best_device

    device = args.device or best_device()
    try:
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"--device {device} cannot be used: {str(error).splitlines()[0]}") from None
    # A stock SQuAD model gets some new layers, which have no say. They must not make it look changed in each run.
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        return ready.load(args.model, device=device)


def predictor(model: Any, settings: dict[str, Any]) -> Predict:
    """A function that answers examples. The answers after the best are its `alternatives`."""
    from ..training.cpu_kernels import cpu_kernels

    @cpu_kernels(model)
    def predict(examples: Sequence[Example]) -> list[Answer]:
        results = predict_examples(model, examples, **settings)
        return [{**r[0], "alternatives": r[1:]} if isinstance(r, list) else r for r in results]

    return predict


def read_settings(args: argparse.Namespace) -> dict[str, Any]:
    """The arguments of the model's `predict` that the flags give."""
    # A limit left at its default does not override the model's own.
    limits = [name for name in _LIMITS if getattr(args, name) != getattr(ReadOptions, name)]
    settings = {name: getattr(args, name) for name in [*_ARGUMENTS, *_MODEL_OPTIONS, *limits]}
    if args.handle_impossible_answer is not None:
        try:
            settings["handle_impossible_answer"] = is_true(args.handle_impossible_answer)
        except CellError as error:
            raise InputError(f"--handle_impossible_answer: {error}") from None
    return {name: value for name, value in settings.items() if value is not None}
