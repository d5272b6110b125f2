"""Keeping what the shared layers made of recent passages, for the questions still to come."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterator
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn

MAX_CACHED_BYTES = 256 * 2**20
_SAMPLED_VALUES = 32  # of each weight


class PassageCache:
    """Vectors by key, of which those unused for longest are dropped first. Threads can share it."""

    def __init__(self, state: Hashable) -> None:
        self.state, self.bytes = state, 0
        self._vectors: OrderedDict[bytes, Tensor] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: bytes) -> Tensor | None:
        with self._lock:
            if key in self._vectors:
                self._vectors.move_to_end(key)
            return self._vectors.get(key)

    def put(self, key: bytes, vectors: Tensor) -> None:
        own = vectors.clone()  # a slice would keep its whole batch alive
        with self._lock:
            if self._vectors.setdefault(key, own) is own:
                self.bytes += len(key) + own.nbytes
            while self.bytes > MAX_CACHED_BYTES:
                oldest, dropped = self._vectors.popitem(last=False)
                self.bytes -= len(oldest) + dropped.nbytes


# Kept outside the models, so that a copy or a pickle of one has none.
_REPLACING = threading.Lock()
_CACHES: WeakKeyDictionary[nn.Module, PassageCache] = WeakKeyDictionary()


def cache_of(model: nn.Module, settings: Hashable) -> PassageCache:
    """The model's cache, which is a new one if its weights, its device or these settings have changed."""
    if any(type(layer).__module__.startswith("peft.") for layer in model.modules()):
        return PassageCache(None)  # an adapter can be switched with no change to any weight, so each call starts anew
    state = (settings, *marks_of_weights(model))
    with _REPLACING:
        if model not in _CACHES or _CACHES[model].state != state:
            _CACHES[model] = PassageCache(state)
        return _CACHES[model]


def marks_of_weights(model: nn.Module) -> Iterator[Hashable]:
    """torch counts the changes to a tensor, except those made through `.data`, which a sample of its values shows."""
    samples = []
    for weight in model.parameters():
        yield weight.device, weight.dtype, weight.data_ptr(), None if weight.is_inference() else weight._version
        samples.append(weight.detach().flatten()[:: weight.numel() // _SAMPLED_VALUES + 1].float())
    yield torch.cat(samples).cpu().numpy().tobytes()
