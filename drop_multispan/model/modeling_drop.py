"""The model: p(answer) = Σ over heads z of p(z) × p(answer | z) (section 3.1)."""

import copy
import warnings
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid
from transformers import PreTrainedModel
from transformers.utils import ModelOutput

from .config.configuration_drop import HUB_ARGUMENTS, OPTIONS, DropConfig
from .config.errors import InputError
from .config.library_versions import initialise, with_dtype
from .heads.head import Encoded
from .heads.head_table import head_classes
from .heads.scale import ScalePredictor
from .hints.hint_kinds import hint_kinds
from .loading import load_config, load_encoder, loading, refuse_misshapen_weights, refuse_missing_weights
from .network.devices import on_one_device
from .network.encoder import build_encoder, encode
from .network.layers import BitEmbedding, Scorer, Tensors, masked_log_softmax, masked_logsumexp, pick
from .network.passage_cache import PassageCache
from .network.precision import autocast_to
from .network.window_reader import WindowReader
from .predicting import PredictingMixin
from .processing_drop import DropProcessor
from .saving.folder_files import find_card, license_on
from .saving.saving_mixin import SavingMixin

BORROWED_HEAD_BIAS = 2.0  # a head that comes trained answers until the others have learned something
ADDED_HEAD_BIAS = -3.0  # and a head added to a trained model waits until it has

# peft hands these to every model, as None unless its caller gave them.
_STOCK_ARGUMENTS = ("inputs_embeds", "start_positions", "end_positions", "output_attentions", "output_hidden_states")


