"""A first stage on generated questions, which teaches the heads what a few thousand real ones cannot."""

import copy
import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from datasets import Dataset
from safetensors.torch import load_model, save_model
from transformers import TrainerCallback, set_seed

from ..files.atomic import atomic_path, write_text
from ..model.modeling_drop import DropModel
from . import resuming
from .arguments import DropTrainingArguments
from .overrides import overriding
from .trainer import DropTrainer

FOLDER = "_pretraining"  # inside output_dir, until the run is finished
BATCH_FACTOR = 2  # generated passages are half as long as DROP's


def pretrain(
    model: DropModel,
    rows: Dataset,
    args: DropTrainingArguments,
    identity: dict[str, Any],
    callbacks: Sequence[TrainerCallback] = (),
) -> None:
    """One pass over the rows. It resumes if it was interrupted, and is not repeated once it has ended."""
    folder = Path(args.output_dir) / FOLDER
    weights, record = folder / "weights.safetensors", folder / "finished.json"
    with overriding(args, _first_stage(args, folder)):
        described = json.dumps(resuming.describe(args, identity))
        if not (record.exists() and record.read_text() == described):
            # A twin, because a Trainer leaves its wrappers and hooks on the model that it trains.
            trainer = DropTrainer(copy.deepcopy(model), args, rows, callbacks=list(callbacks))
            with args.main_process_first(local=False, desc="looking for checkpoints"):
                checkpoint = resuming.begin(args, identity)
            trainer.train(resume_from_checkpoint=checkpoint)
            if args.should_save:
                record.unlink(missing_ok=True)
                with atomic_path(weights) as temporary:
                    save_model(trainer.model, str(temporary))
                write_text(record, described)
            trainer.accelerator.wait_for_everyone()
    load_model(model, weights)
    set_seed(args.seed)  # the next stage is then the same whether this one ran or was read back


def _first_stage(args: DropTrainingArguments, folder: Path) -> dict[str, Any]:
    """How this stage's arguments differ from the main one's."""
    return {
        "output_dir": str(folder),
        "overwrite_output_dir": True,
        "resume_from_checkpoint": None,
        "num_train_epochs": 1,
        "max_steps": -1,
        "learning_rate": args.pretrain_learning_rate or args.learning_rate,
        "per_device_train_batch_size": args.per_device_train_batch_size * BATCH_FACTOR,
        "distillation_weight": 0.0,
        "save_strategy": "no" if args.save_strategy == "no" else "steps",
        "eval_strategy": "no",
        "eval_on_start": False,
        "load_best_model_at_end": False,
        "metric_for_best_model": None,
        "push_to_hub": False,
        "report_to": [],
    }


def clear(args: DropTrainingArguments) -> None:
    if args.should_save:
        shutil.rmtree(Path(args.output_dir) / FOLDER, ignore_errors=True)
