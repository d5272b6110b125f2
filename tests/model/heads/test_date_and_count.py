"""The date head, and counting by marking mentions."""

import math

import pytest
from reports import candidates_of, derived, stirred
from tiny import tiny_model

SIEGE = "The siege began on 30 January 1704. The town fell on 2 March, and peace came on 1 March 1707."


@pytest.mark.parametrize("head, question, context", [("date", "When?", SIEGE), ("count", "How many?", "Ann and Bob")])
def test_likelihood_is_the_sum_over_all_candidates_with_that_answer(head, question, context):
    model = stirred(heads=[head], count_mentions=True, max_count=3)
    candidates, by_answer = candidates_of(model, head, question, context), {}
    assert [c.log_prob for c in candidates] == sorted((c.log_prob for c in candidates), reverse=True)
    for candidate in candidates:
        by_answer[candidate.answers[0]] = by_answer.get(candidate.answers[0], 0) + math.exp(candidate.log_prob)
    assert sum(by_answer.values()) == pytest.approx(1, abs=1e-4)
    batch = model.processor(question, [context] * len(by_answer), list(by_answer))
    assert model(**batch).log_likelihood.exp().tolist() == pytest.approx(list(by_answer.values()), rel=1e-3)


def test_a_date_is_respelled_and_takes_its_year_from_elsewhere():
    context = "War came in 1702. The town fell on July 4th."
    assert set(derived("When?", context, ["4 July 1702"])) == {"date"}
    results = tiny_model(heads=["date"]).predict("When?", context, top_k=3)
    evidence = {result["answer"]: [item["text"] for item in result["evidence"]] for result in results}
    assert evidence == {"4 July 1702": ["July 4th", "1702"], "July 1702": ["July 4th", "1702"], "4 July": ["July 4th"]}


def test_a_count_of_mentions_has_as_much_evidence_as_it_counts():
    model = stirred(heads=["count"], count_mentions=True, max_count=5)
    results = model.predict("How many?", "one two three four five six", top_k=6)
    assert sorted((int(r["answer"]), len(r["evidence"])) for r in results) == [(n, n) for n in range(5)]
