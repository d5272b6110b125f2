"""Scoring chunks by the words that they share with a question: BM25."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..model.english.synonyms import Name, Synonyms, synonyms_in
from .terms import dates_of, numbered, pairs_of, stems_of

# These were chosen for recall on SQuAD questions that the benchmark does not score.
K1, B = 0.9, 0.6
PAIR_WEIGHT = 0.3  # of two words in a row, against 1 for a word or a date

SYNONYM_WEIGHT = 0.9  # below 1, so that the question's own word comes first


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
        scores = np.zeros(len(self.lengths))
        for term, weight in weights.items():
            counts = self._counts_of(term)
            scores += weight * _rarity_among(passages, counts) * self._saturated(counts)
        for synonyms in synonyms_in(stems, stems_of):
            scores += self._scores_by_other_names(synonyms, passages)
        return scores

    def _scores_by_other_names(self, synonyms: Synonyms, passages: np.ndarray) -> np.ndarray:
        """For the chunks that lack the name that was asked. All the names are as rare as they are together."""
        own = self._counts_of_name(synonyms.asked)
        others = np.max([self._counts_of_name(name) for name in synonyms.others], axis=0)
        weight = SYNONYM_WEIGHT * len(synonyms.asked) * _rarity_among(passages, own + others)
        return np.where(own, 0, weight * self._saturated(others))

    def _counts_of_name(self, name: Name) -> np.ndarray:
        """The index has no longer phrases than pairs, so a name is where all its pairs are."""
        return np.min([self._counts_of(term) for term in numbered(pairs_of(list(name)) or name)], axis=0)

    def _counts_of(self, term: int) -> np.ndarray:
        """In each chunk."""
        key = np.uint32(term)
        found = slice(self.terms.searchsorted(key, "left"), self.terms.searchsorted(key, "right"))
        counts = np.zeros(len(self.lengths))
        counts[self.chunks[found]] = self.counts[found]
        return counts

    def _saturated(self, counts: np.ndarray) -> np.ndarray:
        return counts / (counts + K1 * (1 - B + B * self.lengths / (self.lengths.mean() or 1)))


def _rarity_among(passages: np.ndarray, counts: np.ndarray) -> float:
    return rarity(len(np.unique(passages[counts > 0])), passages[-1] + 1)


def rarity(holding: int, total: int) -> float:
    """The inverse document frequency of a term that `holding` of `total` texts have."""
    return math.log(1 + (total - holding + 0.5) / (holding + 0.5))
