"""Replacing the model in a folder only when the whole of the new one has been written."""

import os
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .folder_files import CARD_NAME, REQUIREMENTS_NAME, WEIGHTS_PATTERNS
from .own_code import HANDLER_NAME, OtherCodeWarning, edited_files

STAGING_NAME = ".saving"
_OWNERS_FILES = (CARD_NAME, REQUIREMENTS_NAME, HANDLER_NAME)  # saving keeps what the owner wrote in these


@contextmanager
def staged_into(folder: Path) -> Iterator[Path]:
    """A place to save a model. Its files replace those of `folder` only when all of them have been written."""
    staging = folder / f"{STAGING_NAME}{os.environ.get('RANK', '')}"  # every process of a run may be saving
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        for name in _OWNERS_FILES:
            if (folder / name).is_file():
                shutil.copyfile(folder / name, staging / name)
        yield staging
        _replace(folder, staging)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _replace(folder: Path, staging: Path) -> None:
    new_weights = _weights_in(staging)
    stale = _weights_in(folder) - new_weights if new_weights else set()
    _keep_edits(folder, staging)
    for path in staging.glob("*.safetensors"):
        _share_as_usual(path)
    for path in sorted(staging.iterdir()):
        path.replace(folder / path.name)
    for name in stale:
        (folder / name).unlink(missing_ok=True)


def _weights_in(folder: Path) -> set[str]:
    return {path.name for pattern in WEIGHTS_PATTERNS for path in folder.glob(pattern)}


def _keep_edits(folder: Path, staging: Path) -> None:
    for name in edited_files(folder):
        new = staging / name
        if new.exists() and new.read_bytes() != (folder / name).read_bytes():
            shutil.copyfile(folder / name, folder / f"{name}.edited")
            warnings.warn(
                f"{folder / name} was edited, but this model does not run that edit, and is saved with the code that "
                f"it does run. The edited file is kept as {name}.edited.",
                OtherCodeWarning,
                stacklevel=1,
            )


def _share_as_usual(path: Path) -> None:
    """safetensors writes a file that only its owner can read. Give it the mode of any other new file."""
    usual = path.with_suffix(".mode")
    usual.touch()
    with suppress(OSError):  # some network file systems have no modes
        shutil.copymode(usual, path)
    usual.unlink()
