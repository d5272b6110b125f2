"""A whole run, step by step: train, evaluate, predict, and write the results."""

import hashlib
import json
import logging
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from datasets import Dataset
from huggingface_hub import CommitInfo
from transformers import TrainerCallback, set_seed

from ..cpu.allocator import KeepFreedMemory
from ..data.example import Example
from ..data.preprocessing.deriving import count_tokens, examples_hash, settings_hash
from ..evaluation.report import write_report
from ..evaluation.scores import format_table, summarise
from ..model.config.errors import InputError
from . import pretraining, resuming
from .adapters import partly_frozen
from .arguments import Settings
from .card_facts import describe_data
from .checks import check_arguments
from .models import is_trained, open_model, open_teacher
from .output_folder import FolderClaim, explaining_full_disk
from .publishing import check_access
from .results import ResultFiles
from .splits import read_splits
from .trainer import DropTrainer
from .training_rows import training_rows

logger = logging.getLogger(__name__)

GENERATED_NOTE = "These questions are generated from templates. A score on them tells nothing about DROP."


class Run:
    """Opens the model and reads the data, so that a mistake in either is found at once."""

    @explaining_full_disk()
    def __init__(self, settings: Settings) -> None:
        self.settings, self.args = settings, settings.training
        self.folder = Path(self.args.output_dir)
        self._claim = FolderClaim(self.folder)
        self._results = ResultFiles(self.folder, settings.data.files, self.args.should_save)
        if self.args.do_train:
            resuming.refuse_overwrite(self.args)
        if self.args.do_train and self.args.should_save:
            self._claim.check()
        check_arguments(self.args)
        check_access(self.args)

        set_seed(self.args.seed)
        self.model = open_model(settings.model, settings.options)
        if not self.args.do_train and not is_trained(settings.model):
            logger.warning(f"{settings.model.model_name_or_path} is a bare encoder, and its heads are not trained.")
        self.splits = read_splits(settings, self.model.processor)
        self._rows = training_rows(settings, self.splits, self.model) if self.args.do_train else None

        sets = {name: part.examples for name, part in self.splits.validation_sets.items()}
        has_teacher = self.args.distillation_weight or settings.model.teacher_name_or_path
        self.trainer = DropTrainer(
            self.model,
            self.args,
            train_dataset=self._rows.main if self._rows else None,
            eval_dataset=sets or self.splits.validation or None,
            callbacks=self._callbacks(),
            teacher=open_teacher(settings.model, settings.options) if has_teacher else None,
        )
        self.trainer.provenance = describe_data(settings, self.splits)

    def _callbacks(self) -> list[TrainerCallback]:
        return [KeepFreedMemory()] if self.args.device.type == "cpu" else []

    @explaining_full_disk()
    def train(self) -> dict[str, float]:
        """Train, from the last whole checkpoint if this run was interrupted, and save the model.

        From here until `finish`, no other process can train into the folder.
        """
        if self._rows is None:
            raise InputError("This run has no training questions: give --do_train and --train_file.")
        if self.args.should_save:
            self._claim.acquire()
        try:
            metrics = self._train_stages(self._rows.pretraining)
            self.trainer.save_model(_internal_call=True)
            self.trainer.save_state()
        except BaseException:
            self._claim.release()
            raise
        rows = self.trainer.train_dataset
        tokens = count_tokens(rows) * (self.trainer.state.epoch or 0)
        if self._rows.pretraining is not None:
            tokens += count_tokens(self._rows.pretraining)
        metrics |= {"train_samples": len(rows), "train_skipped": self._rows.skipped, "train_tokens": round(tokens)}
        self._results.write_json("train_results.json", metrics)
        return metrics

    def _train_stages(self, pretraining_rows: Dataset | None) -> dict[str, float]:
        identity = self._identity()
        with self.args.main_process_first(local=False, desc="looking for checkpoints"):
            checkpoint = resuming.begin(self.args, identity)
        if checkpoint:
            logger.info(f"Resuming from {checkpoint}.")
        if checkpoint and not self.args.resume_from_checkpoint:
            self.trainer.checkpoints += resuming.checkpoints_in(self.folder)
        # Trainer prints its log. Both stages train one adapter, so that the whole update has its rank.
        with redirect_stdout(sys.stderr), partly_frozen(self.model, self.args):
            if pretraining_rows is not None and not checkpoint:
                pretraining.pretrain(self.model, pretraining_rows, self.args, identity, self._callbacks())
            return self.trainer.train(resume_from_checkpoint=checkpoint).metrics

    def _identity(self) -> dict[str, Any]:
        """The model and the data. A run resumes only from one that had the same."""
        start, teacher = self.settings.model.model_name_or_path, self.settings.model.teacher_name_or_path
        return {
            "model": [start, teacher] if teacher else start,
            "options": json.dumps(self.settings.options, sort_keys=True),
            "preprocessing": settings_hash(self.model.processor),
            "data": examples_hash(self.splits.train),
            "weights of the files": hashlib.sha256(json.dumps(self.splits.times).encode()).hexdigest(),
            "number of questions": len(self.trainer.train_dataset),
            "generated questions": [
                self.settings.questions_to_mix(len(self.splits.train)),
                self.settings.data.domains,
                self.args.written_share,
            ],
            "pre-training": [self.settings.data.pretrain_questions, self.args.pretrain_learning_rate],
        }

    def evaluate(self) -> dict[str, float]:
        """Score the validation questions, print the table, and write the answers and the report.

        Each of several sets has its own, and `eval_f1` and `eval_exact_match` are then the means over the sets.
        """
        with redirect_stdout(sys.stderr):
            metrics = self.trainer.evaluate()
        self._results.write_json("eval_results.json", metrics)
        examples, predictions = self.trainer.evaluated
        self._results.write_answers("eval", predictions)
        if not self.splits.validation_sets:
            self._report(examples, predictions)
        for name in self.splits.validation_sets:
            examples, predictions = self.trainer.evaluated_sets[name]
            self._results.write_answers("eval", predictions, f"_{name}")
            self._report(examples, predictions, name)
        return metrics

    def _report(self, examples: Sequence[Example], predictions: dict[str, Any], name: str = "") -> None:
        if self.args.should_save:
            page = self.folder / (f"report_{name}.html" if name else "report.html")
            write_report(page, examples, predictions, self.trainer.state.log_history, metric=self.args.metric)
        if self.trainer.is_world_process_zero():
            table = format_table(summarise(examples, predictions, self.args.metric))
            print(f"{name}\n\n{table}\n" if name else table)
            if self.splits.generated:
                print(f"\n{GENERATED_NOTE}")

    def predict(self) -> dict[str, Any]:
        """Answer the test questions. Theirs replace the validation answers in predictions.json."""
        predictions = self.trainer.predict(self.splits.test).predictions
        self._results.write_answers("test", predictions)
        return predictions

    def finish(self) -> None:
        """Write a trained model's card, and push. It is finished first, so no rerun after a failed push harms it."""
        if self.args.do_train:
            self.trainer.create_model_card()
            resuming.finish(self.args)
            pretraining.clear(self.args)
            self.trainer.remove_checkpoints()
            self._claim.release()
        logger.info(f"The results are in {self.folder}.")
        saved_in = self.args.output_dir if self.args.do_train else self.settings.model.model_name_or_path
        commit = self.trainer.upload(saved_in, "End of training") if self.args.push_to_hub else None
        if isinstance(commit, CommitInfo):
            logger.info(f"The model is at {commit.repo_url}.")

    def all_steps(self) -> None:
        """Each step that the settings ask for."""
        if self.args.do_train:
            self.train()
        if self.args.do_eval:
            self.evaluate()
        if self.args.do_predict:
            self.predict()
        self.finish()
