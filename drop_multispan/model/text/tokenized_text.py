"""A question or a passage with its tokens, words and numerals: the one text path of training and answering."""

from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..config.configuration_drop import DropConfig
from .cleaning import Cleaned
from .numerals import Numeral, find_numerals
from .words import Range, Words

T = TypeVar("T")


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
        return np.array(self.words.spans, np.int32).reshape(-1, 2)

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
        return find_numerals(self.string, wide=self.config.wide_numerals, year_ranges=self.config.year_ranges)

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
        return (low, high) if whole_words else (max(low, start), min(high, end))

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


def per_text(function: Callable[[Text], T]) -> Callable[[Text], T]:
    """Keep the result with the text, so that a passage's questions share the work."""

    @wraps(function)
    def remembered(text: Text) -> T:
        if function not in text.memo:
            text.memo[function] = function(text)
        return text.memo[function]

    return remembered
