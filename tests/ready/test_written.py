"""The written questions in the package."""

import gzip
import json
from collections import Counter
from itertools import islice

import pytest
from pairs import tiny_processor
from reports import REPORTS

from drop_multispan import DropConfig, read_examples
from drop_multispan.cli import main
from drop_multispan.data.reading.sql import answer_of_sql
from drop_multispan.evaluation.verdicts import verdict
from drop_multispan.model.query.sheet import Sheet
from drop_multispan.ready.written import (
    on_open_tables,
    on_public_passages,
    on_wide_sheets,
    passage_hash,
    written_questions,
    written_rows,
)
from drop_multispan.training.replay import Replay

SPLITS = ("train", "validation", "test")
HEADS = ["passage_span", "question_span", "count", "multi_span", "operation", "yes_no", "statement", "no_answer"]
WRITTEN_ON = [
    "drop_train_2.json.gz",
    "squad_train.json.gz",
    "boolq_train.jsonl.gz",
    "natural_questions_train.jsonl.gz",
    "cuad_train.jsonl.gz",
]
QUOTED_KINDS = {"span", "list", "lookalike", "date", "printed", "choice"}


def test_no_genre_and_no_passage_is_in_two_splits():
    for field in ("genre", "context"):
        splits_with = Counter(value for name in SPLITS for value in {row[field] for row in written_rows(name)} if value)
        assert set(splits_with.values()) == {1}


@pytest.mark.parametrize("name", [*SPLITS, "short", "focused", "excerpts"])
def test_every_quotation_is_in_its_passage_and_a_count_names_its_items(name):
    for row in written_rows(name):
        text = "\n".join([row["question"], row["context"], *(cell for cells in row.get("table", []) for cell in cells)])
        quoted = row.get("evidence", []) + (row["answer"] if row.get("kind") in QUOTED_KINDS else [])
        assert row.get("genre") == "pilot" or all(words in text for words in quoted), row["id"]
        if row.get("kind") == "count" and "evidence" in row:
            assert row["answer"] == [str(len(row["evidence"]))], row["id"]


def test_the_heads_derive_nearly_every_answer_of_each_kind():
    processor = tiny_processor(
        **REPORTS | {"heads": HEADS, "whole_lists": True, "split_lists": True, "count_items": True}
    )
    rows = written_rows("test")[::2]
    examples = written_questions(rows)
    pairs = processor.pairs([e.question for e in examples], [e.passage for e in examples])
    found = [processor.derivations(p, processor.gold(p, e.label)) for p, e in zip(pairs, examples, strict=True)]
    asked = Counter(row["kind"] for row in rows)
    derived = Counter(row["kind"] for row, heads in zip(rows, found, strict=True) if heads)
    assert [kind for kind in asked if derived[kind] < 0.8 * asked[kind]] == []
    assert all(
        set(heads) == {"statement"} for row, heads in zip(rows, found, strict=True) if row["kind"] == "statement"
    )


def test_questions_on_public_passages_are_stored_without_text_and_find_their_passages(public_data):
    stored = written_rows("passage_questions")
    assert not any("context" in row for row in stored)
    passages = {example.context for name in WRITTEN_ON for example in read_examples(public_data(name))}
    joined = list(on_public_passages(passage.replace(" ", "  ") for passage in passages))
    assert [passage_hash(row["context"]) for row in joined] == [row["passage_hash"] for row in stored]


def test_replay_takes_only_written_questions_that_the_heads_can_learn():
    kinds = {row["id"]: row["kind"] for row in written_rows("train")}
    replayed = Replay(200, written_share=0.7).examples([], 0, DropConfig())
    written = Counter(kinds[example.id] for example in replayed if example.id in kinds)
    assert (len(replayed), written.total()) == (200, 140)
    assert {"span", "list", "count"} <= set(written) and not {"statement", "miss", "calc"} & set(written)


def test_the_command_writes_files_that_read_back_and_overwrites_none(tmp_path, capsys):
    assert main(["written", str(tmp_path / "new")]) == 0
    path = tmp_path / "new" / "written_test.jsonl"
    assert read_examples(path) == written_questions(written_rows("test"))
    with pytest.raises(SystemExit):
        main(["written", str(tmp_path / "new")])
    assert "would be overwritten" in capsys.readouterr().err


def test_the_command_refuses_a_file_with_none_of_the_passages(tmp_path, capsys):
    (tmp_path / "other.json").write_text(json.dumps([{"question": "Who?", "context": "Ann."}]))
    with pytest.raises(SystemExit):
        main(["written", str(tmp_path / "new"), "--passages", str(tmp_path / "other.json")])
    assert "No question was written on" in capsys.readouterr().err and not (tmp_path / "new").exists()


def test_the_packages_engine_gives_the_answers_that_plain_sqlite_gave_on_the_invented_sheets():
    examples = [example for example in written_questions(written_rows("sheets_test")) if example.sql]
    marks = Counter(verdict(e, answer_of_sql(e.sql, Sheet(e.table)) or []) for e in examples)
    assert marks["right"] >= 0.99 * len(examples)  # where a ranking ends in a tie, SQLite gives only one row


def test_questions_on_open_tables_find_their_tables(public_data):
    with gzip.open(public_data("open_tables.jsonl.gz"), "rt", encoding="utf-8") as lines:
        tables = {row["id"]: row["table"] for row in map(json.loads, lines)}
    stored = written_rows("sheet_questions")
    assert {row["table_id"] for row in stored} <= tables.keys()
    few = {row["table_id"]: tables[row["table_id"]] for row in stored[:100]}
    assert len(list(on_open_tables(few))) >= 90


def test_the_head_can_make_nearly_every_query_on_the_wide_sheets():
    examples = [example for example in written_questions(islice(on_wide_sheets(), 0, 900, 9)) if example.sql]
    processor = tiny_processor(heads=["query"])
    pairs = processor.pairs([e.question for e in examples], [e.passage for e in examples])
    derived = [processor.derivations(p, processor.gold(p, e.label)) for p, e in zip(pairs, examples, strict=True)]
    assert sum(map(bool, derived)) > 0.9 * len(examples) > 80
