"""The libraries of the extra `documents`, which are imported when they are first needed."""

from importlib import import_module
from typing import Any

from ..model.config.errors import InputError


def library(module: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        command = 'pip install ".[documents]"'
        raise InputError(f"{purpose} needs an extra ({error}). In the project's folder, run: {command}") from None
