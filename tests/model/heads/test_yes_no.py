"""Yes or no, by a comparison of two amounts or dates."""

import math
from itertools import permutations

import pytest
from pairs import tiny_processor
from reports import REPORTS, STATEMENT, candidates_of, report_pair, stirred
from tiny import tiny_model

from drop_multispan.model.heads.yes_no import YesNoHead
from drop_multispan.model.text.gold import Label

SALES = "Sales were $200 million last year, and $150 million this year."
SIEGE = "The siege began on 30 January 1704, and the town fell on 2 March 1704."


def claims(question, context, answer, formula="", table=None):
    pair = report_pair(question, context, table)
    gold = tiny_processor(**REPORTS).gold(pair, Label([answer], formula=formula))
    return {claim.shown()[0] for claim in YesNoHead.expressions(pair, gold)}


def test_the_decoder_lists_every_comparison_with_its_truth_and_the_likelihood_sums_them():
    model = stirred(**REPORTS | {"heads": ["yes_no"]})
    question, context = "Was it more, less or the same?", "It was 7, then 12, then 7."
    candidates = candidates_of(model, "yes_no", question, context)
    truths = {"<": int.__lt__, ">": int.__gt__, "=": int.__eq__}
    expected = [
        (f"{a} {sign} {b}", ["yes" if holds(a, b) else "no"])
        for a, b in permutations([7, 12, 7], 2)
        for sign, holds in truths.items()
    ]
    assert sorted((c.expression, c.answers) for c in candidates) == sorted(expected)
    assert [c.log_prob for c in candidates] == sorted((c.log_prob for c in candidates), reverse=True)

    totals = [sum(math.exp(c.log_prob) for c in candidates if c.answers == [word]) for word in ("yes", "no")]
    assert sum(totals) == pytest.approx(1, abs=1e-4)
    likelihoods = model(**model.processor(question, [context] * 2, ["Yes", "no."])).log_likelihood
    assert likelihoods.exp().tolist() == pytest.approx(totals, rel=1e-3)


def test_without_a_formula_the_labels_are_the_cued_comparisons_that_agree():
    assert claims("Did sales rise?", SALES, "no") == {"150 > 200", "150000000 > 200000000"}
    assert claims("Did sales rise?", SALES, "maybe") == claims("Is Oslo in Norway?", SALES, "yes") == set()


def test_a_formula_fixes_the_operands_their_order_and_the_relation():
    assert claims("Did it?", None, "no", "1,500 > 2,000", STATEMENT) == {"1500 > 2000"}
    assert claims("Did it?", None, "yes", "1,500 > 2,000", STATEMENT) == set()
    assert claims("Did it?", SIEGE, "yes", "1704-01-30 < 1704-03-02") == {"30 January 1704 < 2 March 1704"}


def test_amounts_in_two_scales_are_compared_multiplied_out():
    model = tiny_model(**REPORTS | {"heads": ["yes_no"]})
    candidates = candidates_of(model, "yes_no", "Was it more?", "It was $1.2 billion, against $900 million.")
    assert {c.expression for c in candidates if c.answers == ["yes"]} == {
        "1200000000 > 900000000",
        "900000000 < 1200000000",
    }


def test_an_answer_has_its_cells_and_no_value():
    answer = tiny_model(**REPORTS).predict("Did revenue rise?", table=STATEMENT, heads=["yes_no"])
    assert answer["answers"] in (["yes"], ["no"])
    assert (answer["value"], answer["scale"]) == (None, "")
    assert {(item["row"], item["column"]) for item in answer["evidence"]} == {(1, 1), (1, 2)}


def test_with_nothing_to_compare_there_is_no_answer():
    assert tiny_model(**REPORTS).predict("Is it?", "Oslo is in Norway.", heads=["yes_no"])["answers"] == []
