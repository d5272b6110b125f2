"""Opening a model by its name: the ready one, one that this project trained, or one that was tuned on SQuAD."""

import logging
from pathlib import Path
from typing import Any

import torch

from ..model.config.configuration_drop import HUB_ARGUMENTS, DropConfig
from ..model.config.errors import InputError
from ..model.loading import load_config
from ..model.modeling_drop import DropModel
from ..model.processing_drop import DropProcessor
from .packing import unpack, unpack_processor

logger = logging.getLogger(__name__)

READY = "ready"
READY_FOLDER = Path(__file__).with_name("weights")


def is_ready(name: str | Path | None) -> bool:
    """`ready` always means the ready model. A folder of that name is `./ready`, or `Path("ready")`."""
    return name == READY


def load(
    name_or_folder: str | Path | None = None, *, device: torch.device | str | None = None, **hub: Any
) -> DropModel:
    """A model that answers at once: by default the ready one, whose encoder is downloaded on first use.

    >>> model = load()
    >>> model.predict("By how many points did the Owls win?", "The Owls won 24-20.")["answer"]
    '4'

    A folder or a Hub name gives a model that this project trained, or a stock one that was tuned on SQuAD, which
    answers with one span. `device` is the CPU by default. `hub` are the Hub's arguments, such as `token`.
    """
    if unknown := sorted(hub.keys() - set(HUB_ARGUMENTS)):
        raise InputError(f"load does not take {', '.join(unknown)}. It takes device, {', '.join(HUB_ARGUMENTS)}.")
    hub = {name: value for name, value in hub.items() if value is not None}
    if name_or_folder is None or is_ready(name_or_folder):
        if name_or_folder and Path(READY, "config.json").is_file():
            logger.warning("Using the ready model. For the model in the folder of that name, give ./ready.")
        model = unpack(READY_FOLDER, hub)
        model.config.name_or_path = READY  # so that DropTrainer knows it; this is not saved
    elif _is_tuned_on_squad(load_config(name_or_folder, hub)):
        model = _with_its_own_answer_layer(name_or_folder, hub)
    else:
        model = DropModel.from_pretrained(name_or_folder, **hub)
    return model if device is None else model.to(device)


def ready_processor(hub: dict[str, Any]) -> DropProcessor:
    """The ready model's processor, without its weights."""
    return unpack_processor(READY_FOLDER, hub)


def _is_tuned_on_squad(config: dict[str, Any]) -> bool:
    answers_questions = any(name.endswith("ForQuestionAnswering") for name in config.get("architectures") or ())
    return answers_questions and config.get("model_type") != DropConfig.model_type


def _with_its_own_answer_layer(name_or_folder: str | Path, hub: dict[str, Any]) -> DropModel:
    """It declines where its null score beats its best span, which happens in a model that was tuned on SQuAD 2."""
    heads = ["passage_span", "no_answer"]
    model = DropModel.from_encoder_pretrained(
        name_or_folder, heads=heads, null_score=True, answer_selection="head", **hub
    )
    if not torch.equal(model.heads["passage_span"].ends.weight, model.heads["no_answer"].ends.weight):
        raise InputError(f"{name_or_folder} has an answer layer of another kind than BERT's. Train it as an encoder.")
    for choice in model.choices.values():  # the head predictor is untrained, and must have no say
        torch.nn.init.zeros_(choice.weight)
    return model
