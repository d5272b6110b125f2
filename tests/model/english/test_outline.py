import pytest
from pairs import tiny_pair

from drop_multispan.model.english.outline import DAY, MONEY, PERCENT, PLAIN, SCORE, YEAR, measures


@pytest.mark.parametrize(
    "context, expected",
    [
        ("1500 cars and 2500 cars", ["car", "car"]),
        ("It shipped 1850 cars, then 2740 cars", ["car", "car"]),
        ("In 1500 troops came. The 2000 elections and 2019 revenues followed.", [YEAR, YEAR, YEAR]),
        ("In 1812 it began. On 4 March, 1500 men left", [YEAR, DAY, PLAIN]),
        ("ages 18-24, for 10-15 days", [PLAIN] * 4),
        ("10-15 percent, or 20-25%", [PERCENT] * 4),
        ("They won 24-20 after a 7-10 loss", [SCORE] * 4),
        ("RMB12,400, USD 2000, $ 5, $(30), -$4 and ₹9", [MONEY] * 6),
        ("(66)% and 5 per\u00a0cent", [PERCENT] * 2),
        ("10k users and 20k users", ["thousan", "user", "thousan", "user"]),
    ],
)
def test_numbers_are_told_apart_by_what_they_measure(context, expected):
    assert list(measures(tiny_pair("How many?", context).passage).values()) == expected
