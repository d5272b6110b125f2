"""What word pieces hide, as bits for each token: shared words, and how the passage's numbers rank and compare.

The bits come from rules for English and are often wrong; the model learns how far to trust each. A trained model's
weights follow their order, so `BITS` may grow only at its end.
"""

import numpy as np
import regex

from ..text.pair import Pair
from ..text.tokenized_text import Text, per_text
from .outline import DAY, MONEY, ORDINAL, PERCENT, SCORE, YEAR, measures, outline
from .quantities import Quantities, quantities

_RANKS = ("largest", "second largest", "smallest", "second smallest", "first", "last")
BITS = (
    *("capital", "number", PERCENT, YEAR, DAY, MONEY, SCORE, ORDINAL, "10", "100", "1000", "100000", "unit asked"),
    *("shared", "rare", "shared pair", "left side", "right side", "best sentence", "good sentence", "best clause"),
    *(f"{scope} {rank}" for scope in ("all", "alike", "focus") for rank in _RANKS),
    *("alike", "focus", "above", "below", "meets", "fails"),
    *("option", "more", "less", "earlier", "later", "ahead", "favoured", "unfavoured"),
)
_BIT = {name: 1 << place for place, name in enumerate(BITS)}

# The words that divide a question into the two things that it compares, the most telling first.
_PIVOTS = ("or", "than", "compared", "versus", "vs", "until", "and", "did", "was", "were", "to")
_EARLY, _LATE = r"\b(?:first|earl\w+|before|sooner)\b", r"\b(?:last|later|latest|second|after|recent\w*)\b"
_LOW = r"\b(?:small\w*|few\w*|less\w*|least|lower|lowest|short\w*|young\w*)\b"
_HIGH = r"\b(?:larg\w*|more|most|bigg\w*|high\w*|great\w*|long\w*|old\w*|better|heav\w+)\b"
_UNDER = regex.compile(rf"\b(?:under|below|within|inside|at most|no more|or (?:less|fewer|shorter))\b|(?<!at ){_LOW}")
_OVER = regex.compile(rf"\b(?:over|above|beyond|exceed\w*|at least|no (?:less|fewer))\b|(?<!no |at ){_HIGH}")
_INCLUSIVE = regex.compile(r"\b(?:at (?:least|most)|no (?:more|less|fewer)|or (?:more|less|fewer|\w+er))\b")


def hints(pair: Pair) -> np.ndarray:
    """One integer for each token of the pair."""
    question, passage = outline(pair.question), outline(pair.passage)
    asked, read = _standing(pair.question).copy(), _standing(pair.passage).copy()
    keys = pair.question.words.keys
    pivot = next((len(keys) - 1 - keys[::-1].index(word) for word in _PIVOTS if word in keys), len(keys))
    asked[pivot:] |= _BIT["right side"]

    sentences, clauses = np.zeros(passage.sentence[-1] + 1), np.zeros(passage.clause[-1] + 1)
    present = np.zeros_like(sentences)
    for stem, at in question.places.items():
        if places := passage.places.get(stem):
            bits = _BIT["shared"] | (_BIT["rare"] if len(places) <= 2 else 0)
            asked[at] |= bits
            read[places] |= bits | (at[0] < pivot) * _BIT["left side"] | (at[-1] > pivot) * _BIT["right side"]
            sentences[passage.sentence[places]] += len(places) ** -0.5
            clauses[passage.clause[places]] += len(places) ** -0.5
            present[passage.sentence[places]] += stem not in _units(pair.passage)
            neighbours = {question.stems[word + 1] for word in at if word + 1 < len(keys)} - {""}
            for place in places if neighbours else ():
                if place + 1 < len(passage.stems) and passage.stems[place + 1] in neighbours:
                    read[place : place + 2] |= _BIT["shared pair"]
    if sentences.any():
        read[(sentences >= 0.99 * sentences.max())[passage.sentence]] |= _BIT["best sentence"]
        read[(sentences >= 0.6 * sentences.max())[passage.sentence]] |= _BIT["good sentence"]
        read[(clauses >= 0.99 * clauses.max())[passage.clause]] |= _BIT["best clause"]

    numbers = quantities(pair.passage)
    bits = _relevant_ranks(pair, numbers, present[passage.sentence[numbers.words]]) | _thresholds(pair, numbers)
    _spread(read, numbers, bits)
    read[numbers.words[np.isin(numbers.measures, list(question.places))]] |= _BIT["unit asked"]
    if "or" in keys:
        _compare_options(pair, pivot, asked, read)
    return np.concatenate([asked[question.word], read[passage.word]])


