"""Writing to a repository on the Hub, with errors that say what to do."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import CommitInfo, HfApi, get_token

from ..config.errors import InputError
from ..config.library_versions import check_write_access
from .folder_files import WEIGHTS_PATTERNS
from .remote_code import SHIPPED

_PAYMENT_REQUIRED = 402
# What an earlier push may have left. Weights that it split otherwise would be loaded in place of ours.
_REPLACED_FILES = (*WEIGHTS_PATTERNS, *(f"{name}.py" for name in SHIPPED))


@dataclass(frozen=True)
class Destination:
    """A branch of a repository, or a pull request to it."""

    repo_id: str
    private: bool | None = None
    revision: str | None = None
    token: bool | str | None = field(default=None, repr=False)
    repo_type: str = "model"
    create_pr: bool = False
    space_sdk: str = "gradio"

    def open(self) -> "Destination":
        """Make the repository and the branch if need be, check the right to write, and add the owner to the name."""
        if self.token is False or not (isinstance(self.token, str) or get_token()):
            raise InputError(f"Pushing to {self.repo_id} needs a token. Run `hf auth login`, or set HF_TOKEN.")
        api, kind = HfApi(token=self.token), self.repo_type
        with explained(f"Cannot push to {self.repo_id}", "Check the name, and that your token may write there."):
            sdk = self.space_sdk if kind == "space" else None
            url = api.create_repo(self.repo_id, repo_type=kind, private=self.private, space_sdk=sdk, exist_ok=True)
            # The Hub applies `private` to a new repository only.
            if self.private and not api.repo_info(url.repo_id, repo_type=kind).private:
                raise InputError(f"{url.repo_id} exists and is public. Make it private on the Hub, or name another.")
            if not self.create_pr:
                check_write_access(api, url.repo_id, kind)
                if self.revision and not self.revision.startswith("refs/pr/"):
                    api.create_branch(url.repo_id, branch=self.revision, repo_type=kind, exist_ok=True)
        return replace(self, repo_id=url.repo_id)

    def has(self, name: str) -> bool:
        with explained(f"Cannot read {self.repo_id}", "Try again."):
            api = HfApi(token=self.token)
            return api.file_exists(self.repo_id, name, repo_type=self.repo_type, revision=self.revision)

    def read(self, name: str) -> bytes:
        with explained(f"Cannot read {self.repo_id}", "Try again."), TemporaryDirectory() as cache:
            path = HfApi(token=self.token).hf_hub_download(
                self.repo_id, name, repo_type=self.repo_type, revision=self.revision, cache_dir=cache
            )
            return Path(path).read_bytes()

    def upload(self, folder: str | Path, retry: str, **options: Any) -> CommitInfo:
        """`retry` tells the user what to do after a failure. `options` are those of `HfApi.upload_folder`."""
        with explained(f"The upload to {self.repo_id} failed", retry):
            if self.repo_type == "model":
                options.setdefault("delete_patterns", list(_REPLACED_FILES))
            return HfApi(token=self.token).upload_folder(
                repo_id=self.repo_id,
                folder_path=folder,
                repo_type=self.repo_type,
                revision=self.revision,
                create_pr=self.create_pr,
                **options,
            )


@contextmanager
def explained(what: str, advice: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # the client's HTTP, LFS and Xet errors share no narrower class
        reason = getattr(error, "server_message", None) or str(error) or type(error).__name__
        if getattr(getattr(error, "response", None), "status_code", None) == _PAYMENT_REQUIRED:
            advice = "The Hub asks for a paid plan, as it does for any Space that runs Gradio."
        raise InputError(f"{what}: {' '.join(reason.split()).rstrip('.')}. {advice}") from error
