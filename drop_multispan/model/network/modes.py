"""Changes to a model that last only while it answers, from any number of threads."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import wraps

from torch import nn

Change = Callable[[nn.Module], AbstractContextManager[None]]


def shared_by_calls(change: Change) -> Change:
    """The first call to enter makes the change to a model, and the last to leave undoes it."""
    # Kept outside the models, because a lock can be neither copied nor pickled.
    lock = threading.Lock()
    calls: Counter[nn.Module] = Counter()
    undoing: dict[nn.Module, ExitStack] = {}

    @wraps(change)
    @contextmanager
    def shared(model: nn.Module) -> Iterator[None]:
        with lock:
            if not calls[model]:
                undo = ExitStack()
                undo.enter_context(change(model))
                undoing[model] = undo
            calls[model] += 1
        try:
            yield
        finally:
            with lock:
                calls[model] -= 1
                if not calls[model]:
                    del calls[model]
                    undoing.pop(model).close()

    return shared


@shared_by_calls
@contextmanager
def without_dropout(model: nn.Module) -> Iterator[None]:
    """Evaluation mode, after which each layer has its own mode back."""
    training = [layer for layer in model.modules() if layer.training]
    model.eval()
    try:
        yield
    finally:
        for layer in training:
            layer.training = True
