"""DROP's score, except that two numbers are the same only if their sign, decimal point and scale are."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

import numpy as np
import regex

from ..model.english.enumerations import itemised
from ..model.numbers.numerals import find_numerals, parse_amount
from ..model.numbers.scales import PERCENT_SIGN, SCALES
from ..model.numbers.signs import CURRENCY
from .official import best_pairing, is_blank, normalise, score_answer, word_f1

# A gold 1 is not a rounded 75%.
_COARSEST_FRACTION = Decimal("0.01")
_SIGNS_OF_AMOUNTS = regex.compile(rf"^\s*{PERCENT_SIGN}|{CURRENCY}\s*$")


class Amount(NamedTuple):
    """`number` is as displayed, with its decimal places. `unit` is what its scale multiplies it by, if it is known."""

    number: Decimal
    unit: Decimal | None


Pieces = list[str | Amount]


def score_strict(
    prediction: str | Sequence[str] | None,
    references: Sequence[Sequence[str]],
    scale: str = "",
    gold_scale: str | None = None,
) -> tuple[float, float]:
    """Exact match and F1, from 0 to 1, with the arguments of `score_answer` and the scale of each side.

    A number is right if it rounds to the gold one. Without a `gold_scale`, it may be as displayed or multiplied out.

    >>> score_strict("1,204", [["1.2"]], "thousand", "million"), score_strict("-4", [["4"]])
    ((1.0, 1.0), (0.0, 0.0))
    """
    spans = [prediction] if isinstance(prediction, str) else prediction
    accepted = [answer for answer in references if not is_blank(answer)]
    if spans is None or is_blank(spans) or not accepted:
        return score_answer(spans, references)
    predicted = [_pieces(span, scale) for span in spans]
    scores = []
    for answer in accepted + (itemised(accepted) if len(spans) > 1 else []):
        gold = [_pieces(span, gold_scale) for span in answer]
        pairs = [[_words(ours, theirs) for ours in predicted] for theirs in gold]
        exact = best_pairing([[float(ours == theirs) for ours, theirs in row] for row in pairs])
        f1 = best_pairing([[word_f1(set(ours), set(theirs)) for ours, theirs in row] for row in pairs])
        scores.append((float(exact == 1), float(np.round(f1, 2))))
    return max(exact for exact, _ in scores), max(f1 for _, f1 in scores)


def _pieces(span: str, scale: str | None) -> Pieces:
    """The amounts in digits and the text between them. A lone amount has `scale`, unless it states its own."""
    alone = parse_amount(span) is not None
    unstated = None if scale is None else SCALES.get(scale, SCALES[""])
    pieces: Pieces = []
    position = 0
    for start, mention in groupby(find_numerals(span, cell=alone), key=lambda numeral: numeral.start):
        readings = list(mention)
        numeral, end = readings[0], readings[-1].end
        if span[numeral.anchor].isalpha() or span[end : end + 1].isalpha():  # "four" and "3rd" stay words
            continue
        stated = Decimal(numeral.factor) if numeral.factor > 1 else SCALES[numeral.scale]
        if alone:
            return [Amount(numeral.value, unstated if stated == 1 else stated)]
        pieces += [_SIGNS_OF_AMOUNTS.sub("", span[position:start]), Amount(numeral.value, stated)]
        position = end
    return [*pieces, _SIGNS_OF_AMOUNTS.sub("", span[position:])] if pieces else [span]


def _words(predicted: Pieces, gold: Pieces) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Both spans as DROP's words, with a serial number for each amount. A right amount has the gold one's."""
    serials = {amount: serial for serial, amount in enumerate(gold) if isinstance(amount, Amount)}

    def serial_of(amount: Amount, place: int) -> int:
        if amount in serials:
            return serials[amount]
        return next((serials[other] for other in serials if _rounds_to(amount, other)), len(gold) + place)

    def words(pieces: Pieces) -> tuple[str, ...]:
        texts = []
        for place, piece in enumerate(pieces):
            texts.append(piece if isinstance(piece, str) else str(serial_of(piece, place)))
        return normalise(" ".join(texts))

    return words(predicted), words(gold)


def _rounds_to(predicted: Amount, gold: Amount) -> bool:
    step = Decimal(1).scaleb(int(gold.number.as_tuple().exponent))
    if gold.unit is None and _within(predicted.number, gold.number, step):
        return True
    if predicted.unit == SCALES["percent"] and gold.unit != SCALES["percent"]:
        step = min(step, _COARSEST_FRACTION)
    in_gold_units = predicted.number * (predicted.unit or 1) / (gold.unit or 1)
    return _within(in_gold_units, gold.number, step)


def _within(number: Decimal, gold: Decimal, step: Decimal) -> bool:
    """A half rounds away from zero."""
    gap = abs(number - gold)
    return gap < step / 2 or (gap == step / 2 and abs(number) < abs(gold))
