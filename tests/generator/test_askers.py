"""Every asker, on facts that are known, gives the answer that is known.

A rule picks questions by their words and says what their answer is. Its patterns are joined by " & ", and one that
starts with "!" must be absent. An answer's parts are sorted and joined by "; ", and its scale follows.
"""

import re
from decimal import Decimal

import pytest

from drop_multispan.generator import facts
from drop_multispan.generator.dice import Dice
from drop_multispan.generator.facts import Date, Event, Figure, Grid, Heading, Line, Play, Row, Timeline
from drop_multispan.generator.questions import registry

TRIALS = 3000  # at most; an asker is left once it has been asked this often and each of its rules has been used
ENOUGH_TRIALS = 120
NEVER = object()  # the answer to a question that must not be asked

HIGH, LOW = "larg|high|great|bigg|most|more", "small|low|least|fewe|less"
OVER = "(more than|over|above|at least|greater than|higher than|longer than)"
UNDER = "(less than|under|below|fewer than|shorter than)"


def rows(**values):
    return tuple(Row(label.strip("_"), Decimal(value)) for label, value in values.items())


def millions(value):
    return Figure(Decimal(value), f"${value}", "million")


def grid(years, **values):
    lines = [
        Line(label, f"sales in {label}", tuple(map(millions, figures)), "total" if label == "All" else "part")
        for label, figures in values.items()
    ]
    columns = tuple(Heading(str(year), str(year)) for year in years)
    return Grid(tuple(lines), columns, category="region", measure="sales", whole=True)


def timeline(first, second):
    capture = Event(first, "Ana took Orl", "did Ana take Orl", "the capture of Orl")
    return Timeline((Event(second, "Bex burned Vel", "did Bex burn Vel", "the fire of Vel"), capture))


def given(question):
    """The first number of the question."""
    return int(re.search(r"\d+", question.replace(",", ""))[0])


def yes_if(holds):
    return "yes" if holds else "no"


TALLY = facts.Tally(rows(archers=300, riders=120, scouts=45), "unit", "soldiers", total=Decimal(465))
SHARES = facts.Shares(rows(Irish="50.5", Danish=30, Finnish=12), "ancestry", "people")
TREND = facts.Trend(rows(_2001=80, _2002=50), "output", "tons")
MEASURES = facts.Measures(rows(Orl=340, Vel=120), "town", "mills")
GAME = facts.Game(
    (
        Play("field goal", 23, "23-yard", "Dask", team="Owls", quarter=1),
        Play("pass", 41, "41-yard", "Harrel", "Venn", "Elks", quarter=1),
        Play("field goal", 50, "50-yard", "Dask", team="Owls", quarter=2),
        Play("field goal", 37, "37-yard", "Moor", team="Elks", quarter=2),
        Play("field goal", 18, "18-yard", "Dask", team="Owls", quarter=3),
        Play("run", 6, "6-yard", "Pike", team="Elks", quarter=4),
    )
)
KICKS = "field goal & !quarter|half|Dask|Moor|Owls|Elks"
RESULT = facts.Result("Owls", "Elks", 24, 17)
YEARS_APART = timeline(Date(1701, 3, 4), Date(1703, 5, 2))
LISTING = facts.Listing(("Orl", "Vel", "Dun"), "towns", "did Ana take")
TWO = grid([2018, 2019], North=[200, 150], South=[50, 75])
NORTH, BOTH = "North & !South", "North & South"
THREE = grid([2018], North=[200], South=[50], West=[150], All=[400])
ONE_CELL = grid([2018], North=[200])

