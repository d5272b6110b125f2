"""The contract that every head keeps."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np
from torch import Tensor, nn

from ..checks.verdict import NOT_FOUND, Objection
from ..config.configuration_drop import DropConfig
from ..network.layers import NEVER, Tensors, kl_divergence
from ..text.gold import Gold
from ..text.pair import Evidence, Pair
from ..text.words import Range

MAX_CANDIDATES = 256

Scored = TypeVar("Scored")  # anything with a `log_prob`

Lists = dict[str, Any]  # flat lists of numbers, for one question
Arrays = dict[str, np.ndarray]  # one question's row of a head's output, padding included


class Encoded(NamedTuple):
    """A batch after the encoder. Each row holds the question's tokens, the passage's, then padding."""

    tokens: Tensor  # [B, T, H]
    question_mask: Tensor  # [B, Q], for the first Q tokens
    passage_mask: Tensor  # [B, T]
    question_summary: Tensor  # [B, H]
    passage_summary: Tensor  # [B, H]
    openings: Tensor  # [B, W, H], the special token that opens each window; the first one's stands for padding


class Candidate(NamedTuple):
    """One derivation of an answer, with its log-probability given the head.

    A `scale` of None stands for that of the token `scale_token`, if the answer is a number that does not state its own.
    One with an `objection` cannot be right. If it is the model's choice, there is no answer.
    """

    answers: list[str]
    log_prob: float
    evidence: Sequence[Evidence] = ()
    expression: str | None = None
    scale: str | None = ""
    scale_token: int = 0
    notes: Sequence[str] = ()
    objection: Objection | None = None
    decimal_comma: bool = False  # the answers are cells of a column that has one
    signs: Mapping[str, float] = MappingProxyType({})  # the head's own, of whether it is right


def overruled(candidate: Candidate) -> Candidate:
    """For a caller who wants a guess: an objection that the passage lacks the answer is only a note."""
    objection = candidate.objection
    if objection is None or objection.reason != NOT_FOUND:
        return candidate
    return candidate._replace(objection=None, notes=[objection.note, *candidate.notes])


class Head(nn.Module):
    """One way to answer. A subclass writes `derivations`, `forward`, `log_likelihood` and `decode`."""

    # The lists that `inputs` and `derivations` return, and the type of their items.
    INPUTS: ClassVar[dict[str, str]] = {}
    LABELS: ClassVar[dict[str, str]] = {}
    DISTRIBUTIONS: ClassVar[tuple[str, ...]] = ()  # the entries of `forward`'s output that distillation compares
    ANSWERS_LISTS: ClassVar[bool] = False
    ANSWERS_ONE_SPAN: ClassVar[bool] = False
    DECLINES: ClassVar[bool] = False
    CLAIMS: ClassVar[bool] = False  # its output may have a `claim` or a `share`, so it runs before a head is chosen
    SHARES_WITH: ClassVar[str] = ""  # a head with which its chance is pooled, to be split by its output's `share`
    RULES_OUT_SPANS: ClassVar[bool] = False  # an answer that it derives is no span, unless the file marks it as one
    FOLLOWS_FORMULAS: ClassVar[bool] = False  # other heads are not asked to derive an answer that has a formula
    QUERIES_SHEETS: ClassVar[bool] = False  # it answers from a whole table, of which the model may read a summary

    def __init__(self, config: DropConfig, width: int) -> None:
        super().__init__()
        self.config = config

    @staticmethod
    def inputs(pair: Pair) -> Lists:
        """What `forward` needs to know of the text, beside the vectors."""
        return {}

    @staticmethod
    def derivations(pair: Pair, gold: Gold) -> Lists | None:
        """Every way in which this head can give the gold answer; None if there is none."""
        raise NotImplementedError

    @staticmethod
    def lessons(pair: Pair, gold: Gold) -> Lists:
        """Some of `LABELS`, for an answer that only the head which it `SHARES_WITH` can give."""
        return {}

    @staticmethod
    def needs(pair: Pair, gold: Gold, labels: Lists) -> list[list[Range]]:
        """What an excerpt must keep for the answer to stay derivable: one range of tokens from each list."""
        return []

    @staticmethod
    def scale_tokens(pair: Pair, gold: Gold, labels: Lists) -> list[int]:
        """The `scale_token` of each of these derivations whose scale is left to be learned."""
        return []

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        """Log-probabilities, in float32. An entry `claim`, [B], is added to this head's logit in the head predictor."""
        raise NotImplementedError

    def log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        """log P(gold | head), [B]. It must be finite, but is ignored, in rows with no derivation."""
        raise NotImplementedError

    def lesson_log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor | float:
        """What the loss has beside the answer's probability, [B]. It is 0 in rows that teach nothing."""
        return 0.0

    def divergence(self, wanted: Tensors, output: Tensors) -> Tensor | float:
        """How far the output is from a teacher's, [B], for distillation."""
        return sum(kl_divergence(wanted[name], output[name]) for name in self.DISTRIBUTIONS)

    def decode(self, output: Arrays, pair: Pair) -> Iterator[Candidate | None]:
        """Candidates, best first. A leading None says that the most likely output is no answer at all."""
        raise NotImplementedError

    def borrow(self, source: nn.Module) -> bool:
        """Take over what weights fit from the pretrained model, and say whether any did."""
        return False


def ranked(scores: np.ndarray) -> Iterator[tuple[tuple[int, ...], float]]:
    """The indices and values of the highest possible scores, best first. Most callers stop at one, which is cheap."""
    flat = scores.ravel()

    def order() -> Iterator[int]:
        yield (best := int(flat.argmax()))
        top = np.argpartition(-flat, min(MAX_CANDIDATES, len(flat)) - 1)[:MAX_CANDIDATES]
        yield from (index for index in top[np.lexsort((top, -flat[top]))].tolist() if index != best)

    for index in order() if len(flat) else ():
        if not flat[index] > NEVER / 2:
            return
        yield tuple(map(int, np.unravel_index(index, scores.shape))), float(flat[index])


def best_first(streams: Sequence[Iterator[Scored]], bounds: Sequence[float]) -> Iterator[Scored]:
    """Merge streams that are each best first. None is started before its bound is reached, so most never are."""
    heap: list[tuple[float, int, Any]] = [(-bound, number, None) for number, bound in enumerate(bounds)]
    heapq.heapify(heap)
    while heap:
        _, number, item = heapq.heappop(heap)
        if item is not None:
            yield item
        following: Any = next(streams[number], None)
        if following is not None:
            heapq.heappush(heap, (-following.log_prob, number, following))
