import json
from dataclasses import replace

import pandas as pd
import pytest
from datasets import Dataset, DatasetDict

from drop_multispan.data.example import Example, to_dataset
from drop_multispan.data.reading.questions import ReadOptions, hold_out, read_examples, read_hub_dataset
from drop_multispan.model.config.errors import InputError

PASSAGE = "Orla and Bex scored 7 points on 5 May 1990."


def drop_answer(number="", spans=(), day="", month="", year=""):
    return {"number": number, "date": {"day": day, "month": month, "year": year}, "spans": list(spans)}


def span(text):
    return {"text": text, "answer_start": PASSAGE.index(text)}


def squad(*answers, **paragraph):
    qas = [{"id": f"q{i}", "question": "Who?", "answers": list(map(span, texts))} for i, texts in enumerate(answers)]
    return {"data": [{"id": "article", "paragraphs": [{"context": PASSAGE, "qas": qas, **paragraph}]}]}


def row(answer, context=PASSAGE, **cells):
    return {"question": "Who?", "context": context, "answer": answer, **cells}


@pytest.fixture
def read(tmp_path):
    def read(document, **options):
        (tmp_path / "data.json").write_text(json.dumps(document))
        return read_examples(tmp_path / "data.json", ReadOptions(**options))

    return read


def test_drop_gives_each_type_its_validated_answers_and_unique_ids(read, caplog):
    answers = [drop_answer("7"), drop_answer(spans=["Orla", "Bex"]), drop_answer(month="May", year="1990")]
    pairs = [{"question": "Q?", "query_id": "a", "answer": answer} for answer in [*answers, drop_answer()]]
    pairs[0]["validated_answers"] = [drop_answer("7"), drop_answer(), drop_answer(spans=["7 points"])]
    assert read({"game_1": {"passage": PASSAGE, "qa_pairs": pairs}}) == [
        Example("a", "Q?", PASSAGE, [["7"], ["7 points"]], "number"),
        Example("a#2", "Q?", PASSAGE, [["Orla", "Bex"]], "spans"),
        Example("a#3", "Q?", PASSAGE, [["May 1990"]], "date"),
        Example("a#4", "Q?", PASSAGE),
    ]
    assert "key 'game_1', question 4) have a blank answer" in caplog.text


def test_squads_overlapping_answers_are_alternatives_and_impossible_is_no_answer(read):
    document = squad(["7 points", "7"], [])
    document["data"][0]["paragraphs"][0]["qas"][1] |= {"is_impossible": True, "plausible_answers": [span("Bex")]}
    assert read(document) == [
        Example("q0", "Who?", PASSAGE, [["7 points"], ["7"]], "span", [20]),
        Example("q1", "Who?", PASSAGE, [[]], "no_answer"),
    ]


@pytest.mark.parametrize("document", [squad(["Orla", "Bex"], context_id="c"), squad(*[["Orla", "Bex"]] * 20)])
def test_quorefs_answers_are_the_parts_of_one(read, document, caplog):
    assert read(document)[0] == Example("q0", "Who?", PASSAGE, [["Orla", "Bex"]], "spans", [0, 9])
    assert "read as the parts of one answer" in caplog.text


def test_a_file_that_could_be_either_asks_for_the_flag(read):
    document = squad(["Bex"], ["Orla", "Bex"])
    with pytest.raises(InputError, match=r"data\.json, .*question 2, column 'answers'.*--several_answers"):
        read(document)
    assert read(document, several_answers="parts")[1].answers == [["Orla", "Bex"]]
    assert read(document, several_answers="alternatives")[1].answers == [["Orla"], ["Bex"]]


def test_plain_lists_are_alternatives_only_if_most_repeat_themselves():
    assert read_examples([row(["Bex", "Bex", "Orla"])] * 5)[0].answers == [["Bex"], ["Orla"]]
    assert read_examples([row(["Bex", "Orla"])] * 5)[0].answers == [["Bex", "Orla"]]


def test_multispanqa_tags_become_spans_with_offsets(read):
    tokens = {"question": ["who", "won"], "context": ["Orla", "Bex", "Lu", "and", "Io"], "label": list("BBIOI")}
    assert read({"version": 1.0, "data": [{"id": "m", "type": "HUM", **tokens}]}) == [
        Example("m", "who won", "Orla Bex Lu and Io", [["Orla", "Bex Lu", "Io"]], "spans", [0, 5, 16])
    ]


