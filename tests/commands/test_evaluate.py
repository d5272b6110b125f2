import json

import pytest
from tiny import tiny_model

from drop_multispan.cli import main

PASSAGE = "Orla scored 7 points and Bex scored 3."


@pytest.fixture(scope="module")
def model():
    return tiny_model()


@pytest.fixture(scope="module")
def folder(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model")
    model.save_pretrained(path)
    return str(path)


@pytest.fixture
def gold(model, tmp_path, monkeypatch):
    """One question whose gold answer is the model's own, one that it cannot get right, and one with no label."""
    monkeypatch.chdir(tmp_path)
    own = model.predict("How many?", PASSAGE, heads=["count"])["answer"]
    lines = ["question,context,answer", f"How many?,{PASSAGE},{own}", f"Who?,{PASSAGE},Orla", f"Why?,{PASSAGE},"]
    (tmp_path / "gold.csv").write_text("\n".join(lines))
    return tmp_path / "gold.csv"


def test_it_prints_what_predict_and_then_score_do(folder, gold, capsys):
    flags = ["--heads", "count", "--output", "own.xlsx", "--report", "report.html"]
    assert main(["evaluate", folder, "gold.csv", "--json", "--metric", "strict", *flags]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["exact_match"], printed["questions_head_count"]) == (50, 2)
    assert "the strict metric" in gold.with_name("report.html").read_text(encoding="utf-8")
    main(["predict", folder, "--file", "gold.csv", "--heads", "count", "--output", "predicted.jsonl"])
    for answers in ("predicted.jsonl", "own.xlsx"):
        main(["score", "gold.csv", answers, "--json", "--metric", "strict"])
        assert json.loads(capsys.readouterr().out) == printed


def test_a_question_that_the_model_refuses_scores_nothing_and_shows_in_the_exit_code(folder, gold, capsys):
    gold.write_text(gold.read_text() + "\nWhen?,&#160;,1")
    assert main(["evaluate", folder, "gold.csv", "--json"]) == 1
    assert json.loads(capsys.readouterr().out).items() >= {"questions": 3, "missing": 1}.items()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--output", "gold.csv"], "is an input"),
        (["--report", "gold.csv"], "is an input"),
        (["--report", "a.csv", "--output", "a.csv"], "the same file"),
        (["--handle_impossible_answer", "perhaps"], "true or false"),
    ],
)
def test_a_mistake_is_found_before_the_model_is_loaded(gold, capsys, flags, message):
    with pytest.raises(SystemExit, match="2"):
        main(["evaluate", "no-such-model", "gold.csv", *flags])
    assert message in capsys.readouterr().err
