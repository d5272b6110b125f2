import runpy
import sys
from pathlib import Path

import datasets
import pytest
import transformers
from tiny import sharpened, tiny_model

from drop_multispan import generate
from drop_multispan.evaluation.predicting import predict_examples
from drop_multispan.evaluation.scores import summarise
from drop_multispan.files.writing import write_rows

FOLDER = Path(__file__).parents[1] / "benchmarks"


@pytest.fixture
def speed_rows(files, capsys, monkeypatch):
    """A function from the speed benchmark's flags to the cells of its table."""
    monkeypatch.syspath_prepend(FOLDER)
    monkeypatch.setenv("TOKENIZERS_PARALLELISM", "false")
    for module, name in ((transformers.logging, "set_verbosity_error"), (datasets, "disable_progress_bars")):
        monkeypatch.setattr(module, name, lambda: None)  # these would last beyond the test

    def run(*flags):
        usual = ["--model_name_or_path", files["model_name_or_path"], "--size", "0.05", "--repeats", "1"]
        runpy.run_path(str(FOLDER / "speed.py"))["main"]([*map(str, flags), *usual])
        table = [line for line in capsys.readouterr().out.splitlines() if line.startswith("|")]
        return [line.strip("|").split("|") for line in table[2:]]

    return run


def test_the_speed_benchmark_prints_every_ratio(files, speed_rows):
    rows = speed_rows(files["train_file"])
    assert len(rows) == 12
    assert all(float(row[3]) > 0 for row in rows)
    assert float(rows[-1][3]) < 1  # the heads are a part of the step


def test_the_speed_benchmark_times_shared_layers(speed_rows, tmp_path):
    tiny_model().save_pretrained(tmp_path / "model")
    lines = [f"Who won game {number}?,The Owls won them all.,Owls" for number in range(8)]
    (tmp_path / "games.csv").write_text("\n".join(["question,context,answer", *lines]))
    rows = speed_rows(
        tmp_path / "games.csv", "--rows", "sharing", "--trained", tmp_path / "model", "--shared_layers", 1
    )
    assert [" ".join(row[0].split()[:3:2]) for row in rows] == ["answering 0", "answering 1", "training 1"]


def test_the_speed_benchmark_scores_each_converted_model_against_the_unshared_one(speed_rows, tmp_path):
    examples, scores = generate(40, seed=3), []
    rows = [{"question": e.question, "context": e.context, "answer": list(e.answers[0])} for e in examples]
    write_rows(tmp_path / "questions.json", rows)
    for layers in (0, 1):
        model = sharpened(tiny_model(heads=["passage_span" if layers else "count"], shared_layers=layers))
        model.save_pretrained(tmp_path / str(layers))
        answers = dict(zip((e.id for e in examples), predict_examples(model, examples), strict=True))
        scores.append(summarise(examples, answers)["f1"])
    models = ["--trained", tmp_path / "0", "--converted", tmp_path / "1"]
    *speeds, f1 = speed_rows(tmp_path / "questions.json", "--rows", "conversion", *models)
    assert len(speeds) == 2 and scores[0] != scores[1]
    assert [float(cell) for cell in f1[1:3]] == pytest.approx(scores, abs=0.01)


def test_where_python_has_no_resource_module_one_benchmark_starts_and_the_other_says_why_not(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    monkeypatch.setitem(sys.modules, "resource", None)
    assert "main" in runpy.run_path(str(FOLDER / "speed.py"))
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(SystemExit, match="Linux"):
        runpy.run_path(str(FOLDER / "memory.py"))


def test_the_benchmark_of_sheets_measures_coverage_loading_and_asking(tmp_path, capsys):
    main = runpy.run_path(str(FOLDER / "spreadsheets.py"))["main"]
    tiny_model(heads=["query"]).save_pretrained(tmp_path)
    asked = {"question": "How many?", "table": [["Town"], ["York"], ["Leeds"]], "sql": "SELECT COUNT(*) FROM t"}
    write_rows(tmp_path / "asked.jsonl", [asked | {"answer": "2"}, asked | {"question": "How few?", "answer": "3"}])
    for measure in (["coverage", str(tmp_path / "asked.jsonl")], ["loading"], ["asking"]):
        main([*measure, "--model", str(tmp_path), "--rows", "500", "--repeats", "1"])
    printed = capsys.readouterr().out
    assert "50.0% of 2." in printed and "| 5,000 | as document |" in printed and "Ratio: " in printed


def test_the_benchmark_of_written_questions_gives_shares_that_sum_to_all(tmp_path, capsys, monkeypatch):
    tiny_model().save_pretrained(tmp_path / "model")
    monkeypatch.setattr(sys, "argv", ["written.py", str(tmp_path / "model"), "--every", "40"])
    runpy.run_path(str(FOLDER / "written.py"))["main"]()
    rows = [line.strip("|").split("|") for line in capsys.readouterr().out.splitlines()[2:]]
    assert {"all passages", "sheet", "list"} <= {row[1].strip() for row in rows}
    assert all(sum(map(int, row[3:])) == pytest.approx(100, abs=1) for row in rows)
