"""The answers that a run has finished, kept on disk so that the same command can go on from them."""

import hashlib
import json
import logging
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout
from huggingface_hub import constants

from ..model.config.errors import InputError

logger = logging.getLogger(__name__)

_SUFFIX = ".unfinished"
_SECONDS_IN_CACHE = 30 * 24 * 60 * 60


class Journal:
    """A line with the run's fingerprint, and then a line for each answer. Iterating gives the answers held so far."""

    def __init__(self, file: IO[bytes], fingerprint: str, lasting: bool) -> None:
        self.lasting = lasting  # whether a later run can find it
        self._file = file
        self._header = f"{fingerprint}\n".encode()
        self._count = 0
        file.seek(0)
        found = file.readline()
        if found == self._header:
            self._drop_torn_end()
            return
        if found and file.readline():
            logger.info("The input, the model or a flag has changed since an unfinished run. Starting from the top.")
        file.seek(0)
        file.truncate()
        self._write(self._header)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self._first(self._count)

    def extend(self, answers: Sequence[dict[str, Any]]) -> None:
        self._write("".join(json.dumps(answer) + "\n" for answer in answers).encode())
        self._count += len(answers)

    def _first(self, count: int) -> Iterator[dict[str, Any]]:
        position = len(self._header)
        for _ in range(count):
            self._file.seek(position)  # a write or another iterator may have moved it
            line = self._file.readline()
            position += len(line)
            yield json.loads(line)

    def _drop_torn_end(self) -> None:
        """A kill or a power cut can leave part of a line."""
        end = self._file.tell()
        for line in self._file:
            if not _is_whole(line):
                break
            end += len(line)
            self._count += 1
        self._file.truncate(end)

    def _write(self, lines: bytes) -> None:
        try:
            self._file.seek(0, os.SEEK_END)
            self._file.write(lines)
            self._file.flush()
            os.fsync(self._file.fileno())
        except OSError as error:
            with suppress(OSError):  # closing it later would try the write again, and hide this message
                self._file.close()
            raise InputError(
                f"Cannot keep the answers so far: {error.strerror}. Make room, and give the same command again."
            ) from error


def _is_whole(line: bytes) -> bool:
    try:
        return line.endswith(b"\n") and isinstance(json.loads(line), dict)
    except ValueError:
        return False


@contextmanager
def open_journal(output: str | None, command: str, fingerprint: str) -> Iterator[Journal]:
    """The journal of `output`, or of `command` if it only prints. It is deleted if the block ends without an error.

    A run that cannot have that journal to itself gets a temporary one.
    """
    with ExitStack() as stack:
        path = None
        try:
            wanted = Path(output).with_name(f".{Path(output).name}{_SUFFIX}") if output else _path_in_cache(command)
            file = stack.enter_context(_open_alone(wanted))
            path = wanted
        except OSError as error:
            cause = "Another run is writing the same answers" if isinstance(error, Timeout) else error
            logger.warning("%s. This run goes ahead, but cannot be resumed if it stops.", cause)
            file = stack.enter_context(tempfile.TemporaryFile())
        journal = Journal(file, fingerprint, lasting=path is not None)
        succeeded = False
        try:
            yield journal
            succeeded = True
        finally:
            file.close()  # Windows deletes no open file
            if path and (succeeded or not len(journal)):
                path.unlink(missing_ok=True)


@contextmanager
def _open_alone(path: Path) -> Iterator[IO[bytes]]:
    """The system releases the lock when a process ends, however it ends."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock_path = path.with_name(f"{path.name}.lock")
    with FileLock(lock_path, timeout=0):
        try:
            # Answers quote the passages, so only their owner may read them.
            with open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                yield file
        finally:
            with suppress(OSError):  # on Windows, filelock deletes it
                lock_path.unlink()


def _path_in_cache(command: str) -> Path:
    folder = Path(constants.HF_ASSETS_CACHE, "drop-multispan", "unfinished")
    for abandoned in folder.glob(f"*{_SUFFIX}"):
        with suppress(OSError):
            if time.time() - abandoned.stat().st_mtime > _SECONDS_IN_CACHE:
                abandoned.unlink()
    return folder / f"{hashlib.sha256(ascii(command).encode()).hexdigest()}{_SUFFIX}"
