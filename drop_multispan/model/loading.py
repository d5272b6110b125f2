"""Opening pretrained encoders and saved models, with errors that say what is wrong."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModel, AutoModelForQuestionAnswering, AutoTokenizer, PreTrainedConfig
from transformers.utils import logging

from .config.configuration_drop import OPTIONS, DropConfig
from .config.errors import InputError
from .network.encoder import without_pooler


@contextmanager
def loading(name_or_path: Any) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, SafetensorError) as error:
        raise InputError(f"Cannot load the model {name_or_path}: {error}") from error


def refuse_missing_weights(name_or_path: Any, report: dict[str, Any]) -> None:
    """transformers would fill them in at random, and the model would answer nonsense."""
    if missing := sorted(report["missing_keys"]):
        raise InputError(
            f"{name_or_path} lacks {len(missing):,} weights that its config.json calls for, such as {missing[0]}. "
            "Its files are not from one save, or an option was changed: use with_options to add heads to a model."
        )


def load_config(name_or_path: Any, hub: dict[str, Any]) -> dict[str, Any]:
    """The config.json of a folder or a Hub repository."""
    path = Path(name_or_path)
    if path.is_dir() and not (path / hub.get("subfolder", "") / "config.json").is_file():
        raise InputError(f"{path} is not a model: it has no config.json.")
    if path.is_file() or (not path.exists() and (path.is_absolute() or str(name_or_path).startswith("."))):
        raise InputError(f"{path} is not a model: there is no such folder.")
    with loading(name_or_path):
        return PreTrainedConfig.get_config_dict(name_or_path, **hub)[0]


def load_settings(name_or_path: Any, options: dict[str, Any], hub: dict[str, Any]) -> tuple[DropConfig, Any]:
    """The config for new heads on an encoder, and its tokenizer."""
    if load_config(name_or_path, hub).get("model_type") == DropConfig.model_type:
        raise InputError(f"{name_or_path} already has heads: load it with from_pretrained.")
    if unknown := sorted(options.keys() - OPTIONS.keys()):
        raise InputError(f"Unknown option {', '.join(unknown)}. The options are {', '.join(OPTIONS)}.")
    with loading(name_or_path):
        encoder_config = AutoConfig.from_pretrained(name_or_path, **hub)
        tokenizer = AutoTokenizer.from_pretrained(name_or_path, **hub)
    if encoder_config.is_encoder_decoder:
        raise InputError(f"{name_or_path} is an encoder-decoder model; choose an encoder, such as BERT or DeBERTa.")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"{name_or_path} has no tokenizer files. Save the encoder's fast tokenizer there too.")
    # A local path would mean nothing to the model's later users.
    base_model = None if Path(name_or_path).is_dir() else str(name_or_path)
    given = {name: value for name, value in options.items() if value is not None}
    return DropConfig(encoder_config=encoder_config, base_model=base_model, **given), tokenizer


def load_encoder(name_or_path: Any, options: dict[str, Any], hub: dict[str, Any]) -> tuple[DropConfig, Any, Any]:
    """As `load_settings`, and the pretrained model, with its answer layer if it has one."""
    config, tokenizer = load_settings(name_or_path, options, hub)
    tuned = any(name.endswith("ForQuestionAnswering") for name in config.encoder_config.architectures or ())
    kind, plain = (AutoModelForQuestionAnswering, {}) if tuned else (AutoModel, without_pooler(config.encoder_config))
    # transformers' own report would alarm the user with the pooler or language-model head that is left behind.
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        with loading(name_or_path):
            source, report = kind.from_pretrained(
                name_or_path, dtype=torch.float32, output_loading_info=True, **plain, **hub
            )
    finally:
        logging.set_verbosity(verbosity)
    if missing := sorted(report["missing_keys"]):
        warnings.warn(
            f"{name_or_path} lacks {len(missing)} weights, such as {missing[0]}; they are random.", stacklevel=1
        )
    return config, tokenizer, source
