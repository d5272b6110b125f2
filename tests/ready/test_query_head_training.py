import runpy
from pathlib import Path

import pytest
import torch
from sheets import orders
from tiny import tiny_model

from drop_multispan import DropTrainingArguments, Example, preprocess
from drop_multispan.generator.sheets.generating import generate_from_sheets

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "examples/ready/train_query_head.py"))


def test_the_stored_vectors_give_the_whole_models_loss_after_the_head_has_changed(tmp_path):
    model = tiny_model(heads=["passage_span", "count", "no_answer", "query"]).eval()
    on_sheets = generate_from_sheets([Example(str(size), "", "", table=orders(size)) for size in (8, 300)], 24)
    on_text = Example("text", "Who won?", "The Owls won.", [["Owls"]])
    batches = list(SCRIPT["frozen_batches"](model, preprocess([*on_sheets, on_text], model.processor), 8, 0))
    whole = model.processor.collate(list(preprocess(on_sheets, model.processor)))
    before = model(**whole).log_likelihood.sum().item()

    SCRIPT["train"](model, batches, DropTrainingArguments(tmp_path, num_train_epochs=5, head_learning_rate=3e-3))

    after = model(**whole).log_likelihood.sum().item()
    stored = torch.cat([SCRIPT["log_likelihood"](model, batch) for batch in batches])
    assert stored.sum().item() == pytest.approx(after, rel=1e-3)
    assert after > 0.8 * before
