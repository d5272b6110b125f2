"""The operation head: its probabilities, its expressions and its cue words."""

import math

import pytest
from reports import EXTENDED, REPORTS, candidates_of, derived, stirred
from tiny import tiny_model

from drop_multispan.model.calculation import arrangements
from drop_multispan.model.calculation.operation_table import OPERATIONS
from drop_multispan.model.text.gold import Label

SIEGE = "The siege began on 30 January 1704. The town fell on 2 March, and peace came on 1 March 1707."
TABLE = [["", "old", "new"], ["Oak", "3", "7"], ["Elm", "19", "43"]]


@pytest.fixture
def unpruned(monkeypatch):
    monkeypatch.setattr("drop_multispan.model.heads.head.MAX_CANDIDATES", 10_000)
    monkeypatch.setattr(arrangements, "CHAIN_BEAM", 10_000)


@pytest.mark.parametrize("cues", ["feature", "veto"])
@pytest.mark.parametrize(
    "question, context, table",
    [
        ("What is the average change in the ratio, in total percent?", None, TABLE),
        ("How many days, months or years?", "From 2 May to 9 June, and then to 30 July.", None),
    ],
)
def test_all_expressions_sum_to_one_and_come_best_first(question, context, table, cues, unpruned):
    model = stirred(**REPORTS | {"heads": ["operation"], "operation_cues": cues})
    log_probs = [candidate.log_prob for candidate in candidates_of(model, "operation", question, context, table)]
    assert log_probs == sorted(log_probs, reverse=True)
    assert sum(map(math.exp, log_probs)) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    "answer, formula",
    [
        ("4", "7 - 3"),
        ("11", "(3 + 19) / 2"),
        ("50", "7 + 43"),
        ("29", "3 + 7 + 19"),
        ("23.26", "(3 + 7) / 43 * 100"),
        ("0.07", "7 / 3 - 43 / 19"),
        ("14", "(7 + 43) / 2 - (3 + 19) / 2"),
    ],
)
def test_the_likelihood_is_the_sum_over_the_expressions_with_those_operands_and_that_result(answer, formula, unpruned):
    model = stirred(**REPORTS | {"heads": ["operation"], "scales": False})
    numbers = {cell for row in TABLE for cell in row if cell in formula.replace("(", " ").replace(")", " ").split()}
    expected = sum(
        math.exp(candidate.log_prob)
        for candidate in candidates_of(model, "operation", "What?", table=TABLE)
        if candidate.answers == [answer] and {place.text for place in candidate.evidence} == numbers
    )
    batch = model.processor("What?", table=TABLE, answers=Label([answer], formula=formula))
    assert model(**batch).log_likelihood.item() == pytest.approx(math.log(expected), abs=1e-3)


def test_without_a_formula_the_likelihood_sums_over_the_cued_expressions_with_that_result(unpruned):
    model = stirred(**EXTENDED | {"heads": ["operation"], "operation_cues": "veto"})
    question, by_answer = "How many full months or years?", {}
    for candidate in candidates_of(model, "operation", question, SIEGE):
        by_answer[candidate.answers[0]] = by_answer.get(candidate.answers[0], 0) + math.exp(candidate.log_prob)
    batch = model.processor(question, [SIEGE] * len(by_answer), list(by_answer))
    assert model(**batch).log_likelihood.exp().tolist() == pytest.approx(list(by_answer.values()), rel=1e-3)


@pytest.mark.parametrize(
    "operation, question, context, answer, expression",
    [
        ("days_between", "How many days?", SIEGE, "32", "days between 30 January 1704 and 2 March 1704"),
        ("months_between", "How many months?", SIEGE, "1", "full months between 30 January 1704 and 2 March 1704"),
        (
            "calendar_months_between",
            "Months?",
            "May 1800 to July 1801",
            "14",
            "calendar months between May 1800 and July 1801",
        ),
        ("years_between", "How many years?", SIEGE, "2", "full years between 2 March 1704 and 1 March 1707"),
        ("mean", "What was the average?", "Kicks of 20, 31 and 44.", "31.67", "(20 + 31 + 44) / 3"),
        ("mean", "The mean, to the nearest yard?", "Kicks of 20 and 31.", "26", "(20 + 31) / 2"),
        ("product", "How many in all?", "12 crates of 2.5 kg", "30", "12 * 2.5"),
        ("ratio", "The ratio, to one decimal place?", "10 men, 3 boats", "3.3", "10 / 3"),
        ("percent_of", "What percent?", "30 of 240 ships", "12.5", "100 * 30 / 240"),
        ("percent_change", "By what percent did it fall?", "from 80 to 50", "37.5", "100 * |50 - 80| / 80"),
        ("difference", "How much colder?", "-4 and 7 degrees", "11", "7 - (-4)"),
        ("complement", "How many percent were not?", "97.11% were", "2.89", "100 - 97.11"),
    ],
)
def test_each_operation_is_derived_and_shows_its_expression(operation, question, context, answer, expression):
    assert "operation" in derived(question, context, [answer], operations=[operation])
    model = tiny_model(heads=["operation"], operations=[operation])
    shown = {result["answer"]: result for result in model.predict(question, context, top_k=20)}[answer]
    assert shown["expression"] == expression
    assert shown["evidence"]
    assert all(context[item["start"] : item["end"]] == item["text"] for item in shown["evidence"])


def test_the_recipe_reports_lists_every_operation():
    assert REPORTS["operations"] == list(OPERATIONS)


def test_a_missing_cue_word_lowers_an_operation_and_under_the_veto_rules_it_out():
    context = "It runs 12 hotels with 30 rooms each."

    def score(question, cues):
        model = tiny_model(heads=["operation"], operations=["product", "sum"], operation_cues=cues)
        return {result["answer"]: result["score"] for result in model.predict(question, context, top_k=5)}.get("360", 0)

    cued, uncued = "How many rooms in total?", "How many rooms do the hotels have?"
    assert score(cued, "feature") > 5 * score(uncued, "feature") > 0
    assert score(cued, "veto") > 0 == score(uncued, "veto")


def test_an_operation_without_its_cue_is_a_label_only_where_no_cued_one_gives_the_answer():
    def operations(question, **options):
        labels = derived(question, "6 men and 3 boats", ["2"], operations=["ratio", "mean", "percent_of"], **options)
        return labels.get("operation", {}).get("operations")

    assert operations("How many men to a boat?") == [0]
    assert operations("How many men to a boat?", operation_cues="veto") is None
    both = {"operations": ["sum", "product"]}
    assert set(derived("How many men?", "2 men and 2 men", ["4"], **both)["operation"]["operations"]) == {0}
    assert set(derived("How many each?", "2 men and 2 men", ["4"], **both)["operation"]["operations"]) == {0, 1}


def test_a_division_by_zero_gives_no_answer_and_no_error():
    results = tiny_model(heads=["operation"], operations=["ratio"]).predict("The ratio?", "5 to 0", top_k=5)
    assert [result["expression"] for result in results] == ["0 / 5"]
