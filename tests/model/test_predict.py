import json

import pytest
import torch
from tiny import FAMILIES, save_tiny_encoder, tiny_model
from transformers import AutoModel, AutoModelForQuestionAnswering, AutoTokenizer

from drop_multispan import DropModel, InputError
from drop_multispan.model.config.configuration_drop import OPTIONS
from drop_multispan.model.heads.head import Encoded

QUESTION, CONTEXT = "Who won, Ann or Bob?", "Ann won 24 to 20, and Bob lost 3 games."
QUESTIONS = [QUESTION, "Who?", "How many more yards was the longest field goal?", "Why?"]
CONTEXTS = [CONTEXT, "Cy.", "Dov kicked a 45-yard field goal, then one of 31. " * 6, "It had 7 goals. " * 4]


def sharpened(model):
    """Random weights are so small that every input would give nearly the same scores."""
    with torch.no_grad():
        for weight in model.parameters():
            weight.add_(0.15 * torch.randn_like(weight))
    return model


def assert_same(ours, theirs):
    for one, other in zip(ours, theirs, strict=True):
        close = {name: pytest.approx(other[name], rel=1e-3) for name in ("score", "head_scores")}
        assert one == other | close


@pytest.fixture(scope="module")
def model():
    return sharpened(tiny_model())


@pytest.mark.parametrize("family", FAMILIES)
def test_batching_and_padding_change_no_answer_and_no_likelihood(family):
    model = sharpened(tiny_model(family, max_seq_length=64, answer_selection="total"))
    for heads in (None, *([name] for name in model.heads)):
        alone = model.predict(QUESTIONS, CONTEXTS, heads=heads, batch_size=1)
        assert_same(model.predict(QUESTIONS, CONTEXTS, heads=heads), alone)
    rows = list(zip(QUESTIONS, CONTEXTS, ["Ann", "Cy", "14", ["7", "goals"]], strict=True))
    alone = torch.cat([model(**model.processor(*row)).log_likelihood for row in rows])
    together = model(**model.processor(*zip(*rows, strict=True))).log_likelihood
    torch.testing.assert_close(together, alone, atol=1e-3, rtol=0)


@pytest.mark.parametrize("family", FAMILIES)
def test_an_encoders_weights_are_kept_and_saving_and_loading_changes_no_answer(family, tmp_path):
    folder = save_tiny_encoder(tmp_path / "encoder", family)
    model = DropModel.from_encoder_pretrained(folder, max_seq_length=64, word_pieces="mean")
    pretrained = AutoModel.from_pretrained(folder).state_dict()
    assert all(torch.equal(weight, pretrained[name]) for name, weight in model.encoder.state_dict().items())
    sharpened(model).save_pretrained(tmp_path / "model")
    assert json.loads((tmp_path / "model" / "config.json").read_text()).keys() >= OPTIONS.keys()
    loaded = AutoModel.from_pretrained(tmp_path / "model")
    assert loaded.predict(QUESTIONS, CONTEXTS, top_k=20) == model.predict(QUESTIONS, CONTEXTS, top_k=20)


@pytest.mark.parametrize("family", ["bert", "distilbert"])
def test_a_squad_models_answer_layer_is_borrowed(family, tmp_path):
    folder = save_tiny_encoder(tmp_path, family, AutoModelForQuestionAnswering)
    source, model = AutoModelForQuestionAnswering.from_pretrained(folder), DropModel.from_encoder_pretrained(folder)
    inputs = AutoTokenizer.from_pretrained(folder)(QUESTION, CONTEXT, return_tensors="pt")
    passage = inputs["token_type_ids"][0].nonzero()[:-1, 0]
    theirs, ours = source(**inputs), model(**model.processor(QUESTION, CONTEXT))
    for name in ("start", "end"):
        expected = theirs[f"{name}_logits"][0, passage].log_softmax(0)
        torch.testing.assert_close(ours.head_outputs["passage_span"][name][0, -len(passage) :], expected)
    assert ours.logits.exp()[0, 0] > 0.5


def test_an_answer_is_a_plain_dictionary_scored_by_head_and_derivation(model):
    result = model.predict(QUESTION, CONTEXT, heads=["count"])
    output = model(**model.processor(QUESTION, CONTEXT))
    counts = output.head_outputs["count"]["counts"][0]
    assert json.loads(json.dumps(result)) == {
        "text": result["answer"],
        "reason": None,
        "notes": [],
        "answer": str(counts.argmax().item()),
        "answers": [str(counts.argmax().item())],
        "type": "count",
        "score": pytest.approx((output.logits[0, 2] + counts.max()).exp().item(), 1e-4),
        "start": 0,
        "end": 0,
        "expression": None,
        "evidence": [],
        "head_scores": pytest.approx(dict(zip(model.heads, output.logits[0].exp().tolist(), strict=True)), 1e-4),
        "value": counts.argmax().item(),
        "scale": "",
    }


@pytest.mark.parametrize("head", ["multi_span", "arithmetic"])
def test_a_chosen_head_that_marks_nothing_gives_way(head):
    model = tiny_model(answer_selection="head")
    torch.nn.init.constant_(model.choices[head].bias, 10)
    result = model.predict(QUESTION, CONTEXT)
    assert result["head_scores"][head] > 0.99 and result["type"] != head and result["answers"]
    assert model.predict(QUESTION, CONTEXT, heads=[head])["answers"] == []


