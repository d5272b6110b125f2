from itertools import pairwise

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from pairs import TOKENIZER_FAMILIES, tiny_processor
from tiny import tiny_model

from drop_multispan import InputError
from drop_multispan.model.network.encoder import encode
from drop_multispan.model.text.gold import Label
from drop_multispan.model.text.windows import place_windows

FILLER = "the team won the game. "


@settings(max_examples=300)
@given(length=st.integers(1, 120), step=st.integers(1, 20), overlap=st.integers(0, 20))
def test_each_token_belongs_to_the_window_that_gives_it_most_context(length, step, overlap):
    windows = place_windows(length, step + overlap, overlap)
    assert [token for window in windows for token in range(window.own_start, window.own_stop)] == list(range(length))
    assert all(0 <= window.start < window.stop <= min(window.start + step + overlap, length) for window in windows)
    assert all(earlier.stop - later.start == overlap for earlier, later in pairwise(windows))
    assert len(windows) == 1 or (len(windows) - 1) * step + overlap < length
    for own in windows:
        for token in range(own.own_start, own.own_stop):
            context = [min(token - window.start, window.stop - 1 - token) for window in (own, *windows)]
            assert context[0] == max(context)


@pytest.mark.parametrize("family", TOKENIZER_FAMILIES)
def test_tokens_take_their_own_windows_vectors_and_the_question_the_mean(family):
    model = tiny_model(family, max_seq_length=32, doc_stride=8)
    texts = ["Who won the game?", "Who?", "How many?"], [FILLER * 2, FILLER * 12, FILLER * 6]
    batch = model.processor(*texts)
    features = batch.pop("features")
    with torch.no_grad():
        tokens, _ = encode(model.encoder, batch, features["places"], features["question_mask"])
    for row, pair in enumerate(model.processor.pairs(*texts)):
        asked, questions, passage = len(pair.question), [], []
        for start, stop, own_start, own_stop, _ in place_windows(len(pair.passage), 32 - 3 - asked, 8):
            inputs = {"input_ids": torch.tensor([[2, *pair.question.ids, 3, *pair.passage.ids[start:stop], 3]]).long()}
            if family == "bert":
                inputs["token_type_ids"] = (torch.arange(inputs["input_ids"].shape[1]) >= asked + 2).long()[None]
            hidden = model.encoder(**inputs)[0][0]
            questions.append(hidden[1 : asked + 1])
            passage.append(hidden[asked + 2 :][own_start - start : own_stop - start])
        expected = torch.cat([torch.stack(questions).mean(0), *passage])
        torch.testing.assert_close(tokens[row, : len(pair)], expected, atol=1e-4, rtol=0)
    assert batch["input_ids"].shape[1] > 2


def test_truncation_reads_one_window_and_loses_what_follows():
    arguments = "Who?", FILLER * 10 + "Zed left.", "Zed"
    cut = tiny_processor(max_seq_length=32, long_passages="truncate")(*arguments)
    assert cut["input_ids"].shape == (1, 1, 32) and not cut["labels"]["derivable"].any()
    assert tiny_processor(max_seq_length=32)(*arguments)["labels"]["derivable"].any()


@pytest.mark.parametrize("family", TOKENIZER_FAMILIES)
@pytest.mark.parametrize(
    "answer, starts, head",
    [(["Zed Quill"], False, 0), (["Zed Quill"], True, 0), (["Yan", "Zed Quill"], False, 4), (["463"], False, 3)],
)
def test_a_training_excerpt_keeps_the_evidence(family, answer, starts, head):
    processor = tiny_processor(family, max_seq_length=48, max_train_windows=2)
    context = f"{FILLER * 50}Yan had 700. {FILLER * 50}Zed Quill had 237. {FILLER * 50}"
    (pair,) = processor.pairs(["Who?"], [context])
    row = processor.training_row(pair, Label(answer, [context.index(answer[0])] if starts else ()))
    assert processor.collate([row])["input_ids"].shape[1] == 2 and pair.caps == {"max_train_windows"}
    assert row["labels"]["derivable"][head]
    if head == 0:
        (first,), (last,) = row["labels"]["passage_span"].values()
        tokens = processor.tokenizer.convert_ids_to_tokens(row["input_ids"][first : last + 1].tolist())
        assert "".join(filter(str.isascii, "".join(tokens))).replace("#", "").lower() == "zedquill"


@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta"])
def test_absolute_positions_refuse_a_longer_window_and_take_a_full_one(family):
    with pytest.raises(InputError, match=r"positions for 512 tokens.*windows"):
        tiny_model(family, max_seq_length=513)
    assert tiny_model(family, long_passages="truncate").predict("Who?", FILLER * 100)["answers"]


@pytest.mark.parametrize("family", ["deberta", "deberta-v2", "deberta-v3", "modernbert"])
def test_relative_positions_read_more_than_512_tokens_in_one_pass(family):
    model = tiny_model(family, max_seq_length=1024)
    batch = model.processor("Who?", FILLER * 90, "team")
    assert batch["input_ids"].shape[1] == 1 and batch["input_ids"].shape[2] > 512
    assert model(**batch).loss.isfinite()


@pytest.mark.parametrize("stride", [32, 33])
def test_a_stride_no_smaller_than_the_window_is_refused(stride):
    with pytest.raises(InputError, match=r"doc_stride.*smaller than max_seq_length"):
        tiny_processor(max_seq_length=32, doc_stride=stride)


def test_a_question_that_fills_the_window_is_shortened_with_a_warning():
    with pytest.warns(UserWarning, match="question was shortened"):
        batch = tiny_processor(max_seq_length=32)("who won " * 30, FILLER * 10 + "Zed", "Zed")
    assert batch["input_ids"].shape[2] <= 32 and batch["features"]["question_mask"].sum() < 20
