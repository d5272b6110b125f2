"""A passage's numbers, each with the words that it describes: what `hints` compares and ranks."""

import numpy as np

from ..text.tokenized_text import Text, per_text
from .outline import DAY, MEASURES, MONEY, ORDINAL, PERCENT, SCORE, YEAR, dates, measures, outline

FOLLOWING = 3  # words after a number that say what it is, as in "45-yard field goal"


class Quantities:
    """`words`, `values`, `measures` and `following` are by numeral; `owner` and `time` are by word."""

    def __init__(self, text: Text) -> None:
        shape, numerals = outline(text), text.numerals
        anchors = [numeral.anchor for numeral in numerals]
        self.words = text.word_spans[:, 1].searchsorted(anchors, "right")
        self.values = np.array([float(numeral.value) for numeral in numerals])
        self.measures = np.array([measures(text)[anchor] for anchor in anchors], str)
        self.groups = [np.flatnonzero(self.measures == measure) for measure in dict.fromkeys(self.measures.tolist())]
        self.amounts = ~np.isin(self.measures, [YEAR, DAY, ORDINAL, SCORE])
        self.following = []
        for word, measure in zip(self.words.tolist(), self.measures.tolist(), strict=True):
            after = [
                stem
                for at, stem in enumerate(shape.stems[word + 1 : word + 14], word + 1)
                if stem and stem != measure and not stem[0].isdigit() and shape.sentence[at] == shape.sentence[word]
            ]
            self.following.append(set(after[:FOLLOWING]))

        # A word belongs to the nearest amount of its clause. In "12% were 25 to 44", that is the one with a unit.
        with_unit = np.isin(self.measures, [PERCENT, MONEY]) | ~np.isin(self.measures, MEASURES)
        self.owner = np.full(len(shape.clause), -1)
        for parts, chosen in ((shape.clause, with_unit), (shape.clause, self.amounts)):
            nearest = _nearest(parts, self.words[chosen])
            free = (self.owner < 0) & (nearest >= 0)
            self.owner[free] = np.flatnonzero(chosen)[nearest[free]]

        # A word's time is the nearest date or year of its sentence, or else the last one so far.
        times = dict(zip(self.words[self.measures == YEAR].tolist(), self.values[self.measures == YEAR], strict=True))
        for date in dates(text):
            first, last = text.words_at(date.start, date.end)
            times |= dict.fromkeys(range(first, last + 1), date.year + (date.month * 32 + date.day) / 512)
        places = np.array(sorted(times), int)
        nearest, latest = _nearest(shape.sentence, places), places.searchsorted(np.arange(len(shape.sentence))) - 1
        self.time = np.array([*(times[place] for place in places), np.nan])[np.where(nearest >= 0, nearest, latest)]


@per_text
def quantities(text: Text) -> Quantities:
    return Quantities(text)


def _nearest(parts: np.ndarray, places: np.ndarray) -> np.ndarray:
    """For each word, the index of the nearest of these sorted places that lies in the same part, or -1."""
    words = np.arange(len(parts))
    if not len(places):
        return np.full(len(parts), -1)
    sides = np.clip(places.searchsorted(words) - np.array([[1], [0]]), 0, len(places) - 1)
    distance = np.where(parts[places[sides]] == parts, np.abs(places[sides] - words), np.inf)
    return np.where(np.isfinite(distance.min(0)), sides[distance.argmin(0), words], -1)
