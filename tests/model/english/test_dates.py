import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pairs import AWKWARD_TEXT

from drop_multispan.model.english.dates import MONTHS, find_dates, parse_date


@pytest.mark.parametrize(
    "text, dates",
    [
        ("on 7 May 1945, May 8, 1945 and the 9th of May, 1945", ["7 May 1945", "8 May 1945", "9 May 1945"]),
        ("Sept. 3, 1783, or 1783-09-04", ["3 September 1783", "4 September 1783"]),
        ("from 7–9 June 1812", ["7 June 1812", "9 June 1812"]),
        ("In March 1620 it snowed", ["March 1620"]),
        ("War came in 1702. The town fell on 4 July.", ["4 July 1702"]),
        ("It began in 1690. From 3 May to 7 June 1702 it rained.", ["3 May 1702", "7 June 1702"]),
        ("He left on 20 December 1811. He arrived on 3 January.", ["20 December 1811", "3 January 1812"]),
        ("He left on 2 May 1811, and came back on 9 May of the next year.", ["2 May 1811", "9 May 1812"]),
        ("They met on 4 April 1601, and parted on the 19th.", ["4 April 1601", "19 April 1601"]),
        ("War came in 1704. It fell on 2 March, and peace came in 1707.", ["2 March 1704"]),
        ("On 4 July, 300 men came", ["4 July"]),
        ("The Mayor and Marcus may march 12 miles", []),
    ],
)
def test_dates_are_read_with_their_year(text, dates):
    assert [date.spelled() for date in find_dates(text)] == dates


def test_a_year_from_elsewhere_says_where_it_stands():
    text = "War came in 1702. The town fell on 4 July."
    [date] = find_dates(text)
    assert (text[date.start : date.end], text[slice(*date.year_at)]) == ("4 July", "1702")


@given(st.dates(datetime.date(1000, 1, 1), datetime.date(2099, 12, 31)))
def test_days_are_counted_as_the_calendar_counts_them(day):
    assert parse_date(f"{MONTHS[day.month - 1]} {day.day}, {day.year}").ordinal == day.toordinal()


def test_an_answer_is_a_date_only_if_it_is_nothing_more():
    assert parse_date("7 may 1945").spelled() == "7 May 1945"
    assert parse_date("the May 1945 treaty") is None


@given(AWKWARD_TEXT, st.sampled_from([" 31 February ", " May ", " on the 0th. ", " 2020-02-00 "]), AWKWARD_TEXT)
def test_no_text_breaks_the_reader(before, middle, after):
    text = before + middle + after
    for date in find_dates(text):
        assert date.start <= date.anchor < date.end <= len(text)
        assert isinstance(date.ordinal, int)
