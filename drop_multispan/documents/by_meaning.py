"""Giving chunks and questions vectors that are close where their meanings are, by a small model from the Hub."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence
from transformers import BertConfig, BertModel

from ..model.config.library_versions import cpu_capabilities
from ..model.network.kernels import faster_layers
from ..ready.base_encoder import BaseEncoder
from .once import once
from .terms import words_of


class SearchModel(BaseEncoder):
    NEEDED_AS = "Unless by_meaning is false, searching documents needs the model"
    PINNED_AS = "the search was made for"


EMBEDDER = SearchModel(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    {
        "config.json": "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    },
)
WIDTH = 384  # of a vector
CHUNK_TOKENS, QUESTION_TOKENS = 48, 128
_BATCH_TOKENS = 1024  # with the padding


def embed_chunks(texts: Sequence[str], on_progress: Callable[[int], object]) -> np.ndarray:
    """Only each text's first distinct words are embedded, without its figures. That is about three times as fast."""
    shortened = [" ".join(dict.fromkeys(filter(str.isalpha, words_of(text)))) for text in texts]
    return _embedder().embed(shortened, CHUNK_TOKENS, on_progress).astype(np.float16)


def embed_questions(questions: Sequence[str]) -> np.ndarray:
    return _embedder().embed(questions, QUESTION_TOKENS, lambda count: None)


class _Embedder:
    """It runs on the CPU, wherever the model that answers is."""

    def __init__(self) -> None:
        folder = EMBEDDER.fetch({})
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(QUESTION_TOKENS)
        self._tokenizer.no_padding()
        with torch.random.fork_rng(devices=[]), torch.device("cpu"):
            self._model = BertModel(BertConfig.from_json_file(folder / "config.json")).eval()
        weights = load_file(folder / "model.safetensors")
        self._model.load_state_dict({name: weights[name] for name in self._model.state_dict()})
        self._kernels = ExitStack()  # never closed: no one else has this model
        self._kernels.enter_context(faster_layers(self._model))

    def embed(self, texts: Sequence[str], max_tokens: int, on_progress: Callable[[int], object]) -> np.ndarray:
        """A vector of length 1 for each text. Texts of like length share a batch."""
        tokens = [self._tokens(text, max_tokens) for text in texts]
        left = sorted(range(len(texts)), key=lambda number: -len(tokens[number]))
        vectors = np.zeros((len(texts), WIDTH), np.float32)
        while left:
            size = _BATCH_TOKENS // len(tokens[left[0]])
            batch, left = left[:size], left[size:]
            vectors[batch] = self._vectors(pad_sequence([tokens[number] for number in batch], batch_first=True))
            on_progress(len(batch))
        return vectors

    def _tokens(self, text: str, most: int) -> torch.Tensor:
        *opening, closing = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
        return torch.tensor([*opening[: most - 1], closing], device="cpu")

    def _vectors(self, padded: torch.Tensor) -> np.ndarray:
        mask, in_bfloat16 = padded != 0, bool(cpu_capabilities().get("avx512_bf16"))
        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16, enabled=in_bfloat16):
            states = self._model(input_ids=padded, attention_mask=mask).last_hidden_state
        return normalize((states.float() * mask[..., None]).sum(1)).numpy()


@once
def _embedder() -> _Embedder:
    return _Embedder()