@pytest.mark.parametrize(
    ("cell", "answers", "kind"),
    [
        (4.0, [["4"]], "number"),
        (0, [["0"]], "number"),
        (0.1 + 0.2, [["0.3"]], "number"),
        ("4.0", [["4"]], "number"),
        ("007", [["007"]], "number"),
        ("NA", [["NA"]], "span"),
        ("2\xa0500", [["2500"]], "number"),
        ("1,234.5", [["1234.5"]], "number"),
        ("1.24E+01", [["12.4"]], "number"),
        ("−3", [["-3"]], "number"),
        ("1990-05-05", [["5 May 1990"]], "date"),
        ("32998", [["5 May 1990"]], "date"),
        ("May", [["May"]], "span"),
        (["Orla", 7], [["Orla", "7"]], "spans"),
        ([["Orla", "Bex"], ["both"]], [["Orla", "Bex"], ["both"]], "spans"),
        ('["Orla", "Bex"]', [["Orla", "Bex"]], "spans"),
        ("['Orla', \"O'Bex (2)\"]", [["Orla", "O'Bex (2)"]], "spans"),
        ("['Orla' 'Bex']", [["Orla", "Bex"]], "spans"),
        ("{'text': array(['Bex'], dtype=object), 'answer_start': array([9], dtype=int32)}", [["Bex"]], "span"),
        ("[sic] Bex", [["[sic] Bex"]], "span"),
        ("[]", [[]], "no_answer"),
    ],
)
def test_an_answer_cell_is_read_and_typed(cell, answers, kind):
    [example] = read_examples([row(cell)])
    assert (example.answers, example.type) == (answers, kind)


@pytest.mark.parametrize("text", ["4.0", "[1]", "1,200", "4,5"])
def test_the_passages_own_spelling_is_kept(text):
    assert read_examples([row(text, f"See {text} here.")])[0].answers == [[text]]


def test_a_separator_splits_a_cell_only_when_asked(caplog):
    assert read_examples([row("Orla | Bex")])[0].answers == [["Orla | Bex"]]
    assert "--answer_separator '|'" in caplog.text
    assert read_examples([row("Orla | Bex")], ReadOptions(answer_separator="|"))[0].answers == [["Orla", "Bex"]]


@pytest.mark.parametrize("text", ["#DIV/0!", "(3)", "5-Mar", "01/02/2024"])
def test_an_answer_that_a_spreadsheet_rewrote_is_pointed_out(text, caplog):
    assert read_examples([row(text)])[0].answers == [[text]]
    assert "row 1) have an answer that a spreadsheet" in caplog.text


def test_offsets_are_kept_corrected_or_dropped(caplog):
    examples = read_examples([row("Bex", answer_start=start) for start in (9, "8.0", -1, 400)])
    assert [example.starts for example in examples] == [[9], [9], [], []]
    assert "1 of 4 questions (the first at row 4) have offsets" in caplog.text


def test_ids_come_out_unique():
    ids = [example.id for example in read_examples([row("Bex", id=i) for i in (7.0, None, "7", "7#2", "007")])]
    assert ids == ["7", "question-2", "7#3", "7#2", "007"]


def test_flags_name_other_columns():
    options = ReadOptions(question_column="Frage", context_column="body", answer_column="Gold 2", id_column="nr")
    rows = [{"frage": "Who?", "body": PASSAGE, "gold 2": "Bex", "answer": "Orla", "nr": 3}]
    assert read_examples(rows, options) == [Example("3", "Who?", PASSAGE, [["Bex"]], "span")]


def test_answers_are_not_needed_for_unlabelled_reading():
    rows = [{"question": "Who?", "passage": PASSAGE}]
    assert read_examples(rows, labelled=False) == [Example("question-1", "Who?", PASSAGE)]


