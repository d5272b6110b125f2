"""The same arithmetic as torch's layers, by kernels that are faster on a CPU. Elsewhere each is the stock layer."""

from collections.abc import Hashable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn
from transformers.integrations.sdpa_attention import sdpa_attention_forward

from ..config.library_versions import cpu_capabilities, register_attention
from .modes import shared_by_calls
from .passage_cache import marks_of_weights

ATTENTION = "drop_multispan_attention"
MIN_PRODUCTS = 1 << 23  # below this many multiplications, oneDNN's set-up costs more than it saves
DROPOUT_LEVELS = 1 << 16

# For each layer, the marks of its weights, and its weight and bias as oneDNN multiplies them in bfloat16.
_PACKED: WeakKeyDictionary[nn.Module, tuple[list[Hashable], Tensor, Tensor | None]] = WeakKeyDictionary()


@contextmanager
def answering_kernels(model: Any) -> Iterator[None]:
    """The faster layers in a `DropModel`, on the processors where they speed up answering."""
    with ExitStack() as undo:
        if model.device.type == "cpu" and onednn_is_faster():
            undo.enter_context(faster_layers(model.encoder))
            undo.enter_context(faster_layers(model.heads))
        yield


@shared_by_calls
@contextmanager
def faster_layers(network: nn.Module) -> Iterator[None]:
    """Change the layers of this one network in place, and change them back. Its weights and their names stay."""
    replacements: dict[type, type] = {nn.Linear: Linear, nn.Dropout: Dropout}
    with ExitStack() as undo:
        for module in network.modules():
            if type(module) in replacements:
                undo.callback(setattr, module, "__class__", type(module))
                undo.callback(_PACKED.pop, module, None)
                module.__class__ = replacements[type(module)]
        config: Any = getattr(network, "config", None)
        has_sdpa = getattr(network, "_supports_attention_backend", False) and config._attn_implementation == "sdpa"
        if has_sdpa and register_attention(ATTENTION, attention):
            undo.callback(setattr, config, "_attn_implementation", "sdpa")
            config._attn_implementation = ATTENTION
        yield


@cache
def onednn_is_faster() -> bool:
    """torch multiplies float32 matrices with MKL, which is slower than oneDNN on AMD's AVX-512 processors.

    On those without AVX-512, MKL is the faster one.
    """
    processor = cpu_capabilities()
    wide_amd = "AMD" in str(processor.get("cpu_name")) and bool(processor.get("avx512_f"))
    return wide_amd and torch.backends.mkldnn.is_available() and hasattr(torch.ops.mkldnn, "_linear_pointwise")


def _runs_eagerly_on_cpu(tensor: Tensor) -> bool:
    return tensor.is_cpu and not torch.compiler.is_compiling() and not torch.jit.is_tracing()


class _OneDnnLinear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(rows, weight)
        # Detached, because autograd forbids changing a custom function's view in place, and DeBERTa does.
        return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "").detach()

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        rows, weight = ctx.saved_tensors
        wants_rows, wants_weight, wants_bias = ctx.needs_input_grad
        by_rows = torch.ops.mkldnn._linear_pointwise(grad, weight.T, None, "none", [], "") if wants_rows else None
        if not (wants_weight or wants_bias):
            return by_rows, None, None
        flat = (tensor.flatten(0, -2).contiguous().to_mkldnn() for tensor in (grad, rows))
        by_weight, by_bias = torch.ops.aten.mkldnn_linear_backward_weights(*flat, weight, wants_bias)
        return by_rows, by_weight, by_bias if wants_bias else None


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        if not (
            _runs_eagerly_on_cpu(input)
            and self.weight.dtype == torch.float32
            and input.dim() > 1
            and input.numel() * self.out_features >= MIN_PRODUCTS
            and torch.backends.mkldnn.enabled
            and onednn_is_faster()
        ):
            return super().forward(input)
        if not torch.is_autocast_enabled("cpu") and input.dtype == torch.float32:
            return _OneDnnLinear.apply(input, self.weight, self.bias)
        if _answers_in_bfloat16():
            return torch.ops.mkldnn._linear_pointwise(input.bfloat16(), *self._packed(), "none", [], "")
        return super().forward(input)

    def _packed(self) -> tuple[Tensor, Tensor | None]:
        """Autocast would convert the weight in each call of the model, and oneDNN rearrange it in each product."""
        marks, known = list(marks_of_weights(self)), _PACKED.get(self)
        if known is None or known[0] != marks:
            weight = torch.ops.mkldnn._reorder_linear_weight(self.weight.bfloat16())
            known = _PACKED[self] = marks, weight, None if self.bias is None else self.bias.bfloat16()
        return known[1:]


def _answers_in_bfloat16() -> bool:
    asked = torch.is_autocast_enabled("cpu") and torch.get_autocast_dtype("cpu") == torch.bfloat16
    return asked and not torch.is_grad_enabled() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


class Dropout(nn.Dropout):
    """Decides four values with each 64-bit draw, where torch spends a draw on each. `p` is rounded to 1/65,536."""

    def forward(self, input: Tensor) -> Tensor:
        dropped = round(self.p * DROPOUT_LEVELS)
        if not (self.training and 0 < dropped < DROPOUT_LEVELS and _runs_eagerly_on_cpu(input)):
            return super().forward(input)
        draws = torch.empty((input.numel() + 3) // 4, dtype=torch.int64, device="cpu").random_(-(1 << 63), None)
        levels = draws.view(torch.int16)[: input.numel()].view(input.shape)
        kept = torch.ge(levels, dropped - DROPOUT_LEVELS // 2, out=input.new_empty(input.shape))
        return input * kept.mul_(DROPOUT_LEVELS / (DROPOUT_LEVELS - dropped))


def attention(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, attention_mask: Tensor | None, **options: Any
) -> tuple[Tensor, None]:
    """Plain products, one sequence at a time.

    In bfloat16 the fused kernel's backward pass is far slower than those, and on AMD its forward pass is slower too.
    """
    if not (
        _runs_eagerly_on_cpu(query)
        and query.dtype == key.dtype == value.dtype == torch.bfloat16
        and (module.training or (torch.backends.mkldnn.enabled and onednn_is_faster()))
        and query.shape == key.shape
        and not getattr(module, "is_causal", True)
        and options.get("position_bias") is None
        and (attention_mask is None or attention_mask.dtype == torch.bool)
    ):
        return sdpa_attention_forward(module, query, key, value, attention_mask, **options)
    scaling, dropout = options.get("scaling") or query.shape[-1] ** -0.5, options.get("dropout", 0.0)
    masks = [None] * len(query) if attention_mask is None else attention_mask.expand(len(query), -1, -1, -1)
    mixed = []
    for queries, keys, values, mask in zip(query * scaling, key, value, masks, strict=True):  # [heads, L, width]
        scores = queries @ keys.mT
        if mask is not None:
            scores += mask.logical_not().view(torch.uint8).to(scores.dtype).mul_(torch.finfo(scores.dtype).min / 2)
        mixed.append((nn.functional.dropout(scores.softmax(-1), dropout) @ values).transpose(0, 1))
    return torch.stack(mixed), None
