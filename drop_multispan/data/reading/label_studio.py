"""Label Studio's JSON export: each task has its columns in `data`, and each annotation its spans in `result`."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...files.cells import CellError, as_list, as_text
from ...files.rows import Row


def recognises(row: Row) -> bool:
    return isinstance(row.cells.get("data"), Mapping) and isinstance(row.cells.get("annotations"), list)


def flatten(task: Row) -> Iterator[Row]:
    """An annotation's spans are one answer, and several annotations are alternatives. A skipped one is left out."""
    if not recognises(task):
        raise CellError("a Label Studio task has 'data' and 'annotations'.")
    annotations = [item for item in _objects(task.cells["annotations"]) if not item.get("was_cancelled")]
    answers = [spans for spans in map(_spans, annotations) if spans]
    cells = {"id": task.cells.get("id")} | task.cells["data"]
    if answers:
        cells["answer"] = [[text for _, text in spans] for spans in answers]
        cells["answer_start"] = [start for start, _ in answers[0]]
    yield Row(task.place, cells)


def _spans(annotation: Mapping[str, Any]) -> list[tuple[int, str]]:
    """Each span's offset and text, in the passage's order. An answer that was typed has the offset -1."""
    spans = []
    for region in _objects(annotation.get("result")):
        for value in _objects(region.get("value")):
            start = value["start"] if isinstance(value.get("start"), int) else -1
            spans += [(start, as_text(text)) for text in as_list(value.get("text"))]
    marked = sorted({span for span in spans if span[0] >= 0})
    return marked or spans


def _objects(value: Any) -> list[Mapping[str, Any]]:
    if not all(isinstance(item, Mapping) for item in as_list(value)):
        raise CellError(f"expected Label Studio's annotations, found {value!r:.40}.")
    return as_list(value)
