"""The folder that `preprocess` saves. It holds the examples too, so that rows can be rebuilt when they are stale."""

import json
import logging
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from datasets import Dataset, load_from_disk

from ...model.config.errors import InputError
from ...model.processing_drop import DropProcessor
from ..example import Example, from_rows, to_dataset
from .deriving import settings_hash

logger = logging.getLogger(__name__)

FORMAT_VERSION = 2
INDEX = "preprocessing.json"


def check_destination(folder: Path) -> None:
    if folder.exists() and not (folder / INDEX).is_file() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} holds other files. Name a new folder, or one that preprocess wrote.")


def save_preprocessed(
    folder: Path,
    examples: Sequence[Example],
    rows: Dataset,
    processor: DropProcessor,
    report: dict[str, Any],
    unlearnable: Sequence[dict[str, Any]],
) -> None:
    """The index is removed first and written last, so a folder is either whole or not recognised."""
    check_destination(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
        new = Path(temporary)
        to_dataset(examples).save_to_disk(new / "examples")
        rows.save_to_disk(new / "rows")
        (new / "unlearnable.jsonl").write_text("".join(json.dumps(item) + "\n" for item in unlearnable))
        index = {"format_version": FORMAT_VERSION, "settings": settings_hash(processor), **report}
        (new / INDEX).write_text(json.dumps(index, indent=2) + "\n")
        folder.mkdir(exist_ok=True)
        (folder / INDEX).unlink(missing_ok=True)
        for name in ("examples", "rows", "unlearnable.jsonl", INDEX):
            shutil.rmtree(folder / name, ignore_errors=True)
            shutil.move(new / name, folder / name)


def load_preprocessed(folder: Path, processor: DropProcessor) -> tuple[list[Example], Dataset | None]:
    """The examples, and their rows unless another tokenizer, other options or other code made them."""
    try:
        index = json.loads((folder / INDEX).read_text())
        if index["format_version"] > FORMAT_VERSION:
            raise InputError(f"it has format {index['format_version']}; upgrade drop-multispan")
        passages: dict[str, str] = {}
        stored = load_from_disk(folder / "examples")
        # Questions on one passage share one string.
        rows = (row | {"context": passages.setdefault(row["context"], row["context"])} for row in stored)
        examples = list(from_rows(rows))
        if index["settings"] == settings_hash(processor):
            return examples, load_from_disk(folder / "rows")
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"Cannot read {folder} as a folder that preprocess saved: {error}") from error
    logger.warning(f"{folder} was made with another tokenizer, other options or another version; rebuilding its rows.")
    return examples, None
