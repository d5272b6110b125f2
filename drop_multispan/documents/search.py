"""Ranking the chunks of some documents for a question, by their words, their meaning and their document."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from tqdm.auto import tqdm

from . import by_meaning
from .by_words import K1, TermCounts, rarity
from .chunks import Chunk
from .document import Document
from .identity import IN_NAME
from .terms import numbered, stems_of, with_dates_spelled, words_of

# A score is in standard deviations of the passages' scores by words, plus the same by meaning.
# The weights were chosen on documents made from the training files of CUAD, TAT-QA, FinQA and SQuAD.
LEAST_WORDS_SPREAD, LEAST_LIKENESS_SPREAD = 0.5, 0.08  # or two passages that match about as well would be far apart
OPENING_WEIGHT, MOST_FOR_OPENING = 20, 5
OPENING_TOKENS = 400
IDENTITY_WEIGHT = 1.0

# The more a question is like one of these, the more a document's opening is favoured.
ABOUT_THE_DOCUMENT = (
    "What is the title of this document?",
    "What is the date of this document?",
    "Who wrote this document?",
    "Who are the parties?",
)
USUAL_LIKENESS = 0.3  # to those, of a question about something else; a likeness is the cosine of two vectors
UNRELATED_LIKENESS = 0.15  # of a question to a chunk
TWIN_SHARE = 0.7  # of their words that two chunks have in common, if one is the other in another year's report
MOST_OF_ONE_TABLE = 3  # matches in a table that is too long to be one passage
MOST_LOOKED_AT = 50  # chunks for each one that is wanted, since a folder can hold thousands of twins
PROGRESS_DELAY = 2  # seconds


class Match(NamedTuple):
    document: Document
    number: int  # of the chunk, in its document
    score: float
    scores: np.ndarray  # of all its document's chunks

    @property
    def chunk(self) -> Chunk:
        return self.document.chunks[self.number]


class Ranking(NamedTuple):
    """The best first. It `is_arbitrary` if nothing has a word of the question or is near it in meaning."""

    matches: list[Match]
    is_arbitrary: bool


class Index:
    def __init__(self, documents: Sequence[Document], uses_meaning: bool) -> None:
        self.documents, self._uses_meaning = documents, uses_meaning
        sizes = [len(document.outline.tokens) for document in documents]
        self._firsts = np.cumsum([0, *sizes])
        self._owners = np.repeat(np.arange(len(documents)), sizes)
        self._counts = TermCounts.joined([document.counts for document in documents])
        starts_passage = [
            np.equal(document.outline.tables, range(len(document.outline.tables))) for document in documents
        ]
        self._passage_starts = np.flatnonzero(np.concatenate(starts_passage))
        self._passages = np.cumsum(np.concatenate(starts_passage)) - 1
        self.tokens = sum(sum(document.outline.tokens) for document in documents)
        self._in_opening = np.concatenate([_nearness_to_the_top(document) for document in documents])

    def rank(self, question: str, count: int, words_suffice: bool = False) -> Ranking:
        """Up to `count` chunks, of different passages. With `words_suffice`, no model is used."""
        spelled = with_dates_spelled(question)
        by_words = self._counts.scores(spelled, self._passages) + self._named_in_uncut_tables(question)
        named = self._named(spelled)
        scores = (
            self._standardised(by_words, LEAST_WORDS_SPREAD) + IDENTITY_WEIGHT * _identity_scores(named)[self._owners]
        )
        is_arbitrary = not (by_words.any() or named.any())
        if self._uses_meaning and not words_suffice:
            asked, *about_the_document = by_meaning.embed_questions([spelled, *ABOUT_THE_DOCUMENT])
            likeness = self._vectors @ asked
            scores += self._standardised(likeness, LEAST_LIKENESS_SPREAD)
            scores += _favour_for_opening(asked, about_the_document) * self._in_opening
            is_arbitrary = is_arbitrary and bool(likeness.max() < UNRELATED_LIKENESS)
        return Ranking(self._best(scores, named, count), is_arbitrary)

    def _standardised(self, scores: np.ndarray, least_spread: float) -> np.ndarray:
        """A table counts once, by its best chunk."""
        of_passages = np.maximum.reduceat(scores, self._passage_starts)
        return (scores - of_passages.mean()) / max(of_passages.std(), least_spread)

    @cached_property
    def _vectors(self) -> np.ndarray:
        embed_all(self.documents)
        return np.concatenate([document.embed() for document in self.documents], dtype=np.float32)

    def _named_in_uncut_tables(self, question: str) -> np.ndarray:
        """Most cells of such a table are not in the index. Each word of one that is named counts as a rare word."""
        scores = np.zeros(len(self._owners))
        for document, first in zip(self.documents, self._firsts, strict=False):
            for number in document.outline.uncut_tables:
                if table := document.chunks[number].long_table:
                    named = set(stems_of(" ".join(table.values_named(question))))
                    unseen = named - set(stems_of(document.search_text(number)))
                    scores[first + number] = len(unseen) * math.log(1 + len(scores)) / (1 + K1)
        return scores

    def _named(self, question: str) -> np.ndarray:
        """How strongly each of the question's words (a column) belongs to the identity of each document (a row)."""
        terms = list(dict.fromkeys(numbered(stems_of(question))))
        return np.array([[document.outline.identity.get(term, 0) for term in terms] for document in self.documents])

    def _best(self, scores: np.ndarray, named: np.ndarray, count: int) -> list[Match]:
        """Of a passage that two documents have, only that of the one that the question names is kept."""
        kept: list[tuple[int, Match]] = []
        of_table: Counter[tuple[int, int]] = Counter()
        for index in np.argsort(-scores, kind="stable")[: MOST_LOOKED_AT * count]:
            owner = int(self._owners[index])
            document, (first, stop) = self.documents[owner], self._firsts[owner : owner + 2]
            match = Match(document, int(index - first), float(scores[index]), scores[first:stop])
            table = document.table_of(match.number)
            of_table[owner, table.start] += 1
            if of_table[owner, table.start] > (1 if document.passage_of(match.number) == table else MOST_OF_ONE_TABLE):
                continue
            if any(_outnames(named[other], named[owner]) and _are_twins(match, rival) for other, rival in kept):
                continue
            kept = [
                (other, rival)
                for other, rival in kept
                if not (_outnames(named[owner], named[other]) and _are_twins(match, rival))
            ]
            kept.append((owner, match))
            if len(kept) == count:
                break
        return [match for _, match in kept]


