"""Rows from JSON and JSON Lines, with the nested layouts of DROP and SQuAD unfolded to one row a question."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from ..model.config.errors import InputError
from .columns import Role
from .options import ReadOptions
from .rows import Records, Row, make_unique
from .spool import Keep

_GROUPS = ("qa_pairs", "qas", "paragraphs")


def read_json(
    text: Iterable[str], name: str, roles: Sequence[Role], options: ReadOptions, keyed: str | None, keep: Keep
) -> Records:
    """`text` comes in pieces of whole lines. `keyed` names the column for the values of an `{id: value}` object."""

    def line_rows() -> Iterator[Row]:
        return (_line(line, number, name, options) for number, line in _lines(text))

    opening = [line for _, line in islice(_lines(text), 2)]
    # One document cannot go on after an object has ended, so most JSON Lines need never be in memory whole.
    if len(opening) == 2 and not next(line_rows()).error:
        return unfold(name, keep(line_rows()), keep)
    try:
        document = _parse("".join(text), name, options)
    except json.JSONDecodeError as error:
        if opening[0].strip() in "[{" or all(row.error for row in islice(line_rows(), 2)):
            cause = f"this is not valid JSON ({error.msg})"
            raise InputError(f"{name}, line {error.lineno}, column {error.colno}: {cause}.") from None
        return unfold(name, keep(line_rows()), keep)
    return unfold(name, _document_rows(document, roles, keyed), keep)


def _lines(text: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    lines = (line[1] for piece in text for line in re.finditer(r"([^\r\n]*)(?:\r\n?|\n|$)", piece) if line[0])
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def _parse(text: str, name: str, options: ReadOptions) -> Any:
    too_deep = f"{name}: the JSON is nested more than {options.max_json_depth} deep; see --max_json_depth."
    try:
        document = json.loads(text, object_pairs_hook=_keep_repeats, strict=False)
    except RecursionError:
        raise InputError(too_deep) from None
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise InputError(f"{name}: the JSON holds a number with thousands of digits.") from None
    level = [document] if isinstance(document, dict | list) else []
    for _ in range(options.max_json_depth):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        if not (level := [child for child in children if isinstance(child, (dict, list))]):
            return document
    raise InputError(too_deep)


def _keep_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A plain parser silently keeps only the last value of a repeated key."""
    record = dict(pairs)
    if len(record) == len(pairs):
        return record
    return dict(zip(make_unique(key for key, _ in pairs), (value for _, value in pairs), strict=True))


def _line(line: str, number: int, name: str, options: ReadOptions) -> Row:
    try:
        return as_row(f"line {number}", _parse(line.lstrip("\ufeff"), f"{name}, line {number}", options))
    except json.JSONDecodeError as error:
        return Row(f"line {number}", {}, f"this is not valid JSON ({error.msg}, at character {error.colno}).")


def as_row(place: str, record: Any) -> Row:
    """A row for the record, marked as bad if it is no object."""
    if isinstance(record, Mapping):
        return Row(place, {str(key): value for key, value in record.items()})
    return Row(place, {}, f"expected an object with named fields, found {record!r:.40}.")


def _document_rows(document: Any, roles: Sequence[Role], keyed: str | None) -> list[Row]:
    if isinstance(document, list):
        return [as_row(f"row {number}", record) for number, record in enumerate(document, 1)]
    values = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):  # pandas' "split"
        records = [
            dict(zip(map(str, document["columns"]), record, strict=False)) if isinstance(record, list) else record
            for record in document["data"]
        ]
        return _document_rows(records, roles, keyed)
    named = {key for role in roles for key in role.matches(list(document))}
    lists = [key for key, value in document.items() if _is_records(value) or (key == "data" and value == [])]
    if len(lists) == 1 and not _group(document) and (lists == ["data"] or named <= set(lists)):  # {"data": [rows]}
        return _document_rows(document[lists[0]], roles, keyed)
    if named or _group(document):
        if all(isinstance(value, dict) for value in values):  # pandas' default, {column: {index: cell}}
            indexes = dict.fromkeys(index for column in values for index in column)
            return _document_rows([{k: v.get(i) for k, v in document.items()} for i in indexes], roles, keyed)
        if all(isinstance(value, list) and len(value) == len(values[0]) for value in values) and len(values) > 1:
            records = [dict(zip(document, cells, strict=True)) for cells in zip(*values, strict=True)]
            return _document_rows(records, roles, keyed)
        return [Row("row 1", document)]
    rows = []
    for key, value in document.items():
        row = as_row(f"key {key!r}", {keyed: value} if keyed and not isinstance(value, dict) else value)
        rows.append(row if row.error or _group(row.cells) else Row(row.place, {"id": key} | row.cells))
    return rows


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(record, dict) for record in value)


def _group(record: Mapping[str, Any]) -> str | None:
    if "table" in record and isinstance(record.get("questions"), list):
        return None  # these paragraphs stand beside the questions, and do not hold them
    return next((key for key in record if key.lower() in _GROUPS and isinstance(record[key], list)), None)


def unfold(name: str, rows: Collection[Row], keep: Keep) -> Records:
    """A table with one row a question, each with the fields of the passage and article that hold it."""
    if not any(_group(row.cells) for row in rows):
        return Records(name, rows)
    return Records(name, keep(question for row in rows for question in _questions(row)), nested=True)


def _questions(row: Row) -> Iterator[Row]:
    group = _group(row.cells)
    if group is None:
        yield row
        return
    # An article's or a passage's own id is not its questions' id.
    shared = {key: value for key, value in row.cells.items() if key != group and key.lower() not in ("id", "uid")}
    for number, record in enumerate(row.cells[group], 1):
        child = as_row(f"{row.place}, {'paragraph' if group.lower() == 'paragraphs' else 'question'} {number}", record)
        yield from _questions(Row(child.place, shared | child.cells, child.error, unfolded=True))
