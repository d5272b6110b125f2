"""In answering, a head runs only for the questions that turn to it, and gives them what it would in a whole batch."""

from collections import Counter

import numpy as np
import pytest
import torch
from tiny import EVERYTHING, sharpened, tiny_model

from drop_multispan import generate
from drop_multispan.model.heads.on_demand import OutputsOnDemand

EXAMPLES = generate(6, seed=2)
TEXTS = [example.question for example in EXAMPLES], [example.context for example in EXAMPLES]


@pytest.fixture
def model():
    return sharpened(tiny_model(**EVERYTHING | {"null_score": True}))


def rows_run_by_head(model):
    counts = {name: [] for name in model.heads}
    for name, head in model.heads.items():
        head.register_forward_pre_hook(lambda head, inputs, name=name: counts[name].append(len(inputs[0].tokens)))
    return counts


def test_deferred_heads_give_the_outputs_and_logits_of_a_plain_pass(model):
    batch = model.processor(*TEXTS)
    with torch.no_grad():
        plain, deferred = model(**batch), model(**batch, defer_heads=True)
    assert torch.equal(deferred.logits, plain.logits)

    counts, likeliest = rows_run_by_head(model), ["count", "operation", "count", "multi_span", "date", "operation"]
    outputs = OutputsOnDemand(model.heads, deferred.encoded, batch["features"], likeliest, deferred.head_outputs)
    for head, output in plain.head_outputs.items():
        for row in range(len(EXAMPLES)):
            for name, values in output.items():
                np.testing.assert_allclose(outputs.arrays(head, row)[name], values[row], rtol=1e-4, atol=1e-4)
    assert (counts["count"], counts["arithmetic"], counts["no_answer"]) == ([2, 4], [6], [])


def test_only_the_heads_that_answer_or_make_a_claim_run(model):
    counts = rows_run_by_head(model)
    answers = model.predict(*TEXTS, heads=["count", "passage_span", "question_span"], answer_selection="head")
    expected = Counter(answer["type"] for answer in answers) + Counter(no_answer=len(EXAMPLES), query=len(EXAMPLES))
    assert {head: sum(rows) for head, rows in counts.items() if rows} == expected