def test_top_k_gives_distinct_answers_best_first(model):
    results = model.predict(QUESTION, CONTEXT, top_k=15)
    scores = [result["score"] for result in results]
    assert len({result["answer"] for result in results}) == 15 and scores == sorted(scores, reverse=True)
    assert results[0] == model.predict(QUESTION, CONTEXT)


def test_one_string_goes_with_every_item_of_a_list(model):
    assert model.predict(QUESTIONS, CONTEXT) == model.predict(QUESTIONS, [CONTEXT] * 4)
    assert model.predict(QUESTION, CONTEXTS) == model.predict([QUESTION] * 4, CONTEXTS)
    assert model.predict([], []) == []


def test_options_of_a_call_apply_to_that_call_alone(model):
    def answers(**options):
        return {item["answer"] for item in model.predict("Who?", "Xq won", heads=["passage_span"], top_k=9, **options)}

    assert answers(align_to_words=False, max_answer_length=1) == {"X", "q", "won"}
    assert answers() == {"Xq", "won", "Xq won"}


def test_answering_uses_no_dropout_and_leaves_a_training_model_training():
    model = tiny_model()
    expected = model.predict(QUESTION, CONTEXT)
    assert model.train().predict(QUESTION, CONTEXT) == expected and model.training


@pytest.mark.parametrize("word_pieces, expected", [("first", [0, 1, 4]), ("mean", [0, 2, 4]), ("all", [0, 1, 2, 3, 4])])
def test_word_pieces_decide_which_vectors_are_tagged(word_pieces, expected):
    model, seen = tiny_model(word_pieces=word_pieces), []
    head, features = model.heads["multi_span"], model.processor("w", "xqz won")["features"]
    head.tags.register_forward_pre_hook(lambda _, inputs: seen.extend(inputs[0][0, :, 0].tolist()))
    tokens = torch.arange(5.0)[None, :, None].expand(1, 5, 32)
    head(Encoded(tokens, features["question_mask"], features["passage_mask"], None, None, None), features["multi_span"])
    assert seen == expected


def test_with_options_adds_heads_and_counts_without_changing_answers():
    model = sharpened(tiny_model(heads=["count", "passage_span"]))
    grown = model.with_options(heads=["passage_span", "question_span", "count"], max_count=20)
    assert len(model.heads) == 2 and model.config.max_count == 9
    for heads in (None, ["count"]):
        old, new = (each.predict(QUESTIONS, CONTEXTS, heads=heads) for each in (model, grown))
        assert [item["answer"] for item in new] == [item["answer"] for item in old]
    assert all(item["head_scores"]["question_span"] < 0.2 for item in new)
    with pytest.raises(InputError, match="tag_scheme cannot change"):
        model.with_options(tag_scheme="IO")


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"question": ""}, "The question is empty"),
        ({"context": [CONTEXT, " \n"]}, "context at index 1 is empty"),
        ({"context": "\u200b\x00"}, "no text that can be read"),
        ({"question": None}, "not NoneType"),
        ({"context": b"bytes"}, "not bytes"),
        ({"context": {"text": CONTEXT}}, "not dict"),
        ({"context": {CONTEXT, "Another."}}, "not set"),
        ({"question": [QUESTION, 3]}, "index 1 must be a string, not int"),
        ({"question": QUESTIONS, "context": CONTEXTS[:2]}, "4 questions but 2 contexts"),
        ({"max_passage_chars": 10}, "max_passage_chars is 10"),
        ({"top_k": 0}, "top_k must be a whole number"),
        ({"batch_size": 1.5}, "batch_size must be a whole number"),
        ({"heads": "count"}, "heads must be a list"),
        ({"heads": 3}, "heads must be a list"),
        ({"heads": [["count"]]}, "heads must be a list"),
        ({"heads": ["counting"]}, "heads must be a list"),
        ({"heads": []}, "No head is left"),
        ({"handle_impossible_answer": True}, "no_answer head"),
        ({"tag_decoding": "best"}, "tag_decoding must be one of"),
        ({"max_seq_length": 4096}, "positions for 512 tokens"),
        ({"max_seq_length": "64"}, "max_seq_length must be a whole number"),
        ({"align_to_words": "no"}, "align_to_words must be true or false"),
        ({"max_count": 3}, "predict does not take max_count"),
    ],
)
def test_bad_input_is_refused_with_its_cause(model, arguments, message):
    with pytest.raises(InputError, match=message):
        model.predict(**{"question": QUESTION, "context": CONTEXT} | arguments)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"heads": ["count", "count"]}, "each once"),
        ({"max_seq_length": "64"}, "max_seq_length must be a whole number"),
        ({"head_dropout": 1.5}, "head_dropout must be below 1"),
        ({"standard_numbers": 100}, "standard_numbers must be a list of numbers"),
        ({"standard_numbers": [float("nan")]}, "standard_numbers must be a list of numbers"),
    ],
)
def test_bad_options_are_refused_with_their_cause(options, message):
    with pytest.raises(InputError, match=message):
        tiny_model(**options)


@pytest.mark.parametrize("answer", [4, [4], {"text": "Ann"}])
def test_a_gold_answer_that_is_not_text_is_refused(model, answer):
    with pytest.raises(InputError, match="a string or a list of strings"):
        model.processor([QUESTION], [CONTEXT], [answer])
