"""A model in few bytes: its heads, and the low-rank difference between its encoder and one on the Hub.

A packed folder has config.json, encoder.json, a card, and update.safetensors. There, an encoder's matrix W is the
base's plus `W.left` @ `W.right`, and one that is not named is the base's own. A large matrix M is 8-bit integers, with
a factor for each row in `M.scale`.
"""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.overrides import TorchFunctionMode
from transformers import AutoTokenizer

from ..model.config.configuration_drop import DropConfig
from ..model.config.errors import InputError
from ..model.modeling_drop import DropModel
from ..model.processing_drop import DropProcessor
from ..model.saving.folder_files import CARD_NAME
from .base_encoder import BaseEncoder

UPDATE_NAME = "update.safetensors"
MAX_RANK = 256
MOST_LOST = 0.02  # a higher rank is cut down to that, if it costs no more than this share of the update's squared norm
# Merging an adapter in float32 leaves rounding noise, whose singular values are below this share of the largest.
NOISE = 1e-4
LEAST_IN_8_BITS = 10_000  # values of a matrix; smaller ones, such as last layers, stay in float32
_LARGEST_INT8 = 127

Weights = dict[str, Tensor]


class _WithoutRandomValues(TorchFunctionMode):
    """For building a model whose weights are about to be replaced. It saves seconds, and leaves the seed alone.

    transformers' `no_init_weights` would do that to the models of other threads too.
    """

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func.__name__ in ("normal_", "uniform_", "kaiming_uniform_"):
            return args[0] if args else kwargs["tensor"]
        return func(*args, **kwargs or {})


def pack(model: DropModel, folder: Path) -> None:
    """Write a model whose encoder was trained with `lora_rank`, in any number of stages."""
    if not model.config.base_model:
        raise InputError("Only a model that was started from an encoder on the Hub can be packed.")
    encoder = BaseEncoder.as_it_is_now(model.config.base_model)
    base = _base_weights(encoder.fetch({}), model)
    update: Weights = {}
    for name, weight in model.state_dict().items():
        if name not in base or weight.dim() < 2:
            update |= _in_few_bits(name, weight)
        elif not torch.equal(weight, base[name]):
            left, right = _factors(name, weight - base[name])
            update |= _in_few_bits(f"{name}.left", left) | _in_few_bits(f"{name}.right", right)
    folder.mkdir(parents=True, exist_ok=True)
    save_file({name: tensor.contiguous() for name, tensor in update.items()}, folder / UPDATE_NAME)
    model.config.to_json_file(folder / "config.json")
    encoder.write(folder)


def unpack(folder: Path, hub: dict[str, Any]) -> DropModel:
    """The whole model, in float32 and with stock layers."""
    base_folder = BaseEncoder.read(folder).fetch(hub)
    with _WithoutRandomValues():
        model = DropModel(DropConfig.from_pretrained(folder), AutoTokenizer.from_pretrained(base_folder))
    weights, update = _base_weights(base_folder, model), _in_float32(load_file(folder / UPDATE_NAME))
    for name in [name.removesuffix(".left") for name in update if name.endswith(".left")]:
        weights[name] = weights[name].addmm(update.pop(f"{name}.left"), update.pop(f"{name}.right"))
    model.load_state_dict(weights | update)
    if (folder / CARD_NAME).exists():
        model.card = (folder / CARD_NAME).read_text(encoding="utf-8")
    return model.eval()


def unpack_processor(folder: Path, hub: dict[str, Any]) -> DropProcessor:
    base_folder = BaseEncoder.read(folder).fetch(hub)
    return DropProcessor(AutoTokenizer.from_pretrained(base_folder), DropConfig.from_pretrained(folder))


def _base_weights(base_folder: Path, model: DropModel) -> Weights:
    """The base encoder's weights, under the names that they have in the model."""
    prefix = f"{model.encoder.base_model_prefix}."
    stored = {
        name.removeprefix(prefix): weight for name, weight in load_file(base_folder / "model.safetensors").items()
    }
    return {f"encoder.{name}": stored[name].float() for name in model.encoder.state_dict()}


def _factors(name: str, difference: Tensor) -> tuple[Tensor, Tensor]:
    left, sizes, right = torch.linalg.svd(difference, full_matrices=False)
    rank = int((sizes > NOISE * sizes[0]).sum())
    if sizes[MAX_RANK:].square().sum() > MOST_LOST * sizes.square().sum():
        raise InputError(f"The update to {name} has rank {rank}, and at most {MAX_RANK} is packed. Use --lora_rank.")
    rank = min(rank, MAX_RANK)
    return left[:, :rank], sizes[:rank, None] * right[:rank]


def _in_few_bits(name: str, weight: Tensor) -> Weights:
    if weight.dim() != 2 or weight.numel() < LEAST_IN_8_BITS:
        return {name: weight}
    scale = weight.abs().amax(1, keepdim=True).clamp(min=torch.finfo(weight.dtype).tiny) / _LARGEST_INT8
    return {name: (weight / scale).round().to(torch.int8), f"{name}.scale": scale}


def _in_float32(stored: Weights) -> Weights:
    in_8_bits = [name for name, weight in stored.items() if weight.dtype == torch.int8]
    scales = {name: stored.pop(f"{name}.scale") for name in in_8_bits}
    return {name: weight * scales[name] if name in scales else weight for name, weight in stored.items()}
