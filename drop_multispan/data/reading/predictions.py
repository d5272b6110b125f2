"""Read predictions back, from every form that `writing` produces and from other systems' files."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...files import columns
from ...files.cells import CellError, as_list, as_text, unpack
from ...files.options import ReadOptions
from ...files.rows import Records, Row, lookup, simplify
from ...files.sources import Source, read_table
from ...files.writing import PREFIX
from ...model.config.errors import InputError
from ...model.numbers.scales import SCALES
from ..example import Example
from .gold_answers import read_scale
from .questions import read_ids
from .row_reader import read_cell
from .tatqa import are_pairs, from_pair

logger = logging.getLogger(__name__)

_NAMES = ["predicted_answers", "predicted_answer", "prediction predictions prediction_text", "answers", "answer"]


def read_predictions(
    source: Source, examples: Sequence[Example], options: ReadOptions | None = None, column: str | None = None
) -> dict[str, dict[str, Any]]:
    """For each example that has one: `answers`, and any `type`, `score`, `scale`, `expression` and `evidence`.

    `column` names the column of predictions, if its name is not a usual one.
    """
    options = options or ReadOptions()
    role = columns.Role("prediction", _NAMES, "prediction_column", column)
    table = read_table(source, [role, columns.id_role(options)], options, keyed=column or "answers")
    names = table.columns
    # Answering a sheet of answers again lengthens the prefix; the newest answers are the ones meant.
    own = [name for name in names if re.fullmatch(f"({PREFIX})+answers", name)]
    column = max(own, key=len) if own and not column else role.require(names, table.name)
    prefix = re.sub("answers?$", "", simplify(column))
    fields = {simplify(name).removeprefix(prefix): name for name in names if simplify(name).startswith(prefix)}
    has_ids = columns.id_role(options).matches(names) or "id" in names
    if not has_ids and len(table.rows) != len(examples):
        raise InputError(
            f"{table.name}: there is no id column, and its {len(table.rows):,} rows cannot be paired in order with "
            f"{len(examples):,} questions. Add an id column, or name it with --id_column."
        )
    if not has_ids:
        logger.warning("%s has no id column; its rows are paired with the questions in order.", table.name)
        ids = [example.id for example in examples]
    else:
        ids = read_ids(table, options if columns.id_role(options).matches(names) else ReadOptions(id_column="id"))

    paired = not table.sheet_like and are_pairs(row.cells.get(column) for row in table.rows)
    found = {}
    for id_, row in zip(ids, table.rows, strict=True):
        if paired and isinstance(row.cells.get(column), list):
            found[id_] = read_cell(table, row, column, from_pair)
        elif (prediction := _prediction(table, row, column, fields, options)) is not None:
            found[id_] = prediction
    known = {example.id: example for example in examples}
    if not known.keys() & ids:
        raise InputError(f"{table.name}: no id is that of a gold question: {ids[0]!r} here, {examples[0].id!r} there.")
    if unknown := [id_ for id_ in found if id_ not in known]:
        logger.warning(
            "%s: %d predictions (the first is %r) have no gold question.", table.name, len(unknown), unknown[0]
        )
    for id_, example in known.items():
        # DROP lists a few questions twice under one id, and another system's file then has one prediction for both.
        first = known.get(id_.rpartition("#")[0])
        if first and first.id in found and (first.question, first.passage) == (example.question, example.passage):
            found.setdefault(id_, found[first.id])
    return {id_: prediction for id_, prediction in found.items() if id_ in known}


def _prediction(
    table: Records, row: Row, column: str, fields: Mapping[str, str], options: ReadOptions
) -> dict[str, Any] | None:
    if row.error:
        raise table.error(row, None, row.error)
    cells = {field: row.cells.get(name) for field, name in fields.items()}
    value = row.cells.get(column)
    # In a sheet, an empty cell is an empty answer unless the row was refused.
    if (value is None and not table.sheet_like) or (not value and cells.get("error")):
        return None
    try:
        # A string in JSON is text even if it looks like a list; only a sheet has to spell lists out.
        if table.sheet_like:
            value = unpack(value)
            if isinstance(value, str) and options.answer_separator:
                value = value.split(options.answer_separator)
        if isinstance(value, Mapping) and lookup(value, "answers", "answer") is not None:
            cells, value = dict(value), lookup(value, "answers", "answer")
        prediction: dict[str, Any] = {"answers": [as_text(span) for span in as_list(value)]}
        for field, read in _FIELDS.items():
            column = fields.get(field, column)
            if cells.get(field) not in (None, ""):
                prediction[field] = read(cells[field])
    except CellError as error:
        raise table.error(row, column, error) from None
    return prediction


def _score(value: Any) -> float:
    try:
        return float(as_text(value).replace(",", "."))
    except ValueError:
        raise CellError(f"a score is a number; found {value!r:.40}.") from None


def _scale(value: Any) -> str:
    """A column that only shares the name gives no scale."""
    scale = read_scale(value, sheet_like=False)
    return scale if scale in SCALES else ""


_FIELDS: dict[str, Callable[[Any], Any]] = {
    "type": as_text,
    "expression": as_text,
    "score": _score,
    "scale": _scale,
    "evidence": unpack,
}
