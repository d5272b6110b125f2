"""The written questions: model-written and model-labelled, as docs/concepts/written-questions.md describes."""

import gzip
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from ...data.example import Example
from ...data.reading.questions import read_examples
from ...data.reading.sql import answer_of_sql
from ...model.query.sheet import Sheet

FOLDER = Path(__file__).parent
_HASH_DIGITS = 16

Name = Literal[
    "train",
    "short",
    "focused",
    "excerpts",
    "validation",
    "test",
    "passage_questions",
    "sheet_questions",
    "sheets_test",
    "wide_sheets",
]
Row = dict[str, Any]

# The head without which a kind of question cannot be learned, or only by accident. The others are single spans.
_HEAD_OF_KIND = {
    "list": "multi_span",
    "count": "count",
    "calc": "operation",
    "duration": "operation",
    "compare": "yes_no",
    "statement": "statement",
    "miss": "no_answer",
    "beyond": "no_answer",
}


def written_rows(name: Name) -> list[Row]:
    with gzip.open(FOLDER / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def written_questions(rows: Iterable[Row]) -> list[Example]:
    return read_examples(list(rows))


def rows_for_heads(heads: Iterable[str]) -> list[Row]:
    """The training rows that a model with these heads can learn."""
    usable = set(heads)
    return [row for row in written_rows("train") if _HEAD_OF_KIND.get(row["kind"], "passage_span") in usable]


def passage_hash(passage: str) -> str:
    """It is the same whatever the white space, in which copies of a public set differ."""
    return hashlib.sha256("".join(passage.split()).encode()).hexdigest()[:_HASH_DIGITS]


def on_public_passages(passages: Iterable[str]) -> Iterator[Row]:
    """The questions that were written on any of these passages, each with its passage."""
    known = {passage_hash(passage): passage for passage in passages}
    for row in written_rows("passage_questions"):
        if context := known.get(row.pop("passage_hash")):
            yield row | {"context": context}


def on_open_tables(tables: Mapping[str, list[list[str]]]) -> Iterator[Row]:
    """The questions that were written on any of these tables, by id, each with its table and its query's answer."""
    sheets: dict[str, Sheet] = {}
    for row in written_rows("sheet_questions"):
        name = row.pop("table_id")
        if name not in tables:
            continue
        if name not in sheets:
            sheets[name] = Sheet(tables[name])
        yield from _with_its_answer(row | {"table": tables[name]}, sheets[name])


def on_wide_sheets() -> Iterator[Row]:
    """The questions on invented sheets of many columns, each with its table and its query's answer."""
    for written in written_rows("wide_sheets"):
        sheet = Sheet(written["table"])
        for number, row in enumerate(written["questions"], 1):
            yield from _with_its_answer({"id": f"{written['id']}-{number}", **row, "table": written["table"]}, sheet)


def _with_its_answer(row: Row, sheet: Sheet) -> Iterator[Row]:
    """Nothing, if its query has none."""
    answer = answer_of_sql(row["sql"], sheet) if row["sql"] else []
    if answer or not row["sql"]:
        yield row | {"answer": answer}
