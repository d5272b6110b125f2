from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pairs import tiny_pair

from drop_multispan.model.heads.multi_span import MultiSpanHead
from drop_multispan.model.tagging.tag_decoding import beam, greedy, viterbi


@st.composite
def scored_words(draw):
    """Scores for the tags O, B, I or O, I, and the passage's first word."""
    words, tags, seed = draw(st.integers(1, 6)), draw(st.sampled_from([3, 3, 2])), draw(st.integers(0, 10**6))
    return np.random.default_rng(seed).normal(size=(words, tags)), draw(st.integers(0, words))


def valid_best_first(scores, boundary):
    sequences = [list(tags) for tags in product(range(scores.shape[1]), repeat=len(scores))]
    valid = [s for s in sequences if all(t != 2 or (n not in (0, boundary) and s[n - 1]) for n, t in enumerate(s))]
    return sorted(valid, key=lambda tags: -scores[range(len(tags)), tags].sum())


@settings(max_examples=200)
@given(scored_words())
def test_viterbi_finds_the_best_valid_sequence(case):
    assert viterbi(*case) == valid_best_first(*case)[0]


@given(scored_words())
def test_a_wide_beam_lists_every_valid_sequence_and_a_narrow_one_some(case):
    valid = valid_best_first(*case)
    assert beam(*case, 1000) == valid
    assert len(narrow := beam(*case, 2)) == 2 and valid.index(narrow[0]) < valid.index(narrow[1])


@given(scored_words())
def test_greedy_changes_only_an_i_that_continues_nothing(case):
    tags = greedy(*case)
    assert tags in valid_best_first(*case)
    assert all(tag == best or (tag, best) == (1, 2) for tag, best in zip(tags, case[0].argmax(1), strict=True))


@pytest.mark.parametrize(
    "options, answer",
    [
        ({"tag_decoding": "viterbi"}, "x y"),
        ({"tag_decoding": "beam"}, "x y"),
        ({"tag_decoding": "beam", "beam_size": 1}, "y"),
        ({"tag_decoding": "greedy"}, "y"),
    ],
)
def test_the_config_chooses_the_decoder(options, answer):
    pair = tiny_pair("w", "x y", **options)
    scores = np.log([[0.98, 0.01, 0.01], [0.5, 0.4, 0.1], [0.02, 0.08, 0.9]])
    assert next(MultiSpanHead(pair.config, 2).decode({"tags": scores}, pair)).answers == [answer]
