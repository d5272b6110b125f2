"""What a question's words make of a query: its yes or no, its columns and values, and what does not fit them."""

import pytest
from sheets import steered

from drop_multispan import Sheet
from drop_multispan.data.reading.sql import answer_of_sql, read_sql
from drop_multispan.model.english.cues import asks_yes_or_no
from drop_multispan.model.query.agreement import Agreement, Mismatch
from drop_multispan.model.query.choices import Choices, Purpose
from drop_multispan.model.query.derivations import stated_derivations
from drop_multispan.model.query.running import QueryResult
from drop_multispan.model.query.summary import SheetView

FLATS = [
    ["Flat ID", "Town", "Price (EUR)", "Lift", "Built", "Extras", "Walk (minutes)", "Listed"],
    ["101", "Leeds", "900", "Yes", "1990", "gym; pool", "5", "2023-02-01"],
    ["102", "York", "1400", "No", "1995", "gym", "12", "2024-03-01"],
    ["103", "Leeds", "700", "Yes", "2000", "pool; gym", "20", "2024-04-11"],
    ["104", "Hull", "500", "No", "1989", "pool", "8", "2024-05-21"],
    ["105", "Leeds", "800", "Yes", "1999", "gym; patio", "30", "2023-06-30"],
    ["106", "York", "1000", "Yes", "2011", "patio", "2", "2024-07-04"],
]
BY_COUNT, BY_PRICE = "ORDER BY COUNT(*) DESC LIMIT 1", 'ORDER BY AVG("Price (EUR)") DESC LIMIT 1'
BOTH = "FROM t WHERE Town IN ('Leeds', 'York') GROUP BY Town"


@pytest.mark.parametrize(
    ("question", "sql", "expected"),
    [
        ("Do all flats cost 500 or more?", 'SELECT 100.0 * AVG("Price (EUR)" >= 500) = 100 FROM t', "yes"),
        ("Does every flat have a lift?", "SELECT 100.0 * AVG(Lift = 'Yes') = 100 FROM t", "no"),
        ("Do all in Leeds have a lift?", "SELECT 100.0 * AVG(Lift = 'Yes') = 100 FROM t WHERE Town = 'Leeds'", "yes"),
        ("Are most in Leeds?", "SELECT 100.0 * AVG(Town = 'Leeds') > 50 FROM t", "no"),
        ("Has Leeds the most flats?", f"SELECT Town = 'Leeds' FROM t GROUP BY Town {BY_COUNT}", "yes"),
        ("Has Hull the most flats?", f"SELECT Town = 'Hull' FROM t GROUP BY Town {BY_COUNT}", "no"),
        ("Has the dearest a lift?", """SELECT Lift = 'Yes' FROM t ORDER BY "Price (EUR)" DESC LIMIT 1""", "no"),
        ("Is York dearer than Leeds?", f"SELECT Town = 'York' {BOTH} {BY_PRICE}", "yes"),
        ("Is Leeds dearer than York?", f"SELECT Town = 'Leeds' {BOTH} {BY_PRICE}", "no"),
        ("Were most listings in 2024?", f"SELECT YEAR(Listed) = 2024 FROM t GROUP BY YEAR(Listed) {BY_COUNT}", "yes"),
        ("How many have a gym?", "SELECT COUNT(*) FROM t WHERE Extras LIKE '%gym%'", "4"),
    ],
)
def test_the_head_can_make_the_query_and_its_expression_gives_the_same(question, sql, expected):
    answer = steered({question: sql}).predict(question, table=FLATS)
    assert (answer["answers"], answer["scale"]) == ([expected], "")
    [(from_sql,)] = Sheet(FLATS).execute(answer["expression"])
    assert from_sql == int({"yes": 1, "no": 0}.get(expected, expected))


def conditions_offered(question):
    choices = Choices(SheetView(question, Sheet(FLATS)))
    return choices, {o.content: at for at, o in enumerate(choices.options) if o.role.purpose is Purpose.CONDITION}


def test_an_item_of_cells_that_are_lists_is_never_taken_for_the_whole_cell():
    assert {each.operator for each in conditions_offered("How many have a gym?")[1]} == {"LIKE", "NOT LIKE"}


@pytest.mark.parametrize(
    ("cells", "items"),
    [
        (["['a', 'b']", "['b']", "['a']", "['b', 'a']"], {"a", "b"}),
        (["web", "api web", "web api", "api"], {"web", "api"}),
        (["Leeds, UK", "York, UK", "Lyon, France"], set()),
        (["Oak desk", "Pine desk", "Oak chair", "Pine chair", "Oak bed", "Pine bed"], set()),
    ],
)
def test_lists_are_told_from_names_of_several_parts(cells, items):
    assert Sheet({"Row": range(len(cells)), "Cells": cells}).by_name["Cells"].listed_items == items


