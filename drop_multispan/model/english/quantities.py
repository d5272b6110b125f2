"""A passage's numbers, each with the words that it describes: what `hints` compares and ranks."""

from collections import defaultdict

import numpy as np

from ..text.tokenized_text import Text, per_text
from .dates import Date
from .outline import DAY, MEASURES, MONEY, ORDINAL, PERCENT, SCORE, YEAR, Outline, dates, measures, outline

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
        layout = outline(text)
        anchors = [numeral.anchor for numeral in text.numerals]
        measure_at = measures(text)
        measured = [measure_at[anchor] for anchor in anchors]

        self.words = text.word_spans[:, 1].searchsorted(anchors, "right")
        self.values = np.array([float(numeral.value) for numeral in text.numerals])
        self.measures = np.array(measured, str)
        self.groups = _groups_of(measured)
        self.amounts = ~np.isin(self.measures, [YEAR, DAY, ORDINAL, SCORE])
        self.following = [
            _stems_following(layout, word, measure) for word, measure in zip(self.words.tolist(), measured, strict=True)
        ]
        self.owner = self._owners(layout)
        self.time = self._times(text)

    def _owners(self, layout: Outline) -> np.ndarray:
        """A word belongs to the nearest amount of its clause. In "12% were 25 to 44", that is the one with a unit."""
        has_unit = np.isin(self.measures, [PERCENT, MONEY]) | ~np.isin(self.measures, MEASURES)
        owners = np.full(len(layout.clause), NOTHING)
        for eligible in (has_unit, self.amounts):
            nearest = _nearest(layout.clause, self.words[eligible])
            newly_owned = (owners == NOTHING) & (nearest != NOTHING)
            owners[newly_owned] = np.flatnonzero(eligible)[nearest[newly_owned]]
        return owners

    def _times(self, text: Text) -> np.ndarray:
        """A word's time is the nearest date or year of its sentence, or else the last one so far."""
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


def _groups_of(measured: list[str]) -> list[np.ndarray]:
    groups = defaultdict(list)
    for index, measure in enumerate(measured):
        groups[measure].append(index)
    return [np.array(indices) for indices in groups.values()]


def _stems_following(layout: Outline, word: int, measure: str) -> set[str]:
    """The first stems after a number in its sentence, other than numbers and its own unit."""
    found: list[str] = []
    for place, stem in enumerate(layout.stems[word + 1 : word + 1 + _FOLLOWING_REACH], word + 1):
        if len(found) == _FOLLOWING_STEMS or layout.sentence[place] != layout.sentence[word]:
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
    neighbours = np.clip([after - 1, after], 0, len(places) - 1)
    same_part = parts[places[neighbours]] == parts
    distances = np.where(same_part, np.abs(places[neighbours] - words), np.inf)
    nearest = neighbours[distances.argmin(0), words]
    return np.where(same_part.any(0), nearest, NOTHING)
