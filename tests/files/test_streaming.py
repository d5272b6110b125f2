"""Rows that wait on disk are the rows that would be in memory, and take none."""

import gzip
import json
import os
import threading
import tracemalloc

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from drop_multispan import InputError
from drop_multispan.data.reading.questions import read_questions
from drop_multispan.files import decoding, spool
from drop_multispan.files.options import ReadOptions
from drop_multispan.files.rows import make_unique, unique_names
from drop_multispan.files.spool import DiskCounts, Recomputed, Spool
from drop_multispan.files.writing import join_answers, write_rows


def frame(count):
    """Ids repeat, and the only letter beyond ASCII comes last."""
    passages = [f'Row {n} said "{"ha " * 300}",\nand left.' for n in range(count - 1)] + ["Zoë left – at last."]
    return pd.DataFrame({"id": [f"q{n // 2}" for n in range(count)], "question": "Who left?", "context": passages})


SAVERS = {
    "json lines": lambda rows: rows.to_json(orient="records", lines=True, force_ascii=False).encode(),
    "csv": lambda rows: rows.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig"),
    "utf-16": lambda rows: rows.to_csv(index=False, sep="\t").encode("utf-16"),
    "utf-32": lambda rows: rows.to_csv(index=False).encode("utf-32"),
    "gzip": lambda rows: gzip.compress(rows.to_csv(index=False).encode()),
    "parquet": lambda rows: rows.to_parquet(),
}


@pytest.fixture(autouse=True)
def small_buffers(monkeypatch):
    """So that a small file has many blocks, which end inside lines and characters."""
    monkeypatch.setattr(decoding, "_BLOCK_BYTES", 4099)
    monkeypatch.setattr(spool, "_BYTES_IN_MEMORY", 1000)
    monkeypatch.setattr(spool, "_BLOCK_ITEMS", 7)


@pytest.mark.parametrize("name", SAVERS)
def test_a_file_of_many_blocks_is_read_whole(tmp_path, name):
    rows = frame(30)
    (tmp_path / "in").write_bytes(SAVERS[name](rows))
    questions = read_questions(tmp_path / "in", keep=Spool)
    assert [question.cells for question in questions] == rows.to_dict("records")
    assert [question.example.id for question in questions][-3:] == ["q13#2", "q14", "q14#2"]
    assert list(questions) == read_questions(tmp_path / "in")


@pytest.mark.parametrize("name", ["json lines", "csv", "gzip", "parquet"])
def test_memory_does_not_grow_with_the_rows(tmp_path, name):
    def peak(count):
        # pyarrow reads a page at a time, and by default this whole file would be one.
        paged = frame(count).to_parquet(use_dictionary=False, data_page_size=1000, write_batch_size=10)
        (tmp_path / "in").write_bytes(paged if name == "parquet" else SAVERS[name](frame(count)))
        tracemalloc.start()
        try:
            questions = read_questions(tmp_path / "in", keep=Spool)
            rows = Recomputed(lambda: (question.cells for question in questions))
            answers = Recomputed(lambda: ({"answer": "Zoë"} for _ in range(count)))
            write_rows(tmp_path / "out.csv", join_answers(rows, answers))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(2)  # imports
    added_bytes = 600 * len(frame(2).context[0])
    assert peak(900) - peak(300) < added_bytes / 4


def test_a_bad_line_keeps_its_number_far_into_a_file(tmp_path):
    line = json.dumps({"question": "Who?", "context": "Bex. " * 100})
    (tmp_path / "in.jsonl").write_bytes("\r\n".join([line] * 40 + ["", "{oops", line]).encode())
    errors = [question.error for question in read_questions(tmp_path / "in.jsonl", keep=Spool) if question.error]
    assert len(errors) == 1 and "in.jsonl, line 42: this is not valid JSON" in errors[0]


def test_a_late_byte_that_the_named_encoding_lacks_is_refused(tmp_path):
    (tmp_path / "in").write_bytes(b"question,context\n" + "Who?,Zoë.\n".encode("cp1252") * 2000 + b"Who?,\x81\n")
    with pytest.raises(InputError, match="this is not cp1252 text"):
        read_questions(tmp_path / "in", ReadOptions(encoding="cp1252"), keep=Spool)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("name", ["csv", "gzip", "parquet"])
def test_a_pipe_is_read_like_a_file(tmp_path, name):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[SAVERS[name](frame(9))], daemon=True).start()
    assert [question.cells for question in read_questions(pipe, keep=Spool)] == frame(9).to_dict("records")


def test_an_unusable_temporary_folder_is_named_as_the_cause(tmp_path, monkeypatch):
    (tmp_path / "in").write_bytes(SAVERS["csv"](frame(9)))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    with pytest.raises(InputError, match="Set TMPDIR"):
        read_questions(tmp_path / "in", keep=Spool)


@given(st.lists(st.sampled_from(["a", "A", "a#2", "a#3", "a#2#2", "1", "01", "é\0x", "é\0y"])))
def test_names_are_made_unique_alike_on_disk_and_in_memory(names):
    unique = list(unique_names(Spool(names), DiskCounts()))
    assert unique == make_unique(names) and len(set(unique)) == len(names)
    assert all(unique[names.index(name)] == name for name in names)
