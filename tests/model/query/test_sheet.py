"""What a sheet takes its cells and rows to be."""

import pickle
import sqlite3

import pandas as pd
import pytest

from drop_multispan import InputError, Sheet
from drop_multispan.data.reading.sql import answer_of_sql


def column_of(*cells, **options):
    return Sheet([["Name", "Value"], *([f"n{at}", cell] for at, cell in enumerate(cells))], **options)


def values(sheet):
    return [value for (value,) in sheet.execute("SELECT Value FROM t")]


@pytest.mark.parametrize(
    "cells, expected",
    [
        (["$1,200.50", "(300)", "-$2", "", "n/a"], [1200.5, -300, -2, None, None]),
        (["12%", "7.5%"], [12, 7.5]),
        (["1.250,75", "3,5", "2.000"], [1250.75, 3.5, 2000]),
        (["1.5 million", "900,000"], [1500000, 900000]),
        (["12 km", "3.5 km", "1e-05"], [12, 3.5, 0.00001]),
        (["1st", "2nd", "DNF"], [1, 2, None]),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (["$5", "€7"], ["$5", "€7"]),
        (["5 kg", "300 g"], ["5 kg", "300 g"]),
        (["123456789012345678901234", "5"], ["123456789012345678901234", "5"]),
        (["North", " north ", "NA", "#REF!"], ["North", "North", "NA", None]),
        (["5 March 2020", "Mar 6, 2020", "2020-03-07"], ["2020-03-05", "2020-03-06", "2020-03-07"]),
        (["03/05/2020", "25/05/2020"], ["2020-05-03", "2020-05-25"]),
        (["2020-03-05", "03/06/2020", "25/05/2020"], ["2020-03-05", "2020-06-03", "2020-05-25"]),
        (["2020-03-05T14:30:00Z", "3/6/2020 1:05 pm"], ["2020-03-05 14:30:00", "2020-03-06 13:05:00"]),
        (["Opened 5 March 2020", "Shut 6 March 2020"], ["Opened 5 March 2020", "Shut 6 March 2020"]),
    ],
)
def test_a_column_is_of_numbers_or_dates_only_if_its_cells_can_be_compared(cells, expected):
    assert values(column_of(*cells)) == expected


def test_day_first_settles_only_what_the_dates_leave_open():
    open_order = column_of("03/05/2020", "04/06/2020")
    assert values(open_order)[0] == "2020-03-05" and open_order.columns[1].guessed_date == "03/05/2020"
    assert values(open_order.with_day_first(True))[0] == "2020-05-03"
    assert values(open_order.with_day_first(True).with_day_first(False))[0] == "2020-03-05"
    assert values(column_of("03/05/2020", "04/25/2020", day_first=True))[0] == "2020-03-05"


HEADER, SHOPS = ["Shop", "Town", "Sales"], [["Ash", "Leeds", "10"], ["Elm", "York", "25"], ["Oak", "York", "40"]]
BLANK = ["", "", ""]


@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, *SHOPS, ["Total", "", "75"]],
        [HEADER, *SHOPS, ["Total", "", "80"]],
        [HEADER, *SHOPS, ["", "Grand total", "75"]],
        [HEADER, *SHOPS, ["", "", "75"]],
        [HEADER, ["Total", "All", "75"], *SHOPS],
        [HEADER, *SHOPS, ["Total", "", "75"], ["Average", "", "25"]],
        [HEADER, SHOPS[0], ["Leeds total", "", "10"], *SHOPS[1:], ["York total", "", "65"], ["Total", "", "75"]],
        [["Sales by shop"], [], HEADER, SHOPS[0], BLANK, *SHOPS[1:], BLANK, ["Figures are audited"]],
        [HEADER, *SHOPS, ["Source: the tills"]],
        [HEADER, SHOPS[0], HEADER, *SHOPS[1:]],
    ],
)
def test_titles_totals_footnotes_and_repeated_headers_are_no_records(rows):
    assert Sheet(rows).execute("SELECT COUNT(*), SUM(Sales) FROM t") == [(3, 75)]


@pytest.mark.parametrize("name", ["Total", "Total Fitness", "Average"])
@pytest.mark.parametrize("at", [0, 1, 3])
def test_a_record_may_be_called_total(name, at):
    rows = [HEADER, *SHOPS[:at], [name, "Paris", "99"], *SHOPS[at:]]
    assert Sheet(rows).execute("SELECT COUNT(*), SUM(Sales) FROM t") == [(4, 174)]


def test_headers_of_several_rows_and_equal_or_missing_names_become_distinct_columns():
    nested = [["", "Sales", "", "Staff"], ["", "Home", "Abroad", "All"], ["Ash", "1", "2", "3"], ["Elm", "4", "5", "6"]]
    assert [column.name for column in Sheet(nested).columns] == ["column 1", "Sales Home", "Sales Abroad", "Staff All"]
    assert [column.name for column in Sheet([["a", "A", "", ""], ["x", "y", "", "z"]]).columns] == [
        "a",
        "A 2",
        "column 4",
    ]


def test_the_highest_names_all_that_tie_and_blanks_are_never_the_lowest():
    sheet = column_of("5", "", "9", "9", "7")
    assert answer_of_sql("SELECT Name FROM t ORDER BY Value DESC LIMIT 1", sheet) == ["n2", "n3"]
    assert answer_of_sql("SELECT Name FROM t ORDER BY Value LIMIT 1", sheet) == ["n0"]


def test_groups_with_equal_totals_tie_whatever_floats_make_of_them():
    sheet = Sheet({"Kind": ["a", "a", "b"], "Value": ["0.1", "0.2", "0.3"]})
    assert answer_of_sql("SELECT Kind FROM t GROUP BY Kind ORDER BY SUM(Value) DESC LIMIT 1", sheet) == ["a", "b"]
    assert answer_of_sql("SELECT Kind FROM t GROUP BY Kind HAVING SUM(Value) > 0.3", sheet) == []


def test_a_small_mean_keeps_its_digits():
    assert answer_of_sql("SELECT AVG(Value) FROM t", column_of("0.001", "0.002", "0.004")) == ["0.00233"]


def test_a_sheet_cannot_be_changed_and_can_be_pickled():
    sheet = Sheet([HEADER, *SHOPS])
    with pytest.raises(sqlite3.OperationalError, match="readonly"):
        sheet.execute("DELETE FROM t")
    assert pickle.loads(pickle.dumps(sheet)).execute("SELECT SUM(Sales) FROM t") == [(75,)]


def test_a_table_past_the_limit_is_refused_before_any_cell_is_read():
    frame = pd.DataFrame({"a": [[1]] * 6, "b": range(6)})  # reading a cell would raise another error
    with pytest.raises(InputError, match="12 cells; max_table_cells is 11"):
        Sheet(frame, max_table_cells=11)
    with pytest.raises(InputError, match="empty"):
        Sheet([[""]])
