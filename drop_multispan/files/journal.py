"""The answers that a run has finished, kept on disk so that the same command can go on from them."""

import json
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ..model.config.errors import InputError

logger = logging.getLogger(__name__)


class Journal:
    """A database that one process has to itself until it ends, however it ends. With no path, it is a temporary one."""

    def __init__(self, path: Path | None, fingerprint: str) -> None:
        self.path, self._fingerprint = path, fingerprint
        self._database = sqlite3.connect(path or "", timeout=0)
        try:
            with self._database as database:
                database.execute("PRAGMA locking_mode = EXCLUSIVE")
                database.execute("BEGIN EXCLUSIVE")
                database.execute("CREATE TABLE IF NOT EXISTS answers (run TEXT, answer TEXT)")
                stale = database.execute("DELETE FROM answers WHERE run != ?", [fingerprint]).rowcount
                [self._count] = database.execute("SELECT count(*) FROM answers").fetchone()
        except sqlite3.Error:
            self.close()
            raise
        if stale:
            logger.info("The input, the model or a flag has changed since an unfinished run. Starting from the top.")

    @property
    def lasting(self) -> bool:
        """Whether a later run can find it."""
        return self.path is not None

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Any]:
        """The answers held so far."""
        rows = self._database.execute("SELECT answer FROM answers ORDER BY rowid LIMIT ?", [self._count])
        return (json.loads(answer) for [answer] in rows)

    def extend(self, answers: Sequence[object]) -> None:
        rows = [(self._fingerprint, json.dumps(answer)) for answer in answers]
        try:
            with self._database as database:
                database.executemany("INSERT INTO answers VALUES (?, ?)", rows)
        except sqlite3.OperationalError as error:
            raise InputError(f"Cannot keep the answers so far: {error}. Make room, and run it again.") from error
        self._count += len(rows)

    def close(self) -> None:
        self._database.close()


@contextmanager
def open_journal(output: str | None, fingerprint: str) -> Iterator[Journal]:
    """The journal beside `output`, which is deleted if the block ends without an error."""
    journal = _beside(Path(output), fingerprint) if output else Journal(None, fingerprint)
    succeeded = False
    try:
        with closing(journal):  # Windows deletes no open file
            yield journal
        succeeded = True
    finally:
        if journal.path and (succeeded or not len(journal)):
            journal.path.unlink(missing_ok=True)


def _beside(output: Path, fingerprint: str) -> Journal:
    path = output.with_name(f".{output.name}.unfinished")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)  # answers quote the passages, so only their owner may read them
        return Journal(path, fingerprint)
    except (OSError, sqlite3.OperationalError) as error:
        cause = "Another run is writing the same answers" if "locked" in str(error) else error
        logger.warning("%s. This run goes ahead, but cannot be resumed if it stops.", cause)
        return Journal(None, fingerprint)
    except sqlite3.DatabaseError:
        logger.info("An unfinished run's answers are damaged, or another version's. Starting from the top.")
        path.unlink()
        return _beside(output, fingerprint)
