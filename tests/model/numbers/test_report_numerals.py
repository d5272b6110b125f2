"""Numbers as reports write them."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drop_multispan.model.numbers.numerals import find_numerals, format_number, parse_amount, parse_number
from drop_multispan.model.text.words import Words

IN_PROSE = [
    # Currencies.
    ("RMB12,400 less RMB9,150; USD100; Rs.75; HK$3.5", "12400 9150 100 75 3.5"),
    ("the B52, model XK1,200 and dollars2,597", "2597"),
    # Signs.
    ("Readings by day: 170 -8 -27", "170 -8 -27"),
    ("US$-5, –5, -USD5, -$ 5, minus 5, negative $5 and minus five", "-5 -5 -5 -5 -5 -5 -5"),
    ("from minus 5 to minus 9; in 2019 -8.5; 7.5 -3.1", "-5 -9 2019 -8.5 7.5 -3.1"),
    ("won 24 -20, in 1914 -1918, with 300 -400 men", "24 20 1914 1918 300 400"),
    ("10 minus 4, or 10 pears minus 4, or ten minus four, plus or minus 3", "10 4 10 4 10 4 3"),
    # Brackets.
    ("Net income (loss) was $(310), or $ ( 24.2 ), at (66)%", "-310 -24.2 -66"),
    ("It was (1,234), then (3.4) million, then £(2m)", "-1234 -3.4 -3400000 -2 -2000000"),
    ("Smith (45), Jones (12.5%) and Pym ($811), founded (1998)", "45 12.5 811 1998"),
    ("It consists of (1) land, at five (5) percent", "1 5 5"),
    ("sales of 4,277(1) and 12%(2)(3)", "4277 12"),
    # Scales.
    ("$1.4bn less $650m; 10k", "1.4 1400000000 650 650000000 10 10000"),
    ("USD 6 MM, €2B, 3 mn and 4m users", "6 6000000 2 2000000000 3 3000000 4 4000000"),
    ("a 650 m bridge, a 400m race, 5mm, 9km, a C-5M, a 401k and a $5 T-shirt", "650 400 5 9 5 401 5"),
    ("2.5 million, two hundred and six, 3 lakh", "2.5 2500000 206 3 300000"),
    # Grouping and decimal commas.
    ("5,82,000; 1'234'567; 1.234.567; 1.234,5", "582000 1234567 1234567 1234.5"),
    ("12,4% and 3,5%, or 1,6 million, or 0,125", "12.4 3.5 1.6 1600000 0.125"),
    ("in 1999 300 men, on May 5 300 more, in 2 100-yard games", "1999 300 5 300 2 100"),
    ("They won game 7 119–96. Sizes: 45 120 98 7", "7 119 96 45 120 98 7"),
    ("on 12.04.1986 and March 5,2020", "12 4 1986 5 2020"),
    # Fractions and powers.
    ("half a million; two and a half; 2 1/4; 6-1/2; 3 and a half", "0.5 500000 2.5 2.25 6.5 3.5"),
    ("a million and a half; half a dozen; one and a half billion", "1500000 6 1.5 1500000000"),
    ("three quarters of a million; two-thirds; 3/4 of it; one point five", "0.75 750000 0.66667 0.75 1.5"),
    ("three quarters were played; he made 3/4 kicks in the second half", "3 3 4"),
    ("4.5e6; 3 × 10^5; 2x10⁻³; 10^4; 1E-2", "4500000 300000 0.002 10000 0.01"),
    ("9e999 and 5 x 10 boards", "5 10"),
]
SPACES = st.sampled_from(" \u00a0\u2007\u2009\u202f")


def values(text, **options):
    return [format_number(numeral.value) for numeral in find_numerals(text, **options)]


@pytest.mark.parametrize("text, expected", IN_PROSE)
def test_numbers_in_prose_are_read(text, expected):
    assert values(text) == expected.split()


@settings(derandomize=True)
@given(st.sampled_from(IN_PROSE), st.text(SPACES | st.just("\n"), min_size=1, max_size=3))
def test_white_space_changes_no_value(case, space):
    text, expected = case
    assert values(text.replace(" ", space)) == expected.split()


@settings(derandomize=True)
@given(st.decimals(-(10**14), 10**14, places=2), SPACES | st.sampled_from(["", ",", "'", "’"]))
def test_digit_grouping_changes_no_value(value, mark):
    written = f"{value:,f}".removesuffix(".00").replace(",", mark)
    assert [numeral.value for numeral in find_numerals(f"They counted {written} units.")] == [value]
    assert parse_number(written) == parse_amount(written).value == value


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Revenue 500 450\nCosts 300 200", "500 450 300 200"),
        ("12\t500, 12\n500 and 12  500", "12 500 12 500 12 500"),
        ("12 500 13 200, and in 1999 12 500 men", "12500 13200 1999 12500"),
        ("12 500km on 3 747s", "12500 3 747"),
        ("of 92% ( 92 % ) and -0.3 ( 0.3 ), but 5 ( 5 )", "92 -0.3 5 5"),
    ],
)
def test_columns_stay_apart_and_a_repeated_figure_is_read_once(text, expected):
    assert values(text) == expected.split()


@pytest.mark.parametrize(
    "cells, expected",
    [
        (["(1,234)", "( 1234 )", "$ (1,234 )", "( $ 1234 )", "(−1234)", "-1234 ( 1234 )", "(1,234", "- 1234"], "-1234"),
        (["(5)", "(5)%", "(5%)", "( 5 ) % (  % )", "( 5% ( 5 % ) )", "(5) bps", "(5)(1)", "(5)*"], "-5"),
        (["4,277(1)", "4,277 (1), (2)", "4277( 12 )", "4 277 (1,2)", "4,277[3]", "$4,277(a)"], "4277"),
        (["2019 (1)", "(2019)", "Sales (2019)"], "2019"),
        (["Gregory Clark(1)", "(1) Includes rent", "N/A", ""], ""),
        (["—", "-", " $ —", "nil", "—%", "---"], "0"),
        (["16,223 (2,9%)"], "16223 2.9"),
        (["41(11)", "41 (11)"], "41 11"),
        (["(5)% - (7)%"], "-5 -7"),
    ],
)
def test_cells_are_read(cells, expected):
    for cell in cells:
        assert values(cell, cell=True) == expected.split(), cell


@pytest.mark.parametrize(
    "text, readings",
    [
        ("$1.4bn", [("1.4", "1", "billion", False), ("1.4bn", "b", "billion", True)]),
        ("$(2) million", [("(2)", "2", "million", False), ("(2) million", "m", "million", True)]),
        ("two\n thousand", [("two", "t", "thousand", False), ("two\n thousand", "t", "thousand", True)]),
        ("3 trillion", [("3", "3", "", False), ("3 trillion", "t", "", True)]),
        ("($4)", [("($4)", "4", "", False)]),
        ("(4.2%)", [("(4.2%)", "4", "percent", False)]),
        ("six per cent", [("six", "s", "percent", False)]),
    ],
)
def test_a_reading_has_its_place_and_scale(text, readings):
    found = find_numerals(text, cell=True)
    assert [(text[one.start : one.end], text[one.anchor], one.scale, one.multiplied) for one in found] == readings


def test_the_narrow_reading_is_corrected_too():
    assert values("RMB12,400, $(30), 12 500 and $2 million, not 10k", wide=False) == ["12400", "-30", "12500", "2"]


@pytest.mark.parametrize(
    "answer, value, scale",
    [
        ("$1.8 million", "1.8", "million"),
        ("(66)%", "-66", "percent"),
        ("$ 3,178", "3178", ""),
        ("RMB12,400", "12400", ""),
        ("twelve", "12", ""),
        ("-£2.5bn", "-2.5", "billion"),
        ("+3.6 percent", "3.6", "percent"),
        ("a million", "1", "million"),
        ("2 trillion", "2e12", ""),
        ("40 EUR", "40", ""),
    ],
)
def test_an_amount_is_parsed_in_the_unit_of_its_scale(answer, value, scale):
    amount = parse_amount(answer)
    assert (amount.value, amount.scale, amount.multiplied) == (Decimal(value), scale, False)


@pytest.mark.parametrize("answer", ["", "-", "12 yards", "about 5", "24-20", "5 May 2020", "3rd", "$5 and $6"])
def test_an_answer_with_more_in_it_is_no_amount(answer):
    assert parse_amount(answer) is None


def test_a_number_is_one_word_and_so_is_a_flag():
    assert Words("RMB12,400 5,82,000 12,4% 🇫🇷🇩🇪").keys == ["rmb", "12,400", "5,82,000", "12,4", "%", "🇫🇷", "🇩🇪"]
