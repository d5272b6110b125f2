"""A first stage on generated questions, which teaches the heads what a few thousand real ones cannot."""

import copy
import json
import shutil
from pathlib import Path
from typing import Any

from datasets import Dataset
from safetensors.torch import load_model, save_model
from transformers import set_seed

from ..data.files.atomic import atomic_path, write_text
from . import resuming
from .trainer import DropTrainer

FOLDER = "_pretraining"  # inside output_dir, until the run is finished
BATCH_FACTOR = 2  # generated passages are half as long as DROP's


def pretrain(model: Any, rows: Dataset, main: Any, identity: dict[str, Any]) -> None:
    """One pass over the rows. It resumes if it was interrupted, and is not repeated once it has ended."""
    args, folder = copy.copy(main), Path(main.output_dir) / FOLDER
    args.output_dir, args.num_train_epochs, args.max_steps = str(folder), 1, -1
    args.learning_rate = main.pretrain_learning_rate or main.learning_rate
    args.per_device_train_batch_size *= BATCH_FACTOR
    args.eval_strategy, args.load_best_model_at_end, args.metric_for_best_model = "no", False, None
    args.save_strategy = "no" if main.save_strategy == "no" else "steps"
    args.push_to_hub, args.report_to, args.resume_from_checkpoint, args.overwrite_output_dir = False, [], None, True
    weights, record = folder / "weights.safetensors", folder / "finished.json"
    described = json.dumps(resuming.describe(args, identity))
    if not (record.exists() and record.read_text() == described):
        # A twin, because a Trainer leaves its wrappers and hooks on the model that it trains.
        trainer = DropTrainer(copy.deepcopy(model), args, rows)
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
    set_seed(main.seed)  # the next stage is then the same whether this one ran or was read back


def clear(args: Any) -> None:
    if args.should_save:
        shutil.rmtree(Path(args.output_dir) / FOLDER, ignore_errors=True)
