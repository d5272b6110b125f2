"""The `multi_span` head under `whole_lists`: P(list) = odds of the sets that mark it / odds of all sets of two or more.

A set marks a list if it has a mention of each item, and nothing else. The same odds decide between one span and
several, as those of all sets of two or more against those of all single spans. So the tagger learns from both.
"""

from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor

from ..checks.checking import checked_spans
from ..checks.verdict import TOO_LARGE, Objection
from ..config.configuration_drop import DropConfig
from ..english.cues import size_asked
from ..network.layers import NEVER, FeedForward, Scorer, Tensors, kl_divergence, masked_logsumexp, pick
from ..tagging.span_sets import best_sets, log_totals, span_log_odds
from ..tagging.tag_labels import LABELS, exact, mentions_of
from ..tagging.tag_likelihood import log_odds_of_answer
from ..text.collation import pad_lists
from ..text.gold import Gold, mentions_in
from ..text.pair import Pair, per_pair
from ..text.tokenized_text import DELIMITER
from ..text.words import Range, Words, answer_key
from .head import Arrays, Candidate, Encoded, Head, Lists
from .multi_span import MARKED_PRIOR, MultiSpanHead

NEGLIGIBLE_GAP = 8.0  # a length is not tried if its best set's log odds are this far below the best of all
MAX_MARKS = 200
TOO_MANY_MARKS = Objection(TOO_LARGE, f"The list may have {MAX_MARKS} items or more.")
MAX_LOG_ODDS_OF_SEVERAL = 50.0  # a passage of one word has no set of two, and a choice needs finite odds


class WholeListHead(Head):
    # `joins` is 1 where a word may continue a span. A delimiter of a table is not among the words.
    INPUTS: ClassVar = {"firsts": "int32", "joins": "int32"}
    LABELS: ClassVar = dict.fromkeys([*LABELS, "single_starts", "single_ends"], "int32")
    ANSWERS_LISTS = CLAIMS = True
    SHARES_WITH = "passage_span"

    def __init__(self, config: DropConfig, width: int) -> None:
        super().__init__(config, width)
        # The tags O, B and I of the plain tagger, whose weights carry over, and a score for ending a span.
        self.tags = FeedForward(width, width, [0, MARKED_PRIOR, MARKED_PRIOR, 0], config.head_dropout)
        self.eagerness = Scorer(width, [0])  # what the question adds to the log odds of every span

    @staticmethod
    def inputs(pair: Pair) -> Lists:
        firsts, _, joins = _markable_words(pair)
        return {"firsts": firsts, "joins": joins.astype(int)}

    @staticmethod
    def derivations(pair: Pair, gold: Gold) -> Lists | None:
        return _list_labels(pair, (gold.as_list or gold).mentions)

    @staticmethod
    def lessons(pair: Pair, gold: Gold) -> Lists:
        spans = _as_words(pair, gold.single_spans)[: pair.config.max_derivations]
        return {"single_starts": [first for first, _ in spans], "single_ends": [last for _, last in spans]}

    @staticmethod
    def needs(pair: Pair, gold: Gold, labels: Lists) -> list[list[Range]]:
        return (gold.as_list or gold).mentions

    @staticmethod
    def scale_tokens(pair: Pair, gold: Gold, labels: Lists) -> list[int]:
        return MultiSpanHead.scale_tokens(pair, gold.as_list or gold, labels)

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        outside, begin, inside, end = self.tags(pick(encoded.tokens, inputs["firsts"])).unbind(-1)
        opens = (begin - outside + self.eagerness(encoded.question_summary)).masked_fill(inputs["firsts"] < 0, NEVER)
        continues = (inside - outside).masked_fill(inputs["joins"] < 1, NEVER)
        scores = torch.stack([opens, continues, end], -1)
        one, several = log_totals(scores)
        share = (several - one).clamp(-MAX_LOG_ODDS_OF_SEVERAL, MAX_LOG_ODDS_OF_SEVERAL)
        return {"scores": scores, "one": one, "several": several, "share": share}

    def log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        is_list = (labels["starts"][:, 0] >= 0) | (labels["group_starts"][:, 0] >= 0)
        return (_log_odds_of_list(output["scores"], labels) - output["several"]).masked_fill(~is_list, 0)

    def lesson_log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        """log P(the gold span | there is one span)."""
        starts = labels["single_starts"]
        odds = masked_logsumexp(span_log_odds(output["scores"], starts, labels["single_ends"]), starts >= 0)
        return (odds - output["one"]).masked_fill(starts[:, 0] < 0, 0)

    def divergence(self, wanted: Tensors, output: Tensors) -> Tensor:
        def tags(scores: Tensor) -> Tensor:
            """Each score as the log odds of a choice of its own."""
            return torch.stack([scores, torch.zeros_like(scores)], -1).log_softmax(-1)

        return kl_divergence(tags(wanted["scores"]), tags(output["scores"]))

    def decode(self, output: Arrays, pair: Pair) -> Iterator[Candidate | None]:
        scores = output["scores"][: len(_markable_words(pair)[0])]
        size = size_asked(pair.question.string)
        lists: dict[frozenset[tuple[str, ...]], Candidate] = {}
        sets = best_sets(scores, NEGLIGIBLE_GAP, MAX_MARKS, size)
        if any(len(spans) == MAX_MARKS for spans, _ in sets):
            yield Candidate([], 0.0, objection=TOO_MANY_MARKS)
            return
        for spans, log_odds in sets:
            if found := _marked_list(pair, spans, scores, log_odds):
                found = found._replace(log_prob=min(found.log_prob - float(output["several"]), 0))
                lists.setdefault(frozenset(map(answer_key, found.answers)), found)
        as_asked = [found for found in lists.values() if len(found.answers) == size]
        for found in sorted(as_asked or lists.values(), key=lambda found: -found.log_prob):
            yield checked_spans(pair, found)


