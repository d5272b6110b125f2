"""A whole run, step by step: train, evaluate, predict, and write the results."""

import hashlib
import json
import logging
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
from datasets import Dataset, concatenate_datasets
from transformers import set_seed

from ..data.example import Example
from ..data.preprocessing.deriving import column, count_tokens, derive, examples_hash, learnable, settings_hash
from ..evaluation.report import write_report
from ..evaluation.scores import format_table, summarise
from ..generator import with_wrong_passages
from ..generator.mixture import generate_beside
from ..model.config.errors import InputError
from . import pretraining, resuming
from .adapters import partly_frozen
from .arguments import Settings
from .card_facts import describe_data
from .models import is_trained, open_model
from .publishing import check_access
from .results import ResultFiles
from .splits import read_splits
from .trainer import DropTrainer

logger = logging.getLogger(__name__)

GENERATED_NOTE = "These questions are generated from templates. A score on them tells nothing about DROP."


class Run:
    """Opens the model and reads the data, so that a mistake in either is found at once."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.args = settings, settings.training
        self.folder = Path(self.args.output_dir)
        if self.args.do_train:
            resuming.refuse_overwrite(self.args)
        check_access(self.args)
        self._results = ResultFiles(self.folder, settings.data.files, self.args.should_save)
        set_seed(self.args.seed)
        self.model = open_model(settings.model, settings.options)
        if not self.args.do_train and not is_trained(settings.model):
            logger.warning(f"{settings.model.model_name_or_path} is a bare encoder, and its heads are not trained.")
        self.splits = read_splits(settings, self.model.processor)
        self._pretraining_rows = None
        if self.args.do_train and settings.data.pretrain_questions:
            generated = self._generate(settings.data.pretrain_questions, self.args.seed + 1)
            self._pretraining_rows = learnable(generated)
        rows, self._skipped = self._training_rows() if self.args.do_train else (None, 0)
        sets = {name: part.examples for name, part in self.splits.validation_sets.items()}
        self.trainer = DropTrainer(self.model, self.args, rows, sets or self.splits.validation or None)
        self.trainer.provenance = describe_data(settings, self.splits)

    @property
    def training_notes(self) -> list[str]:
        """The lines of the card's "Trained on" after the first. Append to it to say more."""
        return self.trainer.provenance.notes if self.trainer.provenance else []

    def train(self) -> dict[str, float]:
        """Train, from the last whole checkpoint if this run was interrupted, and save the model."""
        identity = {
            "model": self.settings.model.model_name_or_path,
            "options": json.dumps(self.settings.options, sort_keys=True),
            "preprocessing": settings_hash(self.model.processor),
            "data": examples_hash(self.splits.train),
            "weights of the files": hashlib.sha256(json.dumps(self.splits.times).encode()).hexdigest(),
            "number of questions": len(self.trainer.train_dataset),
            "pre-training": [self.settings.data.pretrain_questions, self.args.pretrain_learning_rate],
        }
        with self.args.main_process_first(local=False, desc="looking for checkpoints"):
            checkpoint = resuming.begin(self.args, identity)
        if checkpoint:
            logger.info(f"Resuming from {checkpoint}.")
        first = self._pretraining_rows
        # Trainer prints its log. Both stages train one adapter, so that the whole update has its rank.
        with redirect_stdout(sys.stderr), partly_frozen(self.model, self.args):
            if first is not None and not checkpoint:
                pretraining.pretrain(self.model, first, self.args, identity)
            metrics = self.trainer.train(resume_from_checkpoint=checkpoint).metrics
        self.trainer.save_model(_internal_call=True)
        self.trainer.save_state()
        metrics |= {"train_samples": len(self.trainer.train_dataset), "train_skipped": self._skipped}
        passes = ((self.trainer.train_dataset, self.trainer.state.epoch or 0), (first, 1))
        metrics["train_tokens"] = round(sum(count_tokens(rows) * times for rows, times in passes if rows is not None))
        self._results.write_json("train_results.json", metrics)
        return metrics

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
            write_report(page, examples, predictions, self.trainer.state.log_history)
        if self.trainer.is_world_process_zero():
            table = format_table(summarise(examples, predictions))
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
        logger.info(f"The results are in {self.folder}.")
        saved_in = self.args.output_dir if self.args.do_train else self.settings.model.model_name_or_path
        if self.args.push_to_hub and (commit := self.trainer.upload(saved_in, "End of training")):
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

    def _training_rows(self) -> tuple[Dataset, int]:
        """The rows of one epoch, and the number of questions that are skipped for having no derivation."""
        data, examples, rows = self.settings.data, self.splits.train, self.splits.train_rows
        if rows is None:
            rows = self._derive(examples)
        times = list(self.splits.times)
        if data.wrong_passage_share:
            if not any(head.DECLINES for head in self.model.heads.values()):
                raise InputError("--wrong_passage_share needs no_answer among --heads.")
            if wrong := with_wrong_passages(examples, data.wrong_passage_share, self.args.seed):
                rows = concatenate_datasets([rows, self._derive(wrong)])
                times += [1] * len(wrong)
        kept = learnable(rows)
        skipped = len(rows) - len(kept)
        if max(times) > 1:
            repeats = np.asarray(times)[column(rows, "learnable")]
            kept = kept.select(np.repeat(np.arange(len(kept)), repeats), keep_in_memory=True)
        if data.mix_questions:
            mixed = self._generate(data.mix_questions, self.args.seed + 2)
            kept = concatenate_datasets([kept, learnable(mixed)])
        return kept, skipped

    def _generate(self, count: int, seed: int) -> Dataset:
        logger.info(f"Generating {count:,} questions, over invented and training passages.")
        return self._derive(generate_beside(self.splits.train, count, seed, self.model.config))

    def _derive(self, examples: Sequence[Example]) -> Dataset:
        """The main process does the work, and the others find it in the cache."""
        processes, use_cache = self.settings.data.preprocessing_num_workers, self.settings.use_cache
        with self.args.main_process_first(local=False, desc="preprocessing"):
            return derive(examples, self.model.processor, num_proc=processes, use_cache=use_cache)