def test_examples_survive_a_dataset_and_a_dataframe_and_share_their_passage():
    first = Example("a", "Who?", PASSAGE, [["Orla", "Bex"], ["both"]], "spans", [0, 9])
    examples = [first, Example("b", "Why?", PASSAGE, [[]], "no_answer"), Example("c", "How?", PASSAGE)]
    for source in (to_dataset(examples), to_dataset(examples).to_pandas()):
        read = read_examples(source)
        assert read == examples
        assert read[0].context is read[2].context
    assert read_examples(to_dataset(examples).select([1, 0])) == [examples[1], first]
    with pytest.raises(InputError, match="one split"):
        read_examples(DatasetDict(train=to_dataset(examples)))


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_every_json_that_pandas_writes_is_read(read, orient):
    rows = [row("Bex", id="a"), row("Orla", id="b")]
    assert read(json.loads(pd.DataFrame(rows).to_json(orient=orient))) == read_examples(rows)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")

    def hub(split, cells):
        rows = [{"section_id": "s", "query_id": "a", "passage": PASSAGE, "question": "Q?", **c} for c in cells]
        Dataset.from_list(rows).to_parquet(tmp_path / "set" / f"{split}.parquet")
        return read_hub_dataset(str(tmp_path / "set"), None, split)

    (tmp_path / "set").mkdir()
    return hub


VALIDATED = [drop_answer(), drop_answer(day="5", month="May"), drop_answer(spans=["Orla", "Bex"])]


@pytest.mark.parametrize("validated", [VALIDATED, {key: [a[key] for a in VALIDATED] for key in VALIDATED[0]}])
def test_the_hub_layout_with_validated_answers(hub, validated):
    examples = hub("validation", [{"answer": drop_answer("7"), "validated_answers": validated}] * 2)
    expected = Example("a", "Q?", PASSAGE, [["7"], ["5 May"], ["Orla", "Bex"]], "number")
    assert examples == [expected, replace(expected, id="a#2")]


def answers_spans(kind, *spans):
    return {"answers_spans": {"spans": list(spans), "types": [kind] * len(spans)}}


def test_the_hub_layout_with_answers_spans_trains(hub, caplog):
    examples = hub("train", [answers_spans("span", "Orla", "Bex"), answers_spans("date", "1990")])
    assert [(e.answers, e.type) for e in examples] == [([["Orla", "Bex"]], "spans"), ([["1990"]], "date")]
    assert "official" not in caplog.text


def test_its_validation_split_warns_that_it_gives_no_official_score(hub, caplog):
    examples = hub("validation", [answers_spans("number", "7", "7", "8"), answers_spans("span", *["Orla", "Bex"] * 2)])
    assert [example.answers for example in examples] == [[["7"], ["8"]], [["Orla", "Bex"]]]
    assert "no official score" in caplog.text


def test_the_hub_layout_of_squad_2_and_a_split_that_is_not_there(hub, tmp_path):
    cells = [{"answers": {"text": ["Bex"] * n, "answer_start": [9] * n}} for n in (2, 0)]
    assert [(e.answers, e.starts) for e in hub("train", cells)] == [([["Bex"]], [9]), ([[]], [])]
    with pytest.raises(InputError, match="split 'test'"):
        read_hub_dataset(str(tmp_path / "set"), None, "test")


def test_holding_out_is_by_passage_and_seeded():
    examples = [Example(str(i), "Q?", f"passage {i % 50}") for i in range(200)]
    train, validation = hold_out(examples, 0.1, seed=1)
    assert (len(train), len(validation)) == (180, 20)
    assert not {e.context for e in train} & {e.context for e in validation}
    assert hold_out(examples, 0.1, seed=1)[1] == validation != hold_out(examples, 0.1, seed=2)[1]
    assert [len(part) for share in (0.001, 0.999) for part in hold_out(examples, share, 0)] == [196, 4, 4, 196]
    with pytest.raises(InputError, match="only one passage"):
        hold_out(examples[::50], 0.5, 0)
    with pytest.raises(InputError, match="between 0 and 1"):
        hold_out(examples, 10, 0)


@pytest.mark.parametrize(
    ("name", "questions", "several", "with_offsets"),
    [("drop_dev.json", 5077, 305, 0), ("quoref_dev.json", 2418, 221, 2418), ("multispanqa_valid.json", 653, 653, 653)],
)
def test_real_files_are_read_unaided(public_data, name, questions, several, with_offsets):
    examples = read_examples(public_data(name))
    assert len({example.id for example in examples}) == questions
    assert sum(example.type == "spans" for example in examples) == several
    assert sum(bool(example.starts) for example in examples) == with_offsets
