"""What the model is told of a table's cells."""

import pytest
from reports import report_pair

from drop_multispan.model.hints.table_hints import TableHint, table_hints
from drop_multispan.model.tables.grid import grids, lines

TABLE = [
    ["", "Year ended June 30", "", ""],
    ["(In millions)", "2031", "2030", "Change"],
    ["Europe:"],
    ["Bread", "150", "200", "(50)"],
    ["Milk", "90", "70", "20"],
    ["Asia:", "", "", ""],
    ["Bread", "31", "25", "6"],
    ["Tea", "44", "400", "(356)"],
    ["Total", "315", "695", "(380)"],
]


def marked(question, hint):
    """The cells that have the hint, by their text."""
    pair = report_pair(question, table=TABLE)
    bits, text = table_hints(pair)[len(pair.question) :], pair.passage
    indices = dict.fromkeys(text.token_cells[bits & hint.value > 0].tolist())
    return [text.string[text.cells.all[index].start : text.cells.all[index].end] for index in indices]


@pytest.mark.parametrize(
    "question, hint, cells",
    [
        ("What?", "HEADER", ["Year ended June 30", "(In millions)", "2031", "2030", "Change"]),
        ("What?", "SECTION_TITLE", ["Europe:", "Asia:"]),
        ("What?", "ROW_LABEL", ["Bread", "Milk", "Bread", "Tea", "Total"]),
        ("What?", "SUMMARY_ROW", ["Total", "315", "695", "(380)"]),
        ("What?", "NEGATIVE", ["(50)", "(356)", "(380)"]),
        ("What?", "LARGEST_IN_ROW", ["200", "90", "31", "400", "695"]),
        ("What?", "LARGEST_IN_COLUMN", ["150", "20", "400"]),
        ("What?", "SMALLEST_IN_COLUMN", ["31", "25", "(356)"]),
        ("What was milk in 2030?", "FOCUS", ["70"]),
        ("What was bread in Asia in 2031?", "BEST_ROW", ["Bread", "31", "25", "6"]),
        ("Was tea more than milk?", "ROW_NAMED_FIRST", ["Tea", "44", "400", "(356)"]),
        ("In which year was milk the lowest?", "FAVOURED", ["2030", "70"]),
        ("In which year did tea exceed $0.1 billion?", "MEETS", ["2030", "400"]),
        ("Which sold more than 100 in 2031?", "MEETS", ["Bread", "150"]),
    ],
)
def test_each_hint_marks_its_cells(question, hint, cells):
    assert marked(question, TableHint[hint]) == cells


def test_a_header_that_spans_columns_heads_each_and_a_section_heads_the_rows_below():
    (grid,) = grids(report_pair("What?", table=TABLE).passage)
    assert [(heading.text, heading.year) for heading in grid.columns[1:3]] == [
        ("Year ended June 30 2031", 2031),
        ("Year ended June 30 2030", 2030),
    ]
    assert [grid.sections[row].text for row in (3, 4, 6, 7)] == ["Europe:", "Europe:", "Asia:", "Asia:"]


def test_lines_are_rows_columns_and_sections_without_totals_and_changes():
    passage = report_pair("What?", table=TABLE).passage
    found = [[figure.value for figure in line.figures] for line in lines(passage)]
    assert all(line in found for line in ([150, 200], [150, 90, 31, 44], [150, 90], [25, 400]))
    assert [line for line in found if 315 in line] == [[315, 695]]


def test_a_passage_without_a_table_has_no_hints():
    assert not table_hints(report_pair("What was milk?", "Milk was 90.")).any()


def in_focus(question, context):
    pair = report_pair(question, context)
    bits, text = table_hints(pair)[len(pair.question) :], pair.passage
    indices = dict.fromkeys(text.token_cells[bits & TableHint.FOCUS.value > 0].tolist())
    return [text.string[text.cells.all[index].start : text.cells.all[index].end] for index in indices]


INCOME = "| | 2031 | 2030 |\n| Turnover | 90 | 80 |\n| Income before income taxes | 12 | 11 |\n| Net income | 9 | 8 |"
STAFF = "| | 2031 | 2030 |\n| Drivers | 40 | 41 |\n| Clerks | 6 | 7 |"


@pytest.mark.parametrize(
    "question, cells",
    [("2030 revenue", ["80"]), ("Profit after tax in 2031?", ["9"]), ("Profit before tax in 2031?", ["12"])],
)
def test_a_row_is_named_by_another_name_that_accounts_have_for_it(question, cells):
    assert in_focus(question, INCOME) == cells


def test_of_two_tables_only_the_one_with_the_questions_words_is_in_focus():
    assert in_focus("How many clerks in 2030?", f"{INCOME}\n\n{STAFF}") == ["7"]
    assert in_focus("Turnover and clerks in 2030?", f"{INCOME}\n\n{STAFF}") == ["80", "7"]
