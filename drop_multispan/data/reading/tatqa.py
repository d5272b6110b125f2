"""TAT-QA's layout (Zhu et al., 2021): each report has a `table`, `paragraphs` and `questions`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ...files.cells import CellError, as_list, as_text
from ...files.json_rows import as_row
from ...files.rows import Row
from ...model.numbers.scales import SCALES

_TYPES = {"arithmetic": "number", "count": "number", "span": "span", "multi-span": "spans"}


def recognises(row: Row) -> bool:
    return isinstance(row.cells.get("questions"), list) and row.cells.keys() >= {"table", "paragraphs"}


def flatten(report: Row) -> Iterator[Row]:
    """One row for each of the report's questions."""
    if not recognises(report):
        raise CellError("a TAT-QA report has 'table', 'paragraphs' and a list of 'questions'.")
    table = report.cells["table"]
    passage = {
        "context": _text(as_list(report.cells["paragraphs"])),
        "table": table.get("table", table) if isinstance(table, Mapping) else table,
    }
    for number, record in enumerate(report.cells["questions"], 1):
        row = as_row(f"{report.place}, question {number}", record)
        asked = {"uid": row.cells.get("uid"), "question": row.cells.get("question")}
        yield Row(row.place, asked | passage | _label(row.cells), row.error)


def _text(paragraphs: list[Any]) -> str:
    if not all(isinstance(paragraph, Mapping) and "text" in paragraph for paragraph in paragraphs):
        raise CellError("each of TAT-QA's paragraphs is an object with 'text'.")
    if all(isinstance(paragraph.get("order"), int) for paragraph in paragraphs):
        paragraphs = sorted(paragraphs, key=lambda paragraph: paragraph["order"])
    return "\n".join(as_text(paragraph["text"]) for paragraph in paragraphs)


def _label(question: Mapping[str, Any]) -> dict[str, Any]:
    if "answer" not in question:
        return {}
    kind = as_text(question.get("answer_type"))
    spans = as_list(question["answer"])
    formulas = {"arithmetic": question.get("derivation"), "count": "count"}
    return {
        "answer": [spans] if spans else None,
        "answer_type": _TYPES.get(kind),
        "scale": question.get("scale") or "",
        "formula": formulas.get(kind),
    }


def are_pairs(predictions: Iterable[Any]) -> bool:
    """Whether the predictions that are lists are all TAT-QA's `[answer, scale]`, and so not lists of spans."""
    lists = [prediction for prediction in predictions if isinstance(prediction, list | tuple)]
    return bool(lists) and all(len(pair) == 2 and (pair[1] in (None, *SCALES)) for pair in lists)


def from_pair(pair: Sequence[Any]) -> dict[str, Any]:
    """`[answer, scale]` as a prediction's dictionary. It keeps the `pair`, as the official score tells 0 from "0"."""
    answer, scale = pair
    return {"answers": [as_text(span) for span in as_list(answer)], "scale": scale or "", "pair": pair}
