"""Answering with a model that was left in training mode, from any number of threads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from torch import nn


@dataclass
class _Switched:
    """The layers that were in training mode, and how many calls now need them out of it."""

    layers: list[nn.Module]
    calls: int = 0


# Kept outside the models, because a lock can be neither copied nor pickled.
_SWITCHING = threading.Lock()
_SWITCHED: dict[nn.Module, _Switched] = {}


@contextmanager
def without_dropout(model: nn.Module) -> Iterator[None]:
    """The first call to enter sets evaluation mode, and the last to leave gives each layer its own mode back."""
    with _SWITCHING:
        if model not in _SWITCHED:
            _SWITCHED[model] = _Switched([layer for layer in model.modules() if layer.training])
            model.eval()
        switched = _SWITCHED[model]
        switched.calls += 1
    try:
        yield
    finally:
        with _SWITCHING:
            switched.calls -= 1
            if not switched.calls:
                del _SWITCHED[model]
                for layer in switched.layers:
                    layer.training = True
