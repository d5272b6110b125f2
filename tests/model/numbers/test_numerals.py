from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pairs import AWKWARD_TEXT, tiny_pair, tiny_processor

from drop_multispan.model.heads.arithmetic import ArithmeticHead
from drop_multispan.model.numbers.numerals import find_numerals, format_number, parse_amount, parse_number


def values(text, **options):
    return [format_number(numeral.value) for numeral in find_numerals(text, **options)]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("the 42nd and 103rd divisions", "42 103"),
        ("2,304.9/km2, 88/mi² or $720.25/week", "2304.9 88 720.25"),
        ("a 33-yard pass in a 17-10 win, 1939–1945, 1939 - 1945", "33 17 10 1939 1945 1939 1945"),
        ("from −7 to -12 (-3), a loss of -$5", "-7 -12 -3 -5"),
        ("up .25%, or 2¼ in 10,000, or ½", "0.25 2.25 10000 0.5"),
        ("It ended.5 men left", "5"),
        ("1.2 billion users and three million dollars", "1.2 1200000000 3 3000000"),
        ("Forty-two carts, a dozen mules, three hundred and six men", "42 12 306"),
        ("two dozen eggs, a thousand hens, two thousand five hundred geese", "24 1000 2500"),
        ("one hundred and two hundred", "100 200"),
        ("３４ and ٥٦", "34 56"),
        ("１，２００ and ３．５", "1200 3.5"),
        ("someone often made a point: NaN, inf and Infinity", ""),
        ("in 1,2 and 3, then 1,234,567.", "1 2 3 1234567"),
        ("serial " + "7" * 40, ""),
    ],
)
def test_numbers_are_read(text, expected):
    assert values(text) == expected.split()


def test_narrow_reading_leaves_out_ordinals_per_units_and_scales():
    assert values("the 42nd had 7 men, 88/km2 and 2 million", wide=False) == ["7", "2"]


@pytest.mark.parametrize("text, expected", [("1939-45", "1945"), ("1998–02", "2002"), ("1990-05", "5")])
def test_the_end_of_a_year_range_can_be_completed(text, expected):
    assert values(text, year_ranges=True)[1] == expected


@pytest.mark.parametrize(
    "answer, expected",
    [("1,200", "1200"), (" $3.50", "3.5"), ("45%", "45"), ("−4", "-4"), (".5", "0.5")]
    + [("12 500", "12500"), ("5,82,000", "582000"), ("1'234", "1234"), ("–5", "-5"), ("$-5", "-5"), ("12,4%", "12.4")]
    + [(text, None) for text in ("", "nan", "1e5", "12 yards", "24-20", "1,2", "(5)", "5 6", "1.2.3")],
)
def test_an_answer_is_a_number_only_if_it_is_nothing_more(answer, expected):
    assert parse_number(answer) == (expected and Decimal(expected))


def computed(context, terms, **options):
    """The arithmetic head's answer when these terms are certain. Terms 0 to 3 are ±100 and ±1."""
    pair = tiny_pair("How many?", context, **options)
    odds = np.full(2 * (2 + len(pair.operands)), -20, np.float32)
    odds[terms] = 20
    return next(ArithmeticHead(pair.config, 2).decode({"unused": np.float32(-40), "odds": odds}, pair))


@pytest.mark.parametrize(
    "context, terms, answer, expression",
    [
        ("0.1 and 0.2", [4, 6], "0.3", "0.1 + 0.2"),
        ("93.27% were", [0, 5], "6.73", "100 - 93.27"),
        ("8 and 8.0", [5, 6], "0", "8 - 8"),
        ("2.50 and 7.5", [4, 6], "10", "2.5 + 7.5"),
        ("0.0000003 and 0.0000002", [4, 7], "0.0000001", "0.0000003 - 0.0000002"),
        ("5 and -3", [4, 7], "8", "5 - (-3)"),
        ("9000000 trillion", [6], "9" + "0" * 18, "9" + "0" * 18),
    ],
)
def test_results_are_printed_plainly(context, terms, answer, expression):
    candidate = computed(context, terms)
    assert (candidate.answers, candidate.expression) == ([answer], expression)


def test_without_rounding_float_noise_shows_and_hides_derivations():
    assert computed("0.1 and 0.2", [4, 6], round_results=False).answers == ["0.30000000000000004"]
    for rounding in (True, False):
        labels = tiny_processor(round_results=rounding)("Sum?", "0.1 and 0.2", "0.3")["labels"]
        assert labels["derivable"].any() == rounding


def test_of_too_many_numbers_those_near_the_questions_words_are_kept():
    filler = "it was 1 day. " * 40
    pair = tiny_pair("How many zebras?", f"{filler} 77 zebras came. {filler}", max_operands=12)
    assert len(pair.operands) == 12 and 77 in [operand.numeral.value for operand in pair.operands]
    assert pair.caps == {"max_operands"}


@settings(max_examples=300)
@given(text=AWKWARD_TEXT, wide=st.booleans(), year_ranges=st.booleans(), cell=st.booleans())
def test_any_text_gives_numerals_that_lie_within_it(text, wide, year_ranges, cell):
    parse_number(text)
    parse_amount(text)
    for numeral in find_numerals(text, wide=wide, year_ranges=year_ranges, cell=cell):
        assert 0 <= numeral.start <= numeral.anchor < numeral.end <= len(text)


@settings(max_examples=300)
@given(AWKWARD_TEXT)
def test_a_numerals_own_text_gives_its_size_again(text):
    for numeral in find_numerals(text):  # the sign of "$(30)" depends on what stands before it
        again = find_numerals(text[numeral.start : numeral.end])
        assert abs(numeral.value) in [abs(reading.value) for reading in again]


@given(st.decimals(-(10**12), 10**12, places=4))
def test_a_printed_number_is_read_back(value):
    assert parse_number(format_number(value)) == parse_number(f"{value:,f}") == value
    assert [numeral.value for numeral in find_numerals(f"It was {value:,f}.")] == [value]
