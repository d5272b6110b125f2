"""What `predict` gives for a query: its evidence, its notes and its refusals; and what the model reads of a sheet."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pairs import AWKWARD_TEXT, tiny_processor
from sheets import orders, steered
from tiny import sharpened, tiny_model

from drop_multispan import InputError, Sheet
from drop_multispan.model.checks.summarised import checked_on_summary
from drop_multispan.model.heads.head import Candidate
from drop_multispan.model.text.passage import Passage

TOTAL = "What is the total amount in North?"
QUERIES = {
    TOTAL: "SELECT SUM(Amount) FROM t WHERE Region = 'North'",
    "Which order is the largest?": 'SELECT "Order" FROM t ORDER BY Amount DESC LIMIT 1',
    "List the orders.": 'SELECT "Order" FROM t',
    "What share is in North?": "SELECT 100.0 * AVG(Region = 'North') FROM t",
    "Is there a region called Atlantis?": "SELECT EXISTS(SELECT 1 FROM t WHERE Region = 'Atlantis')",
    "How many are in Atlantis?": "SELECT COUNT(*) FROM t WHERE Region = 'Atlantis'",
    "How many were in March?": "SELECT COUNT(*) FROM t WHERE MONTH(Date) = 3",
}


@pytest.fixture(scope="module")
def model():
    return steered(QUERIES)


@pytest.mark.parametrize("rows", [4, 300, 3000])
def test_a_frame_of_any_size_is_queried_whole_and_the_evidence_indexes_it(model, rows):
    table = orders(rows, seed=2)
    frame = pd.DataFrame(table[1:], columns=table[0]).astype({"Amount": float})
    answer, north = model.predict(TOTAL, table=frame), frame[frame["Region"] == "North"]
    assert answer["value"] == pytest.approx(north["Amount"].sum()) and answer["type"] == "query"
    assert answer["expression"] == """SELECT SUM("Amount") FROM t WHERE "Region" = 'North'"""
    assert [(item["row"] - 1, item["column"]) for item in answer["evidence"]] == [(at, 6) for at in north.index[:50]]
    assert [float(item["text"]) for item in answer["evidence"]] == list(north["Amount"][:50])
    assert answer["notes"][0] == f"The conditions match {len(north):,} of {rows:,} rows."
    assert ("only the first 50" in answer["notes"][-1]) == (len(north) > 50)


@pytest.mark.parametrize("rows", [4, 300])
@pytest.mark.parametrize("title", ["", "Orders (in thousands)\n\n"])
def test_a_sheet_that_is_pasted_as_text_has_evidence_in_that_text(model, rows, title):
    table = orders(rows, seed=2)
    context = title + "\n".join("\t".join(row) for row in table)
    answer = model.predict(TOTAL, context)
    assert answer["answers"] == model.predict(TOTAL, table=table)["answers"] != []
    assert answer["scale"] == ("thousand" if title else "")
    for item in answer["evidence"]:
        assert item["source"] == "context" and context[item["start"] : item["end"]] == item["text"]
        assert "role" in item or table[item["row"]][item["column"]] == item["text"]


def amounts(*cells):
    return [["Order", "Region", "Amount"], *([f"A{at}", "North", cell] for at, cell in enumerate(cells))]


def test_what_is_left_out_of_a_total_is_noted(model):
    answer = model.predict(TOTAL, table=[*amounts("1.10", "", "#DIV/0!", "2.2", "lost", "4"), ["Total", "", "7.3"]])
    assert answer["answers"] == ["7.3"]
    assert answer["notes"][1:] == [
        "The query leaves out 1 row of totals.",
        "In “Amount”, the query leaves out 1 blank cell.",
        "In “Amount”, the query leaves out 1 cell with an error, such as “#DIV/0!”.",
        "In “Amount”, the query leaves out 1 cell with no number, such as “lost”.",
    ]


def test_a_figure_that_cannot_be_read_is_not_left_out(model):
    answer = model.predict(TOTAL, table=amounts("1", "2", "10 to 12"))
    assert (answer["answers"], answer["reason"]) == ([], "not_found") and "“10 to 12”" in answer["notes"][0]


@pytest.mark.parametrize(
    "cells, text, value",
    [
        (["1.250,5", "2.000"], "3250.5", 3250.5),
        (["5%", "7%"], "12 percent", 12),
        (["1.5 million", "2 million"], "3500000", 3.5e6),
    ],
)
def test_a_total_has_the_scale_of_its_cells(model, cells, text, value):
    answer = model.predict(TOTAL, table=amounts(*cells))
    assert (answer["text"], answer["value"]) == (text, value)


def test_a_share_is_a_percentage(model):
    assert (
        model.predict("What share is in North?", table=[*amounts("1", "2"), ["B", "East", "3"]])["text"]
        == "66.67 percent"
    )


def test_a_tie_is_given_whole_unless_it_is_too_wide(model):
    tied = model.predict("Which order is the largest?", table=amounts("5", "9", "9"))
    assert tied["answers"] == ["A1", "A2"] and tied["expression"].endswith("LIMIT 2")
    assert [item.get("role") for item in tied["evidence"]] == [None, None, "compared", "compared"]
    assert model.predict("Which order is the largest?", table=amounts(*["9"] * 30))["reason"] == "not_found"


def test_a_list_is_whole_or_too_large(model):
    assert len(model.predict("List the orders.", table=orders(1000))["answers"]) == 1000
    assert model.predict("List the orders.", table=orders(1001))["reason"] == "too_large"


def test_a_name_that_no_cell_has_gives_no_but_never_a_count(model):
    asked = ["Is there a region called Atlantis?", "How many are in Atlantis?"]
    exists, count = model.predict(asked, table=orders(100))
    assert (exists["answers"], count["answers"]) == (["no"], [])
    assert "No cell of “Region” is “Atlantis”." in set(exists["notes"]) & set(count["notes"])


def test_a_guessed_order_of_dates_is_noted_and_a_call_can_settle_it(model):
    sheet = Sheet([["Order", "Date"], *([f"A{at}", "03/05/2020"] for at in range(200))])
    guessed, told = (model.predict("How many were in March?", table=sheet, day_first=order) for order in (None, True))
    assert (guessed["answers"], told["answers"]) == (["200"], ["0"])
    assert ["day_first" in " ".join(answer["notes"]) for answer in (guessed, told)] == [True, False]


def test_the_limit_is_in_cells_and_a_model_without_the_head_reads_all_or_refuses(model):
    table = orders(100)
    assert model.predict(TOTAL, table=table, max_passage_chars=50)["answers"]
    for form in (table, Sheet(table)):
        with pytest.raises(InputError, match="707 cells; max_table_cells is 700"):
            model.predict(TOTAL, table=form, max_table_cells=700)
        with pytest.raises(InputError, match="max_passage_chars"):
            tiny_model().predict(TOTAL, table=form, max_passage_chars=2000)
    assert tiny_model().predict(TOTAL, table=Sheet(table)) == tiny_model().predict(TOTAL, table=table)


def read(question, table):
    return tiny_processor(heads=["query"]).pairs([question], [Passage("", tuple(map(tuple, table)))])[0]


def test_a_table_that_fits_is_read_whole_and_a_longer_one_as_its_header_and_the_rows_named():
    assert read(TOTAL, orders(3)).summary is None
    short, long = (read("What did buyer 77x order?", orders(rows)) for rows in (100, 5000))
    assert "A77 | Buyer 77x" in long.passage.string and long.passage.string.startswith("Order | Customer")
    assert len(long) < 1.2 * len(short) < 300


def test_of_a_very_wide_sheet_the_columns_that_the_question_names_are_read():
    table = [[f"field{at}" for at in range(200)] + ["Rainfall"], *[["1"] * 201] * 5]
    assert "Rainfall" in read("What is the total rainfall?", table).passage.string


def test_another_head_may_answer_from_a_summary_only_with_a_row_that_the_question_singles_out():
    table = orders(500)
    pair = read("What did buyer 77x pay in North?", table)

    def checked(row):
        start = pair.passage.string.index(table[row][6])
        evidence = pair.evidence(pair.passage, start, start + len(table[row][6]))
        return checked_on_summary(pair.summary, Candidate([evidence.text], 0, [evidence]))

    assert checked(78).objection is None and checked(78).evidence[0][4:6] == (78, 6)
    assert checked(1).objection.reason == "too_large"
    assert checked_on_summary(pair.summary, Candidate(["0"], 0)).objection.reason == "too_large"


ODD_CELLS = [
    "",
    " ",
    "Total",
    "5",
    "-0.5",
    "1e+5",
    "9" * 19,
    "12%",
    "#N/A",
    "2020-02-30",
    "2020-03-05",
    "3/5/20 25:99",
    "—",
]
CELLS = st.sampled_from(ODD_CELLS) | AWKWARD_TEXT


@pytest.fixture(scope="module")
def untrained():
    return sharpened(tiny_model(heads=["passage_span", "query"], max_seq_length=96))


@given(st.lists(st.lists(CELLS, max_size=4), max_size=6), st.sampled_from([1, 30]), AWKWARD_TEXT)
def test_no_table_breaks_the_head_and_evidence_is_always_the_cell(untrained, rows, times, words):
    table = [["Name", "x"][: 1 + len(rows) % 2], *rows * times]
    question = f'Is the total "{words}" of Name {words} over 5% in March 2020?'
    for heads in (["query"], ["passage_span"]):
        for answer in untrained.predict(question, table=table, top_k=20, heads=heads):
            for item in answer["evidence"]:
                assert table[item["row"]][item["column"]][item["start"] : item["end"]] == item["text"]
    untrained.processor(question, table=table, answers="5")
