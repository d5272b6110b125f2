"""MRQA's layout (Fisch et al., 2019), once its `qas` are unfolded: `answers` lists alternatives."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeGuard

from ...files.cells import as_list
from ...files.rows import Row

_LEFT_OUT = ("context_tokens", "question_tokens", "detected_answers")


def recognises(row: Row) -> bool:
    if _is_header(row):
        return True
    is_question = "detected_answers" in row.cells or (row.unfolded and "qid" in row.cells)
    return is_question and _is_texts(row.cells.get("answers"))


def flatten(row: Row) -> Iterator[Row]:
    """The question, whose first answer is one that the file locates. The header line gives no row."""
    if _is_header(row):
        return
    cells = {name: cell for name, cell in row.cells.items() if name not in _LEFT_OUT}
    if _is_texts(texts := cells.get("answers")):
        match as_list(row.cells.get("detected_answers")):
            # The last character is included.
            case [{"char_spans": [[int(start), int(last)], *_]}, *_] if isinstance(cells.get("context"), str):
                texts = [cells["context"][start : last + 1], *texts]
                cells["answer_start"] = start
        cells["answers"] = [[text] for text in texts]
    yield Row(row.place, cells, row.error)


def _is_header(row: Row) -> bool:
    return row.cells.keys() == {"header"} and isinstance(row.cells["header"], Mapping)


def _is_texts(value: Any) -> TypeGuard[list[str]]:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
