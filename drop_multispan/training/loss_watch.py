"""Stopping a run whose loss is not finite, before that step reaches the weights."""

from collections.abc import Sequence
from typing import Any

import torch
from accelerate.utils import gather_object, reduce
from torch import Tensor
from transformers import TrainerCallback, TrainerState, TrainingArguments

from ..model.config.errors import InputError


class LossWatch(TrainerCallback):
    """It reads the device once for each optimiser step, however many batches that has, and stops every process."""

    def __init__(self) -> None:
        self.batches: list[tuple[Sequence[str], Tensor]] = []

    def record(self, ids: Sequence[str], log_likelihood: Tensor) -> None:
        self.batches.append((ids, log_likelihood.detach()))

    def on_step_begin(self, *args: Any, **kwargs: Any) -> None:
        self.batches.clear()

    def on_pre_optimizer_step(
        self, args: TrainingArguments, state: TrainerState, control: object, **kwargs: Any
    ) -> None:
        if not self.batches or reduce(torch.cat([values for _, values in self.batches]).sum(), "sum").isfinite():
            return
        own = [
            name
            for ids, values in self.batches
            for name, finite in zip(ids, values.isfinite().tolist(), strict=False)
            if not finite
        ]
        names = ", ".join(gather_object(own))
        raise InputError(
            f"The loss is not finite at step {state.global_step + 1}{names and f', on the questions {names}'}. "
            "Try a lower --learning_rate, or --precision float32."
        )
