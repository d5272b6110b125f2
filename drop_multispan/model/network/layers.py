"""Small layers, and masked operations in log space."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

# Log-probabilities are always float32. Unlike -inf, this value keeps the gradient of an empty sum finite.
NEVER = -1e30

Tensors = dict[str, Tensor]  # a batch's lists of numbers: integers are padded with -1, floats with 0


class Scorer(nn.Linear):
    """A last layer, whose scores are float32. A new one starts from the biases in `prior`."""

    def __init__(self, inputs: int, prior: Sequence[float]) -> None:
        super().__init__(inputs, len(prior))
        self.prior = list(prior)

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input).float()


class FeedForward(nn.Module):
    """The paper's FFN: two layers with a ReLU between."""

    def __init__(self, inputs: int, hidden: int, prior: Sequence[float], dropout: float) -> None:
        super().__init__()
        self.hidden = nn.Linear(inputs, hidden)
        self.dropout = nn.Dropout(dropout)
        self.output = Scorer(hidden, prior)

    def forward(self, vectors: Tensor) -> Tensor:
        return self.output(self.dropout(self.hidden(vectors).relu()))


class BitEmbedding(nn.Embedding):
    """The sum of a vector for each bit that is set. A new one is all zeros, and so changes nothing."""

    starts_at_zero = True

    def forward(self, input: Tensor) -> Tensor:
        return bits_of(input, self.num_embeddings).to(self.weight.dtype) @ self.weight


def bits_of(integers: Tensor, count: int) -> Tensor:
    """The lowest `count` bits of each, along a new last axis. Padding (-1) has none."""
    return (integers.clamp(min=0)[..., None] >> torch.arange(count, device=integers.device)) & 1


def masked_log_softmax(scores: Tensor, mask: Tensor, dim: int = -1) -> Tensor:
    return scores.masked_fill(~mask, NEVER).log_softmax(dim).masked_fill(~mask, NEVER)


def masked_logsumexp(scores: Tensor, mask: Tensor) -> Tensor:
    return scores.masked_fill(~mask, NEVER).logsumexp(-1)


def kl_divergence(wanted: Tensor, found: Tensor) -> Tensor:
    """KL(wanted ‖ found) of log-probabilities, summed over all of a row's distributions, [B]."""
    return (wanted.exp() * (wanted - found).masked_fill(wanted < NEVER / 2, 0)).flatten(1).sum(1)


def log_subset_sums(scores: Tensor, largest: int) -> Tensor:
    """For each size from 0 to `largest`, the log of the sum of exp(total score) over all subsets of the last axis."""
    if scores.is_mps:  # Apple's GPUs lack logcumsumexp in torch 2.6 and 2.7
        return log_subset_sums(scores.cpu(), largest).to(scores.device)
    # logcumsumexp's gradient loses all its digits beside NEVER, so impossible items get a milder value here.
    floor, real = -1e4, (scores > NEVER / 2).sum(-1, keepdim=True)
    scores, before = scores.clamp(min=floor), torch.zeros_like(scores)
    sums = [before[..., 0]]
    for _ in range(largest):
        running = (before + scores).logcumsumexp(-1)  # over the subsets of this size that end at or before each item
        sums.append(running[..., -1])
        before = nn.functional.pad(running[..., :-1], (1, 0), value=floor)
    return torch.stack(sums, -1).masked_fill(torch.arange(largest + 1, device=scores.device) > real, NEVER)


def pick(values: Tensor, index: Tensor) -> Tensor:
    """`values[b, index[b, i]]` for scores [B, T] or vectors [B, T, H]. Padding (-1) picks the first."""
    rows = torch.arange(len(index), device=index.device)[:, None] * values.shape[1]
    return values.flatten(0, 1).index_select(0, (rows + index.clamp(min=0)).flatten()).unflatten(0, index.shape)


def tuples(flat: Tensor, size: int, padding: float = -1) -> Tensor:
    """[B, N * size] as [B, N, size]. A batch's lists are flat, because Trainer cannot gather ragged deeper ones."""
    return nn.functional.pad(flat, (0, -flat.shape[1] % size), value=padding).unflatten(1, (-1, size))
