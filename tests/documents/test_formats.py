import gzip
import sys
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import docx
import openpyxl
import pytest
from made_documents import RESULTS, STAFF, write_reports

from drop_multispan import InputError
from drop_multispan.documents.blocks import Table
from drop_multispan.documents.files import read_as_context, read_document
from drop_multispan.files.options import ReadOptions

OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    return write_reports(tmp_path_factory.mktemp("reports"))


def test_html_gives_what_a_reader_sees(saved, outline):
    page = """<title>Orchards</title><style>p {color: red}</style><script>let x = 1</script><nav>Home</nav>
    <h2>Yield<a href="#yield">¶</a></h2><p>We <b>pick</b>ed
    12<sup>3</sup> crates<sup><a href="#n">[4]</a></sup> &amp; sold<br>them.<!-- all? --><p hidden>Secret</p>
    <ul><li>Pears<li>Plums</ul>Last<br><br>words"""
    expected = ["# Orchards", "# Yield", "We picked 12³ crates & sold them.", "Pears", "Plums", "Last", "words"]
    assert outline(saved("a.html", page)) == expected


def test_html_follows_its_declared_encoding_and_survives_tags_that_are_never_closed(saved, outline):
    page = '<meta charset="iso-8859-2"><p>' + "<font>" * 1200 + "Łódź grew."
    assert outline(saved("a.html", page.encode("iso-8859-2"))) == ["Łódź grew."]


def test_merged_cells_repeat_labels_and_never_figures(saved, outline):
    page = """<table><caption>Crop (tonnes)</caption><tr><th>Region<th>Site<th colspan=2>Year
    <tr><td><td><th>2024<th>2023 <tr><td rowspan=2>North<td>Elm<td>5<td rowspan=2>6 <tr><td>Mill<td>7</table>"""
    rows = [["Region", "Site", "Year", "Year"], ["", "", "2024", "2023"], ["North", "Elm", "5", "6"]]
    assert outline(saved("a.html", page)) == [["Crop (tonnes)", *rows, ["North", "Mill", "7", ""]]]


def test_a_filing_s_spacers_and_split_figures_inside_a_table_that_lays_out_the_page(saved, outline):
    page = """<table><tr><td>We did well.<td><table><tr><td colspan=8>(in millions)
    <tr><td><td colspan=3>2024<td>&nbsp;<td colspan=3>2023
    <tr><td>Sales<td>$<td>900<td><td><td>$<td>750<td>
    <tr><td>Other<td><td>(15<td>)<td><td colspan=2>20<td></table></table>"""
    rows = [["", "2024", "2023"], ["Sales", "$900", "$750"], ["Other", "(15)", "20"]]
    assert outline(saved("a.htm", page)) == ["We did well.", ["(in millions)", *rows]]


def test_markdown_loses_its_marks_and_keeps_its_tables(saved, outline):
    page = "# Staff\n\nSee the [*new*](x.md) list,\nwhich is short.\n\nSite | Employees\n--|--:\n"
    page += "\n".join(" | ".join(row) for row in STAFF[1:])
    assert outline(saved("a.md", page)) == ["# Staff", "See the new list, which is short.", STAFF]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_has_its_wrapped_lines_joined_and_its_tables_found(saved, outline, ending):
    lines = ["Staff", "=====", "", "The three sites were visited in the spring by the inspector of the"]
    lines += ["County Council, who found them inde-", "pendent.", "- one fault", "- two warnings.", ""]
    lines += [f"{site:15}{count:>9}" for site, count in STAFF] + [""] + ["\t".join(row) for row in RESULTS]
    visited = "The three sites were visited in the spring by the inspector of the County Council, who found them"
    expected = ["# Staff", f"{visited} independent.", "- one fault", "- two warnings.", STAFF, RESULTS]
    assert outline(saved("a.txt", ending.join(lines))) == expected


def test_word_has_headings_captions_and_merged_cells(tmp_path, outline):
    document = docx.Document()
    document.add_heading("Report", 0)
    document.add_paragraph().add_run("Crop").bold = True
    document.add_paragraph("Table 1. Tonnes picked.", style="Caption")
    rows = [["Region", "Site", "Tonnes"], ["North", "Elm", "5"], ["North", "Mill", "7"]]
    table = document.add_table(3, 3)
    table.cell(1, 0).merge(table.cell(2, 0))
    for row in range(3):
        for column in range(3):
            table.cell(row, column).text = rows[row][column]
    document.save(tmp_path / "a.docx")
    assert outline(tmp_path / "a.docx") == ["# Report", "# Crop", ["Table 1. Tonnes picked.", *rows]]


