"""Tokenizing questions and passages apart, so that a passage is tokenized once for all its questions."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from ..config.configuration_drop import DropConfig
from ..config.errors import InputError
from .cleaning import OFFSET, Cleaned
from .tokenized_text import Text


class PairTokenizer:
    """A fast tokenizer, and the special tokens that it puts before, between and after a question and a passage."""

    def __init__(self, tokenizer: Any) -> None:
        if not getattr(tokenizer, "is_fast", False):
            raise InputError(
                f"{type(tokenizer).__name__} is not a fast tokenizer. Answers are located by token offsets, "
                "so choose an encoder that has a tokenizer.json."
            )
        # A copy, because a saved tokenizer may truncate and pad, and the user's must stay as it is.
        self.backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self.backend.no_truncation()
        self.backend.no_padding()
        self.backend.encode_special_tokens = True
        self.pad_id = tokenizer.pad_token_id or 0
        self.special_ids = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}

        sample = self.backend.encode("a", "b")
        question, passage = ([i for i, part in enumerate(sample.sequence_ids) if part == n] for n in (0, 1))
        parts = (slice(question[0]), slice(question[-1] + 1, passage[0]), slice(passage[-1] + 1, None))
        self.before, self.between, self.after = (sample.ids[part] for part in parts)
        self.specials = len(self.before) + len(self.between) + len(self.after)
        self.passage_type = sample.type_ids[passage[0]] if "token_type_ids" in tokenizer.model_input_names else 0

    def __call__(self, cleaned: Sequence[Cleaned], config: DropConfig) -> list[Text]:
        if not self.backend.encode_special_tokens:  # pickling loses it, and setting it fails while a thread encodes
            self.backend.encode_special_tokens = True  # "[SEP]" in a passage is text
        encodings = self.backend.encode_batch([text.string for text in cleaned], add_special_tokens=False)
        texts = []
        for text, encoding in zip(cleaned, encodings, strict=True):
            ids, offsets = encoding.ids, encoding.offsets
            if not self.special_ids.isdisjoint(ids):
                ids, offsets = self._spell_out(text.string, ids, offsets)
            edges = np.fromiter(chain.from_iterable(offsets), OFFSET, 2 * len(ids))
            starts, ends = np.maximum.accumulate(edges[::2]), np.maximum.accumulate(edges[1::2])
            texts.append(Text(text, np.array(ids, np.int32), starts, ends, config))
        return texts

    def _spell_out(
        self, string: str, ids: list[int], offsets: list[tuple[int, int]]
    ) -> tuple[list[int], list[tuple[int, int]]]:
        """A SentencePiece vocabulary holds "</s>" as an ordinary piece too, so such text is read letter by letter."""
        tokens = []
        for token, (start, end) in zip(ids, offsets, strict=True):
            if token not in self.special_ids:
                tokens.append((token, (start, end)))
                continue
            for at in range(start, end):
                pieces = self.backend.encode(string[at], add_special_tokens=False).ids
                tokens += [(piece, (at, at + 1)) for piece in pieces[-1:]]
        return [token for token, _ in tokens], [span for _, span in tokens]
