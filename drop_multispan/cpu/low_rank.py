"""peft's low-rank layer, with less work for a CPU that trains in bfloat16 or with `lora_int8`.

peft converts each input twice, and then scales and adds outputs as large as the layer's own. Adding the update to the
weight instead takes one small product, and the gradients of its two factors need no tensor of the weight's size.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast
from weakref import WeakKeyDictionary

import torch
from peft.tuners import lora
from torch import Tensor, nn

from .int8 import Int8Matrix, Int8UpdatedLinear

# Not on the layers, which are copied whenever the model is saved.
_IN_INT8: WeakKeyDictionary[nn.Module, tuple[Int8Matrix, Int8Matrix]] = WeakKeyDictionary()


@contextmanager
def faster_adapters(network: nn.Module, in_int8: bool = False) -> Iterator[None]:
    """Change the adapted layers of this one network in place, and change them back."""
    adapted = [module for module in network.modules() if type(module) is lora.Linear]
    for module in adapted:
        module.__class__ = LowRankLinear
        if in_int8:
            weight = cast(Tensor, module.weight).detach()
            _IN_INT8[module] = Int8Matrix(weight), Int8Matrix(weight.T)
    try:
        yield
    finally:
        for module in adapted:
            module.__class__ = lora.Linear
            _IN_INT8.pop(module, None)


class _UpdatedLinear(torch.autograd.Function):
    """rows × (weight + up × down)ᵀ + bias, in bfloat16. The weight, which is float32, and the bias are frozen."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor | None, down: Tensor, up: Tensor) -> Tensor:
        updated = torch.add(weight, up @ down, out=torch.empty_like(weight, dtype=rows.dtype))  # rounded once
        ctx.save_for_backward(rows, updated, down, up)
        # Detached, because autograd forbids changing a custom function's view in place, and DeBERTa does.
        return nn.functional.linear(rows, updated, bias).detach()

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        rows, updated, down, up = ctx.saved_tensors
        flat_grad, flat_rows = grad.flatten(0, -2), rows.flatten(0, -2)
        by_rows = grad @ updated if ctx.needs_input_grad[0] else None
        return by_rows, None, None, (flat_grad @ up).T @ flat_rows, flat_grad.T @ (flat_rows @ down.T)


class LowRankLinear(lora.Linear):
    def forward(self, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        in_bfloat16 = torch.is_autocast_enabled("cpu") and torch.get_autocast_dtype("cpu") == torch.bfloat16
        in_int8 = self.training and self in _IN_INT8
        if args or kwargs or not (x.is_cpu and x.dim() > 1 and (in_bfloat16 or in_int8) and self._is_plain()):
            return super().forward(x, *args, **kwargs)
        (name,), base = self.active_adapters, self.get_base_layer()
        down, up = self.lora_A[name].weight, self.lora_B[name].weight * self.scaling[name]
        if in_int8:
            rows = Int8UpdatedLinear.apply(x.flatten(0, -2), _IN_INT8[self], base.bias, down, up)
            return rows.unflatten(0, x.shape[:-1])
        bias = None if base.bias is None else base.bias.bfloat16()
        return _UpdatedLinear.apply(x.bfloat16(), base.weight, bias, down.bfloat16(), up.bfloat16())

    def _is_plain(self) -> bool:
        """One adapter is in use, of the first kind and without dropout or a bias, on a frozen linear layer."""
        base, names = self.get_base_layer(), self.active_adapters
        if self.disable_adapters or self.merged or self.lora_variant or list(self.lora_A) != names or len(names) > 1:
            return False
        is_frozen = isinstance(base, nn.Linear) and not any(weight.requires_grad for weight in base.parameters())
        return is_frozen and isinstance(self.lora_dropout[names[0]], nn.Identity) and not self.lora_bias[names[0]]
