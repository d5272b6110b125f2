"""Loading something large once, when it is first needed."""

import threading
from collections.abc import Callable
from functools import cache, wraps
from typing import TypeVar

T = TypeVar("T")


def once(load: Callable[[], T]) -> Callable[[], T]:
    """Like `functools.cache`, but threads that come together wait for one copy."""
    loading, cached = threading.Lock(), cache(load)

    @wraps(load)
    def loaded() -> T:
        with loading:
            return cached()

    return loaded
