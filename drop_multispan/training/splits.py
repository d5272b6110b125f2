"""The questions of a run, from files, a Hub dataset, a preprocessed folder or the generator."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from datasets import Dataset

from ..data.answer_cleaning import clean_answers
from ..data.answer_cleaning.entities import EntityFinder
from ..data.answer_cleaning.rules import load_rules
from ..data.example import Example
from ..data.preprocessing.stored import load_preprocessed
from ..data.reading.questions import hold_out, read_examples, read_hub_dataset
from ..files.atomic import write_text
from ..generator import generate
from ..generator.mixture import generate_beside, kinds_for, parse_domains
from ..model.config.errors import InputError
from ..model.processing_drop import DropProcessor
from .arguments import Settings
from .sources import short_names, times_seen, with_unique_ids

logger = logging.getLogger(__name__)

GENERATED_FOR_EVALUATION = 600
CHECKED_AT_ONCE = 64


@dataclass
class Part:
    """The questions from one source, with their own ids. `path` is empty for a Hub dataset and for the generator."""

    path: str
    examples: list[Example]
    weight: float = 1.0


@dataclass
class Splits:
    """`train` and `validation` hold each question once, in the order of their parts and with unique ids.

    `times` says how often each training question is seen in an epoch, and `train_rows` are their rows where those
    come ready. `generated` says that all is generated.
    """

    train: list[Example] = field(default_factory=list)
    validation: list[Example] = field(default_factory=list)
    test: list[Example] = field(default_factory=list)
    train_rows: Dataset | None = None
    generated: bool = False
    times: list[int] = field(default_factory=list)
    train_parts: list[Part] = field(default_factory=list)
    validation_parts: list[Part] = field(default_factory=list)

    @property
    def validation_sets(self) -> dict[str, Part]:
        """The validation parts under the names that their results have, if there are several."""
        if len(self.validation_parts) < 2:
            return {}
        names = short_names([part.path for part in self.validation_parts])
        return dict(zip(names, self.validation_parts, strict=True))


def read_splits(settings: Settings, processor: DropProcessor) -> Splits:
    """Read all that the run will need, so that a bad file is found before training."""
    data, args = settings.data, settings.training
    reader = _Reader(settings, processor)
    splits = Splits(generated=reader.generated)
    stored: list[Example] = []
    if args.do_train or data.validation_share:
        if data.preprocessed_dir:
            stored, splits.train_rows = load_preprocessed(Path(data.preprocessed_dir), processor)
            splits.train_parts = [Part(data.preprocessed_dir, stored)]
        else:
            splits.train_parts = reader.training()
    if data.validation_share:
        splits.validation_parts = _hold_out(splits.train_parts, data.validation_share, args.data_seed or 0)
    elif args.do_eval:
        splits.validation_parts = reader.validation()
    if args.do_predict:
        splits.test = reader.test()[: data.max_predict_samples]

    for part in splits.validation_parts:
        part.examples = part.examples[: data.max_eval_samples]
    for part in splits.train_parts:
        offered = part.examples[: data.max_train_samples]
        times = times_seen(len(offered), part.weight, args.seed)
        part.examples = [example for example, count in zip(offered, times, strict=True) if count]
        splits.times += [count for count in times if count]
    splits.train, splits.validation = _joined(splits.train_parts), _joined(splits.validation_parts)
    check_readable([*splits.validation_parts, Part(data.test_file or "", splits.test)], processor)

    if splits.train_rows is not None:
        kept = {example.id for example in splits.train}
        places = [index for index, example in enumerate(stored) if example.id in kept]
        splits.train_rows = splits.train_rows.select(places, keep_in_memory=True)
    if data.ner_cleaning and args.do_train:
        _clean_answers(splits, settings)
    return splits


def check_readable(parts: Sequence[Part], processor: DropProcessor) -> None:
    """Name the first question in which the tokenizer finds no text, as in a passage of only invisible characters."""
    for part in parts:
        for start in range(0, len(part.examples), CHECKED_AT_ONCE):
            examples = part.examples[start : start + CHECKED_AT_ONCE]
            if not _objection(examples, processor):
                continue
            for example in examples:
                if objection := _objection([example], processor):
                    raise InputError(f"{part.path or 'The dataset'}, the row with id {example.id}: {objection}")


def _objection(examples: Sequence[Example], processor: DropProcessor) -> str | None:
    try:
        processor.pairs([example.question for example in examples], [example.passage for example in examples])
    except InputError as error:
        return str(error)
    return None


class _Reader:
    """Reads a split from its files; failing that from the Hub dataset; and with no data at all, generates it."""

    def __init__(self, settings: Settings, processor: DropProcessor) -> None:
        self.settings, self.data, self.config = settings, settings.data, processor.config
        self.generated = self.data.is_generated
        self.domains = parse_domains(self.data.domains)

    def training(self) -> list[Part]:
        data = self.data
        if sources := data.train_sources:
            return [Part(source.path, self._file(source.path), source.weight) for source in sources]
        if not self.generated:
            return [Part("", self._dataset("train"))]
        # They come kind by kind, so the first few of many would be all alike.
        count = min(data.generated_questions, data.max_train_samples or data.generated_questions)
        return [Part("", generate_beside([], count, self.settings.training.seed, self.config, self.domains))]

    def validation(self) -> list[Part]:
        if paths := self.data.validation_file:
            return [Part(path, self._file(path)) for path in paths]
        if not self.generated:
            return [Part("", self._dataset("validation"))]
        kinds = kinds_for(self.config)
        return [Part("", generate(GENERATED_FOR_EVALUATION, split="evaluation", kinds=kinds, domains=self.domains))]

    def test(self) -> list[Example]:
        if self.data.test_file:
            return self._file(self.data.test_file, labelled=False)
        return self._dataset("test", labelled=False)

    def _file(self, path: str, labelled: bool = True) -> list[Example]:
        return read_examples(path, self.settings.reading, labelled=labelled)

    def _dataset(self, split: str, labelled: bool = True) -> list[Example]:
        name, config = self.data.dataset_name, self.data.dataset_config_name
        if not name:
            raise InputError(f"This run needs {split} questions: give --{split}_file or --dataset_name.")
        return read_hub_dataset(name, config, split, self.settings.reading, labelled=labelled)


def _hold_out(parts: list[Part], share: float, seed: int) -> list[Part]:
    """Take a share out of each part. A passage that is held out of one is trained on in none."""
    held_out = []
    for part in parts:
        try:
            part.examples, held = hold_out(part.examples, share, seed)
        except InputError as error:
            raise InputError(f"{part.path}: {error}" if part.path else str(error)) from error
        held_out.append(Part(part.path, held))
    passages = {example.passage for part in held_out for example in part.examples}
    for part in parts:
        part.examples = [example for example in part.examples if example.passage not in passages]
    return held_out


def _joined(parts: list[Part]) -> list[Example]:
    return with_unique_ids([example for part in parts for example in part.examples])


def _clean_answers(splits: Splits, settings: Settings) -> None:
    data, args = settings.data, settings.training
    rules = load_rules(data.ner_rules)
    with args.main_process_first(local=False, desc="cleaning answers"):
        finder = EntityFinder(data.ner_model, args.device, settings.use_cache)
        splits.train, changes = clean_answers(splits.train, rules, finder)
    if changes:
        splits.train_rows = None  # ready rows hold the derivations of the old answers
    record = Path(args.output_dir) / "cleaned_answers.jsonl"
    if args.should_save:
        write_text(record, "".join(json.dumps(change, ensure_ascii=False) + "\n" for change in changes))
    logger.info(f"NER cleaning changed {len(changes):,} training answers; {record} lists them.")
