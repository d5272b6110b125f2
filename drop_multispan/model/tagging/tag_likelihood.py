"""The probability of all correct tag sequences, exactly:

    P(all O) × ∏ over answers of [∏ over the answer's mentions of (1 + odds) − 1]

where a mention's odds are P(its B I… tags) / P(O on its words). Groups of answers with overlapping mentions are
summed by dynamic programming. With `best`, every sum becomes a maximum, which gives the most likely sequence.
"""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from ..network.layers import NEVER, Tensors, pick
from .tag_decoding import BEGIN, OUTSIDE, beam, tagged_spans


def log_likelihood(tags: Tensor, labels: Tensors, best: bool = False) -> Tensor:
    """`tags` is [B, words, tags] of log-probabilities, with 0 at padding; `labels` come from `tag_labels`."""
    return tags[..., OUTSIDE].sum(1) + log_odds_of_answer(partial(_log_odds, tags), labels, best)


def log_odds_of_answer(of_spans: Callable[[Tensor, Tensor], Tensor], labels: Tensors, best: bool = False) -> Tensor:
    """The product over answers. `of_spans` gives the log odds of mentions, from their first and last words."""
    free = _independent(of_spans(labels["starts"], labels["ends"]), labels["lasts"], best)
    return free + _groups(of_spans(labels["group_starts"], labels["group_ends"]), labels, best)


def beam_log_likelihood(tags: Tensor, words: int, boundary: int, labels: dict[str, list[int]], size: int) -> Tensor:
    """For one question: the correct sequences among the model's top ones, or else all mentions marked (3.3.3)."""
    answer_of = {
        (first, last): answer
        for first, last, answer in zip(labels["starts"], labels["ends"], labels["lasts"], strict=True)
        if first >= 0
    }
    found = beam(tags[:words].detach().cpu().numpy(), boundary, size)
    sequences = [tagged_spans(sequence, boundary, tags.shape[-1] == 3) for sequence in found]
    correct = [spans for spans in sequences if {answer_of.get(span) for span in spans} == set(answer_of.values())]
    spans = [torch.tensor(spans, device=tags.device).T[:, None] for spans in correct or [list(answer_of)]]
    odds = torch.stack([_log_odds(tags[None], starts, ends).sum() for starts, ends in spans])
    return tags[:, OUTSIDE].sum() + odds.logsumexp(0)


def _log_odds(tags: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
    odds = tags - tags[..., OUTSIDE, None]
    inside = odds[..., -1].cumsum(1)
    return pick(odds[..., BEGIN], starts) + (pick(inside, ends) - pick(inside, starts))


def _independent(odds: Tensor, lasts: Tensor, best: bool) -> Tensor:
    # Taken literally the bracket underflows. Split by the first mention marked, it is a sum of positive terms:
    # that mention's odds, times (1 + odds) for each later one.
    real, answer = lasts >= 0, lasts.clamp(min=0)
    optional = ((odds.relu() if best else torch.nn.functional.softplus(odds)) * real).cumsum(1)
    terms = (odds + (pick(optional, lasts) - optional)).masked_fill(~real, NEVER)
    largest = torch.full_like(terms, NEVER).scatter_reduce(1, answer, terms, "amax")
    closes = lasts == torch.arange(lasts.shape[1], device=lasts.device)
    if not best:
        largest = largest.detach()
        total = torch.zeros_like(terms).scatter_add(1, answer, (terms - pick(largest, lasts)).exp())
        largest = largest + total.masked_fill(~closes, 1).log()
    return largest.masked_fill(~closes, 0).sum(1)


def _groups(odds: Tensor, labels: Tensors, best: bool) -> Tensor:
    # table[j][b, S]: the odds of all choices among the first j mentions that mark exactly the set S of answers.
    add = torch.maximum if best else torch.logaddexp
    sets = torch.arange(2 ** labels["group_width"].shape[1], device=odds.device).expand(len(odds), -1)
    table = [torch.zeros_like(sets, dtype=odds.dtype).masked_fill(sets > 0, NEVER)]
    for j in range(odds.shape[1]):
        bit, closes = labels["group_bits"][:, j, None].clamp(min=0), labels["group_closes"][:, j, None]
        before = pick(torch.stack(table, 1), labels["group_before"][:, j, None])[:, 0]
        marked = odds[:, j, None] + add(before, before.gather(1, sets ^ bit))
        row = add(table[-1], marked.masked_fill(sets & bit == 0, NEVER))
        # A finished group's total becomes the starting weight of the next.
        table.append(torch.where(closes > 0, pick(row, closes) + table[0], row))
    return table[-1][:, 0]
