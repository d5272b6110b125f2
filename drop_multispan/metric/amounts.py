"""The numbers in an answer, each with its sign, its decimal places and the scale that its text states."""

import unicodedata
from decimal import Decimal
from typing import NamedTuple

import regex

SCALES = {
    "": Decimal(1),
    "thousand": Decimal(10**3),
    "million": Decimal(10**6),
    "billion": Decimal(10**9),
    "trillion": Decimal(10**12),
    "percent": Decimal("0.01"),
}
_SPELLINGS = {
    "thousand": r"\s?thousands?\b|k\b",
    "million": r"\s?(?:millions?|mn|mln)\b|mm?\b",
    "billion": r"\s?(?:billions?|bn|bln)\b|b\b",
    "trillion": r"\s?(?:trillions?|tn)\b",
    "percent": r"\s?(?:%|per\s?cent\b|pct\b)",
}
_SCALE = "|".join(f"(?P<{scale}>{spelling})" for scale, spelling in _SPELLINGS.items())
_CURRENCY = r"(?:(?:US|HK|NT|[ACS])?[$€£¥₹]|RMB|USD|EUR|GBP)\s*+"
_AMOUNT = regex.compile(
    rf"""
    (?<![\w.])
    (?P<minus>(?<![%)])[-−–])?
    (?:{_CURRENCY})?
    (?P<open>\(\s?(?:{_CURRENCY})?)?
    (?P<inner_minus>(?<![%)])[-−–])?
    (?P<digits>(?>(?:\d{{1,3}}(?:,\d{{3}})++(?!\d)|\d+)(?:\.\d+)?|\.\d+))
    (?(open)\s?\)?)
    (?:{_SCALE}|(?!\w))
    (?(open)\s?\)?)
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_STATED = regex.compile(rf"\d\s?\)?(?:{_SCALE})", regex.IGNORECASE)


class Amount(NamedTuple):
    """`number` is as displayed, and keeps its decimal places. `scale` is None if it is not known."""

    number: Decimal
    scale: str | None


def states_scale(text: str) -> bool:
    """Whether a number in the text has a scale after it, as in "$1.2bn" or "7 percent"."""
    return bool(_STATED.search(text))


def split_amounts(span: str, scale: str | None) -> list[str | Amount]:
    """The span as its amounts and the text between them.

    If the span is one amount and nothing else, brackets make it negative, and it has `scale` unless it states its own.

    >>> split_amounts("$(1.50)", "million")
    ['', Amount(number=Decimal('-1.50'), scale='million'), '']
    """
    text = unicodedata.normalize("NFKC", span).strip().removesuffix(".")
    pieces: list[str | Amount] = []
    position = 0
    for match in _AMOUNT.finditer(text):
        alone = match[0] == text
        number = Decimal(match["digits"].replace(",", ""))
        if match["minus"] or match["inner_minus"] or (alone and match["open"] and ")" in text):
            number = number.copy_negate()
        stated = next((name for name in _SPELLINGS if match[name]), None)
        pieces += [text[position : match.start()], Amount(number, stated or (scale if alone else ""))]
        position = match.end()
    return [*pieces, text[position:]]
