"""Running any encoder over windows, to give one vector for each token of the whole question and passage."""

import copy
import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint
from transformers import MODEL_MAPPING, AutoModel

from ..config.configuration_drop import DropConfig
from ..config.library_versions import DTYPE
from ..text.collation import LENGTH_STEP
from .layers import pick
from .precision import allow_half_precision

# With more, a layer's vectors pass 32 MB in float32, and glibc then gets fresh pages for them in every call.
TOKENS_AT_ONCE = {"cpu": 2048}
TOKENS_AT_ONCE_ELSEWHERE = 32768
# In training, the tokens whose activations are kept at one time.
KEPT_TOKENS_PER_QUESTION = 512
KEPT_TOKENS_AT_LEAST = 4096
# In training, one more call of the encoder costs less than this much padding. A GPU would have to be waited for.
PADDING_WORTH_A_CALL = {"cpu": 128}

_ATTENTION_DROPOUT = ("attention_probs_dropout_prob", "attention_dropout")
_HIDDEN_DROPOUT = ("hidden_dropout_prob", "dropout", "embedding_dropout", "mlp_dropout")


def token_budget(device: torch.device) -> int:
    """How many tokens to encode at a time in answering."""
    return TOKENS_AT_ONCE.get(device.type, TOKENS_AT_ONCE_ELSEWHERE)


def without_pooler(encoder_config: Any) -> dict[str, bool]:
    """A pooler would get no gradient, which breaks distributed training; only some encoders have one."""
    classes = MODEL_MAPPING.get(type(encoder_config), None)
    takes = isinstance(classes, type) and "add_pooling_layer" in inspect.signature(classes).parameters
    return {"add_pooling_layer": False} if takes else {}


def build_encoder(config: DropConfig) -> Any:
    own = copy.deepcopy(config.encoder_config)
    for names, value in ((_ATTENTION_DROPOUT, config.attention_dropout), (_HIDDEN_DROPOUT, config.hidden_dropout)):
        for name in names:
            if value is not None and hasattr(own, name):
                setattr(own, name, float(value))
    setattr(own, DTYPE, None)  # follow the model around it, whatever the pretrained checkpoint was stored in
    encoder = AutoModel.from_config(own, **without_pooler(own))
    allow_half_precision(encoder)
    return encoder


def refresh_dropout(encoder: nn.Module, config: DropConfig) -> None:
    """Give a built encoder the config's dropout. Each family keeps it in other places, which an empty twin shows."""
    with torch.device("meta"):
        twin = build_encoder(config)
    twins = dict(twin.named_modules())
    for name, module in encoder.named_modules():
        if name not in twins:
            continue
        if isinstance(module, nn.Dropout):
            module.p = getattr(twins[name], "p", 0.0)
        for own, new in ((module, twins[name]), (getattr(module, "config", None), twin.config)):
            for key in (*_ATTENTION_DROPOUT, *_HIDDEN_DROPOUT):
                if isinstance(getattr(own, key, None), float):
                    setattr(own, key, getattr(new, key))


def encode(
    encoder: Callable, windows: dict[str, Tensor], places: Tensor, question_mask: Tensor
) -> tuple[Tensor, Tensor]:
    """The tokens' vectors, [B, T, H], and that of each window's first position, [B, W, H].

    `windows` are [B, W, L], and `places` [B, T] holds window × L + position for each token.
    """
    mask = windows["attention_mask"]
    _, count, length = mask.shape
    openings = torch.arange(count, device=mask.device) * length * mask[:, :, 0]
    vectors = _vectors_at(encoder, windows, torch.cat([places, openings], 1), question_mask)
    return vectors[:, :-count], vectors[:, -count:]


def _vectors_at(encoder: Callable, windows: dict[str, Tensor], places: Tensor, question_mask: Tensor) -> Tensor:
    batch, count, length = windows["attention_mask"].shape
    flat = {name: values.flatten(0, 1) for name, values in windows.items()}
    if count == 1:
        return pick(_run(encoder, flat, batch), places)

    real = windows["attention_mask"][:, :, 0] > 0  # [B, W]; real windows come first
    kept = real.flatten().nonzero()[:, 0]
    hidden = _run(encoder, {name: values[kept] for name, values in flat.items()}, batch)  # [N, L, H]
    counts = real.sum(1, keepdim=True)
    first = (counts.cumsum(0) - counts) * length
    tokens = hidden.flatten(0, 1).index_select(0, (first + places).flatten()).unflatten(0, places.shape)

    # Every window holds the question, at the same positions.
    width, owner = question_mask.shape[1], kept // count
    repeats = pick(hidden, places[owner, :width] % length).float()
    mean = repeats.new_zeros(batch, *repeats.shape[1:]).index_add(0, owner, repeats) / counts[..., None]
    question = torch.where(question_mask[..., None], mean.to(tokens.dtype), tokens[:, :width])
    return torch.cat([question, tokens[:, width:]], 1)


def _run(encoder: Callable, inputs: dict[str, Tensor], questions: int) -> Tensor:
    """Encode a bounded number of windows at a time, so that long passages need little more memory than short ones."""
    count, length = inputs["attention_mask"].shape
    training, worth = torch.is_grad_enabled(), PADDING_WORTH_A_CALL.get(inputs["attention_mask"].device.type)
    if training:
        step = max(max(questions * KEPT_TOKENS_PER_QUESTION, KEPT_TOKENS_AT_LEAST) // length, questions)
    else:
        step = max(token_budget(inputs["attention_mask"].device) // length, 1)

    def vectors(start: int, stop: int, *tensors: Tensor) -> Tensor:
        part = {name: values[start:stop] for name, values in zip(inputs, tensors, strict=True)}
        return skipping_padding(encoder, part, worth) if training and worth else encoder(**part)[0]

    if count <= step:
        return vectors(0, count, *inputs.values())
    # Only the last part keeps its activations; the backward pass computes the others again.
    earlier = partial(checkpoint, vectors, use_reentrant=False) if training else vectors
    parts = [earlier(max(stop - step, 0), stop, *inputs.values()) for stop in reversed(range(count - step, 0, -step))]
    return torch.cat([*parts, vectors(count - step, count, *inputs.values())])


def skipping_padding(encoder: Callable, inputs: dict[str, Tensor], worth: int) -> Tensor:
    """Encode windows of like length together, each group padded only to its own longest."""
    count, length = inputs["attention_mask"].shape
    sizes, order = inputs["attention_mask"].sum(1).sort(descending=True, stable=True)
    sizes, starts = (sizes + -sizes % LENGTH_STEP).clamp(max=length), [0]
    for at in range(1, count):
        if (sizes[starts[-1]] - sizes[at]) * (count - at) > worth:
            starts.append(at)
    if len(starts) == 1:
        return encoder(**inputs)[0]
    parts = []
    for rows, size in zip(order.tensor_split(starts[1:]), sizes[starts].tolist(), strict=True):
        hidden = encoder(**{name: values[rows, :size] for name, values in inputs.items()})[0]
        parts.append(nn.functional.pad(hidden, (0, 0, 0, length - size)))
    return torch.cat(parts)[order.argsort()]
