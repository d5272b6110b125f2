import csv
import datetime
import gzip
import io
import json
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from drop_multispan.data.example import Example
from drop_multispan.data.reading.questions import ReadOptions, read_examples, read_questions
from drop_multispan.model.config.errors import InputError

PASSAGE = 'Zoë said "007, not NA";\nthe café’s score was 24-20.'
HEADER = ["id", "question", "context", "answer"]
ROWS = [[f"q{i}", "What, then?", PASSAGE, answer] for i, answer in enumerate(["007", "NA", "4", "Zoë"])]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
EXPECTED = [Example(*row[:3], [row[3:]], "number" if row[3].isdigit() else "span") for row in ROWS]


def delimited(rows=(HEADER, *ROWS), delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().replace("\r\n", "\n")


def workbook(edit=lambda book: None, **sheets):
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    edit(book)
    book.save(file)
    return file.getvalue()


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "questions"

    def save(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


SAVED = {
    "csv": delimited(),
    "tabs": delimited(delimiter="\t"),
    "semicolons": "sep=;\n" + delimited(delimiter=";"),
    "crlf": delimited().replace("\n", "\r\n"),
    "cr": delimited().replace("\n", "\r"),
    "bom": delimited().encode("utf-8-sig"),
    "utf-16": delimited(delimiter="\t").encode("utf-16"),
    "other header": delimited([["Question ID", " QUESTION ", "Passage", "Gold answer"], *ROWS]),
    "title": "[Draft] Quiz; week 3\nQuestions\n\n" + delimited(),
    "empty rows and columns": delimited([["", *row, ""] for row in [HEADER, [], ROWS[0], [" "], *ROWS[1:]]]),
    "joined files": delimited([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "4.0": delimited().replace(",4\n", ",4.0\n"),
    "gzip": gzip.compress(delimited().encode()),
    "json": json.dumps(RECORDS, indent=1).encode("utf-16"),
    "json wrapped": json.dumps({"version": 1, "questions": RECORDS}),
    "json columns": json.dumps({name: [record[name] for record in RECORDS] for name in HEADER}),
    "json by id": json.dumps({row[0]: dict(zip(HEADER[1:], row[1:], strict=True)) for row in ROWS}),
    "json lines": "\r\n\r\n".join(map(json.dumps, RECORDS)).encode("utf-8-sig"),
    "parquet": pd.DataFrame(RECORDS).to_parquet(),
    "excel": workbook(Notes=[["Read me"]], Quiz=[["Quiz"], [], HEADER, *ROWS[:2], [], [*ROWS[2][:3], 4.0], ROWS[3]]),
    "excel merged": workbook(lambda book: book["Quiz"].merge_cells("C2:C5"), Quiz=[HEADER, *ROWS]),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_examples(save, name):
    assert read_examples(save(SAVED[name])) == EXPECTED


def test_a_passage_beyond_the_csv_modules_limit_is_read_and_the_limit_left_alone(save):
    limit = csv.field_size_limit()
    passage = "word, " * limit
    assert read_examples(save(delimited([HEADER, ["a", "Q?", passage, "word"]])))[0].context == passage
    assert csv.field_size_limit() == limit


def test_quotation_marks_in_unquoted_tsv_are_text(save):
    assert (
        read_examples(save('question\tcontext\tanswer\nWho?\t"Go," said Bex.\tBex\n'))[0].context == '"Go," said Bex.'
    )


def test_excel_cells_are_read_as_they_are_shown(save):
    def style(book):
        book["Quiz"]["C2"].number_format, book["Quiz"]["C3"].number_format = "0.0%", "000"

    values = [0.455, 7, datetime.datetime(2020, 3, 5), datetime.datetime(2021, 4, 6), 1.234]
    rows = [HEADER[1:], *(["Q?", "Opened March 5, 2020.", value] for value in values)]
    examples = read_examples(save(workbook(style, Quiz=rows)), ReadOptions(decimal_mark="comma"))
    assert [e.answers[0][0] for e in examples] == ["45.5%", "007", "March 5, 2020", "6 April 2021", "1.234"]


@pytest.mark.parametrize(
    ("cell", "mark", "answer"), [("12,4", "auto", "12.4"), ("2.500", "comma", "2500"), ("2.500", "point", "2.500")]
)
def test_decimal_commas(save, cell, mark, answer):
    path = save(f"question;context;answer\nHow many?;Some.;{cell}")
    assert read_examples(path, ReadOptions(decimal_mark=mark))[0].answers == [[answer]]


CYRILLIC = "question,context,answer\nКто?,Победила дружба.,дружба".encode("cp1251")
TWO_SHEETS = workbook(A=[HEADER, ROWS[0]], B=[HEADER, *ROWS])
TOP = "question,context,answer\n"


def test_flags_settle_the_encoding_and_the_sheet(save):
    assert read_examples(save(CYRILLIC), ReadOptions(encoding="cp1251"))[0].answers == [["дружба"]]
    assert read_examples(save(TWO_SHEETS), ReadOptions(sheet="B")) == EXPECTED


BAD = [
    (" \n", "the file is empty"),
    (TOP, "no rows"),
    ("[]", "no rows"),
    ("question,answer\nQ?,A", "no column 'context'.*found 'question', 'answer'.*--context_column"),
    ("question,context\nQ?,C", "no column 'answer'"),
    ("question,context,passage,answer\nQ?,C,P,A", "'context', 'passage' could each"),
    ("question,context,answer,answer\nQ?,C,A,B", "'answer', 'answer#2' could each"),
    (TOP + "Q?,C,A\n\n ,C,A", "row 4, column 'question': the question is empty"),
    (TOP + "Q?,,A", "row 2, column 'context': the passage is empty"),
    (TOP + "Q?,C,", "every answer is blank"),
    (TOP + "Q?,One, two,A", "row 2: it has 4 cells and the header 3"),
    (TOP + 'Q?,C,A\nQ?,"Open,A\nQ?,C,A', "row 3: a quoted cell is not closed"),
    (TOP + "Q?,C,['A'; 'B']", "row 2, column 'answer'.*starts like a list"),
    (TOP + 'Q?,C,"4,5"', "row 2, column 'answer'.*--decimal_mark"),
    ("question;context;answer\nQ?;C;2.500", "row 2, column 'answer'.*--decimal_mark"),
    ('[\n{"question": "Q?",\n', "line 3, column 1: this is not valid JSON"),
    (json.dumps(RECORDS[0]) + "\n{oops", "line 2: this is not valid JSON"),
    (json.dumps([RECORDS[0], 5]), "row 2: expected an object"),
    (json.dumps([RECORDS[0] | {"context": "cut \ud83d"}]), "column 'context'.*half of a character"),
    (json.dumps([RECORDS[0] | {"answer": {"value": 1}}]), "column 'answer'.*found the fields"),
    (json.dumps([{"question": ["q"], "context": ["a", "b"], "label": ["B"]}]), "column 'label'.*2 tokens"),
    ("[" * 100_000, "nested more than 64"),
    (CYRILLIC, "this is not UTF-8.*--encoding"),
    (TWO_SHEETS, "'A', 'B'.*--sheet"),
    (TWO_SHEETS[:500], "damaged workbook"),
    (b"\xd0\xcf\x11\xe0 old", r"Save it as a plain \.xlsx"),
    (SAVED["gzip"][:-20], "gzip file is damaged"),
    (SAVED["parquet"][:-20], "Parquet file is damaged"),
    (bytes(range(128, 256)) + b"\0", "is not UTF-8"),
]


@pytest.mark.parametrize(("content", "message"), BAD, ids=[message for _, message in BAD])
def test_a_bad_file_gets_a_message_that_names_the_cause(save, content, message):
    path = save(content)
    with pytest.raises(InputError, match=message) as error:
        read_examples(path)
    assert str(error.value).startswith(str(path))


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match="cannot read the file"):
            read_examples(path)


LONG = [HEADER, *([str(i), "Q?", "word " * 6000, "word"] for i in range(4))]


@pytest.mark.parametrize(
    ("limit", "value", "content"),
    [
        ("max_passage_chars", len(PASSAGE) - 1, delimited()),
        ("max_question_chars", 10, delimited()),
        ("max_json_depth", 1, json.dumps(RECORDS)),
        ("max_unpacked_bytes", 100, delimited()),
        ("max_unpacked_bytes", 20_000, gzip.compress(delimited(LONG).encode())),
        ("max_unpacked_bytes", 20_000, gzip.compress(delimited(LONG).encode()) + gzip.compress(b"\n")),
        ("max_unpacked_bytes", 20_000, workbook(Quiz=LONG)),
        ("max_unpacked_bytes", 100_000, pd.DataFrame(LONG[1:], columns=HEADER).to_parquet()),
    ],
    ids=["passage", "question", "depth", "plain", "gzip", "gzip in parts", "excel", "parquet"],
)
def test_each_limit_refuses_and_names_its_flag(save, limit, value, content):
    assert len(read_examples(save(content))) == 4
    with pytest.raises(InputError, match=f"--{limit}"):
        read_examples(save(content), ReadOptions(**{limit: value}))


def test_a_vast_merged_range_costs_nothing(save):
    content = workbook(lambda book: book["Quiz"].merged_cells.add("F1:XFD1048576"), Quiz=[HEADER, *ROWS])
    assert len(read_examples(save(content), ReadOptions(max_unpacked_bytes=100_000))) == len(ROWS)


def test_bad_options_are_refused():
    with pytest.raises(InputError, match="--several_answers is one of"):
        ReadOptions(several_answers="both")
    with pytest.raises(InputError, match="--max_json_depth"):
        ReadOptions(max_json_depth=0)


def test_rows_to_answer_keep_their_cells_and_their_errors(save):
    good, bad = read_questions(save("Question,Context,note\nQ?,C,mine\nQ?,,too"))
    assert good.cells == {"id": "question-1", "Question": "Q?", "Context": "C", "note": "mine"}
    assert (good.error, bad.cells["note"]) == ("", "too")
    assert "row 3, column 'Context': the passage is empty" in bad.error


TEXT = st.text(st.sampled_from('ab \n\t,;|"é😀\u2028'), min_size=1).map(lambda text: f"x{text}y")


@given(st.lists(st.tuples(TEXT, TEXT, TEXT), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_text_survives_csv(save, rows, delimiter):
    examples = read_examples(save(delimited([HEADER[1:], *rows], delimiter)))
    assert [(e.question, e.context, e.answers[0][0]) for e in examples] == rows


@pytest.mark.parametrize("name", ["csv", "json", "json lines", "gzip", "parquet"])
@given(at=st.floats(0, 1), cut=st.integers(0, 9), noise=st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(save, name, at, cut, noise):
    data = save(SAVED[name]).read_bytes()
    index = int(at * len(data))
    with suppress(InputError):
        read_examples(save(data[:index] + noise + data[index + cut :]))


KEYS = st.sampled_from(
    [*HEADER, "answers", "text", "answer_start", "spans", "types", "date", "number", "qas", "data", "label", "columns"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.floats() | st.sampled_from(["a", "b a", "", "B", "[1", "4,5"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(VALUES, VALUES, VALUES)
def test_any_json_is_read_or_refused_but_never_crashes(save, answer, validated, document):
    record = {"question": "Q?", "context": "a b a", "answer": answer}
    for content in ([record], [record | {"validated_answers": validated}], [document], {"data": document}):
        with suppress(InputError):
            read_examples(save(json.dumps(content)))


@given(TEXT, st.integers(0, 20), st.integers(1, 5), st.integers(-30, 30))
def test_an_offset_that_is_kept_selects_its_answer(context, start, length, shift):
    start %= len(context)
    answer = context[start : start + length].strip() or "x"
    [example] = read_examples([{"question": "Q?", "context": context, "answer": answer, "answer_start": start + shift}])
    assert all(context.startswith(answer, found) for found in example.starts)
    assert example.starts or shift or answer == "x"
