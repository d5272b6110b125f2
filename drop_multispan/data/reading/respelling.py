"""Undo what a spreadsheet did to an answer that is a number or a date. The passage's own spelling always wins."""

import datetime
import re
import unicodedata
from contextlib import suppress

from ...files.cells import CellError
from ...model.numbers.months import MONTHS
from ...model.numbers.numerals import format_number, parse_amount, parse_number

_DATE_FORMATS = ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%d-%b-%y"]
_DAMAGED = re.compile(r"\([\d.,]+\)|[\d.,]+-|\d+[/.]\d+[/.]\d+|\d\d?-[A-Z][a-z]{2}(-\d+)?|#[A-Z/0#]+[!?]?|NaN|nan|inf")


def respell(text: str, context: str, decimal_mark: str, delimiter: str) -> str:
    """A typed answer in plain form: 4 for 4.0, 2500 for 2 500, and a date as the passage writes it."""
    if len(text) > 30 or not re.match(r"[-−－]?\d", text) or _occurs(text, context):
        return text
    if re.fullmatch(r"\d{5}", text):  # perhaps a date as Excel counts it
        return date_in_passage(datetime.date(1899, 12, 30) + datetime.timedelta(int(text)), context) or text
    if re.fullmatch(r"[-\d.,]+[eE][+-]\d\d", text) and (amount := parse_amount(text)):
        return format_number(amount.value)
    if re.fullmatch(r"[-−－\d.,．，%％\s]+", text):
        number = unicodedata.normalize("NFKC", text).replace("−", "-")
        if _has_decimal_comma(number, decimal_mark, delimiter):
            number = number.replace(".", "").replace(",", ".")
        if (value := parse_number(number)) is not None:
            is_as_typed = number.isdecimal() or number.endswith("%")  # 007 keeps its zeros
            return number if is_as_typed else re.sub(r"\.0+$", "", f"{value:f}")
    dates = set()
    for form in _DATE_FORMATS:
        with suppress(ValueError):
            dates.add(datetime.datetime.strptime(text, form).date())
    # 05/03/2020 is two dates; it is respelled only if the passage has just one of them.
    found = [spelling for date in dates if (spelling := date_in_passage(date, context))]
    return found[0] if len(found) == 1 else text


def _has_decimal_comma(number: str, decimal_mark: str, delimiter: str) -> bool:
    if decimal_mark == "point" or not re.fullmatch(r"-?(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?", number):
        return False
    if decimal_mark == "comma":
        return True
    # Semicolons are what a spreadsheet writes where the decimal mark is a comma.
    if re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", number):
        if delimiter == ";":
            raise CellError(f"{number!r} may have a decimal or a thousands mark. Give --decimal_mark point or comma.")
        return False
    if "," in number and delimiter != ";":
        raise CellError(f'{number!r} may be a decimal or a list. Give --decimal_mark comma, or write ["1", "2"].')
    return delimiter == ";"


def date_in_passage(date: datetime.date, context: str) -> str | None:
    """The date as the passage spells it, if it does."""
    day, month, year = date.day, MONTHS[date.month - 1], date.year
    spellings = [f"{day} {month} {year}", f"{month} {day}, {year}", f"{month} {day} {year}", date.isoformat()[:10]]
    return next((spelling for spelling in spellings if _occurs(spelling, context)), None)


def looks_damaged(text: str, context: str) -> bool:
    """Whether the answer is a spreadsheet's error, or a form such as (3) or 5-Mar whose meaning is not certain."""
    return bool(_DAMAGED.fullmatch(text)) and text not in context


def _occurs(text: str, context: str) -> bool:
    return text in context and bool(re.search(rf"(?<!\d)(?<!\d[.,]){re.escape(text)}(?![.,]?\d)", context))
