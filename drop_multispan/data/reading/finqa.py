"""FinQA's layout (Chen et al., 2021): each record has `pre_text`, a `table`, `post_text` and one question in `qa`."""

import re
from collections.abc import Iterator, Mapping
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from ...files.cells import CellError, as_list, as_text
from ...files.rows import Row
from .finqa_programs import Unit, translate
from .table_cells import read_table_cell

# The "10 %" of "after a 10 % rise" states a percentage, and does not ask for one.
_ASKS_FOR_PERCENT = re.compile(
    r"(?<!\d)(?<!\d )(?:%|\bper ?cent)|\bpercentage|\bgrowth rate|\broi\b|\brate of return|\btotal return", re.I
)
_NUMBER = re.compile(r"-?\d{1,20}(?:\.\d+)?")
_YES_OR_NO = {"True": "yes", "False": "no"}
_TWO_PLACES = Decimal("0.01")


def recognises(row: Row) -> bool:
    return isinstance(row.cells.get("qa"), Mapping) and "table" in row.cells


def flatten(record: Row) -> Iterator[Row]:
    """The record's one question."""
    if not recognises(record):
        raise CellError("a FinQA record has 'table', and a question in 'qa'.")
    cells, asked = record.cells, record.cells["qa"]
    parts = [" ".join(map(as_text, as_list(cells.get(name)))) for name in ("pre_text", "post_text")]
    flat = {
        "id": cells.get("id"),
        "question": asked.get("question"),
        "context": "\n".join(part for part in parts if part.strip()),
        "table": cells["table"],
    }
    if "exe_ans" in asked:
        flat |= _label(asked, read_table_cell(cells["table"]) or [])
    yield Row(record.place, flat)


def _label(asked: Mapping[str, Any], table: list[list[str]]) -> dict[str, Any]:
    """The answer as a person would give it. FinQA has 0.12345 for 12.35 percent."""
    answer = as_text(asked["exe_ans"]).strip()
    answer = _YES_OR_NO.get(answer, answer)
    result = translate(as_text(asked.get("program")), table)
    if not _NUMBER.fullmatch(answer):
        return {"answer": [[answer]] if answer else None, "formula": result.formula}

    value, scale = Decimal(answer), None
    if result.unit is not Unit.AMOUNT and _ASKS_FOR_PERCENT.search(as_text(asked.get("question"))):
        scale = "percent"
        if result.unit is Unit.FRACTION:
            value, result = 100 * value, result.as_percent()
    if scale or "/" in result.formula:
        value = value.quantize(_TWO_PLACES, ROUND_HALF_UP) or value
    answer = format(value.normalize(), "f")
    return {"answer": [[answer]], "answer_type": "number", "scale": scale, "formula": result.formula}
