"""What to do with an output folder that is in use: resume its run, refuse to overwrite its model, or start afresh."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

from ..files.atomic import write_text
from ..model.config.errors import InputError
from .arguments import DropTrainingArguments
from .sampling import total_batch_size

# It is there from the start of a run until all its results are written, and says which run that is.
MARKER = "unfinished_run.json"
# A checkpoint's files with their sizes, by which one that was half written or half deleted is known.
CONTENTS = "contents.json"

_SHAPE_THE_WEIGHTS = (
    "learning_rate",
    "head_learning_rate",
    "num_train_epochs",
    "max_steps",
    "warmup_steps",
    "lr_scheduler_type",
    "lr_scheduler_kwargs",
    "weight_decay",
    "max_grad_norm",
    "optim",
    "adam_beta1",
    "adam_beta2",
    "adam_epsilon",
    "seed",
    "data_seed",
    "train_sampling_strategy",
    "dataloader_drop_last",
    "lora_rank",
    "lora_alpha",
    "freeze_embeddings",
    "distillation_weight",
    "questions_per_passage",
)


def refuse_overwrite(args: DropTrainingArguments) -> None:
    folder = Path(args.output_dir)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--output_dir {folder} is a file.")
    finished = any(folder.glob("*.safetensors")) and not (folder / MARKER).exists()
    if finished and not (args.overwrite_output_dir or args.resume_from_checkpoint):
        raise InputError(f"{folder} holds a finished model. Name another --output_dir, or give --overwrite_output_dir.")


def describe(args: DropTrainingArguments, identity: dict[str, Any]) -> dict[str, Any]:
    """The identity of a run's model and data, with the settings that shape its weights."""
    settings = {name: str(getattr(args, name)) for name in _SHAPE_THE_WEIGHTS}
    return identity | {"batch size": total_batch_size(args)} | settings


def checkpoints_in(folder: Path) -> list[Path]:
    """From the earliest step to the latest."""
    found = (path for path in folder.glob("checkpoint-*") if re.fullmatch(r"checkpoint-\d+", path.name))
    return sorted(found, key=lambda path: int(path.name.split("-")[1]))


def begin(args: DropTrainingArguments, identity: dict[str, Any]) -> str | None:
    """Mark the run as begun, and return the checkpoint to resume from. Every process calls it, the main one first."""
    folder = Path(args.output_dir)
    identity = describe(args, identity)
    checkpoints = checkpoints_in(folder)
    whole = [path for path in checkpoints if _is_whole(path)]
    earlier = _read(folder / MARKER) or {}
    if args.resume_from_checkpoint:
        if not (Path(args.resume_from_checkpoint) / "trainer_state.json").is_file():
            raise InputError(f"--resume_from_checkpoint {args.resume_from_checkpoint} is not a checkpoint.")
        whole = checkpoints = []
    elif args.overwrite_output_dir and earlier != identity:
        whole = []
    elif earlier != identity and (checkpoints or any(folder.glob("*.safetensors"))):
        changed = ", ".join(name for name in identity if earlier and earlier.get(name) != identity[name])
        raise InputError(
            f"{folder} holds the work of another run{f' (it differs in {changed})' if changed else ''}. "
            "Name another --output_dir, or give --overwrite_output_dir."
        )
    if args.should_save:
        for path in set(checkpoints) - set(whole):
            shutil.rmtree(path)
        write_text(folder / MARKER, json.dumps(identity, indent=2))
    return args.resume_from_checkpoint or (str(whole[-1]) if whole else None)


def finish(args: DropTrainingArguments) -> None:
    if args.should_save:
        (Path(args.output_dir) / MARKER).unlink(missing_ok=True)


def list_contents(checkpoint: Path) -> None:
    files = (path for path in checkpoint.iterdir() if path.name not in (CONTENTS, "trainer_state.json"))
    write_text(checkpoint / CONTENTS, json.dumps({path.name: path.stat().st_size for path in files if path.is_file()}))


def _is_whole(checkpoint: Path) -> bool:
    """The Trainer writes its state after the list of contents."""
    sizes = _read(checkpoint / CONTENTS)
    if sizes is None or _read(checkpoint / "trainer_state.json") is None:
        return False
    return all((path := checkpoint / name).is_file() and path.stat().st_size == size for name, size in sizes.items())


def _read(path: Path) -> dict[str, Any] | None:
    try:
        return json.loads(path.read_text())
    except (OSError, ValueError):
        return None
