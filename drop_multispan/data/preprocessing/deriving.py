"""From examples to the rows that training takes, through `datasets.map`."""

import hashlib
import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias, cast

import datasets
import numpy as np
import pyarrow as pa
from datasets import Dataset, Features, List, Value
from pandas import DataFrame

from ...files.atomic import PathLike
from ...files.sources import Source
from ...model import processing_drop
from ...model.answering import by_passage, chunks
from ...model.config.configuration_drop import OPTIONS
from ...model.config.errors import InputError
from ...model.processing_drop import DropProcessor
from ..example import Example
from ..reading.questions import read_examples

logger = logging.getLogger(__name__)

Questions: TypeAlias = PathLike | Dataset | DataFrame | Iterable[Mapping[str, Any]] | Sequence[Example]

# Of `model/`. An edit elsewhere keeps the cache, and lets an interrupted run resume.
_FOLDERS_THAT_MAKE_ROWS = ("numbers", "tables", "text", "english", "hints", "tagging", "calculation", "query", "heads")


def preprocess(source: Questions, processor: DropProcessor, *, num_proc: int | None = None) -> Dataset:
    """The questions that some head can learn, for any `Trainer` with `data_collator=processor.collate`.

    `source` is a list of `Example`, or anything that `read_examples` takes.

    >>> rows = preprocess([Example("q1", "Who won?", "The Owls won.", [["Owls"]])], model.processor)
    >>> list(rows["id"])
    ['q1']
    """
    return learnable(derive(as_examples(source), processor, num_proc=num_proc))


def as_examples(source: Questions, *, labelled: bool = True) -> Sequence[Example]:
    if isinstance(source, list | tuple) and all(isinstance(item, Example) for item in source):
        return source
    return read_examples(cast(Source, source), labelled=labelled)


def derive(
    examples: Sequence[Example], processor: DropProcessor, *, num_proc: int | None = None, use_cache: bool = True
) -> Dataset:
    """One row for each example, learnable or not. The result is cached under a hash of all that shapes it."""
    if not examples:
        raise InputError("There are no questions to preprocess.")
    fingerprint = hashlib.sha256((settings_hash(processor) + examples_hash(examples)).encode()).hexdigest()[:32]
    folder = Path(datasets.config.HF_DATASETS_CACHE) / "drop_multispan"
    folder.mkdir(parents=True, exist_ok=True)
    features = Features(
        id=Value("string"),
        length=Value("int32"),
        learnable=Value("bool"),
        caps=List(Value("string")),
        **_features(processor.row_types),
    )
    # The table holds only indices: with the text, it would repeat each passage for each of its questions.
    order = by_passage([example.passage for example in examples])
    rows = Dataset(pa.table({"index": order}), fingerprint=fingerprint).map(
        _table,
        input_columns="index",
        fn_kwargs={"examples": examples, "processor": processor, "schema": features.arrow_schema},
        batched=True,
        batch_size=512,
        remove_columns="index",
        features=features,
        num_proc=num_proc if num_proc and num_proc > 1 else None,
        cache_file_name=str(folder / f"{fingerprint}.arrow") if datasets.is_caching_enabled() else None,
        load_from_cache_file=None if use_cache else False,
        new_fingerprint=fingerprint,
        desc="Finding derivations",
    )
    return rows if order == sorted(order) else rows.select(np.argsort(order), keep_in_memory=True)


def learnable(rows: Dataset) -> Dataset:
    """The rows that have a derivation. The others, and the caps that were hit, are counted in the log."""
    kept = np.flatnonzero(column(rows, "learnable"))
    if not len(kept):
        raise InputError(
            f"None of the {len(rows):,} training questions has an answer that a head can derive. "
            "`drop-multispan preprocess` gives the reason for each."
        )
    logger.info(f"Training on {len(kept):,} questions; {len(rows) - len(kept):,} have no derivation and are skipped.")
    for cap, count in caps_hit(rows).items():
        logger.warning(f"{count:,} questions reached the cap on {cap}.")
    return rows.select(kept, keep_in_memory=True)


