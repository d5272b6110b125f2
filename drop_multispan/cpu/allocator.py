"""Keeping freed memory in the process while it trains on a CPU, up to a bound."""

import ctypes
import os
import platform
from pathlib import Path
from typing import Any

from transformers import TrainerCallback

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h
_HUGE_PAGES = 14  # Linux's MADV_HUGEPAGE
LARGEST_KEPT_BLOCK = 1 << 28
MOST_KEPT_BYTES = 1_500_000_000


class KeepFreedMemory(TrainerCallback):
    """glibc hands large blocks back to the system, so each step would fault its activations in again, page by page.

    These settings hold for the rest of the process, unless the environment sets its own. So `Run` adds this
    callback, and `DropTrainer` does not.
    """

    def __init__(self) -> None:
        self.libc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" and Path("/proc/self").exists() else None
        self.tunes = not {"MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_", "GLIBC_TUNABLES"} & os.environ.keys()
        self.needed = 0

    def on_train_begin(self, *args: Any, **kwargs: Any) -> None:
        if self.libc is None:
            return
        if self.tunes:
            self.libc.mallopt(_MMAP_THRESHOLD, LARGEST_KEPT_BLOCK)
            self.libc.mallopt(_TRIM_THRESHOLD, MOST_KEPT_BYTES)
        self._release(self.libc)

    def on_step_end(self, *args: Any, **kwargs: Any) -> None:
        if self.libc is None:
            return
        if self.tunes:
            _use_huge_pages(self.libc)
        # Batches of many shapes leave holes in the heap, which would otherwise grow to several times a step's needs.
        if resident_bytes() > self.needed + MOST_KEPT_BYTES:
            self._release(self.libc)

    def _release(self, libc: ctypes.CDLL) -> None:
        libc.malloc_trim(0)
        self.needed = resident_bytes()


def _use_huge_pages(libc: ctypes.CDLL) -> None:
    """What was released then comes back 2 MB at a time. The advice does not extend to the heap's later growth."""
    for line in Path("/proc/self/maps").read_bytes().splitlines():
        if line.endswith(b"[heap]"):
            start, end = (int(address, 16) for address in line.split()[0].split(b"-"))
            libc.madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), _HUGE_PAGES)


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
