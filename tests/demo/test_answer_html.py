import re

import openpyxl
import pytest
from made_answers import cited, made_answer
from made_documents import write_reports
from sheets import orders, steered
from tiny import tiny_model

from drop_multispan import Documents
from drop_multispan.cli import main
from drop_multispan.commands import demo as command
from drop_multispan.demo.answer_html import show_answer
from drop_multispan.demo.cited_tables import tables_in_documents, tables_in_passage
from drop_multispan.display.wording import cell_name
from drop_multispan.model.answering import Answered
from drop_multispan.model.tables.finding import find_tables

gradio = pytest.importorskip("gradio")

from drop_multispan.demo.page import Answerer  # noqa: E402

PICKED = made_answer("47", expression="47")
pytestmark = pytest.mark.usefixtures("no_analytics")


def test_evidence_is_marked_once_in_the_text_that_it_comes_from():
    places = [("context", 8, 10), ("context", 0, 3), ("context", 0, 3), ("question", 4, 7)]
    evidence = [{"source": source, "start": start, "end": end} for source, start, end in places]
    prediction = made_answer("<Ann>", type="new_head", evidence=evidence)
    shown = show_answer(prediction, "Did Ann win?", "Ann and Bo won.").partition("<details>")[0]
    assert re.findall("<mark>(.*?)</mark>", shown) == ["Ann", "Ann", "Bo"]
    assert "&lt;Ann&gt;" in shown
    assert "New head. Confidence in this answer: 50%." in shown


def test_a_number_that_is_only_picked_shows_no_calculation():
    assert "47 = 47" not in show_answer(PICKED, "How long?", "47 yards")
    assert "(-47) =" not in show_answer(made_answer("-47", expression="(-47)"), "Q?", "(47)")
    assert "40 + 7 = 47" in show_answer(PICKED | {"expression": "40 + 7"}, "How long?", "40 and 7")


def test_a_comparison_is_the_reason_for_a_choice_and_evidence_with_a_role_is_named():
    context = "In thousands, rent was 840 and pay 430."
    evidence = [cited(context, "840", role="compared"), cited(context, "In thousands", role="scale")]
    shown = show_answer(made_answer("rent", expression="840 > 430", evidence=evidence), "Rent or pay?", context)
    assert '"calculation">840 &gt; 430</p>' in shown
    assert "<figcaption>scale from the passage; compared in the passage<" in shown


def test_an_unsure_answer_says_how_to_see_the_guess():
    answer = Answerer(tiny_model(heads=["count"], min_score=1.0), None).answer
    assert re.search("No answer.*not sure enough.*Guess when unsure", answer("How many?", "Ann won."))
    assert "A count. Confidence" in answer("How many?", "Ann won.", guess=True)


@pytest.mark.parametrize(("spans", "expected"), [(["300"], ">300 million</h2>"), ([], "found no answer")])
def test_a_model_whose_own_code_is_older_is_shown(monkeypatch, spans, expected):
    model, answer = tiny_model(), made_answer("".join(spans), scale="million" if spans else "")
    older = {name: value for name, value in answer.items() if name not in ("text", "reason", "notes")}
    monkeypatch.setattr(model, "predict", lambda question, context: older)
    assert expected in Answerer(model, None).answer("How much?", "It was 300.")


def drawn(shown):
    """Each row of the tables, with bars between its cells."""
    return ["|".join(re.findall("<t[hd] [^>]*>(.*?)</t[hd]>", row)) for row in re.findall("<tr>(.*?)</tr>", shown)]


def test_a_large_table_is_cut_down_to_its_names_its_evidence_and_the_columns_asked_about():
    rows = [["Site", *(f"Week {column}" for column in range(1, 30))]]
    rows += [[f"Site {row}", *(str(100 * row + column) for column in range(1, 30))] for row in range(1, 40)]
    text = "\n".join(map("\t".join, rows))
    start = text.index("2027")
    evidence = [{"source": "context", "start": start, "end": start + 4, "row": 20, "column": 27}]
    shown = show_answer(
        PICKED | {"evidence": evidence},
        "Best after week 3?",
        text,
        tables_in_passage(text, find_tables(text), evidence),
    )
    assert drawn(shown) == [
        "|A|…|D|…|AB|…",
        "1|Site|…|Week 3|…|Week 27|…",
        "…",
        "21|Site 20|…|2003|…|<mark>2027</mark>|…",
        "…",
    ]
    assert f"In the table, cell {cell_name(20, 27)}<" in shown


