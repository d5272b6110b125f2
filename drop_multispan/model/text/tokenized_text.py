"""A question or a passage with its tokens, words and numerals: the one text path of training and answering."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar

import numpy as np
import regex

from ..config.configuration_drop import DropConfig
from ..numbers.numerals import Numeral, find_numerals
from ..tables.cells import NO_CELL, Cells
from ..tables.conventions import Conventions
from .cleaning import OFFSET, Cleaned
from .words import Range, Words

T = TypeVar("T")

DELIMITER = -1
_DIGIT = regex.compile(r"\d")
_ALPHANUMERIC = regex.compile(r"[\p{L}\p{N}]")


class TableTokens(NamedTuple):
    """A table is the tokens `[start:stop]`, of which `[start:header_stop]` are its header."""

    start: int
    header_stop: int
    stop: int


class Units(NamedTuple):
    """Words as the tokens allow: those that share a token form one unit, since they share a vector."""

    first_token: np.ndarray
    last_token: np.ndarray


class Text:
    """Token `i` is `ids[i]` and covers `string[starts[i]:ends[i]]`. All the rest is worked out on first use."""

    def __init__(
        self, cleaned: Cleaned, ids: np.ndarray, starts: np.ndarray, ends: np.ndarray, config: DropConfig
    ) -> None:
        self.cleaned, self.string = cleaned, cleaned.string
        self.ids, self.starts, self.ends = ids, starts, ends
        self.config = config
        self.memo: dict[Any, Any] = {}

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def words(self) -> Words:
        return Words(self.string)

    @cached_property
    def word_spans(self) -> np.ndarray:
        return np.array(self.words.spans, OFFSET).reshape(-1, 2)

    @cached_property
    def word_tokens(self) -> tuple[np.ndarray, np.ndarray]:
        """Each word's first and last token. The first is past the last where the tokenizer dropped the word."""
        spans = self.word_spans
        return self.ends.searchsorted(spans[:, 0], "right"), self.starts.searchsorted(spans[:, 1]) - 1

    @cached_property
    def units(self) -> Units:
        first, last = self.word_tokens
        kept = first <= last
        first, last = first[kept], last[kept]
        edge = np.ones(len(first) + 1, bool)
        edge[1:-1] = first[1:] > last[:-1]
        return Units(first[edge[:-1]], last[edge[1:]])

    @cached_property
    def numerals(self) -> list[Numeral]:
        """Each cell is read apart, so that no number runs from one into the next."""
        wide, year_ranges = self.config.wide_numerals, self.config.year_ranges
        if not self.cleaned.tables:
            return find_numerals(self.string, wide=wide, year_ranges=year_ranges)
        found = []
        for start, end, is_cell in self.cells.pieces(len(self.string)):
            piece = self.string[start:end]
            if is_cell or _ALPHANUMERIC.search(piece):
                comma = is_cell and self.conventions_at(start).decimal_comma
                numerals = find_numerals(piece, wide=wide, year_ranges=year_ranges, cell=is_cell, decimal_comma=comma)
                found += [_shifted(numeral, start) for numeral in numerals]
        return found

    def conventions_at(self, character: int) -> Conventions:
        """Those of the table in which this character stands. Prose has the usual ones."""
        cell = self.cells.first_in(character, character + 1)
        return Conventions() if cell is None else self.cleaned.tables[cell.table].conventions

    @cached_property
    def cells(self) -> Cells:
        return Cells(self.cleaned)

    @cached_property
    def token_cells(self) -> np.ndarray:
        """Each token's index in `cells.all`, or `NO_CELL`."""
        return self.cells.touching(self.starts, self.ends)

    @cached_property
    def cell_words(self) -> list[Range]:
        """As `words_at`, for each cell."""
        firsts = self.word_spans[:, 1].searchsorted(self.cells.starts, "right")
        lasts = self.word_spans[:, 0].searchsorted(self.cells.ends) - 1
        return list(zip(firsts.tolist(), lasts.tolist(), strict=True))

    @cached_property
    def table_tokens(self) -> list[TableTokens]:
        """The tokens of each table that is laid out."""
        found = []
        for table in self.cleaned.tables:
            if table.laid_out:
                has_body = table.header_rows < len(table.rows)
                body = table.rows[table.header_rows][0][0] if has_body else table.end
                characters = [
                    *self.cleaned.from_original(table.start, table.end),
                    int(self.cleaned.starts.searchsorted(body)),
                ]
                start, stop, header_stop = self.ends.searchsorted(characters, "right").tolist()
                found.append(TableTokens(start, header_stop, stop))
        return found

    @cached_property
    def segments(self) -> np.ndarray:
        """A number for each token that a span cannot leave: each cell has its own, and delimiters are `DELIMITER`."""
        segments, after_a_table = np.zeros(len(self), int), np.zeros(len(self) + 1, int)
        for start, _, stop in self.table_tokens:
            cells = self.token_cells[start:stop]
            segments[start:stop] = np.where(cells == NO_CELL, DELIMITER, cells + 1)
            after_a_table[stop] = 1
        # The text after a table is apart from the text before it.
        return np.where(segments == 0, DELIMITER - 1 - after_a_table[:-1].cumsum(), segments)

    @cached_property
    def numeral_tokens(self) -> np.ndarray:
        return self.tokens_at([numeral.anchor for numeral in self.numerals])

    def tokens_at(self, characters: Sequence[int]) -> np.ndarray:
        return np.minimum(self.ends.searchsorted(characters, "right"), len(self) - 1)

    def tokens_of(self, words: Sequence[Range]) -> list[Range]:
        """Ranges of words as ranges of tokens, widened to whole units."""
        if not words:
            return []
        (first, last), units = self.word_tokens, self.units
        starts, ends = np.array([(first[a], last[b]) for a, b in words]).T
        starts, ends = starts[starts <= ends], ends[starts <= ends]
        starts = units.first_token[units.last_token.searchsorted(starts)]
        ends = units.last_token[units.first_token.searchsorted(ends, "right") - 1]
        return list(dict.fromkeys(zip(starts.tolist(), ends.tolist(), strict=True)))

    def words_at(self, start: int, end: int) -> Range:
        """The words that these characters touch; the first is past the last if there are none."""
        spans = self.word_spans
        return int(spans[:, 1].searchsorted(start, "right")), int(spans[:, 0].searchsorted(end)) - 1

    def characters_of(self, first: int, last: int, whole_words: bool = True) -> tuple[int, int] | None:
        """The characters of a range of tokens, without space or loose punctuation at the ends."""
        start, end = int(self.starts[first]), int(self.ends[last])
        first, last = self.words_at(start, end)
        if start >= end or self.words.is_loose(first, last):
            return None
        first, last = self.words.trim(first, last)
        low, high = self.words.spans[first][0], self.words.spans[last][1]
        return self._with_signs(low, high) if whole_words else (max(low, start), min(high, end))

    def _with_signs(self, start: int, end: int) -> tuple[int, int]:
        """These characters, with the sign of a number at either end: the brackets of a loss are not loose."""
        if not _DIGIT.search(self.string, start, end):
            return start, end
        first = bisect_left(self._negatives, start, key=lambda numeral: numeral.anchor)
        stop = bisect_left(self._negatives, end, key=lambda numeral: numeral.anchor)
        if first == stop:
            return start, end
        return min(start, self._negatives[first].start), max(end, self._negatives[stop - 1].end)

    @cached_property
    def _negatives(self) -> list[Numeral]:
        return [numeral for numeral in self.numerals if numeral.value < 0 and not numeral.multiplied]

    def select(self, ranges: Sequence[tuple[int, int]]) -> "Text":
        """The text of these slices of tokens alone. Offsets still lead to the original."""
        characters, parts, length = [], [], 0
        for first, stop in ranges:
            # The space that follows comes along, so that words at a seam stay apart.
            start, end = int(self.starts[first]), int(self.ends[stop - 1])
            end += self.string[end : end + 1].isspace()
            characters.append((start, end))
            shift = length - start
            parts.append((self.ids[first:stop], self.starts[first:stop] + shift, self.ends[first:stop] + shift))
            length += end - start
        ids, starts, ends = (np.concatenate(part) for part in zip(*parts, strict=True))
        return Text(self.cleaned.select(characters), ids, starts, ends, self.config)

    def shortened(self, limit: int) -> "Text":
        """At most the first `limit` tokens, ending with a whole word where that is possible."""
        if len(self) <= limit:
            return self
        stops = self.units.last_token + 1
        stops = stops[(stops <= limit) & (stops > limit // 2)]
        return self.select([(0, int(stops[-1]) if len(stops) else limit)])


def _shifted(numeral: Numeral, by: int) -> Numeral:
    return numeral._replace(start=numeral.start + by, end=numeral.end + by, anchor=numeral.anchor + by)


def per_text(function: Callable[[Text], T]) -> Callable[[Text], T]:
    """Keep the result with the text, so that a passage's questions share the work."""

    @wraps(function)
    def remembered(text: Text) -> T:
        if function not in text.memo:
            text.memo[function] = function(text)
        return text.memo[function]

    return remembered