@dataclass
class DropOutput(ModelOutput):
    """`logits` is log p(head), [B, heads]. `log_likelihood` is log p(gold), [B], or 0 where it has no derivation.

    `scales` is log p(scale) at each token, [B, T, scales], in a model that learns it. `vectors` is what the heads
    read, [B, T, H], if `output_vectors` asks for it.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    log_likelihood: Tensor | None = None
    head_outputs: dict[str, Tensors] | None = None
    scales: Tensor | None = None
    vectors: Tensor | None = None
    encoded: Encoded | None = None


class DropModel(PredictingMixin, SavingMixin, PreTrainedModel):
    """An encoder with answer heads. Start one with `from_encoder_pretrained`; load one with `from_pretrained`."""

    config_class = DropConfig
    base_model_prefix = "encoder"
    supports_gradient_checkpointing = True
    accepts_loss_kwargs = False  # the loss is a mean over questions, so Trainer must scale it under accumulation
    _supports_sdpa = _supports_flash_attn = True  # for the encoder to decide

    def __init__(self, config: DropConfig, tokenizer: Any = None) -> None:
        super().__init__(config)
        width = config.encoder_config.hidden_size
        self.encoder: Any = build_encoder(config)
        self._own_hints = {name: kind.own_bits for name, kind in hint_kinds(config).items()}
        for name, kind in hint_kinds(config).items():
            # Before the encoder, so that it can attend by them; and after, so that heads need not wait for that.
            self.add_module(f"{name}_in", BitEmbedding(kind.bits, self.encoder.get_input_embeddings().embedding_dim))
            self.add_module(f"{name}_out", BitEmbedding(kind.bits, width))
            if config.shared_layers:
                self.add_module(f"{name}_joint", BitEmbedding(kind.bits, width))
        self.question_attention = Scorer(width, [0])
        self.passage_attention = Scorer(width, [0])
        # The head predictor. Each head has its own last layer, so that heads can be added to a trained model.
        self.chooser = nn.Sequential(nn.Linear(2 * width, width), nn.ReLU(), nn.Dropout(config.head_dropout))
        self.choices: Any = nn.ModuleDict({name: Scorer(width, [0]) for name in config.heads})
        self.heads: Any = nn.ModuleDict({name: head(config, width) for name, head in head_classes(config).items()})
        self.scale = ScalePredictor(config, width) if config.scales else None
        self.processor = None if tokenizer is None else DropProcessor(tokenizer, config)
        for name in ("pad_token_id", "bos_token_id", "eos_token_id") if tokenizer is not None else ():
            setattr(config, name, getattr(tokenizer, name))  # or Trainer does it, with a warning
        self.post_init()

    def _init_weights(self, module: Any) -> None:
        super()._init_weights(module)
        if hasattr(module, "prior"):
            initialise(module.bias, torch.tensor(module.prior))
        if hasattr(module, "starts_at_zero"):
            initialise(module.weight, torch.zeros_like(module.weight))

    @classmethod
    def from_encoder_pretrained(cls, name_or_path: Any, **options: Any) -> "DropModel":
        """New heads on a pretrained encoder. `options` are those of `DropConfig`, and the Hub's, such as `token`."""
        hub = {name: value for name in HUB_ARGUMENTS if (value := options.pop(name, None)) is not None}
        config, tokenizer, source = load_encoder(name_or_path, options, hub)
        config.license = license_on(find_card(name_or_path, hub))
        model = cls(config, tokenizer)
        encoder = source.base_model.state_dict()
        model.encoder.load_state_dict({name: encoder[name] for name in model.encoder.state_dict()})
        for name, head in model.heads.items():
            if head.borrow(source):
                nn.init.constant_(model.choices[name].bias, BORROWED_HEAD_BIAS)
        return model.eval()

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """A saved model, with its processor."""
        path = pretrained_model_name_or_path
        hub = {name: kwargs[name] for name in HUB_ARGUMENTS if kwargs.get(name) is not None}
        if kwargs.get("config") is None and load_config(path, hub).get("model_type") != DropConfig.model_type:
            raise InputError(f"{path} is not a trained drop-multispan model. If it is an encoder, train it first.")
        wants_report = kwargs.pop("output_loading_info", False)
        wants_new_shapes = kwargs.pop("ignore_mismatched_sizes", False)
        kwargs = with_dtype(on_one_device(kwargs)) | {"output_loading_info": True, "ignore_mismatched_sizes": True}
        with loading(path):
            model, report = super().from_pretrained(path, *args, **kwargs)
            refuse_missing_weights(path, report)
            if not wants_new_shapes:
                refuse_misshapen_weights(path, report)
            model.processor = DropProcessor.from_pretrained(path, config=model.config, **hub)
        model._keep_heads_in_float32()
        return (model, report) if wants_report else model

    def _keep_heads_in_float32(self) -> None:
        if self.dtype in (torch.float16, torch.bfloat16) and not getattr(self, "is_quantized", False):
            for name in self.head_modules:
                self.get_submodule(name).float()

    @property
    def head_modules(self) -> list[str]:
        """The names of the layers outside the encoder, as peft's `modules_to_save` takes them."""
        names = []
        for name, module in self.named_children():
            if isinstance(module, nn.ModuleDict):
                names += [f"{name}.{key}" for key in module]
            elif module is not self.encoder:
                names.append(name)
        return names

    def __getstate__(self) -> dict[str, Any]:
        """Without the wrapper that training in half precision leaves around `forward`, which cannot be pickled."""
        state = super().__getstate__()
        if state.pop("_original_forward", None) is not None:
            state.pop("forward", None)
            state.pop("_is_accelerate_prepared", None)
        return state

    def with_options(self, **options: Any) -> "DropModel":
        """A model with other options, such as more heads, that keeps every weight that still applies."""
        config = copy.deepcopy(self.config.replace(**options))
        for name, option in OPTIONS.items():
            if option.metadata["fixed"] and getattr(config, name) != getattr(self.config, name):
                raise InputError(f"{name} cannot change in a trained model: its weights depend on it.")
        model = type(self)(config, self._processor().tokenizer).to(self.device, self.dtype)
        model._keep_heads_in_float32()
        weights = model.state_dict()
        for name, old in self.state_dict().items():
            if name in weights:  # a layer that grew, as with a larger `max_count`, keeps its first rows
                shared = tuple(slice(min(sizes)) for sizes in zip(old.shape, weights[name].shape, strict=True))
                weights[name][shared] = old[shared]
        for name in config.heads:
            if name not in self.heads:
                nn.init.constant_(model.choices[name].bias, ADDED_HEAD_BIAS)
        return model.train(self.training)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        features: dict[str, Any],
        token_type_ids: Tensor | None = None,
        labels: dict[str, Any] | None = None,
        *,
        precision: str | None = None,
        passage_cache: PassageCache | None = None,
        output_vectors: bool = False,
        defer_heads: bool = False,
        return_dict: bool | None = None,
        **stock: Any,
    ) -> Any:
        """Takes a batch from the processor. The loss is the mean over the questions that have a derivation.

        `precision` is the encoder's, in place of the caller's autocast. With `defer_heads`, the output has `encoded`,
        and only those heads have run that the logits or the loss need.
        """
        _refuse_stock_arguments(stock)
        if labels is not None and hasattr(self, "peft_config"):
            self._warn_of_frozen_heads()
        windows = {"input_ids": input_ids, "attention_mask": attention_mask}
        if token_type_ids is not None:
            windows["token_type_ids"] = token_type_ids
        for name in self._own_hints:
            sources = features["sources"]
            windows[name] = pick(features[name], sources.flatten(1)).view_as(sources).masked_fill(sources < 0, 0)
        if self.config.shared_layers:
            windows["parts"] = features["parts"]
        read = WindowReader(self, self._own_hints, passage_cache)
        with autocast_to(input_ids.device, precision):
            tokens, openings = encode(read, windows, features["places"], features["question_mask"])

        # Sums over hundreds of words need more digits than half precision has.
        with torch.autocast(tokens.device.type, enabled=False):
            encoded = self._summarise(tokens, openings, features)
            output = self._run_heads(encoded, features, labels, defer_heads)
        if self.config.score_weights and output.log_likelihood is not None and output.log_likelihood.requires_grad:
            # They were fitted to the weights that a backward pass is about to change.
            output.log_likelihood.register_hook(lambda _: setattr(self.config, "score_weights", None))
        if output_vectors:
            output.vectors = encoded.tokens
        if defer_heads:
            output.encoded = encoded
        return output.to_tuple() if return_dict is False else output

    def _warn_of_frozen_heads(self) -> None:
        if self.training and not any(weight.requires_grad for weight in self.heads.parameters()):
            warnings.warn(
                "peft has frozen the answer heads. To train them, give its config modules_to_save=model.head_modules.",
                stacklevel=1,
            )

    def _run_heads(
        self, encoded: Encoded, features: dict[str, Any], labels: dict[str, Any] | None, defer: bool
    ) -> DropOutput:
        needed = [name for name, head in self.heads.items() if head.CLAIMS or labels is not None or not defer]
        outputs = {name: self.heads[name](encoded, features.get(name, {})) for name in needed}
        logits = self._choose(encoded, outputs)
        scales = None if self.scale is None else self.scale(encoded, features["scale"])
        if labels is None:
            return DropOutput(logits=logits, head_outputs=outputs, scales=scales)

        # Every head enters the loss, if only with weight 0, so that every weight has a gradient.
        by_head = [head.log_likelihood(outputs[name], labels.get(name, {})) for name, head in self.heads.items()]
        derivable = labels["derivable"] > 0  # [B, heads]
        counted = derivable.any(1)
        likelihood = masked_logsumexp(logits + torch.stack(by_head, 1), derivable).masked_fill(~counted, 0)
        if scales is not None:
            likelihood = likelihood + ScalePredictor.log_likelihood(scales, labels["scale"])
        lessons = [head.lesson_log_likelihood(outputs[name], labels.get(name, {})) for name, head in self.heads.items()]
        loss = -(likelihood + sum(lessons)).sum() / counted.sum().clamp(min=1)
        return DropOutput(loss=loss, logits=logits, log_likelihood=likelihood, head_outputs=outputs, scales=scales)

    def _choose(self, encoded: Encoded, outputs: dict[str, Tensors]) -> Tensor:
        """log p(head), [B, heads]."""
        hidden = self.chooser(torch.cat([encoded.passage_summary, encoded.question_summary], -1))
        claims = {name: output["claim"] for name, output in outputs.items() if "claim" in output}
        logits = {name: choice(hidden)[:, 0] + claims.get(name, 0) for name, choice in self.choices.items()}
        for name, head in self.heads.items():
            if partner := head.SHARES_WITH:
                pooled, share = logits[name].logaddexp(logits[partner]), outputs[name]["share"]
                logits[name], logits[partner] = pooled + logsigmoid(share), pooled + logsigmoid(-share)
        return torch.stack(list(logits.values()), -1).log_softmax(-1)

    def _summarise(self, tokens: Tensor, openings: Tensor, features: dict[str, Any]) -> Encoded:
        dtype = self.question_attention.weight.dtype
        tokens = tokens.to(dtype)
        for name in self._own_hints:
            tokens = tokens + self.get_submodule(f"{name}_out")(features[name])

        def summary(attention: nn.Module, mask: Tensor) -> Tensor:
            vectors = tokens[:, : mask.shape[1]]
            weights = masked_log_softmax(attention(vectors).squeeze(-1), mask).exp()
            return (weights[:, None].to(vectors.dtype) @ vectors)[:, 0]

        question, passage = features["question_mask"], features["passage_mask"]
        summaries = summary(self.question_attention, question), summary(self.passage_attention, passage)
        return Encoded(tokens, question, passage, *summaries, openings.to(dtype))


def _refuse_stock_arguments(given: dict[str, Any]) -> None:
    for name, value in given.items():
        if name not in _STOCK_ARGUMENTS:
            raise TypeError(f"DropModel.forward() got an unexpected keyword argument {name!r}")
        if value is not None and value is not False:
            raise InputError(
                f"This model does not take {name}: it reads windows, and learns from the processor's labels. "
                "model.encoder is a stock encoder, which gives hidden states and attentions."
            )
