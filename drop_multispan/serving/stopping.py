"""Stopping the model in the middle of a batch that nobody waits for any more."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from ..model.modeling_drop import DropModel

_ABANDONED: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)


class Abandoned(Exception):
    """Every client of the batch has left."""


def make_stoppable(model: DropModel) -> None:
    """The encoder reads a long passage a few windows at a time, and each such step starts at its embeddings."""
    model.encoder.get_input_embeddings().register_forward_pre_hook(_stop_if_abandoned)


@contextmanager
def stopped_by(abandoned: threading.Event) -> Iterator[None]:
    """Once the event is set, a stoppable model's next step in this thread raises `Abandoned`."""
    token = _ABANDONED.set(abandoned)
    try:
        yield
    finally:
        _ABANDONED.reset(token)


def _stop_if_abandoned(module: Any, inputs: Any) -> None:
    if (abandoned := _ABANDONED.get()) and abandoned.is_set():
        raise Abandoned
