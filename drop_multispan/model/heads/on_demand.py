"""Running a head only for the questions that turn to it. Most are answered by their likeliest head alone."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch

from ..network.layers import Tensors
from .head import Arrays, Encoded


class OutputsOnDemand:
    """The heads' outputs for one batch. `likeliest` names each row's head, and `known` has those that already ran.

    A head runs at most twice: for all the rows whose likeliest it is, and for all the others.
    """

    def __init__(
        self,
        heads: Any,
        encoded: Encoded,
        features: Mapping[str, Any],
        likeliest: Sequence[str],
        known: Mapping[str, Tensors],
    ) -> None:
        self._heads, self._encoded, self._features, self._likeliest = heads, encoded, features, likeliest
        self._arrays: dict[tuple[str, int], Arrays] = {}
        for head, output in known.items():
            self._keep(head, range(len(likeliest)), output)

    def arrays(self, head: str, row: int) -> Arrays:
        if (head, row) not in self._arrays:
            is_likeliest = [name == head for name in self._likeliest]
            self._run(head, [other for other, flag in enumerate(is_likeliest) if flag == is_likeliest[row]])
        return self._arrays[head, row]

    def _run(self, head: str, rows: list[int]) -> None:
        encoded = Encoded(*(values[rows] for values in self._encoded))
        inputs = {name: values[rows] for name, values in self._features.get(head, {}).items()}
        with torch.no_grad(), torch.autocast(encoded.tokens.device.type, enabled=False):
            self._keep(head, rows, self._heads[head](encoded, inputs))

    def _keep(self, head: str, rows: Sequence[int], output: Tensors) -> None:
        arrays = {name: values.cpu().numpy() for name, values in output.items()}
        for at, row in enumerate(rows):
            self._arrays[head, row] = {name: values[at] for name, values in arrays.items()}
