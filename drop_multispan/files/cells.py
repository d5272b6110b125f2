"""What one cell holds: text, a number or a date as text, or a list written out."""

import ast
import datetime
import json
import math
import re
import warnings
from decimal import Decimal
from typing import Any

import regex

from ..model.numbers.months import MONTHS

_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_NUMPY_SYNTAX = regex.compile(rf"""({_QUOTED}|\d+|\])(\s+(?=['"\d\[]))?|array\(|(?:,\s*dtype=[^)]{{1,12}})?\)""")


class CellError(ValueError):
    """A cell that cannot be read. Whoever catches it adds the file, row and column."""


def as_text(value: Any) -> str:
    """A single value as a person would type it: 4 for 4.0, and a date as "day month year"."""
    if isinstance(value, str):
        if not value.isascii() and re.search("[\ud800-\udfff]", value):
            raise CellError("the text holds half of a character (a lone surrogate); it was probably cut mid-emoji.")
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float):
        return format(Decimal(f"{value + 0.0:.15g}"), "f")
    if isinstance(value, datetime.datetime) and value.time() != datetime.time():
        return str(value)
    if isinstance(value, datetime.date):
        return f"{value.day} {MONTHS[value.month - 1]} {value.year}"
    if isinstance(value, datetime.time):
        return value.isoformat("seconds" if value.second else "minutes")
    if isinstance(value, int | Decimal):
        return str(value)
    raise CellError(f"expected text or a number, found {value!r:.40}.")


def raised(text: str) -> str:
    """Digits as superscripts, so that 4,277 with the footnote mark 1 is not read as 4,2771."""
    return text.translate(_SUPERSCRIPTS)


def unpack(value: Any) -> Any:
    """The list or dictionary that a cell spells out, in JSON or as pandas writes it; any other value unchanged."""
    if not isinstance(value, str) or not re.match(r"\s*[\[{]", value):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        pass
    # NumPy prints no commas, and Python would read 'a' 'b' as one string.
    source = _NUMPY_SYNTAX.sub(lambda match: (match[1] or "") + (", " if match[2] else ""), value.strip()[:100_000])
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.literal_eval(source)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if re.match(r"""\s*[\[{]+\s*['"“‘]""", value):
            raise CellError(f'{value!r:.60} starts like a list but is not one. Write ["first", "second"].') from None
        return value


def as_list(value: Any) -> list[Any]:
    """A list as it is, nothing as an empty list, and a single value as a list of one."""
    return value if isinstance(value, list) else [] if value is None or value == "" else [value]


def is_empty(cell: Any) -> bool:
    """Whether the cell holds nothing, or only white space."""
    return cell is None or (isinstance(cell, str) and not cell.strip())


def is_true(value: Any) -> bool:
    """A yes-or-no cell."""
    text = as_text(value).strip().lower()
    if text not in ("true", "yes", "y", "1", "1.0", "false", "no", "n", "0", "0.0", ""):
        raise CellError(f"expected true or false, found {value!r:.40}.")
    return text[:1] in ("t", "y", "1")
