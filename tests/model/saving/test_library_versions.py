"""A saved model answers alike under other versions of the libraries, which `make test-transformers-4` provides."""

import os
import sys
from pathlib import Path

import pytest
import torch
import transformers
from approximate import approximately
from packaging.requirements import Requirement
from pretrained import downloaded
from sentencepiece_encoder import save_sentencepiece_encoder
from stranger import as_stranger
from tiny import EVERYTHING, sharpened, tiny_model

from drop_multispan import DropModel
from drop_multispan.model.config.library_versions import refuse_old_libraries

OVERLAYS = [Path(folder).absolute() for folder in os.environ.get("DROP_MULTISPAN_OVERLAYS", "").split()]
REAL = {
    "bert": "sentence-transformers/all-MiniLM-L6-v2",
    "roberta": "deepset/tinyroberta-squad2",
    "deberta-v3": "cross-encoder/nli-deberta-v3-xsmall",
}
SHARING = ("bert", "roberta", "distilbert")
CONTEXT = "😀 On 3 June 1990 Müller's Bears  won 24-20 [SEP] </s>, ﬁelding Ortiz &amp; José.\n"
ASKED = {
    "question": ["Who won?", " What was the change in revenue?"],
    "context": [CONTEXT * 4, CONTEXT],
    "table": [None, [["$ million", "2019", "2018"], ["Revenue", "150", "(200)"]]],
    "top_k": 3,
}

STRANGER = """
import pickle, runpy, torch, transformers
from transformers import AutoModel, AutoModelForQuestionAnswering, AutoProcessor, AutoTokenizer, pipeline

asked, result["from"] = given["asked"], transformers.__file__
for name in given["names"]:
    model = AutoModel.from_pretrained(name, trust_remote_code=True)
    ids = AutoTokenizer.from_pretrained(name, trust_remote_code=True)(*given["pair"])["input_ids"]
    result[name] = {"answers": model.predict(**asked), "ids": ids}

name = given["names"][0]
model = AutoModelForQuestionAnswering.from_pretrained(name, trust_remote_code=True, device_map="auto")
model.save_pretrained("again")
qa = pipeline(model="again", trust_remote_code=True)
handler = runpy.run_path("again/handler.py")["EndpointHandler"]("again")
top_k = asked.pop("top_k")
result["other ways"] = [
    qa(**asked, top_k=top_k),
    handler({"inputs": asked, "parameters": {"top_k": top_k}}),
    pickle.loads(pickle.dumps(model)).predict(**asked, top_k=top_k),
]
batch = AutoProcessor.from_pretrained(name, trust_remote_code=True)(*given["pair"], answers="4")
result["loss"] = model(**batch).loss.item()
half = AutoModel.from_pretrained(name, trust_remote_code=True, dtype=torch.bfloat16)
result["half"] = [str(half.dtype), len(half.predict(**asked))]
try:
    AutoModel.from_pretrained(name, trust_remote_code=True, heads=["count"], max_count=30)
except ValueError as error:
    result["misshapen"] = str(error)
try:
    AutoModel.from_pretrained("modernbert", trust_remote_code=True)
except ValueError as error:
    result["modernbert"] = str(error)
"""


def compare(models, overlay, folder):
    for name, model in (models | {"modernbert": tiny_model("modernbert")}).items():
        model.save_pretrained(folder / name)
    given = {"names": list(models), "asked": ASKED, "pair": ["Who won?", CONTEXT]}
    result = as_stranger(STRANGER, folder, given, HF_HUB_OFFLINE="1", PYTHONPATH=str(overlay))
    assert overlay in Path(result["from"]).parents
    for name, model in models.items():
        assert result[name]["answers"] == approximately(model.predict(**ASKED), rel=1e-3), name
        assert result[name]["ids"] == model.processor.tokenizer(*given["pair"])["input_ids"], name

    first = next(iter(models.values()))
    expected = approximately(first.predict(**ASKED), rel=1e-3)
    assert result["other ways"] == [expected] * 3
    assert DropModel.from_pretrained(folder / "again").predict(**ASKED) == expected
    assert result["loss"] == pytest.approx(first(**first.processor(*given["pair"], answers="4")).loss.item(), rel=1e-3)
    assert result["half"] == ["torch.bfloat16", 2]
    assert "another shape" in result["misshapen"]
    if list(overlay.glob("transformers-4.*")):
        assert "needs transformers 5.13" in result["modernbert"]


@pytest.mark.parametrize("overlay", OVERLAYS, ids=lambda folder: folder.name)
def test_tiny_models_answer_alike(overlay, tmp_path):
    options = EVERYTHING | {"max_seq_length": 96}
    models = {family: tiny_model(family, **options) for family in REAL}
    models |= {f"shared-{name}": tiny_model(name, **options, shared_layers=1) for name in SHARING}
    models["spm"] = DropModel.from_encoder_pretrained(save_sentencepiece_encoder(tmp_path / "encoder"), **options)
    compare({name: sharpened(model) for name, model in models.items()}, overlay, tmp_path)


@pytest.mark.download
@pytest.mark.parametrize("overlay", OVERLAYS, ids=lambda folder: folder.name)
def test_real_encoders_with_their_own_tokenizers_answer_alike(overlay, tmp_path):
    options = EVERYTHING | {"max_seq_length": 96, "precision": "float32"}
    models = {family: DropModel.from_encoder_pretrained(downloaded(name), **options) for family, name in REAL.items()}
    compare({name: sharpened(model) for name, model in models.items()}, overlay, tmp_path)


def test_an_encoder_with_only_a_sentencepiece_file_loads_and_keeps_its_tokens(tmp_path):
    model = DropModel.from_encoder_pretrained(save_sentencepiece_encoder(tmp_path / "encoder"))
    model.save_pretrained(tmp_path / "model")
    loaded = DropModel.from_pretrained(tmp_path / "model")
    assert loaded.predict(**ASKED) == approximately(model.predict(**ASKED))
    ids = loaded.processor.pairs(["The score"], ["The game ended."])[0].ids.tolist()
    assert ids and loaded.processor.tokenizer.unk_token_id not in ids


def test_the_shipped_requirements_upgrade_nothing_in_an_endpoints_container(tmp_path):
    container = {"torch": "2.5.1+cu121", "transformers": "4.51.3"}
    tiny_model().save_pretrained(tmp_path)
    needed = [Requirement(line) for line in (tmp_path / "requirements.txt").read_text().splitlines()]
    assert {need.name: container[need.name] in need.specifier for need in needed} == dict.fromkeys(container, True)


@pytest.mark.parametrize(
    ("module", "attribute", "version", "message"),
    [
        (torch, "__version__", "2.4.1+cu121", "torch 2.5 or later, and 2.4.1"),
        (transformers, "__version__", "4.51.0", "transformers 4.51.3 or later"),
        (sys, "version", "3.9.18 (main)", "Python 3.10 or later"),
    ],
)
def test_a_version_that_cannot_work_is_told_the_one_that_is_needed(monkeypatch, module, attribute, version, message):
    monkeypatch.setitem(refuse_old_libraries.__globals__, module.__name__, module)
    monkeypatch.setattr(module, attribute, version)
    with pytest.raises(ImportError, match=message):
        refuse_old_libraries()
