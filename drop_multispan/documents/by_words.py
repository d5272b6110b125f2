"""Scoring chunks by the words that they share with a question: BM25."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .terms import dates_of, numbered, pairs_of, stems_of

# These were chosen for recall on SQuAD questions that the benchmark does not score.
K1, B = 0.9, 0.6
PAIR_WEIGHT = 0.3  # of two words in a row, against 1 for a word or a date


class TermCounts(NamedTuple):
    """The chunk `chunks[n]` has the term `terms[n]`, `counts[n]` times. `lengths` has each chunk's number of words."""

    terms: np.ndarray  # in rising order
    chunks: np.ndarray
    counts: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str]) -> "TermCounts":
        terms, chunks, lengths = [], [], []
        for number, text in enumerate(texts):
            stems = stems_of(text)
            own = numbered([*stems, *pairs_of(stems), *dates_of(text)])
            terms += own
            chunks += [number] * len(own)
            lengths.append(len(stems))
        keys = np.array(terms, np.int64) * len(texts) + np.array(chunks, np.int64)
        distinct, counts = np.unique(keys, return_counts=True)
        columns = (*np.divmod(distinct, len(texts)), counts, lengths)
        return cls(*(np.array(column, np.uint32) for column in columns))

    @classmethod
    def joined(cls, parts: Sequence["TermCounts"]) -> "TermCounts":
        """The counts of all the parts' chunks, which are numbered on from part to part."""
        terms, chunks, counts, lengths = map(np.concatenate, zip(*parts, strict=True))
        firsts = np.cumsum([0, *(len(part.lengths) for part in parts[:-1])], dtype=np.uint32)
        chunks += np.repeat(firsts, [len(part.terms) for part in parts])
        order = np.argsort(terms, kind="stable")
        return cls(terms[order], chunks[order], counts[order], lengths)

    def scores(self, question: str, passages: np.ndarray) -> np.ndarray:
        """`passages` numbers the chunks from 0, with one number for all those of a table.

        A term's rarity is that among passages, so that a header which each chunk repeats does not seem common.
        """
        stems = stems_of(question)
        weights = dict.fromkeys(numbered(pairs_of(stems)), PAIR_WEIGHT)
        weights |= dict.fromkeys(numbered([*stems, *dates_of(question)]), 1.0)
        damping = K1 * (1 - B + B * self.lengths / (self.lengths.mean() or 1))
        scores = np.zeros(len(self.lengths))
        for term, weight in weights.items():
            key = np.uint32(term)
            found = slice(self.terms.searchsorted(key, "left"), self.terms.searchsorted(key, "right"))
            chunks, counts = self.chunks[found], self.counts[found]
            holding = len(np.unique(passages[chunks]))
            scores[chunks] += weight * rarity(holding, passages[-1] + 1) * counts / (counts + damping[chunks])
        return scores


def rarity(holding: int, total: int) -> float:
    """The inverse document frequency of a term that `holding` of `total` texts have."""
    return math.log(1 + (total - holding + 0.5) / (holding + 0.5))
