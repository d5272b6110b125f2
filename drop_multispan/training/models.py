"""Opening `--model_name_or_path`, which is an encoder, `ready` or a model trained by this project."""

from dataclasses import replace
from typing import Any

from ..model.config.configuration_drop import DropConfig
from ..model.config.errors import InputError
from ..model.loading import load_config, load_settings, loading
from ..model.modeling_drop import DropModel
from ..model.processing_drop import DropProcessor
from ..ready.opening import is_ready, load, ready_processor
from .arguments import ModelArguments


def is_trained(arguments: ModelArguments) -> bool:
    if is_ready(arguments.model_name_or_path):
        return True
    return load_config(arguments.model_name_or_path, arguments.hub).get("model_type") == DropConfig.model_type


def open_model(arguments: ModelArguments, options: dict[str, Any]) -> DropModel:
    if not is_trained(arguments):
        return DropModel.from_encoder_pretrained(arguments.model_name_or_path, **options, **arguments.hub)
    if is_ready(arguments.model_name_or_path):
        model = load(**arguments.hub)
    else:
        model = DropModel.from_pretrained(arguments.model_name_or_path, dtype="float32", **arguments.hub)
    changed = {name: value for name, value in options.items() if getattr(model.config, name) != value}
    return model.with_options(**changed) if changed else model


def open_teacher(arguments: ModelArguments, options: dict[str, Any]) -> DropModel:
    """The named teacher or else the starting model, with the shared layers that it was saved with."""
    if arguments.teacher_name_or_path:
        arguments = replace(arguments, model_name_or_path=arguments.teacher_name_or_path, model_revision=None)
    if not is_trained(arguments):
        raise InputError(f"--distillation_weight needs a trained model, and {arguments.model_name_or_path} is not one.")
    return open_model(arguments, {name: value for name, value in options.items() if name != "shared_layers"})


def open_processor(arguments: ModelArguments, options: dict[str, Any]) -> DropProcessor:
    """The processor of `open_model`, without the weights."""
    if not is_trained(arguments):
        config, tokenizer = load_settings(arguments.model_name_or_path, options, arguments.hub)
        return DropProcessor(tokenizer, config)
    if is_ready(arguments.model_name_or_path):
        processor = ready_processor(arguments.hub)
    else:
        with loading(arguments.model_name_or_path):
            processor = DropProcessor.from_pretrained(arguments.model_name_or_path, **arguments.hub)
    return processor.with_config(processor.config.replace(**options))
