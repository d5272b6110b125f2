"""From rows of flat lists to a batch: nested dictionaries of tensors whose first dimension is the question."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..config.configuration_drop import DropConfig
from .tokenized_text import TableTokens
from .tokenizing import PairTokenizer
from .windows import Window, place_windows

LENGTH_STEP = 8  # tensor cores want multiples of 8, and oneDNN compiles and keeps kernels for each new shape


class Part(IntEnum):
    """What a position of a window holds. The special tokens after the passage count as its own."""

    OPENING = 0  # a special token before the passage
    QUESTION = 1
    PASSAGE = 2


def passage_room(question: int, tokenizer: PairTokenizer, config: DropConfig) -> int:
    """The passage's tokens in a window. Shared layers read it alone, and so its windows suit every question."""
    return config.max_seq_length - tokenizer.specials - (0 if config.shared_layers else question)


def pad_lists(rows: Sequence[Mapping[str, Any]], types: Mapping[str, Any]) -> dict[str, Any]:
    """Pad integers with -1 and floats with 0, to at least one column. `types` nests as the rows do."""
    batch: dict[str, Any] = {}
    for name, kind in types.items():
        lists = [row[name] for row in rows]
        if isinstance(kind, Mapping):
            batch[name] = pad_lists(lists, kind)
            continue
        shape = (len(lists), max(1, *map(len, lists)))
        padded: Any = np.zeros(shape, np.float32) if kind == "float32" else np.full(shape, -1, np.int64)
        for row, values in zip(padded, lists, strict=True):
            row[: len(values)] = values
        batch[name] = torch.from_numpy(padded)
    return batch


def lay_out(rows: Sequence[Mapping[str, Any]], tokenizer: PairTokenizer, config: DropConfig) -> dict[str, Tensor]:
    """The windows of each question, [B, W, L], and the way back from them to its tokens, [B, T]."""
    questions = [int(row["features"]["question_length"][0]) for row in rows]
    lengths = [len(row["input_ids"]) for row in rows]
    placed = [_windows_of(row, question, tokenizer, config) for row, question in zip(rows, questions, strict=True)]
    length = tokenizer.specials + max(
        question + window.size for question, windows in zip(questions, placed, strict=True) for window in windows
    )
    length = min(length + -length % LENGTH_STEP, max(config.max_seq_length, length))
    shape = (len(rows), max(map(len, placed)), length)
    input_ids, mask, types = np.full(shape, tokenizer.pad_id), np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    places = np.zeros((len(rows), max(lengths)), np.int64)
    sources = np.full(shape, -1)  # the token that each position of each window holds
    for b, (row, question, windows) in enumerate(zip(rows, questions, placed, strict=True)):
        ids = np.asarray(row["input_ids"])
        opening = np.concatenate([tokenizer.before, ids[:question], tokenizer.between])
        places[b, :question] = np.arange(question) + len(tokenizer.before)
        for w, window in enumerate(windows):
            read = question + np.concatenate([np.array(window.header, int), np.arange(window.start, window.stop)])
            whole = np.concatenate([opening, ids[read], tokenizer.after])
            input_ids[b, w, : len(whole)] = whole
            mask[b, w, : len(whole)] = 1
            types[b, w, len(opening) : len(whole)] = tokenizer.passage_type
            sources[b, w, places[b, :question]] = np.arange(question)
            sources[b, w, len(opening) : len(opening) + len(read)] = read
            own = np.arange(window.own_start, window.own_stop)
            places[b, question + own] = w * length + len(opening) + len(window.header) + own - window.start
    columns, asked = np.arange(max(lengths)), np.array(questions)[:, None]
    arrays = {
        "input_ids": input_ids,
        "attention_mask": mask,
        "places": places,
        "sources": sources,
        "question_mask": columns[: asked.max()] < asked,
        "passage_mask": (columns >= asked) & (columns < np.array(lengths)[:, None]),
    }
    if config.shared_layers:
        arrays["parts"] = _parts(shape, asked, tokenizer)
    if tokenizer.passage_type and getattr(config.encoder_config, "type_vocab_size", 0) > tokenizer.passage_type:
        arrays["token_type_ids"] = types
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def _parts(shape: tuple[int, int, int], asked: np.ndarray, tokenizer: PairTokenizer) -> np.ndarray:
    at = np.arange(shape[2]) - len(tokenizer.before)
    in_question, in_passage = (at >= 0) & (at < asked), at >= asked + len(tokenizer.between)
    parts = np.select([in_question, in_passage], [Part.QUESTION, Part.PASSAGE], Part.OPENING)
    return np.repeat(parts[:, None], shape[1], axis=1)


def _windows_of(row: Mapping[str, Any], question: int, tokenizer: PairTokenizer, config: DropConfig) -> list[Window]:
    flat = np.asarray(row.get("tables", ()), int)  # rows of format 1 have none
    tables = [TableTokens(*table) for table in flat.reshape(-1, len(TableTokens._fields)).tolist()]
    capacity = passage_room(question, tokenizer, config)
    return place_windows(len(row["input_ids"]) - question, capacity, config.doc_stride, tables)
