"""`drop-multispan quickstart`: ask the ready model, then fine-tune it, save it and load it again."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from transformers import AutoModel

from ..display.terminal import format_answer, wants_colour
from ..hub.card import EXAMPLES
from ..model.config.errors import InputError
from ..model.modeling_drop import DropModel
from ..ready import is_ready, load
from ..training.arguments import Parser, parse_arguments
from ..training.run import Run

# Few enough for a minute or two on a CPU. They show the steps, and teach the ready model nothing new.
_SHORT_FINE_TUNING = "--generated_questions 120 --max_eval_samples 60 --num_train_epochs 1 --save_strategy no"


def main(argv: Sequence[str], prog: str) -> int:
    description = "Ask the ready model, fine-tune it on generated questions, score it, save it and load it again."
    parser = Parser((), prog=prog, description=description, epilog="Any flag of `train` works too.", allow_abbrev=False)
    parser.add_argument("--output_dir", help="where to save the model (default: a new folder in outputs/)")
    args, flags = parser.parse_known_args(argv)
    folder = args.output_dir or _unused_folder()
    settings = parse_arguments(["fine-tune", *_SHORT_FINE_TUNING.split(), "--output_dir", folder, *flags], prog)
    if not is_ready(settings.model.model_name_or_path):
        raise InputError("quickstart starts from the ready model. For an encoder: drop-multispan train quickstart ...")

    print("The ready model, with no training: drop_multispan.load()", file=sys.stderr)
    model = load(**settings.model.hub)
    _show_answers(model, _examples_for(model))
    print("\nFine-tuning it on generated questions, which stand in for your own.", file=sys.stderr)
    Run(settings).all_steps()

    print(f"\nLoading the model again: AutoModel.from_pretrained({folder!r}, trust_remote_code=True)", file=sys.stderr)
    model = AutoModel.from_pretrained(folder, trust_remote_code=True)
    _show_answers(model, _examples_for(model)[:1])
    print(f'\nAsk your own: drop-multispan predict {folder} --question "..." --context "..."')
    return 0


def _examples_for(model: DropModel) -> list[dict[str, Any]]:
    """Each is listed under the head or the option that it needs."""
    examples = yaml.safe_load(EXAMPLES.read_bytes())
    return [item for need, item in examples.items() if need in model.config.heads or getattr(model.config, need, False)]


def _show_answers(model: DropModel, examples: Sequence[dict[str, Any]]) -> None:
    for example in examples:
        question, context, table = example["question"], example["context"], example.get("table")
        answer = model.predict(question, context, table=table)
        print(f"\n{example['title']}: {question} (expected: {example['expected'] or 'no answer'})")
        print(format_answer(answer, question, context, wants_colour(), table or ()), flush=True)


def _unused_folder() -> str:
    """So that running it twice works, and overwrites nothing."""
    folder, number = Path("outputs", "quickstart"), 1
    while folder.exists():
        number += 1
        folder = folder.with_name(f"quickstart-{number}")
    return str(folder)