def column(rows: Dataset, name: str) -> list[Any]:
    """A whole column at once, which is many times faster than iterating over `rows[name]`."""
    return rows.select_columns([name]).with_format("arrow")[:][name].to_pylist()


def count_tokens(rows: Dataset) -> int:
    """The tokens of the rows' questions and passages."""
    batches = rows.select_columns(["input_ids"]).with_format("arrow").iter(batch_size=4096)
    return sum(len(chunk.flatten()) for batch in batches for chunk in batch["input_ids"].chunks)


def caps_hit(rows: Dataset) -> dict[str, int]:
    caps = list(chain.from_iterable(column(rows, "caps")))
    return {cap: caps.count(cap) for cap in sorted(set(caps))}


def settings_hash(processor: DropProcessor) -> str:
    """It changes with the tokenizer, the options, or the code that builds rows."""
    own = processor.pair_tokenizer  # the copy that makes the rows, whatever has since been done to the original
    tokenizer = [own.backend.to_str(), sorted(own.special_ids)]
    options = {
        name: getattr(processor.config, name) for name, option in OPTIONS.items() if option.metadata["shapes_rows"]
    }
    options["standard_numbers"] = [float(number) for number in options["standard_numbers"]]
    return hashlib.sha256(json.dumps([tokenizer, options, _code_hash()], sort_keys=True).encode()).hexdigest()


def examples_hash(examples: Iterable[Example]) -> str:
    digest, last = hashlib.sha256(), None
    for example in examples:
        passage = example.passage
        digest.update(json.dumps([example.id, example.question, passage != last and passage, example.label]).encode())
        last = passage
    return digest.hexdigest()


@cache
def _code_hash() -> str:
    entry = Path(processing_drop.__file__)
    files = [Path(__file__), entry]
    for folder in _FOLDERS_THAT_MAKE_ROWS:
        files += sorted((entry.parent / folder).rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _features(types: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _features(kind) if isinstance(kind, Mapping) else List(Value(kind)) for name, kind in types.items()}


def _table(indices: list[int], examples: Sequence[Example], processor: DropProcessor, schema: pa.Schema) -> pa.Table:
    batch = [examples[index] for index in indices]
    parts = chunks([example.passage for example in batch], range(len(batch)))
    return pa.concat_tables(_rows([batch[at] for at in part], processor, schema) for part in parts)


def _rows(examples: Sequence[Example], processor: DropProcessor, schema: pa.Schema) -> pa.Table:
    pairs = processor.pairs([example.question for example in examples], [example.passage for example in examples])
    rows, lengths = [], []
    for pair, example in zip(pairs, examples, strict=True):
        rows.append(processor.training_row(pair, example.label))
        pair.memo.clear()  # it refers back to the pair, so only the slow collector of cycles would free it
        windows, size = processor.encoded_size(pair)
        # Batches are padded to their longest window, so that is what they are grouped by.
        lengths.append(size if windows <= processor.config.max_train_windows else processor.config.max_seq_length)
    columns = {
        "id": [example.id for example in examples],
        "length": lengths,
        "learnable": [any(row["labels"]["derivable"]) for row in rows],
        "caps": [sorted(pair.caps) for pair in pairs],
        **_arrow(rows, processor.row_types),
    }
    return pa.Table.from_pydict(columns, schema)


def _arrow(rows: Sequence[Mapping[str, Any]], types: Mapping[str, Any]) -> dict[str, pa.Array]:
    """Whole columns built here are several times faster than `datasets`' conversion of nested rows."""
    columns = {}
    for name, kind in types.items():
        lists = [row[name] for row in rows]
        if isinstance(kind, Mapping):
            inner = _arrow(lists, kind)
            columns[name] = pa.StructArray.from_arrays(list(inner.values()), list(inner))
        else:
            columns[name] = pa.array(lists, pa.list_(pa.type_for_alias(kind)))
    return columns
