"""One hash of all that a run's answers depend on."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator

import torch

from ..model.config.version import __version__
from ..model.modeling_drop import DropModel


def fingerprint(command: str, model: DropModel, inputs: Iterable[object]) -> str:
    """It is taken from contents, since a file, a folder or a Hub name can come to hold something else."""
    digest = hashlib.sha256()
    for parts in ([__version__, command], _model_parts(model), inputs):
        for part in parts:
            digest.update(ascii(part).encode())
    return digest.hexdigest()


def _model_parts(model: DropModel) -> Iterator[object]:
    yield model.config.to_json_string(use_diff=False)
    yield model.processor and model.processor.tokenizer.backend_tokenizer.to_str()
    for name, weight in model.state_dict().items():
        # A checksum, since a cryptographic hash of a large model would take seconds.
        yield name, zlib.crc32(weight.cpu().contiguous().view(-1).view(torch.uint8).numpy())
