"""Collections that keep their items on disk, so that memory does not grow with a file's rows."""

import pickle
import sqlite3
import tempfile
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, Generic, TypeVar

from ..model.config.errors import InputError

T = TypeVar("T")
# How a reader keeps what it has read: `list` or `Spool`.
Keep = Callable[[Iterable[Any]], Collection[Any]]

# Items are stored this many at a time, and a passage that several of them share is stored once.
_BLOCK_ITEMS = 100
_BYTES_IN_MEMORY = 1 << 22


def scratch_file() -> Any:
    """A binary file that is in memory while it is small, and that leaves nothing behind if the process is killed."""
    return tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)


@contextmanager
def writing_scratch() -> Iterator[None]:
    """A full temporary folder must not be blamed on the file that is being read."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise InputError(f"Cannot write a temporary file ({error}). Set TMPDIR to a folder with more room.") from error


class Spool(Collection[T]):
    """The items of an iterable, which can be gone through any number of times, each time as new copies.

    >>> spool = Spool(number * 2 for number in range(3))
    >>> len(spool), list(spool), list(spool)
    (3, [0, 2, 4], [0, 2, 4])
    """

    def __init__(self, items: Iterable[T]) -> None:
        self._file = scratch_file()
        weakref.finalize(self, self._file.close)
        self._length = 0
        remaining = iter(items)
        while block := list(islice(remaining, _BLOCK_ITEMS)):
            with writing_scratch():
                pickle.dump(block, self._file, pickle.HIGHEST_PROTOCOL)
                self._file.flush()
            self._length += len(block)
        self._end = self._file.tell()

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        position = 0
        while position < self._end:
            self._file.seek(position)  # another iterator may have moved it
            block = pickle.load(self._file)
            position = self._file.tell()
            yield from block

    def __contains__(self, wanted: object) -> bool:
        return any(item == wanted for item in self)


class Recomputed(Generic[T]):
    """An iterable that stores nothing, and calls `produce` again for each pass."""

    def __init__(self, produce: Callable[[], Iterable[T]]) -> None:
        self._produce = produce

    def __iter__(self) -> Iterator[T]:
        return iter(self._produce())


class DiskCounts:
    """A dictionary from names to numbers, in a temporary database."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.execute("CREATE TABLE counts (name TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID")

    def get(self, name: str) -> int | None:
        found = self._database.execute("SELECT count FROM counts WHERE name = ?", [name]).fetchone()
        return None if found is None else found[0]

    def __setitem__(self, name: str, count: int) -> None:
        with writing_scratch():
            self._database.execute("REPLACE INTO counts VALUES (?, ?)", [name, count])
