"""Training part of an encoder: a low-rank update through peft, or all but its word embeddings."""

import copy
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from peft import LoraConfig, PeftModel, get_peft_model
from peft.tuners.tuners_utils import BaseTunerLayer
from safetensors.torch import load_model, save_model
from transformers import TrainingArguments

from ..model.config.errors import InputError
from ..model.modeling_drop import DropModel

# In a checkpoint, beside the merged model: the weights as they are trained. Merging rounds, so resuming needs these.
UNMERGED_NAME = "unmerged_state.safetensors"
ALPHA_PER_RANK = 2


def is_adapted(model: DropModel) -> bool:
    return isinstance(model.encoder, PeftModel)


def refuse_foreign_adapters(model: DropModel) -> None:
    """Only an adapter that wraps the encoder leaves the heads trainable, and can be merged whenever it is saved."""
    layers = {module for module in model.modules() if isinstance(module, BaseTunerLayer)}
    if not isinstance(model, PeftModel) and is_adapted(model):
        layers -= set(model.encoder.modules())
    if layers or isinstance(model, PeftModel):
        raise InputError(
            "DropTrainer cannot train adapters that were added to the whole model. Give it the plain model and "
            "lora_rank, or adapt the encoder alone: model.encoder = get_peft_model(model.encoder, config)."
        )


@contextmanager
def partly_frozen(model: DropModel, args: TrainingArguments) -> Iterator[None]:
    """Train only what `lora_rank` and `freeze_embeddings` leave. Afterwards the model is whole, with stock layers."""
    with ExitStack() as undo:
        for weight in model.encoder.parameters():
            undo.callback(weight.requires_grad_, weight.requires_grad)
        if getattr(args, "freeze_embeddings", False):
            model.encoder.get_input_embeddings().requires_grad_(False)
        if getattr(args, "lora_rank", None) and not is_adapted(model):
            alpha = args.lora_alpha or ALPHA_PER_RANK * args.lora_rank
            config = LoraConfig(r=args.lora_rank, lora_alpha=alpha, target_modules="all-linear")
            model.encoder = get_peft_model(model.encoder, config).train(model.training)
            undo.callback(_merge, model)
        yield


@contextmanager
def merged(model: DropModel) -> Iterator[DropModel]:
    """The model with a merged copy of its encoder, for saving. The adapter that is being trained is not touched."""
    if not is_adapted(model):
        yield model
        return
    adapted = model.encoder
    model.encoder = copy.deepcopy(adapted)
    try:
        _merge(model)
        yield model
    finally:
        model.encoder = adapted


def save_unmerged(model: DropModel, checkpoint: str) -> None:
    save_model(model, str(Path(checkpoint, UNMERGED_NAME)))


def load_unmerged(model: DropModel, checkpoint: str) -> None:
    path = Path(checkpoint, UNMERGED_NAME)
    if not path.is_file():
        raise InputError(f"{checkpoint} was not trained with an adapter, so a run with one cannot resume from it.")
    try:
        load_model(model, path)
    except RuntimeError as error:
        raise InputError(f"{checkpoint} was trained with another --lora_rank or another model.") from error


def _merge(model: DropModel) -> None:
    model.encoder = model.encoder.merge_and_unload()
