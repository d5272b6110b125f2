"""What one cell of a workbook holds, and what it shows."""

import re
from datetime import timedelta
from typing import Any, NamedTuple

from .cells import as_text, raised
from .number_formats import formatted


class Looks(NamedTuple):
    number_format: str
    font: Any  # of openpyxl


def stored(value: Any, looks: Looks) -> Any:
    """The value, as text where its format changes what it means: 45%, 007."""
    if isinstance(value, str):
        value = re.sub(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", lambda match: chr(int(match[1], 16)), value)
        return re.sub(r"\r\r\n|\r\n?", "\n", value)
    if type(value) in (int, float):
        if looks.number_format.endswith("0%"):
            return f"{value * 100:.12g}%"
        if re.fullmatch("00+", looks.number_format) and value == int(value):
            return str(int(value)).zfill(len(looks.number_format))
    return value


def shown(value: Any, looks: Looks) -> str:
    """The cell as its reader sees it: $1,204.50 for 1204.4999 in a format for money. What is struck out is dropped."""
    if isinstance(value, list | tuple):  # of runs of text, each with its own font or with the cell's
        runs = (_in_font(str(run), getattr(run, "font", looks.font)) for run in value)
        return str(stored("".join(runs), looks))
    if type(value) in (int, float):
        text = as_text(value) if looks.number_format == "General" else formatted(value, looks.number_format)
    else:
        text = str(value) if isinstance(value, timedelta) else as_text(stored(value, looks))
    return _in_font(text, looks.font)


def _in_font(text: str, font: Any) -> str:
    if font.strike:
        return ""
    return raised(text) if font.vertAlign == "superscript" else text