def embed_all(documents: Sequence[Document]) -> None:
    """Give their vectors to the documents that lack them, with a progress bar on a terminal."""
    lacking = [document for document in documents if document.vectors is None]
    total = sum(len(document.outline.tokens) for document in lacking)
    with tqdm(total=total, desc="Indexing", unit="passage", disable=None, leave=False, delay=PROGRESS_DELAY) as bar:
        for document in lacking:
            document.embed(bar.update)


def _nearness_to_the_top(document: Document) -> np.ndarray:
    """1 for the first chunk, falling to 0 at the end of the opening."""
    starts = np.cumsum([0, *document.outline.tokens[:-1]])
    return np.maximum(1 - starts / OPENING_TOKENS, 0)


def _favour_for_opening(asked: np.ndarray, about_the_document: Sequence[np.ndarray]) -> float:
    likeness = max(asked @ vector for vector in about_the_document)
    return float(np.clip(OPENING_WEIGHT * (likeness - USUAL_LIKENESS), 0, MOST_FOR_OPENING))


def _identity_scores(named: np.ndarray) -> np.ndarray:
    """A word that every document has tells none apart."""
    rarities = np.array([rarity(int(np.count_nonzero(column)), len(named)) for column in named.T])
    return (named - named.min(axis=0)) @ rarities / IN_NAME


def _outnames(one: np.ndarray, other: np.ndarray) -> bool:
    """The question says all of the one document that it says of the other, and more."""
    return bool((one >= other).all() and (one > other).any())


def _are_twins(one: Match, other: Match) -> bool:
    first, second = (set(filter(str.isalpha, words_of(match.chunk.text))) for match in (one, other))
    return len(first & second) > TWIN_SHARE * max(len(first), len(second))
