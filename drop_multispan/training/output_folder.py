"""Keeping a run's folder safe: one run at a time, and one message on a full disk."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..model.config.errors import InputError

LOCK_NAME = ".run.lock"

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_TORCH_WRITER = "inline_container"  # named by the errors of torch.save, which do not give the system's reason


class FolderClaim:
    """Keeps other processes from training into a folder. The system releases it if this process dies."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = FileLock(folder.resolve() / LOCK_NAME, timeout=0, thread_local=False, is_singleton=True)

    def check(self) -> None:
        """Refuse a folder that is in use, without claiming it or making it."""
        if (self.folder / LOCK_NAME).exists() and not self._lock.is_locked:
            self.acquire()
            self.release()

    def acquire(self) -> None:
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError(
                f"Another run is training into {self.folder}. Wait for it to end, or name another --output_dir."
            ) from None

    def release(self) -> None:
        self._lock.release(force=True)


@contextmanager
def explaining_full_disk() -> Iterator[None]:
    """Each library reports a full disk as an error of its own kind. This makes one `InputError` of them all."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        reason = _lack_of_room(error)
        if reason is None:
            raise
        raise InputError(
            f"Cannot write: {reason}. Make room for --output_dir and for the cache (HF_DATASETS_CACHE), "
            "then run the same command again."
        ) from error


def _lack_of_room(error: BaseException | None) -> str | None:
    while error is not None:
        for reason in map(os.strerror, _NO_ROOM):
            if reason in str(error):
                return reason
        if _TORCH_WRITER in str(error) and "unexpected pos" in str(error):
            return "a checkpoint was cut short, as on a full disk"
        error = error.__cause__ or error.__context__
    return None
