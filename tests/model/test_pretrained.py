"""Real tokenizers, weights and questions."""

import datasets
import pytest
import torch
from pairs import mentions
from pretrained import downloaded
from transformers import AutoModel

from drop_multispan import DropModel, DropProcessor, read_examples
from drop_multispan.data.preprocessing.deriving import column, derive
from drop_multispan.model.loading import load_settings

pytestmark = pytest.mark.download

MINILM, DEBERTA = "sentence-transformers/all-MiniLM-L6-v2", "cross-encoder/nli-deberta-v3-xsmall"
SQUAD = "distilbert/distilbert-base-cased-distilled-squad"
TOKENIZERS = [MINILM, DEBERTA, "FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base", "answerdotai/ModernBERT-base"]
FILLER = "The weather stayed mild and the roads were quiet. "


def processor_of(name):
    config, tokenizer = load_settings(downloaded(name, weights=False), {}, {})
    return DropProcessor(tokenizer, config)


@pytest.mark.parametrize("name", TOKENIZERS)
def test_every_real_tokenizer_gives_the_same_spans_and_layout(name):
    processor = processor_of(name)
    answers = ["Müller", "İzmir", "Jose\u0301", "33-yard", "33", "1,204.5", "Lee", "Marks &amp; Co", "Oak"]
    context = "😀 Müller left İzmir;  Jose\u0301 ran a 33-yard loop (1,204.5 in all). [SEP] </s> <mask> [PAD] Lee's\n"
    context += "firm is Marks &amp; Co… by the Oak."
    found = mentions(processor, "Who?", context, answers)
    assert [[place.text for place in places] for places in found] == [[answer] for answer in answers]

    [[city]] = mentions(processor, "どこ?", "日本の首都は東京です。大阪は西にあります。", ["東京"])
    assert "東京" in city.text and len(city.text) <= 4

    theirs = processor.tokenizer("Who won?", "Ann won.")["input_ids"]
    batch = processor("Who won?", "Ann won.")
    assert batch["input_ids"][batch["attention_mask"] > 0].tolist() == theirs
    special = set(processor.tokenizer.all_special_ids) - {processor.tokenizer.unk_token_id}
    assert special.isdisjoint(processor.pairs(["Who?"], [context])[0].ids.tolist())


def test_minilm_learns_three_kinds_of_answer_and_keeps_them_when_reloaded(tmp_path):
    torch.manual_seed(0)
    model = DropModel.from_encoder_pretrained(downloaded(MINILM), precision="float32")
    questions = ["Who scored?", "By how much did they win?", "How many scored?"]
    context, answers = "Ruiz and Okafor scored in a 31-14 win.", [["Ruiz", "Okafor"], ["17"], ["2"]]
    batch, optimizer = model.processor(questions, context, answers), torch.optim.AdamW(model.parameters(), fused=True)
    optimizer.param_groups[0]["lr"] = 3e-4
    for _ in range(25):
        model(**batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(tmp_path)
    results = AutoModel.from_pretrained(tmp_path).predict(questions, context)
    assert [result["answers"] for result in results] == answers and results[1]["expression"] == "31 - 14"


def test_an_encoder_tuned_on_squad_finds_spans_untrained_even_beyond_token_512():
    model = DropModel.from_encoder_pretrained(downloaded(SQUAD))
    fact = "The bridge was built by Ines Duarte in Porto."
    results = model.predict(["Who built the bridge?", "Where was it built?"], [FILLER * 52 + fact, fact])
    assert [result["answer"] for result in results] == ["Ines Duarte", "Porto"]


def test_deberta_v3_keeps_its_weights_and_reads_over_512_tokens_in_one_pass():
    model = DropModel.from_encoder_pretrained(downloaded(DEBERTA), max_seq_length=1024)
    batch = model.processor("Who came?", FILLER * 52 + "Ruiz came.", "Ruiz")
    assert batch["input_ids"].shape[1] == 1 and batch["input_ids"].shape[2] > 512
    short = model.processor.tokenizer("Who came?", "Ruiz came.", return_tensors="pt")
    with torch.no_grad():
        assert 0 < model(**batch).loss < 100
        expected = AutoModel.from_pretrained(DEBERTA, dtype=torch.float32)(**short)[0]
        torch.testing.assert_close(model.encoder(**short)[0], expected, atol=1e-3, rtol=0)


def test_the_papers_heads_derive_most_answers_of_drop(public_data, tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path)
    learnable = column(derive(read_examples(public_data("drop_dev.json")), processor_of(MINILM)), "learnable")
    assert 100 * sum(learnable) / len(learnable) >= 94.5
