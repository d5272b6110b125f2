"""Reading a passage once for all its questions in the encoder's lower layers (DeFormer; Cao et al., 2020).

Those layers read a window twice: as far as the passage's start, and with the question left out. The upper layers read
the question's vectors from the first reading together with the passage's from the second.
"""

import copy
from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ..text.collation import LENGTH_STEP, Part
from .layers import Tensors
from .passage_cache import PassageCache

Lower = Callable[[Tensors], Tensor]  # from the encoder's inputs, each [N, L], to the lower layers' vectors


class _AsGiven(nn.Module):
    """Stands for the embeddings where the input is already a layer's output."""

    def forward(self, input_ids: Any = None, inputs_embeds: Any = None, *others: Any, **named: Any) -> Any:
        return inputs_embeds


def run_layers(encoder: Any, layers: slice, **inputs: Tensor) -> Tensor:
    """Run some of the layers. Above the first, the input is `inputs_embeds`.

    It is the encoder's own `forward` on a shallow copy, since each version of transformers calls a layer differently.
    """
    whole = encoder.get_base_model() if hasattr(encoder, "get_base_model") else encoder  # under peft
    name = "transformer" if hasattr(whole, "transformer") else "encoder"
    stack = getattr(whole, name)
    parts = {name: _with_parts(stack, layer=stack.layer[layers])}
    if layers.start:
        parts["embeddings"] = _AsGiven()
    return type(whole).forward(_with_parts(whole, **parts), **inputs)[0]


def _with_parts(module: nn.Module, **parts: nn.Module) -> Any:
    other = copy.copy(module)
    other._modules = module._modules | parts
    vars(other).pop("forward", None)  # a wrapper there is bound to the original
    return other


def rounded_up(inputs: Tensors, longest: int) -> Tensors:
    """Padded to one of the few lengths for which kernels are kept."""
    length = inputs["attention_mask"].shape[1]
    added = min(-length % LENGTH_STEP, longest - length)
    return {name: nn.functional.pad(values, (0, added)) for name, values in inputs.items()}


def read_apart(
    lower: Lower, inputs: Tensors, own_bits: Mapping[str, int], parts: Tensor, cache: PassageCache | None
) -> Tensor:
    """The lower layers' vectors for each position of each window, [N, L, H].

    `parts` has each position's `Part`. `own_bits` names the inputs that are hints, with the bits of each that do not
    depend on the question.
    """
    real = inputs["attention_mask"] > 0
    in_opening, in_passage = real & (parts != Part.PASSAGE), real & (parts == Part.PASSAGE)
    questions = _read_once(lower, inputs, in_opening, None)
    alone = inputs | {name: inputs[name] & bits for name, bits in own_bits.items()}
    passages = _read_once(lower, alone, real & (parts != Part.QUESTION), cache)
    sides = zip(questions, passages, in_passage.sum(1).tolist(), strict=True)
    joined = pad_sequence([torch.cat([asked, read[len(read) - size :]]) for asked, read, size in sides], True)
    return nn.functional.pad(joined, (0, 0, 0, parts.shape[1] - joined.shape[1]))


def _read_once(lower: Lower, inputs: Tensors, kept: Tensor, cache: PassageCache | None) -> list[Tensor]:
    """For each window, the vectors of its kept positions read alone. Windows that are then equal are read once."""
    positions = torch.stack(list(inputs.values()), -1)[kept].cpu()  # a row for each, and a column for each input
    sequences = positions.split(kept.sum(1).tolist())
    keys = [sequence.numpy().tobytes() for sequence in sequences]

    vectors: dict[bytes, Tensor] = {}
    unread: dict[bytes, Tensor] = {}
    for key, sequence in zip(keys, sequences, strict=True):
        if cache is not None and (known := cache.get(key)) is not None:
            vectors[key] = known
        else:
            unread[key] = sequence

    if unread:
        batch = pad_sequence(list(unread.values()), batch_first=True).to(kept.device)  # which pads the mask with 0
        read = lower(dict(zip(inputs, batch.unbind(-1), strict=True)))
        for (key, sequence), padded in zip(unread.items(), read, strict=True):
            vectors[key] = padded[: len(sequence)]
            if cache is not None:
                cache.put(key, vectors[key])
    return [vectors[key] for key in keys]
