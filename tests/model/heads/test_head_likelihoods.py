"""The span, count and arithmetic heads, and the whole loss, against lists of every derivation."""

from itertools import islice, product

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny import tiny_model

STANDARD = [100, 1]


@pytest.fixture(scope="module")
def model():
    """Large weights in the heads, so that derivations differ in probability."""
    model = tiny_model(max_answer_length=3)
    with torch.no_grad():
        for weight in model.heads.parameters():
            weight.normal_(std=0.3)
    return model


def assert_same_with_gradient(result, terms, model):
    expected = torch.stack(terms).logsumexp(0)
    weights = model.encoder.get_input_embeddings().weight
    ours, theirs = (torch.autograd.grad(value, weights, retain_graph=True)[0] for value in (result, expected))
    torch.testing.assert_close(result, expected, atol=1e-4, rtol=1e-5)
    torch.testing.assert_close(ours, theirs, atol=1e-4 * max(float(theirs.abs().max()), 1), rtol=0)


def decoded(model, head, question, context, count):
    (pair,) = model.processor.pairs([question], [context])
    with torch.no_grad():
        # Beside a longer row, so that the output has padding.
        output = model(**model.processor([question, "w " * 9], [context, "7 " * 12])).head_outputs[head]
    row = {name: values[0] for name, values in output.items()}
    return row, list(islice(model.heads[head].decode({name: t.numpy() for name, t in row.items()}, pair), count))


def words(most):
    return st.lists(st.sampled_from("xy"), min_size=1, max_size=most)


def places(head, question, passage):
    return range(len(question)) if head == "question_span" else range(len(question), len(question + passage))


@pytest.mark.parametrize("head", ["passage_span", "question_span"])
@settings(max_examples=20)
@given(rows=st.lists(st.tuples(words(4), words(7), words(2)), min_size=1, max_size=3))
def test_a_span_head_sums_every_mention_in_its_own_text(model, head, rows):
    batch = model.processor(*([" ".join(text) for text in side] for side in zip(*rows, strict=True)))
    output = model(**batch).head_outputs[head]
    result = model.heads[head].log_likelihood(output, batch["labels"][head])
    for row, (question, passage, answer) in enumerate(rows):
        start, end, own = output["start"][row], output["end"][row], places(head, question, passage)
        assert [start[list(own)].exp().sum().item(), end[list(own)].exp().sum().item()] == pytest.approx([1, 1], 1e-5)
        terms = [start[a] + end[b] for a, b in product(own, own) if (question + passage)[a : b + 1] == answer]
        assert batch["labels"]["derivable"][row, model.config.heads.index(head)] == bool(terms)
        if terms:
            assert_same_with_gradient(result[row], terms, model)


@pytest.mark.parametrize("head", ["passage_span", "question_span"])
@settings(max_examples=20)
@given(question=words(5), passage=words(7))
def test_a_span_head_lists_every_span_up_to_the_longest_allowed_best_first(model, head, question, passage):
    output, candidates = decoded(model, head, " ".join(question), " ".join(passage), 100)
    own = places(head, question, passage)
    spans = [(float(output["start"][a] + output["end"][b]), a, b) for a, b in product(own, own) if 0 <= b - a < 3]
    spans.sort(reverse=True)
    assert [item.log_prob for item in candidates] == pytest.approx([score for score, _, _ in spans])
    assert [item.answers for item in candidates] == [[" ".join((question + passage)[a : b + 1])] for _, a, b in spans]


def test_the_count_head_derives_whole_numbers_up_to_its_largest(model):
    answers = ["0", "9", "3.0", "10", "2.5", "-1", "3 men", ["1", "2"]]
    batch = model.processor("How many?", ["Some men."] * len(answers), answers)
    assert batch["labels"]["derivable"][:, 2].tolist() == [1, 1, 1, 0, 0, 0, 0, 0]
    output = model(**batch).head_outputs["count"]
    result = model.heads["count"].log_likelihood(output, batch["labels"]["count"])
    for row, count in enumerate([0, 9, 3]):
        assert_same_with_gradient(result[row], [output["counts"][row, count]], model)


