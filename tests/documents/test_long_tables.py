"""A document's long tables are queried whole. A model that cannot query gets the rows that a question names."""

import csv

import openpyxl
import pytest
from made_documents import GRID, STAFF, text, write_pdf
from reportlab.platypus import Table
from sheets import orders, steered
from tiny import tiny_model

from drop_multispan import Documents, InputError, ReadOptions, Sheet
from drop_multispan.data.reading.sql import answer_of_sql
from drop_multispan.model.checks.verdict import Objection
from drop_multispan.model.heads.head import Candidate

QUERIES = {
    "What is the total amount in North?": "SELECT SUM(Amount) FROM t WHERE Region = 'North'",
    "What is the total number of employees?": "SELECT SUM(Employees) FROM t",
    "What did Buyer 140x take?": "SELECT Product FROM t WHERE Customer = 'Buyer 140x'",
}
TOTAL, EMPLOYEES, LOOK_UP = QUERIES


def check(answer, question, table):
    assert answer["answers"] == answer_of_sql(QUERIES[question], Sheet(table))
    assert all(answer["context"][item["start"] : item["end"]] == item["text"] for item in answer["evidence"])


def write_csv(path, rows):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def test_each_question_goes_to_its_sheet_of_a_workbook_and_cells_keep_their_places(tmp_path):
    book, table = openpyxl.Workbook(), orders(150)
    book.active.append(["The total is checked each spring."])
    shifted = [["Order book"], [], *([None, *row] for row in table), [], [None, "Printed in May"]]
    for title, rows in (("Orders", shifted), ("Staff", STAFF)):
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "firm.xlsx")
    documents, model = Documents(tmp_path / "firm.xlsx"), steered(QUERIES)
    for question, title, rows in ((TOTAL, "Orders", table), (LOOK_UP, "Orders", table), (EMPLOYEES, "Staff", STAFF)):
        check(answer := documents.ask(question, model), question, rows)
        for item in answer["evidence"]:
            assert (item["sheet"], book[title].cell(item["row"] + 1, item["column"] + 1).value) == (title, item["text"])
    assert "of 150 rows" in documents.ask(TOTAL, model)["notes"][0]


def test_a_table_over_many_pages_is_one_table(tmp_path):
    table = orders(150)
    path = write_pdf(tmp_path / "orders.pdf", [text("Orders", "Title"), Table(table, style=GRID, repeatRows=1)])
    check(answer := Documents(path).ask(TOTAL, steered(QUERIES)), TOTAL, table)
    assert len({item["page"] for item in answer["evidence"]}) > 2


def test_a_sheet_may_have_more_cells_than_a_passage_has_characters(tmp_path):
    table = orders(2500)
    path = write_csv(tmp_path / "orders.csv", table)
    answer = Documents(path, ReadOptions(max_passage_chars=1000)).ask(TOTAL, steered(QUERIES))
    check(answer, TOTAL, table)
    assert not answer["partial"]
    with pytest.raises(InputError, match="17,507 cells are over --max_table_cells"):
        Documents(path, ReadOptions(max_table_cells=17_000))


def test_a_model_without_the_head_reads_the_row_that_is_named_and_gives_no_total(tmp_path):
    write_csv(tmp_path / "orders.csv", orders(2500))
    (tmp_path / "notes.txt").write_text("The canteen opened in March.")
    documents, model = Documents(tmp_path), tiny_model(heads=["count"], table_features=True)
    assert "| A2345 | Buyer 2345x |" in documents.ask("What about A2345?", model)["context"]
    assert documents.ask("How many orders are in North?", model)["reason"] == "too_large"


def test_a_table_that_cannot_be_read_whole_is_not_answered_for_by_a_weaker_passage(tmp_path):
    write_csv(tmp_path / "orders.csv", orders(2500))
    (tmp_path / "notes.txt").write_text("The canteen takes orders.")
    answer = Documents(tmp_path).ask(
        "What is the total amount of the orders?", tiny_model(heads=["no_answer", "count"]), heads=["no_answer"]
    )
    assert answer["reason"] == "too_large"


def test_a_header_that_every_part_of_a_table_repeats_still_finds_the_table(tmp_path):
    path = write_csv(tmp_path / "a.csv", orders(600))
    (tmp_path / "b.txt").write_text("The total is checked each spring.")
    assert Documents(tmp_path, by_meaning=False).search(TOTAL)[0]["document"] == str(path)


@pytest.mark.parametrize("objection", [None, Objection("not_found", "The table has no such year.")])
def test_another_passage_is_tried_unless_a_check_objects_whatever_the_notes(tmp_path, monkeypatch, objection):
    monkeypatch.setattr("drop_multispan.documents.gathering.WIDEST_GAP", 100)
    write_csv(tmp_path / "orders.csv", orders(2500))
    (tmp_path / "notes.txt").write_text("Buyer 140x did take the early ferry.")
    model = tiny_model(heads=["passage_span", "query"])
    empty = Candidate([], 0.0, notes=["A date was guessed."], objection=objection)
    candidates = iter([empty, Candidate(["7"], 0.0)])
    model.heads["passage_span"].decode = lambda output, pair: iter([next(candidates)])
    answer = Documents(tmp_path).ask(LOOK_UP, model, heads=["passage_span"])
    assert answer["context"].startswith("Buyer 140x did" if objection else "| Order |")
