"""The calculations of reports: each is derived with its sign and scale, and shown with its operands."""

import pytest
from pairs import tiny_processor
from reports import REPORTS, STATEMENT, candidates_of, derived, report_pair, stirred
from tiny import tiny_model

from drop_multispan import generate
from drop_multispan.generator import REPORT_KINDS
from drop_multispan.model.calculation import arrangements
from drop_multispan.model.heads.operation import OperationHead
from drop_multispan.model.text.gold import Label

SHOPS = [["$ million", "2029", "2030", "2031"], ["Bread", "10", "16", "31"], ["Milk", "40", "50", "62"]]
WITH_TOTAL = [["Port", "Ships"], ["Orl", "12"], ["Vel", "7"], ["Dun", "23"], ["Total", "42"]]

# The operation, the passage, the answer's text and scale, and one way to show it.
CALCULATIONS = [
    ("signed_percent_change", "It was $80 million, then $60 million.", "-25", "percent", "100 * (60 - 80) / 80"),
    ("mean", "A result of $(14), then of $40.", "13", "", "((-14) + 40) / 2"),
    ("change", "A result of $(14), then of $40.", "54", "", "40 - (-14)"),
    ("change", "A cost of $(14), then of $(40).", "-26", "", "(-40) - (-14)"),
    ("sum", "It paid $3 million and $250 thousand.", "3.25", "million", "3000000 + 250000"),
    ("difference", "It had $1.1 billion and spent $700 million.", "400", "million", "1100000000 - 700000000"),
    ("difference", "It had RMB12,900 and spent RMB8,150.", "4750", "", "12900 - 8150"),
    ("sum_percent", "Of 500 in all, 110 were in Peru and 40 in Chile.", "30", "percent", "100 * (110 + 40) / 500"),
    ("sum_ratio", "Of 500 in all, 110 were in Peru and 40 in Chile.", "0.3", "", "(110 + 40) / 500"),
    ("rate_of", "Fees took 12% of sales of $350 million.", "42", "million", "12 / 100 * 350"),
    ("percent_of", "Profit was 33 on sales of 88.", "37.5", "percent", "100 * 33 / 88"),
    ("product", "It runs 14 barges with 25 berths.", "350", "", "14 * 25"),
    ("total", "It had 11 oaks, 23 elms and 47 firs.", "81", "", "11 + 23 + 47"),
    ("line_sum", SHOPS, "57", "million", "10 + 16 + 31"),
    ("line_sum", WITH_TOTAL, "42", "", "12 + 7 + 23"),
    ("line_mean", SHOPS, "46.5", "million", "(31 + 62) / 2"),
    ("change_of_mean", SHOPS[:2], "10.5", "million", "(31 + 16) / 2 - (16 + 10) / 2"),
    ("difference_of_means", "It was 50 and 62, against 16 and 31.", "32.5", "", "(50 + 62) / 2 - (16 + 31) / 2"),
    ("difference_of_ratios", "It was 31 of 62, against 16 of 50.", "0.18", "", "31 / 62 - 16 / 50"),
    ("difference_of_percents", "It was 31 of 62, against 16 of 50.", "18", "percent", "100 * (31 / 62 - 16 / 50)"),
]


def as_arguments(passage):
    return {"context": passage, "table": None} if isinstance(passage, str) else {"context": None, "table": passage}


def expressions(question, passage, answer, scale=None, formula="", **options):
    pair = report_pair(question, **as_arguments(passage), **options)
    gold = tiny_processor(**REPORTS).gold(pair, Label([answer], scale=scale, formula=formula))
    return {expression.shown()[0] for expression in OperationHead.expressions(pair, gold)}


@pytest.mark.parametrize("operation, passage, answer, scale, expression", CALCULATIONS)
def test_it_is_derived_without_a_cue_word_and_from_its_formula(operation, passage, answer, scale, expression):
    assert expression in expressions("What is it?", passage, answer, scale, operations=[operation])
    assert expression in expressions("What is it?", passage, answer, scale, formula=expression)


@pytest.mark.parametrize("operation, passage, answer, scale, expression", CALCULATIONS)
def test_it_is_answered_with_its_value_and_scale(operation, passage, answer, scale, expression, monkeypatch):
    monkeypatch.setattr(arrangements, "CHAIN_BEAM", 1000)
    model = tiny_model(**REPORTS | {"heads": ["operation"], "operations": [operation]})
    candidates = candidates_of(model, "operation", "What is it?", **as_arguments(passage))
    assert {candidate.expression: candidate.answers for candidate in candidates}[expression] == [answer]
    results = model.predict("What is it?", **as_arguments(passage), top_k=500)
    assert (float(answer), scale) in [(result["value"], result["scale"]) for result in results]


