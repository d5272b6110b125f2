"""The error that stands for a user's mistake, and the check of an option's or an argument's value."""

import math
from collections.abc import Sequence
from typing import Any


class InputError(ValueError):
    """Bad input or settings. The message names the cause, and the command line prints it without a traceback."""


def check_value(
    name: str, value: Any, kind: Any, choices: Sequence[str] = (), least: float | None = None, most: float | None = None
) -> None:
    if choices and value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    if kind is bool and not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {value!r}.")
    if least is None:
        return
    is_number = isinstance(value, int if kind is int else int | float) and not isinstance(value, bool)
    if not (is_number and least <= value <= (math.inf if most is None else most)):
        bounds = f"of at least {least}" if most is None else f"from {least} to {most}"
        raise InputError(f"{name} must be a {'whole number' if kind is int else 'number'} {bounds}, not {value!r}.")
