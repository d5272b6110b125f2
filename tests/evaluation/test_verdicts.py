import pytest

from drop_multispan import Example
from drop_multispan.evaluation.verdicts import verdict


@pytest.mark.parametrize(
    ("golds", "spans", "expected"),
    [
        ([["the basement freezer"]], ["freezer"], "right"),
        ([["the basement freezer"]], ["kitchen freezer"], "wrong"),
        ([["Ann", "Bob Lee"]], ["Lee", "Ann"], "right"),
        ([["Ann", "Bob"]], ["Ann and Bob"], "wrong"),
        ([["Ann", "Bob"]], ["Ann"], "wrong"),
        ([["Ann", "Bob"]], ["Ann", "Bob", "Cyd"], "wrong"),
        ([["figs, pears and plums"]], ["figs", "pears", "plums"], "right"),
        ([["12.5"]], ["12.54"], "right"),
        ([["12.5"]], ["-12.5"], "wrong"),
        ([["3"]], ["three"], "right"),
        ([["yes"]], ["no"], "wrong"),
        ([["Ann"], ["Bob"]], ["Bob"], "right"),
        ([["Ann"]], [], "declined"),
        ([[]], [], "right"),
        ([[]], ["Ann"], "wrong"),
    ],
)
def test_an_answer_is_marked_as_a_person_would(golds, spans, expected):
    assert verdict(Example("q", "Which?", "", golds), spans) == expected


def test_a_number_needs_its_scale():
    example = Example("q", "How much?", "", [["1.2"]], scale="million")
    found = [
        verdict(example, [number], scale) for number, scale in [("1.2", "million"), ("1,200", "thousand"), ("1.2", "")]
    ]
    assert found == ["right", "right", "wrong"]
