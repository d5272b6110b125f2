"""A whole run, step by step: train, evaluate, predict, and write the results."""

import json
import logging
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from datasets import Dataset, concatenate_datasets
from transformers import set_seed

from ..data.example import Example
from ..data.files.atomic import write_text
from ..data.preprocessing.deriving import count_tokens, derive, examples_hash, learnable, settings_hash
from ..evaluation.report import write_report
from ..evaluation.scores import format_table, summarise
from ..generator import with_wrong_passages
from ..generator.mixture import generate_beside
from ..model.config.errors import InputError
from . import pretraining, resuming
from .arguments import Settings
from .card_facts import describe_data
from .models import is_trained, open_model
from .publishing import check_access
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
        self.training_notes: list[str] = []  # more lines for the card's "Trained on"
        set_seed(self.args.seed)
        self.model = open_model(settings.model, settings.options)
        if not self.args.do_train and not is_trained(settings.model):
            logger.warning(f"{settings.model.model_name_or_path} is a bare encoder, and its heads are not trained.")
        self.splits = read_splits(settings, self.model.processor)
        self._pretraining_rows = None
        if self.args.do_train and settings.data.pretrain_questions:
            generated = self._generate(settings.data.pretrain_questions, self.args.seed + 1, "First, one pass over")
            self._pretraining_rows = learnable(generated)
        rows = self._training_rows() if self.args.do_train else None
        self.trainer = DropTrainer(self.model, self.args, rows, self.splits.validation or None)
        if self.args.do_train:
            self.trainer.provenance = describe_data(settings, self.splits, self.training_notes)

    def train(self) -> dict[str, float]:
        """Train, from the last whole checkpoint if this run was interrupted, and save the model."""
        identity = {
            "model": self.settings.model.model_name_or_path,
            "options": json.dumps(self.settings.options, sort_keys=True),
            "preprocessing": settings_hash(self.model.processor),
            "data": examples_hash(self.splits.train),
            "number of questions": len(self.trainer.train_dataset),
            "pre-training": [self.settings.data.pretrain_questions, self.args.pretrain_learning_rate],
        }
        with self.args.main_process_first(local=False, desc="looking for checkpoints"):
            checkpoint = resuming.begin(self.args, identity)
        if checkpoint:
            logger.info(f"Resuming from {checkpoint}.")
        first = self._pretraining_rows
        with redirect_stdout(sys.stderr):  # Trainer prints its log
            if first is not None and not checkpoint:
                pretraining.pretrain(self.model, first, self.args, identity)
            metrics = self.trainer.train(resume_from_checkpoint=checkpoint).metrics
        self.trainer.save_model(_internal_call=True)
        self.trainer.save_state()
        metrics |= {"train_samples": len(self.trainer.train_dataset), "train_skipped": self._skipped}
        passes = ((self.trainer.train_dataset, self.trainer.state.epoch or 0), (first, 1))
        metrics["train_tokens"] = round(sum(count_tokens(rows) * times for rows, times in passes if rows is not None))
        self._write("train_results.json", metrics)
        return metrics

    def evaluate(self) -> dict[str, float]:
        """Score the validation questions, print the table, and write the answers and the report."""
        with redirect_stdout(sys.stderr):
            metrics = self.trainer.evaluate()
        examples, predictions = self.trainer.evaluated
        self._write("eval_results.json", metrics)
        self._write_answers("eval_predictions.jsonl", predictions)
        if self.args.should_save:
            write_report(self.folder / "report.html", examples, predictions, self.trainer.state.log_history)
        if self.trainer.is_world_process_zero():
            print(format_table(summarise(examples, predictions)))
            if self.splits.generated:
                print(f"\n{GENERATED_NOTE}")
        return metrics

    def predict(self) -> dict[str, Any]:
        """Answer the test questions. Theirs replace the validation answers in predictions.json."""
        predictions = self.trainer.predict(self.splits.test).predictions
        self._write_answers("test_predictions.jsonl", predictions)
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

    def _training_rows(self) -> Dataset:
        data, examples, rows = self.settings.data, self.splits.train, self.splits.train_rows
        if rows is None:
            rows = self._derive(examples)
        if data.wrong_passage_share:
            if not any(head.DECLINES for head in self.model.heads.values()):
                raise InputError("--wrong_passage_share needs no_answer among --heads.")
            wrong = with_wrong_passages(examples, data.wrong_passage_share, self.args.seed)
            rows = concatenate_datasets([rows, self._derive(wrong)]) if wrong else rows
        kept = learnable(rows)
        self._skipped = len(rows) - len(kept)
        if not data.mix_questions:
            return kept
        mixed = self._generate(data.mix_questions, self.args.seed + 2, "In each epoch, also")
        return concatenate_datasets([kept, learnable(mixed)])

    def _generate(self, count: int, seed: int, use: str) -> Dataset:
        self.training_notes.append(f"{use} {count:,} generated questions, over invented and training passages")
        logger.info(f"{self.training_notes[-1]}.")
        return self._derive(generate_beside(self.splits.train, count, seed, self.model.config))

    def _derive(self, examples: Sequence[Example]) -> Dataset:
        """The main process does the work, and the others find it in the cache."""
        data = self.settings.data
        use_cache = not (data.overwrite_cache and self.args.process_index == 0)
        with self.args.main_process_first(local=False, desc="preprocessing"):
            return derive(examples, self.model.processor, num_proc=data.preprocessing_num_workers, use_cache=use_cache)

    def _write_answers(self, name: str, predictions: Mapping[str, Any]) -> None:
        """predictions.json is DROP's leaderboard format; the other file has each answer's evidence."""
        short = {key: item["answers"] if item["answers"][1:] else item["answer"] for key, item in predictions.items()}
        self._write("predictions.json", short)
        if self.args.should_save:
            lines = (json.dumps({"id": key, **item}) + "\n" for key, item in predictions.items())
            write_text(self.folder / name, "".join(lines), self._inputs)

    def _write(self, name: str, content: Mapping[str, Any]) -> None:
        if self.args.should_save:
            write_text(self.folder / name, json.dumps(content, indent=2) + "\n", self._inputs)

    @property
    def _inputs(self) -> list[str]:
        data = self.settings.data
        return [file for file in (data.train_file, data.validation_file, data.test_file) if file]