@per_text
def _units(text: Text) -> frozenset[str]:
    return frozenset(measures(text).values())


@per_text
def _standing(text: Text) -> np.ndarray:
    """The bits that do not depend on the question, by word."""
    bits = np.array([*(text.string[start].isupper() for start, _ in text.words.spans), 0], np.int64) * _BIT["capital"]
    numbers = quantities(text)
    own = np.array([_BIT["number"] | _BIT.get(kind, 0) * (not kind.isalnum()) for kind in numbers.measures], np.int64)
    for size in (10, 100, 1000, 100000):
        own[numbers.values >= size] |= _BIT[str(size)]
    bits[numbers.words] |= own
    ranks = np.zeros_like(own)
    for group in numbers.groups:
        _rank(ranks, group, numbers, "all")
    _spread(bits, numbers, ranks)
    return bits


def _rank(bits: np.ndarray, group: np.ndarray, numbers: Quantities, scope: str) -> None:
    values = numbers.values[group]
    distinct = np.unique(values)
    for name, value in zip(_RANKS[:4], (distinct[-1:], distinct[-2:-1], distinct[:1], distinct[1:2]), strict=True):
        if len(value):
            bits[group[values == value]] |= _BIT[f"{scope} {name}"]
    bits[group[0]] |= _BIT[f"{scope} first"]
    bits[group[-1]] |= _BIT[f"{scope} last"]


def _spread(words: np.ndarray, numbers: Quantities, bits: np.ndarray) -> None:
    """Give each number's bits to the words that it describes, so that "Danes" knows that its share is the largest."""
    words |= np.append(bits, 0)[numbers.owner]
    unowned = numbers.owner[numbers.words] < 0
    words[numbers.words[unowned]] |= bits[unowned]


def _relevant_ranks(pair: Pair, numbers: Quantities, in_sentence: np.ndarray) -> np.ndarray:
    """Rank each measure's numbers again, among those that the question's words follow, and then surround."""
    asked = outline(pair.question).places.keys()
    after = np.array([len(following & asked) for following in numbers.following])
    bits = np.zeros(len(after), np.int64)
    for group in numbers.groups:
        for scope, scores in (("alike", after), ("focus", in_sentence)):
            best = scores[group].max()
            group = group[scores[group] == best]
            if best > 0:
                bits[group] |= _BIT[scope]
                _rank(bits, group, numbers, scope)
    return bits


def _thresholds(pair: Pair, numbers: Quantities) -> np.ndarray:
    """How each amount compares with the question's last: "over 30 yards", "between 5% and 10%"."""
    bits, own = np.zeros(len(numbers.values), np.int64), quantities(pair.question)
    question = pair.question.string.lower()
    in_digits = np.array([question[numeral.start].isdigit() for numeral in pair.question.numerals], bool)
    usable = np.isin(own.measures, [DAY, ORDINAL, YEAR], invert=True)
    limits = own.values[usable & in_digits] if (usable & in_digits).any() else own.values[usable]
    if not len(limits):
        return bits
    values, limit = numbers.values, limits[-1]
    bits[values > limit] |= _BIT["above"]
    bits[values < limit] |= _BIT["below"]
    equal = (values == limit) & bool(_INCLUSIVE.search(question))
    if len(limits) > 1 and regex.search(r"between|from \S+ to|\d ?[-–] ?\d", question):
        meets = (values >= limits[-2:].min()) & (values <= limits[-2:].max())
    elif (under := bool(_UNDER.search(question))) != bool(_OVER.search(question)):
        meets = equal | (values < limit if under else values > limit)
    else:
        return bits * numbers.amounts
    return (bits | np.where(meets, _BIT["meets"], _BIT["fails"])) * numbers.amounts


