import math
import random

import numpy as np
import pytest
from made_documents import write_reports
from tiny import tiny_model

from drop_multispan import Documents, InputError
from drop_multispan.documents import by_meaning
from drop_multispan.documents.by_words import K1, PAIR_WEIGHT, B, TermCounts

PROSE = [
    "The orchard by the river flooded twice, and the lower rows were replanted with younger trees.",
    "Apprentices train for two years, and most of them stay with the firm afterwards.",
    "The bottling line was idle for a week while its bearings were replaced.",
    "Visitors to the shop may taste the perry on Saturdays, and tour the cellars in summer.",
    "Interest on the bank loan is paid each quarter, at a rate that was fixed for ten years.",
]


@pytest.fixture(scope="module")
def model():
    return tiny_model(heads=["passage_span", "operation"], table_features=True)


def write(path, *passages, title="Harbour Cider"):
    """Each passage is a section among many, so that the file is too long to be read whole."""
    sections = [*(f"{text} " * 4 for text in PROSE * 3), *passages]
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"# {title}\n\n" + "\n\n".join(f"## Part\n\n{text}" for text in sections))
    return path


def test_the_scores_of_files_that_were_counted_apart_are_bm25_of_them_all():
    dice, words = random.Random(0), ["pear", "plum", "fig", "nut"]
    texts = [dice.choices(words, k=dice.randrange(9)) for _ in range(12)]
    counts = TermCounts.joined([TermCounts.of([" ".join(text) for text in part]) for part in (texts[:5], texts[5:])])

    def bm25(term):
        found = [sum(text[at : at + len(term)] == term for at in range(len(text))) for text in texts]
        holding, mean = sum(map(bool, found)), sum(map(len, texts)) / len(texts)
        rarity = math.log(1 + (len(texts) - holding + 0.5) / (holding + 0.5))
        return [rarity * n / (n + K1 * (1 - B + B * len(text) / mean)) for n, text in zip(found, texts, strict=True)]

    parts = zip(bm25(["plum"]), bm25(["fig"]), bm25(["plum", "fig"]), strict=True)
    assert counts.scores("plums and figs", np.arange(12)) == pytest.approx(
        [a + b + PAIR_WEIGHT * pair for a, b, pair in parts]
    )


def test_search_gives_passages_with_their_places_the_best_first(tmp_path):
    documents = Documents(write_reports(tmp_path))
    best, second = documents.search("What was the operating profit?", top_k=2)
    assert (best["document"], best["page"]) == (str(tmp_path / "annual-report.pdf"), 2)
    assert "(in thousands)" in best["text"] and "| Operating profit | 1,130 | 870 |" in best["text"]
    assert best.keys() == {"text", "document", "page", "score"} and best["score"] > second["score"]
    assert documents.search("Who is the mayor?") == []
    with pytest.raises(InputError, match="top_k"):
        documents.search("Profit?", top_k=0)


@pytest.mark.parametrize("written", ["2015-12-25", "25/12/2015", "Dec. 25, 2015", "the 25th day of December, 2015"])
@pytest.mark.parametrize("asked", ["December 25, 2015", "12/25/2015"])
def test_a_date_is_found_in_any_spelling(tmp_path, written, asked):
    near_misses = "Stock was counted on December 25, 2014 and on December 3, 2015."
    path = write(tmp_path / "a.md", near_misses, f"Stock was counted on {written}, by the night shift.")
    assert written in Documents(path, by_meaning=False).search(f"Who counted stock on {asked}?")[0]["text"]


def test_a_statement_is_found_and_read_whole_with_its_scale(tmp_path, model):
    rows = [f"| Item of stock {n} | {1000 + n:,} | {2000 + n:,} |" for n in range(60)]
    table = "\n".join(["| | 2024 | 2023 |", "|---|---|---|", "| Cash | 1 | 2 |", *rows, "| Total assets | 9 | 8 |"])
    documents = Documents(write(tmp_path / "a.md", f"Balance sheet (in thousands)\n\n{table}"))
    found = documents.search("How much cash was there?")
    assert sum("| 2024 |" in passage["text"] for passage in found) == 1
    for text in (found[0]["text"], documents.ask("How much cash was there?", model)["context"]):
        assert "(in thousands)" in text and "| Cash |" in text and "| Total assets |" in text


@pytest.mark.parametrize(
    ("name", "title"),
    [("report_{}.md", "Annual report"), ("{}/report.md", "Annual report"), ("{1}.md", "Annual report {0}")],
    ids=["name", "folder", "title"],
)
def test_two_years_reports_are_told_apart_and_read_together_under_their_names(tmp_path, model, name, title):
    for year, letter, staff in ((2023, "x", 81), (2024, "y", 95)):
        write(tmp_path / name.format(year, letter), f"The firm had {staff} employees.", title=title.format(year))
    documents = Documents(tmp_path)
    for year, own, other in ((2023, "81", "95"), (2024, "95", "81")):
        context = documents.ask(f"How many employees did the firm have in {year}?", model)["context"]
        assert own in context and other not in context

    question = "What was the change in employees from 2023 to 2024?"
    answers = documents.ask(question, model, heads=["operation"], top_k=300)
    context = answers[0]["context"]
    order = sorted(["2023", "81", "2024", "95"], key=context.index)
    assert order in (["2023", "81", "2024", "95"], ["2024", "95", "2023", "81"])
    cited = [{(item["text"], item["document"]) for item in answer["evidence"]} for answer in answers]
    assert {("81", documents.paths[0]), ("95", documents.paths[1])} in cited


