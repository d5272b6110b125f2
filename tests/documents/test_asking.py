import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from made_documents import RESULTS, write_reports
from tiny import tiny_model

from drop_multispan import Documents, InputError
from drop_multispan.documents import blocks, collection
from drop_multispan.documents.choosing import INCOMPLETE
from drop_multispan.documents.chunks import chunks_of, count_tokens
from drop_multispan.documents.excerpts import Excerpt, write_blocks
from drop_multispan.documents.gathering import EXCERPT_TOKENS
from drop_multispan.documents.once import once

FILLER = "The weather stayed mild and nothing of note happened in the valley during that long and quiet week. " * 5


@pytest.fixture(scope="module")
def model():
    return tiny_model(heads=["passage_span", "count", "operation", "no_answer"], table_features=True)


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    return write_reports(tmp_path_factory.mktemp("reports"))


@pytest.fixture
def diary(tmp_path):
    """Two neighbouring paragraphs on otters and one on herons, far into a long file."""
    otters = [f"Wardens counted 14 otters upstream. {FILLER}", f"Below the weir there were 9 more. {FILLER}"]
    parts = ["# Diary", *[FILLER] * 40, "## River", *otters, "## Marsh", *[FILLER] * 40, "Herons nested.", FILLER]
    (tmp_path / "diary.md").write_text("\n\n".join(parts))
    return Documents(tmp_path / "diary.md")


def test_evidence_names_its_document_page_and_cell_and_quotes_its_text(reports, model):
    documents, question = Documents(reports), "What was the operating profit?"
    answers = documents.ask(question, model, heads=["operation"], top_k=10)
    answers += documents.ask(question, model, heads=["passage_span"], top_k=10)
    evidence = [(answer["context"], item) for answer in answers for item in answer["evidence"]]
    assert {item["page"] for _, item in evidence} == {1, 2}
    for context, item in evidence:
        assert context[item["start"] : item["end"]] == item["text"]
        assert item["document"] == str(reports / "annual-report.pdf")
        assert item["page"] == (1 if item["start"] < context.index("Results") else 2)
        assert ("row" in item) == (item["start"] > context.index("|"))
        if "row" in item:
            assert item["text"] in RESULTS[item["row"]][item["column"]]


def test_a_part_of_a_long_table_has_the_header_and_the_file_s_own_row_numbers(tmp_path, model):
    rows = [["In tonnes", ""], ["Plot", "Crop"], *([f"P{n}", str(1000 + n)] for n in range(500))]
    rows[400][0] = "Quince"
    (tmp_path / "crop.csv").write_text("\n".join(map(";".join, rows)))
    answer = Documents(tmp_path).ask("What did the quinces give?", model, heads=["passage_span"], max_excerpts=1)
    assert answer["context"].startswith("In tonnes\n\n| Plot | Crop |\n") and "| Quince | 1398 |" in answer["context"]
    assert answer["evidence"]
    assert all(item["text"] in rows[item["row"]][item["column"]] for item in answer["evidence"])
    assert all(item["row"] > 300 and item["page"] is None for item in answer["evidence"])


def test_only_the_match_and_its_neighbours_are_read_under_their_headings(diary, model):
    answer = diary.ask("How many otters are on the river?", model)
    assert answer["context"].startswith("Diary\n\n")
    assert "River\n\nWardens counted 14" in answer["context"] and "were 9 more" in answer["context"]
    assert count_tokens(answer["context"]) <= EXCERPT_TOKENS
    assert answer["partial"] and 0 < answer["share_read"] < 0.1


def test_read_all_gives_the_model_everything_as_one_passage_within_the_limit(diary, model):
    answer = diary.ask("How many otters?", model, read_all=True)
    assert "otters" in answer["context"] and "Herons" in answer["context"]
    assert (answer["share_read"], answer["partial"]) == (1, False)
    with pytest.raises(InputError, match=r"read_all would read .* max_passage_chars is 1,000\."):
        diary.ask("How many otters?", model, read_all=True, max_passage_chars=1000)


def test_a_short_document_is_answered_as_predict_answers_it(tmp_path, model, monkeypatch):
    (tmp_path / "game.txt").write_text("Orla scored 7 points and Bex scored 3.")
    monkeypatch.setattr("drop_multispan.documents.collection._ready_model", lambda: model)
    answer = Documents(str(tmp_path)).ask("Who won?", heads=["passage_span"])
    expected = model.predict("Who won?", "Orla scored 7 points and Bex scored 3.", heads=["passage_span"])
    for item in expected["evidence"]:
        item.update(document=str(tmp_path / "game.txt"), page=None)
    assert answer == expected | {"context": "Orla scored 7 points and Bex scored 3.", "share_read": 1, "partial": False}


def test_a_question_that_shares_no_word_with_the_documents_is_declined_unless_that_is_forbidden(diary, model):
    assert diary.ask("Who is the mayor?", model, heads=["count"])["reason"] == "not_found"
    assert diary.ask("Who is the mayor?", model, heads=["count"], handle_impossible_answer=False)["answers"]


def test_the_settings_of_predict_are_honoured(diary, model):
    assert diary.ask("Otters?", model, heads=["no_answer"])["answers"] == []
    assert diary.ask("Otters?", model, heads=["no_answer", "count"], handle_impossible_answer=False)["type"] == "count"
    assert diary.ask("Otters?", model, heads=["count"], min_score=0.9)["reason"] == "unsure"
    assert len({answer["answer"] for answer in diary.ask("Weather?", model, heads=["count"], top_k=3)}) == 3


