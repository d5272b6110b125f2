"""The Trainer's card and pushes."""

import logging
import shlex
import shutil
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from huggingface_hub import CommitInfo, HfApi, ModelCardData, get_session
from huggingface_hub.utils import hf_raise_for_status
from transformers import Trainer, TrainingArguments
from transformers.utils import PushInProgress

from ..files.atomic import write_text
from ..hub.card import DEFAULT_LICENSE, FACTS_NAME, CardFacts, Provenance, render_card
from ..model.config.errors import InputError
from ..model.modeling_drop import DropModel
from ..model.saving.folder_files import CARD_NAME
from ..model.saving.staging import staged_into
from ..model.saving.uploading import Destination, explained
from .adapters import is_adapted, merged, save_unmerged
from .card_facts import gather_facts
from .output_folder import explaining_full_disk
from .overrides import overriding

logger = logging.getLogger(__name__)

T = TypeVar("T")


def check_access(args: TrainingArguments) -> None:
    """Find now, and not after training, what would make the run's push fail."""
    if args.push_to_hub and args.process_index == 0:
        _destination(args).open()
        license = args.license or DEFAULT_LICENSE
        with explained(f"The Hub does not accept a card with --license {license}", "See its list of licences."):
            # Not `ModelCard.validate`, which in huggingface_hub 1 ignores HF_ENDPOINT.
            card = {"repoType": "model", "content": f"---\n{ModelCardData(license=license).to_yaml()}\n---\n"}
            url = f"{HfApi().endpoint}/api/validate-yaml"
            hf_raise_for_status(get_session().post(url, json=card, headers={"Accept": "text/plain"}))


def _destination(args: TrainingArguments) -> Destination:
    name = args.hub_model_id or Path(args.output_dir).absolute().name
    return Destination(name, args.hub_private_repo, args.hub_revision, args.hub_token)


