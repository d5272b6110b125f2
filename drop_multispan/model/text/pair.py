"""A question with its passage, as heads see them: one sequence of tokens, the question's first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from typing import Any, NamedTuple

import numpy as np

from ..config.configuration_drop import DropConfig
from ..numbers.numerals import Numeral
from ..numbers.scales import ScaleNote
from ..query.summary import Summary
from ..tables.cells import NO_CELL
from ..tables.table import Place
from .tokenized_text import DELIMITER, T, Text

RELEVANCE_REACH = 20  # tokens on either side


class Evidence(NamedTuple):
    """`text` is `[start:end]` of the user's question, context or cell of `table=`, as `source` says.

    `row` and `column` name the cell, also for a table inside the context. A `role` marks evidence beside the answer's
    own. `at` is its place in the cleaned text.
    """

    text: str
    source: str
    start: int
    end: int
    row: int | None = None
    column: int | None = None
    role: str | None = None
    at: Place = (0, 0)


class Operand(NamedTuple):
    numeral: Numeral
    text: Text


class Pair:
    """`config` holds the settings of this call. `caps` collects the limits that the pair ran into, for the log.

    `notes` say what was cut, which holds for every answer. With a `summary`, that is all the passage has of its table.
    """

    def __init__(self, question: Text, passage: Text, config: DropConfig, summary: Summary | None = None) -> None:
        self.question, self.passage, self.config, self.summary = question, passage, config, summary
        self.caps: set[str] = set()
        self.notes: list[str] = []
        self.memo: dict[Any, Any] = {}  # for what a head needs in more than one of its methods

    def __len__(self) -> int:
        return len(self.question) + len(self.passage)

    @property
    def ids(self) -> np.ndarray:
        return np.concatenate([self.question.ids, self.passage.ids])

    def offset(self, text: Text) -> int:
        """Where the text's tokens begin in the sequence."""
        return len(self.question) if text is self.passage else 0

    def evidence(self, text: Text, start: int, end: int) -> Evidence:
        """The user's own spelling and place of these characters of the cleaned text."""
        cleaned, cell, at = text.cleaned, text.cells.first_in(start, end), (start, end)
        if cell is not None and cleaned.tables[cell.table].laid_out:
            start, end = max(start, cell.start), min(end, cell.end)
        start, end = cleaned.to_original(start, end)
        source, shift, row, column = (
            "context" if text is self.passage else "question",
            cleaned.context_start,
            None,
            None,
        )
        if cell is not None:
            table = cleaned.tables[cell.table]
            row, column = cell.row + table.first_row, cell.column + table.first_column
            if table.given:
                source, shift = "table", table.rows[cell.row][cell.column][0]
        elif start < cleaned.context_start:
            titles = cleaned.tables[0].titles
            if title := next((title for title in titles if title.place[0] <= start < title.place[1]), None):
                source, shift, row, column = "table", title.place[0], title.row, title.column
                end = min(end, title.place[1])
        return Evidence(cleaned.original[start:end], source, start - shift, end - shift, row, column, at=at)

    def evidence_by_cell(self, start: int, end: int) -> list[Evidence]:
        """For these characters of the passage: each cell among them, or else all of them as one item."""
        cells = [cell for cell in self.passage.cells.all if start < cell.end and cell.start < end]
        places = [(cell.start, cell.end) for cell in cells] or [(start, end)]
        return [self.evidence(self.passage, *place) for place in places]

    def scale_evidence(self, note: ScaleNote) -> Evidence:
        return self.evidence(self.passage, note.start, note.end)._replace(role="scale")

    def span(self, first: int, last: int, whole_words: bool = True) -> tuple[str, Evidence] | None:
        """The cleaned text and the place of a range of tokens, unless they are blank or run out of a cell."""
        text = self.question if first < len(self.question) else self.passage
        first, last = first - self.offset(text), last - self.offset(text)
        if text.table_tokens and not text.segments[first] == text.segments[last] != DELIMITER:
            return None
        characters = text.characters_of(first, last, whole_words)
        if characters is None:
            return None
        return text.string[slice(*characters)], self.evidence(text, *characters)

    def capped(self, items: Sequence, limit: int, cap: str) -> Sequence:
        if len(items) > limit:
            self.caps.add(cap)
        return items[:limit]

    @cached_property
    def _shared_words(self) -> tuple[np.ndarray, np.ndarray]:
        """The tokens of the passage's words that are in the question, and their weights. Rare words weigh more."""
        asked, keys = set(self.question.words.content_keys), self.passage.words.keys
        shared = [index for index, key in enumerate(keys) if key in asked]
        counts = Counter(keys[index] for index in shared)
        return self.passage.word_tokens[0][shared], np.array([1 / counts[keys[index]] for index in shared])

    def relevance(self, tokens: np.ndarray, reach: int = RELEVANCE_REACH) -> np.ndarray:
        """For each of these passage tokens, how much of the question is near it."""
        places, weights = self._shared_words
        total = np.concatenate([[0], np.cumsum(weights)])
        return total[places.searchsorted(tokens + reach, "right")] - total[places.searchsorted(tokens - reach)]

    def most_relevant(self, tokens: np.ndarray, limit: int) -> np.ndarray:
        """The indices, in order, of at most `limit` of these passage tokens."""
        if len(tokens) <= limit:
            return np.arange(len(tokens))
        self.caps.add("max_operands")
        relevance = self.relevance(tokens)
        if self.config.table_features and len(self.passage.cells):
            relevance = relevance + self._relevance_of_cells[self.passage.token_cells[tokens]]
        return np.sort(np.argsort(-relevance, kind="stable")[:limit])

    @cached_property
    def _relevance_of_cells(self) -> np.ndarray:
        """How much of the question is in each cell's row and in its column's header. `NO_CELL` selects a last 0."""
        passage, (places, weights) = self.passage, self._shared_words
        of_rows: dict[tuple[int, int], float] = defaultdict(float)
        of_columns: dict[tuple[int, int], float] = defaultdict(float)
        indices = passage.token_cells[np.minimum(places, len(passage) - 1)]
        for index, weight in zip(indices.tolist(), weights.tolist(), strict=True):
            if index == NO_CELL:
                continue
            cell = passage.cells.all[index]
            if cell.row < passage.cleaned.tables[cell.table].header_rows:
                of_columns[cell.table, cell.column] += weight
            else:
                of_rows[cell.table, cell.row] += weight
        by_cell = [of_rows[cell.table, cell.row] + of_columns[cell.table, cell.column] for cell in passage.cells.all]
        return np.array([*by_cell, 0])

    @cached_property
    def _kept_numerals(self) -> list[tuple[Text, np.ndarray]]:
        limit, kept = self.config.max_operands, []
        if self.config.question_numbers:
            kept.append((self.question, np.arange(len(self.question.numerals))[: limit // 2]))
            limit -= len(kept[0][1])
        return [*kept, (self.passage, self.most_relevant(self.passage.numeral_tokens, limit))]

    @cached_property
    def operands(self) -> list[Operand]:
        """The numbers that a calculation can use."""
        return [Operand(text.numerals[index], text) for text, kept in self._kept_numerals for index in kept.tolist()]

    @cached_property
    def operand_tokens(self) -> np.ndarray:
        return np.concatenate([text.numeral_tokens[kept] + self.offset(text) for text, kept in self._kept_numerals])


def per_pair(function: Callable[[Pair], T]) -> Callable[[Pair], T]:
    """Keep the result with the pair, so that its heads share the work."""

    @wraps(function)
    def remembered(pair: Pair) -> T:
        if function not in pair.memo:
            pair.memo[function] = function(pair)
        return pair.memo[function]

    return remembered
