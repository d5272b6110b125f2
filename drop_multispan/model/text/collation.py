"""From rows of flat lists to a batch: nested dictionaries of tensors whose first dimension is the question."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..config.configuration_drop import DropConfig
from .tokenizing import PairTokenizer
from .windows import place_windows

LENGTH_STEP = 8  # tensor cores want multiples of 8, and oneDNN compiles and keeps kernels for each new shape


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
    room = config.max_seq_length - tokenizer.specials
    placed = [place_windows(n - q, room - q, config.doc_stride) for n, q in zip(lengths, questions, strict=True)]
    length = tokenizer.specials + max(
        q + window.stop - window.start for q, windows in zip(questions, placed, strict=True) for window in windows
    )
    length = min(length + -length % LENGTH_STEP, config.max_seq_length)
    shape = (len(rows), max(map(len, placed)), length)
    input_ids, mask, types = np.full(shape, tokenizer.pad_id), np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    places = np.zeros((len(rows), max(lengths)), np.int64)
    sources = np.full(shape, -1) if config.hints else None  # the token that each position of each window holds
    for b, (row, q, windows) in enumerate(zip(rows, questions, placed, strict=True)):
        ids = np.asarray(row["input_ids"])
        opening = np.concatenate([tokenizer.before, ids[:q], tokenizer.between])
        places[b, :q] = np.arange(q) + len(tokenizer.before)
        for w, (start, stop, own_start, own_stop) in enumerate(windows):
            window = np.concatenate([opening, ids[q + start : q + stop], tokenizer.after])
            input_ids[b, w, : len(window)] = window
            if sources is not None:
                sources[b, w, places[b, :q]] = np.arange(q)
                sources[b, w, len(opening) : len(opening) + stop - start] = np.arange(q + start, q + stop)
            mask[b, w, : len(window)] = 1
            types[b, w, len(opening) : len(window)] = tokenizer.passage_type
            places[b, q + own_start : q + own_stop] = np.arange(own_start, own_stop) + w * length + len(opening) - start
    columns, asked = np.arange(max(lengths)), np.array(questions)[:, None]
    arrays = {
        "input_ids": input_ids,
        "attention_mask": mask,
        "places": places,
        "question_mask": columns[: asked.max()] < asked,
        "passage_mask": (columns >= asked) & (columns < np.array(lengths)[:, None]),
    }
    if sources is not None:
        arrays["sources"] = sources
    if tokenizer.passage_type and getattr(config.encoder_config, "type_vocab_size", 0) > tokenizer.passage_type:
        arrays["token_type_ids"] = types
    return {name: torch.from_numpy(array) for name, array in arrays.items()}
