import math

import pytest

from drop_multispan.data.example import Example
from drop_multispan.evaluation.intervals import bootstrap, paired_intervals


def test_independent_questions_give_the_textbook_interval():
    assert bootstrap([0, 100] * 200, range(400)) == pytest.approx((50, 45.1, 54.9), abs=0.5)


def test_copies_of_a_question_on_one_passage_do_not_narrow_the_interval():
    assert bootstrap([0, 100] * 200, list(range(20)) * 20) == bootstrap([0, 100] * 10, range(20))


def test_one_passage_gives_the_mean_over_questions_and_no_interval():
    mean, low, high = bootstrap([0, 0, 90], "aaa")
    assert mean == 30 and math.isnan(low) and math.isnan(high)


def test_pairing_shows_a_small_gain_that_separate_intervals_would_hide():
    examples = [Example(str(i), "Q?", f"passage {i}", [["yes"]]) for i in range(100)]
    better, baseline = ({str(i): "yes" if i < right else "no" for i in range(100)} for right in (58, 50))
    gain = paired_intervals(examples, better, baseline)["f1"]
    assert gain == pytest.approx((8, 3, 13.5), abs=0.6)
