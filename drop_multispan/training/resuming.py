"""What to do with an output folder that is in use: resume its run, refuse to overwrite its model, or start afresh."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

from ..data.atomic import write_text
from ..model.errors import InputError

# It is there from the start of a run until all its results are written, and says which run that is.
MARKER = "unfinished_run.json"

_SHAPE_THE_WEIGHTS = (
    *("learning_rate", "head_learning_rate", "num_train_epochs", "max_steps", "warmup_steps", "lr_scheduler_type"),
    *("weight_decay", "max_grad_norm", "optim", "seed", "data_seed", "train_sampling_strategy"),
)


def refuse_overwrite(args: Any) -> None:
    folder = Path(args.output_dir)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--output_dir {folder} is a file.")
    finished = any(folder.glob("*.safetensors")) and not (folder / MARKER).exists()
    if finished and not (args.overwrite_output_dir or args.resume_from_checkpoint):
        raise InputError(f"{folder} holds a finished model. Name another --output_dir, or give --overwrite_output_dir.")


def begin(args: Any, identity: dict[str, Any]) -> str | None:
    """Mark the run as begun, and return the checkpoint to resume from. Every process calls it, the main one first."""
    folder = Path(args.output_dir)
    batch = args.train_batch_size * args.gradient_accumulation_steps * args.world_size
    identity = identity | {"batch size": batch} | {name: str(getattr(args, name)) for name in _SHAPE_THE_WEIGHTS}
    checkpoints = sorted(
        (path for path in folder.glob("checkpoint-*") if re.fullmatch(r"checkpoint-\d+", path.name)),
        key=lambda path: int(path.name.split("-")[1]),
    )
    whole = [path for path in checkpoints if _is_whole(path, args)]
    earlier = json.loads((folder / MARKER).read_text()) if (folder / MARKER).exists() else {}
    if args.resume_from_checkpoint:
        whole = checkpoints = []
    elif args.overwrite_output_dir and earlier != identity:
        whole = []
    elif whole and earlier != identity:
        changed = ", ".join(name for name in identity if earlier and earlier.get(name) != identity[name])
        raise InputError(
            f"{folder} holds checkpoints of another run{f' (it differs in {changed})' if changed else ''}. "
            "Name another --output_dir, or give --overwrite_output_dir."
        )
    if args.should_save:
        for path in set(checkpoints) - set(whole):
            shutil.rmtree(path)
        write_text(folder / MARKER, json.dumps(identity, indent=2))
    return args.resume_from_checkpoint or (str(whole[-1]) if whole else None)


def finish(args: Any) -> None:
    if args.should_save:
        (Path(args.output_dir) / MARKER).unlink(missing_ok=True)


def _is_whole(checkpoint: Path, args: Any) -> bool:
    """The Trainer writes its state last."""
    try:
        json.loads((checkpoint / "trainer_state.json").read_text())
    except (OSError, ValueError):
        return False
    return True
