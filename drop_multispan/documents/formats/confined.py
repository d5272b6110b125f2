"""Calling a function in a second process, whose memory and time are limited.

Nothing else can stop a library in C. The process is kept for the next call, and ends when this one does.
"""

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

# Under the command's name, importing the package does not import torch.
_PROGRAM = f"import sys; sys.path, sys.argv = sys.argv[1:], ['drop-multispan']; import {__name__} as own; own.serve()"


class Limits(NamedTuple):
    memory_bytes: int  # kept only on Linux
    seconds: float


class StoppedError(Exception):
    """The call went past a limit, or crashed."""


class _Worker:
    """It takes one call at a time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, function: Callable[..., T], arguments: tuple[Any, ...], limits: Limits) -> T:
        with self._lock:
            process = self._running()
            assert process.stdin and process.stdout
            try:
                pickle.dump((function, arguments, limits), process.stdin)
                process.stdin.flush()
                result, error = pickle.load(process.stdout)
            except (EOFError, OSError, pickle.UnpicklingError):
                self.stop()
                raise StoppedError from None
            except BaseException:  # after Ctrl-C, its reply would be taken for that to the next call
                self.stop()
                raise
        if error:
            raise error
        return result

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:  # which closes its pipes and waits for it
                process.kill()

    def _running(self) -> subprocess.Popen[bytes]:
        """To a fork of this process, the worker of its parent seems to have ended."""
        if self._process is None or self._process.poll() is not None:
            command = [sys.executable, "-c", _PROGRAM, *map(str, sys.path)]
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
        return self._process


_WORKER = _Worker()
atexit.register(_WORKER.stop)


def confined(function: Callable[..., T], *arguments: Any, limits: Limits) -> T:
    """What the function returns or raises. It, its arguments and its result must be fit for `pickle`."""
    return _WORKER.call(function, arguments, limits)


def serve() -> None:
    """The second process."""
    with open(0, "rb") as calls, open(os.dup(1), "wb") as replies, open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)  # whatever a library prints is no reply
        while calls.peek(1):
            function, arguments, limits = pickle.load(calls)
            _limit_memory(limits.memory_bytes)
            faulthandler.dump_traceback_later(limits.seconds, exit=True, file=nowhere)
            try:
                reply = pickle.dumps((function(*arguments), None))
            except MemoryError:
                os._exit(1)
            except Exception as error:
                reply = pickle.dumps((None, error))
            faulthandler.cancel_dump_traceback_later()
            _limit_memory(sys.maxsize)
            replies.write(reply)
            replies.flush()


def _limit_memory(size: int) -> None:
    """To this much more than is in use. Libraries set aside room for each of the machine's cores."""
    if sys.platform == "linux":
        import resource

        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        _, hard = resource.getrlimit(resource.RLIMIT_AS)
        most = sys.maxsize if hard == resource.RLIM_INFINITY else hard
        resource.setrlimit(resource.RLIMIT_AS, (min(in_use + size, most), hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a library aborts when it gets no memory
