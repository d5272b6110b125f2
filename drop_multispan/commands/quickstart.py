"""`drop-multispan quickstart`: ask the ready model, then fine-tune it, save it and load it again."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from transformers import AutoModel

from ..display.terminal import format_answer, wants_colour
from ..hub.card import EXAMPLES
from ..ready import READY, is_ready, load
from ..training.arguments import Parser, parse_arguments
from ..training.run import Run

# Few enough for a minute or two on a CPU. They show the steps, and teach the ready model nothing new.
_SHORT_FINE_TUNING = ["--generated_questions", "120", "--max_eval_samples", "60", "--num_train_epochs", "1"]


def main(argv: Sequence[str], prog: str) -> int:
    description = "Ask the ready model, fine-tune it on generated questions, score it, save it and load it again."
    parser = Parser((), prog=prog, description=description, epilog="Any flag of `train` works too.", allow_abbrev=False)
    parser.add_argument("--output_dir", help="where to save the model (default: a new folder in outputs/)")
    parser.add_argument("--model_name_or_path", default=READY, help="an encoder, to train new heads on instead")
    args, flags = parser.parse_known_args(argv)
    folder, start = args.output_dir or _unused_folder(), args.model_name_or_path
    recipe = ["fine-tune", *_SHORT_FINE_TUNING, "--save_strategy", "no"] if is_ready(start) else ["quickstart"]
    settings = parse_arguments([*recipe, "--model_name_or_path", start, "--output_dir", folder, *flags], prog)

    if is_ready(start):
        print("The ready model, with no training: drop_multispan.load()", file=sys.stderr)
        model = load(**settings.model.hub)
        _show_answers(model, _examples_for(model))
        print("\nFine-tuning it on generated questions, which stand in for your own.", file=sys.stderr)
    Run(settings).all_steps()

    print(f"\nLoading the model again: AutoModel.from_pretrained({folder!r}, trust_remote_code=True)", file=sys.stderr)
    model = AutoModel.from_pretrained(folder, trust_remote_code=True)
    examples = _examples_for(model)
    _show_answers(model, examples[:1] if is_ready(start) else examples)
    print(f'\nAsk your own: drop-multispan predict {folder} --question "..." --context "..."')
    return 0


def _examples_for(model: Any) -> list[dict[str, Any]]:
    """Each is listed under the head or the option that it needs."""
    examples = yaml.safe_load(EXAMPLES.read_bytes())
    return [item for need, item in examples.items() if need in model.config.heads or getattr(model.config, need, False)]


def _show_answers(model: Any, examples: Sequence[dict[str, Any]]) -> None:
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
