"""Train a model's query head alone, for many epochs, on vectors that the encoder gives once.

    python examples/ready/train_query_head.py RECIPE --output_dir FOLDER

The head costs a few hundredths of what the encoder does, and one pass over the questions leaves it far from trained.
The recipe and the flags are those of `drop-multispan train`. Its `mix_questions` are all generated over the sheets.
"""

import logging
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from datasets import Dataset
from torch import Tensor
from tqdm.auto import tqdm
from transformers import get_scheduler, set_seed

from drop_multispan import DropModel, preprocess
from drop_multispan.data.preprocessing.deriving import column, count_tokens
from drop_multispan.generator.sheets.generating import generate_from_sheets
from drop_multispan.model.heads.head import Encoded
from drop_multispan.model.network.kernels import answering_kernels
from drop_multispan.model.network.layers import Tensors, masked_logsumexp, tuples
from drop_multispan.model.network.precision import answering_precision
from drop_multispan.training.arguments import DropTrainingArguments, parse_arguments
from drop_multispan.training.models import open_model
from drop_multispan.training.sampling import LengthSampler
from drop_multispan.training.splits import read_splits

logger = logging.getLogger(__name__)


class Frozen(NamedTuple):
    """All that the loss of one batch needs besides the query head."""

    encoded: Encoded
    inputs: Tensors
    labels: Tensors
    logits: Tensor  # of the heads, [B, heads], without the query head's claim
    by_head: Tensor  # log p(gold | head), [B, heads]
    derivable: Tensor  # [B, heads]


def frozen_batches(model: DropModel, rows: Dataset, size: int, seed: int) -> Iterator[Frozen]:
    order = list(LengthSampler(column(rows, "length"), size, seed))
    precision = answering_precision(model.encoder, model.config)
    with answering_kernels(model):
        for start in tqdm(range(0, len(order), size), desc="Encoding", unit="batch"):
            own = [row for row in rows.select(order[start : start + size]) if row["features"]["query"]["question"]]
            if own:
                yield _frozen(model, model.processor.collate(own), precision)


@torch.no_grad()
def _frozen(model: DropModel, batch: dict, precision: str) -> Frozen:
    output = model(**batch, precision=precision, defer_heads=True)
    inputs, labels, outputs = batch["features"]["query"], batch["labels"], output.head_outputs
    by_head = [head.log_likelihood(outputs[name], labels.get(name, {})) for name, head in model.heads.items()]
    # The head reads no token beyond the question and the headings.
    last_heading = int(tuples(inputs["columns"], 5)[..., 1].max())
    kept = max(last_heading + 1, output.encoded.question_mask.shape[1])
    openings = output.encoded.openings.clone()  # as a view, it would keep every token's vector
    return Frozen(
        output.encoded._replace(tokens=output.encoded.tokens[:, :kept].half(), openings=openings),
        inputs,
        labels["query"],
        output.logits - outputs["query"]["claim"][:, None] * _is_query(model),
        torch.stack(by_head, 1),
        labels["derivable"] > 0,
    )


def _is_query(model: DropModel) -> Tensor:
    return torch.tensor([name == "query" for name in model.heads])


def log_likelihood(model: DropModel, batch: Frozen) -> Tensor:
    """log p(gold), [B], as the whole model has it but for the scale."""
    head, is_query = model.heads["query"], _is_query(model)
    output = head(batch.encoded._replace(tokens=batch.encoded.tokens.float()), batch.inputs)
    logits = (batch.logits + output["claim"][:, None] * is_query).log_softmax(-1)
    by_head = torch.where(is_query, head.log_likelihood(output, batch.labels)[:, None], batch.by_head)
    return masked_logsumexp(logits + by_head, batch.derivable)


def train(model: DropModel, batches: Sequence[Frozen], args: DropTrainingArguments) -> None:
    head, epochs = model.heads["query"].train(), round(args.num_train_epochs)
    steps, chance = epochs * len(batches), random.Random(args.seed)
    optimizer = torch.optim.AdamW(
        head.parameters(), args.head_learning_rate, weight_decay=args.weight_decay, fused=True
    )
    schedule = get_scheduler("linear", optimizer, args.get_warmup_steps(steps), steps)
    for epoch in range(1, epochs + 1):
        total = 0.0
        for batch in chance.sample(batches, len(batches)):
            loss = -log_likelihood(model, batch).mean()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(head.parameters(), args.max_grad_norm)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            total += loss.item()
        logger.info(f"Epoch {epoch}: loss {total / len(batches):.3f}")
    head.eval()


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    settings = parse_arguments()
    args = settings.training
    set_seed(args.seed)
    model = open_model(settings.model, settings.options).eval()
    own = read_splits(settings, model.processor).train
    generated = generate_from_sheets(own, settings.questions_to_mix(len(own)), args.seed)
    rows = preprocess([*own, *generated], model.processor, num_proc=settings.data.preprocessing_num_workers)
    logger.info(f"{len(generated):,} are generated. All have {count_tokens(rows):,} tokens.")
    train(model, list(frozen_batches(model, rows, args.per_device_train_batch_size, args.seed)), args)
    model.config.score_weights = None  # they were fitted to the old head
    model.save_pretrained(args.output_dir)


if __name__ == "__main__":
    main()
