"""Sums of more than two terms, and of numbers in the question."""

import pytest
from reports import derived


@pytest.mark.parametrize(
    "question, context, answer, terms",
    [
        ("How many yards in total?", "Kicks of 23 yards, 41 yards and 58 yards.", "122", 3),
        ("How many yards in total?", "Kicks of 23, 41, 58, 17 and 36.", "175", 5),
        ("How many percent were neither?", "12.5% were Danes and 30.1% Finns.", "57.4", 3),
        ("How many more Danes than Finns and Poles?", "910 Danes, 230 Finns, 170 Poles", "510", 3),
        ("How many more than 250?", "They had 730 men.", "480", 2),
        ("How long did it last?", "The war of 1914–18.", "4", 2),
        ("How many in total?", "40 men, 30 women, 70 boys and 60 girls; 70 left.", "130", 2),
    ],
)
def test_the_shortest_sum_is_found(question, context, answer, terms):
    labels = derived(question, context, [answer])["arithmetic"]["terms"]
    assert {sum(term >= 0 for term in labels[at : at + 5]) for at in range(0, len(labels), 5)} == {terms}


def test_a_long_sum_needs_a_cue_and_numbers_of_one_kind():
    assert "arithmetic" not in derived("How many died?", "23 men, 41 women and 58 boys", ["122"])
    assert "arithmetic" not in derived("How many in total?", "23% of men, 41 women and 58 boys", ["122"])
    assert "arithmetic" not in derived("How many in total?", "923 men, 41 women and 58 boys", ["824"])
