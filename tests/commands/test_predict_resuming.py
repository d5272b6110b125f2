"""`predict --file` prints as it goes, and goes on from what a stopped run finished."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from approximate import approximately
from tiny import save_tiny_encoder, tiny_model
from transformers import AutoModelForQuestionAnswering

from drop_multispan.cli import main
from drop_multispan.commands import answering, file_answers

CHUNK, TOTAL, BAD_ROW = 4, 10, 1


def write_questions(count=TOTAL, name="Orla"):
    rows = [{"question": f"Who scored {n}?", "context": f"{name} scored {n} and Bex 3."} for n in range(count)]
    rows[BAD_ROW]["context"] = ""
    Path("in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    tiny_model().save_pretrained(folder)
    return folder


@pytest.fixture(autouse=True)
def scratch(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(saved, "model")
    write_questions()


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs the command, with Ctrl-C pressed while the question `stop_at` is being answered, if that is given."""
    monkeypatch.setattr(file_answers, "_CHUNK_QUESTIONS", CHUNK)
    real = answering.predictor

    def run(*flags, stop_at=None, model="model"):
        asked = []

        def predictor(*arguments):
            def predict(examples):
                ids = [example.id for example in examples if example.id != "trial"]
                if f"question-{stop_at}" in ids:
                    raise KeyboardInterrupt
                asked.extend(ids)
                return real(*arguments)(examples)

            return predict

        monkeypatch.setattr(answering, "predictor", predictor)
        try:
            code = main(["predict", model, "--file", "in.jsonl", "--device", "cpu", *flags])
        except SystemExit as stop:
            code = stop.code
        return code, len(asked), capsys.readouterr()

    return run


def files():
    return sorted(path.name for path in Path().iterdir() if path.is_file())


@pytest.mark.parametrize("flags", [["out.csv"], ["out.json", "--top_k", "2"], ["out.json", "--format", "leaderboard"]])
def test_after_ctrl_c_the_same_command_answers_the_rest_and_writes_the_same_file(run, flags):
    output = Path(flags[0])
    run("--output", *flags)
    unbroken = output.read_bytes()
    output.write_text("older")

    code, _, printed = run("--output", *flags, stop_at=9)
    assert (code, output.read_text()) == (130, "older")
    assert "Stopped after 8 of 10 questions. The same command goes on" in printed.err

    code, asked, printed = run("--output", *flags)
    assert (code, asked, output.read_bytes()) == (1, 2, unbroken)
    assert "Resuming: 8 of 10" in printed.err and "line 2" in printed.err and "Answered 9 of 10" in printed.err
    assert files() == ["in.jsonl", output.name]


@pytest.mark.parametrize("flags", [["--json"], []])
def test_answers_are_printed_as_they_come_and_leave_no_file(run, flags):
    unbroken = run(*flags)[2].out
    so_far = run(*flags, stop_at=5)[2].out
    assert unbroken.startswith(so_far) and "question-4" in so_far and "question-5" not in so_far
    assert files() == ["in.jsonl"]


def test_a_resumed_run_prints_every_answer(run):
    flags = ["--json", "--output", "out.csv"]
    unbroken = run(*flags)[2].out
    run(*flags, stop_at=5)
    assert Path(".out.csv.unfinished").stat().st_mode & 0o077 == 0
    _, asked, printed = run(*flags)
    assert (asked, printed.out) == (6, unbroken)


def test_a_run_that_was_killed_goes_on_with_a_lower_batch_size(run):
    run("--output", "out.csv", stop_at=9)
    assert run("--output", "out.csv", "--batch_size", "1")[1] == 2


def other_weights():
    model = tiny_model()
    model.choices["count"].bias.data += 1
    model.save_pretrained("model")


@pytest.mark.parametrize(
    ("change", "flags"),
    [
        (lambda: write_questions(name="Olga"), []),
        (other_weights, []),
        (lambda: tiny_model(max_answer_length=1).save_pretrained("model"), []),
        (lambda: None, ["--heads", "count"]),
    ],
    ids=["input", "weights", "config", "flag"],
)
def test_old_answers_are_not_used_after_a_change(run, change, flags):
    run("--output", "out.jsonl", stop_at=9)
    change()
    _, asked, printed = run("--output", "out.jsonl", *flags)
    assert asked == TOTAL - 1 and "has changed since an unfinished run" in printed.err
    assert files() == ["in.jsonl", "out.jsonl"]


def test_a_changed_passage_file_is_a_changed_input(run):
    Path("in.jsonl").write_text('{"question": "Who?"}\n' * TOTAL)
    Path("passage.txt").write_text("Orla scored.")
    run("--context_file", "passage.txt", "--output", "out.csv", stop_at=9)
    Path("passage.txt").write_text("Olga scored.")
    assert run("--context_file", "passage.txt", "--output", "out.csv")[1] == TOTAL


def test_a_stock_squad_model_resumes_too(run):
    stock = save_tiny_encoder("stock", auto_class=AutoModelForQuestionAnswering)
    run("--output", "out.csv", stop_at=9, model=stock)
    tiny_model(seed=5)  # moves the random state, from which loading draws
    assert run("--output", "out.csv", model=stock)[1] == 2


def test_an_unfinished_file_that_cannot_be_read_is_started_afresh(run):
    Path(".out.csv.unfinished").write_text('fingerprint\n{"answer": "Orla"}\n' * 20)
    run("--output", "out.csv", stop_at=9)
    assert run("--output", "out.csv")[1] == 2


def test_an_unfinished_file_that_cannot_be_written_costs_only_the_resuming(run):
    Path(".out.jsonl.unfinished").mkdir()
    code, _, printed = run("--output", "out.jsonl")
    assert (code, len(Path("out.jsonl").read_text().splitlines())) == (1, TOTAL)
    assert "cannot be resumed" in printed.err


def test_a_reader_that_leaves_early_does_not_cost_the_output_file(run, monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert run("--json", "--output", "out.jsonl")[0] == 141
    assert len(Path("out.jsonl").read_text().splitlines()) == TOTAL


def test_a_killed_run_is_resumed_and_a_second_run_beside_it_disturbs_nothing(capsys):
    write_questions(300)
    flags = ["predict", "model", "--file", "in.jsonl", "--device", "cpu", "--json", "--output", "out.jsonl"]
    with subprocess.Popen([sys.executable, "-m", "drop_multispan", *flags], stdout=subprocess.PIPE) as first:
        try:
            # Its first chunk is more than a pipe holds, so it waits here, with that chunk finished.
            assert json.loads(first.stdout.readline())["id"] == "question-1"
            assert not Path("out.jsonl").exists()
            assert main(flags) == 1
            assert "Another run is writing the same answers" in capsys.readouterr().err
        finally:
            first.kill()
    unbroken = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]

    assert main(flags) == 1
    assert "Resuming: 256 of 300" in capsys.readouterr().err
    assert [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()] == approximately(unbroken)
    assert len(unbroken) == 300 and files() == ["in.jsonl", "out.jsonl"]
