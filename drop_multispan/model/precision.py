"""Choosing the encoder's precision from the hardware."""

from contextlib import AbstractContextManager

import torch

from .configuration_drop import DropConfig

# Narrower encoders spend their time outside the matrix multiplications, and would lose digits for nothing.
MIN_WIDTH = 256


def fastest_precision(device: torch.device, config: DropConfig) -> str:
    """Half precision only where the hardware has instructions for it: emulated, it is many times slower."""
    if config.encoder_config.hidden_size < MIN_WIDTH:
        return "float32"
    if device.type == "cuda":
        return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float16"
    if device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        return "bfloat16"
    return "float32"


def autocast(device: torch.device, config: DropConfig) -> AbstractContextManager:
    """The context in which to answer, by `config.precision`."""
    precision = fastest_precision(device, config) if config.precision == "auto" else config.precision
    if precision == "float32":
        return torch.autocast(device.type, enabled=False)
    return torch.autocast(device.type, getattr(torch, precision))
