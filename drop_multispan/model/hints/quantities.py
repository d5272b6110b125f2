"""A passage's numbers, each with the words that it describes: what `hints` compares and ranks."""

from collections import defaultdict
from collections.abc import Container
from functools import cached_property

import numpy as np

from ..english.dates import Date
from ..english.outline import DAY, MEASURES, MONEY, ORDINAL, PERCENT, SCORE, YEAR, dates, measures, outline
from ..text.tokenized_text import Text, per_text

NOTHING = -1  # in place of an index
_FOLLOWING_STEMS = 3  # the stems after a number that say what it is, as in "45-yard field goal"
_FOLLOWING_REACH = 13  # the words among which they are looked for
# A time is a year and a fraction. The fraction only has to keep dates in order, so months and years have room to spare.
_MONTH_ROOM = 32
_YEAR_ROOM = 512


class Quantities:
    """The numbers of a text.

    For each numeral:

    - `words`: the word that stands for it.
    - `values`, `measures`: how much it is, and of what.
    - `amounts`: whether it is an amount, unlike a year, a day, an ordinal or a score.
    - `following`: the first few stems after it.

    For each word:

    - `owner`: the numeral that describes it, or `NOTHING`.
    - `time`: the year, with a fraction, of which it speaks, or NaN.

    `groups` has the indices of each measure's numerals.
    """

    def __init__(self, text: Text) -> None:
        self._text = text
        anchors = [numeral.anchor for numeral in text.numerals]
        measure_at = measures(text)
        self._measured = [measure_at[anchor] for anchor in anchors]

        self.words = text.word_spans[:, 1].searchsorted(anchors, "right")
        self.values = np.array([float(numeral.value) for numeral in text.numerals])
        self.measures = np.array(self._measured, str)
        self.groups = _groups_of(self._measured)
        self.amounts = ~self.measuring((YEAR, DAY, ORDINAL, SCORE))

    def measuring(self, wanted: Container[str]) -> np.ndarray:
        """For each numeral, whether its measure is one of these."""
        return np.array([measure in wanted for measure in self._measured], bool)

    @cached_property
    def following(self) -> list[set[str]]:
        layout, words = outline(self._text), self.words.tolist()
        sentences = layout.sentence.tolist()
        return [
            _stems_following(layout.stems, sentences, word, measure)
            for word, measure in zip(words, self._measured, strict=True)
        ]

    @cached_property
    def owner(self) -> np.ndarray:
        """A word belongs to the nearest amount of its clause. In "12% were 25 to 44", that is the one with a unit."""
        clause = outline(self._text).clause
        has_unit = self.measuring((PERCENT, MONEY)) | ~self.measuring(MEASURES)
        owners = np.full(len(clause), NOTHING)
        for eligible in (has_unit, self.amounts):
            if eligible.any():
                nearest = _nearest(clause, self.words[eligible])
                newly_owned = (owners == NOTHING) & (nearest != NOTHING)
                owners[newly_owned] = np.flatnonzero(eligible)[nearest[newly_owned]]
        return owners

    @cached_property
    def time(self) -> np.ndarray:
        """A word's time is the nearest date or year of its sentence, or else the last one so far."""
        text = self._text
        is_year = self.measures == YEAR
        time_at = dict(zip(self.words[is_year].tolist(), self.values[is_year], strict=True))
        for date in dates(text):
            first, last = text.words_at(date.start, date.end)
            for word in range(first, last + 1):
                time_at[word] = _time_of(date)

        sentence = outline(text).sentence
        places = np.array(sorted(time_at), int)
        nearest = _nearest(sentence, places)
        latest = places.searchsorted(np.arange(len(sentence))) - 1
        times = [time_at[place] for place in places]
        times.append(np.nan)  # what `NOTHING` selects
        return np.array(times)[np.where(nearest == NOTHING, latest, nearest)]


@per_text
def quantities(text: Text) -> Quantities:
    return Quantities(text)


def _groups_of(measured: list[str]) -> list[list[int]]:
    groups = defaultdict(list)
    for index, measure in enumerate(measured):
        groups[measure].append(index)
    return list(groups.values())


def _stems_following(stems: list[str], sentences: list[int], word: int, measure: str) -> set[str]:
    """The first stems after a number in its sentence, other than numbers and its own unit."""
    found: list[str] = []
    for place, stem in enumerate(stems[word + 1 : word + 1 + _FOLLOWING_REACH], word + 1):
        if len(found) == _FOLLOWING_STEMS or sentences[place] != sentences[word]:
            break
        if stem and stem != measure and not stem[0].isdigit():
            found.append(stem)
    return set(found)


def _time_of(date: Date) -> float:
    return date.year + (date.month * _MONTH_ROOM + date.day) / _YEAR_ROOM


def _nearest(parts: np.ndarray, places: np.ndarray) -> np.ndarray:
    """For each word, the index of the nearest of these sorted places that lies in the same part, or `NOTHING`."""
    if not len(places):
        return np.full(len(parts), NOTHING)
    words = np.arange(len(parts))
    after = places.searchsorted(words)
    before, after = np.maximum(after - 1, 0), np.minimum(after, len(places) - 1)

    def distance_to(neighbours: np.ndarray) -> np.ndarray:
        found = places[neighbours]
        return np.where(parts[found] == parts, np.abs(found - words), np.inf)

    to_before, to_after = distance_to(before), distance_to(after)
    nearest = np.where(to_before <= to_after, before, after)
    return np.where(np.minimum(to_before, to_after) < np.inf, nearest, NOTHING)