def shown_from(path, words, **fields):
    """The page for an answer from this file whose evidence is these words, at their first mention."""
    model = tiny_model()

    def answered(questions, passages, **settings):
        answer = made_answer("yes", value=None, evidence=[cited(passages[0].context, words)], **fields)
        return [Answered([answer], loss=None, signs={}, is_ruled_out=False)]

    model.answered = answered
    documents = Documents(path)
    answer = documents.ask("Is it so?", model)
    tables = tables_in_documents(documents, answer["context"], answer["evidence"])
    return show_answer(answer, "Is it so?", answer["context"], tables)


def test_a_statement_shows_its_sentence_under_its_heading(tmp_path):
    shown = shown_from(write_reports(tmp_path) / "staff.docx", "Apprentices train for two years.", type="statement")
    assert "Yes or no, from the text" in shown
    assert "<figcaption>staff.docx, under “Staff”<" in shown
    assert ">The canteen at Mill Lane opened in March. <mark>Apprentices train for two years.</mark></div>" in shown


def test_a_sheets_title_and_cells_are_named_and_drawn_as_the_sheet_has_them(tmp_path):
    book = openpyxl.Workbook()
    for row in [[None, "Counted by Orla"], [], [None, "No.", "Site", "Staff"], [None, 1, "Elm | Ash Row", 46]]:
        book.active.append(row)
    book.active.append([None, 2, "Mill Lane", 31])
    book.save(path := tmp_path / "staff.xlsx")
    assert "<figcaption>staff.xlsx, sheet Sheet, cell B1<" in shown_from(path, "Orla")
    shown = shown_from(path, "Ash")
    assert "<figcaption>staff.xlsx, sheet Sheet, cell C4<" in shown
    assert drawn(shown) == ["|B|C|D", "3|No.|Site|Staff", "4|1|Elm | <mark>Ash</mark> Row|46", "5|2|Mill Lane|31"]


def test_an_answer_from_part_of_a_document_says_how_much_was_read():
    answer = PICKED | {"share_read": 0.004}
    assert "Read under 1% of the text" in show_answer(answer | {"partial": True}, "Q?", "C")
    assert "of the text" not in show_answer(answer | {"partial": False}, "Q?", "C")


@pytest.mark.parametrize("uploaded", [False, True])
def test_a_long_sheet_is_answered_with_its_query_and_its_cell(uploaded, tmp_path):
    question, table = "Who paid most?", orders(300)
    model = steered({question: "SELECT Customer FROM t ORDER BY Amount DESC LIMIT 1"})
    (path := tmp_path / "orders.csv").write_text(text := "\n".join(map(",".join, table)))
    shown = Answerer(model, Documents).answer(question, text, [str(path)] if uploaded else None)
    assert "DESC LIMIT 1</p>" in shown
    best = max(table[1:], key=lambda row: float(row[6]))
    gap, row, same_gap = drawn(shown)[2:]
    assert row == f"{table.index(best) + 1}|…|<mark>{best[1]}</mark>|…|<mark>{best[6]}</mark>"
    assert gap == same_gap == "…"


def test_a_passage_that_the_model_truncates_is_said_to_be_cut():
    answer = Answerer(tiny_model(long_passages="truncate"), None).answer
    assert "The passage is too long. The model read it only" in answer("Who?", "Ann won. " * 400)
    assert "too long" not in answer("Who?", "Ann won. ")


def test_without_gradio_the_command_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setattr(command, "find_spec", lambda name: None)
    with pytest.raises(SystemExit, match="2"):
        main(["demo", "any"])
    assert "[demo]" in capsys.readouterr().err
