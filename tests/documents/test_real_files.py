from pathlib import Path

import pytest

REAL = Path(__file__).parent / "real"


@pytest.mark.parametrize("name", ["lease.docx", "lease.pdf"])
def test_libreoffice_s_lease_reads_alike_in_both_formats(outline, name):
    clauses = ["(a) The rent is 900 euros.", "(b) The deposit is refunded."]
    plots = [["Plot", "Trees"], ["Elm", "430²"], ["Mill", "275"]]
    assert outline(REAL / name) == ["# Part I. Rent", *clauses, "# Part II. Land", plots]


def test_latex_s_turned_headers_justified_cells_and_turned_table(outline):
    _, prose, harvest, _, works, *_, results = outline(REAL / "paper.pdf")
    assert prose.endswith("and the firm pressed 4,277¹ tonnes of it before the first frost.")
    assert harvest[:2] == [["Orchard", "Dabinett", "Kingston Black", "Foxwhelp"], ["Elm Row", "410", "215", "96"]]
    assert works[1:] == [
        ["New gates for the North Orchard", "Hale Fencing and Joinery", "4,100"],
        ["Survey", "Dunn", "650"],
        ["Drains under the lower yard", "Pike", "900"],
    ]
    assert results == [["Item", "2024", "2023"], ["Revenue", "4,850", "4,200"], ["Cost of sales", "2,910", "2,640"]]


def test_libreoffice_s_sheet_is_read_as_it_is_shown(outline):
    rows = [["Fruit", "Sales (thousands)", "Share"], ["Pears", "4,850", "38.4%"], ["Plums", "430²", "3.4%"]]
    assert outline(REAL / "sales.xlsx") == ["# Sales", rows]