@pytest.mark.parametrize("head", ["operation", "arithmetic"])
def test_no_expression_uses_a_mention_twice_or_leaves_two_scales_unconverted(head):
    model = stirred(**REPORTS | {"operations": ["sum", "change", "total"], "standard_numbers": []})
    candidates = candidates_of(model, head, "What is the total?", "It paid $3 million and $250 thousand.")
    of_several = [candidate for candidate in candidates if candidate and len(candidate.evidence) > 1]
    assert of_several
    for candidate in of_several:
        assert sorted(candidate.expression.replace("+", " ").replace("-", " ").removeprefix("0").split()) == [
            "250000",
            "3000000",
        ]


@pytest.mark.parametrize("answer, scale", [("25", "percent"), ("-25", "million"), ("-25", ""), ("-0.25", "percent")])
def test_a_wrong_sign_or_scale_is_not_derived(answer, scale):
    options = {"operations": ["signed_percent_change"]}
    assert expressions("What is it?", "It was $80 million, then $60 million.", answer, scale, **options) == set()


def test_a_cost_in_brackets_can_be_taken_without_its_sign():
    assert "|-1100| - |-900|" in expressions("By how much did costs fall?", STATEMENT, "200", formula="1,100 - 900")


def test_a_formula_excludes_every_accident():
    context = "It had 9 mills, then 5. Its 4 farms had 12 barns and 8 wells."
    assert {"passage_span", "count", "arithmetic"} <= set(derived("How many fewer?", context, ["4"], recipe=REPORTS))
    assert {"9 - 5", "12 - 8"} <= expressions("How many fewer?", context, "4")

    labels = derived("How many fewer?", context, ["4"], formula="9 - 5", recipe=REPORTS)
    assert set(labels) == {"arithmetic", "operation"}
    assert len(labels["arithmetic"]["terms"]) == REPORTS["max_terms"]  # one sum, with its padding
    assert expressions("How many fewer?", context, "4", formula="9 - 5") == {"9 - 5"}
    assert set(derived("How many?", context, ["4"], formula="count", recipe=REPORTS)) == {"count"}
    assert not derived("How many fewer?", context, ["4"], formula="77 - 73", recipe=REPORTS)


def test_with_a_formula_the_answer_may_be_rounded_more_coarsely():
    assert expressions("What share?", "It was 10 of 30.", "33.3", "percent", "10 / 30") == {"100 * 10 / 30"}
    assert expressions("What share?", "It was 10 of 30.", "33.4", "percent", "10 / 30") == set()


def test_a_table_full_of_zeros_does_not_crowd_out_the_formulas_other_number():
    table = [["", "a", "b"], *([f"Row {letter}", "—", "—"] for letter in "ABCDEFGHIJ"), ["Last", "57", "—"]]
    assert "57 - 0" in expressions("What was the change?", table, "57", formula="57 - 0")


def test_a_long_column_is_summed_whole_though_the_model_sees_only_some_of_its_numbers():
    table = [["Day", "Loaves"], *([f"d{'x' * day}", str(day + 11)] for day in range(60))]
    total, only_lines = str(sum(range(11, 71))), {"operations": ["line_sum"]}
    assert len(expressions("How many loaves in all?", table, total, **only_lines)) == 1
    model = tiny_model(**REPORTS | only_lines)
    assert model.predict("How many loaves?", table=table, heads=["operation"])["answer"] == total
    assert model.predict("How many loaves?", table=table, heads=["operation"], max_operands=20)["answer"] == total


@pytest.mark.parametrize("kind", REPORT_KINDS)
def test_every_generated_kind_is_derivable(kind):
    processor = tiny_processor(**REPORTS)
    examples = generate(15, kinds=[kind]) + generate(5, kinds=[kind], split="evaluation")
    pairs = processor.pairs([e.question for e in examples], [e.passage for e in examples])
    found = [processor.derivations(p, processor.gold(p, e.label)) for p, e in zip(pairs, examples, strict=True)]
    assert [example for example, heads in zip(examples, found, strict=True) if not heads] == []
