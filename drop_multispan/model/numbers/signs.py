"""What the marks around a number say: its currency, whether it is negative, and whether it is only a footnote."""

import regex

from .number_words import NUMBER_WORD
from .year_numbers import is_year

_CURRENCY_CODES = (
    "USD|EUR|GBP|JPY|CNY|RMB|HKD|AUD|CAD|NZD|SGD|CHF|SEK|NOK|DKK|INR|KRW|TWD|NTD|BRL|MXN|ZAR|RUB|PLN|AED|SAR|IDR|MYR"
    "|THB|ILS|NIS|NGN|PKR|CZK|HUF"
)
CURRENCY_CODE = rf"(?:{_CURRENCY_CODES}|usd|eur|gbp|rmb|Rmb|Rs\.?|Rp|RM|kr)"
CURRENCY = rf"(?:(?:\b[A-Z]{{1,3}})?\p{{Sc}}|\b{CURRENCY_CODE})"  # "$", "US$" or "USD"
MINUS = r"[-−–‒﹣－]"
# A dash can be a sign only where it joins nothing: not in "24-20" or "B-17".
_SIGN_MAY_FOLLOW = rf"(?<=^|[\s(\[=:;|~≈<>≤≥]|\d,|(?<!\d)\p{{Sc}}|\b{CURRENCY_CODE})"
SIGN = rf"(?={MINUS}){_SIGN_MAY_FOLLOW}(?<!\d\s){MINUS}"  # one that is a sign whatever the numbers around it


def ending_with(pattern: str) -> regex.Pattern:
    """A pattern that is matched backwards. `.match(text, 0, at)` finds it if it ends at `at`."""
    return regex.compile(pattern, regex.REVERSE)


_ANY_SIGN_BEFORE = ending_with(rf"(?:{MINUS}|\(|(?i:minus|negative))\s*(?:{CURRENCY}\s*)?")
_CURRENCY_BEFORE = ending_with(rf"{CURRENCY}\s*")
_DASH_BEFORE = ending_with(rf"{_SIGN_MAY_FOLLOW}{MINUS}(?:{CURRENCY}\s*)?")
_DASH_OPENING_CELL = ending_with(rf"(?<=^\s*(?:{CURRENCY}\s*)?){MINUS}\s*(?:{CURRENCY}\s*)?")
_DASH_CLOSING_CELL = regex.compile(rf"\s*+(?:{CURRENCY}\s*+)?(?P<digits>[\d.,'\p{{Zs}}]++){MINUS}\s*+")
_SIGN_WORD_BEFORE = ending_with(rf"\b(?i:minus|negative)\s+(?:{CURRENCY}\s*)?")
_LINKING_WORD = r"\b(?:of|to|from|at|is|are|was|were|and|or|then|versus)"
_MINUEND_BEFORE = ending_with(
    rf"\bplus(?:\s+or\s+|\s*/\s*|\s+)|(?:\d%?|\b(?i:{NUMBER_WORD}))\s+(?:\p{{L}}+(?<!{_LINKING_WORD})\s+)?"
)
_NUMBER_BEFORE_DASH = ending_with(
    rf"(?P<row>\d%?\s+{MINUS}?|\s{MINUS})?(?P<number>\d(?:[\d,.]{{0,30}}\d)?)(?P<gap>\s+)"
)
_ROW_GOES_ON = regex.compile(rf"%?\s+{MINUS}?\d")
_HIGHEST_SCORE = 150

_OPENING_BRACKET = ending_with(rf"\(\s*(?:{CURRENCY}\s*)?(?:{MINUS}\s*)?")
_BRACKET_UNIT = r"(?:%|(?i:percent|thousand|[mb]illion|[kmb]|mm|[mb]n|bps|pts?|[px])\b)"
# Some converted reports repeat a number in brackets: "( 21% ( 21 % ) )".
_CLOSING_BRACKET = regex.compile(rf"\s*+(?:{_BRACKET_UNIT}\s*+)?(?:\( [\d.]+ % \) )?\)")
_PERCENT_AFTER_BRACKET = regex.compile(r"\s*+%")
_SCALE_AFTER_BRACKET = regex.compile(r"\s*+(?:per\s*cent|thousand|million|billion)\b")
# Contracts say a number twice: "five (5) percent".
_RESTATED_BEFORE = ending_with(rf"(?:\d%?|\b(?i:{NUMBER_WORD}))\s*")
_LINKING_WORD_BEFORE = ending_with(r"\b(?:of|to|from|is|are|was|were)\s+")
_CELL_START_BEFORE = ending_with(rf"(?:^|\)\s*%?\s*(?:{MINUS}|to|/))\s*")
_CELL_END = regex.compile(rf"\s*+(?:{_BRACKET_UNIT}|$|[(\[*†‡/]|{MINUS}|to\b)")
_LIST_NUMBER_DIGITS = 2  # "consists of (1) land and (2) plant"

