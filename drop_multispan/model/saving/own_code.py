"""The code that lies in a model's folder, which may be another version's, or may have been edited."""

import hashlib
import re
from pathlib import Path

from ..config.version import __version__

HANDLER_NAME = "handler.py"

_STAMP = re.compile(r"# Written by drop-multispan \S+\. The checksum of the lines below is (\w+)\.\n")
_CHECKSUM_DIGITS = 16


class OtherCodeWarning(UserWarning):
    """A model is run or saved with other code than it came with."""


def stamped(code: str) -> str:
    """The code under a line by which a later edit can be noticed."""
    return f"# Written by drop-multispan {__version__}. The checksum of the lines below is {_checksum(code)}.\n{code}"


def is_edited(path: Path) -> bool:
    """A file without the line, as from version 0.1, gives no way to tell."""
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    stamp = _STAMP.search(text)
    return stamp is not None and stamp[1] != _checksum(text.replace(stamp[0], "", 1))


def edited_files(folder: Path) -> list[str]:
    """The names of the shipped files that were changed after they were written."""
    return [path.name for path in sorted(folder.glob("*.py")) if is_edited(path)]


def _checksum(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()[:_CHECKSUM_DIGITS]
