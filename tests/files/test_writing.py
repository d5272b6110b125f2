import csv
import datetime
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from drop_multispan.data.example import Example
from drop_multispan.data.reading.predictions import read_predictions
from drop_multispan.files.atomic import atomic_path, write_text
from drop_multispan.files.formula_guard import protect, unprotect
from drop_multispan.files.writing import join_answers, write_leaderboard, write_rows
from drop_multispan.model.config.errors import InputError

SPANS = [["=1+1"], ["007"], ["-4"], ["a, b", 'Zoë "Z"'], [], ["[1]"], ["NA"], ["bell\x07_x0007_"]]
EXAMPLES = [Example(id_, "Q?", "C") for id_ in ["1", "1#2", "007", "=x", "e", "f", "g", "h"]]
EVIDENCE = [{"text": "C", "source": "context", "start": 0, "end": 1}]
ANSWERS = [{"answers": s, "type": "count", "expression": "-1 + 2", "score": 0.25, "evidence": EVIDENCE} for s in SPANS]


@pytest.mark.parametrize("own", [{}, {"Answer": "gold", "type": "mine"}, {"answer": "a", "predicted_answers": "old"}])
@pytest.mark.parametrize("suffix", ["json", "jsonl", "csv", "tsv", "xlsx"])
def test_answers_are_read_back_as_written(tmp_path, suffix, own):
    rows = [{"id": example.id.removesuffix("#2"), **own} for example in EXAMPLES]
    answers = [{"answer": ", ".join(answer["answers"]), **answer} for answer in ANSWERS]
    write_rows(tmp_path / f"out.{suffix}", join_answers([*rows, {"id": "bad"}], [*answers, {"error": "empty"}]))
    read = read_predictions(tmp_path / f"out.{suffix}", [*EXAMPLES, Example("bad", "Q?", "C")])
    assert read == {example.id: answer for example, answer in zip(EXAMPLES, ANSWERS, strict=True)}


def test_the_leaderboard_file_holds_strings_and_lists_and_is_read_back(tmp_path):
    write_leaderboard(tmp_path / "p.json", zip([e.id for e in EXAMPLES], ANSWERS, strict=True))
    assert list(json.loads((tmp_path / "p.json").read_bytes()).values())[2:5] == ["-4", SPANS[3], ""]
    assert [p["answers"] for p in read_predictions(tmp_path / "p.json", EXAMPLES).values()] == SPANS


def test_the_users_columns_are_never_replaced():
    joined = join_answers([{"Score": 3, "note": "x"}], [{"answer": "4", "score": 0.5}])
    assert list(joined) == [{"Score": 3, "note": "x", "predicted_answer": "4", "predicted_score": 0.5}]


ROW = {"=head": "=1+1", "b": "+44 20", "c": "@sum", "d": "-2+3", "e": "-4", "f": -1.5, "g": "007", "h": "#N/A"}


def test_formulas_stay_text_in_csv(tmp_path):
    write_rows(tmp_path / "out.csv", [ROW])
    header, cells = csv.reader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [header[0], *cells] == ["'=head", "'=1+1", "'+44 20", "'@sum", "'-2+3", "-4", "-1.5", "007", "#N/A"]


def test_formulas_stay_text_in_excel(tmp_path):
    write_rows(tmp_path / "out.xlsx", [ROW])
    header, cells = load_workbook(tmp_path / "out.xlsx").active.rows
    assert [cell.value for cell in cells] == ["=1+1", "+44 20", "@sum", "-2+3", -4, -1.5, "007", "#N/A"]
    assert "".join(cell.data_type for cell in (header[0], *cells)) == "sssssnnss"


def test_a_cell_too_long_for_excel_is_reported(tmp_path, caplog):
    write_rows(tmp_path / "out.xlsx", [{"context": "x" * 40_000}])
    assert "1 cells are cut" in caplog.text


def test_json_has_no_nan(tmp_path):
    write_rows(tmp_path / "out.jsonl", [{"a": [float("nan")]}])
    assert (tmp_path / "out.jsonl").read_text() == '{"a": [null]}\n'


@given(st.text("'=+-@\t 1a"))
def test_protection_can_be_undone(text):
    assert not protect(text).startswith(("=", "+", "@", "\t"))
    assert unprotect(protect(text)) == text


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "new" / "out.txt"
    write_text(path, "old")
    with pytest.raises(KeyboardInterrupt), atomic_path(path) as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [("out.txt", "old")]


def test_an_input_a_folder_and_an_unknown_extension_are_refused(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("mine")
    (tmp_path / "link.csv").symlink_to(source)
    for name, message in [("link.csv", "is an input"), ("in.csv/x.csv", "not a folder"), ("out.txt", "--format")]:
        with pytest.raises(InputError, match=message):
            write_rows(tmp_path / name, [ROW], inputs=[source])
    with pytest.raises(InputError, match="is a folder"):
        write_text(tmp_path, "text")
    assert source.read_text() == "mine"


def test_one_prediction_serves_a_question_that_is_listed_twice():
    examples = [Example("a", "Q?", "C"), Example("a#2", "Q?", "C"), Example("a#3", "Other?", "C")]
    assert list(read_predictions([{"id": "a", "prediction_text": "x"}], examples)) == ["a", "a#2"]


def test_predictions_without_ids_are_paired_in_order_only_if_the_counts_agree():
    rows = [{"prediction": 4.0}, {"prediction": "x"}]
    assert read_predictions(rows, EXAMPLES[:2]) == {"1": {"answers": ["4"]}, "1#2": {"answers": ["x"]}}
    with pytest.raises(InputError, match="no id column"):
        read_predictions(rows, EXAMPLES)


def test_predictions_for_other_questions_are_refused():
    with pytest.raises(InputError, match="no id is that of a gold question"):
        read_predictions([{"id": "z", "answer": "x"}], EXAMPLES)


def test_excels_limits_are_counted_as_excel_counts_them(tmp_path, caplog):
    rows = [{"text": "😀" * 20_000, "old": datetime.date(1850, 5, 4), "new": datetime.date(1950, 5, 4)}]
    write_rows(tmp_path / "out.xlsx", rows)
    _, cells = load_workbook(tmp_path / "out.xlsx").active.values
    assert cells == ("😀" * 16_383, "1850-05-04", datetime.datetime(1950, 5, 4))
    assert "1 cells are cut" in caplog.text
