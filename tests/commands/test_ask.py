import json
import re
import runpy
import shlex
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import openpyxl
import pytest
from made_answers import made_answer
from made_documents import INVOICES, RESULTS, write_how_to_files, write_reports
from tiny import tiny_model

from drop_multispan import Documents, load
from drop_multispan.cli import main
from drop_multispan.display.terminal import format_document_answer
from drop_multispan.files.writing import write_rows
from drop_multispan.model.numbers.numerals import parse_number

ROOT = Path(__file__).parents[2]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/how-to/documents.md").read_text(), re.S)


def commands():
    lines = "".join(blocks("sh")).splitlines()
    return [shlex.split(line)[1:] for line in lines if line.startswith("drop-multispan")]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A folder with `reports/`, in which `ready` names a tiny model."""
    folder = tmp_path_factory.mktemp("home")
    write_reports(folder / "reports")
    tiny_model(heads=["passage_span", "count", "operation"]).save_pretrained(folder / "ready")
    return folder


@pytest.fixture
def run(home, folder_as_ready, monkeypatch, capsys):
    monkeypatch.chdir(home)

    def run(*arguments, status=0):
        assert main([*map(str, arguments), "--device", "cpu"]) == status
        return capsys.readouterr()

    return run


def test_json_is_the_answer_of_documents_with_its_alternatives(run):
    printed = json.loads(run("ask", "Revenue?", "reports", "--json", "--top_k", "2", "--heads", "operation").out)
    first, second = Documents("reports").ask("Revenue?", load("ready"), top_k=2, heads=["operation"])
    assert printed.keys() == {*first, "alternatives"}
    assert (printed["evidence"], printed["alternatives"][0]["answer"]) == (first["evidence"], second["answer"])


def test_an_answer_from_a_part_says_so_and_read_all_reads_the_rest(run):
    counting = ["ask", "How many sites have employees?", "reports", "--heads", "count"]
    assert re.search(r"\nRead \d\d?% of the text\.\n$", run(*counting).out)
    assert run(*counting, "--read_all").out.endswith("\nRead all the text.\n")


def test_a_bad_file_in_a_folder_is_reported_and_one_that_is_named_is_an_error(run, tmp_path, capsys):
    (tmp_path / "old.doc").write_bytes(b"\xd0\xcf\x11\xe0")
    printed = run("ask", "Revenue?", "reports", tmp_path, status=1)
    assert "score" in printed.out
    assert "old.doc: .doc files cannot be read" in printed.err and "1 of 4 files" in printed.err
    with pytest.raises(SystemExit, match="2"):
        run("ask", "Revenue?", tmp_path / "old.doc")
    assert "error: " in capsys.readouterr().err


def test_predict_takes_a_document_as_its_context_file(run):
    flags = ["--question", "Change?", "--context_file", "reports/staff.docx", "--heads", "operation", "--json"]
    evidence = json.loads(run("predict", *flags).out)["evidence"]
    assert {(item["text"], item.get("row")) for item in evidence} & {("46", 1), ("31", 2), ("18", 3)}


def test_evidence_is_shown_under_its_place_without_control_characters():
    context = "Crop\n\n| Site | Tonnes |\n| --- | --- |\n| Elm | 46 |\n\nWe sold 31 tonnes."

    def item(text, **place):
        start = context.index(text)
        return {"text": text, "source": "context", "start": start, "end": start + 2, "page": None} | place

    evidence = [item("46", document="a\x1b.xlsx", sheet="Crop", row=4, column=2), item("31", document="b.pdf", page=7)]
    answer = made_answer("15", expression="46 - 31", evidence=evidence)
    assert format_document_answer(answer | {"context": context}, "Left?").splitlines()[2:] == [
        "  a .xlsx, sheet Crop",
        "    C5: | Elm | [[46]] |",
        "  b.pdf, page 7",
        "    We sold [[31]] tonnes.",
    ]


def test_each_writes_a_row_for_each_file_with_evidence_and_no_formula(run, tmp_path):
    (tmp_path / "=1+1.txt").write_text("=SUM(A1)")
    (tmp_path / "asked.csv").write_text("note,question\nx,=Who?\ny,How many?\n")
    flags = ["--each", "--questions", tmp_path / "asked.csv", "--heads", "passage_span", "--min_score", "0"]
    run("ask", "reports", tmp_path / "=1+1.txt", "--output", tmp_path / "fields.xlsx", *flags)
    sheet = openpyxl.load_workbook(tmp_path / "fields.xlsx").active
    header, *rows = sheet.values
    assert header[:5] == ("document", "=Who?", "How many?", "score: =Who?", "evidence: =Who?") and len(rows) == 4
    assert rows[0][4].startswith("reports/annual-report.pdf, page ") and "[[" in rows[0][4]
    assert all(cell.data_type != "f" for row in sheet for cell in row)

    [printed] = map(json.loads, run("ask", "reports", "--files", "*.pdf", "--json", *flags).out.splitlines())
    assert (printed["document"], printed["=Who?"]["text"]) == rows[0][:2]
    assert "reports/staff.docx: Who?\n" in run("ask", "Who?", "--each", "reports").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("Who?", "PATH"),
        ("Who? reports --output a.csv", "Add --each"),
        ("Who? reports --each --output a.pdf", "end the name in"),
        ("reports --each --questions missing.txt", "missing.txt"),
        ("Who? reports --files *.xlsx", "matches no document"),
        ("Who? {0} --each --output {0}/staff.csv", "is one of the documents"),
    ],
)
def test_a_mistake_in_the_flags_is_named(run, tmp_path, capsys, arguments, message):
    (tmp_path / "staff.csv").write_text("Site,Staff\nElm Row,46\n")
    with pytest.raises(SystemExit, match="2"):
        run("ask", *arguments.format(tmp_path).split())
    assert message in capsys.readouterr().err


@pytest.mark.download
def test_the_how_to_page_goes_from_a_folder_to_an_index_two_files_a_table_and_http(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_how_to_files(tmp_path)
    asking, each, serving, *others = commands()
    answer_shown, printed_by_python, questions = blocks("text")[:3]

    def without_score(printed):
        return re.sub(r"score [\d.]+", "", printed)

    assert main(asking) == 0
    assert without_score(capsys.readouterr().out) == without_score(answer_shown)
    assert len(list(Path("reports.index").iterdir())) == 4

    exec(blocks("python")[0], names := {})
    assert capsys.readouterr().out == printed_by_python

    Path("fields.txt").write_text(questions)
    assert main(each) == 0
    _, *rows = openpyxl.load_workbook("fields.xlsx").active.values
    assert [tuple(map(str, row[1:5])) for row in rows] == [invoice[:4] for invoice in INVOICES]
    assert [parse_number(str(row[5])) for row in rows] == [parse_number(invoice[4]) for invoice in INVOICES]
    assert all(main(command) == 0 for command in others)

    body = shlex.split(re.search("^curl.*", "".join(blocks("sh")), re.M)[0])[-1]
    command = [sys.executable, "-m", "drop_multispan", *serving, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = re.search(r"http://127\.0\.0\.1:(\d+)", server.stdout.readline())[1]
            with closing(HTTPConnection("127.0.0.1", int(port), timeout=120)) as connection:
                connection.request("POST", "/", body)
                served = json.load(connection.getresponse())
        finally:
            server.kill()
    assert all(served[name] == names["answer"][name] for name in ("text", "evidence", "context"))


def test_the_benchmarks_on_real_files_mark_answers_passages_and_tables(home, tmp_path, capsys):
    write_reports(tmp_path)
    asked = [{"question": "Where is the canteen?", "answer": [answer]} for answer in ("mill  lane", "Dock Road")]
    asked += [{"question": "Growth?", "answer": ["15%"], "exe_ans": "0.15476", "kind": "finqa"}]
    write_rows(tmp_path / "questions.jsonl", [row | {"id": "q", "files": ["staff.docx"]} for row in asked])
    names = runpy.run_path(str(ROOT / "benchmarks/real_documents.py"))
    names["main"]([str(tmp_path), f"--model={home}/ready"])
    assert names["accepted_answers"](asked[2]) == [["15%"], ["15.5%"]]

    tables = [{"table": RESULTS}, {"table": RESULTS}]  # half of what is wanted is found
    write_rows(tmp_path / "tables.jsonl", [{"file": "annual-report.pdf", "tables": tables}])
    runpy.run_path(str(ROOT / "benchmarks/pdf_tables.py"))["main"]([str(tmp_path)])
    printed = capsys.readouterr().out
    assert "for 50% of 2 questions" in printed and "declined, of 3 questions" in printed and "cells: 0.667" in printed


def test_the_benchmark_reports_both_targets(home, tmp_path, capsys):
    def article(name):
        asked = [{"question": f"Who grew {name}?", "answers": [{"text": "Orla"}]}]
        return {"title": name, "paragraphs": [{"context": f"Orla grew {name}.", "qas": asked}]}

    (tmp_path / "squad.json").write_text(json.dumps({"data": [article("pears"), article("plums")]}))
    runpy.run_path(str(ROOT / "benchmarks/documents.py"))["main"]([f"{tmp_path}/squad.json", f"--model={home}/ready"])
    printed = capsys.readouterr().out
    assert "F1 on 2 questions" in printed and float(re.search(r"Time ratio: ([\d.]+)", printed)[1]) > 0
