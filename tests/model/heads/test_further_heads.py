"""The answers that the paper's heads cannot give."""

import math
import random
from itertools import combinations

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pairs import AWKWARD_TEXT, tiny_processor
from tiny import FAMILIES, tiny_model

from drop_multispan import InputError, generate, read_examples
from drop_multispan.generator import KINDS, PAPER_KINDS, REPORT_KINDS
from drop_multispan.metric import score_answer
from drop_multispan.model.heads import operand_items
from drop_multispan.model.heads.head_table import HEADS
from drop_multispan.model.heads.operation_table import OPERATIONS
from drop_multispan.model.network.layers import NEVER, log_subset_sums

EXTENDED = {"heads": list(HEADS), "max_terms": 5, "max_count": 20, "question_numbers": True, "year_ranges": True}
EVERYTHING = EXTENDED | {"operations": list(OPERATIONS), "hints": True, "count_mentions": True}
SIEGE = "The siege began on 30 January 1704. The town fell on 2 March, and peace came on 1 March 1707."


def derived(question, context, answer, **options):
    processor = tiny_processor(**EXTENDED | options)
    (pair,) = processor.pairs([question], [context])
    return processor.derivations(pair, processor.gold(pair, answer))


def stirred(family="bert", **options):
    """A model whose heads have opinions: a new one's scores are all nearly equal."""
    model = tiny_model(family, **options)
    for name, weight in model.named_parameters():
        if not name.startswith("encoder"):
            weight.data += 0.1 * torch.randn_like(weight)
    return model


@given(st.lists(st.floats(-30, 30) | st.none(), min_size=1, max_size=6))
def test_subset_sums_and_their_gradients_match_enumeration(values):
    scores = torch.tensor([NEVER if value is None else value for value in values], requires_grad=True)
    real = [at for at, value in enumerate(values) if value is not None]
    sums = log_subset_sums(scores, 4)
    assert (sums[len(real) + 1 :] == NEVER).all()
    for size in range(1, min(len(real), 4) + 1):
        listed = torch.stack([scores[list(subset)].sum() for subset in combinations(real, size)]).logsumexp(0)
        torch.testing.assert_close(sums[size], listed, atol=1e-4, rtol=1e-5)
        ours, theirs = (torch.autograd.grad(total, scores, retain_graph=True)[0] for total in (sums[size], listed))
        torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=0)


@pytest.mark.parametrize(
    "head, question, context",
    [
        (
            "operation",
            "What is the average ratio, in percent, not counting days?",
            "3, 5, 8 and 13. On 4 May or 9 May.",
        ),
        ("operation", "How many full months or years?", SIEGE),
        ("date", "When?", SIEGE),
        ("count", "How many?", "Ann and Bob"),
    ],
)
def test_likelihood_is_the_sum_over_all_candidates_with_that_answer(head, question, context, monkeypatch):
    monkeypatch.setattr("drop_multispan.model.heads.head.MAX_CANDIDATES", 10_000)
    monkeypatch.setattr(operand_items, "measures", lambda text: {numeral.anchor: "" for numeral in text.numerals})
    model = stirred(**EVERYTHING | {"heads": [head], "max_operands": 6, "max_count": 3})
    (pair,) = model.processor.pairs([question], [context])
    with torch.no_grad():
        output = model(**model.processor([question, "Longer?"], [context, "1 2 3 4 5 6 7 " * 3])).head_outputs[head]
    candidates = list(model.heads[head].decode({name: t[0].numpy() for name, t in output.items()}, pair))
    assert [c.log_prob for c in candidates] == sorted((c.log_prob for c in candidates), reverse=True)
    assert sum(math.exp(c.log_prob) for c in candidates) == pytest.approx(1, abs=1e-4)

    by_answer = {}
    for candidate in candidates:
        by_answer.setdefault(candidate.answers[0], []).append(candidate)
    # A mean of many operands is left out of the labels where one of fewer will do.
    simple = {a: found for a, found in by_answer.items() if sum(" + " in (c.expression or "") for c in found) < 2}
    batch = model.processor(question, [context] * len(simple), list(simple))
    expected = [math.log(sum(math.exp(c.log_prob) for c in found)) for found in simple.values()]
    assert model(**batch).log_likelihood.tolist() == pytest.approx(expected, abs=1e-3)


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


def test_an_operation_needs_its_words_in_the_question():
    assert "operation" in derived("What is the ratio?", "91 men and 7 boats", ["13"])
    assert "operation" not in derived("How many men drowned?", "91 men and 7 boats", ["13"])


def test_a_division_by_zero_gives_no_answer_and_no_error():
    results = tiny_model(heads=["operation"], operations=["ratio"]).predict("The ratio?", "5 to 0", top_k=5)
    assert [result["expression"] for result in results] == ["0 / 5"]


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
    assert not derived("How many died?", "23 men, 41 women and 58 boys", ["122"])
    assert not derived("How many in total?", "23% of men, 41 women and 58 boys", ["122"])
    assert not derived("How many in total?", "923 men, 41 women and 58 boys", ["824"])


