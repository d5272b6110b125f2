"""The code that lies in a model's folder, which may be another version's, or may have been edited."""

import hashlib
import re
from pathlib import Path

from ..config.version import __version__

HANDLER_NAME = "handler.py"

# What version 0.1 shipped, and no later one does. These are ours only in a folder that has the marker too: anywhere
# else, a text.py is its owner's.
_RETIRED_MODULES = """
cleaning collation cpu_kernels dates encoder errors gold head head_arithmetic head_count head_date head_multi_span
head_no_answer head_operation head_passage_span head_question_span heads hints layers list_decoding long_sums matching
numerals operations outline pair precision quantities repository shipping single_span tag_decoding tag_labels
tag_likelihood text tokenizing uploading windows words
"""
RETIRED_FILES = tuple(f"{name}.py" for name in _RETIRED_MODULES.split())
RETIRED_MARKER = "head_multi_span.py"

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
