"""TAT-QA's official score (Zhu et al., 2021), quirks included.

Each number is multiplied by the answer's scale, and the sorted spans are joined into one text. The two texts are then
compared as sets of normalised words. A calculation or a count gets no partial credit.
"""

import math
import re
import string
from collections.abc import Sequence

import numpy as np

from ..model.numbers.numerals import states_scale

Answer = str | float | Sequence[str | float] | None

# In the order in which the official script looks for them.
_FACTORS = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "percent": 0.01}
_NO_DECORATION = str.maketrans("", "", "'\"\\$€£¥%(),[]")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLE = re.compile(r"\b(?:a|an|the)\b")
_DIGITS = re.compile(r"(?P<usual>[+-]?\d+(?:\.\d+)?)|[+-]?\.\d+")
_WORD_AFTER_DIGITS = re.compile(r"[\d.]\s?([a-zA-Z]+)")
_IN_BRACKETS = re.compile(r"\([\d.\s]+\)")
_PERCENT_SIGN = re.compile(r"[\d.\s]%")
_MAX_DIGITS = 290  # more would overflow a float


def score_tatqa(
    prediction: Answer,
    scale: str,
    gold: Sequence[str],
    gold_scale: str,
    *,
    calculated: bool = False,
    scale_once: bool = False,
) -> tuple[float, float]:
    """Exact match and F1, from 0 to 1. `calculated` says that the gold answer is arithmetic or a count.

    The official script reads "$2 million" with the scale "million" as two million millions. With `scale_once`, the
    predicted scale is not applied to a span that states its own.

    >>> score_tatqa("1.5", "million", ["1,500"], "thousand")
    (1.0, 1.0)
    """
    if not prediction or not gold:  # the official script takes the number 0 for no prediction too
        return 0.0, 0.0
    spans = [str(span) for span in (_sorted(prediction) if isinstance(prediction, list | tuple) else [prediction])]
    scales = ["" if scale_once and states_scale(span) else scale for span in spans]
    readings = [" ".join(map(_multiplied_out, spans, scales))]
    # A lone number is also tried with four decimal places, so that 0.2342 matches 23.42 percent.
    if len(spans) == 1 and not scales[0] and "%" not in spans[0] and (value := _value(spans[0])) is not None:
        readings.append(f"{value:.4f}")
    expected = _normalise(" ".join(_multiplied_out(span, gold_scale) for span in sorted(gold)))
    exact, f1 = max(_compare(_normalise(reading), expected) for reading in readings)
    return exact, exact if calculated else f1


def _sorted(spans: Sequence[str | float]) -> list[str | float]:
    return sorted(spans, key=lambda span: (isinstance(span, str), span))


def _factor(text: str) -> float:
    return next((factor for word, factor in _FACTORS.items() if word in text.lower()), 1)


def _is_number(text: str) -> bool:
    """Whether the text is a number alone, or starts with a number and a word of scale."""
    words = text.translate(_NO_DECORATION).split()
    try:
        return not math.isnan(float(words[0])) and (len(words) == 1 or _factor(words[1]) != 1)
    except (IndexError, ValueError):
        return False


def _value(text: str) -> float | None:
    """None for text, and for numbers that the official script cannot read, such as ".5". A whole number stays one."""
    match = _DIGITS.search(text.translate(_NO_DECORATION))
    if not _is_number(text) or not match or not match["usual"] or len(match[0]) > _MAX_DIGITS:
        return None
    value = float(match[0]) if "." in match[0] else int(match[0])
    if word := _WORD_AFTER_DIGITS.search(text):
        value *= _factor(word[1])
    if _IN_BRACKETS.search(text):  # not "(1,200)", whose comma hides its sign
        value *= -1
    if _PERCENT_SIGN.search(text.strip()):
        value *= 0.01
    return round(value, 4)


def _multiplied_out(span: str, scale: str) -> str:
    value = _value(span)
    if value is None:
        return f"{span} {scale}" if scale else span
    if "%" not in span:
        value = round(value, 2) * _factor(scale)
    return f"{value:.4f}"


def _normalise(text: str) -> list[str]:
    words = []
    for word in text.lower().split(" "):
        if not _is_number(word):
            word = word.translate(_NO_PUNCTUATION)
        words += [str(_value(word))] if _is_number(word) else _ARTICLE.sub(" ", word).split()
    return words


def _compare(predicted: list[str], gold: list[str]) -> tuple[float, float]:
    if predicted == gold:
        return 1.0, 1.0
    shared = len(set(predicted) & set(gold))
    if not shared:
        return 0.0, 0.0
    precision, recall = shared / len(set(predicted)), shared / len(set(gold))
    return 0.0, float(np.round(2 * precision * recall / (precision + recall), 2))
