import sys
import textwrap
import zlib

import pypdfium2
import pytest
from made_documents import FIGURES_ON_THE_RIGHT, GRID, RESULTS, text, write_pdf
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Table

from drop_multispan import InputError
from drop_multispan.documents.excerpts import write_blocks
from drop_multispan.documents.files import read_as_context, read_document
from drop_multispan.files.options import ReadOptions

FIRST = " ".join(f"The press in barn {n} ran through the night and filled every one of its vats." for n in range(4))
SECOND = " ".join(f"A lorry left gate {n} at dawn and reached the market before the stalls opened." for n in range(4))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "report.pdf"


def draw(path, *pages):
    """Each page is a list of (x, y from the top, text), perhaps with a size, in the order of drawing."""
    canvas = Canvas(str(path))
    for page in pages:
        for x, y, words, *size in page:
            canvas.setFont("Helvetica", *size or [10])
            canvas.drawString(x, 800 - y, words)
        canvas.showPage()
    canvas.save()
    return path


def column(x, lines, top=100):
    return [(x, top + 12 * number, line) for number, line in enumerate(lines)]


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


@pytest.mark.parametrize("rules", [[], GRID, [("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")]])
def test_a_table_keeps_its_cells_and_its_caption_with_or_without_rules(path, outline, rules):
    table = Table(RESULTS, style=FIGURES_ON_THE_RIGHT + rules)
    write_pdf(path, [text(FIRST), text("(in thousands)"), table, text(SECOND)])
    assert outline(path)[-3:] == [FIRST, ["(in thousands)", *RESULTS], SECOND]


@pytest.mark.parametrize("rules", [[], GRID])
def test_wrapped_and_empty_cells_stay_in_their_rows_and_columns(path, outline, rules):
    rows = [
        ["Item", "Note", "2024", "2023"],
        ["Rent of land and\nbuildings", "Paid to the parish\neach quarter", "310", "295"],
        ["Grants", "", "", "40"],
        ["Fuel", "Diesel", "(12)", "9"],
    ]
    write_pdf(path, [text(FIRST), Table(rows, style=[("VALIGN", (0, 0), (-1, -1), "TOP"), *rules])])
    assert outline(path)[-1] == [[cell.replace("\n", " ") for cell in row] for row in rows]


def test_merged_cells_of_a_ruled_table(path, outline):
    rows = [
        ["Region", "Site", "Tonnes", ""],
        ["", "", "2024", "2023"],
        ["North", "Elm", "5", "6"],
        ["", "Mill", "7", "8"],
    ]
    spans = [("SPAN", (2, 0), (3, 0)), ("SPAN", (0, 2), (0, 3))]
    write_pdf(path, [text(FIRST), Table(rows, style=GRID + spans)])
    assert outline(path)[-1] == [*rows[:3], ["North", "Mill", "7", "8"]]


@pytest.mark.parametrize("rules", [[], GRID])
@pytest.mark.parametrize("repeated", [0, 1])
def test_a_table_goes_on_over_pages_and_each_row_knows_its_page(path, rules, repeated):
    rows = [["Plot", "Trees"], *([f"Plot {n}", str(3 * n)] for n in range(1, 61))]
    write_pdf(path, [Table(rows, style=rules, repeatRows=repeated)])
    table, _running_header = read_document(path, ReadOptions())
    assert [row.cells for row in [*table.header, *table.body]] == rows
    assert [(row.number, row.page) for row in (table.body[0], table.body[-1])] == [(1, 1), (60, 2)]


def test_the_repeated_header_of_a_table_is_not_taken_for_a_running_one(path, outline):
    rows = [["Plot", "Trees"], ["A", "1"], ["B", "7"], ["C", "9"], ["D", "2"]]
    pages = [[rows[0], *rows[1:3]], [rows[0], *rows[3:]]]
    cells = [
        [(72 + 99 * c, 20 * r, cell) for r, row in enumerate(page) for c, cell in enumerate(row)] for page in pages
    ]
    assert outline(draw(path, *cells)) == [rows]


def test_a_statement_with_currency_signs_sections_and_a_caption_below(path, outline):
    header = [(300, 100, "2024"), (400, 100, "2023"), (72, 114, "Income:")]
    sales = [(72, 128, "Sales . . . . . . . ."), (270, 128, "$"), (300, 128, "900"), (370, 128, "$"), (400, 128, "750")]
    draw(
        path, [*header, *sales, (72, 142, "Other"), (300, 142, "(15)"), (400, 142, "20"), (72, 165, "Table 2: Income.")]
    )
    rows = [["", "2024", "2023"], ["Income:", "", ""], ["Sales", "$900", "$750"], ["Other", "(15)", "20"]]
    assert outline(path) == [["Table 2: Income.", *rows]]


def test_a_footnote_mark_does_not_become_a_digit_of_the_number(path, outline):
    write_pdf(path, [text("We sold 4,277<super size=6 rise=4>1</super> cases of cider.")])
    assert outline(path)[-1] == "We sold 4,277¹ cases of cider."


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


@pytest.mark.parametrize(("angle", "is_ruled"), [(90, True), (90, False), (45, False), (60, True)])
def test_headers_that_are_set_at_an_angle_head_their_columns(path, outline, angle, is_ruled):
    rows = [["Plot", "Red pears", "Plums", "Figs"], ["Elm", "51", "62", "73"], ["Mill", "14", "25", "36"]]
    canvas = Canvas(str(path))
    for number, row in enumerate(rows):
        for place, cell in enumerate(row):
            canvas.saveState()
            canvas.translate(115 + 50 * place, 605 - 20 * number)
            canvas.rotate(angle if place and not number else 0)
            canvas.drawString(0, 0, cell)
            canvas.restoreState()
    if is_ruled:
        canvas.grid(range(100, 301, 50), [560, 580, 600, 680])
    canvas.save()
    assert outline(path) == [rows]


