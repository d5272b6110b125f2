"""What was read of each file, kept in a folder. An entry is a NumPy archive of numbers and JSON, and holds no code."""

import hashlib
import io
import json
import logging
import zipfile
import zlib
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..files.atomic import atomic_path, check_output
from ..files.options import ReadOptions
from ..model.config.errors import InputError
from ..model.tables.conventions import Conventions
from .blocks import Block, Heading, Paragraph, Row, Table
from .by_words import TermCounts
from .document import Document, Outline

logger = logging.getLogger(__name__)

_SUFFIX = ".read"
_NAME_CHARS = 32
_BYTES_AT_ONCE = 1 << 20
_CODE_THAT_READS = ("documents", "files", "model")
# An archive has a checksum for each of its parts. These are the ways in which reading a damaged one fails.
_DAMAGE = (OSError, ValueError, KeyError, TypeError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


class SavedIndex:
    def __init__(self, folder: Path, options: ReadOptions) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file. An index is a folder: name a new one, or one that holds an index.")
        self._folder, self._options = folder, options

    def stamp(self, path: Path) -> str | None:
        """It changes with the file's bytes, the options and the code that reads. None if the file cannot be opened."""
        digest = hashlib.sha256(json.dumps([_version_of_the_code(), asdict(self._options)]).encode())
        try:
            if not path.is_file() or path.stat().st_size > self._options.max_unpacked_bytes:
                return None
            with path.open("rb") as file:
                while block := file.read(_BYTES_AT_ONCE):
                    digest.update(block)
        except OSError:
            return None
        return digest.hexdigest()

    def load(self, path: Path, stamp: str | None) -> Document | None:
        """None unless there is a sound entry with this stamp. Any other is deleted, as its text is out of date."""
        entry = self._entry(path)
        if not entry.exists():
            return None
        try:
            parts = _parts_of(entry)
            if (facts := json.loads(parts["facts"].tobytes()))["stamp"] == stamp:
                return _document(str(path), facts, parts)
        except _DAMAGE:
            logger.warning("The index's entry for %s is damaged, so the file is read again.", path)
        _delete(entry)
        return None

    def check_writable(self, path: Path) -> None:
        check_output(self._entry(path))

    def save(self, document: Document, stamp: str) -> None:
        path = Path(document.path).absolute()
        facts = {"stamp": stamp, "path": str(path), "unread": document.unread, "outline": document.outline}
        parts: dict[str, Any] = {"facts": _as_array(facts), **document.counts._asdict()}
        parts["blocks"] = _as_array([[type(block).__name__, block] for block in document.blocks])
        if document.vectors is not None:
            parts["vectors"] = document.vectors
        with atomic_path(self._entry(path)) as temporary, temporary.open("wb") as file:
            np.savez(file, **parts)

    def forget_deleted_files(self, present: list[Path]) -> None:
        """Entries of other files that still exist stay, so that one index can serve several choices of paths."""
        entries = set(self._folder.glob("[0-9a-f]" * _NAME_CHARS + _SUFFIX))
        for entry in entries - set(map(self._entry, present)):
            try:
                source = json.loads(_parts_of(entry, ["facts"])["facts"].tobytes())["path"]
                is_needed = Path(source).exists()
            except _DAMAGE:
                is_needed = False
            if not is_needed:
                _delete(entry)

    def _entry(self, path: Path) -> Path:
        name = hashlib.sha256(bytes(path.absolute())).hexdigest()[:_NAME_CHARS]
        return self._folder / f"{name}{_SUFFIX}"


def _delete(entry: Path) -> None:
    try:
        entry.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot update the index {entry.parent}: {error.strerror}.") from error


@cache
def _version_of_the_code() -> str:
    """The version's number would not do: a clone keeps it from one commit to the next."""
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted(path for folder in _CODE_THAT_READS for path in (package / folder).rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _as_array(value: Any) -> np.ndarray:
    return np.frombuffer(json.dumps(value, default=list, separators=(",", ":")).encode(), np.uint8)


def _parts_of(entry: Path, names: list[str] | None = None) -> dict[str, np.ndarray]:
    with zipfile.ZipFile(entry) as archive:
        names = names or [name.removesuffix(".npy") for name in archive.namelist()]
        # Each part is read to its end first, which is when its checksum is compared.
        return {name: np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False) for name in names}


def _document(path: str, facts: dict[str, Any], parts: dict[str, np.ndarray]) -> Document:
    stored_blocks = parts["blocks"]
    document = Document(path, lambda: [_block(*item) for item in json.loads(stored_blocks.tobytes())], facts["unread"])
    outline = Outline(*facts["outline"])
    document.outline = outline._replace(identity={int(term): strength for term, strength in outline.identity.items()})
    document.counts = TermCounts(*(parts[name] for name in TermCounts._fields))
    document.vectors = parts.get("vectors")
    return document


def _block(kind: str, fields: list[Any]) -> Block:
    if kind != Table.__name__:
        return Heading(*fields) if kind == Heading.__name__ else Paragraph(*fields)
    table: Any = Table(*fields)
    return table._replace(
        header=[Row(*row) for row in table.header],
        body=[Row(*row) for row in table.body],
        captions=[Paragraph(*caption) for caption in table.captions],
        scale_note=table.scale_note and Paragraph(*table.scale_note),
        columns=tuple(table.columns),
        conventions=Conventions(*table.conventions),
    )
