"""Placing the model, and its batches, on one device."""

from collections.abc import Mapping
from typing import Any

import torch

from ..config.errors import InputError

_SPREADING_MAPS = ("auto", "balanced", "balanced_low_0", "sequential")
_WHY_ONE_DEVICE = "This model runs on one device, as its heads index the encoder's vectors directly"


class Batch(dict):
    """The model's inputs: nested dictionaries of tensors."""

    def to(self, device: Any, non_blocking: bool = False) -> "Batch":
        """The batch with every tensor on that device."""
        return Batch(_moved(self, device, non_blocking))


def _moved(value: Any, device: Any, non_blocking: bool) -> Any:
    if isinstance(value, Mapping):
        return {name: _moved(item, device, non_blocking) for name, item in value.items()}
    return value.to(device=device, non_blocking=non_blocking) if isinstance(value, torch.Tensor) else value


def on_one_device(arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `from_pretrained`, where a `device_map` of "auto" means the best single device."""
    device_map = arguments.get("device_map")
    if isinstance(device_map, Mapping):
        places = {str(place) for place in device_map.values()}
        if len(places) > 1 or "disk" in places:
            raise InputError(f'{_WHY_ONE_DEVICE}. Give device_map="auto", or a device such as "cuda:0".')
    if device_map not in _SPREADING_MAPS:
        return arguments
    if arguments.get("max_memory"):
        raise InputError(f'{_WHY_ONE_DEVICE}. Leave max_memory out. To halve its size, give dtype="bfloat16".')
    return arguments | {"device_map": {"": best_device()}}


def best_device() -> str:
    """A GPU if there is one, and otherwise the CPU."""
    for kind in ("cuda", "xpu"):
        if (backend := getattr(torch, kind)).is_available():
            return f"{kind}:{backend.current_device()}"
    return "mps" if torch.backends.mps.is_available() else "cpu"
