"""`load` on a model that was tuned on SQuAD, and that this project never trained."""

import pytest
import torch
from pretrained import downloaded
from tiny import save_tiny_encoder
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from drop_multispan import InputError, load

CONTEXT = "The ferry to Skarvik leaves at dawn. Its captain, Ilse Brandt, has sailed the route since 1998."


@pytest.mark.parametrize("family", ["bert", "roberta", "distilbert"])
def test_it_declines_just_where_its_own_null_score_beats_its_best_span(family, tmp_path):
    folder = save_tiny_encoder(tmp_path, family, AutoModelForQuestionAnswering)
    inputs = AutoTokenizer.from_pretrained(folder)("Who?", CONTEXT, return_tensors="pt")
    in_passage = torch.tensor([part == 1 for part in inputs.sequence_ids()])
    if family != "bert":
        del inputs["token_type_ids"]
    stock = AutoModelForQuestionAnswering.from_pretrained(folder)(**inputs)
    margin = sum(logits[0, 0] - logits[0, in_passage].max() for logits in (stock.start_logits, stock.end_logits))
    declining = load(folder).predict("Who?", CONTEXT)["head_scores"]["no_answer"]
    assert declining == pytest.approx(margin.sigmoid().item(), abs=1e-3)


def test_a_bare_encoder_and_an_unknown_argument_are_refused(tmp_path):
    with pytest.raises(InputError, match="train it first"):
        load(save_tiny_encoder(tmp_path))
    with pytest.raises(InputError, match="does not take heads"):
        load(heads=["count"])


@pytest.mark.download
def test_a_squad_2_model_answers_and_declines():
    model = load(downloaded("deepset/tinyroberta-squad2"))
    answers = model.predict(["Who is the ferry's captain?", "What does a ticket cost?"], CONTEXT)
    assert [answer["answers"] for answer in answers] == [["Ilse Brandt"], []]
