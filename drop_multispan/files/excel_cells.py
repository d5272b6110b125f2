"""What one cell of a workbook holds, and what it shows."""

import re
from datetime import timedelta
from typing import Any, NamedTuple

from .cells import as_text, raised
from .number_formats import formatted


class Font(NamedTuple):
    is_struck: bool
    is_raised: bool


class Looks(NamedTuple):
    number_format: str
    font: Font


class Run(NamedTuple):
    """A part of a cell's text. Without a font of its own, it has the cell's."""

    text: str
    font: Font | None


def text_in(string: Any) -> str | list[Run]:
    """Of a string's XML. openpyxl's own reading drops the runs that follow a plain start."""
    plain = string.findtext("{*}t") or ""
    runs = [Run(run.findtext("{*}t") or "", _font_in(run.find("{*}rPr"))) for run in string.iterfind("{*}r")]
    return [Run(plain, None), *runs] if runs else plain


def _font_in(properties: Any) -> Font | None:
    if properties is None:
        return None
    is_struck = any(strike.get("val") not in ("0", "false") for strike in properties.iterfind("{*}strike"))
    return Font(is_struck, is_raised=properties.find("{*}vertAlign[@val='superscript']") is not None)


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
    if isinstance(value, list):
        return "".join(_in_font(stored(run.text, looks), run.font or looks.font) for run in value)
    if type(value) in (int, float):
        text = as_text(value) if looks.number_format == "General" else formatted(value, looks.number_format)
    else:
        text = str(value) if isinstance(value, timedelta) else as_text(stored(value, looks))
    return _in_font(text, looks.font)


def _in_font(text: str, font: Font) -> str:
    if font.is_struck:
        return ""
    return raised(text) if font.is_raised else text
