"""An answer's notes on what was not read. Any such part could have changed the answer, in whichever file it is."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from ..files.unread import listed
from ..model.answers import DocumentAnswer

MAX_OTHER_FILES = 3  # whose notes are spelled out, besides those that the answer cites


def with_unread_parts(
    answer: DocumentAnswer, unread: Mapping[str, Sequence[str]], skipped: Collection[str]
) -> DocumentAnswer:
    """`unread` has sentences by a file's path, and `skipped` the paths of which nothing was read."""
    sources = {item.get("document") for item in answer["evidence"]}
    cited = [path for path in unread if path in sources]
    others = [path for path in unread if path not in sources]
    notes = [f"{Path(path).name}: {note}" for path in cited + others[:MAX_OTHER_FILES] for note in unread[path]]
    if rest := others[MAX_OTHER_FILES:]:
        notes.append(f"Read only in part: {_files(rest)}.")
    if skipped:
        notes.append(f"Not read: {_files(skipped)}.")
    return {**answer, "notes": [*answer["notes"], *notes]}


def _files(paths: Collection[str]) -> str:
    return listed("file", [Path(path).name for path in paths])
