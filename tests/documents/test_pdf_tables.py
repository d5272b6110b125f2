import textwrap

import pytest
from made_documents import FIGURES_ON_THE_RIGHT, GRID, RESULTS, column, draw, text, write_pdf
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Table

from drop_multispan.documents.files import read_document
from drop_multispan.files.options import ReadOptions

FIRST = " ".join(f"The press in barn {n} ran through the night and filled every one of its vats." for n in range(4))
SECOND = " ".join(f"A lorry left gate {n} at dawn and reached the market before the stalls opened." for n in range(4))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "report.pdf"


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
