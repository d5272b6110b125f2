"""Make a model's `score` the chance that its answer is an exact match. Only its config.json changes.

python examples/calibrate.py outputs/mine dev.csv
python examples/calibrate.py outputs/mine train.csv --validation_share 0.1
"""

import argparse
from pathlib import Path

from drop_multispan import InputError, load, read_examples
from drop_multispan.cli import command_line
from drop_multispan.data.reading.questions import hold_out
from drop_multispan.evaluation.score_curves import fit_scores
from drop_multispan.files.atomic import write_text
from drop_multispan.training.cpu_kernels import cpu_kernels
from drop_multispan.training.sources import with_unique_ids


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path, help="The model's folder.")
    parser.add_argument("files", nargs="+", help="Labelled questions that it was not trained on.")
    parser.add_argument("--validation_share", type=float, help="Take only what training held out with this flag.")
    parser.add_argument("--data_seed", type=int, default=0, help="The one that training had.")
    args = parser.parse_args()
    if not (args.model / "config.json").is_file():
        raise InputError(f"{args.model} is not a model's folder. Save the model first.")

    parts = [read_examples(file) for file in args.files]
    if args.validation_share:
        parts = [hold_out(part, args.validation_share, args.data_seed)[1] for part in parts]
    model = load(args.model)
    with cpu_kernels(model):
        fit_scores(model, with_unique_ids([example for part in parts for example in part]), progress=True)
    write_text(args.model / "config.json", model.config.to_json_string())
    for head, (slope, intercept) in model.config.score_curves.items():
        print(f"{head}: slope {slope}, intercept {intercept}")


if __name__ == "__main__":
    with command_line():
        main()