def test_word_s_tracked_changes_are_read_as_accepted(tmp_path, outline):
    document = docx.Document()
    paragraph = document.add_paragraph("We sold ")
    for change, tag, words in [("del", "delText", "40"), ("ins", "t", "46")]:
        xml = f"<w:{change} {docx.oxml.ns.nsdecls('w')}><w:r><w:{tag}>{words}</w:{tag}></w:r></w:{change}>"
        paragraph._p.append(docx.oxml.parse_xml(xml))
    document.save(tmp_path / "a.docx")
    assert outline(tmp_path / "a.docx") == ["We sold 46"]


def test_every_visible_sheet_is_read_and_cells_keep_their_places(tmp_path, outline):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Money"
    for row in [["In thousands"], [], [None, "Item", "2024"], [None, "Rent", 1204.5], [], [None, "Fuel", 9], []]:
        sheet.append(row)
    for row in STAFF:
        sheet.append(row)
    sheet["C4"].number_format = "$#,##0.00"
    book.create_sheet("Pears").append(["Tonnes", 4])
    book.create_sheet("Old").append(["Tonnes", 3])
    book["Old"].sheet_state = "hidden"
    book.save(path := tmp_path / "a.xlsx")
    money = ["In thousands", ["Item", "2024"], ["Rent", "$1,204.50"], ["Fuel", "9"]]
    assert outline(path) == ["# Money", money, STAFF, "# Pears", [["Tonnes", "4"]]]
    table = next(block for block in read_document(path, ReadOptions()) if isinstance(block, Table))
    assert (table.columns, [row.number for row in table.body]) == ([1, 2], [3, 5])
    assert outline(path, sheet="Old") == ["# Old", [["Tonnes", "3"]]]


def test_the_content_decides_the_format_and_gzip_is_unpacked(reports, saved, outline):
    for original in reports.iterdir():
        assert outline(saved("download", original.read_bytes())) == outline(original)
        assert outline(saved(f"{original.name}.gz", gzip.compress(original.read_bytes()))) == outline(original)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.doc", OLD_OFFICE, r"\.doc files cannot be read\. Save it as \.docx"),
        ("a.docx", OLD_OFFICE, "old Office file"),
        ("a.docx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("a.docx", b"PK\x03\x04 cut short", "damaged"),
        ("a.xlsx", b"PK\x03\x04 cut short", "damaged"),
        ("a.zip", b"PK\x03\x04", "zip file"),
        ("a.pdf", b"", "empty"),
        ("a.png", b"\x89PNG\r\n", "image"),
        ("a.html", b"<script>draw()</script>", "no text"),
        ("a.csv", b",,\n,,\n", "no text"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(saved, outline, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        outline(saved(name, content))


@pytest.mark.parametrize(
    ("name", "module"),
    [("annual-report.pdf", "pypdfium2"), ("staff.docx", "mammoth"), ("harvest.html", "w3lib.encoding")],
)
def test_a_missing_library_names_the_file_and_the_extra(reports, outline, monkeypatch, name, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=rf"{name}: .*\[documents\]"):
        outline(reports / name)


def test_small_files_that_unpack_to_much_are_refused(reports, saved, outline):
    with pytest.raises(InputError, match=r"staff\.docx: .*--max_unpacked_bytes"):
        outline(reports / "staff.docx", max_unpacked_bytes=2 * (reports / "staff.docx").stat().st_size)
    with pytest.raises(InputError, match=r"a\.html: .*more cells than --max_passage_chars"):
        outline(saved("a.html", "<table>" + "<tr><td colspan=999999>a" * 50), max_passage_chars=10_000)


def test_reading_fetches_nothing(saved, outline):
    requests = []

    class Recorder(SimpleHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/a"
        page = f'<!DOCTYPE html SYSTEM "{address}"><img src="{address}"><iframe src="{address}"></iframe><p>Text.'
        assert outline(saved("a.html", page)) == outline(saved("a.md", f"![]({address})Text.")) == ["Text."]
        server.shutdown()
    assert requests == []


def test_as_one_passage_text_is_unchanged_and_other_formats_are_converted(reports, saved):
    for name, content in [("a.txt", "One\nline.  Two.\n"), ("a.md", "# *One*\n"), ("a.csv", "a;b\nx;1\n")]:
        assert read_as_context(saved(name, content), ReadOptions()) == content
    assert read_as_context(saved("a.csv", "a\n1\n"), ReadOptions()) == "| a |\n| --- |\n| 1 |"
    assert "(in thousands)\n\n|  | 2024 | 2023 |\n" in read_as_context(reports / "annual-report.pdf", ReadOptions())
