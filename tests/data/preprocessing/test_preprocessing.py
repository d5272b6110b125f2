import json
import random
import shutil
from dataclasses import replace
from pathlib import Path

import datasets
import pytest
import torch
from tiny import tiny_model

from drop_multispan import Example, InputError, generate, preprocess
from drop_multispan.data.preprocessing import deriving as preprocessing
from drop_multispan.data.preprocessing.deriving import derive
from drop_multispan.data.preprocessing.stored import INDEX, load_preprocessed, save_preprocessed
from drop_multispan.model import answering, processing_drop
from drop_multispan.model.heads.head_table import HEADS
from drop_multispan.model.text.tokenizing import PairTokenizer

EXAMPLES = generate(20, seed=1)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")


@pytest.fixture(scope="module")
def processor():
    return tiny_model(heads=list(HEADS)).processor


@pytest.fixture
def tokenized(monkeypatch):
    """The strings of each call of the tokenizer."""
    calls, original = [], PairTokenizer.__call__

    def recording(tokenizer, texts, config):
        calls.append([text.string for text in texts])
        return original(tokenizer, texts, config)

    monkeypatch.setattr(PairTokenizer, "__call__", recording)
    return calls


def test_rows_collate_to_the_batch_that_the_processor_makes_from_text(processor):
    texts = [e.question for e in EXAMPLES], [e.context for e in EXAMPLES], [e.label for e in EXAMPLES]
    stored = processor.collate(derive(EXAMPLES, processor).to_list())
    torch.testing.assert_close(stored, processor(*texts))


def test_shuffled_questions_keep_their_order_and_share_the_work_on_a_passage(processor, tokenized):
    examples = [Example(str(n), f"Who scored {n}?", f"Denver scored {n % 3}.", [["Denver"]]) for n in range(600)]
    random.Random(0).shuffle(examples)
    assert list(derive(examples, processor)["id"]) == [example.id for example in examples]
    assert sum(string.startswith("Denver") for call in tokenized for string in call) <= 4


def test_long_passages_are_tokenized_a_few_at_a_time(processor, tokenized, monkeypatch):
    whole = list(derive(EXAMPLES, processor))
    tokenized.clear()
    monkeypatch.setattr(answering, "CHUNK_CHARACTERS", 10)
    assert list(derive(EXAMPLES, processor, use_cache=False)) == whole
    assert max(sum(len(string) > 200 for string in call) for call in tokenized) == 1


def test_two_processes_give_the_rows_of_one(processor):
    assert list(derive(EXAMPLES, processor, num_proc=2)) == list(derive(EXAMPLES, processor, use_cache=False))


def test_questions_with_no_derivation_are_left_out(processor):
    examples = [Example(name, "Who won?", "Denver won.", [[name]]) for name in ("zebra", "Denver")]
    assert list(preprocess(examples, processor)["id"]) == ["Denver"]


def test_the_cache_serves_the_same_work_and_options_of_answering(processor, tokenized):
    derive(EXAMPLES, processor)
    tokenized.clear()
    derive(list(EXAMPLES), tiny_model(heads=list(HEADS), tag_decoding="greedy").processor)
    assert not tokenized


@pytest.mark.parametrize(
    "change",
    [
        {"id": "new"},
        {"question": "Why?"},
        {"context": "None."},
        {"answers": [["7"]]},
        {"starts": [0]},
        {"table": [["Denver"]]},
        {"scale": "million"},
        {"formula": "count"},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_change_of_data_misses_the_cache(processor, tokenized, change):
    example = Example("a", "Who won?", "Denver beat Denver.", [["Denver"]])
    derive([example], processor)
    tokenized.clear()
    derive([replace(example, **change)], processor)
    assert tokenized


@pytest.mark.parametrize(
    "change", [{"family": "roberta"}, {"max_seq_length": 64}, {"standard_numbers": [7]}, {"heads": ["count"]}], ids=str
)
def test_a_change_of_tokenizer_or_settings_misses_the_cache(change):
    usual = list(derive(EXAMPLES, tiny_model().processor))
    changed = tiny_model(**change).processor
    rows = list(derive(EXAMPLES, changed))
    assert rows == list(derive(EXAMPLES, changed, use_cache=False)) != usual


def test_only_a_change_of_the_code_that_makes_rows_misses_the_cache(processor, tokenized, tmp_path, monkeypatch):
    copied = Path(shutil.copytree(Path(processing_drop.__file__).parent, tmp_path / "model"))
    monkeypatch.setattr(processing_drop, "__file__", str(copied / "processing_drop.py"))
    monkeypatch.setattr(preprocessing, "_code_hash", preprocessing._code_hash.__wrapped__)
    derive(EXAMPLES, processor)
    tokenized.clear()
    (copied / "saving" / "uploading.py").write_text("# This file makes no rows.")
    derive(EXAMPLES, processor)
    assert not tokenized
    (copied / "text" / "numerals.py").write_text("MAX_DIGITS = 3")
    derive(EXAMPLES, processor)
    assert tokenized


def test_a_saved_folder_gives_its_rows_only_to_the_settings_that_made_them(processor, tmp_path):
    shuffled = random.Random(0).sample(EXAMPLES, len(EXAMPLES))
    rows = derive(shuffled, processor)
    for _ in range(2):  # the second replaces the first
        save_preprocessed(tmp_path / "saved", shuffled, rows, processor, {}, [])
    examples, loaded = load_preprocessed(tmp_path / "saved", processor)
    assert (examples, list(loaded)) == (shuffled, list(rows))
    assert load_preprocessed(tmp_path / "saved", tiny_model("roberta").processor) == (shuffled, None)

    (tmp_path / "saved" / INDEX).write_text(json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match="upgrade"):
        load_preprocessed(tmp_path / "saved", processor)


def test_a_folder_of_other_files_is_not_replaced(processor, tmp_path):
    (tmp_path / "mine" / "examples").mkdir(parents=True)
    with pytest.raises(InputError, match="other files"):
        save_preprocessed(tmp_path / "mine", EXAMPLES, derive(EXAMPLES, processor), processor, {}, [])
