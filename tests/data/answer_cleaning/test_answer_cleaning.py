import sys
from contextlib import nullcontext
from dataclasses import replace

import datasets
import pytest
import torch
from pretrained import downloaded
from tiny import save_tiny_encoder
from tiny_ner import save_tiny_ner
from transformers import pipeline

from drop_multispan import Example, InputError
from drop_multispan.data.answer_cleaning import clean_answers, entities
from drop_multispan.data.answer_cleaning.entities import DEFAULT_NER_MODEL, EntityFinder
from drop_multispan.data.answer_cleaning.rules import load_rules

CONTEXT = "In the first half P of team X scored 7 yards&#160;out. " + "The game went on. " * 20 + "Then Q beat team Y."


@pytest.fixture(scope="module")
def ner_model(tmp_path_factory):
    return save_tiny_ner(tmp_path_factory.mktemp("ner"))


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")


@pytest.fixture
def read(monkeypatch):
    """The passages that the model was run on."""
    passages, find = [], EntityFinder._find
    monkeypatch.setattr(EntityFinder, "_find", lambda finder, new: (passages.extend(new), find(finder, new))[1])
    return passages


def cleaned(model, question, answer, rules=None, context=CONTEXT, starts=()):
    example = Example("a", question, context, [answer, ["other"]], "spans", list(starts))
    [result], changes = clean_answers([example], load_rules(rules), EntityFinder(model))
    assert result.answers[1:] == [["other"]] and len(changes) == (result != example)
    return result, changes


@pytest.mark.parametrize(
    "question, answer, expected",
    [
        ("Who scored?", ["P", "first", "X", "Q"], ["P", "Q"]),  # Q lies many windows in
        (" WHAT  players ran?", ["P of team X", "7 yards"], ["P of team X"]),
        ("Which teams won?", ["team X", "Y", "Q"], ["team X", "Y"]),
        ("How many yards were they?", ["7 yards", "P"], ["7 yards"]),
        ("What were the two longest runs?", ["7 yards", "Y"], ["7 yards"]),
        ("Who scored?", ["P", "not in the passage"], ["P", "not in the passage"]),
        ("Who scored?", ["first", "7 yards"], ["first", "7 yards"]),  # never emptied
        ("Who kicked the longest goal?", ["P", "7 yards"], ["P"]),
        ("Who had the longest goal?", ["P", "Q", "X"], ["P", "Q", "X"]),
    ],
)
def test_spans_of_the_wrong_kind_are_removed(ner_model, question, answer, expected):
    assert cleaned(ner_model, question, answer)[0].answers[0] == expected


def test_a_change_is_recorded_with_its_reason_and_offsets_follow(ner_model):
    result, [change] = cleaned(ner_model, "Who scored?", ["X", "Q"], starts=[CONTEXT.index("X"), CONTEXT.index("Q")])
    assert result.starts == [CONTEXT.index("Q")]
    removed = [{"span": "X", "reason": "expected PER, but it holds ORG"}]
    assert change == {"id": "a", "question": "Who scored?", "rule": "who scored", "kept": ["Q"], "removed": removed}


def test_only_passages_that_need_it_are_read_and_only_once(ner_model, read):
    examples = [
        Example("list", "Who scored?", "P and X", [["P", "X"]]),
        Example("same passage", "Which teams won?", "P and X", [["P", "X"]]),
        Example("one span", "Who scored?", "Q and X", [["X"]]),
        Example("no rule", "Why?", "R and X", [["R", "X"]]),
        Example("no label", "Who scored?", "Y and X"),
    ]
    first, second = (clean_answers(examples, load_rules(), EntityFinder(ner_model)) for _ in range(2))
    assert read == ["P and X"] and first == second and len(first[1]) == 2
    clean_answers(examples, load_rules(), EntityFinder(ner_model, use_cache=False))
    assert len(read) == 2


def test_a_users_rules_come_before_the_built_in_ones(ner_model, tmp_path):
    rules = tmp_path / "rules.yaml"
    rules.write_text("[{name: a, question: firms, expects: [ORG]}, {name: b, question: who caught, expects: any}]")
    expected = {"Name the firms.": ["X"], "Who caught it?": ["P", "X"], "Who scored?": ["P"]}
    assert {
        question: cleaned(ner_model, question, ["P", "X"], rules)[0].answers[0] for question in expected
    } == expected


@pytest.mark.parametrize(
    "text, message",
    [
        ("name: a", "must be a list of rules"),
        ("[", "Cannot read the rules"),
        ("[{name: a, question: who}]", "rule 1: a rule has the keys"),
        ("[{name: a, question: '(', expects: none}]", "not a regular expression"),
        ("[{name: a, question: who, expects: PER}]", "a list of entity types"),
        ("[{name: a, question: who, expects: [PERSON]}]", "expects PERSON, but .* finds only ORG, PER"),
    ],
)
def test_bad_rules_are_refused_with_their_cause(ner_model, tmp_path, text, message):
    (tmp_path / "rules.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        cleaned(ner_model, "Who scored?", ["P", "X"], tmp_path / "rules.yaml")


def test_a_model_that_tags_no_names_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a token-classification model"):
        EntityFinder(save_tiny_encoder(tmp_path / "encoder"))


@pytest.mark.download
def test_the_default_model_tells_players_from_teams():
    context = "In the second quarter Marcus Oyelaran and Peter Lindqvist both scored for the Chicago Bears."
    answer = ["Marcus Oyelaran", "second", "Lindqvist", "Chicago Bears"]
    result, _ = cleaned(downloaded(DEFAULT_NER_MODEL), "Which players scored?", answer, context=context)
    assert result.answers[0] == ["Marcus Oyelaran", "Lindqvist"]


def test_names_are_found_on_the_given_device_under_a_launcher_too(ner_model, tmp_path, monkeypatch):
    devices = []

    def recording_pipeline(*args, **kwargs):
        devices.append(pipeline(*args, **kwargs).model.device.type)
        return lambda passage: []

    monkeypatch.setattr(entities, "pipeline", recording_pipeline)
    monkeypatch.setattr(entities, "autocast", lambda *_: nullcontext())  # it refuses the meta device
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")
    torch.distributed.init_process_group("gloo", (tmp_path / "group").as_uri(), rank=0, world_size=1)
    try:
        EntityFinder(ner_model, "meta")([CONTEXT])
    finally:
        torch.distributed.destroy_process_group()
    assert devices == ["meta"]


def test_an_answer_that_may_come_from_a_table_is_left_alone(ner_model):
    plain = Example("a", "Which players scored?", CONTEXT, [["P", "Q", "first"]], "spans")
    with_table = replace(plain, table=[["Player"], ["first"]])
    results, _ = clean_answers([plain, with_table], load_rules(None), EntityFinder(ner_model))
    assert [example.answers for example in results] == [[["P", "Q"]], [["P", "Q", "first"]]]
