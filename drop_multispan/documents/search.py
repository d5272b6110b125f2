"""Finding the chunks for a question, by BM25, and the neighbours to read with each."""

import math
import threading
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex

from .chunks import Chunk, count_tokens
from .extra import library

# These were chosen for recall on SQuAD questions that the benchmark does not score.
K1, B = 0.9, 0.6
PAIR_WEIGHT = 0.3  # of two words in a row, against 1 for a word
EXCERPT_TOKENS = 400  # so that an excerpt and its question fit one window of 512

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|\d+(?:[.,]\d+)*|\p{L}+")
_ACCENT = regex.compile(r"\p{Mn}")
_STOP_WORDS = frozenset(
    regex.findall(
        r"\w+",
        "a an and are as at be been by did do does for from had has have how in is it its many much of on or s that "
        "the their there this to was were what when where which who whom whose why with",
    )
)


class Hit(NamedTuple):
    """`chunks` are indices. `match` is the best one's score, as a share of the best score of all, or 0."""

    chunks: range
    match: float


class Index:
    def __init__(self, chunks: Sequence[Chunk]) -> None:
        self._chunks = chunks
        self._stemmer = library("Stemmer", "Searching documents").Stemmer("english")
        self._one_at_a_time = threading.Lock()  # the stemmer keeps a state
        terms = []
        for chunk in chunks:
            titles = [Path(chunk.document).stem, *(heading.text for heading in chunk.headings)]
            terms.append(self._terms(" ".join([*titles, chunk.text])))
        self._words, self._pairs = _Bm25(terms), _Bm25([_pairs(words) for words in terms])
        self._follows = [
            before.document == after.document and not (before.long_table or after.long_table)
            for before, after in pairwise(chunks)
        ]
        self._long_tables = {index: chunk.long_table for index, chunk in enumerate(chunks) if chunk.long_table}
        self._terms_of_tables = {index: set(terms[index]) for index in self._long_tables}
        starts = [index for index, chunk in enumerate(chunks) if not chunk.continues_table]
        runs = [range(start, stop) for start, stop in pairwise([*starts, len(chunks)])]
        self._whole_table = [run for run in runs for _ in run]  # for each chunk, all those that its table is cut into

    def find(self, question: str, count: int, table_tokens: int) -> list[Hit]:
        """Up to `count` excerpts that share no chunk, the best first. A table of up to `table_tokens` is not cut."""
        scores = self._scores(question)
        best = scores.max()
        left = scores.copy()
        hits: list[Hit] = []
        while len(hits) < count and left[index := int(left.argmax())] >= 0:
            chunks = self._with_whole_tables(self._around(index, left), table_tokens)
            hits.append(Hit(chunks, float(scores[index] / best) if best else 0.0))
            left[chunks.start : chunks.stop] = -1
        return hits

    def _scores(self, question: str) -> np.ndarray:
        terms = self._terms(question)
        scores = self._words.scores(terms) + PAIR_WEIGHT * self._pairs.scores(_pairs(terms))
        of_a_rare_word = math.log(1 + len(self._chunks)) / (1 + K1)
        for index, table in self._long_tables.items():  # most of its cells are not in the index
            named = set(self._terms(" ".join(table.values_named(question))))
            scores[index] += of_a_rare_word * len(named - self._terms_of_tables[index])
        return scores

    def _around(self, index: int, scores: np.ndarray) -> range:
        """The chunk and as many of its neighbours as fit, the better matches first. A negative score bars one."""
        chunk = self._chunks[index]
        room = EXCERPT_TOKENS - chunk.tokens - sum(count_tokens(heading.text) for heading in chunk.headings)
        start, stop = index, index + 1
        while True:
            costs = {
                neighbour: self._cost(neighbour, beside)
                for neighbour, beside in ((start - 1, start), (stop, stop - 1))
                if 0 <= neighbour < len(scores) and self._follows[min(neighbour, beside)] and scores[neighbour] >= 0
            }
            fitting = [neighbour for neighbour, cost in costs.items() if cost <= room]
            if not fitting:
                return range(start, stop)
            chosen = max(fitting, key=lambda neighbour: scores[neighbour])
            room -= costs[chosen]
            start, stop = min(start, chosen), max(stop, chosen + 1)

    def _with_whole_tables(self, chunks: range, limit: int) -> range:
        for table in (self._whole_table[chunks[0]], self._whole_table[chunks[-1]]):
            if sum(self._chunks[index].tokens for index in table) <= limit:
                chunks = range(min(chunks.start, table.start), max(chunks.stop, table.stop))
        return chunks

    def _cost(self, index: int, beside: int) -> int:
        chunk, shown = self._chunks[index], self._chunks[beside].headings
        return chunk.tokens + sum(count_tokens(heading.text) for heading in chunk.headings if heading not in shown)

    def _terms(self, text: str) -> list[str]:
        plain = text.lower() if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", text.casefold()))
        words = [word.replace(",", "") for word in _WORD.findall(plain) if word not in _STOP_WORDS]
        with self._one_at_a_time:
            return self._stemmer.stemWords(words)


def _pairs(terms: list[str]) -> list[str]:
    return [f"{first} {second}" for first, second in pairwise(terms)]


class _Bm25:
    def __init__(self, chunks: list[list[str]]) -> None:
        self._index = library("bm25s", "Searching documents").BM25(k1=K1, b=B)
        # The library needs a term in every chunk, and one in every question.
        self._index.index([terms or ["?"] for terms in chunks], show_progress=False)
        self._count = len(chunks)

    def scores(self, terms: list[str]) -> np.ndarray:
        return self._index.get_scores(list(dict.fromkeys(terms))) if terms else np.zeros(self._count)
