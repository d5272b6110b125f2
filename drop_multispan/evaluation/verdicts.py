"""Marking an answer as a person would: right, wrong, or declined."""

from collections.abc import Sequence
from typing import Literal

from ..data.example import Example
from ..metric import score_strict
from ..metric.official import best_pairing, is_blank
from ..model.english.enumerations import itemised
from ..model.numbers.numerals import find_numerals, parse_amount

Verdict = Literal["right", "wrong", "declined"]
VERDICTS: tuple[Verdict, ...] = ("right", "wrong", "declined")

_MOST_WORDS = 0.5  # a span's F1 must be above this


def verdict(example: Example, spans: Sequence[str], scale: str = "") -> Verdict:
    """Right is a number within the gold one's rounding and with its scale, a span by most of its words, a list with
    all its items apart and no others, and silence where there is no answer.

    >>> verdict(Example("q", "Who came?", "Ann Lee and Bob came.", [["Ann Lee", "Bob"]]), ["Bob", "Ann"])
    'right'
    """
    golds = [gold for gold in example.answers if not is_blank(gold)]
    if is_blank(spans):
        return "declined" if len(golds) == len(example.answers) else "right"
    for items in golds + itemised(golds):
        same = [[float(_is_same(span, scale, item, example.scale)) for span in spans] for item in items]
        if best_pairing(same) == 1:
            return "right"
    return "wrong"


def _is_same(span: str, scale: str, gold: str, gold_scale: str | None) -> bool:
    span, gold = _in_digits(span), _in_digits(gold)
    exact, f1 = score_strict(span, [[gold]], scale, gold_scale)
    if parse_amount(span) is not None and parse_amount(gold) is not None:
        return bool(exact)
    return f1 > _MOST_WORDS


def _in_digits(text: str) -> str:
    """A number word as its digits, and any other text as it is."""
    whole = (numeral for numeral in find_numerals(text) if (numeral.start, numeral.end) == (0, len(text)))
    return next((str(numeral.value) for numeral in whole if text[0].isalpha()), text)
