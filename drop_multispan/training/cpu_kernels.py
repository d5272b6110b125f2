"""Running a model on the kernels that are faster on a CPU."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from ..model.modeling_drop import DropModel
from ..model.network.kernels import faster_layers


@contextmanager
def cpu_kernels(model: DropModel, device: torch.device | None = None) -> Iterator[None]:
    """Within the block, a `DropModel` uses the faster kernels if `device`, by default its own, is a CPU.

    `predict` uses them by itself. Around many small calls, this saves converting the weights for each.
    """
    if (device or model.device).type != "cpu":
        yield
        return
    with faster_layers(model.encoder), faster_layers(model.heads):
        yield
