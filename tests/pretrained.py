"""Real checkpoints, for the tests marked `download`."""

import pytest
from transformers.utils import cached_file


def downloaded(name, weights=True):
    """The name, once its files are in the cache. The test is skipped if they cannot be had."""
    try:
        for file in ("config.json", "model.safetensors" if weights else "tokenizer.json"):
            cached_file(name, file)
    except OSError as error:
        pytest.skip(f"{name} cannot be downloaded: {error}")
    return name
