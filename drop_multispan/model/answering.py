"""Answering many questions: batches of similar length under a token budget, with results in the caller's order."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np
import torch
from tqdm.auto import tqdm

from .answers import Answer, EvidenceItem, declined, with_scale
from .checks.summarised import checked_on_summary, in_its_text, in_whole_table
from .heads.head import Candidate
from .heads.on_demand import OutputsOnDemand
from .heads.scale import value_and_scale
from .network.encoder import token_budget
from .network.kernels import answering_kernels
from .network.modes import without_dropout
from .network.passage_cache import PassageCache, cache_of
from .network.precision import answering_precision, autocast_to
from .processing_drop import DropProcessor
from .scoring import Signs, rescored, signs_of
from .selection import Choice, select
from .text.gold import Label
from .text.pair import Evidence, Pair
from .text.passage import Passage, as_passage

# Questions are tokenized and sorted this many at a time, which keeps memory flat in their number.
CHUNK_QUESTIONS = 1024
CHUNK_CHARACTERS = 1_000_000


class Answered(NamedTuple):
    """`loss` is None without a gold answer, or where no head can derive it. `signs` are the first answer's.

    It `is_ruled_out` if it is empty because a check objected to the model's best candidate.
    """

    predictions: list[Answer]
    loss: float | None
    signs: Signs
    is_ruled_out: bool


def answer(
    model: Any,
    processor: DropProcessor,
    questions: Sequence[str],
    contexts: Sequence[str | Passage],
    *,
    heads: Sequence[str],
    top_k: int = 1,
    batch_size: int | None = None,
    golds: Sequence[Label | Sequence[str] | None] | None = None,
    progress: bool = False,
    may_object: bool = True,
    with_signs: bool = False,
) -> list[Answered]:
    """Without `may_object`, an answer stands even where a check finds that the passage lacks it.

    A model with fitted scores always finds the signs that they rest on, and any other only `with_signs`.
    """
    results: dict[int, Answered] = {}
    bar = tqdm(total=len(questions), desc="Answering", unit="question", disable=not progress, leave=False)
    config = processor.config
    precision = answering_precision(model.encoder, config)
    cache = cache_of(model, (config.shared_layers, precision)) if config.shared_layers else None
    answer_batch = partial(_answer_batch, model, processor, precision, cache, heads, top_k, may_object, with_signs)
    # Within one autocast, torch converts each weight once, and not again for each batch.
    with without_dropout(model), answering_kernels(model), autocast_to(model.device, precision), bar:
        for chunk in chunks(contexts, by_passage(contexts)):
            texts = [questions[index] for index in chunk], [contexts[index] for index in chunk]
            pairs = dict(zip(chunk, processor.pairs(*texts), strict=True))
            sizes = {index: processor.encoded_size(pair) for index, pair in pairs.items()}
            for batch in _batches(sizes, token_budget(model.device), batch_size):
                rows = [
                    processor.labelled_row(pairs[index], golds[index]) if golds else processor.row(pairs[index])
                    for index in batch
                ]
                answered = answer_batch([pairs[index] for index in batch], rows)
                results.update(zip(batch, answered, strict=True))
                bar.update(len(batch))
    return [results[index] for index in range(len(questions))]


def by_passage(contexts: Sequence[str | Passage]) -> list[int]:
    """The indices with each passage's questions together, so that shuffled input shares the work on a passage too."""
    first: dict[str | Passage, int] = {}
    return sorted(range(len(contexts)), key=lambda index: first.setdefault(contexts[index], index))


def chunks(contexts: Sequence[str | Passage], order: Sequence[int]) -> Iterator[Sequence[int]]:
    """Consecutive parts of `order`, each with a bounded number of questions and amount of distinct text."""
    start = characters = 0
    for at, index in enumerate(order):
        if at == start or contexts[index] != contexts[order[at - 1]]:
            characters += as_passage(contexts[index]).characters
        if at + 1 in (len(order), start + CHUNK_QUESTIONS) or characters > CHUNK_CHARACTERS:
            yield order[start : at + 1]
            start, characters = at + 1, 0


def _batches(sizes: Mapping[int, tuple[int, int]], budget: int, limit: int | None) -> Iterator[list[int]]:
    batch: list[int] = []
    windows = 0
    for index in sorted(sizes, key=lambda index: -sizes[index][1]):
        if batch and (len(batch) == limit or (windows + sizes[index][0]) * sizes[batch[0]][1] > budget):
            yield batch
            batch, windows = [], 0
        batch.append(index)
        windows += sizes[index][0]
    yield batch


