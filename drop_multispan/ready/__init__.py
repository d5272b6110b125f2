"""The ready model, and `load`, which opens it or any other."""

from .opening import READY, is_ready, load

__all__ = ["READY", "is_ready", "load"]
