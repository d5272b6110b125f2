"""Saving a tokenizer so that every version of transformers reads text alike.

A tokenizer of a family's own class is rebuilt on loading, by rules that change between versions. The generic class
takes tokenizer.json as it is.
"""

import json
from pathlib import Path
from typing import Any

from transformers import PreTrainedTokenizerBase

TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json")
_NAMED_TOKENS = ("bos_token", "eos_token", "unk_token", "sep_token", "pad_token", "cls_token", "mask_token")


def write_tokenizer(tokenizer: PreTrainedTokenizerBase, folder: Path, **more: Any) -> None:
    """`more` are further entries of tokenizer_config.json."""
    backend = tokenizer.backend_tokenizer.to_str(pretty=True)
    named = {name: str(token) for name in _NAMED_TOKENS if (token := tokenizer.special_tokens_map.get(name))}
    settings = {
        "tokenizer_class": "PreTrainedTokenizerFast",
        "model_input_names": list(tokenizer.model_input_names),
        "model_max_length": tokenizer.model_max_length,
        "additional_special_tokens": sorted(set(tokenizer.all_special_tokens) - set(named.values())),
        # transformers 4 overrules tokenizer.json with this.
        "add_prefix_space": (json.loads(backend)["pre_tokenizer"] or {}).get("add_prefix_space", False),
    }
    texts = backend, json.dumps(settings | named | more, indent=2, sort_keys=True) + "\n"
    for name, text in zip(TOKENIZER_FILES, texts, strict=True):
        (folder / name).write_text(text, encoding="utf-8")