def test_a_year_in_one_file_s_name_hides_no_other_passage_of_another(tmp_path, model):
    write(tmp_path / "report-2024.md")
    write(tmp_path / "staff.md", "The canteen opened in March 2024.")
    assert "canteen" in Documents(tmp_path).ask("When in 2024 did the canteen open?", model)["context"]


def test_files_narrows_the_search_the_share_and_the_notes(tmp_path, model):
    folder = tmp_path / "audit-2024"
    old, new = (write(folder / name, "The rent is 900.") for name in ("lease [old].md", "lease-2024.md"))
    (folder / "old.doc").write_text("Unreadable.")
    documents = Documents(folder)
    for files, wanted in (("*2024*", new), (old, old), (["*.pdf", "audit*/*old*"], old)):
        assert {passage["document"] for passage in documents.search("Rent?", files=files)} == {str(wanted)}
    answer = documents.ask("Rent?", model, files="*2024*", read_all=True)
    assert not answer["partial"] and not any("old.doc" in note for note in answer["notes"])
    for wrong in ("*2019*", ".", [], 7):
        with pytest.raises(InputError, match="files"):
            documents.ask("Rent?", model, files=wrong)


def test_ask_each_answers_from_each_file_alone(tmp_path, model):
    documents, questions = Documents(write_reports(tmp_path)), ["What is it about?", "How many?"]
    rows = documents.ask_each(questions, model, heads=["passage_span"])
    assert rows == [
        {"document": path}
        | {asked: documents.ask(asked, model, files=path, heads=["passage_span"]) for asked in questions}
        for path in documents.paths
    ]
    assert len(documents.ask_each("How many?", model, files="*.pdf")) == 1
    for wrong in ([], ["document"], [" "], None):
        with pytest.raises(InputError, match="question"):
            documents.ask_each(wrong, model)


def test_no_model_is_fetched_for_a_short_file_or_without_meaning(tmp_path, model, monkeypatch):
    monkeypatch.setattr(by_meaning, "_embedder", lambda: pytest.fail("The model was needed."))
    documents = Documents(write_reports(tmp_path / "reports"))
    assert len(documents.ask_each("How many?", model)) == 3
    documents = Documents(tmp_path / "reports", index=tmp_path / "index", by_meaning=False)
    assert "Dabinett" in documents.ask("Which apples were picked?", model)["context"]


def test_a_model_that_cannot_be_downloaded_is_named_with_the_way_to_do_without(monkeypatch):
    def offline(*arguments, **settings):
        raise OSError

    monkeypatch.setattr("drop_multispan.ready.base_encoder.hf_hub_download", offline)
    with pytest.raises(InputError, match=r"(?s)by_meaning.*hf download sentence-transformers/.* --revision \w{40}"):
        by_meaning.EMBEDDER.fetch({})


@pytest.mark.download
def test_meaning_finds_what_shares_no_word_and_the_opening_tells_of_the_document(tmp_path):
    opening = "Made on 3 May 2021 between Harbour Cider Ltd and Elm Row Farms."
    clauses = [f"The parties shall agree on {matter}, and neither party may delay." for matter in ("price", "quality")]
    passages = ["Capital expenditure on property and equipment came to 410.", "Our workforce numbered 95.", *clauses]
    path = write(tmp_path / "a.md", *passages, title=f"Supply contract\n\n{opening}")
    documents = Documents(path)
    assert "workforce" in documents.search("How many employees are there?")[0]["text"]
    assert "410" in documents.search("How much was invested in buildings and machines?")[0]["text"]
    assert any(opening in passage["text"] for passage in documents.search("Who are the parties?"))
    assert documents.search("Which planet has rings?") == []


STATEMENTS = [
    "| | 2024 | 2023 |\n|---|---|---|\n| Revenue | 4,850 | 4,200 |\n| Operating profit | 1,130 | 870 |",
    "| | 2024 | 2023 |\n|---|---|---|\n| Additions to property and plant | 410 | 380 |\n| Dividends | 90 | 85 |",
    "| | 2024 | 2023 |\n|---|---|---|\n| Trade receivables | 610 | 590 |\n| Cash | 75 | 60 |",
    "Attrition was 6% in 2024.",
    "The property tax was 12 in 2024, in addition to the rates.",
]


@pytest.mark.parametrize(
    ("asked", "written"),
    [
        ("turnover", "Revenue"),
        ("capex", "Additions to property"),
        ("capital expenditure", "Additions to property"),
        ("EBIT", "Operating profit"),
        ("debtors", "receivables"),
        ("staff turnover", "Attrition"),
    ],
)
def test_a_line_of_accounts_is_found_by_its_other_name(tmp_path, asked, written):
    documents = Documents(write(tmp_path / "a.md", *STATEMENTS), by_meaning=False)
    assert written in documents.search(f"What was {asked} in 2024?")[0]["text"]


def test_the_word_that_was_asked_comes_before_a_rarer_synonym():
    counts = TermCounts.of(["revenue rose", "revenue fell", "turnover rose", "rain fell"])
    own, _, synonym, unrelated = counts.scores("revenue", np.arange(4))
    assert own > synonym > unrelated
