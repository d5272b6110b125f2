"""What a Trainer cannot do with this model is refused at the start, with the reason."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import transformers
from accelerate.utils import parse_flag_from_env
from torch.utils.data import IterableDataset
from transformers import Trainer, TrainingArguments

from ..files.atomic import check_output
from ..model.config.errors import InputError

# Private methods of Trainer that are overridden, as no callback can do their work. If one were renamed, its override
# would silently stop running: checkpoints would then be deleted as broken, or all of output_dir be uploaded.
PRIVATE_HOOKS = (
    "_get_train_sampler",
    "_load_best_model",
    "_load_from_checkpoint",
    "_push_from_checkpoint",
    "_run_epoch",
    "_save_rng_state",
)

_OWN_LOSS = "the loss is the likelihood of all of an answer's derivations, which the model computes itself"
_WHOLE_ANSWERS = "compute_metrics is called once, with decoded answers and not with logits"
_REFUSED_FLAGS = {"label_smoothing_factor": _OWN_LOSS, "batch_eval_metrics": _WHOLE_ANSWERS}
_REFUSED_PARTS = {"compute_loss_func": _OWN_LOSS, "preprocess_logits_for_metrics": _WHOLE_ANSWERS}


def check_arguments(args: TrainingArguments) -> None:
    """Refuse training arguments that cannot work, and a version of transformers that cannot."""
    if missing := [name for name in PRIVATE_HOOKS if not hasattr(Trainer, name)]:
        raise InputError(
            f"The Trainer of transformers {transformers.__version__} has no {', '.join(missing)}, which training "
            "needs. Upgrade drop-multispan, or install an earlier transformers."
        )
    refuse_sharding(args)
    for name, reason in _REFUSED_FLAGS.items():
        if getattr(args, name):
            raise InputError(f"--{name} is not supported: {reason}.")
    for name in ("per_device_train_batch_size", "per_device_eval_batch_size", "gradient_accumulation_steps"):
        if getattr(args, name) < 1:
            raise InputError(f"--{name} must be at least 1, not {getattr(args, name)}.")
    if args.should_save:
        check_output(Path(args.output_dir) / "config.json")


def refuse_sharding(args: TrainingArguments) -> None:
    """`accelerate launch` asks for it through the environment."""
    asked = {
        "FSDP": args.fsdp or parse_flag_from_env("ACCELERATE_USE_FSDP"),
        "DeepSpeed": args.deepspeed or parse_flag_from_env("ACCELERATE_USE_DEEPSPEED"),
    }
    for name, is_asked in asked.items():
        if is_asked:
            raise InputError(
                f"{name} is not supported: each process answers its own questions, and needs the whole model for "
                "that. Use plain torchrun, with --lora_rank or --gradient_accumulation_steps to save memory."
            )


def check_parts(args: TrainingArguments, parts: Mapping[str, Any]) -> None:
    """`parts` are the further keyword arguments of a Trainer."""
    for name, reason in _REFUSED_PARTS.items():
        if parts.get(name) is not None:
            raise InputError(f"DropTrainer does not take {name}: {reason}.")
    if getattr(args, "lora_rank", None) and any(parts.get("optimizers", ())):
        raise InputError("An optimiser that is already built lacks the weights that lora_rank adds. Give one of them.")


def refuse_stream(questions: object) -> None:
    if isinstance(questions, IterableDataset):
        raise InputError(
            "Questions cannot come from an IterableDataset, as they are preprocessed and scored all together. "
            "Give list(dataset), or for training preprocess(...).to_iterable_dataset()."
        )
