"""The rows that a run trains on: its own questions by their weights, and generated ones."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from datasets import Dataset, concatenate_datasets

from ..data.example import Example
from ..data.preprocessing.deriving import column, derive, learnable
from ..generator import with_wrong_passages
from ..generator.mixture import generate_beside, parse_domains
from ..model.config.errors import InputError
from ..model.modeling_drop import DropModel
from .arguments import Settings
from .replay import Replay
from .splits import Splits, check_readable

logger = logging.getLogger(__name__)

PRETRAINING_SEED = 1  # added to the run's, so that these are not the questions of another use of the generator


class TrainingRows(NamedTuple):
    """`main` is one epoch. `skipped` counts the run's own questions that have no derivation."""

    main: Dataset
    pretraining: Dataset | None
    skipped: int


def training_rows(settings: Settings, splits: Splits, model: DropModel) -> TrainingRows:
    data, seed = settings.data, settings.training.seed
    if data.wrong_passage_share and not any(head.DECLINES for head in model.heads.values()):
        raise InputError("--wrong_passage_share needs no_answer among --heads.")

    rows, times = _own_rows(settings, splits, model), list(splits.times)
    if data.wrong_passage_share and (wrong := with_wrong_passages(splits.train, data.wrong_passage_share, seed)):
        rows = concatenate_datasets([rows, _derive(wrong, settings, model)])
        times += [1] * len(wrong)
    main = learnable(rows)
    skipped = len(rows) - len(main)
    if max(times) > 1:
        repeats = np.asarray(times)[column(rows, "learnable")]
        main = main.select(np.repeat(np.arange(len(main)), repeats), keep_in_memory=True)
    domains = parse_domains(data.domains)
    if mixed := settings.questions_to_mix(len(splits.train)):
        replayed = Replay(mixed, settings.training.written_share).examples(splits.train, seed, model.config, domains)
        main = concatenate_datasets([main, learnable(_derive(replayed, settings, model))])
    if not data.pretrain_questions:
        return TrainingRows(main, None, skipped)
    logger.info(f"Generating {data.pretrain_questions:,} questions, over invented and training passages.")
    first = generate_beside(splits.train, data.pretrain_questions, seed + PRETRAINING_SEED, model.config, domains)
    return TrainingRows(main, learnable(_derive(first, settings, model)), skipped)


def _own_rows(settings: Settings, splits: Splits, model: DropModel) -> Dataset:
    if splits.train_rows is not None:
        return splits.train_rows
    try:
        return _derive(splits.train, settings, model)
    except InputError:
        check_readable(splits.train_parts, model.processor)  # it names the file and the question, if one is at fault
        raise


def _derive(examples: Sequence[Example], settings: Settings, model: DropModel) -> Dataset:
    """The main process does the work, and the others find it in the cache."""
    processes = settings.data.preprocessing_num_workers
    with settings.training.main_process_first(local=False, desc="preprocessing"):
        return derive(examples, model.processor, num_proc=processes, use_cache=settings.use_cache)