def test_a_date_is_respelled_and_takes_its_year_from_elsewhere():
    context = "War came in 1702. The town fell on July 4th."
    assert set(derived("When?", context, ["4 July 1702"])) == {"date"}
    results = tiny_model(heads=["date"]).predict("When?", context, top_k=3)
    evidence = {result["answer"]: [item["text"] for item in result["evidence"]] for result in results}
    assert evidence == {"4 July 1702": ["July 4th", "1702"], "July 1702": ["July 4th", "1702"], "4 July": ["July 4th"]}


def test_only_an_empty_answer_teaches_the_model_to_decline():
    assert set(derived("Who?", "Ann won.", [])) == {"no_answer"}
    assert "no_answer" not in derived("Who?", "Ann won.", ["Bob"])


def test_handle_impossible_answer_decides_whether_the_model_may_decline():
    model = tiny_model(heads=["passage_span", "no_answer"])
    declined = model.predict("Who?", "Ann won the game.")
    assert [declined[key] for key in ("answer", "answers", "type", "start", "end")] == ["", [], "no_answer", 0, 0]
    assert model.predict("Who?", "Ann won the game.", handle_impossible_answer=False)["type"] == "passage_span"
    with pytest.raises(InputError, match="no_answer"):
        tiny_model().predict("Who?", "Ann won.", handle_impossible_answer=True)


def test_a_count_of_mentions_has_as_much_evidence_as_it_counts():
    model = stirred(heads=["count"], count_mentions=True, max_count=4)
    results = model.predict("How many?", "one two three four five six", top_k=5)
    assert sorted((int(r["answer"]), len(r["evidence"])) for r in results) == [(n, n) for n in range(5)]


def test_adding_heads_keeps_what_a_model_has_learned():
    model, examples = stirred(), generate(12, kinds=KINDS)
    texts = [e.question for e in examples], [e.context for e in examples]
    wider = model.with_options(heads=list(HEADS), max_count=20, hints=True)
    assert wider.config.heads == list(HEADS) and model.config.max_count == 9
    before, after = (m.predict(*texts, heads=model.config.heads) for m in (model, wider))
    assert [result["answers"] for result in after] == [result["answers"] for result in before]
    assert all(result["head_scores"]["operation"] < 0.1 for result in after)


@pytest.mark.parametrize("family", FAMILIES)
def test_batching_changes_nothing_with_every_option_on(family):
    model, examples = stirred(family, max_seq_length=96, **EVERYTHING), generate(6, seed=3, kinds=KINDS)[::2]
    texts = [e.question for e in examples] + ["Who?"], [e.context for e in examples] + ["Nobody."]
    together, alone = (model.predict(*texts, top_k=4, batch_size=size) for size in (4, 1))
    for ours, theirs in zip(together, alone, strict=True):
        assert [r["score"] for r in ours] == pytest.approx([r["score"] for r in theirs], rel=1e-3)


@given(AWKWARD_TEXT, AWKWARD_TEXT, st.sampled_from(["0", "1", "12", "May 1914"]))
def test_no_text_breaks_the_further_heads(question, context, answer):
    processor = tiny_processor("roberta", **EVERYTHING)
    batch = processor(f"{question} or average days over 3", f"{context} 4 May", answer)
    assert batch["features"]["hints"].shape == batch["features"]["passage_mask"].shape


NEW_KINDS = [kind for kind in KINDS if kind not in (*PAPER_KINDS, *REPORT_KINDS)]


@pytest.fixture(scope="module")
def learned():
    """Scores on the shortest generated questions of each kind, before and after training on them."""
    examples = [e for kind in NEW_KINDS for e in sorted(generate(30, kinds=[kind]), key=lambda e: len(e.context))[:3]]
    model = tiny_model(head_dropout=0, hidden_dropout=0, attention_dropout=0, **EXTENDED)
    pairs = model.processor.pairs([e.question for e in examples], [e.context for e in examples])
    rows = [model.processor.training_row(pair, e.answers[0]) for pair, e in zip(pairs, examples, strict=True)]

    def right():
        results = model.predict([e.question for e in examples], [e.context for e in examples])
        hits = [score_answer(r["answers"], e.answers)[0] for r, e in zip(results, examples, strict=True)]
        return {kind: sum(hits[3 * n : 3 * n + 3]) for n, kind in enumerate(NEW_KINDS)}

    before, optimizer, chance = right(), torch.optim.AdamW(model.parameters(), 5e-3), random.Random(0)
    for _ in range(220):
        model(**model.processor.collate(chance.sample(rows, 10))).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
    return before, right()


@pytest.mark.parametrize("kind", NEW_KINDS)
def test_each_new_kind_is_learned(kind, learned):
    before, after = learned
    assert after[kind] == 3
    assert before[kind] < 3 or kind == "no_answer"  # an untrained model declines everything


def test_the_further_heads_derive_98_percent_of_drop(public_data):
    examples, processor = read_examples(public_data("drop_dev.json")), tiny_processor(**EXTENDED)
    pairs = processor.pairs([e.question for e in examples], [e.context for e in examples])
    found = [processor.derivations(p, processor.gold(p, e.answers[0])) for p, e in zip(pairs, examples, strict=True)]
    assert sum(map(bool, found)) >= 0.98 * len(examples)