_MARK = r"\d(?:\s*,\s*\d)*+"
_TWO_DIGIT_MARK = r"(?<!(?<![\d.,])\d\d?\()\s*+\d\d\s*+"  # not after a small number: "41(11)" is two
_FOOTNOTE = regex.compile(rf"\((?<=[\d%)]\()(?:{_TWO_DIGIT_MARK}|{_MARK})\)")
_CELL_FOOTNOTE = regex.compile(rf"\(\s*+{_MARK}\s*+\)|\((?<=\S\(){_TWO_DIGIT_MARK}\)|\[\d\d?\]")


def has_currency(text: str, start: int) -> bool:
    """Whether a currency's sign or code stands before `start`."""
    return bool(_CURRENCY_BEFORE.match(text, 0, start))


def may_be_negative(text: str, start: int) -> bool:
    """One look that spares most numbers the search for a sign and for brackets."""
    return bool(_ANY_SIGN_BEFORE.match(text, 0, start))


def has_trailing_minus(cell: str) -> bool:
    """As accounting programs write "310.25-". In "1990-", the dash opens a span of years."""
    found = _DASH_CLOSING_CELL.fullmatch(cell)
    return bool(found) and found["digits"][-1].isdigit() and not is_year(found["digits"], recent=False)


def minus_sign_start(text: str, start: int, end: int, cell: bool) -> int | None:
    """Where the sign of the number at `[start:end]` begins, if it has one: a dash, or a word such as "minus"."""
    if cell and (dash := _DASH_OPENING_CELL.match(text, 0, start)):
        return dash.start()
    if dash := _DASH_BEFORE.match(text, 0, start):
        return None if _joins_two_numbers(text, dash.start(), start, end) else dash.start()
    word = _SIGN_WORD_BEFORE.match(text, 0, start)
    if word and not _MINUEND_BEFORE.match(text, 0, word.start()):
        return word.start()
    return None


def negative_brackets(text: str, start: int, end: int, cell: bool) -> tuple[int, int] | None:
    """The span of the brackets around the number at `[start:end]`, if they mean a loss and are no aside."""
    opening = _OPENING_BRACKET.match(text, 0, start)
    if not opening:
        return None
    closing = _CLOSING_BRACKET.match(text, end)
    opens_cell = cell and _CELL_START_BEFORE.match(text, 0, opening.start())
    if not closing:
        # Reports often give the closing bracket a cell of its own.
        return (opening.start(), end) if opens_cell and not text[end:].strip() else None

    span = opening.start(), closing.end()
    if has_currency(text, opening.start()) or _PERCENT_AFTER_BRACKET.match(text, closing.end()):
        return span
    if _SCALE_AFTER_BRACKET.match(text, closing.end()) and not _RESTATED_BEFORE.match(text, 0, opening.start()):
        return span
    inside = text[opening.start() + 1 : closing.end() - 1].strip()
    if is_year(inside):
        return None
    if opens_cell and _CELL_END.match(text, closing.end()):
        return span
    if len(inside) > _LIST_NUMBER_DIGITS and _LINKING_WORD_BEFORE.match(text, 0, opening.start()):
        return span
    return None


def footnote_offsets(text: str, cell: bool) -> set[int]:
    """The offsets within marks such as the "(1)" of "4,277(1)". In a cell, a loss of "(5)" looks the same."""
    pattern = _CELL_FOOTNOTE if cell else _FOOTNOTE
    return {offset for mark in pattern.finditer(text) for offset in range(*mark.span())}


def _joins_two_numbers(text: str, dash: int, start: int, end: int) -> bool:
    """Whether a dash is that of a range or a score with a stray space, "1914 -1918", and no sign, "170 -8 -27"."""
    before = _NUMBER_BEFORE_DASH.match(text, 0, dash)
    if not before or text[dash] == "−" or "\t" in before["gap"]:
        return False
    first, second = before["number"], text[start:end]
    if is_year(first, recent=False):
        return second.isdecimal() and not text.startswith("%", end) and not before["row"]
    if before["row"] or _ROW_GOES_ON.match(text, end):
        return False
    try:
        low, high = float(first.replace(",", "")), float(second.replace(",", ""))
    except ValueError:
        return False
    is_score = first.isdecimal() and second.isdecimal() and low <= _HIGHEST_SCORE
    return is_score or low < high
