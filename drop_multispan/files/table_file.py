"""A CSV, TSV or Excel file that is itself the table to ask about."""

import re
from datetime import timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from pathlib import Path
from typing import Any

from ..model.config.errors import InputError
from .cells import as_text, is_empty
from .decoding import decode, read_bytes
from .options import ReadOptions
from .rows import Grid
from .sheets import read_delimited_grid
from .workbooks import cell_value, is_workbook, read_workbook

_DIGITS = re.compile(r"(?P<grouped>#,#+)?0+(?:\.(?P<places>0+))?(?P<percent>%)?(?![#0,.?/Ee])")
_CURRENCY = re.compile(r"[$€£¥₹]")


def read_table_file(path: str | Path, options: ReadOptions) -> list[list[str]]:
    """Every row as it stands, so that row 0 is the file's first. Only empty rows and columns at the end are dropped."""
    name, data = str(path), read_bytes(Path(path), options)
    if is_workbook(data, name):
        grid = _only_sheet(read_workbook(data, name, options, as_displayed), name)
    else:
        grid = read_delimited_grid(decode(data, name, options), name)
    lengths = [max((n for n, cell in enumerate(row, 1) if not is_empty(cell)), default=0) for row in grid]
    height = max((n for n, length in enumerate(lengths, 1) if length), default=0)
    width = max(lengths, default=0)
    if not height:
        raise InputError(f"{name}: the table is empty.")
    if height * width > options.max_passage_chars:
        raise InputError(
            f"{name}: {height * width:,} cells are over --max_passage_chars ({options.max_passage_chars:,})."
        )
    return [[as_text(cell) for cell in row[:width]] + [""] * (width - len(row)) for row in grid[:height]]


def _only_sheet(grids: dict[str, Grid], name: str) -> Grid:
    used = [title for title, grid in grids.items() if not all(is_empty(cell) for row in grid for cell in row)]
    if len(used) > 1:
        raise InputError(f"{name}: the sheets {', '.join(map(repr, used))} could each be meant. Name one with --sheet.")
    return grids[used[0]] if used else []


def as_displayed(cell: Any) -> str:
    """The cell as its reader sees it: $1,204.50 for 1204.4999 in a format for money."""
    if type(cell.value) not in (int, float):
        value = cell_value(cell)
        return str(value) if isinstance(value, timedelta) else as_text(value)
    positive_format = re.sub(r"\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]", r"\1", cell.number_format.partition(";")[0])
    digits = _DIGITS.search(positive_format)
    if not digits or re.search(r"[Ee][+-]|0,(?![#0])|/|#(?!,?#*0)|^00", positive_format):
        return as_text(cell_value(cell))  # scientific, in thousands, a fraction, or with optional or leading digits
    number = Decimal(as_text(cell.value)) * (100 if digits["percent"] else 1)
    with localcontext() as context:
        context.rounding = ROUND_HALF_UP
        text = format(abs(number), f"{',' if digits['grouped'] else ''}.{len(digits['places'] or '')}f")
    currency = "".join(_CURRENCY.findall(positive_format)[:1])
    return f"{'-' if number < 0 else ''}{currency}{text}{digits['percent'] or ''}"