class PublishingTrainer(Trainer):
    """A Trainer whose cards and pushes are those of this project. `provenance` tells the card about the data.

    A push holds the model alone. The rest of `output_dir` stays here: its reports quote the user's passages.
    """

    provenance: Provenance | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.checkpoints: list[Path] = []  # those that this run wrote
        self._card_fields: dict[str, Any] = {}
        self._uploads: ThreadPoolExecutor | None = None
        self.push_in_progress: PushInProgress | None = None
        super().__init__(*args, **kwargs)
        self.mixed_precision = self.accelerator.mixed_precision  # the accelerator's is reset by the next arguments

    def init_hf_repo(self, token: str | None = None, private: bool | None = None) -> None:
        if self.is_world_process_zero():
            self._destination = self._wanted(token=token, private=private).open()
            self.hub_model_id = self._destination.repo_id

    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        """Write a whole model, with any adapter merged. If that fails, a model that was there is left whole."""
        folder = output_dir or self.args.output_dir
        self._model.config.license = self._license()
        # Trainer pickles its arguments beside the weights.
        with explaining_full_disk(), overriding(self.args, {"hub_token": None}):
            if output_dir is not None and _internal_call:  # this is how Trainer asks for a checkpoint
                self._save_in_checkpoint(folder)
            elif self.args.should_save:
                with staged_into(Path(folder)) as staging, merged(self._model):
                    super().save_model(str(staging), _internal_call=True)
                    self._write_card(str(staging))
        if not _internal_call:
            self.remove_checkpoints(sparing=Path(folder))
        if self.args.push_to_hub and not _internal_call:
            self.upload(folder, "Model save")

    def remove_checkpoints(self, sparing: Path | None = None) -> None:
        """Delete this run's checkpoints, if it has ended and its arguments do not keep them. Save the model first."""
        has_ended = not self.is_in_train and self.state.global_step >= self.state.max_steps
        if has_ended and getattr(self.args, "removes_checkpoints", False) and self.args.should_save:
            for path in self.checkpoints:
                if not (sparing and sparing.resolve().is_relative_to(path.resolve())):
                    shutil.rmtree(path, ignore_errors=True)

    def _license(self) -> str | None:
        """A model that this Trainer has not trained keeps its own."""
        if not self.state.global_step:
            return self._model.config.license
        given = self._card_fields.get("license") or getattr(self.args, "license", None)
        return given or self._model.config.license or DEFAULT_LICENSE

    def _save_in_checkpoint(self, folder: str) -> None:
        self.checkpoints.append(Path(folder))
        with merged(self._model):
            super().save_model(folder, _internal_call=True)
        if is_adapted(self._model) and self.args.should_save:
            save_unmerged(self._model, folder)

    def create_model_card(
        self,
        language: str | list[str] | None = None,
        license: str | None = None,
        tags: str | list[str] | None = None,
        model_name: str | None = None,
        finetuned_from: str | None = None,
        dataset: str | None = None,
        dataset_tags: str | list[str] | None = None,
    ) -> None:
        """Write README.md and card.json. `dataset` describes the training data; `dataset_tags` are its Hub names."""
        given = {"language": language, "license": license, "name": model_name, "base_model": finetuned_from}
        given["tags"] = [tags] if isinstance(tags, str) else tags
        self._card_fields |= {name: value for name, value in given.items() if value}
        if dataset or dataset_tags:
            known = self.provenance or Provenance()
            names = [dataset_tags] if isinstance(dataset_tags, str) else dataset_tags or known.datasets
            self.provenance = replace(known, trained_on=dataset or known.trained_on or ", ".join(names), datasets=names)
        self._write_card(self.args.output_dir)

    def push_to_hub(
        self,
        commit_message: str | None = "End of training",
        blocking: bool = True,
        token: str | None = None,
        revision: str | None = None,
        private: bool | None = None,
        **card: Any,
    ) -> CommitInfo | Future[CommitInfo] | None:
        """Save the model in `output_dir`, and upload it. `card` takes the arguments of `create_model_card`."""
        if card:
            self.create_model_card(**card)
        self.save_model(_internal_call=True)
        self.remove_checkpoints()
        return self.upload(
            self.args.output_dir, commit_message, blocking, token=token, revision=revision, private=private
        )

    def upload(
        self, saved_in: str, commit_message: str | None, blocking: bool = True, **where: Any
    ) -> CommitInfo | Future[CommitInfo] | None:
        """Upload the model from the main process. `saved_in` is the copy from which a failed upload can be retried."""
        self.callback_handler.on_push_begin(self.args, self.state, self.control)
        if not self.is_world_process_zero():
            return None
        if self.push_in_progress:
            self.push_in_progress.wait_until_done()
        wanted = self._wanted(**where)
        command = ["drop-multispan", "push", saved_in, wanted.repo_id]
        if wanted.private:
            command.append("--private")
        if wanted.revision:
            command += ["--revision", wanted.revision]
        retry = f"The model is safe in {saved_in}. To try again: {shlex.join(command)}"
        try:
            destination = wanted.open()
            staging = self._staged(destination)
        except InputError as error:
            raise InputError(f"{error} {retry}") from error
        self.hub_model_id = destination.repo_id

        def send() -> CommitInfo:
            with staging as folder:
                return destination.upload(folder, retry, commit_message=commit_message or "Upload model")

        return send() if blocking else self._in_background(send)

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        args, strategy = self.args, self.args.hub_strategy.value
        busy = self.push_in_progress and not self.push_in_progress.is_done()
        if not self.is_world_process_zero() or strategy == "end" or (busy and not args.hub_always_push):
            return
        self.callback_handler.on_push_begin(args, self.state, self.control)
        destination = self._destination
        staging = self._staged(destination)
        message, retry = f"Training in progress, step {self.state.global_step}", "Training goes on."

        def send() -> None:
            try:
                with staging as folder:
                    destination.upload(folder, retry, commit_message=message)
                if strategy != "every_save":
                    destination.upload(
                        checkpoint_folder,
                        retry,
                        path_in_repo="last-checkpoint" if strategy == "checkpoint" else Path(checkpoint_folder).name,
                        commit_message=f"{message}, checkpoint",
                        ignore_patterns=["training_args.bin"],
                    )
            except InputError as error:
                logger.warning(str(error))

        self._in_background(send)

    def _staged(self, destination: Destination) -> TemporaryDirectory[str]:
        with merged(self._model) as whole:
            self._renew_card()
            return whole.staged(destination)

    def _in_background(self, send: Callable[[], T]) -> Future[T]:
        self._uploads = self._uploads or ThreadPoolExecutor(1)  # one at a time, so that they arrive in order
        job = self._uploads.submit(send)
        self.push_in_progress = PushInProgress([job])
        return job

    def _wanted(self, **where: Any) -> Destination:
        return replace(_destination(self.args), **{name: value for name, value in where.items() if value is not None})

    def _renew_card(self) -> CardFacts | None:
        """A model that this Trainer has not trained keeps the card that it came with."""
        if not self.state.global_step or not self.is_world_process_zero():
            return None
        self._model.config.license = self._license()
        facts = replace(gather_facts(self), **self._card_fields)
        self._model.card = render_card(facts)
        return facts

    def _write_card(self, folder: str) -> None:
        with merged(self._model):
            if facts := self._renew_card():
                write_text(Path(folder, CARD_NAME), render_card(facts))
                write_text(Path(folder, FACTS_NAME), facts.to_json())

    @property
    def _model(self) -> DropModel:
        return self.accelerator.unwrap_model(self.model, keep_torch_compile=False)
