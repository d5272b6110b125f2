"""Saving and pushing a model as a folder that loads without this package."""

import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from huggingface_hub import CommitInfo, ModelCard

from ..config.configuration_drop import HUB_ARGUMENTS
from ..config.errors import InputError
from ..config.version import __version__
from .folder_files import (
    AUTO_MAP,
    CARD_NAME,
    find_card,
    license_on,
    over_other_weights,
    pipeline_entry,
    plain_card,
    with_model_id,
    write_requirements,
)
from .own_code import HANDLER_NAME, OtherCodeWarning, edited_files
from .remote_code import is_shipped_copy, write_code
from .staging import staged_into
from .uploading import Destination

_PUSH_ARGUMENTS = ("commit_message", "commit_description", "private", "token", "revision", "create_pr")


class SavingMixin:
    """The model's ways out, as a mixin that goes before `PreTrainedModel`."""

    config: Any
    processor: Any
    dtype: Any
    model_tags: Any
    parameters: Any
    modules: Any
    _card: tuple[str, torch.Tensor] | None = None
    _card_version = __version__  # of the code whose answers the card describes

    @property
    def card(self) -> str | None:
        """The text of the model's card; None if it has none, or if the weights have changed since it was given."""
        if self._card is None:
            return None
        text, sample = self._card
        return text if torch.equal(sample.to(self.dtype), self._sample().to(self.dtype)) else None

    @card.setter
    def card(self, text: str | None) -> None:
        self._card = None if text is None else (text, self._sample())
        self._card_version = __version__

    def _sample(self) -> torch.Tensor:
        """A few values of every weight, which is enough to notice training."""
        return torch.cat([w.detach().flatten()[:8].float().cpu() for w in self.parameters() if not w.is_meta])

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        hub = {name: kwargs[name] for name in HUB_ARGUMENTS if kwargs.get(name) is not None}
        loaded = super().from_pretrained(pretrained_model_name_or_path, *args, **kwargs)  # type: ignore[misc]
        model = loaded[0] if isinstance(loaded, tuple) else loaded
        if not is_shipped_copy():
            _warn_of_edits(Path(pretrained_model_name_or_path, hub.get("subfolder", "")))
        path = find_card(pretrained_model_name_or_path, hub)
        if path is None:
            return loaded
        # An owner changes the licence on the card, and before version 0.3 only the card had it.
        model.config.license = license_on(path) or model.config.license
        text = path.read_text(encoding="utf-8", errors="replace")
        if with_model_id(text) != plain_card(model.config):
            model.card = text
            model._card_version = model.config.drop_multispan_version
        return loaded

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = "AutoModel") -> None:
        """Does nothing: saving always writes the code, which transformers' own copier would get wrong."""

    def save_pretrained(
        self, save_directory: str | Path, is_main_process: bool = True, push_to_hub: bool = False, **kwargs: Any
    ) -> None:
        """Write the weights, config, tokenizer, processor, code, endpoint handler, requirements and card.

        If that fails, a model that was in the folder is left whole.
        """
        folder = Path(save_directory)
        if folder.is_file():
            raise InputError(f"{folder} is a file; a model is saved as a folder.")
        self._refuse_adapters()
        repo_id = kwargs.pop("repo_id", folder.absolute().name)
        pushing = {name: kwargs.pop(name) for name in _PUSH_ARGUMENTS if name in kwargs}
        self.config.auto_map = dict(AUTO_MAP)
        self.config.custom_pipelines = pipeline_entry()
        self.config.drop_multispan_version = __version__
        self.config.encoder_config._name_or_path = self.config.base_model or ""  # never a path on this machine
        if not is_main_process:
            super().save_pretrained(folder, is_main_process=False, **kwargs)  # type: ignore[misc]
            return
        with staged_into(folder) as staging:
            super().save_pretrained(staging, **kwargs)  # type: ignore[misc]
            self._save_beside_weights(staging)
        if push_to_hub:
            self.push_to_hub(repo_id, max_shard_size=kwargs.get("max_shard_size", "50GB"), **pushing)

    def _refuse_adapters(self) -> None:
        """The weights would have peft's names, or be the adapter's alone, and the folder would not load."""
        if any(type(module).__module__.startswith("peft.") for module in self.modules()):
            raise InputError(
                "This model has an unmerged adapter. Call merge_and_unload() on what get_peft_model returned, and save "
                "the result. Its own save_pretrained writes the adapter alone."
            )

    def _save_beside_weights(self, folder: Path) -> None:
        if self.processor is None:
            write_code(folder)
            write_requirements(folder)
        else:
            self.processor.write_files(folder)
        self._save_card(folder / CARD_NAME)
        if self.card and self._card_version != __version__:
            warnings.warn(
                f"The card describes this model under the code of drop-multispan {self._card_version}, and it is saved "
                f"with that of {__version__}. Some answers may differ: score it again, and update the card.",
                OtherCodeWarning,
                stacklevel=1,
            )

    def _save_card(self, path: Path) -> None:
        """A plain card replaces only this model's own outdated one."""
        outdated = self._card[0] if self._card else None
        if self.card or not path.exists() or path.read_text(encoding="utf-8", errors="replace") == outdated:
            path.write_text(self.card or plain_card(self.config), encoding="utf-8")
        else:
            _keep_card(path, path.read_bytes())

    def push_to_hub(
        self,
        repo_id: str,
        *,
        commit_message: str | None = None,
        commit_description: str | None = None,
        private: bool | None = None,
        token: bool | str | None = None,
        revision: str | None = None,
        create_pr: bool = False,
        max_shard_size: int | str | None = "50GB",
        tags: list[str] | str | None = None,
    ) -> CommitInfo:
        """Upload what `save_pretrained` writes. A model that has no card keeps the repository's, without its scores."""
        destination = Destination(repo_id, private, revision, token, create_pr=create_pr).open()
        with self.staged(destination, tags, max_shard_size=max_shard_size) as folder:
            return destination.upload(
                folder,
                "The model here is unchanged; push it again.",
                commit_message=commit_message or "Upload model",
                commit_description=commit_description,
            )

    def staged(
        self, destination: Destination, tags: list[str] | str | None = None, **saving: Any
    ) -> TemporaryDirectory[str]:
        """A `TemporaryDirectory` with exactly the files to upload, so that nothing lying beside a model goes too."""
        if self.processor is None:
            raise InputError("This model has no tokenizer, so nobody could load it from the Hub.")
        staging = TemporaryDirectory()
        self.save_pretrained(staging.name, **saving)
        path = Path(staging.name, CARD_NAME)
        if not self.card and destination.has(CARD_NAME):
            _keep_card(path, destination.read(CARD_NAME))
            return staging
        text = with_model_id(path.read_text(encoding="utf-8"), destination.repo_id)
        if added := [*(self.model_tags or []), *([tags] if isinstance(tags, str) else tags or [])]:
            card = ModelCard(text)
            card.data["tags"] = list(dict.fromkeys([*(card.data.get("tags") or []), *added]))
            text = str(card)
        path.write_text(text, encoding="utf-8")
        return staging


def _keep_card(path: Path, card: bytes) -> None:
    """Write a card that was made for other weights. Bytes that are not UTF-8 stay as they are."""
    text = over_other_weights(card.decode(errors="surrogateescape"))
    path.write_bytes(text.encode(errors="surrogateescape"))


def _warn_of_edits(folder: Path) -> None:
    """The handler is not a part of the model, and stays as its owner left it."""
    if edited := [name for name in edited_files(folder) if name != HANDLER_NAME]:
        warnings.warn(
            f"{', '.join(edited)} in {folder} was edited, but the installed package's code runs in its place. To run "
            "the edit, load the folder with trust_remote_code=True in a program that does not import drop_multispan.",
            OtherCodeWarning,
            stacklevel=1,
        )
