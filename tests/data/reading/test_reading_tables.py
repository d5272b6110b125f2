import json
from dataclasses import asdict

import pandas as pd
import pytest

from drop_multispan import InputError
from drop_multispan.data.example import Example, to_dataset
from drop_multispan.data.reading.questions import ReadOptions, hold_out, read_examples, read_questions

TABLE = [["", "2031", "2030"], ["Kites", "1,200", "900"], ["Yarn", "$ -30 ( 30 )", "$ 50"]]


def tatqa_question(uid, answer, kind, scale="", derivation=""):
    return {
        "uid": uid,
        "question": "?",
        "answer": answer,
        "answer_type": kind,
        "scale": scale,
        "derivation": derivation,
    }


REPORT = {
    "table": {"uid": "t", "table": TABLE},
    "paragraphs": [{"uid": "b", "order": 2, "text": "In thousands."}, {"uid": "a", "order": 1, "text": "Sales"}],
    "questions": [
        tatqa_question("sum", 300, "arithmetic", "thousand", " 1,200 - 900 "),
        tatqa_question("zero", 0, "arithmetic", "percent", "(9 - 9) / 9"),
        tatqa_question("count", "2", "count", derivation="Kites##Yarn"),
        tatqa_question("cell", ["1,200"], "span", "thousand", "1,200 > 900"),
        tatqa_question("list", ["Kites", "Yarn"], "multi-span"),
    ],
}


@pytest.mark.parametrize("document", [[REPORT], REPORT])
def test_tatqa_gives_each_question_the_table_the_text_and_its_scale(tmp_path, document):
    (path := tmp_path / "reports.json").write_text(json.dumps(document))
    examples = read_examples(path)
    assert [(e.id, e.answers, e.type, e.scale, e.formula) for e in examples] == [
        ("sum", [["300"]], "number", "thousand", "1,200 - 900"),
        ("zero", [["0"]], "number", "percent", "(9 - 9) / 9"),
        ("count", [["2"]], "number", "", "count"),
        ("cell", [["1,200"]], "span", "thousand", ""),
        ("list", [["Kites", "Yarn"]], "spans", "", ""),
    ]
    assert all(e.table == TABLE and e.context == "Sales\nIn thousands." for e in examples)
    first = read_questions(path)[0]
    assert first.example.passage == examples[0].passage
    assert not first.cells.keys() & {"answer", "scale", "formula"}


def test_a_broken_report_is_named():
    with pytest.raises(InputError, match=r"row 2: each of TAT-QA's paragraphs"):
        read_examples([REPORT, REPORT | {"paragraphs": [3]}])


@pytest.mark.parametrize(
    ("question", "program", "result", "answer", "scale", "formula"),
    [
        ("percent rise?", "subtract(12, 9), divide(#0, 9)", 0.33333, "33.33", "percent", "(12 - 9) / 9 * 100"),
        ("% rise?", "divide(12, 9), subtract(#0, const_1)", 0.33333, "33.33", "percent", "(12 / 9 - 1) * 100"),
        ("what percent?", "divide(9, 12), multiply(#0, const_100)", 75.0, "75", "percent", "9 / 12 * 100"),
        ("change in percent?", "subtract(0.9, 0.5)", 0.4, "0.4", None, "0.9 - 0.5"),
        ("mean percent?", "add(9, 12), divide(#0, const_2)", 10.5, "10.5", None, "(9 + 12) / 2"),
        ("ratio after a 10 % rise?", "divide(12, 9)", 1.33333, "1.33", None, "12 / 9"),
        ("ratio?", "divide(1, 900)", 0.00111, "0.00111", None, "1 / 900"),
        ("cost?", "multiply(1.5, 1.25)", 1.875, "1.875", None, "1.5 * 1.25"),
        ("gap?", "add(1, 2), subtract(9, #0), multiply(#1, const_m1)", -6, "-6", None, "(9 - (1 + 2)) * (-1)"),
        ("total?", "table_sum(Kites, none)", 2100.0, "2100", None, "1200 + 900"),
        ("mean?", "table_average(Yarn, none)", 10.0, "10", None, "((-30) + 50) / 2"),
        ("more?", "greater(12, 9)", "yes", "yes", None, "12 > 9"),
        ("more?", "greater(12, 9)", "True", "yes", None, "12 > 9"),
        ("total?", "table_sum(Wool, none)", 3.0, "3", None, ""),
    ],
)
def test_finqa_programs_become_formulas(question, program, result, answer, scale, formula):
    asked = {"question": question, "program": program, "exe_ans": result}
    record = {"id": "a", "pre_text": ["one .", "two ."], "table": TABLE, "post_text": ["three ."], "qa": asked}
    kind = "yes_no" if answer == "yes" else "number"
    expected = Example("a", question, "one . two .\nthree .", [[answer]], kind, [], TABLE, scale, formula)
    assert read_examples([record]) == [expected]


