"""What is settled once for a table: its titles, its decimal mark, the order of its dates, its errors and totals."""

import pytest
from reports import REPORTS, report_pair
from tiny import tiny_model

from drop_multispan.model.tables.grid import grids

SITES = [["Site", "Staff", "Rooms"], ["Ely", "12", "40"], ["Rye", "9", "35"]]


def spans(question, context=None, table=None):
    found = tiny_model(**REPORTS).predict(question, context, table=table, heads=["passage_span"], top_k=200)
    return {answer["answer"]: answer for answer in found}


@pytest.mark.parametrize(
    "above", [[["Site report"], []], [["", "Site report", ""], ["", "", ""]], [["Site report", ""]]]
)
@pytest.mark.parametrize("margin", [0, 1])
def test_titles_and_margins_are_no_part_of_a_table_but_cells_keep_their_numbers(above, margin):
    table = [[*[""] * margin, *row] for row in above + SITES]
    [grid] = grids(report_pair("What?", table=table).passage)
    assert [column.text for column in grid.columns] == SITES[0]
    found = spans("What?", table=table)
    for text in ("35", "Site report"):
        [cited] = found[text]["evidence"]
        assert (cited["source"], table[cited["row"]][cited["column"]]) == ("table", text)


def test_a_heading_above_the_years_is_no_title():
    [grid] = grids(
        report_pair("What?", table=[["", "Year ended", ""], ["", "2031", "2030"], ["Rent", "5", "4"]]).passage
    )
    assert grid.columns[2].text == "Year ended 2030"


def test_a_first_row_whose_amount_looks_like_a_year_is_in_the_total(computed):
    table = [["Site", "Visitors"], ["Ely", "2000"], ["Rye", "350"], ["Looe", "75"]]
    assert computed("What is the total?", table, "line_sum", "350", "75").answer == "2425"


@pytest.mark.parametrize(
    "other, value, is_guessed",
    [("9.300,25", 4500, False), ("7,5", 4500, False), ("9,300.25", 4.5, False), ("7.5", 4.5, False), ("80", 4.5, True)],
)
def test_the_other_cells_settle_the_decimal_mark(computed, other, value, is_guessed):
    table = [["Site", "Sum"], ["Ely", "4.500"], ["Rye", other]]
    found = computed("What of Ely?", table, "number", "4.500")
    assert (found.amount, bool(found.notes)) == (value, is_guessed)
    assert spans("What of Ely?", table=table)["4.500"]["value"] == value


def test_a_column_of_note_numbers_makes_no_decimal_comma(computed):
    table = [["Item", "Note", "Sum"], ["Rent", "3,4", "4,500"], ["Tax", "5,6", "80"]]
    assert computed("What of rent?", table, "number", "4,500").amount == 4500


@pytest.mark.parametrize(
    "third, day_first, days, is_guessed",
    [
        ("", None, "61", True),
        ("", True, "2", False),
        ("25/04/2031", None, "2", False),
        ("25/04/2031", False, "61", False),
    ],
)
def test_the_order_of_day_and_month_is_shown_given_or_noted_as_a_guess(computed, third, day_first, days, is_guessed):
    table = [["Step", "On"], ["Start", "04/03/2031"], ["End", "06/03/2031"], ["Paid", third]]
    found = computed("How many days?", table, "days_between", "04/03/2031", "06/03/2031", day_first=day_first)
    assert (found.answer, any("day_first" in note for note in found.notes)) == (days, is_guessed)


def test_a_tables_own_dates_outweigh_those_of_the_text_around_it(computed):
    table = [["Step", "On"], ["Start", "04/03/2031"], ["End", "06/03/2031"], ["Paid", "25/04/2031"]]
    passage = ("Sent 12/30/2031 and 12/31/2031.", table)
    assert computed("How many days?", passage, "days_between", "04/03/2031", "06/03/2031").answer == "2"


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#REF!", "####"])
def test_an_error_is_no_number_and_spoils_only_the_answers_that_need_it(computed, error):
    table = [["Site", "Rate", "Rooms"], ["Ely", "12", "40"], ["Rye", error, "35"], ["Looe", "15", "20"]]
    assert 0 not in [numeral.value for numeral in report_pair("What?", table=table).passage.numerals]
    assert error in computed("What is the total rate?", table, "line_sum", "12", "15").why
    assert computed("What is the rate of Rye?", table, "number", "12").reason == "not_found"
    assert computed("What is the rate of Ely?", table, "number", "12").reason is None
    assert computed("How many rooms in all?", table, "line_sum", "40", "35").reason is None


@pytest.mark.parametrize(
    "rows, total",
    [
        ([["Shell", "30"], ["Total", "22"], ["Eni", "11"]], "63"),
        ([["Shell", "30"], ["Eni", "11"], ["Total SE", "22"]], "63"),
        ([["Shell", "30"], ["", "22"], ["Eni", "11"]], "63"),
        ([["Shell", "30"], ["Eni", "11"], ["Total", "41"]], "41"),
        ([["Total", "41"], ["Shell", "30"], ["Eni", "11"]], "41"),
        ([["Shell", "30"], ["Eni", "11"], ["", "41"]], "41"),
        ([["Shell", "30"], ["", "11"], ["Eni", "2"], ["", "90"]], "133"),
        ([["", "30"], ["", "11"], ["", "90"]], "131"),
    ],
)
def test_a_row_is_a_total_only_if_its_figures_allow_it(computed, rows, total):
    assert computed("What is the sum?", [["Firm", "Profit"], *rows], "line_sum", "30", "11").answer == total


def test_a_first_column_of_amounts_is_a_line_with_its_scale(computed):
    table = [["Rent ($000)", "Site"], ["30", "Ely"], ["11", "Rye"], ["7", "Looe"]]
    found = computed("What is the total rent?", table, "line_sum", "30", "11")
    assert (found.answer, found.scale) == ("48", "thousand")


def test_a_minus_may_follow_a_cells_figure_but_not_its_year(computed):
    table = [["Site", "Open", "Profit"], ["Ely", "1990-", "30"], ["Rye", "1985-", "11"], ["Looe", "2001-", "2.50-"]]
    assert computed("What is the total profit?", table, "line_sum", "30", "11").answer == "38.5"
    assert computed("How much later?", table, "change", "1985", "1990").answer == "5"


def test_a_cell_without_a_figure_is_noted(computed):
    table = [["Site", "Rate"], ["Ely", "12"], ["Rye", "n/a"], ["Looe", "16"]]
    found = computed("What is the mean?", table, "line_mean", "12", "16")
    assert found.answer == "14" and "n/a" in found.notes[0]
