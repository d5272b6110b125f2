import zipfile

import pytest
from made_documents import write_reports
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from openpyxl.worksheet.filters import AutoFilter
from openpyxl.worksheet.table import Table

from drop_multispan.documents.chunks import chunks_of
from drop_multispan.documents.excerpts import Excerpt
from drop_multispan.documents.files import read_document
from drop_multispan.files.options import ReadOptions
from drop_multispan.files.table_file import read_table_file

STAFF = [["Name", "Age", "Salary", "Site", "Days"], ["Orla", 41, 52000, "Elm", 5], ["Bex", 29, 47000, "Mill", 4]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.xlsx"


@pytest.fixture
def sheet():
    return Workbook().active


@pytest.fixture
def read(sheet, path, outline):
    def read(rows):
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                if value is not None:
                    sheet.cell(number, column, value)
        sheet.parent.save(path)
        return outline(path)[1:]

    return read


def test_a_raised_mark_is_no_digit_and_what_is_struck_out_is_not_read(sheet, read):
    marked = CellRichText("430", TextBlock(InlineFont(vertAlign="superscript"), "2"))
    mended = CellRichText(TextBlock(InlineFont(strike=True), "50"), "40")
    sheet["B4"].font = Font(strike=True)
    rows = [["Plot", "Trees"], ["Elm", marked], ["Mill", mended], ["Quay", 70]]
    assert read(rows) == [[["Plot", "Trees"], ["Elm", "430²"], ["Mill", "40"], ["Quay", ""]]]


def test_what_is_hidden_is_not_read_but_told_and_the_other_cells_keep_their_names(sheet, read, path, caplog):
    sheet.column_dimensions["C"].hidden = sheet.row_dimensions[2].hidden = True
    sheet.parent.create_sheet("Old").sheet_state = "hidden"
    assert read(STAFF) == [[["Name", "Age", "Site", "Days"], ["Bex", "29", "Mill", "4"]]]
    assert [message.partition(": ")[2] for message in caplog.messages] == [
        "Hidden in sheet 'Sheet', and not read: row 2; column C.",
        "Hidden, and not read: sheet 'Old'.",
    ]
    excerpt = Excerpt(list(chunks_of("a", read_document(path, ReadOptions()))))
    cited = excerpt.located({"source": "context", "start": excerpt.text.index("Mill")})
    assert (cited["row"], cited["column"]) == (2, 3)
    assert read_table_file(path, ReadOptions())[1:] == [[""] * 5, ["Bex", "29", "", "Mill", "4"]]


@pytest.mark.parametrize("in_table", [False, True])
def test_the_rows_that_a_filter_hides_are_still_data(sheet, read, in_table):
    view = AutoFilter("A1:E3")
    view.add_filter_column(3, ["Mill"])
    if in_table:
        sheet.add_table(Table(displayName="Staff", ref="A1:E3", autoFilter=view))
    else:
        sheet.auto_filter = view
    sheet.row_dimensions[2].hidden = True
    assert [row[0] for row in read(STAFF)[0]] == ["Name", "Orla", "Bex"]


def test_a_merged_cell_shows_though_its_first_column_is_hidden(sheet, read):
    sheet.merge_cells("B1:C1")
    sheet.column_dimensions["B"].hidden = True
    assert read([["Plot", "Trees"], ["Elm", 1, 43]]) == [[["Plot", "Trees"], ["Elm", "43"]]]


def test_tables_side_by_side_are_read_apart_with_their_titles(read):
    rows = [["Sales", None, None, "Bills"], ["Fruit", "Kegs", None, "Item", "Euros"], ["Pears", 5, None, "Rent", 90]]
    assert read([*rows, ["Plums", 7]]) == [
        ["Sales", ["Fruit", "Kegs"], ["Pears", "5"], ["Plums", "7"]],
        ["Bills", ["Item", "Euros"], ["Rent", "90"]],
    ]


def test_a_spacer_between_columns_of_figures_parts_nothing(read):
    assert len(read([["Fruit", "Kegs", None, "Jars", "Tins"], ["Pears", 5, None, 6, 7]])) == 1


def test_a_word_file_inside_a_workbook_does_not_make_it_one(read, path, outline, tmp_path):
    expected = read(STAFF)
    with zipfile.ZipFile(path, "a") as archive:
        archive.write(write_reports(tmp_path / "reports") / "staff.docx", "xl/embeddings/staff.docx")
    assert outline(path)[1:] == expected
