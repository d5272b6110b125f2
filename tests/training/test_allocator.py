import platform
import re
from pathlib import Path

import pytest

from drop_multispan.training import allocator

HUGE_PAGES = Path("/sys/kernel/mm/transparent_hugepage")
BLOCK = 40_000_000  # above the largest size that glibc keeps by itself


@pytest.fixture(autouse=True)
def untuned(monkeypatch):
    for name in ("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_", "GLIBC_TUNABLES"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is tuned")
def test_freed_memory_is_kept_up_to_the_bound_and_released_beyond_it(monkeypatch):
    keeper = allocator.KeepFreedMemory()
    keeper.on_train_begin()
    before = allocator.resident_bytes()
    assert b"x" * BLOCK
    keeper.on_step_end()
    assert allocator.resident_bytes() > before + BLOCK / 2
    monkeypatch.setattr(allocator, "MOST_KEPT_BYTES", BLOCK // 4)
    keeper.on_step_end()
    assert allocator.resident_bytes() < before + BLOCK / 2


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc" or not HUGE_PAGES.exists(), reason="needs Linux's huge pages")
def test_the_heap_is_marked_for_huge_pages():
    allocator.KeepFreedMemory().on_step_end()
    flags = re.search(r"\[heap\].*?VmFlags:([^\n]*)", Path("/proc/self/smaps").read_text(), re.S)[1]
    assert "hg" in flags.split()