def _compare_options(pair: Pair, pivot: int, asked: np.ndarray, read: np.ndarray) -> None:
    """For "..., A or B?": find each in the passage, and say which has the larger amount and the earlier time."""
    keys, stems, numbers = pair.question.words.keys, outline(pair.question).stems, quantities(pair.passage)
    breaks = [at + 1 for at in range(pivot - 1) if keys[at] in (",", ":", ";", "?", "-") and not keys[at + 1].isdigit()]
    breaks = [at for at in breaks if keys[at - 1] != "-"] or breaks
    options = range(breaks[0] if breaks else max(2 * pivot - len(keys) - 1, 1), pivot), range(pivot + 1, len(keys))
    words = [{stems[at] for at in option} - {""} for option in options]
    places = [_locate(pair.passage, own, other) for own, other in zip(words, words[::-1], strict=True)]
    if not all(places):
        return
    amounts = _amounts(pair, [place[0] for place in places])
    times = [numbers.time[place[0]] for place in places]
    for wording in (" ".join(keys[: options[0].start]), " ".join(keys)):  # an option may hold such a word itself
        early, late, low, high = (bool(regex.search(cue, wording)) for cue in (_EARLY, _LATE, _LOW, _HIGH))
        if early or late or low or high:
            break
    for own, other in ((0, 1), (1, 0)):
        more, less = amounts[own] > amounts[other], amounts[own] < amounts[other]
        earlier, later, ahead = times[own] < times[other], times[own] > times[other], places[own][0] < places[other][0]
        flags = {"option": True, "more": more, "less": less, "earlier": earlier, "later": later, "ahead": ahead}
        if low != high and (more or less):
            flags["favoured" if more == high else "unfavoured"] = True
        elif early != late and not (low or high):
            flags["favoured" if (earlier or (ahead and not later)) == early else "unfavoured"] = True
        bits = sum(_BIT[name] for name, on in flags.items() if on)
        asked[options[own].start : options[own].stop] |= bits
        read[places[own]] |= bits


def _amounts(pair: Pair, places: list[int]) -> list[float]:
    """Two different amounts of one measure if possible, each near its place; not those that the question names."""
    shape, numbers, asked = outline(pair.passage), quantities(pair.passage), outline(pair.question).places
    costs, choices = [], []
    for place in places:
        near = np.flatnonzero(numbers.amounts & (shape.sentence[numbers.words] == shape.sentence[place]))
        near = near[np.argsort(np.abs(numbers.words[near] - place), kind="stable")[:8]]
        near = near[[shape.stems[word] not in asked for word in numbers.words[near]]]
        if not len(near):
            return [np.nan, np.nan]
        words = numbers.words[near]
        costs.append(np.abs(words - place) + 12.0 * (shape.clause[words] != shape.clause[place]))
        choices.append(near)
    first, second = choices[0][:, None], choices[1]
    total = costs[0][:, None] + costs[1] + 15 * (numbers.measures[first] != numbers.measures[second])
    total += 1000 * (first == second) + 4 * ((first < second) != (places[0] < places[1]))
    best = np.unravel_index(total.argmin(), total.shape)
    return [numbers.values[near[at]] for near, at in zip(choices, best, strict=True)]


def _locate(text: Text, own: set[str], other: set[str]) -> list[int]:
    """The words of one option where most of them stand together, the most telling first."""
    shape = outline(text)
    weights = {
        stem: (0.3 if stem in other else 1) / len(shape.places[stem]) ** 0.5 for stem in own & shape.places.keys()
    }
    if not weights.keys() - other:
        return []
    sentences, clauses = np.zeros(shape.sentence[-1] + 1), np.zeros(shape.clause[-1] + 1)
    for stem, weight in sorted(weights.items()):
        sentences[shape.sentence[shape.places[stem]]] += weight
        clauses[shape.clause[shape.places[stem]]] += weight
    found = [(place, weight) for stem, weight in weights.items() if stem not in other for place in shape.places[stem]]
    found.sort(key=lambda hit: (-sentences[shape.sentence[hit[0]]] - clauses[shape.clause[hit[0]]], -hit[1], hit[0]))
    return [place for place, _ in found if shape.clause[place] == shape.clause[found[0][0]]]
