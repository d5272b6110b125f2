"""Training arguments that are changed for a while, and then put back as the caller gave them."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from transformers import TrainingArguments

from ..model.config.configuration_drop import DropConfig
from ..model.network.precision import fastest_precision

logger = logging.getLogger(__name__)

_MIXED_PRECISION = {"float32": "no", "bfloat16": "bf16", "float16": "fp16"}


@contextmanager
def overriding(args: TrainingArguments, changes: Mapping[str, Any]) -> Iterator[None]:
    """Building new arguments instead would set up the devices again, under a Trainer that already uses them."""
    with ExitStack() as undo:
        for name, value in changes.items():
            undo.callback(setattr, args, name, getattr(args, name))
            setattr(args, name, value)
        yield


def needed_by_model(args: TrainingArguments, config: DropConfig) -> dict[str, Any]:
    """The changes under which Trainer suits a model with this config."""
    changes: dict[str, Any] = {
        # The collator takes what it needs, and the ids name the questions of a failed step.
        "remove_unused_columns": False,
        # It waits for the device after every batch, to hide what must stop the run.
        "logging_nan_inf_filter": False,
    }
    if args.device.type == "cpu":
        changes["dataloader_pin_memory"] = False
    if args.mixed_precision == "no":
        precision = fastest_precision(args.device, config) if config.precision == "auto" else config.precision
        changes["mixed_precision"] = _MIXED_PRECISION[precision]
        changes["bf16"] = precision == "bfloat16"
        changes["fp16"] = precision == "float16"
    if args.n_gpu > 1:
        # Trainer would use DataParallel, which multiplies the batch and loses mixed precision.
        changes["_n_gpu"] = 1
        logger.warning(
            f"Using one of the {args.n_gpu} GPUs. To use them all, start the same command with "
            f"`torchrun --nproc_per_node {args.n_gpu} -m drop_multispan train ...`."
        )
    return changes