@pytest.mark.parametrize(
    "wrong",
    [{"top_k": 0}, {"min_score": 2}, {"max_excerpts": 0}, {"max_excerpts": None}, {"table": []}, {"model": "a"}],
)
def test_a_wrong_argument_is_named(diary, model, wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        diary.ask("Otters?", **{"model": model} | wrong)


def test_the_config_s_min_score_applies_unless_declining_is_forbidden(diary, model):
    wary = model.with_options(min_score=0.9)
    assert diary.ask("Otters?", wary, heads=["count"])["reason"] == "unsure"
    assert diary.ask("Otters?", wary, heads=["count"], min_score=0)["answers"]
    assert diary.ask("Otters?", wary, heads=["count"], handle_impossible_answer=False)["answers"]


def test_the_share_and_the_caveat_are_those_of_what_was_read(diary, model):
    answer = diary.ask("How many weeks were mild?", model, heads=["count"])
    everything = diary.ask("How many weeks were mild?", model, heads=["count"], read_all=True)
    assert answer["share_read"] == pytest.approx(len(answer["context"]) / len(everything["context"]), rel=0.1)
    assert INCOMPLETE in answer["notes"] and INCOMPLETE not in everything["notes"]


def test_threads_that_ask_together_load_the_ready_model_once(diary, model, monkeypatch):
    loads = []

    def slow_load():
        loads.append(model)
        time.sleep(0.2)
        return model

    monkeypatch.setattr("drop_multispan.ready.load", slow_load)
    monkeypatch.setattr(collection, "_ready_model", once(collection._ready_model.__wrapped__))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(diary.ask, ["Herons?"] * 4))
    assert len(loads) == 1


def test_excerpts_of_two_files_are_one_passage_and_the_score_is_the_model_s_own(tmp_path, model):
    (tmp_path / "north.txt").write_text("Wardens counted 14 otters in the north.")
    (tmp_path / "south.txt").write_text("Wardens counted 9 otters in the south, below the weir.")
    question = "How many more otters were in the north than in the south?"
    answer = Documents(tmp_path).ask(question, model, heads=["operation"])
    assert "14 otters" in answer["context"] and "9 otters" in answer["context"] and not answer["partial"]
    assert answer["score"] == pytest.approx(model.predict(question, answer["context"], heads=["operation"])["score"])


def test_parts_that_are_not_neighbours_join_no_sentence_and_make_no_whole_table():
    rows = [blocks.Row([f"Plot {n}", str(n)], n) for n in range(150)]
    first, *_, last = chunks_of("a", [blocks.Table(rows[:1], rows[1:])])
    assert [table.whole for table in Excerpt([first], [last]).passage.placed] == [False, False]
    first, *_, last = chunks_of("a", [blocks.Paragraph(FILLER * 6)])
    assert Excerpt([first], [last]).text == f"{first.text}\n\n{last.text}"


def test_in_a_folder_the_other_files_are_still_read(tmp_path, caplog):
    (tmp_path / "inner").mkdir()
    for name in ["inner/b.TXT", "a.md", "old.doc", "broken.pdf", "~$lock.docx", ".hidden.txt", "program.py"]:
        (tmp_path / name).write_text("Some words.")
    documents = Documents([tmp_path, tmp_path / "a.md"])
    assert documents.paths == [str(tmp_path / "a.md"), str(tmp_path / "inner" / "b.TXT")]
    assert list(documents.skipped) == [str(tmp_path / "broken.pdf"), str(tmp_path / "old.doc")]
    assert "broken.pdf: the file is damaged" in caplog.text
    with pytest.raises(InputError, match=r"broken\.pdf: the file is damaged"):
        Documents([tmp_path / "a.md", tmp_path / "broken.pdf"])


def test_paths_that_give_no_document_are_refused(tmp_path):
    for paths, message in [(tmp_path, "No PDF"), (tmp_path / "a.pdf", "no such file"), ([], "takes the path")]:
        with pytest.raises(InputError, match=message):
            Documents(paths)


def test_a_document_and_a_question_with_no_word_to_search_for(tmp_path, model):
    (tmp_path / "a.txt").write_text("It is.")
    assert Documents(tmp_path).ask("What?", model)["context"] == "It is."


WORDS = st.lists(st.sampled_from(["Pears", "fell.", "1,200", "x" * 90, FILLER.strip()]), min_size=1, max_size=9)
TEXTS = WORDS.map(" ".join)
ROWS = st.builds(blocks.Row, st.tuples(TEXTS, TEXTS), st.just(0))
BLOCKS = st.one_of(
    st.builds(blocks.Heading, TEXTS, st.integers(1, 3)),
    TEXTS.map(blocks.Paragraph),
    st.lists(ROWS, min_size=1, max_size=7).map(lambda rows: blocks.Table(rows[:1], rows[1:])),
)


@settings(phases=[Phase.generate])
@given(st.lists(BLOCKS, min_size=1, max_size=6))
def test_cutting_a_document_into_passages_loses_and_repeats_nothing(document):
    assert Excerpt(list(chunks_of("a", document))).text == write_blocks(document)