def test_a_table_on_its_side_is_read_beside_upright_text(path, outline):
    canvas = Canvas(str(path))
    for x, y, line in column(72, textwrap.wrap(FIRST, 70)):
        canvas.drawString(x, 880 - y, line)
    canvas.rotate(90)
    table = Table(RESULTS)
    table.wrapOn(canvas, 400, 400)
    table.drawOn(canvas, 100, -300)
    canvas.save()
    assert outline(path) == [FIRST, RESULTS]


@pytest.mark.parametrize("padding", [0, 3])
def test_wrapped_cells_that_go_on_in_capitals_stay_in_their_rows(path, outline, padding):
    rows = [
        ["Work", "Firm", "Cost"],
        ["New gates for the\nNorth Orchard", "Hale Fencing and\nJoinery", "4,100"],
        ["Survey", "Dunn", ""],
        ["Drains under the\nlower yard", "Pike", "900"],
    ]
    style = [("VALIGN", (0, 0), (-1, -1), "TOP"), ("TOPPADDING", (0, 0), (-1, -1), padding)]
    write_pdf(path, [text(FIRST), Table(rows, style=[*style, ("BOTTOMPADDING", (0, 0), (-1, -1), padding)])])
    assert outline(path)[-1] == [[cell.replace("\n", " ") for cell in row] for row in rows]


def test_tables_side_by_side_are_told_from_one_that_goes_on_and_from_one_that_is_wide(path, outline):
    def read(left, right):
        write_pdf(path, [text(FIRST), Table([a + b for a, b in zip(left, right, strict=True)])])
        return [block for block in outline(path) if isinstance(block, list)]

    fruit = [["Fruit", "2024", "2023"], ["Pears", "5", "6"], ["Plums", "7", "8"]]
    nuts = [["Nuts", "2024", "2023"], ["Cobs", "1", "2"], ["Pecans", "3", "4"]]
    assert read(fruit, nuts) == [fruit, nuts]
    assert read(fruit, [fruit[0], *nuts[1:]]) == [[*fruit, *nuts[1:]]]
    first, second = [["Winner", "Votes"], ["Orla", "90"]], [["Second", "Votes"], ["Bex", "80"]]
    assert read(first, second) == [[["Winner", "Votes", "Second", "Votes"], ["Orla", "90", "Bex", "80"]]]


def test_pictures_do_not_count_towards_the_limit(path, outline, monkeypatch):
    monkeypatch.setattr("reportlab.rl_config.useA85", 0)
    canvas = Canvas(str(path))
    canvas.drawImage(ImageReader(Image.new("RGB", (500, 500))), 0, 0, 50, 50)
    canvas.drawString(72, 700, "It rained.")
    canvas.save()
    assert outline(path, max_unpacked_bytes=100_000) == ["It rained."]


def test_an_encrypted_and_a_broken_file_are_told_apart(path, outline):
    whole = write_pdf(path, [text(FIRST)], encrypt="secret").read_bytes()
    with pytest.raises(InputError, match=r"report\.pdf: the PDF is encrypted"):
        outline(path)
    path.write_bytes(whole[:300])
    with pytest.raises(InputError, match=r"report\.pdf: the file is damaged"):
        outline(path)


def test_the_limits_count_unpacked_streams_and_the_text_of_one_passage(path, outline, monkeypatch):
    monkeypatch.setattr("reportlab.rl_config.useA85", 0)
    draw(path, [(72, 100, "It rained. " * 2000)])
    assert path.stat().st_size < 10_000
    with pytest.raises(InputError, match="--max_unpacked_bytes"):
        outline(path, max_unpacked_bytes=10_000)
    with pytest.raises(InputError, match=r"report\.pdf: the text is longer than --max_passage_chars"):
        read_as_context(path, ReadOptions(max_passage_chars=100))


def write_objects(path, content, description="", form=b""):
    """One page that draws `content`, which can draw `form` as /Form. PDFium finds the objects with no table of them."""

    def stream(description, data):
        return f"<<{description} /Length {len(data)}>>\nstream\n".encode() + data + b"\nendstream"

    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count 1/Kids[3 0 R]>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</XObject<</Form 5 0 R>>>>>>",
        stream(description, content),
        stream("/Subtype/Form/BBox[0 0 9 9]", form),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % numbered for numbered in enumerate(objects, 1))
    path.write_bytes(b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>")
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="Memory is limited only on Linux.")
def test_a_small_file_that_unpacks_to_much_is_stopped_and_the_next_is_read(path, outline):
    packer = zlib.compressobj(1)
    packed = b"".join(packer.compress(b" " * 1_000_000) for _ in range(300)) + packer.flush()
    write_objects(path, zlib.compress(packed), "/Filter[/FlateDecode/FlateDecode]")
    with pytest.raises(InputError, match=r"report\.pdf: .* bytes of memory"):
        outline(path, max_unpacked_bytes=5_000_000)
    assert outline(draw(path, [(72, 100, "It rained.")]), max_unpacked_bytes=5_000_000) == ["It rained."]


def test_a_small_file_that_draws_without_end_is_stopped(path, outline, monkeypatch):
    monkeypatch.setattr("drop_multispan.documents.formats.pdf._LEAST_SECONDS", 1)
    monkeypatch.setattr("drop_multispan.documents.formats.pdf._SECONDS_PER_MEGABYTE", 0)
    write_objects(path, b"/Form Do " * 5000, form=b"q Q " * 20_000)
    with pytest.raises(InputError, match="more than 1 seconds"):
        outline(path)
