"""What must hold with every head and option on."""

import random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pairs import AWKWARD_TEXT, tiny_processor
from reports import EXTENDED, REPORTS, STATEMENT, stirred
from tiny import FAMILIES, tiny_model
from torch.overrides import TorchFunctionMode

from drop_multispan import generate, read_examples
from drop_multispan.generator import KINDS, PAPER_KINDS, REPORT_KINDS
from drop_multispan.metric import score_answer
from drop_multispan.model.heads.head_table import HEADS

EVERYTHING = REPORTS | {"heads": list(HEADS), "null_score": True}


def test_no_head_computes_in_float64_which_apples_gpus_lack():
    class Watching(TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            result = function(*args, **(kwargs or {}))
            assert getattr(result, "dtype", None) != torch.float64, function
            return result

    model = tiny_model(**EVERYTHING | {"whole_lists": True, "count_items": True})
    asked = ["Who won?", "What was the total revenue?"], ["Ann and Bo won 2 games.", ""], [["Ann", "Bo"], "3500"]
    with Watching():
        model(**model.processor(*asked, table=[None, STATEMENT])).loss.backward()


def test_adding_heads_keeps_what_a_model_has_learned():
    model, examples = stirred(), generate(12, kinds=KINDS)
    texts = [e.question for e in examples], [e.context or "None." for e in examples]
    wider = model.with_options(heads=list(HEADS), max_count=20, hints=True)
    assert wider.config.heads == list(HEADS) and model.config.max_count == 9
    before, after = (m.predict(*texts, heads=model.config.heads) for m in (model, wider))
    assert [result["answers"] for result in after] == [result["answers"] for result in before]
    assert all(result["head_scores"]["operation"] < 0.1 for result in after)


@pytest.mark.parametrize("family", FAMILIES)
def test_batching_changes_nothing_with_tables_and_without(family):
    model = stirred(family, max_seq_length=160, **EVERYTHING | {"answer_selection": "derivation"})
    examples = generate(3, seed=3)[:2] + generate(9, kinds=["change", "yes_no"], domains={"finance": 1})[::4]
    questions = [e.question for e in examples] + ["Who?", "What was the total revenue?"]
    contexts = [e.context for e in examples] + ["Nobody.", ""]
    tables = [e.table or None for e in examples] + [None, STATEMENT]
    for heads in (None, ["operation"]):
        together, alone = (
            model.predict(questions, contexts, table=tables, top_k=3, heads=heads, batch_size=size) for size in (7, 1)
        )
        for ours, theirs in zip(together, alone, strict=True):
            assert [r["score"] for r in ours] == pytest.approx([r["score"] for r in theirs], rel=1e-3)
            assert (ours[0]["answers"], ours[0]["scale"]) == (theirs[0]["answers"], theirs[0]["scale"])


def test_every_weight_has_a_finite_gradient_also_with_no_table_and_no_number():
    model = tiny_model(**EVERYTHING)
    model(**model.processor("Who won?", "Ann won.", "Ann")).loss.backward()
    assert [name for name, w in model.named_parameters() if w.grad is None or not w.grad.isfinite().all()] == []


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
    model = tiny_model(head_dropout=0, hidden_dropout=0, attention_dropout=0, **EXTENDED | {"heads": list(HEADS)})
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
def test_a_model_can_fit_a_few_questions_of_each_further_kind(kind, learned):
    before, after = learned
    assert after[kind] == 3
    assert before[kind] < 3 or kind == "no_answer"  # an untrained model declines everything


@pytest.mark.parametrize("name, share", [("drop_dev.json", 0.985), ("tatqa_dev.json.gz", 0.97)])
def test_the_recipe_reports_derives_nearly_every_answer(public_data, name, share):
    examples, processor = read_examples(public_data(name)), tiny_processor(**REPORTS)
    pairs = processor.pairs([e.question for e in examples], [e.passage for e in examples])
    found = [processor.derivations(p, processor.gold(p, e.label)) for p, e in zip(pairs, examples, strict=True)]
    assert sum(map(bool, found)) >= share * len(examples)