def test_a_decade_is_its_ten_years():
    choices, offered = conditions_offered("How many were built in the 1990s?")
    count = next(at for at, option in enumerate(choices.options) if option.content == ("count", None))
    query = choices.assemble([count, offered[("Built", ""), "=", 1990]])
    assert QueryResult(query, choices.sheet).answers == ["3"]


@pytest.mark.parametrize(
    ("question", "heading", "share"),
    [
        ("What is the price?", "Price (EUR)", 1),
        ("Which is cheapest?", "Price (EUR)", 0.6),
        ("Which is old?", "Town", 0),
    ],
)
def test_a_column_is_named_without_its_unit_or_implied(question, heading, share):
    sheet = Sheet(FLATS)
    assert SheetView(question, sheet).namings[sheet.by_name[heading].place].share == share


@pytest.mark.parametrize(
    ("question", "sql", "mismatch"),
    [
        ("Is the mean walk over 9?", 'SELECT AVG("Walk (minutes)") FROM t WHERE "Walk (minutes)" > 9', Mismatch.FORM),
        ("Sum the price in York.", 'SELECT SUM("Price (EUR)") FROM t', Mismatch.UNUSED_VALUE),
        ("How many cost over 800?", "SELECT COUNT(*) FROM t", Mismatch.UNUSED_NUMBER),
        ("Which town has the lowest price?", f"SELECT Town FROM t GROUP BY Town {BY_PRICE}", Mismatch.DIRECTION),
        ("What is the median price?", 'SELECT AVG("Price (EUR)") FROM t', Mismatch.NO_AGGREGATE),
        ("What is the average flat?", 'SELECT AVG("Flat ID") FROM t', Mismatch.IDLE),
        ("How many are not in York?", "SELECT COUNT(*) FROM t WHERE Town = 'York'", Mismatch.NO_NEGATION),
        ("What is the total price in York?", """SELECT SUM("Price (EUR)") FROM t WHERE Town = 'York'""", None),
        ("Which town is the most common?", f"SELECT Town FROM t GROUP BY Town {BY_COUNT}", None),
    ],
)
def test_a_query_that_does_not_fit_its_question_has_a_mismatch(question, sql, mismatch):
    view = SheetView(question, Sheet(FLATS))
    choices = Choices(view)
    [chosen, *_] = stated_derivations(choices, read_sql(sql), answer_of_sql(sql, view.sheet))
    found = Agreement(question, view, choices).mismatches(choices.assemble(chosen), chosen)
    assert mismatch in found if mismatch else not found


@pytest.mark.parametrize(
    ("question", "sql", "note"),
    [
        ("What is the variance of the price?", 'SELECT SUM("Price (EUR)") FROM t', "No one query gives “variance”."),
        ("Min and max price?", 'SELECT MAX("Price (EUR)") FROM t', "No one query gives “min and max”."),
        ("Mean walk in hours?", 'SELECT AVG("Walk (minutes)") FROM t', "“Walk (minutes)” is not in hours."),
        (
            "Which extra is the most common?",
            f"SELECT Extras FROM t GROUP BY Extras {BY_COUNT}",
            "The cells of “Extras” are lists, which no query takes apart.",
        ),
    ],
)
def test_what_no_query_gives_is_declined_with_the_cause(question, sql, note):
    answer = steered({question: sql}).predict(question, table=FLATS)
    assert (answer["answers"], answer["notes"][0]) == ([], note)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("any flats under 600", True),
        ("Is it 5 or more?", True),
        ("Tell me whether York has a lift.", True),
        ("Is York or Leeds dearer?", None),
        ("Do you know the mean price?", False),
        ("Can you list the towns?", False),
        ("How many are there?", False),
    ],
)
def test_a_question_asks_for_yes_or_no(question, expected):
    assert asks_yes_or_no(question) is expected


@pytest.mark.parametrize(("largest", "offered"), [(300_000, {500_000}), (120, {0.5, 500_000})])
def test_half_a_million_is_a_half_only_for_a_column_that_may_be_in_millions(largest, offered):
    view = SheetView("Is any deal over half a million?", Sheet({"Deal": ["a", "b"], "Amount": [3, largest]}))
    assert {mention.value for mention in view.mentions if mention.column and mention.column.name == "Amount"} == offered