def test_the_count_head_lists_every_count_best_first(model):
    output, candidates = decoded(model, "count", "How many?", "Some men.", 100)
    assert [int(item.answers[0]) for item in candidates] == output["counts"].argsort(descending=True).tolist()
    assert output["counts"].exp().sum() == pytest.approx(1)


def sign_log_probs(model, call):
    """What the sign layer gives for each number, over the signs 0, + and -, beside the call's own result."""
    seen = []
    with model.heads["arithmetic"].signs.register_forward_hook(lambda _, __, scores: seen.append(scores)):
        result = call()
    return seen[0].log_softmax(-1), result


def assignments(values):
    """Each choice of signs, with its total, and whether it uses a number of the text."""
    for signs in product((0, 1, -1), repeat=len(values)):
        yield signs, sum(sign * value for sign, value in zip(signs, values, strict=True)), any(signs[len(STANDARD) :])


NUMBERS = st.lists(st.integers(0, 5), max_size=3)


def passage_of(numbers):
    return " ".join(["We saw", *(f"{number} men," for number in numbers)])


@settings(max_examples=30)
@given(rows=st.lists(st.tuples(NUMBERS, st.sampled_from([*range(-2, 8), 97, 101])), min_size=1, max_size=3))
def test_the_arithmetic_head_sums_every_short_choice_of_signs_that_gives_the_answer(model, rows):
    batch = model.processor("How many?", [passage_of(numbers) for numbers, _ in rows], [str(n) for _, n in rows])
    scores, output = sign_log_probs(model, lambda: model(**batch).head_outputs["arithmetic"])
    result = model.heads["arithmetic"].log_likelihood(output, batch["labels"]["arithmetic"])
    for row, (numbers, target) in enumerate(rows):
        terms = [
            scores[row, range(len(signs)), signs].sum()
            for signs, total, from_text in assignments(STANDARD + numbers)
            if total == target and from_text and sum(map(abs, signs)) <= 2
        ]
        assert batch["labels"]["derivable"][row, 3] == bool(terms)
        if terms:
            assert_same_with_gradient(result[row], terms, model)


@settings(max_examples=30)
@given(numbers=NUMBERS)
def test_the_arithmetic_head_answers_with_the_best_choice_of_signs(model, numbers):
    scores, (_, found) = sign_log_probs(model, lambda: decoded(model, "arithmetic", "Sum?", passage_of(numbers), 9))
    score, total, from_text = max(
        (scores[0, range(len(signs)), signs].sum().item(), *rest) for signs, *rest in assignments(STANDARD + numbers)
    )
    assert (found[0] is not None) == from_text
    if from_text:
        assert (found[0].answers, found[0].log_prob) == ([str(total)], pytest.approx(score, abs=1e-4))
    listed = [item for item in found if item]
    assert [item.log_prob for item in listed] == sorted((item.log_prob for item in listed), reverse=True)
    for item in listed:
        assert sum(map(int, item.expression.replace("+ ", "").replace("- ", "-").split())) == int(item.answers[0])


def test_the_loss_is_marginal_over_heads_and_a_mean_over_derivable_questions(model):
    batch = model.processor("Was it 3?", ["Ann won 5 to 2, by 3."] * 4, ["3", "Ann", ["Ann", "won"], "Bob"])
    output, labels = model(**batch), batch["labels"]
    assert labels["derivable"].tolist() == [[1, 1, 1, 1, 1], [1, 0, 0, 0, 1], [0, 0, 0, 0, 1], [0, 0, 0, 0, 0]]
    by_head = [head.log_likelihood(output.head_outputs[name], labels[name]) for name, head in model.heads.items()]
    for row in range(3):
        terms = [output.logits[row, n] + by_head[n][row] for n in range(5) if labels["derivable"][row, n]]
        assert_same_with_gradient(output.log_likelihood[row], terms, model)
    assert output.log_likelihood[3] == 0
    torch.testing.assert_close(output.loss, -output.log_likelihood[:3].mean())


def test_a_batch_with_no_derivation_gives_every_weight_a_zero_gradient():
    model = tiny_model()
    model(**model.processor("Who?", "Ann won.", "Bob")).loss.backward()
    assert all(weight.grad is not None and not weight.grad.any() for weight in model.parameters())
