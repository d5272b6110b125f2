"""Hints: what a token's spelling does not show, such as the words shared with the question and how numbers rank.

They come from rules for English and are often wrong; the model learns how far to trust each. `Hint` lists them.
"""

import numpy as np

from ..english.cues import PIVOTS
from ..english.outline import Outline, outline
from ..text.pair import Pair
from ..text.tokenized_text import Text, per_text
from .hint_bits import Hint
from .number_hints import mark_numbers, mark_numbers_for_question
from .option_hints import mark_options

BITS = tuple(Hint)
# NumPy is several times slower with a flag than with its `value`.
_SHARED_AND_RARE = (Hint.SHARED | Hint.RARE).value

_RARE_MENTIONS = 2  # a stem is rare if the passage has it no more often
# The part of the best match with the question that a sentence or a clause must reach.
_BEST_MATCH = 0.99
_GOOD_MATCH = 0.6


def hints(pair: Pair) -> np.ndarray:
    """One integer of `Hint` bits for each token of the pair."""
    question, passage = outline(pair.question), outline(pair.passage)
    question_bits = _own_bits(pair.question).copy()
    passage_bits = _own_bits(pair.passage).copy()
    keys = pair.question.words.keys
    pivot = _pivot(keys)
    shared = [stem for stem in question.places if stem in passage.places]

    question_bits[pivot:] |= Hint.RIGHT_SIDE.value
    for stem in shared:
        in_question, in_passage = question.places[stem], passage.places[stem]
        bits = _SHARED_AND_RARE if len(in_passage) <= _RARE_MENTIONS else Hint.SHARED.value
        question_bits[in_question] |= bits
        if in_question[0] < pivot:
            bits |= Hint.LEFT_SIDE.value
        if in_question[-1] > pivot:
            bits |= Hint.RIGHT_SIDE.value
        passage_bits[in_passage] |= bits

    _mark_shared_pairs(passage_bits, question, passage, shared)
    _mark_best_matches(passage_bits, passage, shared)
    mark_numbers_for_question(passage_bits, pair, shared)
    if "or" in keys:
        mark_options(question_bits, passage_bits, pair, pivot)
    return np.concatenate([question_bits[question.word], passage_bits[passage.word]])


@per_text
def _own_bits(text: Text) -> np.ndarray:
    """The bits that do not depend on the other text, by word."""
    spans = text.words.spans
    bits = np.zeros(len(spans) + 1, np.int64)
    bits[[word for word, (start, _) in enumerate(spans) if text.string[start].isupper()]] = Hint.CAPITAL.value
    mark_numbers(bits, text)
    return bits


def _pivot(keys: list[str]) -> int:
    """The word that divides a question into the two things that it compares; past the last if there is none."""
    last_place = {key: place for place, key in enumerate(keys)}
    return next((last_place[word] for word in PIVOTS if word in last_place), len(keys))


def _mark_shared_pairs(bits: np.ndarray, question: Outline, passage: Outline, shared: list[str]) -> None:
    for stem in shared:
        next_in_question = {_stem_after(question, place) for place in question.places[stem]} - {""}
        if not next_in_question:
            continue
        for place in passage.places[stem]:
            if _stem_after(passage, place) in next_in_question:
                bits[place : place + 2] |= Hint.SHARED_PAIR.value


def _stem_after(layout: Outline, place: int) -> str:
    return layout.stems[place + 1] if place + 1 < len(layout.stems) else ""


def _mark_best_matches(bits: np.ndarray, passage: Outline, shared: list[str]) -> None:
    if not shared:
        return
    weights = {stem: len(passage.places[stem]) ** -0.5 for stem in shared}  # rare stems count for more
    in_sentence = passage.weigh(passage.sentence, weights)
    in_clause = passage.weigh(passage.clause, weights)
    bits[in_sentence >= _BEST_MATCH * in_sentence.max()] |= Hint.BEST_SENTENCE.value
    bits[in_sentence >= _GOOD_MATCH * in_sentence.max()] |= Hint.GOOD_SENTENCE.value
    bits[in_clause >= _BEST_MATCH * in_clause.max()] |= Hint.BEST_CLAUSE.value
