import textwrap

import pypdfium2
import pytest
from made_documents import GRID, RESULTS, column, draw, text, write_pdf
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Table

from drop_multispan import InputError
from drop_multispan.documents.excerpts import write_blocks
from drop_multispan.documents.files import read_document
from drop_multispan.files.options import ReadOptions

FIRST = " ".join(f"The press in barn {n} ran through the night and filled every one of its vats." for n in range(4))
SECOND = " ".join(f"A lorry left gate {n} at dawn and reached the market before the stalls opened." for n in range(4))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "report.pdf"


def test_lines_are_joined_and_running_headers_and_page_numbers_do_not_interrupt_them(path, outline):
    write_pdf(path, [text("Pressing", "Heading1"), text(FIRST), text(SECOND), PageBreak(), text("It rained.")])
    assert outline(path) == ["# Pressing", FIRST, SECOND, "It rained.", "Harbour Cider: annual report"]
    assert [block.page for block in read_document(path, ReadOptions())] == [1, 1, 1, 2, 1]


def test_a_header_that_names_each_chapter_is_known_by_its_page_number(path, outline):
    names = ["Soil", "Rain", "Frost"]
    pages = [[(72, 10, name), (500, 10, str(n)), (72, 100, f"{name} matters.")] for n, name in enumerate(names, 17)]
    assert outline(draw(path, *pages)) == ["Soil matters.", "Rain matters.", "Frost matters."]


def test_a_hyphen_goes_unless_it_is_part_of_the_spelling(path, outline):
    lines = [
        "The cold-store was run by an inde-",
        "pendent firm, whose cold-",
        "store held twenty-",
        "one crates in 2019-",
    ]
    draw(path, column(72, [*lines, "2020 for short-", "and long-term use."]))
    assert outline(path) == [
        "The cold-store was run by an independent firm, whose cold-store held twenty-one crates in 2019-2020 for "
        "short- and long-term use."
    ]


@pytest.mark.parametrize("line_by_line", [False, True])
def test_two_columns_are_read_one_after_the_other(path, outline, line_by_line):
    lines = column(72, textwrap.wrap(FIRST, 45)) + column(320, textwrap.wrap(SECOND, 45))
    draw(path, sorted(lines, key=lambda line: line[1]) if line_by_line else lines)
    assert outline(path) == [FIRST, SECOND]


def test_a_sentence_runs_on_to_the_next_page_past_a_footnote(path):
    first = [
        *column(72, ["The growers met in the spring and agreed on a new con-"]),
        (72, 700, "* By a show of hands.", 8),
    ]
    draw(path, first, column(72, ["tract for the autumn."]))
    blocks = read_document(path, ReadOptions())
    assert write_blocks(blocks) == (
        "The growers met in the spring and agreed on a new contract for the autumn.\n\n* By a show of hands."
    )
    assert [block.page for block in blocks] == [1, 2, 1]


def test_a_page_on_its_side_is_read_and_a_watermark_is_only_told_of(path, outline, caplog):
    canvas = Canvas(str(path))
    canvas.rotate(90)
    table = Table(RESULTS, style=GRID)
    table.wrapOn(canvas, 400, 400)
    table.drawOn(canvas, 100, -300)
    canvas.rotate(-45)
    canvas.drawString(300, 0, "DRAFT")
    canvas.save()
    assert outline(path) == [RESULTS]
    assert "were not read on page 1: “DRAFT”." in caplog.text


def test_a_few_turned_words_are_read_once_and_a_turned_page_number_is_not(path, outline):
    canvas = Canvas(str(path))
    for prose, turned in [(FIRST, "Paid 4 May"), (SECOND, "Paid 4 May"), (FIRST, "3")]:
        for x, y, line in column(72, textwrap.wrap(prose, 70)):
            canvas.drawString(x, 800 - 1.2 * y, line)
        canvas.rotate(90)
        canvas.drawString(300, -30, turned)
        canvas.showPage()
    canvas.save()
    assert outline(path) == [FIRST, "Paid 4 May", SECOND, FIRST]


def test_a_letterhead_on_every_page_is_read_once_without_the_page_number(path, outline):
    pages = [
        [(72, 10, "Orchard Tools Ltd"), (72, 100, words), (72, 760, f"Invoice 1041 - Page {number} of 2")]
        for number, words in enumerate(["Pay 40.", "Thank you."], 1)
    ]
    assert outline(draw(path, *pages)) == ["Pay 40.", "Thank you.", "Orchard Tools Ltd", "Invoice 1041"]


def test_a_scan_is_refused_and_a_scanned_page_among_others_is_reported(path, tmp_path, outline, caplog):
    Image.new("L", (50, 50)).save(tmp_path / "scan.pdf")
    with pytest.raises(InputError, match=r"scan\.pdf: the PDF has no text.*OCR"):
        outline(tmp_path / "scan.pdf")
    mixed = pypdfium2.PdfDocument(draw(path, [(72, 100, "It rained.")]))
    mixed.import_pages(pypdfium2.PdfDocument(tmp_path / "scan.pdf"))
    mixed.save(tmp_path / "mixed.pdf")
    assert outline(tmp_path / "mixed.pdf") == ["It rained."]
    assert "mixed.pdf: What is scanned or pictured on page 2 was not read." in caplog.text


def scan_page(canvas, *lines):
    canvas.drawImage(ImageReader(Image.new("L", (50, 50), "white")), 0, 0, 595, 842)
    for number, line in enumerate(lines):
        canvas.drawString(72, 40 + 14 * number, line)
    canvas.showPage()


def test_a_stamp_does_not_hide_that_a_page_is_scanned_and_recognised_text_is_read(path, outline, caplog):
    canvas = Canvas(str(path))
    scan_page(canvas, *reversed(textwrap.wrap(FIRST, 70)))
    scan_page(canvas, "Received 4 May.")
    canvas.save()
    assert outline(path) == [FIRST, "Received 4 May."]
    assert "pictured on page 2 was not read" in caplog.text


def test_text_outside_the_crop_box_is_not_read(path, outline):
    pages = pypdfium2.PdfDocument(draw(path, [(72, 100, "It rained."), (72, 600, "Cut off.")]).read_bytes())
    pages[0].set_cropbox(0, 400, 595, 842)
    pages.save(path)
    assert outline(path) == ["It rained."]


def test_struck_text_is_not_read_and_underlined_text_is(path, outline):
    write_pdf(path, [text("Pay <strike>50</strike>40 euros <strike>in cash</strike> by <u>Friday</u>.")])
    assert outline(path)[-1] == "Pay 40 euros by Friday."


def test_a_form_s_entries_stand_beside_their_labels(path, outline):
    canvas = Canvas(str(path))
    for y, label in [(700, "Tenant:"), (640, "Rent: ______"), (580, "Paid:"), (520, "Term:"), (460, "Key:")]:
        canvas.drawString(72, y, label)
    form, box = canvas.acroForm, {"x": 116, "width": 150, "height": 18}
    form.textfield(name="tenant", value="Orla Bex", y=696, **box)
    form.textfield(name="rent", value="1,300", y=636, **box)
    form.checkbox(name="paid", checked=True, x=116, y=576, size=14)
    form.choice(name="term", value="y", options=[("Monthly", "m"), ("Yearly", "y")], y=516, **box)
    form.textfield(name="key", value="secret", fieldFlags="password", y=456, **box)
    form.textfield(name="old", value="900", annotationFlags="hidden", y=400, **box)
    canvas.save()
    assert outline(path) == ["Tenant: Orla Bex", "Rent: 1,300", "Paid: ☒", "Term: Yearly", "Key:"]
