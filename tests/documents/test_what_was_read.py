import json

import pypdfium2
import pytest
from made_documents import text, write_pdf, write_reports
from markdown_it import MarkdownIt
from PIL import Image
from tiny import tiny_model

from drop_multispan import Documents, InputError
from drop_multispan.cli import main
from drop_multispan.documents.blocks import Paragraph
from drop_multispan.documents.markdown import as_markdown
from drop_multispan.documents.notes import with_unread_parts

SCAN = "What is scanned or pictured on page 2 was not read."


@pytest.fixture
def lease(tmp_path):
    Image.new("L", (50, 50)).save(tmp_path / ".scan.pdf")
    pages = pypdfium2.PdfDocument(write_pdf(tmp_path / ".typed.pdf", [text("The rent is 900 euros.")]))
    pages.import_pages(pypdfium2.PdfDocument(tmp_path / ".scan.pdf"))
    pages.save(tmp_path / "lease.pdf")
    return tmp_path / "lease.pdf"


def test_text_is_markdown_with_pages_and_the_command_prints_the_same(tmp_path, capsys, monkeypatch):
    documents = Documents(write_reports(tmp_path))
    monkeypatch.chdir(tmp_path)
    report = documents.text("annual-report.pdf")
    assert report.startswith("<!-- page 1 -->\n\n# Annual report\n\n## The year in review\n\nHarbour Cider presses")
    assert "<!-- page 2 -->\n\n## Results\n\nIncome statement (in thousands)\n\n|  | 2024 | 2023 |\n| --- |" in report
    assert main(["convert", "annual-report.pdf"]) == 0
    assert capsys.readouterr().out == f"{report}\n"
    with pytest.raises(InputError, match=r"other\.pdf is not one of these documents"):
        documents.text("other.pdf")


@pytest.mark.parametrize("words", ["<b>a</b> ![b](c) &amp;", "# 1", "> 5", "2*3*4 _a_ `b` ~~c~~ \\|", "---", "[a]: b"])
def test_a_document_s_words_stay_words_in_markdown(words):
    opening, inline, _ = MarkdownIt().enable("strikethrough").parse(as_markdown([Paragraph(words)]))
    assert (opening.tag, [(part.type, part.content) for part in inline.children]) == ("p", [("text", words)])


def test_what_was_not_read_is_in_the_notes_and_in_the_command_s_warnings(lease, capsys):
    (lease.parent / "old.doc").write_bytes(b"?")
    answer = Documents(lease.parent).ask("What is the rent?", tiny_model(heads=["passage_span"]))
    assert answer["notes"] == [f"lease.pdf: {SCAN}", "Not read: file old.doc."]
    assert main(["convert", str(lease)]) == 0
    assert SCAN in capsys.readouterr().err


def test_predict_has_the_same_note_for_the_file_of_its_passage(lease, tmp_path, capsys):
    tiny_model(heads=["passage_span"]).save_pretrained(tmp_path / "model")
    asked = ["--question", "What is the rent?", "--context_file", str(lease), "--json", "--device", "cpu"]
    assert main(["predict", str(tmp_path / "model"), *asked]) == 0
    assert json.loads(capsys.readouterr().out)["notes"] == [f"lease.pdf: {SCAN}"]


def test_of_many_files_the_cited_one_comes_first_and_most_are_only_named():
    answer = {"notes": [], "evidence": [{"document": "e"}]}
    notes = with_unread_parts(answer, dict.fromkeys("abcdef", (SCAN,)), [])["notes"]
    assert notes == [*(f"{name}: {SCAN}" for name in "eabc"), "Read only in part: files d, f."]


def test_a_linked_folder_is_searched_once_and_a_link_upwards_is_not(tmp_path):
    for name in ("asked", "linked", "private"):
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.txt").write_text("It rained.")
    for link, target in [("asked/more", "linked"), ("linked/back", "asked"), ("asked/up", ".")]:
        (tmp_path / link).symlink_to(tmp_path / target)
    assert Documents(tmp_path / "asked").paths == [
        str(tmp_path / "asked" / n) for n in ("asked.txt", "more/linked.txt")
    ]
