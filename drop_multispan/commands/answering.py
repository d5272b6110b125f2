"""What the commands that answer share: their flags, and loading the model."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, final

import torch
from typing_extensions import NotRequired, TypedDict

from .. import ready
from ..data.example import Example
from ..data.reading.questions import read_text
from ..evaluation.predicting import predict_examples
from ..files.atomic import check_output
from ..files.options import ReadOptions
from ..files.table_file import read_table_file
from ..files.unread import OnUnread
from ..files.writing import FORMATS, output_format
from ..model.answers import Answer
from ..model.config.errors import InputError
from ..model.modeling_drop import DropModel
from ..model.network.devices import best_device
from ..model.query.sheet import Sheet
from ..model.request import ARGUMENTS, checked

_LIMITS = ("max_passage_chars", "max_table_cells", "max_question_chars")  # these flags come with those for reading
_CELLS_IN_AN_EXAMPLE = 10_000
_OPENING_ROWS = 10


@final
class Ranked(Answer):
    """The best answer. With --top_k, the others are its `alternatives`."""

    alternatives: NotRequired[list[Answer]]


@final
class Refused(TypedDict):
    error: str


Result = Ranked | Refused  # of one row of a file
Predict = Callable[[Sequence[Example]], list[Ranked]]


class Given(NamedTuple):
    """What the flags give every question. Of a long table, which is loaded once as `sheet`, `table` has the top."""

    context: str | None
    table: list[list[str]] | None
    sheet: Sheet | None = None
    notes: Sequence[str] = ()  # on the parts of its files that were not read


def add_optional_model(parser: argparse.ArgumentParser) -> None:
    meaning = "A folder or Hub name. Default: ready."
    parser.add_argument("model", metavar="MODEL", nargs="?", default=ready.READY, help=meaning)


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
    for name, argument in ARGUMENTS.items():
        form: dict[str, Any] = {"type": argument.kind, "choices": argument.choices or None}
        if argument.kind is bool:
            form = {"type": true_or_false, "metavar": "true|false"}
        elif argument.kind == list[str]:
            form = {"nargs": "+"}
        if name not in _LIMITS:
            group.add_argument(f"--{name}", help=argument.help.replace("%", "%%"), **form)


def true_or_false(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise argparse.ArgumentTypeError(f"expected true or false, not {text!r}")
    return text.lower() == "true"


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


def read_passage(args: argparse.Namespace, options: ReadOptions) -> Given:
    from ..documents.files import read_as_context

    notes: list[str] = []

    def noting(path: str) -> OnUnread:
        return lambda sentence: notes.append(f"{Path(path).name}: {sentence}")

    context = args.context
    if args.context_file:
        context = read_as_context(Path(args.context_file), options, noting(args.context_file))
    table = read_table_file(args.table_file, options, noting(args.table_file)) if args.table_file else None
    sheet = None
    if table and len(table) * len(table[0]) > _CELLS_IN_AN_EXAMPLE:
        sheet = Sheet(table, day_first=args.day_first, max_table_cells=options.max_table_cells)
        table = table[:_OPENING_ROWS]
    if context is None or (table and not context.strip()):
        return Given(None, table, sheet, notes)
    return Given(read_text(context, "passage", options, args.context_file or "--context"), table, sheet, notes)


def load(args: argparse.Namespace, given: Given) -> Predict:
    """A function that answers examples with the model and the settings that the flags give."""
    settings = read_settings(args)
    return predictor(load_model(args), settings, given)


def load_model(args: argparse.Namespace) -> DropModel:
    """The model that the flags name, on their device."""
    device = args.device or best_device()
    try:
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"--device {device} cannot be used: {str(error).splitlines()[0]}") from None
    # A stock SQuAD model gets some new layers, which have no say. They must not make it look changed in each run.
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        return ready.load(args.model, device=device)


def predictor(model: DropModel, settings: dict[str, Any], given: Given) -> Predict:
    """A function that answers examples, on the given sheet if there is one."""

    def predict(examples: Sequence[Example]) -> list[Ranked]:
        results: list[Any] = predict_examples(model, examples, given.sheet, **settings)
        ranked = (r[0] | {"alternatives": r[1:]} if isinstance(r, list) else r for r in results)
        return [answer | {"notes": [*answer["notes"], *given.notes]} for answer in ranked]

    return predict


def read_settings(args: argparse.Namespace) -> dict[str, Any]:
    """The arguments of the model's `predict` that the flags give."""
    # A limit left at its default does not override the model's own.
    unchanged = [name for name in _LIMITS if getattr(args, name) == getattr(ReadOptions, name)]
    return checked({name: getattr(args, name) for name in ARGUMENTS if name not in unchanged}, "The command")
