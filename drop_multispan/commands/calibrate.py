"""Make a model's `score` the chance that its answer is an exact match. Only its config.json changes."""

import argparse
from pathlib import Path

from ..data.reading.questions import hold_out, read_examples
from ..evaluation.score_curves import fit_scores
from ..files.atomic import check_output, write_text
from ..files.options import ReadOptions
from ..model.config.errors import InputError
from ..model.modeling_drop import DropModel
from ..training.cpu_kernels import cpu_kernels
from ..training.sources import with_unique_ids


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", type=Path, help="The model's folder.")
    parser.add_argument("files", metavar="FILE", nargs="+", help="Labelled questions that it was not trained on.")
    parser.add_argument("--validation_share", type=float, help="Take only what training held out with this flag.")
    parser.add_argument("--data_seed", type=int, default=0, help="The one that training had.")
    ReadOptions.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    config_file = args.model / "config.json"
    if not config_file.is_file():
        raise InputError(f"{args.model} is not a model's folder. Save the model first.")
    check_output(config_file)
    parts = [read_examples(file, ReadOptions.from_arguments(args)) for file in args.files]
    if args.validation_share:
        parts = [hold_out(part, args.validation_share, args.data_seed)[1] for part in parts]
    model = DropModel.from_pretrained(args.model)
    with cpu_kernels(model):
        fit_scores(model, with_unique_ids([example for part in parts for example in part]), progress=True)
    write_text(config_file, model.config.to_json_string())
    for head, (slope, intercept) in model.config.score_curves.items():
        print(f"{head}: slope {slope}, intercept {intercept}")
    return 0