def _answer_batch(
    model: Any,
    processor: DropProcessor,
    precision: str,
    cache: PassageCache | None,
    heads: Sequence[str],
    top_k: int,
    may_object: bool,
    with_signs: bool,
    pairs: list[Pair],
    rows: list[dict],
) -> Iterator[Answered]:
    config, batch = processor.config, processor.collate(rows).to(model.device)
    with torch.no_grad():
        # The precision is an argument, because Trainer wraps `forward` in that of training.
        output = model(**batch, precision=precision, passage_cache=cache, defer_heads=True)
    log_probs = [dict(zip(config.heads, logits, strict=True)) for logits in output.logits.tolist()]
    likeliest = [max(heads, key=by_head.__getitem__) for by_head in log_probs]
    outputs = OutputsOnDemand(model.heads, output.encoded, batch["features"], likeliest, output.head_outputs)
    scales = None if output.scales is None else output.scales.cpu().numpy()
    likelihoods = None if output.loss is None else output.log_likelihood.tolist()
    may_decline = any(model.heads[head].DECLINES for head in heads)

    weights = config.score_weights or {}
    needs_rival = with_signs or any("margin" in by_sign for by_sign in weights.values())  # it may run another head
    compared = max(top_k, 2) if needs_rival else top_k

    def decode(row: int, head: str) -> Iterator[Candidate | None]:
        summary = None if model.heads[head].QUERIES_SHEETS else pairs[row].summary
        for candidate in model.heads[head].decode(outputs.arrays(head, row), pairs[row]):
            yield checked_on_summary(summary, candidate) if summary and candidate else candidate

    for row, by_head in enumerate(log_probs):
        derivable = likelihoods is not None and any(rows[row]["labels"]["derivable"])
        loss = -likelihoods[row] if likelihoods and derivable else None
        # Under fitted scores, the doubt between several answers shows in a low score, and is no reason to find none.
        answers_anyway = bool(weights) and not model.heads[likeliest[row]].DECLINES
        rivals = [head for head in heads if not (answers_anyway and model.heads[head].DECLINES)]
        choices = select(partial(decode, row), by_head, rivals, config.answer_selection, compared, may_object)
        own_scales = None if scales is None else scales[row]
        answers = [_written(choice, by_head, pairs[row], own_scales) for choice in choices[:top_k]]
        signs = signs_of(choices[:2], answers[0]["head_scores"], pairs[row]) if with_signs or weights else {}
        if weights:
            answers = rescored(answers, signs, weights, may_decline)
        yield Answered(answers, loss, signs, is_ruled_out=choices[0].candidate.objection is not None)


def _written(choice: Choice, head_log_probs: Mapping[str, float], pair: Pair, scales: np.ndarray | None) -> Answer:
    candidate, objection = choice.candidate, choice.candidate.objection
    value, scale, declaring = value_and_scale(candidate, pair, scales)
    if summary := pair.summary:
        declaring = [in_its_text(summary, place) for item in declaring if (place := in_whole_table(summary, item))]
        candidate = candidate._replace(evidence=[in_its_text(summary, item) for item in candidate.evidence])
    first = next((place for place in candidate.evidence if place.source == "context" and not place.role), None)
    notes = [objection.note] if objection else candidate.notes
    written: Answer = {
        "answer": ", ".join(candidate.answers),
        "answers": candidate.answers,
        "text": with_scale(candidate.answers, scale),
        "type": choice.head,
        "score": min(math.exp(choice.log_prob), 1.0),
        "start": first.start if first else 0,
        "end": first.end if first else 0,
        "expression": candidate.expression,
        "evidence": [_item(place) for place in dict.fromkeys([*candidate.evidence, *declaring])],
        "head_scores": {head: math.exp(log_prob) for head, log_prob in head_log_probs.items()},
        "value": value,
        "scale": scale,
        "reason": None if candidate.answers or objection else "not_found",
        "notes": list(dict.fromkeys([*notes, *pair.notes])),
    }
    return declined(written, objection.reason) if objection else written


def _item(place: Evidence) -> EvidenceItem:
    known = {name: value for name, value in place._asdict().items() if value is not None and name != "at"}
    return cast(EvidenceItem, known)
