"""p_tag_i = softmax(FFN(T_i)) for each word of the question and the passage; P(tags) = ∏ p_tag_i (section 3.2)."""

from collections import Counter
from collections.abc import Iterator
from math import prod
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor

from ..calculation.amounts import leaves_scale_open
from ..checks.checking import checked_spans
from ..config.configuration_drop import DropConfig
from ..english.cues import size_asked
from ..network.layers import NEVER, FeedForward, Tensors, pick
from ..tagging.list_decoding import likely_list
from ..tagging.tag_decoding import BEGIN, beam, greedy, tagged_spans, viterbi
from ..tagging.tag_labels import LABELS, exact, fullest, independent, mentions_of
from ..tagging.tag_likelihood import beam_log_likelihood, log_likelihood
from ..text.gold import Gold
from ..text.pair import Pair
from ..text.tokenized_text import DELIMITER
from ..text.words import Range, answer_key
from .head import Arrays, Candidate, Encoded, Head, Lists

MARKED_PRIOR = -5


class MultiSpanHead(Head):
    INPUTS: ClassVar = {"firsts": "int32", "lasts": "int32"}
    LABELS: ClassVar = dict.fromkeys(LABELS, "int32")
    DISTRIBUTIONS = ("tags",)
    ANSWERS_LISTS = True

    def __init__(self, config: DropConfig, width: int) -> None:
        super().__init__(config, width)
        # From even odds, P(all O) is about 3 ** -words, and the head predictor learns to shun this head.
        prior = [0 if tag == "O" else MARKED_PRIOR for tag in reversed(config.tag_scheme)]
        self.tags = FeedForward(width, width, prior, config.head_dropout)

    @staticmethod
    def inputs(pair: Pair) -> Lists:
        firsts, lasts, _ = _words(pair)
        return {"firsts": firsts, "lasts": lasts if pair.config.word_pieces == "mean" else []}

    @staticmethod
    def derivations(pair: Pair, gold: Gold) -> Lists | None:
        fewest = 2 if pair.config.tag_lists_only else 1
        if len(gold.mentions) < fewest or not all(gold.mentions):
            return None
        config = pair.config
        firsts, _, boundary = _words(pair)
        answers = [(firsts.searchsorted(spans, "right") - 1).tolist() for spans in gold.mentions]
        mentions = mentions_of(answers, boundary, "B" in config.tag_scheme)
        labels = exact(mentions, pair.caps)
        if labels is not None and config.tag_loss == "all":
            return independent([mention._replace(answer=n) for n, mention in enumerate(fullest(mentions))])
        if labels is not None and config.tag_loss == "beam":
            counts = Counter(mention.answer for mention in mentions)
            if prod(2**count - 1 for count in counts.values()) > config.max_tag_sequences:
                return independent(fullest(mentions)) | {"search": [1]}
        return labels

    @staticmethod
    def needs(pair: Pair, gold: Gold, labels: Lists) -> list[list[Range]]:
        return gold.mentions

    @staticmethod
    def scale_tokens(pair: Pair, gold: Gold, labels: Lists) -> list[int]:
        return [mentions[0][0] for mentions in gold.mentions] if leaves_scale_open(gold.strings) else []

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        firsts, tokens = inputs["firsts"], encoded.tokens
        words = pick(tokens, firsts)
        if self.config.word_pieces == "mean":
            totals, lasts = tokens.float().cumsum(1), inputs["lasts"]
            words = (words + pick(totals, lasts) - pick(totals, firsts)) / (lasts - firsts + 1)[..., None]
        real = firsts >= 0
        return {
            "tags": self.tags(words.to(tokens.dtype)).log_softmax(-1) * real[..., None],
            "words": real.sum(1),
            "boundary": (real & (firsts < encoded.question_mask.sum(1, keepdim=True))).sum(1),
        }

    def log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        result = log_likelihood(output["tags"], labels, best=self.config.tag_loss == "best")
        if self.config.tag_loss != "beam":
            return result
        # The paper's beam runs on the host, so this loss alone waits for the device.
        rows = list(result)
        for row in (labels["search"][:, 0] > 0).nonzero()[:, 0].tolist():
            lists = {name: values[row].tolist() for name, values in labels.items()}
            sizes = int(output["words"][row]), int(output["boundary"][row])
            rows[row] = beam_log_likelihood(output["tags"][row], *sizes, lists, self.config.beam_size)
        return torch.stack(rows)

    def decode(self, output: Arrays, pair: Pair) -> Iterator[Candidate | None]:
        config = pair.config
        firsts, lasts, boundary = _words(pair)
        scores = output["tags"][: len(firsts)]
        if pair.passage.table_tokens:  # no delimiter is marked, so a span stays within its cell
            scores = scores.copy()
            delimiters = np.flatnonzero(pair.passage.segments[firsts[boundary:] - len(pair.question)] == DELIMITER)
            scores[boundary + delimiters, BEGIN:] = NEVER

        def candidate(tags: list[int]) -> Candidate | None:
            marked = tagged_spans(tags, boundary, "B" in config.tag_scheme)
            spans = [span for a, b in marked if (span := pair.span(int(firsts[a]), int(lasts[b])))]
            answers: dict[tuple[str, ...], str] = {}
            for string, _ in spans:
                answers.setdefault(answer_key(string), string)
            log_prob = float(scores[np.arange(len(tags)), tags].sum())
            evidence = list(dict.fromkeys(place for _, place in spans))
            if not spans:
                return None
            first = int(firsts[marked[0][0]])
            found = Candidate(list(answers.values()), log_prob, evidence, scale=None, scale_token=first)
            return checked_spans(pair, found)

        def key(words: Range) -> tuple[str, ...] | None:
            span = pair.span(int(firsts[words[0]]), int(lasts[words[1]]))
            return span and answer_key(span[0])

        if config.tag_decoding == "list":
            yield candidate(likely_list(scores, boundary, key, size_asked(pair.question.string)))
            return
        if config.tag_decoding == "beam":
            best = beam(scores, boundary, config.beam_size)[0]
        else:
            best = (viterbi if config.tag_decoding == "viterbi" else greedy)(scores, boundary)
        yield candidate(best)
        yield from filter(None, (candidate(tags) for tags in beam(scores, boundary, config.beam_size) if tags != best))


def _words(pair: Pair) -> tuple[np.ndarray, np.ndarray, int]:
    """The first and last token of everything that gets a tag, and how many of those are in the question."""
    offset = len(pair.question)
    if pair.config.word_pieces == "all":
        return np.arange(len(pair)), np.arange(len(pair)), offset
    question, passage = pair.question.units, pair.passage.units
    return (
        np.concatenate([question.first_token, passage.first_token + offset]),
        np.concatenate([question.last_token, passage.last_token + offset]),
        len(question.first_token),
    )
