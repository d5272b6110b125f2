import numpy as np
import pytest
from pairs import tiny_processor
from tiny import tiny_model

from drop_multispan.model.english.cues import size_asked
from drop_multispan.model.tagging.list_decoding import likely_list
from drop_multispan.model.tagging.tag_decoding import tagged_spans, viterbi


def decoded(chances, words, size=None, boundary=0):
    """`chances` holds P(B) and P(I) for each word."""
    scores = np.log([[1 - begin - inside, begin + 1e-9, inside + 1e-9] for begin, inside in chances])
    tags = likely_list(scores, boundary, lambda span: words[span[0] : span[1] + 1], size)
    return [words[a : b + 1] for a, b in tagged_spans(tags, boundary)], viterbi(scores, boundary)


def test_an_unsure_tagger_still_gives_two_whole_items():
    assert decoded([(0.4, 0), (0, 0.35), (0.01, 0.01), (0.3, 0), (0.05, 0)], "abcde") == (["ab", "d"], [0] * 5)


def test_further_items_are_kept_if_they_are_likely_or_asked_for():
    chances = [(0.95, 0), (0.9, 0), (0.8, 0), (0.3, 0)]
    assert [decoded(chances, "abcd", size)[0] for size in (None, 2, 4)] == [list("abc"), list("ab"), list("abcd")]


def test_an_answer_gathers_its_mentions():
    assert decoded([(0.9, 0), (0.3, 0), (0.4, 0), (0.3, 0)], "abcb", size=2)[0] == ["a", "b"]


def test_no_item_runs_from_the_question_into_the_passage():
    assert decoded([(0.9, 0), (0, 0.9), (0.8, 0)], "abc", boundary=1)[0] == ["a", "c"]


@pytest.mark.parametrize(
    "question, size",
    [("Which three teams won?", 3), ("What were the top 2 kicks?", 2), ("Who kicked 3 goals?", None), ("Who?", None)],
)
def test_the_size_of_a_list_is_read_from_the_question(question, size):
    assert size_asked(question) == size


def test_a_list_tagger_learns_from_lists_alone_and_gives_one():
    processor = tiny_processor(heads=["multi_span"], tag_lists_only=True)
    labels = processor("Who?", ["Ann and Bob"] * 2, [["Ann"], ["Ann", "Bob"]])["labels"]
    assert labels["derivable"].tolist() == [[0], [1]]
    result = tiny_model(heads=["multi_span"], tag_decoding="list").predict(
        "Which two won?", "the game, a team, the war"
    )
    assert len(result["answers"]) == 2
