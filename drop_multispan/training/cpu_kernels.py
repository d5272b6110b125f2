"""Running a model on the kernels that are faster on a CPU."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from ..cpu.kernels import faster_layers
from ..model.modeling_drop import DropModel


@contextmanager
def cpu_kernels(model: DropModel, device: torch.device | None = None) -> Iterator[None]:
    """Within the block, a `DropModel` uses the faster kernels if `device`, by default its own, is a CPU.

    with cpu_kernels(model):
        answers = model.predict(questions, contexts)
    """
    if (device or model.device).type != "cpu":
        yield
        return
    with faster_layers(model.encoder), faster_layers(model.heads):
        yield
