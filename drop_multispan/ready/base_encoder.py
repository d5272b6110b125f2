"""The Hub encoder that a packed model is an update to. An update fits those very files alone, so each has its hash."""

import errno
import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, ClassVar

from huggingface_hub import hf_hub_download, snapshot_download

from ..model.config.errors import InputError

RECORD_NAME = "encoder.json"
_NEEDED_FILES = ["*.json", "*.txt", "*.model", "model.safetensors"]
_BYTES_AT_ONCE = 1 << 20
_DISK_ERRORS = (errno.EACCES, errno.EDQUOT, errno.EEXIST, errno.ENOSPC, errno.ENOTDIR, errno.EPERM, errno.EROFS)


@dataclass(frozen=True)
class BaseEncoder:
    """`revision` is a commit, and `sha256` has each file's hash by its name."""

    name: str
    revision: str
    sha256: dict[str, str]

    # For the messages.
    NEEDED_AS: ClassVar[str] = "The ready model needs its encoder,"
    PINNED_AS: ClassVar[str] = "the ready model was trained with"

    @classmethod
    def as_it_is_now(cls, name: str) -> "BaseEncoder":
        folder = Path(snapshot_download(name, allow_patterns=_NEEDED_FILES))
        files = sorted({path for pattern in _NEEDED_FILES for path in folder.glob(pattern)})
        return cls(name, folder.name, {path.name: _sha256(path) for path in files})

    @classmethod
    def read(cls, folder: Path) -> "BaseEncoder":
        return cls(**json.loads((folder / RECORD_NAME).read_bytes()))

    def write(self, folder: Path) -> None:
        (folder / RECORD_NAME).write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")

    def fetch(self, hub: dict[str, Any]) -> Path:
        """The folder with its checked files. Those that are in the Hub's cache cost no request."""
        if misplaced := sorted(hub.keys() & {"revision", "subfolder"}):
            raise InputError(f"The ready model has no {misplaced[0]}: it comes with the package.")
        paths = [self._download(file, hub) for file in self.sha256]
        for path in paths:
            if _sha256(path) != self.sha256[path.name]:
                raise InputError(
                    f"{path} is not the file that {self.PINNED_AS}: its hash differs. "
                    f"Download it again:\n  {self._command} --force-download"
                )
        return paths[0].parent

    def _download(self, file: str, hub: dict[str, Any]) -> Path:
        settings = {name: value for name, value in hub.items() if name != "proxies"}
        try:
            return Path(hf_hub_download(self.name, file, revision=self.revision, **settings))
        except Exception as error:  # the Hub's client passes on those of its HTTP library and of Xet as they are
            if isinstance(error, OSError) and (error.filename or error.errno in _DISK_ERRORS):
                raise InputError(
                    f"{self.name} cannot be saved in the Hugging Face cache: {error}. "
                    "Set HF_HUB_CACHE to a folder that can be written and has room."
                ) from error
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise InputError(
                f"{self.NEEDED_AS} {self.name}, which is not in the cache and cannot be downloaded. "
                f"On a machine with a network, run\n  {self._command}\n"
                "and copy its Hugging Face cache (~/.cache/huggingface/hub, or HF_HUB_CACHE) to this one.\n"
                f"The download ended with: {cause}"
            ) from error

    @property
    def _command(self) -> str:
        return f"hf download {self.name} {' '.join(self.sha256)} --revision {self.revision}"


def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(_BYTES_AT_ONCE):
            digest.update(block)
    return digest.hexdigest()
