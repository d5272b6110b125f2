"""A document's tables reach the model as tables: whole if they can be, with their conventions and their scale."""

import openpyxl
import pytest
from made_documents import FIGURES_ON_THE_RIGHT, GRID, RESULTS, STAFF, write_pdf
from reportlab.platypus import PageBreak, Table
from tiny import tiny_model

from drop_multispan import Documents
from drop_multispan.documents import gathering
from drop_multispan.documents.chunks import chunks_of
from drop_multispan.documents.excerpts import Excerpt
from drop_multispan.documents.files import read_document
from drop_multispan.files.options import ReadOptions
from drop_multispan.model.tables.declared_scales import cell_notes
from drop_multispan.model.tables.grid import lines

PROSE = "The board met in the spring and reviewed the work of the year at some length with the auditors. " * 25


def stores(count):
    return [["Store", "Sales"], *([f"Store {n}", str(100 + 37 * n % 400)] for n in range(1, count + 1))]


def markdown(rows):
    return "\n".join("| " + " | ".join(row) + " |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])


def write_book(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def write(path, rows):
    if path.suffix == ".xlsx":
        return write_book(path, Shops=rows)
    if path.suffix == ".pdf":
        return write_pdf(path, [Table(rows, style=FIGURES_ON_THE_RIGHT, repeatRows=1)])
    path.write_text("\n".join(map(";".join, rows)))
    return path


def chunks(*paths):
    return [chunk for path in paths for chunk in chunks_of(str(path), read_document(path, ReadOptions()))]


@pytest.fixture(scope="module")
def model():
    return tiny_model(heads=["passage_span", "count", "operation", "no_answer"], table_features=True)


@pytest.fixture(scope="module")
def read(model):
    """A function from chunks to the passage as the heads see it."""
    return lambda chunks: model.processor.pairs(["What?"], [Excerpt(chunks).passage])[0].passage


def column_totals(passage):
    return [sum(figure.value for figure in line.figures) for line in lines(passage) if line.is_column]


def scale_of(figure, passage):
    cells = [passage.string[cell.start : cell.end] for cell in passage.cells.all]
    note = cell_notes(passage)[cells.index(figure)]
    return note.scale if note else ""


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.pdf", "a.txt"])
def test_a_long_table_is_one_whole_table(tmp_path, read, name):
    passage = read(chunks(write(tmp_path / name, stores(100))))
    assert [table.whole for table in passage.cleaned.tables] == [True]
    assert column_totals(passage) == [sum(int(sales) for _, sales in stores(100)[1:])]


@pytest.mark.parametrize("style", [FIGURES_ON_THE_RIGHT, GRID])
def test_one_last_row_on_the_next_page_belongs_to_its_table(tmp_path, read, style):
    write_pdf(tmp_path / "a.pdf", [Table(STAFF[:-1], style=style), PageBreak(), Table(STAFF[-1:], style=style)])
    assert column_totals(read(chunks(tmp_path / "a.pdf"))) == [95]


def test_a_question_that_gathers_rows_has_a_longer_table_read_whole(tmp_path, model):
    documents = Documents(write(tmp_path / "a.csv", stores(300)))
    assert documents.ask("What were the sales of Store 77?", model)["partial"]
    for question in ["What are the average sales?", "Which stores sold over 450?"]:
        assert documents.ask(question, model, heads=["no_answer"])["share_read"] == 1


@pytest.mark.parametrize("head", ["count", "no_answer"])
def test_a_table_over_the_limit_gives_no_count(tmp_path, model, monkeypatch, head):
    monkeypatch.setattr(gathering, "GATHERED_TABLE_TOKENS", 500)
    answer = Documents(write(tmp_path / "a.csv", stores(200))).ask("How many stores are there?", model, heads=[head])
    assert (answer["answers"], answer["reason"]) == ([], "too_large")
    assert answer["notes"] and answer["share_read"] < 0.5


def test_each_part_of_a_table_is_known_as_one_and_has_the_decimal_mark_of_all_the_rows(tmp_path, read):
    rows = [["Site", "Revenue"], *([f"Site {n}", "1.250"] for n in range(120)), ["Quay Street", "2400,75"]]
    parts = chunks(write(tmp_path / "a.csv", rows))
    assert len(parts) > 2 and not any(read([part]).cleaned.tables[0].whole for part in parts)
    assert {figure.value for line in lines(read(parts[:1])) for figure in line.figures} == {1250}
    assert column_totals(read(parts)) == [152400.75]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("rows", [STAFF, [row[1:] for row in STAFF]])
def test_titles_and_empty_rows_are_neither_header_nor_body(tmp_path, read, name, rows):
    passage = read(chunks(write(tmp_path / name, [["Site report"], [], *rows[:2], [], *rows[2:]])))
    first = passage.cells.all[0]
    assert passage.string[first.start : first.end] == rows[0][0]
    assert column_totals(passage) == [95]


def test_an_empty_row_among_the_figures_of_one_column_ends_no_title(tmp_path, read):
    assert column_totals(read(chunks(write(tmp_path / "a.csv", [["Sales"], ["5"], [], ["6"], ["7"]])))) == [18]


@pytest.mark.parametrize("note", ["(in thousands)", "All amounts are in thousands."])
def test_a_scale_reaches_no_other_sheet_or_file(tmp_path, read, note):
    pay = [["Name", "Salary"], ["Orla", "41,000"]]
    book = write_book(tmp_path / "a.xlsx", Staff=STAFF, Results=[[note], *RESULTS], Pay=pay)
    (tmp_path / "b.txt").write_text(note)
    passage = read(chunks(book, tmp_path / "b.txt", write(tmp_path / "c.csv", stores(2))))
    assert [scale_of(figure, passage) for figure in ["46", "4,850", "41,000", "137"]] == ["", "thousand", "", ""]


def test_a_note_between_two_tables_is_for_the_second(tmp_path, read):
    passage = read(chunks(write(tmp_path / "a.csv", [*STAFF, [], ["(in thousands)"], *RESULTS])))
    assert [scale_of(figure, passage) for figure in ["46", "4,850"]] == ["", "thousand"]


@pytest.mark.parametrize(
    ("head", "scale"),
    [
        (f"# Income\n\n(in millions)\n\n{PROSE}", "million"),
        (f"# Income (in millions)\n\n{PROSE}\n\n## Group", "million"),
        ("**Income**\n\n(in millions)\n\n**Year ended June**", "million"),
        (f"{PROSE} All amounts are in millions.\n\n{markdown(STAFF)}\n\n# Income", "million"),
        (f"# Debt\n\n(in millions)\n\n{PROSE}\n\n# Income", ""),
        (f"All told, the flood cost millions of dollars.\n\n{PROSE}", ""),
    ],
    ids=["far above", "outer heading", "subtitle", "all tables", "other section", "no note"],
)
def test_a_note_at_the_head_of_a_statement_reaches_its_table(tmp_path, read, head, scale):
    (tmp_path / "a.md").write_text(f"{head}\n\n{markdown(RESULTS)}")
    assert scale_of("4,850", read(chunks(tmp_path / "a.md")[-1:])) == scale


def test_the_evidence_of_a_scale_keeps_its_role_and_names_its_sheet(tmp_path, model):
    book = write_book(tmp_path / "a.xlsx", Results=[["(in thousands)"], [], *RESULTS])
    answers = Documents(book).ask("What was the change in revenue?", model, heads=["operation"], top_k=20)
    evidence = [item for answer in answers for item in answer["evidence"]]
    assert {(item["text"], item["sheet"]) for item in evidence if item.get("role")} == {("in thousands", "Results")}
    assert all(item["text"] in RESULTS[item["row"] - 2][item["column"]] for item in evidence if "role" not in item)
