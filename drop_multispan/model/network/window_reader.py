"""Giving windows and their hints to the encoder: whole, or with the passage apart in the shared layers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from torch import Tensor

from .encoder import skipping_padding
from .layers import Tensors
from .passage_cache import PassageCache
from .shared_layers import read_apart, rounded_up, run_layers

JOINT_HINT_GAIN = 10.0  # so that these hints, which start at zero, grow large enough in a short conversion
PADDING_WORTH_A_LOWER_CALL = 64  # on a CPU, in tokens


@dataclass
class WindowReader:
    """Called as an encoder is, with a `DropModel`'s hints among the inputs and, if it shares layers, `parts`.

    `own_bits` names the hints, with the bits of each that do not depend on the question.
    """

    model: Any
    own_bits: Mapping[str, int]
    cache: PassageCache | None

    def __call__(self, parts: Tensor | None = None, **inputs: Tensor) -> Any:
        if parts is None:
            return self.model.encoder(**self._embedded(inputs))
        hidden = read_apart(self._lower, inputs, self.own_bits, parts, self.cache)
        for name in self.own_bits:
            hints = self.model.get_submodule(f"{name}_joint")(inputs[name])
            hidden.add_(hints, alpha=JOINT_HINT_GAIN)
        upper = slice(self.model.config.shared_layers, None)
        return (run_layers(self.model.encoder, upper, inputs_embeds=hidden, attention_mask=inputs["attention_mask"]),)

    def _lower(self, inputs: Tensors) -> Tensor:
        config = self.model.config

        def read(**part: Tensor) -> tuple[Tensor]:
            return (run_layers(self.model.encoder, slice(config.shared_layers), **self._embedded(part)),)

        padded = rounded_up(inputs, config.max_seq_length)
        if padded["attention_mask"].is_cpu:
            return skipping_padding(read, padded, PADDING_WORTH_A_LOWER_CALL)
        return read(**padded)[0]

    def _embedded(self, inputs: Tensors) -> Tensors:
        """The encoder's arguments, with the hints added to the words' embeddings."""
        if not self.own_bits:
            return inputs
        others = dict(inputs)
        words = self.model.encoder.get_input_embeddings()(others.pop("input_ids"))
        for name in self.own_bits:
            words = words + self.model.get_submodule(f"{name}_in")(others.pop(name)).to(words.dtype)
        return others | {"inputs_embeds": words}
