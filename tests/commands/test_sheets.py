"""A long sheet through the commands, and the manual's page on it."""

import csv
import json
import re
import shlex
from pathlib import Path

import pytest
from sheets import fitted, orders

from drop_multispan import Sheet
from drop_multispan.cli import main
from drop_multispan.data.reading.sql import answer_of_sql

PAGE = (Path(__file__).parents[2] / "docs/how-to/spreadsheets.md").read_text()
QUESTION, SQL = "What is the total amount for each region?", "SELECT Region, SUM(Amount) FROM t GROUP BY Region"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.S)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def model():
    return fitted(orders(60), {QUESTION: SQL, "Why?": ""})


def test_the_how_to_goes_from_a_workbook_to_a_grouped_total_with_its_query(folder_as_ready, capsys):
    making, *asking = blocks("python")
    exec(making, names := {})
    rows = [list(row) for row in Sheet(names["orders"].head(200)).rows]
    fitted(rows, {QUESTION: SQL}).save_pretrained("ready")
    capsys.readouterr()
    exec("\n".join(asking), names)
    assert capsys.readouterr().out == "".join(blocks("text"))
    assert main(shlex.split(blocks("sh")[0])[1:]) == 0
    assert names["answer"]["expression"] in capsys.readouterr().out


def test_a_table_file_is_loaded_once_for_all_questions_and_its_last_rows_count(model, capsys):
    table = orders(2000)
    with open("orders.csv", "w", newline="") as file:
        csv.writer(file).writerows(table)
    model.save_pretrained("model")
    expected = answer_of_sql(SQL, Sheet(table))
    Path("asked.jsonl").write_text(json.dumps({"question": QUESTION, "answer": expected}))
    flags = ["--table_file", "orders.csv", "--max_passage_chars", "1000"]

    assert main(["predict", "model", "--file", "asked.jsonl", "--json", *flags]) == 0
    assert json.loads(capsys.readouterr().out)["answers"] == expected
    assert main(["predict", "model", "--question", QUESTION, *flags]) == 0
    assert re.search(r"GROUP BY.*table C2 \(A0, Region\).*42 more of its cells", capsys.readouterr().out, re.S)
    assert main(["evaluate", "model", "asked.jsonl", "--report", "report.html", *flags]) == 0
    assert "100" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="2"):
        main(["predict", "model", "--question", QUESTION, *flags, "--max_table_cells", "14000"])
    assert "14,007 cells are over --max_table_cells" in capsys.readouterr().err
