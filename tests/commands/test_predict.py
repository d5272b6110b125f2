import argparse
import csv
import io
import json
import sys
from functools import partial

import pandas as pd
import pytest
from made_answers import cited, made_answer
from tiny import tiny_model

from drop_multispan.cli import main
from drop_multispan.commands import predict
from drop_multispan.data.reading.predictions import read_predictions
from drop_multispan.data.reading.questions import read_examples
from drop_multispan.display.terminal import format_answer
from drop_multispan.display.wording import cell_name
from drop_multispan.model.config.errors import InputError

PASSAGE = "Orla scored 7 points and Bex scored 3."
SHEET = f"Question;Passage;answer;note\nWho scored?;{PASSAGE};Orla;=mine\nHow many?;{PASSAGE};10;second\n"


@pytest.fixture(scope="module")
def model():
    return tiny_model()


@pytest.fixture(scope="module")
def folder(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model")
    model.save_pretrained(path)
    return str(path)


@pytest.fixture
def run(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(SHEET)

    def run(*arguments):
        parser = argparse.ArgumentParser()
        predict.add_arguments(parser)
        return predict.run(parser.parse_args([folder, "--device", "cpu", *arguments]))

    return run


def test_json_is_the_models_dictionary_and_a_context_file_may_be_utf_16(run, model, tmp_path, capsys):
    (tmp_path / "passage.txt").write_text(PASSAGE, encoding="utf-16")
    assert run("--question", "Who scored?", "--context_file", "passage.txt", "--json") == 0
    assert json.loads(capsys.readouterr().out) == model.predict("Who scored?", PASSAGE)


def test_settings_reach_the_model(run, capsys):
    run("--question", "How many?", "--context", PASSAGE, "--heads", "count", "--top_k", "3")
    assert capsys.readouterr().out.count("  count, ") == 3


def test_a_sheet_keeps_its_order_and_columns_and_bad_rows_show_in_the_exit_code(run, model, tmp_path, capsys):
    header, first, second = SHEET.splitlines()
    (tmp_path / "in.csv").write_text("\n".join([header, first, "Who?;;x;empty", 'Who?;"&#160;";x;blank', second]))
    assert run("--file", "in.csv", "--output", "out.csv") == 1
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["note"] for row in rows] == ["'=mine", "empty", "blank", "second"]
    assert [bool(row["predicted_error"]) for row in rows] == [False, True, True, False]
    assert (rows[3]["answer"], json.loads(rows[3]["predicted_answers"])) == (
        "10",
        model.predict("How many?", PASSAGE)["answers"],
    )
    printed = capsys.readouterr()
    assert not printed.out and "in.csv, row 3, column 'Passage'" in printed.err and "2 of 4" in printed.err


@pytest.mark.parametrize(
    "flags", [["out.xlsx"], ["out.json", "--format", "leaderboard"], ["out.jsonl", "--top_k", "2"]]
)
def test_what_is_written_can_be_scored(run, flags, capsys):
    assert run("--file", "in.csv", "--json", "--output", *flags) == 0
    printed = {line["id"]: line["answers"] for line in map(json.loads, capsys.readouterr().out.splitlines())}
    read = read_predictions(flags[0], read_examples("in.csv"))
    assert len(read) == 2 and {id_: prediction["answers"] for id_, prediction in read.items()} == printed


def test_a_file_of_questions_can_share_one_passage(run, tmp_path, capsys):
    (tmp_path / "in.csv").write_text("question\nWho scored?\nHow many?\n")
    assert run("--file", "in.csv", "--context", PASSAGE) == 0
    assert "question-2: How many?\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--question", "Who?"], "needs a passage"),
        (["--question", " ", "--context", PASSAGE], "--question: the question is empty"),
        (["--question", "Who?", "--context", PASSAGE, "--max_passage_chars", "9"], "--max_passage_chars"),
        (["--file", "in.csv", "--output", "./in.csv"], "is an input"),
        (["--file", "in.csv", "--format", "leaderboard"], "--output"),
        (["--file", "in.csv", "--context", PASSAGE], "has its own passages"),
        (["--file", "in.csv", "--max_question_chars", "2"], "row 2, column 'Question'"),
        (["--file", "in.csv", "--heads", "oracle", "--output", "out.csv"], "oracle"),
        (["--file", "in.csv", "--device", "abacus"], "--device abacus"),
    ],
)
def test_a_mistake_stops_the_run_and_writes_nothing(run, tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        run(*arguments)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("in.csv", SHEET)]


def test_evidence_is_highlighted_and_control_characters_are_not_passed_on():
    context = "x" * 60 + " won\x1b\n24-20."
    evidence = [{"source": "context", "start": start, "end": start + 2} for start in (69, 66)]
    prediction = made_answer("4", type="arithmetic", score=0.931, expression="24 - 20", evidence=evidence)
    assert format_answer(prediction, "Q?", context).splitlines() == [
        "4",
        "  arithmetic, 24 - 20, score 0.93",
        f"  context: ...{'x' * 44} won [[24]]-[[20]].",
    ]
    assert "\x1b[1;30;43m24\x1b[0m-" in format_answer(prediction, "Q?", context, colour=True)


