"""The tagger's losses against a list of every tag sequence. Each letter of a text is a word and a token."""

import math
from itertools import product

import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pairs import tiny_processor
from tiny import tiny_model

from drop_multispan.model.heads.multi_span import MultiSpanHead
from drop_multispan.model.tagging.tag_decoding import beam


def marked(tags, boundary, scheme):
    """The spans of a string of tags, or None if an I continues nothing."""
    spans = []
    for index, tag in enumerate(tags):
        continues = index not in (0, boundary) and tags[index - 1] != "O"
        if tag == "I" and continues:
            spans[-1][1] += 1
        elif tag == "I" and scheme == "BIO":
            return None
        elif tag != "O":
            spans.append([index, index + 1])
    return spans


def tag_names(scheme):
    return "OBI" if scheme == "BIO" else "OI"


def correct_sequences(question, passage, answer, scheme="BIO"):
    text = question + passage
    return [
        "".join(tags)
        for tags in product(tag_names(scheme), repeat=len(text))
        if {text[a:b] for a, b in marked(tags, len(question), scheme) or ()} == set(answer)
    ]


def log_probs(tags, sequences, scheme="BIO"):
    chosen = torch.tensor([[tag_names(scheme).index(tag) for tag in sequence] for sequence in sequences])
    return tags[torch.arange(chosen.shape[1]), chosen].sum(1)


def run(cases, seed=0, scale=1.0, **options):
    """Random logits, their padded log-probabilities, the head's likelihoods, and which rows it can derive."""
    processor = tiny_processor(heads=["multi_span"], **options)
    questions, passages, answers = zip(*cases, strict=True)
    spaced = [[" ".join(string) for string in strings] for strings in (questions, passages, *answers)]
    labels = processor(spaced[0], spaced[1], spaced[2:])["labels"]
    words = torch.tensor([len(question + passage) for question, passage, _ in cases])
    shape = len(cases), int(words.max()), len(processor.config.tag_scheme)
    logits = (scale * torch.randn(shape, generator=torch.Generator().manual_seed(seed))).requires_grad_()
    real = (torch.arange(shape[1]) < words[:, None])[..., None]
    output = {"tags": logits.log_softmax(-1) * real, "words": words, "boundary": torch.tensor([*map(len, questions)])}
    result = MultiSpanHead(processor.config, 2).log_likelihood(output, labels["multi_span"])
    return logits, logits.double().log_softmax(-1), result, labels["derivable"][:, 0].bool().tolist()


def assert_same_with_gradient(result, expected, logits, scale=1.0):
    assert result.item() == pytest.approx(expected.item(), abs=1e-4 * scale)
    ours, theirs = (torch.autograd.grad(value, logits, retain_graph=True)[0] for value in (result, expected))
    torch.testing.assert_close(ours, theirs, atol=1e-4 * scale, rtol=0)


@st.composite
def cases(draw):
    """Few letters, so that mentions repeat and overlap."""
    question, passage = draw(st.text("xyz", min_size=1, max_size=2)), draw(st.text("xyz", min_size=1, max_size=5))
    parts = sorted({text[a : a + n] for text in (question, passage) for a in range(len(text)) for n in (1, 2, 3)})
    return question, passage, draw(st.lists(st.sampled_from(parts), min_size=1, max_size=3))


BATCHES = st.lists(cases(), min_size=1, max_size=3)
SEEDS = st.integers(0, 1000)
SEVERAL_GROUPS = [("x", "xyyzwwv", ["x", "xy", "zw", "w", "v"]), ("x", "y", ["y"]), ("z", "xxxyy", ["xx", "y"])]


def test_the_papers_example_has_three_sequences():
    assert sorted(correct_sequences("x", "yzz", ["y", "z"])) == ["OBBB", "OBBO", "OBOB"]
    _, _, result, _ = run([("x", "yzz", ["y", "z"])], scale=0)
    assert result.exp().item() == pytest.approx(3 / 3**4)


