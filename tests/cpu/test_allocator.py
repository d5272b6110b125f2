import multiprocessing
import platform
import re
from pathlib import Path

import pytest
from runs import exit_codes
from tiny import tiny_model

from drop_multispan import DropTrainer, Run, parse_arguments
from drop_multispan.cpu import allocator

HUGE_PAGES = Path("/sys/kernel/mm/transparent_hugepage")
BLOCK = 40_000_000  # above the largest size that glibc keeps by itself


@pytest.fixture
def passes_in_a_child(monkeypatch):
    """The allocator's settings cannot be undone, so they are tried in a process that ends afterwards."""
    for name in ("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_", "GLIBC_TUNABLES"):
        monkeypatch.delenv(name, raising=False)

    def passes(check):
        child = multiprocessing.get_context("fork").Process(target=check)
        child.start()
        return exit_codes(child) == [0]

    return passes


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is tuned")
def test_freed_memory_is_kept_up_to_the_bound_and_released_beyond_it(passes_in_a_child):
    def check():
        keeper = allocator.KeepFreedMemory()
        keeper.on_train_begin()
        before = allocator.resident_bytes()
        assert b"x" * BLOCK
        keeper.on_step_end()
        assert allocator.resident_bytes() > before + BLOCK / 2
        allocator.MOST_KEPT_BYTES = BLOCK // 4
        keeper.on_step_end()
        assert allocator.resident_bytes() < before + BLOCK / 2

    assert passes_in_a_child(check)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc" or not HUGE_PAGES.exists(), reason="needs Linux's huge pages")
def test_the_heap_is_marked_for_huge_pages(passes_in_a_child):
    def check():
        allocator.KeepFreedMemory().on_step_end()
        flags = re.search(r"\[heap\].*?VmFlags:([^\n]*)", Path("/proc/self/smaps").read_text(), re.S)[1]
        assert "hg" in flags.split()

    assert passes_in_a_child(check)


def test_a_run_tunes_the_allocator_and_a_trainer_does_not(flags):
    settings = parse_arguments(flags())
    assert Run(settings).trainer.pop_callback(allocator.KeepFreedMemory) is not None
    assert DropTrainer(tiny_model(), settings.training).pop_callback(allocator.KeepFreedMemory) is None
