"""Write a file whole or not at all, and never over an input."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..model.config.errors import InputError

PathLike = str | os.PathLike[str]


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse a path that cannot or must not be written. Call it before long work whose result goes there."""
    path = Path(path)
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a device; name a file to write.")
    if path.exists() and any(os.path.exists(source) and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is an input, and would be overwritten. Name another file to write.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write {path}: {folder} is not a folder that can be written to.")


@contextmanager
def atomic_path(path: PathLike, inputs: Iterable[PathLike] = ()) -> Iterator[Path]:
    """A temporary path that replaces `path` if the block ends without an error. Missing folders are made."""
    check_output(path, inputs)
    target = Path(path).resolve()
    temporary = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield temporary
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: PathLike, text: str, inputs: Iterable[PathLike] = ()) -> None:
    """Write UTF-8 text through `atomic_path`."""
    with atomic_path(path, inputs) as temporary:
        temporary.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
