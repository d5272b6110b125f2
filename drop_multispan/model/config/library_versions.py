"""All that differs between the versions of torch, transformers and huggingface_hub on which a saved model runs."""

import dataclasses
import inspect
import re
import sys
from collections.abc import Callable
from typing import Any, ClassVar

import torch
import transformers
from huggingface_hub import HfApi

from .errors import InputError

# Those of the default container of Inference Endpoints, which a requirements.txt must not upgrade.
OLDEST_TORCH = "2.5"
OLDEST_TRANSFORMERS = "4.51.3"
OLDEST_PYTHON = "3.10"


def release_of(version: str) -> list[int]:
    """The numbers by which versions are compared."""
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def refuse_old_libraries() -> None:
    for name, installed, oldest in (
        ("Python", sys.version.split()[0], OLDEST_PYTHON),
        ("torch", torch.__version__, OLDEST_TORCH),
        ("transformers", transformers.__version__, OLDEST_TRANSFORMERS),
    ):
        if release_of(installed) < release_of(oldest):
            raise ImportError(f"This model needs {name} {oldest} or later, and {installed} is installed.")


refuse_old_libraries()  # before any other code can fail in a way that names no version

_TRANSFORMERS = release_of(transformers.__version__)
# What `from_pretrained` and a config call the weights' type.
DTYPE = "dtype" if _TRANSFORMERS >= [4, 56] else "torch_dtype"

StockConfig: Any = getattr(transformers, "PreTrainedConfig", None) or transformers.PretrainedConfig


class _ConfigFromFields(StockConfig):
    """Makes a subclass's annotated attributes into its arguments, as later versions of transformers 5 do."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        dataclasses.dataclass(init=False, repr=False, eq=False)(cls)

    def __init__(self, **kwargs: Any) -> None:
        for field in dataclasses.fields(self):
            default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
            setattr(self, field.name, kwargs.pop(field.name, default))
        self.__post_init__(**kwargs)

    def __post_init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)

    if DTYPE == "torch_dtype":  # config.json, and callers, use the later name

        @property
        def dtype(self) -> Any:
            return self.torch_dtype

        @dtype.setter
        def dtype(self, value: Any) -> None:
            if value != "auto":
                self.torch_dtype = getattr(torch, value) if isinstance(value, str) else value


DataclassConfig: Any = StockConfig if dataclasses.is_dataclass(StockConfig) else _ConfigFromFields


class TokenizerProcessor(transformers.ProcessorMixin):
    """A processor with one part. transformers 5 finds the parts in the signature, and 4 must be told."""

    attributes: ClassVar = ["tokenizer"]
    tokenizer_class = "AutoTokenizer"


def with_dtype(arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `from_pretrained`, with the type under this version's name. By default it is the saved one."""
    others = dict(arguments)
    given = [others.pop(name, None) for name in ("dtype", "torch_dtype")]
    return others | {DTYPE: given[0] or given[1] or "auto"}


def initialise(weight: torch.Tensor, values: torch.Tensor) -> None:
    """For `_init_weights`. transformers 5 calls that for weights that it has loaded too, and marks those."""
    if not getattr(weight, "_is_hf_initialized", False):
        with torch.no_grad():
            weight.copy_(values)


def refuse_newer_encoder(encoder_config: dict[str, Any]) -> None:
    """transformers 4 would ignore these settings, and give the tokens other positions."""
    if _TRANSFORMERS < [5] and encoder_config.get("rope_parameters"):
        raise InputError(
            f"This model's {encoder_config['model_type']} encoder needs transformers 5.13 or later, "
            f"and {transformers.__version__} is installed."
        )


def cpu_capabilities() -> dict[str, Any]:
    """The processor's name and instructions. Nothing is known before torch 2.11."""
    return dict(getattr(torch.cpu, "get_capabilities", dict)())


def register_attention(name: str, attention: Callable) -> bool:
    """Add a kind of attention that takes the masks of `sdpa`, and say whether this version's encoders can use one."""
    if _TRANSFORMERS < [5]:
        return False
    transformers.AttentionInterface.register(name, attention)
    transformers.AttentionMaskInterface.register(name, transformers.AttentionMaskInterface()["sdpa"])
    return True


def check_write_access(api: HfApi, repo_id: str, repo_type: str) -> None:
    """An older client can ask only about reading. The upload itself then finds out."""
    asks_about_writing = "write" in inspect.signature(api.auth_check).parameters
    options: dict[str, Any] = {"write": True} if asks_about_writing else {}
    api.auth_check(repo_id, repo_type=repo_type, **options)
