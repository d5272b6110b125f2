import json

import pytest

from drop_multispan import InputError
from drop_multispan.data.reading.questions import ReadOptions, read_examples, read_questions

TEXT = "The mill stands at Eastwick, and the inn at Norby."


@pytest.fixture
def save(tmp_path):
    def save(content):
        text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        (path := tmp_path / "export").write_text(text, encoding="utf-8")
        return path

    return save


def labels(examples):
    return [(example.answers, example.starts) for example in examples]


def test_doccanos_offsets_become_the_spans_of_one_answer(save):
    marks = [[[19, 27, "ANSWER"]], [[44, 49, "ANSWER"], [19, 27, "ANSWER"]], []]
    rows = [{"text": TEXT, "question": "Where?", "label": label} for label in marks]
    rows.append({"text": TEXT, "question": "?", "entities": [{"label": "A", "start_offset": 44, "end_offset": 49}]})
    expected = [([["Eastwick"]], [19]), ([["Eastwick", "Norby"]], [19, 44]), ([], []), ([["Norby"]], [44])]
    assert labels(read_examples(save(rows))) == expected
    with pytest.raises(InputError, match="row 1: the span from 19 to 99"):
        read_examples([rows[0] | {"label": [[19, 99, "ANSWER"]]}])


def test_label_studios_annotations_are_alternatives_and_their_spans_parts(save):
    def annotation(*spans, **fields):
        values = [{"start": TEXT.index(s), "end": TEXT.index(s) + len(s), "text": s, "labels": ["A"]} for s in spans]
        return {"result": [{"value": value} for value in values], **fields}

    done = [annotation("mill", was_cancelled=True), annotation("Norby", "Eastwick"), annotation("Norby")]
    tasks = [{"id": n, "data": {"text": TEXT, "question": "?"}, "annotations": a} for n, a in enumerate([done, []])]
    examples = read_examples(save(json.dumps(tasks)))
    assert labels(examples) == [([["Eastwick", "Norby"], ["Norby"]], [19, 44]), ([], [])]
    assert [(example.id, example.context) for example in examples] == [("0", TEXT), ("1", TEXT)]
    assert read_questions(tasks)[0].cells == {"id": 0, "text": TEXT, "question": "?"}


@pytest.mark.parametrize("header", [[], [{"header": {"dataset": "Mills", "split": "train"}}]])
def test_mrqas_answers_are_alternatives(save, header):
    plain = {"qid": "a", "question": "Where?", "answers": ["Eastwick", "at Eastwick"]}
    located = plain | {"qid": "b", "detected_answers": [{"text": "at eastwick", "char_spans": [[16, 26]]}]}
    examples = read_examples(save([*header, {"context": TEXT, "qas": [plain, located]}]))
    assert labels(examples) == [([["Eastwick"], ["at Eastwick"]], []), ([["at Eastwick"], ["Eastwick"]], [16])]


def test_a_row_for_each_span_is_joined_on_request_and_else_warned_of(save, caplog):
    rows = [("a", "Eastwick", 19), ("b", "mill", 4), ("a", "Norby", 44)]
    lines = [f"{id_};Where?;{TEXT};{answer};{start}" for id_, answer, start in rows]
    path = save("\n".join(["question_id;question;passage;answer;answer_start", *lines]))
    parts, alternatives = (read_examples(path, ReadOptions(several_answers=way)) for way in ("parts", "alternatives"))
    assert labels(parts) == [([["Eastwick", "Norby"]], [19, 44]), ([["mill"]], [4])]
    assert labels(alternatives) == [([["Eastwick"], ["Norby"]], [19]), ([["mill"]], [4])]
    assert (parts[0].id, parts[0].type, caplog.text) == ("a", "spans", "")
    assert len(read_examples(path)) == 3
    assert "row 4" in caplog.text and "--several_answers parts" in caplog.text


def test_tsv_rows_that_quotation_marks_join_are_refused(save, caplog):
    read_examples(save('question\tcontext\tanswer\nWho?\t"Two\nlines, by Bex."\tBex\n'))
    assert not caplog.text
    with pytest.raises(InputError, match="row 2: a quoted cell holds tabs and a line break"):
        read_examples(save('question\tcontext\tanswer\nWho?\t"Go, said Bex.\tBex\nHow long?\tIt is 5"\t5\n'))


def test_a_table_pasted_into_a_quoted_cell_of_a_tsv_is_one_cell(save):
    table = "Name\tGoals\nBex\t2\nOrla\t1"
    [example] = read_examples(save(f'question\tcontext\tanswer\nWho?\t"{table}"\tBex\n'))
    assert example.context == table


@pytest.mark.parametrize(("cell", "answer"), [("８７．６", "87.6"), ("－１，２００", "-1200"), ("７．５％", "7.5%")])
def test_full_width_numbers_are_numbers(cell, answer):
    assert read_examples([{"question": "?", "context": TEXT, "answer": cell}])[0].answers == [[answer]]


def test_a_markdown_fence_is_named(save):
    with pytest.raises(InputError, match="row 2: ```csv is a Markdown fence"):
        read_examples(save("Here it is:\n```csv\nquestion,context,answer\nWho?,Bex won.,Bex\n```\n"))
