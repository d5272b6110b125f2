"""The table of operations. A new operation is one row; `config.operations` names those that a model uses."""

from collections.abc import Callable
from typing import Any, NamedTuple

import regex

from ..english.dates import Date

MAX_OPERANDS = 5
DEFAULT_PLACES = 2


class Operation(NamedTuple):
    """`compute` takes decimals, and NumPy arrays too. It applies only to questions in which `cue` is found.

    `sizes` are the numbers of operands that it takes, in any order; None means two, in order. `of_date` makes it an
    operation on dates: it gives a date's value, or None if the date will not do. `inexact` results are always rounded.
    Where their order does not matter, `shown` is 1 to write the smaller operand first, or -1 the larger.
    """

    cue: str
    compute: Callable[..., Any]
    expression: Callable[..., str]
    sizes: range | None = None
    of_date: Callable[[Date], int | None] | None = None
    inexact: bool = False
    shown: int = 0


def _between(unit: str) -> Callable[[str, str], str]:
    return lambda a, b: f"{unit} between {a} and {b}"


_CHANGE = r"increas|decreas|chang|gr[eo]w|r[io]se|f[ae]ll|drop|declin|shr[iau]nk|\b(?:up|down)\b|than|gain|los[est]"
_PERCENT = r"per ?cent|%"

OPERATIONS = {
    "days_between": Operation(
        r"\bdays?\b",
        lambda a, b: abs(a - b),
        _between("days"),
        of_date=lambda date: date.ordinal if date.day else None,
        shown=1,
    ),
    # With the day as a fraction of the month, or of the year, whole division counts the completed ones.
    "months_between": Operation(
        r"\bmonths?\b",
        lambda a, b: abs(a - b) // 32,
        _between("full months"),
        of_date=lambda date: (date.year * 12 + date.month) * 32 + date.day if date.day else None,
        shown=1,
    ),
    "calendar_months_between": Operation(
        r"\bmonths?\b",
        lambda a, b: abs(a - b),
        _between("calendar months"),
        of_date=lambda date: date.year * 12 + date.month,
        shown=1,
    ),
    "years_between": Operation(
        r"\byears?\b|\bold\b|\bage\b",
        lambda a, b: abs(a - b) // 512,
        _between("full years"),
        of_date=lambda date: date.year * 512 + date.month * 32 + date.day if date.year else None,
        shown=1,
    ),
    "mean": Operation(
        r"averag|\bmean\b",
        lambda *values: sum(values) / len(values),
        lambda *texts: f"({' + '.join(texts)}) / {len(texts)}",
        sizes=range(2, MAX_OPERANDS + 1),
        inexact=True,
    ),
    "product": Operation(
        r"\b(?:product|times|each|every|per|apiece|total|combined|altogether|in all|cost|worth)\b|multipl",
        lambda a, b: a * b,
        "{} * {}".format,
        sizes=range(2, 3),
    ),
    "ratio": Operation(
        r"\b(?:ratio|times|per(?! cent)|each|every|factor|multiple|average)\b|divid",
        lambda a, b: a / b,
        "{} / {}".format,
        inexact=True,
    ),
    "percent_of": Operation(
        rf"{_PERCENT}|\bshare\b|proportion", lambda a, b: 100 * a / b, "100 * {} / {}".format, inexact=True
    ),
    "percent_change": Operation(
        rf"^(?=.*(?:{_PERCENT}))(?=.*(?:{_CHANGE}))",
        lambda old, new: 100 * abs(new - old) / abs(old),
        lambda old, new: f"100 * |{new} - {old}| / {old.strip('(-)')}",
        inexact=True,
    ),
    # The arithmetic head can give these too. Here they are a choice among valid expressions, which needs less data.
    "number": Operation("", lambda a: a, "{}".format, sizes=range(1, 2)),
    "difference": Operation("", lambda a, b: abs(a - b), "{} - {}".format, shown=-1),
    "sum": Operation("", lambda a, b: a + b, "{} + {}".format),
    "complement": Operation(
        r"\b(?:not|non|no|other|rest|without|except|outside|besides)\b|n['’]?t\b|remain|exclud",
        lambda a: 100 - a,
        "100 - {}".format,
        sizes=range(1, 2),
    ),
}

_PLACES = {"no": 0, "zero": 0, "one": 1, "a": 1, "single": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_NEAREST = {"thousandth": 3, "hundredth": 2, "cent": 2, "tenth": 1, "ten": -1, "hundred": -2, "thousand": -3}
_ROUNDING = regex.compile(
    rf"\b(?P<places>\d|{'|'.join(_PLACES)}) (?:decimal|d\.?p\b)|nearest (?P<nearest>\w+)|\bwhole (?:number|per ?cent)"
)


def places_asked(question: str) -> int | None:
    """The decimal places that a question, in lower case, asks for."""
    match = _ROUNDING.search(question)
    if match and match["places"]:
        return _PLACES[match["places"]] if match["places"] in _PLACES else int(match["places"])
    return _NEAREST.get(match["nearest"], 0) if match else None
