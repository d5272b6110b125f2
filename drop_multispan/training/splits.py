"""The questions of a run, from files, a Hub dataset, a preprocessed folder or the generator."""

import json
import logging
from dataclasses import dataclass, field
from pathlib import Path

from datasets import Dataset

from ..data.answer_cleaning.cleaning import clean_answers
from ..data.answer_cleaning.entities import EntityFinder
from ..data.answer_cleaning.rules import load_rules
from ..data.example import Example
from ..data.files.atomic import write_text
from ..data.preprocessing.stored import load_preprocessed
from ..data.reading.questions import hold_out, read_examples, read_hub_dataset
from ..generator import generate
from ..generator.mixture import generate_beside, kinds_for
from ..model.config.errors import InputError
from ..model.processing_drop import DropProcessor
from .arguments import Settings

logger = logging.getLogger(__name__)

GENERATED_FOR_EVALUATION = 600


@dataclass
class Splits:
    """`train_rows` are the training questions' rows, where they come ready. `generated` says that all is generated."""

    train: list[Example] = field(default_factory=list)
    validation: list[Example] = field(default_factory=list)
    test: list[Example] = field(default_factory=list)
    train_rows: Dataset | None = None
    generated: bool = False


def read_splits(settings: Settings, processor: DropProcessor) -> Splits:
    """Read all that the run will need, so that a bad file is found before training."""
    data, args, splits = settings.data, settings.training, Splits()
    sources = data.dataset_name, data.train_file, data.validation_file, data.test_file, data.preprocessed_dir
    splits.generated = not any(sources)

    def read(file: str | None, split: str, labelled: bool = True) -> list[Example]:
        if file:
            return read_examples(file, settings.reading, labelled=labelled)
        if data.dataset_name:
            name, config = data.dataset_name, data.dataset_config_name
            return read_hub_dataset(name, config, split, settings.reading, labelled=labelled)
        if splits.generated and split == "train":
            # They come kind by kind, so the first few of many would be all alike.
            count = min(data.generated_questions, data.max_train_samples or data.generated_questions)
            return generate_beside([], count, args.seed, processor.config)
        if splits.generated and split == "validation":
            return generate(GENERATED_FOR_EVALUATION, split="evaluation", kinds=kinds_for(processor.config))
        raise InputError(f"This run needs {split} questions: give --{split}_file or --dataset_name.")

    if args.do_train or data.validation_share:
        if data.preprocessed_dir:
            splits.train, splits.train_rows = load_preprocessed(Path(data.preprocessed_dir), processor)
        else:
            splits.train = read(data.train_file, "train")
    everything = splits.train
    if data.validation_share:
        splits.train, splits.validation = hold_out(everything, data.validation_share, args.data_seed or 0)
    elif args.do_eval:
        splits.validation = read(data.validation_file, "validation")
    if args.do_predict:
        splits.test = read(data.test_file, "test", labelled=False)[: data.max_predict_samples]
    splits.train, splits.validation = splits.train[: data.max_train_samples], splits.validation[: data.max_eval_samples]
    if splits.train_rows is not None:
        kept = {example.id for example in splits.train}
        places = [index for index, example in enumerate(everything) if example.id in kept]
        splits.train_rows = splits.train_rows.select(places, keep_in_memory=True)
    if data.ner_cleaning and args.do_train:
        _clean_answers(splits, settings)
    return splits


def _clean_answers(splits: Splits, settings: Settings) -> None:
    data, args = settings.data, settings.training
    rules, use_cache = load_rules(data.ner_rules), not (data.overwrite_cache and args.process_index == 0)
    with args.main_process_first(local=False, desc="cleaning answers"):
        splits.train, changes = clean_answers(splits.train, rules, EntityFinder(data.ner_model, args.device, use_cache))
    if changes:
        splits.train_rows = None  # ready rows hold the derivations of the old answers
    record = Path(args.output_dir) / "cleaned_answers.jsonl"
    if args.should_save:
        write_text(record, "".join(json.dumps(change, ensure_ascii=False) + "\n" for change in changes))
    logger.info(f"NER cleaning changed {len(changes):,} training answers; {record} lists them.")
