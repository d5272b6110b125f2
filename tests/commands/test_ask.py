import json
import re
import runpy
import shlex
from pathlib import Path

import pytest
from made_answers import made_answer
from made_documents import write_reports
from tiny import tiny_model

from drop_multispan import Documents, load
from drop_multispan.cli import main
from drop_multispan.display.terminal import format_document_answer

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


def test_the_commands_of_the_how_to_page_run(run):
    assert len(commands()) == 3
    for command in commands():
        assert "score" in run(*command).out


@pytest.mark.download
def test_the_how_to_page_gives_a_calculated_answer_with_its_page_and_cells(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_reports(tmp_path / "reports")

    def without_score(printed):
        return re.sub(r"score [\d.]+", "", printed)

    assert main(commands()[0]) == 0
    assert without_score(capsys.readouterr().out) == without_score(blocks("text")[0])
    exec(blocks("python")[0], {})
    assert capsys.readouterr().out == blocks("text")[1]


def test_the_benchmark_reports_both_targets(home, tmp_path, capsys):
    def article(name):
        asked = [{"question": f"Who grew {name}?", "answers": [{"text": "Orla"}]}]
        return {"title": name, "paragraphs": [{"context": f"Orla grew {name}.", "qas": asked}]}

    (tmp_path / "squad.json").write_text(json.dumps({"data": [article("pears"), article("plums")]}))
    runpy.run_path(str(ROOT / "benchmarks/documents.py"))["main"]([f"{tmp_path}/squad.json", f"--model={home}/ready"])
    printed = capsys.readouterr().out
    assert "F1 on 2 questions" in printed and float(re.search(r"Time ratio: ([\d.]+)", printed)[1]) > 0
