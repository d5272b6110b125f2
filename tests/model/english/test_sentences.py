import pytest
from hypothesis import given
from pairs import AWKWARD_TEXT

from drop_multispan.model.english.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Orr met J. Pym.", "Did it rain?", "12.5% said so!"],
        ['He said "Go."', "(They went.)", "It cost approx. ten marks."],
        ["See example.Com for more.", "No full stop"],
        [],
    ],
)
@pytest.mark.parametrize("space", [" ", "\n\n", "\u00a0"])
def test_sentences_are_split(sentences, space):
    text = space + space.join(sentences) + space
    assert [text[start:end] for start, end in split_sentences(text)] == sentences


def test_a_script_without_spaces_is_split():
    assert split_sentences("東京。大阪。") == [(0, 3), (3, 6)]


@given(AWKWARD_TEXT)
def test_only_white_space_is_left_out(text):
    kept = "".join(text[start:end] for start, end in split_sentences(text))
    assert "".join(kept.split()) == "".join(text.split())
