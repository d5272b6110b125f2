"""Choosing the encoder's precision from the hardware."""

from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from ..config.configuration_drop import DropConfig
from ..config.library_versions import cpu_capabilities

# Narrower encoders spend their time outside the matrix multiplications, and would lose digits for nothing.
MIN_WIDTH = 256


def fastest_precision(device: torch.device, config: DropConfig) -> str:
    """Half precision only where the hardware has instructions for it: emulated, it is many times slower."""
    if config.encoder_config.hidden_size < MIN_WIDTH:
        return "float32"
    if device.type == "cuda":
        return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float16"
    if device.type == "cpu" and cpu_capabilities().get("avx512_bf16"):
        return "bfloat16"
    return "float32"


def chosen_precision(device: torch.device, config: DropConfig) -> str:
    return fastest_precision(device, config) if config.precision == "auto" else config.precision


def answering_precision(encoder: nn.Module, config: DropConfig) -> str:
    """Autocast is for float32 weights. Others, in half precision or quantised, are run as they are."""
    weight = next(encoder.parameters())
    quantised = any(type(layer).__module__.startswith("torch.ao.") for layer in encoder.modules())
    return "float32" if quantised or weight.dtype != torch.float32 else chosen_precision(weight.device, config)


def autocast(device: torch.device, config: DropConfig) -> AbstractContextManager:
    """The context in which to run float32 weights, by `config.precision`."""
    return autocast_to(device, chosen_precision(device, config))


def autocast_to(device: torch.device, precision: str | None) -> AbstractContextManager:
    """None leaves the caller's autocast in force, and float32 turns it off."""
    if precision is None:
        return nullcontext()
    if precision == "float32":
        return torch.autocast(device.type, enabled=False)
    return torch.autocast(device.type, getattr(torch, precision))


def allow_half_precision(encoder: nn.Module) -> None:
    """The first DeBERTa adds a float32 bias to its queries, then masks half-precision scores with float32's minimum.

    That raises an overflow error. Casting the bias, which passes through the same method as the queries, avoids it.
    """
    for module in encoder.modules():
        if type(module).__module__.endswith(".modeling_deberta") and hasattr(module, "q_bias"):
            vars(module)["transpose_for_scores"] = partial(_split_heads, module.num_attention_heads)


def _split_heads(heads: Any, vectors: Tensor) -> Tensor:
    if torch.is_autocast_enabled(vectors.device.type):
        vectors = vectors.to(torch.get_autocast_dtype(vectors.device.type))
    return vectors.unflatten(-1, (heads, -1)).transpose(1, 2)
