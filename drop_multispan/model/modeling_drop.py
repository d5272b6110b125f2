"""The model: p(answer) = Σ over heads z of p(z) × p(answer | z) (section 3.1)."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers import initialization as init
from transformers.utils import ModelOutput

from .answering import answer
from .config.configuration_drop import HUB_ARGUMENTS, DropConfig
from .config.errors import InputError
from .english.hints import BITS
from .heads.head import Encoded
from .heads.head_table import head_classes
from .loading import load_config, load_encoder, loading
from .network.encoder import build_encoder, encode
from .network.layers import BitEmbedding, Scorer, Tensors, masked_log_softmax, masked_logsumexp, pick
from .processing_drop import DropProcessor, paired
from .saving.saving_mixin import SavingMixin

# What `predict` can change for one call. The other options shape the weights, or apply to training.
CALL_OPTIONS = (
    *("answer_selection", "precision", "tag_decoding", "beam_size", "max_answer_length", "align_to_words"),
    *("max_seq_length", "doc_stride", "long_passages", "max_question_length", "max_operands"),
    *("max_passage_chars", "max_question_chars"),
)
BORROWED_HEAD_BIAS = 2.0  # a head that comes trained answers until the others have learned something
ADDED_HEAD_BIAS = -3.0  # and a head added to a trained model waits until it has


@dataclass
class DropOutput(ModelOutput):
    """`logits` is log p(head), [B, heads]. `log_likelihood` is log p(gold), [B], or 0 where it has no derivation."""

    loss: Tensor | None = None
    logits: Tensor | None = None
    log_likelihood: Tensor | None = None
    head_outputs: dict[str, Tensors] | None = None


class DropModel(SavingMixin, PreTrainedModel):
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
        if config.hints:
            # Before the encoder, so that it can attend by them; and after, so that heads need not wait for that.
            self.hints_in = BitEmbedding(len(BITS), self.encoder.get_input_embeddings().embedding_dim)
            self.hints_out = BitEmbedding(len(BITS), width)
        self.question_attention = Scorer(width, [0])
        self.passage_attention = Scorer(width, [0])
        # The head predictor. Each head has its own last layer, so that heads can be added to a trained model.
        self.chooser = nn.Sequential(nn.Linear(2 * width, width), nn.ReLU(), nn.Dropout(config.head_dropout))
        self.choices: Any = nn.ModuleDict({name: Scorer(width, [0]) for name in config.heads})
        self.heads: Any = nn.ModuleDict(
            {name: head(config, width) for name, head in head_classes(config.heads).items()}
        )
        self.processor = None if tokenizer is None else DropProcessor(tokenizer, config)
        for name in ("pad_token_id", "bos_token_id", "eos_token_id") if tokenizer is not None else ():
            setattr(config, name, getattr(tokenizer, name))  # or Trainer does it, with a warning
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if hasattr(module, "prior"):
            init.copy_(module.bias, torch.tensor(module.prior))
        if hasattr(module, "starts_at_zero"):
            init.zeros_(module.weight)

    @classmethod
    def from_encoder_pretrained(cls, name_or_path: Any, **options: Any) -> "DropModel":
        """New heads on a pretrained encoder. `options` are those of `DropConfig`, and the Hub's, such as `token`."""
        hub = {name: value for name in HUB_ARGUMENTS if (value := options.pop(name, None)) is not None}
        config, tokenizer, source = load_encoder(name_or_path, options, hub)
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
        with loading(path):
            loaded = super().from_pretrained(path, *args, **kwargs)
            model = loaded[0] if isinstance(loaded, tuple) else loaded
            model.processor = DropProcessor.from_pretrained(path, config=model.config, **hub)
        return loaded

    def with_options(self, **options: Any) -> "DropModel":
        """A model with other options, such as more heads, that keeps every weight that still applies."""
        config = copy.deepcopy(self.config.replace(**options))
        for name in ("standard_numbers", "tag_scheme"):
            if getattr(config, name) != getattr(self.config, name):
                raise InputError(f"{name} cannot change in a trained model: its weights depend on it.")
        model = type(self)(config, self._processor().tokenizer).to(self.device, self.dtype)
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
    ) -> DropOutput:
        """Takes a batch from the processor. The loss is the mean over the questions that have a derivation."""
        windows = {"input_ids": input_ids, "attention_mask": attention_mask}
        if token_type_ids is not None:
            windows["token_type_ids"] = token_type_ids
        if self.config.hints:
            sources = features["sources"]
            windows["hints"] = pick(features["hints"], sources.flatten(1)).view_as(sources).masked_fill(sources < 0, 0)
        tokens = encode(self._encode_windows, windows, features["places"], features["question_mask"])

        # The heads are cheap, and sums over hundreds of words need more digits than half precision has.
        with torch.autocast(tokens.device.type, enabled=False):
            encoded = self._summarise(tokens.to(self.question_attention.weight.dtype), features)
            hidden = self.chooser(torch.cat([encoded.passage_summary, encoded.question_summary], -1))
            logits = torch.cat([choice(hidden) for choice in self.choices.values()], -1).log_softmax(-1)
            outputs = {name: head(encoded, features.get(name, {})) for name, head in self.heads.items()}
            if labels is None:
                return DropOutput(logits=logits, head_outputs=outputs)

            # Every head enters the loss, if only with weight 0, so that every weight has a gradient.
            by_head = [head.log_likelihood(outputs[name], labels.get(name, {})) for name, head in self.heads.items()]
            derivable = labels["derivable"] > 0  # [B, heads]
            counted = derivable.any(1)
            likelihood = masked_logsumexp(logits + torch.stack(by_head, 1), derivable).masked_fill(~counted, 0)
            loss = -likelihood.sum() / counted.sum().clamp(min=1)
        return DropOutput(loss=loss, logits=logits, log_likelihood=likelihood, head_outputs=outputs)

    def _encode_windows(self, input_ids: Tensor, hints: Tensor | None = None, **inputs: Tensor) -> Any:
        if hints is None:
            return self.encoder(input_ids=input_ids, **inputs)
        words = self.encoder.get_input_embeddings()(input_ids)
        return self.encoder(inputs_embeds=words + self.hints_in(hints), **inputs)

    def _summarise(self, tokens: Tensor, features: dict[str, Any]) -> Encoded:
        if self.config.hints:
            tokens = tokens + self.hints_out(features["hints"])

        def summary(attention: nn.Module, mask: Tensor) -> Tensor:
            vectors = tokens[:, : mask.shape[1]]
            weights = masked_log_softmax(attention(vectors).squeeze(-1), mask).exp()
            return (weights[:, None].to(vectors.dtype) @ vectors)[:, 0]

        question, passage = features["question_mask"], features["passage_mask"]
        summaries = summary(self.question_attention, question), summary(self.passage_attention, passage)
        return Encoded(tokens, question, passage, *summaries)

    def predict(
        self,
        question: str | Sequence[str],
        context: str | Sequence[str],
        *,
        top_k: int | None = None,
        heads: Sequence[str] | None = None,
        handle_impossible_answer: bool | None = None,
        batch_size: int | None = None,
        progress: bool = False,
        **options: Any,
    ) -> Any:
        """Answer one question with a dictionary, or lists of them with a list.

        With `top_k`, each dictionary becomes a list of up to that many distinct answers. `heads` names the heads that
        may answer. `handle_impossible_answer` allows or forbids "no answer"; by default a model that has learned to
        decline does. `options` override the config for this call: see `CALL_OPTIONS`.
        """
        if unknown := sorted(options.keys() - set(CALL_OPTIONS)):
            raise InputError(f"predict does not take {', '.join(unknown)}. Its options are {', '.join(CALL_OPTIONS)}.")
        for name, value in (("top_k", top_k), ("batch_size", batch_size)):
            if value is not None and (isinstance(value, bool) or not isinstance(value, int) or value < 1):
                raise InputError(f"{name} must be a whole number of at least 1, not {value!r}.")
        processor = self._processor().with_config(self.config.replace(**options))
        answered = answer(
            self,
            processor,
            *paired(question, context, processor.config),
            heads=self._allowed_heads(heads, handle_impossible_answer),
            top_k=top_k or 1,
            batch_size=batch_size,
            progress=progress,
        )
        results = [item.predictions if top_k else item.predictions[0] for item in answered]
        return results[0] if isinstance(question, str) and isinstance(context, str) else results

    def _allowed_heads(self, heads: Sequence[str] | None, may_decline: bool | None) -> list[str]:
        listed = isinstance(heads, list | tuple | set) and all(name in list(self.heads) for name in heads)
        if heads is not None and not listed:
            raise InputError(f"heads must be a list of some of this model's ({', '.join(self.heads)}), not {heads!r}.")
        names = [name for name in self.heads if heads is None or name in heads]
        if may_decline and not any(self.heads[name].DECLINES for name in names):
            raise InputError("handle_impossible_answer needs a model that was trained with the no_answer head.")
        names = [name for name in names if may_decline is not False or not self.heads[name].DECLINES]
        if not names:
            raise InputError("No head is left to answer: check heads and handle_impossible_answer.")
        return names

    def _processor(self) -> DropProcessor:
        if self.processor is None:
            raise InputError("This model has no tokenizer. Build it as DropModel(config, tokenizer).")
        return self.processor
