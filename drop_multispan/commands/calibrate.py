"""Make a model's `score` the chance that its answer is right. Only its config.json changes."""

import argparse
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from statistics import fmean

from ..data.reading.questions import hold_out, read_examples
from ..evaluation.fitting import LEAST_QUESTIONS, Guess, fit_weights, guesses, min_score_for
from ..files.atomic import check_output, write_text
from ..files.markdown import markdown_table
from ..files.options import ReadOptions
from ..model.config.errors import InputError
from ..model.modeling_drop import DropModel


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", type=Path, help="The model's folder.")
    parser.add_argument("files", metavar="FILE", nargs="+", help="Labelled questions that it was not trained on.")
    parser.add_argument("--right_share", type=float, help="Also set min_score, so that this share of answers is right.")
    parser.add_argument("--validation_share", type=float, help="Take only what training held out with this flag.")
    parser.add_argument("--data_seed", type=int, default=0, help="The one that training had.")
    ReadOptions.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    config_file = args.model / "config.json"
    if not config_file.is_file():
        raise InputError(f"{args.model} is not a model's folder. Save the model first.")
    if args.right_share is not None and not 0 < args.right_share <= 1:
        raise InputError(f"--right_share lies above 0 and up to 1, as in 0.8; got {args.right_share}.")
    check_output(config_file)
    parts = {file: read_examples(file, ReadOptions.from_arguments(args)) for file in args.files}
    if args.validation_share:
        parts = {file: hold_out(part, args.validation_share, args.data_seed)[1] for file, part in parts.items()}
    model = DropModel.from_pretrained(args.model)
    by_file = {file: guesses(model, part, progress=True) for file, part in parts.items()}
    everything = list(chain(*by_file.values()))
    model.config.score_weights = fit_weights(everything)
    if args.right_share:
        model.config.min_score = min_score_for(everything, model.config.score_weights, args.right_share)
    write_text(config_file, model.config.to_json_string())
    print(f"Fitted the scores on {len(everything):,} questions. min_score is {model.config.min_score:g}.")
    if rows := _checks(by_file, model.config.min_score):
        header = ["left out of the fit", "answers", "mean score", "right"]
        print(f"\n{markdown_table([header, *rows], right_aligned=[1, 2, 3])}")
    return 0


def _checks(by_file: Mapping[str, Sequence[Guess]], min_score: float) -> list[list[str]]:
    """How the answers to each file fare under weights that were fitted on the others."""
    rows = []
    for file, own in by_file.items():
        others = [guess for other, found in by_file.items() if other != file for guess in found]
        if sum(guess.has_answer for guess in others) < LEAST_QUESTIONS:
            continue
        weights = fit_weights(others)
        if given := [guess for guess in own if guess.is_given and guess.score(weights) >= min_score]:
            score, right = fmean(guess.score(weights) for guess in given), fmean(guess.is_right for guess in given)
            rows.append([Path(file).name, f"{len(given):,}", f"{score:.0%}", f"{right:.0%}"])
    return rows
