from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drop_multispan.metric import score_answer, score_strict, score_tatqa


@pytest.mark.parametrize(
    ("prediction", "scale", "gold", "gold_scale", "right"),
    [
        ("-4", "", "4", None, False),
        ("−4", "", "-4.0", None, True),
        ("$(3.1)", "", "-3.1", None, True),
        ("(3.1)%", "", "-3.1", "percent", True),
        ("(3.1%)", "", "-3.1%", None, True),
        ("3.1", "", "(3.1)", None, False),
        ("4.55%", "", "45.5%", None, False),
        ("$1.5", "", "$15", None, False),
        ("$1.5", "", "1.5", None, True),
        ("33.333", "", "33.33", None, True),
        ("33.3", "", "33.33", None, False),
        ("2.5", "", "2", None, False),
        ("300", "million", "300", "million", True),
        ("300", "thousand", "300", "million", False),
        ("300", "", "300", "million", False),
        ("300", "million", "300", "", False),
        ("300", "million", "300", None, True),
        ("300", "million", "300,000,000", None, True),
        ("300", "million", "300,000", None, False),
        ("$1.8 million", "million", "1,800", "thousand", True),
        ("RMB1,804m", "", "1.8 billion", "billion", True),
        ("1.8 billion", "", "1.8 million", None, False),
        ("17.83", "percent", "0.18", "", True),
        ("75", "percent", "1", "", False),
        ("-4 degrees", "", "4 degrees", None, False),
        ("24-20", "", "24 20", None, True),
        ("5%-10%", "", "5% 10%", None, True),
        ("12500", "", "12 500", None, True),
        ("1234.5", "", "1.234,5", None, True),
        ("1234", "", "1.234,5", None, False),
        ("12.41", "percent", "12,4%", None, True),
        ("124", "percent", "12,4%", None, False),
        ("€3 mio", "million", "3,000", "thousand", True),
        ("3", "thousand", "€3 mio", None, False),
        ("1,540", "thousand", "$1.5 million", None, True),
        ("1,540", "thousand", "$1.50 million", None, False),
        ("1,240", "billion", "1.2 trillion", None, True),
        ("up 7 percent to €5m", "", "up 7% to 5 million", None, True),
    ],
)
def test_sign_decimal_point_and_scale_count(prediction, scale, gold, gold_scale, right):
    assert score_strict(prediction, [[gold]], scale, gold_scale) == (right, right)


@pytest.mark.parametrize(
    ("prediction", "references"),
    [
        (["pear"], [["fig", "pear"]]),
        (["9", "12"], [["12", "9"]]),
        ("12", [["12 yards"]]),
        ("13 yards", [["12 yards"]]),
        ("4 March 2031", [["March 2031"], ["fig"]]),
        ("3rd quarter", [["the 3rd"]]),
        ("four", [["4"]]),
        ("", [[]]),
        (None, [["fig"]]),
    ],
)
def test_everything_else_scores_as_in_drop(prediction, references):
    assert score_strict(prediction, references) == score_answer(prediction, references)


@given(st.decimals(-5, 5, places=3), st.integers(0, 2), st.integers(-1, 1))
def test_a_number_is_right_just_if_it_rounds_to_the_gold_one(number, places, steps_off):
    step = Decimal(1).scaleb(-places)
    gold = number.quantize(step, ROUND_HALF_UP) + steps_off * step
    assert score_strict(f"{1000 * number:,f}", [[f"{gold:f}"]], "thousand", "million")[0] == (steps_off == 0)


def test_a_number_of_thousands_of_digits_is_only_wrong():
    assert score_strict("9" * 5000, [["9"]]) == score_tatqa("9" * 5000, "percent", ["9"], "") == (0, 0)


def test_a_gold_span_that_lists_things_is_also_right_as_its_items():
    gold = [["figs, pears and plums"]]
    assert score_strict(["plums", "figs", "pears"], gold) == score_strict("figs, pears and plums", gold) == (1, 1)
    assert score_strict(["figs", "pears"], gold) == (0, 0.67)
