"""Publishing a model with the code that it was saved with, which is the code that its card's scores came from."""

import shutil
from pathlib import Path

from huggingface_hub import snapshot_download
from transformers.dynamic_module_utils import get_relative_import_files

from ..model.config.errors import InputError
from ..model.processing_drop import PROCESSOR_NAME
from ..model.saving.folder_files import REQUIREMENTS_NAME
from ..model.saving.own_code import HANDLER_NAME
from ..model.saving.remote_code import shipped_code
from ..model.saving.tokenizer_files import TOKENIZER_FILES
from ..model.saving.uploading import explained

_MODEL_FILE = "modeling_drop.py"
# An earlier version's code cannot read these files as a later one writes them.
_READ_BY_THE_CODE = ("config.json", PROCESSOR_NAME, REQUIREMENTS_NAME, *TOKENIZER_FILES)


def saved_code(name_or_folder: str, token: str | None) -> list[Path]:
    """A saved model's code, with the files that go with it. Nothing else in its folder is listed."""
    folder = Path(name_or_folder)
    if not folder.is_dir():
        with explained(f"Cannot read {name_or_folder}", "Try again."):
            folder = Path(snapshot_download(name_or_folder, allow_patterns=["*.py", *_READ_BY_THE_CODE], token=token))
    if not (folder / _MODEL_FILE).is_file():
        return []
    try:
        imported = {Path(path) for path in get_relative_import_files(folder / _MODEL_FILE)}
    except FileNotFoundError as error:
        raise InputError(
            f"The code of {name_or_folder} lacks {Path(error.filename).name}. "
            "Give --update_code to publish the model with this version's."
        ) from error
    others = (folder / name for name in (_MODEL_FILE, HANDLER_NAME, *_READ_BY_THE_CODE))
    return sorted(imported | {path for path in others if path.is_file()})


def differs_from_installed(files: list[Path]) -> bool:
    code = {path.stem: path.read_text(encoding="utf-8", errors="replace") for path in files if path.suffix == ".py"}
    return code != shipped_code()


def put_back(files: list[Path], staging: Path) -> None:
    """Replace the code that saving has just written."""
    for path in staging.glob("*.py"):
        path.unlink()
    for path in files:
        shutil.copyfile(path, staging / path.name)
