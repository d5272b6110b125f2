"""Write what the tests hold of a release. Run it once for a new format, with that release installed:

PYTHONPATH=tests python -m released.freeze tests/released/format-N
"""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from released import surface
from released.answers import QUESTIONS, record
from tiny import tiny_model

from drop_multispan import DropConfig, DropTrainer, DropTrainingArguments, generate
from drop_multispan.cli import COMMANDS, main
from drop_multispan.generator import KINDS, PAPER_KINDS
from drop_multispan.model.calculation.operand_items import RELATION_PRIOR, TABLE_RELATION_PRIOR, Mark
from drop_multispan.model.heads.head_table import HEADS
from drop_multispan.model.hints.hint_bits import Hint
from drop_multispan.model.hints.table_hints import TableHint
from drop_multispan.model.numbers.scales import SCALES
from drop_multispan.training.recipes import built_in, load_recipe

TRAINING_QUESTIONS = 2400
EXAMPLES = Path(__file__).parents[2] / "examples"


def write_checkpoint(folder, model, kinds):
    """Briefly trained, so that every weight matters, hints included. Its code files are left out."""
    with TemporaryDirectory() as scratch:
        args = DropTrainingArguments(scratch, num_train_epochs=1, learning_rate=3e-3, save_strategy="no")
        DropTrainer(model, args, generate(TRAINING_QUESTIONS, kinds=kinds)).train()
    model.eval().save_pretrained(folder)
    for path in [*folder.glob("*.py"), folder / "README.md", folder / "requirements.txt"]:
        path.unlink(missing_ok=True)
    lines = [json.dumps(record(model, question, context)) + "\n" for question, context in QUESTIONS]
    folder.with_suffix(".jsonl").write_text("".join(lines))


def write_surface(path):
    found = {name: surface.find(name) for name in surface.public_paths()}
    defaults = DropConfig().to_dict()
    described = {
        "names": {
            name: surface.arguments(value) if surface.has_own_arguments(value) else None
            for name, value in found.items()
        },
        "options": {name: defaults[name] for name in DropConfig.__annotations__ if name in defaults},
        "flags": {command: surface.flags(command) for command in COMMANDS},
        "recipes": {name: load_recipe(name) for name in built_in()},
    }
    for name in ("encoder_config", "base_model", "format_version", "drop_multispan_version"):
        del described["options"][name]
    path.write_text(json.dumps(described, indent=1) + "\n")


def write_orders(path):
    """The order of all that weights know by its position."""
    orders = {flags.__name__: [flag.name for flag in flags] for flags in (Hint, TableHint, Mark)}
    orders |= {"relations": list(RELATION_PRIOR), "table_relations": list(TABLE_RELATION_PRIOR), "scales": list(SCALES)}
    path.write_text(json.dumps(orders, indent=1) + "\n")


def freeze(folder):
    write_checkpoint(folder / "paper-heads", tiny_model("bert"), PAPER_KINDS)
    options = {name: value for name, value in load_recipe("reports").items() if hasattr(DropConfig(), name)}
    options |= {"heads": list(HEADS), "null_score": True, "shared_layers": 1}
    options |= {"max_seq_length": 128}  # short enough that the questions need windows
    write_checkpoint(folder / "every-head", tiny_model("roberta", **options), KINDS)
    write_surface(folder / "surface.json")
    write_orders(folder / "orders.json")
    shutil.rmtree(folder / "preprocessed", ignore_errors=True)
    flags = ["--model_name_or_path", str(folder / "every-head"), "--output_dir", str(folder / "preprocessed")]
    main(["preprocess", str(EXAMPLES / "orchards.csv"), *flags])


if __name__ == "__main__":
    freeze(Path(sys.argv[1]))
