"""Keeping freed memory in the process while it trains on a CPU."""

import ctypes
import os
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h
LARGEST_KEPT_BLOCK = 1 << 28
MOST_KEPT_BYTES = (1 << 31) - 1


def keep_freed_memory() -> None:
    """glibc hands large blocks back to the system, so each step would fault its activations in again, page by page.

    This holds for the rest of the process. Thresholds set in the environment are left alone.
    """
    chosen = {"MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_", "GLIBC_TUNABLES"} & os.environ.keys()
    if platform.libc_ver()[0] == "glibc" and not chosen:
        libc = ctypes.CDLL(None)
        libc.mallopt(_MMAP_THRESHOLD, LARGEST_KEPT_BLOCK)
        libc.mallopt(_TRIM_THRESHOLD, MOST_KEPT_BYTES)
