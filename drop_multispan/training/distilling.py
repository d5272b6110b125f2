"""Training a model to give the vectors and the probabilities that a teacher gives."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import TrainingArguments

from ..data.preprocessing.deriving import settings_hash
from ..model.config.errors import InputError
from ..model.heads.head import Head
from ..model.modeling_drop import DropModel, DropOutput
from ..model.network.layers import kl_divergence
from ..model.network.modes import without_dropout
from ..model.network.precision import answering_precision
from ..model.processing_drop import DropProcessor

DIVERGENCE_SHARE = 0.2  # its weight beside that of the vectors' distance


def check_teacher(
    model: DropModel, teacher: DropModel | None, args: TrainingArguments, parts: Mapping[str, Any]
) -> None:
    if bool(getattr(args, "distillation_weight", 0)) != (teacher is not None):
        raise InputError("A teacher and a distillation_weight above 0 go together: give both, or neither.")
    if teacher is None:
        return
    if parts.get("data_collator") is not None:
        raise InputError("With a teacher, DropTrainer collates for both models, and takes no data_collator.")
    if teacher is model:
        raise InputError("The teacher must be another object than the model that is trained.")
    same_width = model.config.encoder_config.hidden_size == teacher.config.encoder_config.hidden_size
    if not same_width or settings_hash(model.processor) != settings_hash(teacher.processor):
        raise InputError("The teacher must have the model's tokenizer and width, and the options that shape its rows.")


def teachers_batch(processor: DropProcessor, rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The same rows in the teacher's own windows."""
    return dict(processor.collate([{name: row[name] for name in row if name != "labels"} for row in rows]))


def distillation_loss(teacher: DropModel, batch: dict[str, Any], output: DropOutput) -> Tensor:
    """`batch` is the teacher's, and `output` the model's on the same questions, with its vectors."""
    with torch.no_grad(), without_dropout(teacher):
        precision = answering_precision(teacher.encoder, teacher.config)
        wanted = teacher(**batch, precision=precision, output_vectors=True)
    apart = distance(wanted["vectors"].float(), output["vectors"].float(), batch["features"])
    return apart + DIVERGENCE_SHARE * divergence(teacher.heads, wanted, output).mean()


def distance(wanted: Tensor, vectors: Tensor, features: Mapping[str, Any]) -> Tensor:
    """The squared distance from the teacher's vectors, as a share of how far those spread within their question."""
    question, real = features["question_mask"], features["passage_mask"].clone()
    real[:, : question.shape[1]] |= question
    weights = real[..., None] / real.sum(1)[:, None, None]
    spread = (weights * (wanted - (weights * wanted).sum(1, keepdim=True)).square()).sum()
    return (weights * (vectors - wanted).square()).sum() / spread


def divergence(heads: Mapping[str, Head], wanted: DropOutput, output: DropOutput) -> Tensor:
    """That of the choice of head, and each head's own as far as the teacher would choose it, [B]."""
    total = kl_divergence(wanted["logits"], output["logits"])
    for (name, head), chance in zip(heads.items(), wanted["logits"].exp().T, strict=True):
        total = total + chance * head.divergence(wanted["head_outputs"][name], output["head_outputs"][name])
    return total
