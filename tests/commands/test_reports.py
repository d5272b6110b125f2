"""Files with tables go through every command."""

import ast
import json
import re
from pathlib import Path

import openpyxl
import pytest
from reports import STATEMENT
from runs import as_flags

from drop_multispan import DropModel
from drop_multispan.cli import main


def tatqa_question(number, question, answer, answer_type, scale, derivation=""):
    fields = {"question": question, "answer": answer, "answer_type": answer_type, "scale": scale}
    return {"uid": f"q{number}", "order": number, "derivation": derivation, "answer_from": "table", **fields}


TATQA = {
    "table": {"uid": "t", "table": STATEMENT},
    "paragraphs": [{"uid": "p", "order": 1, "text": "Revenue fell because the mill was shut."}],
    "questions": [
        tatqa_question(1, "What was the change in revenue?", -500, "arithmetic", "thousand", "1,500 - 2,000"),
        tatqa_question(2, "By what percent did revenue change?", -25, "arithmetic", "percent", "(1,500-2,000)/2,000"),
        tatqa_question(3, "What was the cost of sales in 2031?", ["(900)"], "span", "thousand"),
        tatqa_question(4, "Why did revenue fall?", ["the mill was shut"], "span", ""),
    ],
}
FINQA = {
    "id": "f",
    "pre_text": ["the mill was shut ."],
    "post_text": [],
    "table": [["", "2031", "2030"], ["ships", "12", "9"]],
    "qa": {"question": "were there more ships in 2031?", "program": "greater(12, 9)", "exe_ans": "yes"},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    (folder / "tatqa.json").write_text(json.dumps([TATQA]))
    (folder / "finqa.json").write_text(json.dumps([FINQA]))
    return folder


@pytest.fixture(scope="module")
def model(folder, files):
    flags = as_flags(
        model_name_or_path=files["model_name_or_path"],
        validation_file=folder / "tatqa.json",
        output_dir=folder / "model",
        use_cpu=True,
        disable_tqdm=True,
        save_strategy="no",
        max_steps=60,
        learning_rate=3e-3,
        head_learning_rate=1e-2,
        hidden_dropout=0,
        head_dropout=0,
    )
    sources = ["--train_file", str(folder / "tatqa.json"), str(folder / "finqa.json")]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("datasets.config.HF_DATASETS_CACHE", folder / "cache")
        assert main(["train", "reports", *sources, *flags]) == 0
    return str(folder / "model")


@pytest.fixture
def printed(capsys):
    def run(*arguments):
        capsys.readouterr()
        assert main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize("name", ["tatqa.json", "finqa.json"])
def test_preprocess_derives_every_answer(folder, files, printed, name):
    flags = ["--recipe", "reports", "--model_name_or_path", files["model_name_or_path"]]
    assert printed("preprocess", folder / name, *flags)["coverage"] == 100


@pytest.mark.parametrize("name, metric", [("tatqa.json", "tatqa"), ("tatqa.json", "strict"), ("finqa.json", "strict")])
def test_a_model_that_fits_its_questions_gets_full_marks_with_sign_and_scale(folder, model, printed, name, metric):
    assert printed("evaluate", model, folder / name, "--metric", metric)["exact_match"] == 100


@pytest.mark.parametrize("output", ["answers.jsonl", "answers.csv", "answers.xlsx"])
def test_written_answers_keep_their_marks(folder, model, printed, output, tmp_path):
    assert main(["predict", model, "--file", str(folder / "tatqa.json"), "--output", str(tmp_path / output)]) == 0
    scores = printed("score", folder / "tatqa.json", tmp_path / output, "--report", tmp_path / "report.html")
    assert scores["exact_match"] == 100


def test_the_guide_to_tables_prints_what_it_says(model, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs/how-to/tables.md").read_text()
    monkeypatch.setattr("drop_multispan.load", lambda: DropModel.from_pretrained(model))
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {})
    calculation, cells = capsys.readouterr().out.splitlines()
    promised = re.search(r"```text\n(.*?)```", page, re.S)[1].splitlines()
    assert (calculation, set(ast.literal_eval(cells))) == (promised[0], set(ast.literal_eval(promised[1])))


def test_a_table_file_gives_the_cells_of_the_sheet(model, printed, tmp_path):
    book = openpyxl.Workbook()
    for row in STATEMENT:
        book.active.append(row)
    book.save(tmp_path / "table.xlsx")
    (tmp_path / "table.tsv").write_text("\r\n".join("\t".join(row) for row in STATEMENT), encoding="utf-16")
    asked = ["--question", TATQA["questions"][0]["question"], "--context", TATQA["paragraphs"][0]["text"]]
    for name in ("table.xlsx", "table.tsv"):
        answer = printed("predict", model, *asked, "--table_file", tmp_path / name)
        assert (answer["value"], answer["scale"], answer["expression"]) == (-500, "thousand", "1500 - 2000")
        assert {(item["row"], item["column"]) for item in answer["evidence"]} == {(1, 1), (1, 2), (0, 0)}
