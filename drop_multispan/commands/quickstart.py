"""`drop-multispan quickstart`: the whole job, on generated data."""

import sys
from collections.abc import Sequence
from pathlib import Path

import yaml
from transformers import AutoModel

from ..hub.card import EXAMPLES
from ..training.arguments import Parser, parse_arguments
from ..training.run import Run
from .terminal import format_answer, wants_colour


def main(argv: Sequence[str], prog: str) -> int:
    description = "Train a small model on generated questions, score it, save it, load it again and ask it new ones."
    parser = Parser((), prog=prog, description=description, epilog="Any flag of `train` works too.", allow_abbrev=False)
    parser.add_argument("--output_dir", help="where to save the model (default: a new folder in outputs/)")
    args, flags = parser.parse_known_args(argv)
    folder = args.output_dir or _unused_folder()

    Run(parse_arguments(["quickstart", "--output_dir", folder, *flags], prog)).all_steps()

    print(f"\nLoading the model again: AutoModel.from_pretrained({folder!r}, trust_remote_code=True)", file=sys.stderr)
    model = AutoModel.from_pretrained(folder, trust_remote_code=True)
    for head, example in yaml.safe_load(EXAMPLES.read_bytes()).items():
        if head in model.config.heads:
            question, context = example["question"], example["context"]
            print(f"\n{example['title']}: {question} (expected: {example['expected']})")
            print(format_answer(model.predict(question, context), question, context, wants_colour()))
    print(f'\nAsk your own: drop-multispan predict {folder} --question "..." --context "..."')
    return 0


def _unused_folder() -> str:
    """So that running it twice works, and overwrites nothing."""
    folder, number = Path("outputs", "quickstart"), 1
    while folder.exists():
        number += 1
        folder = folder.with_name(f"quickstart-{number}")
    return str(folder)