@pytest.mark.parametrize(
    ("arguments", "allowed"),
    [
        (["MODEL"], None),
        (["--handle_impossible_answer", "true", "MODEL"], True),
        (["MODEL", "--handle_impossible_answer", "False"], False),
        (["--handle_impossible_answer", "false", "MODEL"], False),
    ],
)
def test_each_way_to_allow_or_forbid_no_answer(folder, arguments, allowed, capsys):
    arguments = [folder if argument == "MODEL" else argument for argument in arguments]
    command = ["predict", *arguments, "--question", "Who?", "--context", PASSAGE]
    if allowed:  # this model has not learned to decline
        with pytest.raises(SystemExit):
            main(command)
        assert "needs a model that was trained with the no_answer head" in capsys.readouterr().err
    else:
        assert main(command) == 0


def test_an_unsure_answer_says_so_and_how_to_see_the_guess(run, capsys):
    asked = ["--question", "How many?", "--context", PASSAGE, "--heads", "count"]
    run(*asked, "--min_score", "1")
    first, _, why = capsys.readouterr().out.splitlines()
    assert first == "(no answer)" and "not sure enough" in why and "--min_score 0" in why
    run(*asked, "--min_score", "0")
    assert capsys.readouterr().out[0].isdigit()


@pytest.mark.filterwarnings("ignore:A question was shortened")
@pytest.mark.parametrize("output", ["out.csv", "out.tsv", "out.xlsx", "out.json", "out.jsonl"])
def test_every_format_has_text_reason_and_notes_beside_a_column_that_is_called_text(run, tmp_path, output):
    (tmp_path / "in.csv").write_text(f"question,text\nHow many points?,{PASSAGE}\n")
    run("--file", "in.csv", "--output", output, "--heads", "count", "--min_score", "1", "--max_question_length", "1")
    read = {"xlsx": pd.read_excel, "json": pd.read_json, "jsonl": partial(pd.read_json, lines=True)}
    read |= {"csv": pd.read_csv, "tsv": pd.read_table}
    [row] = read[output.partition(".")[2]](output).astype(object).fillna("").to_dict("records")
    assert (row["text"], row["predicted_text"], row["answer"], row["reason"]) == (PASSAGE, "", "", "unsure")
    assert "The question is too long" in str(row["notes"])


def test_evidence_with_a_role_is_named_and_notes_come_last():
    question, context, table = "Rent or pay?", "Rent was 840 and pay 430.", [["In thousands"]]
    evidence = [cited(question, "Rent", "question"), *(cited(context, n, role="compared") for n in ("840", "430"))]
    evidence.append(cited("In thousands", "thousands", "table", row=0, column=0, role="scale"))
    answer = made_answer("Rent", type="question_span", expression="840 > 430", evidence=evidence, notes=["A\x1bB."])
    assert format_answer(answer, question, context, table=table).splitlines()[1:] == [
        "  question_span, 840 > 430, score 0.50",
        "  question: [[Rent]] or pay?",
        "  compared in context: Rent was [[840]] and pay [[430]].",
        "  scale from table A1: In [[thousands]]",
        "  note: A B.",
    ]


def test_help_gives_the_models_own_choices(capsys):
    with pytest.raises(SystemExit):
        main(["predict", "--help"])
    assert "--tag_decoding {viterbi,beam,greedy,list}" in capsys.readouterr().out


def test_output_in_a_code_page_that_lacks_a_letter_is_escaped(folder, monkeypatch):
    monkeypatch.setattr(sys, "stdout", output := io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    assert main(["predict", folder, "--question", "Who?", "--context", "Şahin", "--heads", "passage_span"]) == 0
    output.seek(0)
    assert "\\u015eahin" in output.read()


def test_cells_and_scale_are_shown_and_an_expression_that_repeats_the_answer_is_not():
    table = [["", "2031"], ["Kites", "$1,200"]]
    evidence = [{"source": "table", "row": 1, "column": 1, "start": 1, "end": 6}]
    prediction = made_answer("1200", expression="1200", scale="million")
    assert format_answer(prediction | {"evidence": evidence}, "Q?", "", table=table).splitlines() == [
        "1200 million",
        "  operation, score 0.50",
        "  table B2 (Kites, 2031): $[[1,200]]",
    ]
    assert [cell_name(0, column) for column in (25, 26, 701, 702)] == ["Z1", "AA1", "ZZ1", "AAA1"]


@pytest.mark.parametrize(
    ("row", "column", "title"),
    [(2, 1, "B3 (Kites, Year ended 2031)"), (2, 2, "C3 (Kites, 2030)"), (1, 1, "B2 (Year ended)")],
)
def test_a_cell_is_named_by_every_row_of_the_header_above_it(row, column, title):
    table = [["", "Year ended", ""], ["", "2031", "2030"], ["Kites", "1,200", "900"]]
    evidence = [{"source": "table", "row": row, "column": column, "start": 0, "end": 1}]
    prediction = made_answer("1", evidence=evidence)
    assert f"  table {title}: " in format_answer(prediction, "Q?", "", table=table)
