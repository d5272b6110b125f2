"""Opening pretrained encoders and saved models, with errors that say what is wrong."""

import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModel, AutoModelForQuestionAnswering, AutoTokenizer
from transformers.utils import cached_file, logging

from .config.configuration_drop import OPTIONS, DropConfig
from .config.errors import InputError
from .config.library_versions import DTYPE, StockConfig
from .network.encoder import without_pooler
from .saving.tokenizer_files import TOKENIZER_FILES


@contextmanager
def loading(name_or_path: Any) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, SafetensorError) as error:
        raise InputError(f"Cannot load the model {name_or_path}: {_forbidden_file(name_or_path) or error}") from error
    except Exception as error:
        # The Hub's client passes on the errors of its HTTP library, which differs between its versions.
        if not any(kind.__name__ == "TransportError" for kind in type(error).__mro__):
            raise
        raise InputError(f"Cannot download the model {name_or_path}: {error}. Try again.") from error


def _forbidden_file(name_or_path: Any) -> str | None:
    """safetensors says that there is no such file."""
    for path in sorted(Path(name_or_path).glob("*.safetensors")):
        try:
            path.open("rb").close()
        except PermissionError:
            return f"you have no permission to read {path.name}. Its owner can give it with chmod a+r."
    return None


def load_tokenizer(name_or_path: Any, hub: dict[str, Any], **options: Any) -> Any:
    try:
        return AutoTokenizer.from_pretrained(name_or_path, **options, **hub)
    except Exception as error:  # tokenizers raises no narrower class
        for name in TOKENIZER_FILES:
            if _is_damaged(_find(name_or_path, name, hub)):
                raise InputError(f"{name} of {name_or_path} is damaged or cut short. Copy it again.") from error
        raise


def load_saved_tokenizer(name_or_path: Any, config: DropConfig, hub: dict[str, Any]) -> Any:
    """Without these files, transformers would make up an empty tokenizer, or ask for a package."""
    for name in TOKENIZER_FILES:
        if _find(name_or_path, name, hub) is None:
            raise InputError(f"{name_or_path} has no {name}, which is saved with every model. Copy it again.")
    return load_tokenizer(name_or_path, hub, config=config.encoder_config)


def _find(name_or_path: Any, name: str, hub: dict[str, Any]) -> str | None:
    return cached_file(name_or_path, name, _raise_exceptions_for_missing_entries=False, **hub)


def _is_damaged(json_path: str | None) -> bool:
    try:
        return json_path is not None and not isinstance(json.loads(Path(json_path).read_bytes()), dict)
    except ValueError:
        return True


def refuse_missing_weights(name_or_path: Any, report: dict[str, Any]) -> None:
    """transformers would fill them in at random, and the model would answer nonsense."""
    if missing := sorted(report["missing_keys"]):
        raise InputError(
            f"{name_or_path} lacks {len(missing):,} weights that its config.json calls for, such as {missing[0]}. "
            "Its files are not from one save, or an option was changed: use with_options to add heads to a model."
        )


def refuse_misshapen_weights(name_or_path: Any, report: dict[str, Any]) -> None:
    if misshapen := sorted(key if isinstance(key, str) else key[0] for key in report["mismatched_keys"]):
        raise InputError(
            f"{name_or_path} has {len(misshapen):,} weights of another shape than its config.json calls for, such as "
            f"{misshapen[0]}. Its files are not from one save, or an option was changed: use with_options for that."
        )


def load_config(name_or_path: Any, hub: dict[str, Any]) -> dict[str, Any]:
    """The config.json of a folder or a Hub repository."""
    path = Path(name_or_path)
    if path.is_dir() and not (path / hub.get("subfolder", "") / "config.json").is_file():
        raise InputError(f"{path} is not a model: it has no config.json.")
    if path.is_file() or (not path.exists() and (path.is_absolute() or str(name_or_path).startswith("."))):
        raise InputError(f"{path} is not a model: there is no such folder.")
    with loading(name_or_path):
        return StockConfig.get_config_dict(name_or_path, **hub)[0]


def load_settings(name_or_path: Any, options: dict[str, Any], hub: dict[str, Any]) -> tuple[DropConfig, Any]:
    """The config for new heads on an encoder, and its tokenizer."""
    if load_config(name_or_path, hub).get("model_type") == DropConfig.model_type:
        raise InputError(f"{name_or_path} already has heads: load it with from_pretrained.")
    if unknown := sorted(options.keys() - OPTIONS.keys()):
        raise InputError(f"Unknown option {', '.join(unknown)}. The options are {', '.join(OPTIONS)}.")
    with loading(name_or_path):
        encoder_config = AutoConfig.from_pretrained(name_or_path, **hub)
        tokenizer = load_tokenizer(name_or_path, hub)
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
                name_or_path, output_loading_info=True, **{DTYPE: torch.float32}, **plain, **hub
            )
    finally:
        logging.set_verbosity(verbosity)
    if missing := sorted(report["missing_keys"]):
        warnings.warn(
            f"{name_or_path} lacks {len(missing)} weights, such as {missing[0]}; they are random.", stacklevel=1
        )
    return config, tokenizer, source
