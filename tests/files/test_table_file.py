import zipfile

import pytest
from openpyxl import Workbook
from openpyxl.styles.numbers import BUILTIN_FORMATS

from drop_multispan import InputError
from drop_multispan.files.options import ReadOptions
from drop_multispan.files.table_file import read_table_file

ROWS = [["Sales", "", ""], ["", "2031", "2030"], ["", "", ""], ["Kites, red", "1,200", "(1,900)"]]


@pytest.mark.parametrize(
    "text",
    [
        'Sales\n,2031,2030\n\n"Kites, red","1,200","(1,900)"\n\n',
        "Sales\t\t\t\r\n\t2031\t2030\t\r\n\r\nKites, red\t1,200\t(1,900)\t",
        "sep=;\nSales\n;2031;2030\n;;\nKites, red;1,200;(1,900)",
    ],
)
def test_every_row_keeps_its_place(tmp_path, text):
    (tmp_path / "table").write_bytes(text.encode("utf-8-sig"))
    assert read_table_file(tmp_path / "table", ReadOptions()) == ROWS


def test_one_column_of_grouped_numbers_is_not_split(tmp_path):
    (tmp_path / "table").write_text("Sales\n1,200\n1,900\n")
    assert read_table_file(tmp_path / "table", ReadOptions()) == [["Sales"], ["1,200"], ["1,900"]]


@pytest.mark.parametrize(
    ("value", "form", "shown"),
    [
        (2031, "General", "2031"),
        (1204.499, '"$"#,##0.00', "$1,204.50"),
        (-1204.5, "#,##0;[Red](#,##0)", "-1,205"),
        (1204, "[$€-407]#,##0", "€1,204"),
        (1204, "[$-409]#,##0", "1,204"),
        (0.07249, "0.0%", "7.2%"),
        (1200000, "#,##0,", "1,200"),
        (4850000, "#,##0.0,,", "4.9"),
        (0.384, r"0.0\ %", "38.4 %"),
        (38.4, '0.0"%"', "38.4%"),
        (2.5, '"$"0.0"m"', "$2.5m"),
        (-1204.5, r"[$CHF-807]\ #,##0.00", "CHF -1,204.50"),
        (1204.5, r"#,##0.00\ [$EUR]", "EUR 1,204.50"),
        (-5, "0;[Red]0", "-5"),
        (-5, '_("$"* #,##0_);_("$"* (#,##0);_("$"* "-"??_);_(@_)', "-$5"),
        (0, '_("$"* #,##0_);_("$"* (#,##0);_("$"* "-"??_);_(@_)', "$0"),
        (1204.5, BUILTIN_FORMATS[44], "$1,204.50"),
        (-0.001, "0.0", "0.0"),
        (2.675, "0.00", "2.68"),
        (2500, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "2.5K"),
        (1234567, r"#\,##\,##\,##0", "12,34,567"),
        (5550123, "000-0000", "555-0123"),
        (0, '"Yes";;"No"', "No"),
        (5, 'General" kg"', "5 kg"),
        (1.5, "# ?/?", "1.5"),
        (1.5, "# ?/8", "1.5"),
        (12345678, "0.00E+00", "12345678"),
        (1.25, "0.##", "1.25"),
        (7, "000", "007"),
    ],
)
def test_excel_numbers_are_read_as_they_are_displayed(tmp_path, value, form, shown):
    book = Workbook()
    book.create_sheet("Empty")
    book.active.append(["Kites", value])
    book.active["B1"].number_format = form
    book.save(tmp_path / "table.xlsx")
    assert read_table_file(tmp_path / "table.xlsx", ReadOptions()) == [["Kites", shown]]


def test_one_of_several_sheets_has_to_be_named(tmp_path):
    book = Workbook()
    book.active.append(["a"])
    book.create_sheet("Other").append(["b"])
    book.save(tmp_path / "table.xlsx")
    with pytest.raises(InputError, match="--sheet"):
        read_table_file(tmp_path / "table.xlsx", ReadOptions())
    assert read_table_file(tmp_path / "table.xlsx", ReadOptions(sheet="Other")) == [["b"]]


def test_errors_and_formulas_with_no_saved_value_are_read_as_errors(tmp_path):
    book = Workbook()
    for row in [["Kites", "#DIV/0!"], ["Balls", "=1+2"], ["Bats", "=2+2"], ["Nets", '=""'], ["Hoops", None]]:
        book.active.append(row)
    book.save(tmp_path / "new.xlsx")
    with zipfile.ZipFile(tmp_path / "new.xlsx") as new, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as saved:
        for name in new.namelist():  # as Excel saves the last two formulas
            part = new.read(name).replace(b"<f>2+2</f>", b"<f>2+2</f><v>4</v>")
            saved.writestr(name, part.replace(b'<c r="B4"', b'<c r="B4" t="str"'))
    cells = [row[1] for row in read_table_file(tmp_path / "saved.xlsx", ReadOptions())]
    assert cells == ["#DIV/0!", "#NOT_CALCULATED!", "4", "", ""]


@pytest.mark.parametrize("rent", [500, 2000])
def test_a_label_or_a_year_that_is_merged_down_is_repeated_and_a_figure_is_not(tmp_path, rent):
    book = Workbook()
    for row in [["Region", "Year", "Site", "Rent"], ["North", 2031, "Elm", rent], [None, None, "Mill"]]:
        book.active.append(row)
    book.active.append(["South", 2030, "Quay", 100])
    for column in "ABD":
        book.active.merge_cells(f"{column}2:{column}3")
    book.save(tmp_path / "table.xlsx")
    rows = read_table_file(tmp_path / "table.xlsx", ReadOptions())
    assert rows[1:3] == [["North", "2031", "Elm", str(rent)], ["North", "2031", "Mill", ""]]