# For each asker: its fact, and its rules.
CASES = {
    # Rows of a table.
    "which_of_two": (TALLY, {f"archers & scouts & {HIGH}": "archers", f"archers & scouts & {LOW}": "scouts"}),
    "which_is_largest": (
        TALLY,
        {f"{HIGH} & !second|third": "archers", f"{LOW} & !second|third": "scouts", "second": "riders"},
    ),
    "which_are_largest": (TALLY, {HIGH: "archers; riders", LOW: "riders; scouts"}),
    "which_pass": (TALLY, {rf"{OVER} 100\?": "archers; riders", rf"{UNDER} [12]50\?": "riders; scouts"}),
    "how_many_pass": (TALLY, {rf"{OVER} 100\?": "2", rf"{UNDER} 100\?": "1", r"between 100 and 2\d0": "1"}),
    "how_many_rows": (SHARES, {"": "3"}),
    "which_has_this_share": (SHARES, {"30%": "Danish", "50.5%": "Irish"}),
    "look_up": (TALLY, {"riders": "120", "scouts": "45"}),
    "how_many_more": (TALLY, {"archers & riders": "180", "more riders.*archers": NEVER}),
    "add_two": (TALLY, {"archers & scouts": "345"}),
    "add_several": (TALLY, {"": "465"}),
    "percent_not": (SHARES, {"Irish": "49.5"}),
    "count_not": (TALLY, {"riders": "345"}),
    "percent_neither": (SHARES, {"Irish & Finnish": "37.5"}),
    "mean_figure": (MEASURES, {"": "230"}),
    "product": (facts.Rate(12, "barns", Decimal(30), "cows"), {"": "360"}),
    "ratio": (TALLY, {"archers.*riders & !nearest": "2.5", "riders.*archers": NEVER}),
    "percent_of": (TALLY, {"archers & !nearest|one decimal": "64.52 percent", "archers & nearest": "65 percent"}),
    "percent_change": (TREND, {"!nearest": "37.5 percent", "increase|grow|rise": NEVER}),
    "short_of_a_target": (MEASURES, {"Orl": lambda question: given(question) - 340}),
    "with_some_more": (
        TALLY,
        {"more archers": lambda question: 300 + given(question), "fewer archers": lambda q: 300 - given(q)},
    ),
    "were_there_more": (MEASURES, {"Orl.*(more|higher).*Vel": "yes", "Orl.*(fewer|lower).*Vel": "no"}),
    # Games.
    "who_made_it": (GAME, {f"{KICKS} & the longest": "Dask", f"{KICKS} & second longest": "Moor"}),
    "who_from_that_distance": (GAME, {"37": "Moor", "41 & threw": "Venn", "41 & caught": "Harrel"}),
    "who_made_most": (GAME, {"field goal": "Dask"}),
    "who_scored_first": (GAME, {"team & first": "Owls", "team & last": "Elks", "player & last": "Pike"}),
    "which_team_made_it": (GAME, {"he longest field": "Owls", "second longest field": "Elks"}),
    "what_length": (GAME, {f"{KICKS} & the shortest": "18-yard", f"{KICKS} & the first": "23-yard"}),
    "who_was_on_the_other_end": (GAME, {"": "Harrel"}),
    "field_goals_or_touchdowns": (GAME, {"": "field goals"}),
    "which_of_two_players": (
        GAME,
        {"Moor & (more|longer|longest) field": "Dask", "Moor & (fewer|less) field": "Moor", "Moor & short": "Dask"},
    ),
    "which_of_two_quarters": (GAME, {"field goal & first & second": "second", "field goal & third & fourth": "third"}),
    "which_players": (GAME, {f"{KICKS} & !yards": "Dask; Moor", f"{KICKS} & {OVER} (40|45)": NEVER}),
    "all_lengths": (GAME, {"Dask & field goal & !quarter|half": "18-yard; 23-yard; 50-yard"}),
    "two_longest": (GAME, {f"{KICKS} & longest": "37-yard; 50-yard", f"{KICKS} & shortest": "18-yard; 23-yard"}),
    "how_many_scores": (
        GAME,
        {KICKS: "4", "field goal & Dask & !quarter|half": "3", "field goal & first half & !Dask|Moor|Owls|Elks": "3"},
    ),
    "how_many_of_that_length": (GAME, {f"{KICKS} & {OVER} 20 ": "3", f"{KICKS} & {UNDER} 40 ": "3"}),
    "how_many_players": (GAME, {KICKS: "2"}),
    "how_long": (GAME, {f"{KICKS} & the longest": "50", f"{KICKS} & second shortest": "23", f"{KICKS} & last": "18"}),
    "how_long_was_his": (GAME, {"Moor": "37", "Pike": "6"}),
    "longest_less_shortest": (GAME, {f"{KICKS} & longest & shortest": "32", f"{KICKS} & first & second": "27"}),
    "one_play_less_another": (GAME, {"Moor & Pike": "31", "longer was Pike.*Moor": NEVER}),
    "total_of_two": (GAME, {"touchdowns|TDs & !quarter|half": "47"}),
    "total_of_several": (GAME, {KICKS: "128", "Dask & !quarter|half": "91"}),
    "total_of_two_longest": (GAME, {"longest": "87", "shortest": "41"}),
    "total_of_three_longest": (GAME, {"longest": "110", "shortest": "78"}),
    "mean_length": (GAME, {KICKS: "32", "Dask & !nearest|one decimal": "30.33"}),
    "longer_than_a_given_length": (
        GAME,
        {"field goal": lambda question: abs(50 - given(question)), "field goal & longer than 60": NEVER},
    ),
    "who_won": (RESULT, {"won": "Owls", "lost": "Elks"}),
    "points_scored": (RESULT, {"Owls": "24", "Elks": "17"}),
    "margin": (RESULT, {"": "7"}),
    "total_points": (RESULT, {"": "41"}),
    # Events.
    "which_came_first": (
        YEARS_APART,
        {"capture & first|earlier": "capture of Orl", "fire & last|later|second": "fire of Vel"},
    ),
    "years_apart": (YEARS_APART, {"": "2", "after (the fire|Bex)": NEVER}),
    "completed_years": (timeline(Date(1701, 5, 4), Date(1703, 5, 2)), {"": "1"}),
    "completed_months": (YEARS_APART, {"": "25"}),
    "days_apart": (timeline(Date(1701, 3, 4), Date(1701, 5, 2)), {"": "59"}),
    "days_apart_in_one_month": (timeline(Date(1701, 3, 4), Date(1701, 3, 19)), {"": "15"}),
    "which_year": (YEARS_APART, {"Orl": "1701", "Vel": "1703"}),
    "which_years": (YEARS_APART, {"": "1701; 1703"}),
    "which_date": (YEARS_APART, {"Orl": "4 March 1701", "Vel": "2 May 1703"}),
    "years_lasted": (facts.Period("the war", "the war last", 1701, 1709), {"": "8"}),
    "years_of_a_short_range": (facts.Period("the war", "the war last", 1701, 1714, short_end=True), {"": "13"}),
    "years_from_a_given_year": (
        YEARS_APART,
        {"Orl & before": lambda question: given(question) - 1701, "Orl & after": lambda q: 1701 - given(q)},
    ),
    "did_it_come_before": (
        YEARS_APART,
        {"Orl.*(before|earlier).*Vel": "yes", "Orl.*(after|later).*Vel": "no", "Vel.*(after|later).*Orl": "yes"},
    ),
    "was_it_before_a_year": (
        YEARS_APART,
        {"Orl & after": lambda q: yes_if(given(q) < 1701), "Orl & before|prior": lambda q: yes_if(given(q) > 1701)},
    ),
    # Lists and details.
    "which_items": (LISTING, {"!Orl|Vel|Dun": "Dun; Orl; Vel", "Vel": "Dun; Orl"}),
    "how_many_items": (LISTING, {"": "3"}),
    "how_many_of_a_long_list": (facts.Listing(tuple("ABCDEFGHIJKL"), "towns", "fell"), {"": "12"}),
    "named_detail": (facts.Detail("who", "took Orl", "Ana"), {"ho took Orl": "Ana"}),
    "named_details": (facts.Details("who", "took Orl", ("Bex", "Ana")), {"ho took Orl": "Ana; Bex"}),
    "counted_detail": (facts.Detail("how many", "ships sank", "14"), {"ships sank": "14"}),
    "about_a_stranger": (facts.Passage("North 2018 2019 South", (TWO,)), {"": ""}),
    # Reports.
    "one_cell": (TWO, {"North & 2018": "$200 million", "South & 2019": "$75 million"}),
    "several_cells": (TWO, {NORTH: "$150; $200 million", f"{BOTH} & 2019": "$150; $75 million"}),
    "which_periods": (TWO, {"": "2018; 2019"}),
    "which_lines": (THREE, {"": "North; South; West"}),
    "which_is_highest": (TWO, {f"North & {HIGH}": "2018", f"South & {HIGH}": "2019", f"region & {LOW}": "South"}),
    "which_of_two_is_higher": (TWO, {f"{NORTH} & {HIGH}": "2018", f"{BOTH} & {LOW}": "South"}),
    "how_many_beyond": (THREE, {rf"regions & {OVER} 1[0-4]0 ": "2", rf"regions & {UNDER} 1[0-4]0 ": "1"}),
    "which_are_beyond": (THREE, {rf"{OVER} 1[0-4]0 ": "North; West", rf"{UNDER} 1[0-4]0 ": "South"}),
    "change": (TWO, {"North": "-50 million", "South": "25 million", "North & grow|rise|go up": NEVER}),
    "signed_percent_change": (TWO, {"North": "-25 percent", "South": "50 percent"}),
    "gap": (TWO, {NORTH: "50 million", f"{BOTH} & 2018": "150 million", "South.* exceed .*North": NEVER}),
    "fall": (TWO, {"North": "50 million", "South": NEVER}),
    "cell_ratio": (TWO, {"North.*South & 2018 & !^Set": "4", "South.*North & 2018 & !^Set": "0.25"}),
    "cell_percent": (THREE, {"South & All": "12.5 percent", "South.* as a .*North": "25 percent"}),
    "total": (TWO, {NORTH: "350 million", f"{BOTH} & 2019": "225 million"}),
    "cell_mean": (TWO, {NORTH: "175 million", f"{BOTH} & 2019": "112.5 million"}),
    "line_sum": (THREE, {"regions": "400 million"}),
    "line_mean": (TWO, {"North": "175 million", "regions & 2018": "125 million"}),
    "sum_ratio": (THREE, {"South & West & All": "0.5"}),
    "sum_percent": (THREE, {"North & West & All": "87.5 percent"}),
    "change_of_mean": (grid([2017, 2018, 2019], North=[100, 160, 130]), {"": "15 million"}),
    "difference_of_means": (TWO, {"North.*South": "112.5 million", "South.*North": NEVER}),
    "difference_of_ratios": (TWO, {"South.*North": "0.25", "North.*South": "-2"}),
    "difference_of_percents": (TWO, {"South.*North": "25 percent"}),
    "times": (facts.Product("the cost", "how much", Figure(Decimal(12), "12"), millions(30)), {"": "360 million"}),
    "stated_rate": (
        facts.Portion("the tax", "how much", Figure(Decimal(15), "15%"), millions(400)),
        {"": "60 million"},
    ),
    "supposed_rate": (ONE_CELL, {"": lambda question: f"{2 * given(question)} million"}),
    "shared_out": (facts.Quotient("each share", "how much", millions(90), millions(4)), {"": "22.5"}),
    "left_over": (
        facts.Remainder("the rest", "how much", Figure(Decimal("1.2"), "$1.2", "billion"), millions(900)),
        {"": "300 million"},
    ),
    "put_together": (facts.Combined("the cost", "how much", millions(90), millions(4)), {"": "94 million"}),
    "why": (facts.Reason("sales", False, "a strike"), {"": "a strike", "increase|rise|higher": NEVER}),
    "what_it_is": (facts.Definition("stock", "contents", ("oats", "hay")), {"stock": "hay; oats"}),
    "did_it_rise": (
        TWO,
        {
            f"North & rise|increase|grow|go up|{HIGH}": "no",
            f"North & fall|decrease|decline|drop|go down|{LOW}": "yes",
            f"South & rise|increase|grow|go up|{HIGH}": "yes",
        },
    ),
    "is_it_larger": (TWO, {f"North.*({HIGH}|exceed|top).*South": "yes", f"North.*({LOW}|trail).*South": "no"}),
    "is_it_the_same": (grid([2018, 2019], North=[70, 70], South=[50, 75]), {NORTH: "yes", "South": "no"}),
    "is_it_beyond": (
        ONE_CELL,
        {
            f"{OVER}|exceed|top": lambda question: yes_if(given(question.split("2018")[1]) < 200),
            f"{UNDER}|short": lambda question: yes_if(given(question.split("2018")[1]) > 200),
        },
    ),
}
ASKERS = {asker for entries in registry._ASKERS.values() for _, asker, _ in entries}


def picks(rule, text):
    patterns = rule.split(" & ")
    return all(bool(re.search(pattern.removeprefix("!"), text)) != pattern.startswith("!") for pattern in patterns)


def test_every_asker_has_a_case():
    assert sorted(asker.__name__ for asker in ASKERS) == sorted(CASES)


@pytest.mark.parametrize("name", CASES)
def test_the_label_is_true(name):
    (asker,) = (asker for asker in ASKERS if asker.__name__ == name)
    fact, rules = CASES[name]
    unused = {rule for rule, expected in rules.items() if expected is not NEVER}
    dice = Dice(name)
    for trial in range(TRIALS):
        if trial >= ENOUGH_TRIALS and not unused:
            break
        dice.held_out = trial % 4 == 0
        if (question := asker(dice, fact)) is None:
            continue
        answer = f"{'; '.join(sorted(question.answer))} {question.scale or ''}".strip()
        for rule in (rule for rule in rules if picks(rule, question.text)):
            expected = rules[rule]
            assert answer == (str(expected(question.text)) if callable(expected) else expected), question
            unused.discard(rule)
    assert not unused