@pytest.mark.parametrize("scheme", ["BIO", "IO"])
@pytest.mark.parametrize("loss, combine", [("marginal", torch.logsumexp), ("best", torch.amax)])
@settings(max_examples=40)
@given(batch=BATCHES, seed=SEEDS, scale=st.sampled_from([1.0, 5.0, 100.0]))
@example(batch=SEVERAL_GROUPS, seed=0, scale=1.0)
@example(batch=SEVERAL_GROUPS, seed=1, scale=100.0)
def test_likelihood_and_gradient_equal_enumeration(scheme, loss, combine, batch, seed, scale):
    logits, tags, result, derivable = run(batch, seed, scale, tag_scheme=scheme, tag_loss=loss)
    assert torch.autograd.grad(result.sum(), logits, retain_graph=True)[0].isfinite().all()
    for row, case in enumerate(batch):
        sequences = correct_sequences(*case, scheme)
        assert derivable[row] == bool(sequences)
        if sequences:
            assert_same_with_gradient(result[row], combine(log_probs(tags[row], sequences, scheme), 0), logits, scale)


@pytest.mark.parametrize("scheme", ["BIO", "IO"])
@given(batch=BATCHES, seed=SEEDS)
@example(batch=[("w", "xyzxy", ["xy", "yz"]), ("x", "xy", ["x", "y"])], seed=0)
def test_the_all_loss_takes_a_correct_sequence_to_which_no_mention_can_be_added(scheme, batch, seed):
    _, tags, result, derivable = run(batch, seed, tag_scheme=scheme, tag_loss="all")
    for row, case in enumerate(batch):
        sequences = correct_sequences(*case, scheme)
        assert derivable[row] == bool(sequences)
        spans = [{*map(tuple, marked(sequence, len(case[0]), scheme))} for sequence in sequences]
        fullest = [one for one, own in zip(sequences, spans, strict=True) if not any(own < other for other in spans)]
        assert not fullest or (log_probs(tags[row], fullest, scheme) - result[row]).abs().min() < 1e-4


@pytest.mark.parametrize("scheme", ["BIO", "IO"])
@pytest.mark.parametrize("size", [1, 6, 1000])
@settings(max_examples=10)
@given(seed=SEEDS)
def test_the_beam_loss_sums_the_correct_top_sequences_or_marks_all(scheme, size, seed):
    batch = [("x", "ywx", ["x"]), ("w", "xwywx", ["y"]), ("xy", "wxy", ["xy"])]
    options = {"tag_scheme": scheme, "tag_loss": "beam", "beam_size": size, "max_tag_sequences": 2}
    logits, tags, result, _ = run(batch, seed, **options)
    for row, (question, passage, answer) in enumerate(batch):
        sequences = correct_sequences(question, passage, answer, scheme)
        if len(sequences) > 2:
            top = beam(tags[row, : len(question + passage)].detach().numpy(), len(question), size)
            found = {"".join(tag_names(scheme)[tag] for tag in sequence) for sequence in top}
            sequences = sorted(found & set(sequences)) or [min(sequences, key=lambda tags: tags.count("O"))]
        assert_same_with_gradient(result[row], log_probs(tags[row], sequences, scheme).logsumexp(0), logits)


def test_sixty_mentions_with_tiny_odds_do_not_underflow():
    processor = tiny_processor(heads=["multi_span"])
    labels = processor("w", "x y " * 60, ["x"])["labels"]["multi_span"]
    tags = torch.tensor([0.0, -200, -200]).expand(1, 121, 3)
    result = MultiSpanHead(processor.config, 2).log_likelihood({"tags": tags}, labels)
    assert result.item() == pytest.approx(math.log(60) - 200)


@pytest.mark.parametrize("loss", ["marginal", "beam", "all", "best"])
def test_many_mentions_and_many_answers_give_a_finite_loss_and_gradient(loss):
    model, names = tiny_model(tag_loss=loss), [f"n{number}" for number in range(30)]
    batch = model.processor("Who?", ["Ann ran. " * 60, " and ".join(names * 2)], [["Ann", "ran"], names])
    output = model(**batch)
    output.loss.backward()
    assert (output.log_likelihood < 0).all() and output.log_likelihood.min() > -1e4
    assert all(weight.grad.isfinite().all() for weight in model.parameters())


def test_a_group_beyond_eight_answers_keeps_the_longest_mentions_and_is_counted():
    processor, letters = tiny_processor(heads=["multi_span"]), list("abcdefgh")
    (pair,) = processor.pairs(["w"], [" ".join(letters * 2)])
    labels = processor.labelled_row(pair, [" ".join(letters[:7]), *letters[:7]])["labels"]["multi_span"]
    assert not pair.caps and len(labels["group_width"]) == 8
    labels = processor.labelled_row(pair, [" ".join(letters), *letters])["labels"]["multi_span"]
    assert pair.caps == {"overlapping_mentions"}
    assert (labels["starts"][0], labels["ends"][0], labels["group_starts"]) == (1, 8, [])
