"""Reading a passage once in the lower layers, and keeping it, changes no answer of a model that shares them."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import torch
from approximate import approximately
from peft import LoraConfig, get_peft_model
from tiny import EVERYTHING, sharpened, tiny_model

from drop_multispan import DropModel, InputError, generate
from drop_multispan.generator import KINDS
from drop_multispan.model.hints.hint_kinds import hint_kinds
from drop_multispan.model.network import passage_cache

FAMILIES = ["bert", "roberta", "distilbert"]
GAME = "The Owls won 24-20 in 1990. Orla kicked a 32-yard field goal, and Bex ran 7 yards for a touchdown."
ASKED = ["Who won?", "How many yards longer was the field goal than the touchdown that Bex scored?", "Who kicked?"]


def shared_model(family="bert", **options):
    return sharpened(tiny_model(family, **EVERYTHING | {"shared_layers": 1} | options))


def layers_of(model):
    return (getattr(model.encoder, "transformer", None) or model.encoder.encoder).layer


@contextmanager
def read_by_lowest_layer(model):
    """A list that gains the number of sequences in each call of the layer: questions, and then any passages."""
    counts = []
    with layers_of(model)[0].register_forward_hook(lambda layer, inputs, output: counts.append(len(inputs[0]))):
        yield counts


def never_kept(model, *asked, **options):
    return copy.deepcopy(model).predict(*asked, **options)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_vectors_are_those_of_two_stock_readings_joined_under_the_upper_layer(family):
    model = sharpened(tiny_model(family, shared_layers=1))
    tokenizer = model.processor.tokenizer
    question, passage = (tokenizer(text, add_special_tokens=False)["input_ids"] for text in (ASKED[0], GAME))
    cls, sep = tokenizer.cls_token_id, tokenizer.sep_token_id

    def lower(first, second):
        types = {"token_type_ids": torch.tensor([[0] * len(first) + [1] * len(second)])} if family == "bert" else {}
        return model.encoder(torch.tensor([first + second]), **types, output_hidden_states=True).hidden_states[1]

    joined = torch.cat([lower([cls, *question, sep], []), lower([cls, sep], [*passage, sep])[:, 2:]], 1)
    upper = layers_of(model)[1](joined)[0]
    expected = torch.cat([upper[1 : 1 + len(question)], upper[2 + len(question) : -1]])
    batch = model.processor(ASKED, [GAME, GAME + " It rained.", GAME])
    torch.testing.assert_close(model(**batch, output_vectors=True).vectors[0, : len(expected)], expected)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("window", [512, 64])
def test_sharing_batching_and_the_cache_change_no_answer(family, window):
    model = shared_model(family, max_seq_length=window)
    examples = generate(8, seed=1) + generate(4, kinds=["change", "cell"], domains={"finance": 1})
    alone = [never_kept(model, e.question, e.context, table=e.table or None, top_k=2) for e in examples]
    texts = [e.question for e in examples], [e.context for e in examples]
    for batch_size in (None, None, 5):
        found = model.predict(*texts, table=[e.table or None for e in examples], top_k=2, batch_size=batch_size)
        assert found == approximately(alone, rel=1e-3)


def test_a_batch_has_the_gradients_of_its_questions_one_by_one():
    model, answers = shared_model(), ["Owls", "25", "Orla"]
    model(**model.processor(ASKED, GAME, answers)).loss.backward()
    together = {name: weight.grad.clone() for name, weight in model.named_parameters()}
    model.zero_grad()
    for question, answer in zip(ASKED, answers, strict=True):
        (model(**model.processor(question, GAME, answer)).loss / len(ASKED)).backward()
    torch.testing.assert_close({name: w.grad for name, w in model.named_parameters()}, together, atol=1e-4, rtol=1e-3)
    assert together["hints_joint.weight"].any()


def test_a_passage_is_read_once_within_a_call_and_not_again_in_the_next():
    model = shared_model()
    with read_by_lowest_layer(model) as counts:
        model.predict(ASKED, GAME)
        model.predict("Who ran over 5 yards?", GAME)
    assert counts == [3, 1, 1]


def test_a_long_passage_has_the_same_windows_for_every_question():
    model = shared_model(max_seq_length=64)
    model.predict(ASKED[0], GAME * 4)
    with read_by_lowest_layer(model) as counts:
        model.predict(ASKED[1], GAME * 4)
    assert counts == [1]


def test_a_passages_own_hints_are_the_same_for_every_question():
    processor, seen = shared_model().processor, {}
    examples = generate(300, kinds=KINDS)
    for pair in processor.pairs([e.question for e in examples], [e.passage for e in examples]):
        for name, kind in hint_kinds(processor.config).items():
            own = (kind.find(pair)[len(pair.question) :] & kind.own_bits).tolist()
            assert seen.setdefault((name, pair.passage.string), own) == own
    assert len(seen) < len(examples)


def one_step(model):
    optimizer = torch.optim.AdamW(model.parameters(), 0.1, fused=True)
    model(**model.processor(ASKED[0], GAME, "Owls")).loss.backward()
    optimizer.step()


def one_word(model):
    with torch.no_grad():
        model.encoder.get_input_embeddings().weight[model.processor.tokenizer(GAME)["input_ids"][3]].neg_()


CHANGES = {
    "a step": one_step,
    "one word's embedding": one_word,
    "through .data": lambda model: layers_of(model)[0].output.dense.weight.data.mul_(3),
    "the hints": lambda model: model.hints_in.weight.data.add_(torch.randn_like(model.hints_in.weight)),
    "loading": lambda model: model.load_state_dict(tiny_model(**EVERYTHING, shared_layers=1).state_dict()),
    "the type": lambda model: model.double(),
    "the precision": lambda model: setattr(model.config, "precision", "bfloat16"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_cache_does_not_outlive(change):
    model = shared_model()
    model.predict(ASKED, GAME)
    CHANGES[change](model)
    with read_by_lowest_layer(model) as counts:
        found = model.predict(ASKED, GAME)
    assert counts == [3, 1] and found == never_kept(model, ASKED, GAME)


def test_an_adapter_can_be_turned_off_between_calls():
    model = shared_model()
    plain = model.predict(ASKED, GAME)
    model.encoder = get_peft_model(model.encoder, LoraConfig(target_modules="all-linear", init_lora_weights=False))
    assert model.predict(ASKED, GAME) != approximately(plain)
    with model.encoder.disable_adapter():
        assert model.predict(ASKED, GAME) == approximately(plain)


def test_the_cache_is_bounded_and_drops_what_was_used_longest_ago(monkeypatch):
    monkeypatch.setattr(passage_cache, "MAX_CACHED_BYTES", 250)
    cache = passage_cache.PassageCache(None)
    for key in (b"a", b"b", b"b", b"c"):
        cache.put(key, torch.zeros(25))
        cache.get(b"a")
    assert [key for key in (b"a", b"b", b"c") if cache.get(key) is not None] == [b"a", b"c"] and cache.bytes == 202
    cache.put(b"d", torch.zeros(100))
    assert cache.get(b"d") is None and cache.bytes == 0


def test_threads_that_crowd_each_other_out_of_the_cache_get_their_own_answers(monkeypatch):
    monkeypatch.setattr(passage_cache, "MAX_CACHED_BYTES", 20_000)
    model, passages = shared_model(), [f"{GAME} It was game {number}." for number in range(6)]
    expected = [never_kept(model, ASKED, passage) for passage in passages]
    with ThreadPoolExecutor(6) as threads:
        found = list(threads.map(lambda passage: model.predict(ASKED, passage), passages * 3))
    assert found == approximately(expected * 3)


def test_a_shared_model_is_saved_and_pickled_with_its_answers(tmp_path):
    model = shared_model()
    expected = approximately(model.predict(ASKED, GAME))
    model.save_pretrained(tmp_path)
    with torch.inference_mode():
        assert DropModel.from_pretrained(tmp_path).predict(ASKED, GAME) == expected
    assert pickle.loads(pickle.dumps(model)).predict(ASKED, GAME) == expected


@pytest.mark.parametrize(
    ("family", "layers", "message"),
    [("deberta-v3", 1, "BERT, RoBERTa or DistilBERT"), ("modernbert", 1, "is modernbert"), ("distilbert", 2, "below")],
)
def test_what_cannot_share_says_so(family, layers, message):
    with pytest.raises(InputError, match=message):
        tiny_model(family, shared_layers=layers)
    with pytest.raises(InputError, match=message):
        tiny_model(family).with_options(shared_layers=layers)
