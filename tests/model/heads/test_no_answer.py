"""Declining to answer."""

import math

import pytest
import torch
from reports import derived, stirred
from tiny import tiny_model

from drop_multispan import InputError
from drop_multispan.model.heads.head_table import HEADS
from drop_multispan.model.heads.no_answer import MAX_CLAIM


def test_only_an_empty_answer_teaches_the_model_to_decline():
    assert set(derived("Who?", "Ann won.", [], heads=list(HEADS))) == {"no_answer"}
    assert "no_answer" not in derived("Who?", "Ann won.", ["Bob"], heads=list(HEADS))


def test_handle_impossible_answer_decides_whether_the_model_may_decline():
    model = tiny_model(heads=["passage_span", "no_answer"])
    declined = model.predict("Who?", "Ann won the game.")
    assert [declined[key] for key in ("answer", "answers", "type", "start", "end")] == ["", [], "no_answer", 0, 0]
    assert model.predict("Who?", "Ann won the game.", handle_impossible_answer=False)["type"] == "passage_span"
    with pytest.raises(InputError, match="no_answer"):
        tiny_model().predict("Who?", "Ann won.", handle_impossible_answer=True)


def test_the_claim_is_the_lowest_null_score_less_the_best_start_and_end():
    model = stirred(heads=["passage_span", "no_answer"], null_score=True, max_seq_length=32, doc_stride=8)
    head, seen = model.heads["no_answer"], []
    head.register_forward_pre_hook(lambda _, arguments: seen.append(arguments[0]))
    contexts = ["Ann won.", "The team won the game. " * 12]
    batch = model.processor("Who won?", contexts)
    with torch.no_grad():
        claims = model(**batch).head_outputs["no_answer"]["claim"]
        for row, windows in enumerate(batch["attention_mask"].any(-1).sum(1).tolist()):
            null = min(head.ends(opening).sum() for opening in seen[0].openings[row, :windows])
            ends = head.ends(seen[0].tokens[row, seen[0].passage_mask[row]]).tolist()
            best = max(start + end for start, _ in ends for _, end in ends)
            assert claims[row].item() == pytest.approx(MAX_CLAIM * math.tanh((null - best) / MAX_CLAIM), abs=1e-5)
            alone = model(**model.processor("Who won?", contexts[row])).head_outputs["no_answer"]["claim"]
            assert alone.item() == pytest.approx(claims[row].item(), abs=1e-4)
    assert windows > 2


def test_the_claim_moves_the_odds_of_declining_and_so_its_likelihood():
    model = stirred(heads=["passage_span", "no_answer"], null_score=True)
    batch = model.processor(["Who won?"], "Ann won.", [[]])
    claimed, plain = model(**batch), model.with_options(null_score=False)(**batch)
    shift = (claimed.logits - plain.logits)[0].diff().item()
    assert shift == pytest.approx(claimed.head_outputs["no_answer"]["claim"].item(), abs=1e-5) != 0
    assert claimed.log_likelihood.item() == pytest.approx(claimed.logits[0, 1].item())
