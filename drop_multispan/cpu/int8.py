"""A low-rank update to a frozen layer that is multiplied in 8-bit integers, in both passes of training on a CPU.

The rounding is noise of a few percent in each product, far less than dropout's. The weights themselves do not change.
"""

from typing import Any

import torch
from torch import Tensor

LEVELS = 127  # of a weight's size, and of a row's range: with more, AVX2's sums of two products would overflow
OUTLIERS = 16  # the largest columns of the rows are multiplied in float32, as in LLM.int8() (Dettmers et al., 2022)


class Int8Matrix:
    """A matrix [outputs, inputs], with a factor for each output."""

    def __init__(self, weight: Tensor) -> None:
        self.weight = weight
        self.factors = weight.abs().amax(1).clamp(min=torch.finfo(weight.dtype).tiny) / LEVELS
        whole = (weight / self.factors[:, None]).round()
        self.sums = whole.sum(1, keepdim=True) * self.factors[:, None]
        self.packed = torch.ops.onednn.qlinear_prepack(whole.to(torch.int8).contiguous(), None)
        self.zero_points = torch.zeros(len(weight), dtype=torch.int64)

    def multiply(self, rows: Tensor, left: Tensor, right: Tensor) -> Tensor:
        """About rows × weightᵀ + left × rightᵀ.

        A row is its outlying columns, plus `lowest` + `step` × `levels`. Only the levels are multiplied as integers;
        the outliers and `lowest` become further columns of the float32 product, left × rightᵀ.
        """
        outliers = torch.maximum(rows.amax(0), -rows.amin(0)).topk(min(OUTLIERS, rows.shape[1])).indices
        rest = rows.index_fill(1, outliers, 0)
        lowest = rest.amin(1, keepdim=True)
        step = ((rest.amax(1, keepdim=True) - lowest) / LEVELS).clamp(min=torch.finfo(rows.dtype).tiny)
        levels = rest.sub_(lowest - step / 2).div_(step).to(torch.int32).to(torch.uint8)  # quicker than in one step
        left = torch.cat([left, rows.index_select(1, outliers), lowest], 1)
        right = torch.cat([right, self.weight[:, outliers], self.sums], 1)
        return self._multiply_levels(levels).mul_(step).addmm_(left, right.T)

    def _multiply_levels(self, levels: Tensor) -> Tensor:
        """levels × weightᵀ in float32, with none of the operator's own scaling, bias or activation."""
        return torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, self.packed, self.factors, self.zero_points, None, 1.0, 0, torch.float32, "none", [], ""
        )


class Int8UpdatedLinear(torch.autograd.Function):
    """rows × (weight + up × down)ᵀ + bias, for rows [N, inputs]. `both` is the weight and its transpose."""

    @staticmethod
    def forward(
        ctx: Any, rows: Tensor, both: tuple[Int8Matrix, Int8Matrix], bias: Tensor | None, down: Tensor, up: Tensor
    ) -> Tensor:
        matrix, ctx.transposed = both
        lowered = rows @ down.T
        ctx.save_for_backward(rows, lowered, down, up)
        if bias is None:
            return matrix.multiply(rows, lowered, up)
        ones = rows.new_ones(len(rows))  # the bias is one more rank of the update
        return matrix.multiply(rows, torch.column_stack([lowered, ones]), torch.column_stack([up, bias]))

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        rows, lowered, down, up = ctx.saved_tensors
        by_lowered = grad @ up
        by_rows = ctx.transposed.multiply(grad, by_lowered, down.T) if ctx.needs_input_grad[0] else None
        return by_rows, None, None, by_lowered.T @ rows, (lowered.T @ grad).T