def _marked_list(pair: Pair, spans: Sequence[Range], scores: np.ndarray, log_odds: float) -> Candidate | None:
    """The list that these spans mark, with the log odds of all the sets that mark it, if it has several items."""
    firsts, lasts, _ = _markable_words(pair)
    marked = [span for first, last in spans if (span := pair.span(int(firsts[first]), int(lasts[last])))]
    answers: dict[tuple[str, ...], str] = {}
    for string, _ in marked:
        answers.setdefault(answer_key(string), string)
    if len(answers) < 2:
        return None
    if labels := _list_labels(pair, [mentions_in(pair, Words(string)) for string in answers.values()]):
        batch = pad_lists([labels], dict.fromkeys(LABELS, "int32"))
        log_odds = max(log_odds, float(_log_odds_of_list(torch.from_numpy(scores)[None].double(), batch)))
    evidence = [place for _, place in marked]
    return Candidate(list(answers.values()), log_odds, evidence, scale=None, scale_token=int(firsts[spans[0][0]]))


def _log_odds_of_list(scores: Tensor, labels: Tensors) -> Tensor:
    return log_odds_of_answer(lambda firsts, lasts: span_log_odds(scores, firsts, lasts), labels)


def _list_labels(pair: Pair, mentions: Sequence[Sequence[Range]]) -> Lists | None:
    items = [_as_words(pair, of_item) for of_item in mentions]
    if len(items) < 2 or not all(items):
        return None
    return exact(mentions_of(items, boundary=0, has_begin=True), pair.caps)


def _as_words(pair: Pair, spans: Sequence[Range]) -> list[Range]:
    """Those of the ranges of tokens that can be marked, as ranges of `_markable_words`."""
    firsts, lasts, joins = _markable_words(pair)
    found = []
    for start, end in spans:
        first, last = int(firsts.searchsorted(start)), int(lasts.searchsorted(end))
        is_whole = first <= last < len(firsts) and (firsts[first], lasts[last]) == (start, end)
        if is_whole and joins[first + 1 : last + 1].all():
            found.append((first, last))
    return found


@per_pair
def _markable_words(pair: Pair) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first and last token of each word of the passage, and whether a span can run into it from the one before."""
    firsts, lasts = pair.passage.units
    segments = pair.passage.segments[firsts]
    joins = np.diff(segments, prepend=DELIMITER) == 0
    kept = segments != DELIMITER
    return firsts[kept] + len(pair.question), lasts[kept] + len(pair.question), joins[kept]
