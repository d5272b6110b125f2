"""doccano's export: a `text`, and in `label` its marked spans as `[start, end, name]`."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...files.cells import CellError, as_text
from ...files.rows import Row

_SPAN_COLUMNS = ("label", "labels", "entities")


def recognises(row: Row) -> bool:
    """Beside a column of answers, marked spans are something else, such as names."""
    if not isinstance(row.cells.get("text"), str) or not _offsets(row):
        return False
    return not any("answer" in name.lower() for name in row.cells)


def flatten(row: Row) -> Iterator[Row]:
    """The row with its spans as one answer. One in which nothing is marked has no label."""
    text, offsets = as_text(row.cells.get("text")), _offsets(row)
    if not offsets and row.cells.get("label"):
        raise CellError(f"each of doccano's labels is [start, end, name]; found {row.cells['label']!r:.40}.")
    for start, end in offsets:
        if not 0 <= start < end <= len(text):
            raise CellError(f"the span from {start} to {end} is not within the text's {len(text):,} characters.")
    cells = {name: cell for name, cell in row.cells.items() if name not in _SPAN_COLUMNS}
    spans = [text[start:end] for start, end in offsets]
    label = {"answer": [spans] if spans else None, "answer_start": [start for start, _ in offsets]}
    yield Row(row.place, label | cells, row.error)


def _offsets(row: Row) -> list[tuple[int, int]]:
    marks: list[Any] = next((row.cells[name] for name in _SPAN_COLUMNS if isinstance(row.cells.get(name), list)), [])
    offsets = [found for mark in marks if (found := _start_and_end(mark))]
    return sorted(set(offsets)) if len(offsets) == len(marks) else []


def _start_and_end(mark: Any) -> tuple[int, int] | None:
    if isinstance(mark, Mapping):  # in a project with relations
        mark = [mark.get("start_offset"), mark.get("end_offset"), mark.get("label")]
    match mark:
        case [int(start), int(end), str()]:
            return start, end
    return None
