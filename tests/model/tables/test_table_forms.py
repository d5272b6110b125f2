"""Every way to give a table reaches the model as the same cells."""

import datetime
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import torch
from approximate import approximately
from reports import REPORTS, report_pair, stirred

from drop_multispan import DropPipeline, InputError
from drop_multispan.model.handler import EndpointHandler
from drop_multispan.model.tables.forms import CellLimit, as_rows
from drop_multispan.model.tables.grid import grids

QUESTION = "What was the change in rent?"
ROWS = [["Item", "Old", "New"], ["Rent", "200", "150.5"], ["Fees", "", "-30"]]
FRAME = pd.DataFrame({"Item": ["Rent", "Fees"], "Old": [200, None], "New": [150.5, -30]})
JSON_FORMS = {
    "rows": ROWS,
    "rows of numbers": [ROWS[0], ["Rent", 200, 150.5], ["Fees", None, -30]],
    "columns": {"Item": ["Rent", "Fees"], "Old": [200.0, None], "New": [150.5, -30]},
    "records": [{"Item": "Rent", "Old": 200, "New": 150.5}, {"Item": "Fees", "New": -30}],
    "to_json": json.loads(FRAME.to_json()),
}
FORMS = JSON_FORMS | {
    "frame": FRAME,
    "indexed frame": FRAME.set_index("Item"),
    "filtered frame": FRAME.set_axis([7, 3]),
    "to_dict": FRAME.to_dict(),
    "tuples": tuple(map(tuple, ROWS)),
    "array": np.array(ROWS),
    "arrow": pa.Table.from_pandas(FRAME),
}


@pytest.fixture(scope="module")
def model():
    return stirred(**REPORTS | {"answer_selection": "derivation"})


@pytest.fixture(scope="module")
def expected(model):
    return approximately(model.predict(QUESTION, table=ROWS, heads=["operation"]))


def rows_of(table):
    return [list(row) for row in as_rows(table, CellLimit(1000))]


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_answer_from_predict_the_processor_and_the_pipeline(model, expected, form):
    table, qa = FORMS[form], DropPipeline(model, device="cpu")
    assert rows_of(table) == ROWS
    assert model.predict(QUESTION, table=table, heads=["operation"]) == expected
    assert model.predict([QUESTION] * 2, table=[table, ROWS], heads=["operation"]) == [expected] * 2
    torch.testing.assert_close(model.processor(QUESTION, table=table), model.processor(QUESTION, table=ROWS))
    assert qa(question=QUESTION, table=table, heads=["operation"]) == expected
    assert qa([{"question": QUESTION, "table": table}], heads=["operation"]) == [expected]


def test_the_handler_takes_each_form_that_json_has(model, expected):
    handler = EndpointHandler.__new__(EndpointHandler)
    handler.pipeline = DropPipeline(model, device="cpu")
    for table in JSON_FORMS.values():
        request = {"inputs": {"question": QUESTION, "table": table}, "parameters": {"heads": ["operation"]}}
        assert json.loads(json.dumps(handler(request))) == expected
    request["parameters"]["min_score"] = 1
    assert handler(request)["answers"] == []


def test_one_table_goes_with_every_question_and_none_with_one_that_has_text(model, expected):
    assert model.predict([QUESTION] * 2, table=FRAME, heads=["operation"]) == [expected] * 2
    mixed = model.predict(QUESTION, ["", "Rent was 7, then 9."], table=[FRAME, None], heads=["operation"])
    assert mixed[0] == expected
    assert {item["source"] for item in mixed[1]["evidence"]} == {"context"}


def test_labels_of_rows_are_kept():
    by_year = pd.DataFrame({"Rent": [200, 150]}, index=[2030, 2031])
    for table in (by_year, by_year.to_dict(), json.loads(by_year.to_json())):
        assert rows_of(table) == [["", "Rent"], ["2030", "200"], ["2031", "150"]]
    unaligned = {"Old": {"Rent": 1, "Fees": 2}, "New": {"Fees": 3}}
    assert rows_of(unaligned) == [["", "Old", "New"], ["Rent", "1", ""], ["Fees", "2", "3"]]


def test_cells_read_as_a_sheet_shows_them():
    cells = [1e21, 0.1 + 0.2, np.float32(0.1), 7.0, pd.NA, pd.NaT, datetime.datetime(2031, 5, 4)]
    assert rows_of([cells]) == [["1000000000000000000000", "0.3", "0.1", "7", "", "", "2031-05-04"]]


LEVELS = pd.MultiIndex.from_product([["2030", "2031"], ["Sales", "Costs"]])
TWO_LEVELS = pd.DataFrame([[11, 12, 13, 14], [21, 22, 23, 24]], ["Orl", "Vel"], LEVELS)


@pytest.mark.parametrize(
    "frame",
    [
        TWO_LEVELS,
        TWO_LEVELS.rename_axis("Town"),
        TWO_LEVELS.rename_axis("Town").reset_index(),
        TWO_LEVELS.rename_axis("Town").reset_index(col_level=1, col_fill="Unnamed: 0_level_0"),
    ],
)
def test_each_level_of_a_frames_columns_is_a_row_of_the_header(frame):
    (grid,) = grids(report_pair("What?", table=frame).passage)
    assert grid.header_rows == 2
    assert grid.columns[0].text in ("", "Town")
    assert [heading.text for heading in grid.columns[1:]] == ["2030 Sales", "2030 Costs", "2031 Sales", "2031 Costs"]
    assert [heading.text for heading in grid.rows.values()] == ["Orl", "Vel"]


@pytest.mark.parametrize(
    "table",
    [
        [["Only a header", "2031"]],
        [["7"]],
        [["a", "b", "c"], ["x", "1"], [], ["y", "2", "3", "4", "5"], [""], ["", "", "6"]],
        [[], ["", ""], ["x", "1"]],
        [["a"], ["1"], ["2"]],
        [["", "a"], ["Section"], ["Other section"]],
        [["a | b", "c ;\n"], ["[SEP]", "1\n2"]],
        pd.DataFrame(columns=["a", "b"]),
    ],
)
def test_a_small_or_ragged_table_is_answered_by_every_head(model, table):
    rows = rows_of(table)
    for answer in model.predict("Which is the largest in 2031, x or y?", table=table, top_k=100):
        for item in (item for item in answer["evidence"] if item["source"] != "question"):
            assert rows[item["row"]][item["column"]][item["start"] : item["end"]] == item["text"]


@pytest.mark.parametrize("table", [[], {}, [[]], [["", " "], [None, ""]], pd.DataFrame()])
def test_an_empty_table_is_no_table(model, table):
    assert model.predict("Who?", "Ann won.", table=table) == model.predict("Who?", "Ann won.")
    with pytest.raises(InputError, match="The table is empty"):
        model.predict("Who?", table=table)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"table": "a,b\n1,2"}, "goes in context"),
        ({"table": 7}, "not int"),
        ({"table": ["a", "b"]}, "Row 0"),
        ({"table": {"a": [1], "b": [1, 2]}}, "equally many"),
        ({"table": [["a", "b"], ["x", [1]]]}, "cell must be"),
        ({"table": ROWS, "max_passage_chars": 5}, "9 cells"),
        ({"table": ROWS, "max_passage_chars": 20}, "max_passage_chars"),
        ({"table": [ROWS] * 2, "context": ["a"] * 3}, "3 contexts but 2 tables"),
        ({"context": FRAME}, "table="),
        ({}, "a context, a table or both"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(model, arguments, message):
    with pytest.raises(InputError, match=message):
        model.predict(QUESTION, **arguments)
