"""A number as Excel's format code shows it (ECMA-376, part 1, 18.8.31).

The value must survive being read back, so a negative number always has a minus, where Excel may use red or brackets.
For the same reason a zero is no dash, and a fraction or a power of ten is written in plain digits.
"""

import operator
import re
from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from .cells import as_text

_TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|General|E[+-][0#?]+|.', re.I | re.S)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d*\.?\d+)\]")
_CURRENCY = re.compile(r"\[\$([^-\]]*)")
_CURRENCY_CODE = re.compile(r"\s*[A-Z]{3}")
_SIGN = re.compile(r"[()−-]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DIGITS = ("0", "#", "?")
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)


class _Section(NamedTuple):
    """One of the parts between a code's semicolons."""

    condition: Callable[[float], bool] | None
    before: str
    after: str = ""
    whole: Sequence[str] = ()  # the tokens before the decimal point
    places: str = ""  # and the digits after it
    power: int = 0  # of ten, by which a percent sign or a final comma scales the number
    is_plain: bool = False

    @property
    def has_digits(self) -> bool:
        return bool(self.is_plain or self.whole or self.places)


def formatted(value: float, code: str) -> str:
    """
    >>> formatted(-1204.5, '"$"#,##0'), formatted(4850000, '0.00,,"m"'), formatted(0.384, "0.0%")
    ('-$1,205', '4.85m', '38.4%')
    """
    sections = _sections(code)
    section = _section_for(value, sections)
    if not section.has_digits:
        if any(map(str.isalnum, section.before)) or not sections[0].has_digits:
            return section.before.strip()
        section = sections[0]
    before, after = section.before, section.after
    if value < 0 and section is not sections[0]:
        before, after = _SIGN.sub("", before), _SIGN.sub("", after)
    if _CURRENCY_CODE.fullmatch(after.rstrip()) and not before.strip():  # a figure is known with its code in front
        before, after = f"{after.strip()} ", ""
    digits = _digits(Decimal(as_text(abs(value))).scaleb(section.power), section)
    sign = "-" if value < 0 and digits.strip("0.,") else ""
    signed = before + sign if any(map(str.isalpha, before)) else sign + before.lstrip()
    return " ".join(f"{signed}{digits}{after}".split())


def _section_for(value: float, sections: Sequence[_Section]) -> _Section:
    first, *others = sections
    if first.condition is not None:
        return next((part for part in sections if part.condition is None or part.condition(value)), first)
    if value < 0 and others:
        return others[0]
    return others[1] if value == 0 and len(others) > 1 else first


def _digits(number: Decimal, section: _Section) -> str:
    if section.is_plain:
        return f"{number:f}"
    rounded = number.quantize(Decimal(1).scaleb(-len(section.places)), context=_EXACT)
    whole, _, places = f"{rounded:f}".partition(".")
    places = places.rstrip("0").ljust(len(section.places.rstrip("#?")), "0")
    whole = f"{int(whole):,}" if "," in section.whole else _among_literals(whole, section.whole)
    return f"{whole}.{places}" if places else whole


def _among_literals(digits: str, tokens: Sequence[str]) -> str:
    """The digits take their places from the right, as in 000-0000."""
    shown = ""
    for index, token in reversed(list(enumerate(tokens))):
        if token in _DIGITS:
            shown = (digits[-1:] or ("0" if token == "0" else "")) + shown
            digits = digits[:-1]
        elif digits or "0" in tokens[:index]:
            shown = _literal(token) + shown
    return digits + shown


@lru_cache(1000)
def _sections(code: str) -> list[_Section]:
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    return [_section(tokens) for tokens in parts[:1] + [part for part in parts[1:3] if "@" not in part]]


def _section(tokens: list[str]) -> _Section:
    condition = next((_condition(match) for token in tokens if (match := _CONDITION.fullmatch(token))), None)
    numeric = [index for index, token in enumerate(tokens) if token in _DIGITS or _is_plain_mark(token)]
    if not any(tokens[index] != "?" for index in numeric):  # as in an accountant's zero, "-"??
        return _Section(condition, "".join(_literal(token) for token in tokens if token != "?"))
    start, stop = numeric[0], numeric[-1] + 1
    if start and tokens[start - 1] == ".":
        start -= 1
    marks = list(takewhile(lambda token: token in (",", "."), tokens[stop:]))
    body, before, after = tokens[start:stop], tokens[:start], tokens[stop + len(marks) :]
    is_plain = "/" in body or any(map(_is_plain_mark, body))
    if "/" in tokens[stop:][:1] and after[1:2] and after[1].isdecimal():  # such as eighths
        is_plain, after = True, []
    point = body.index(".") if "." in body else len(body)
    whole = body[:point]
    thousands = marks.count(",")
    while whole[-1:] == [","]:
        whole, thousands = whole[:-1], thousands + 1
    return _Section(
        condition,
        before="".join(map(_literal, before)),
        after="".join(map(_literal, after)),
        whole=whole,
        places="".join(token for token in body[point:] if token in _DIGITS),
        power=2 * tokens.count("%") - 3 * thousands,
        is_plain=is_plain,
    )


def _condition(match: re.Match[str]) -> Callable[[float], bool]:
    return lambda value: _COMPARISONS[match[1]](value, float(match[2]))


def _is_plain_mark(token: str) -> bool:
    return token.lower().startswith(("general", "@", "e+", "e-"))


def _literal(token: str) -> str:
    """Padding, colours and conditions show nothing."""
    if token[0] in "[_*":
        return currency[1] if (currency := _CURRENCY.match(token)) else ""
    return token.strip('"') if token[0] == '"' else token.removeprefix("\\")