@pytest.mark.parametrize(
    "cell",
    [
        [["item", "sold"], ["a|b", "1,200"]],
        '[["item", "sold"], ["a|b", "1,200"]]',
        {"item": ["a|b"], "sold": ["1,200"]},
        {"header": ["item", "sold"], "rows": [["a|b", "1,200"]]},
        [{"item": "a|b", "sold": "1,200"}],
        "| item | sold |\n|---|--:|\n| a\\|b | 1,200 |",
        "item | sold\r\n--- | ---\r\na\\|b | 1,200",
    ],
)
def test_a_table_column_needs_no_passage_and_keeps_its_spelling_of_the_answer(tmp_path, cell):
    rows = [{"Question": "How many?", "Table": cell, "Answer": "1,200", "Scale": "Millions", "Equation": "1200"}]
    pd.DataFrame(rows).to_csv(tmp_path / "sheet.csv", index=False)
    for source in (rows, tmp_path / "sheet.csv"):
        (example,) = read_examples(source)
        assert example.table == [["item", "sold"], ["a|b", "1,200"]]
        assert (example.context, example.answers, example.scale, example.formula) == (
            "",
            [["1,200"]],
            "million",
            "1200",
        )


def test_columns_that_only_share_a_name_are_ignored_with_a_warning(caplog):
    (example,) = read_examples([{"question": "?", "context": "Ada", "answer": "Ada", "table": "T3", "scale": "1:50"}])
    assert (example.table, example.scale) == ([], None)
    assert "is not a table" in caplog.text
    assert "have a scale other than" in caplog.text


def test_a_column_called_table_may_be_named_as_the_passage():
    rows = [{"question": "?", "table": "a | b\n1 | 2", "answer": "1"}]
    (example,) = read_examples(rows, ReadOptions(context_column="table"))
    assert (example.context, example.table) == ("a | b\n1 | 2", [])


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("T3", "not a table"), (["a", "b"], "list of cells"), ("[[1, 2], [3", "cut short"), ([[""] * 99 + ["a"]], "over")],
)
def test_a_bad_table_is_refused_with_its_place(cell, cause):
    with pytest.raises(InputError, match=f"row 1, column 'table': .*{cause}"):
        read_examples([{"question": "?", "table": cell, "answer": "1"}], ReadOptions(max_passage_chars=50))


def test_yes_and_no_have_a_type_unless_they_are_marked_in_the_passage():
    answers = ["Yes", {"spans": ["no"]}, {"text": ["no"], "answer_start": [9]}]
    examples = read_examples([{"question": "?", "context": "She said no.", "answer": answer} for answer in answers])
    assert [example.type for example in examples] == ["yes_no", "yes_no", "span"]


def test_saved_examples_come_back_whole():
    examples = [*read_examples([REPORT]), Example("plain", "Who?", "Ada", [["Ada"]], "span", [0])]
    assert read_examples(to_dataset(examples)) == examples
    assert read_examples([asdict(example) for example in examples]) == examples
    assert read_examples(to_dataset(examples[-1:]).remove_columns(["table", "scale", "formula"])) == examples[-1:]


def test_questions_are_held_out_by_their_table():
    examples = [Example(str(n), "?", "", [["1"]], table=[["n"], [str(n // 2)]]) for n in range(20)]
    kept, held = hold_out(examples, 0.2, seed=0)
    assert len(held) == 4
    assert not {e.passage for e in kept} & {e.passage for e in held}
