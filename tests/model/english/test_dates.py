import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pairs import AWKWARD_TEXT

from drop_multispan.model.english.dates import find_dates, parse_date
from drop_multispan.model.numbers.months import MONTHS

DATES = [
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
    ("from 19 December to 26 January 1972", ["19 December 1971", "26 January 1972"]),
    ("from 3 October 1971 to 2 June", ["3 October 1971", "2 June 1972"]),
    ("He left on 2 November and landed on 5 February 1801.", ["2 November 1800", "5 February 1801"]),
    ("He left on 2 November after the truce of 5 February 1801.", ["2 November 1801", "5 February 1801"]),
    ("23/04/2021, 4/24/2021, 25.4.2021, 2021/04/26", [f"{day} April 2021" for day in range(23, 27)]),
    ("5-Mar-2020, 6-MAR-20, 07Mar2020, Mar-8-2020, 9-mar-2020", [f"{day} March 2020" for day in range(5, 10)]),
    ("5 MARCH 2020; March 6,2020; mar . 7 2020; march 8 , 2020", [f"{day} March 2020" for day in range(5, 9)]),
    ("the fifth of March, the twenty-first of May, or June the second.", ["5 March", "21 May", "2 June"]),
    ("In May the first ship left", ["May"]),
    ("on 03/05/2020", ["5 March 2020"]),
    ("on 03.05.2020", ["3 May 2020"]),
    ("03/05/2020 to 17/06/2020", ["3 May 2020", "17 June 2020"]),
    ("03/05/98 to 1 July 1998", ["3 May 1998", "1 July 1998"]),
    ("a 4-6-10 record, 31/02/2020, 24/7 and 20/25/30", []),
    ("The war began in 1812. On 4 March, 1500 soldiers left.", ["4 March 1812"]),
    ("The war began in 1812. On March 4, 1500 French troops left.", ["4 March 1812"]),
    ("The war began in 1812. On March 4, 1813 troops left.", ["4 March 1813"]),
    ("In 1812 some 1500 men came. They left on 4 March.", ["4 March 1812"]),
]


@pytest.mark.parametrize("text, dates", DATES)
def test_dates_are_read_with_their_year(text, dates):
    assert [date.spelled() for date in find_dates(text)] == dates


@pytest.mark.parametrize("space", ["\u00a0", "\u2009", "\n", "\r\n", "  "])
def test_white_space_changes_no_date(space):
    for text, dates in DATES:
        assert [date.spelled() for date in find_dates(text.replace(" ", space))] == dates


@settings(derandomize=True)
@given(st.dates(datetime.date(1000, 1, 1), datetime.date(2099, 12, 31)), st.data())
def test_every_way_of_writing_a_date_gives_the_same_day(day, data):
    ways = ["%d %B %Y", "%B %d, %Y", "%b %d,%Y", "%d-%b-%Y", "%Y-%m-%d", "%m/%d/%Y", "%d.%m.%Y"]
    written = day.strftime(data.draw(st.sampled_from(ways)))
    written = data.draw(st.sampled_from([written, written.upper(), written.lower()]))
    written = written.replace(" ", data.draw(st.text(" \n\u00a0\u202f", min_size=1, max_size=3)))
    assert [date.ordinal for date in find_dates(f"It was due on {written}.")] == [day.toordinal()]


def test_a_range_passes_new_year_in_a_text_without_years():
    first, last = find_dates("from 19 December to 26 January")
    assert last.ordinal - first.ordinal == 38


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


def test_a_house_number_lends_no_year():
    [date] = find_dates("We move to 1875 Wexcombe Avenue. The lease ends April 30.")
    assert date.spelled() == "30 April"
