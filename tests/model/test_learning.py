"""Tiny random models learn, in a plain PyTorch loop, to answer questions that they were not trained on."""

import random

import pytest
import torch
from tiny import tiny_model

NAMES = ["Ann", "Bob", "Cyd", "Dov", "Eli", "Fay"]


def train(model, draw, steps, size=8):
    optimizer, chance = torch.optim.AdamW(model.parameters(), 5e-3), random.Random(0)
    model.train()
    for _ in range(steps):
        questions, contexts, answers = zip(*(draw(chance) for _ in range(size)), strict=True)
        model(**model.processor(questions, contexts, answers)).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
    return model


def scattered(chance, items, length=8):
    words = chance.choices(["the", "team", "game", "and", "in"], k=length)
    for item, place in zip(items, sorted(chance.sample(range(1, length), len(items)), reverse=True), strict=True):
        words.insert(place, item)
    return " ".join(words)


def passage_span(chance):
    name = chance.choice(NAMES)
    return "Who won?", scattered(chance, [name]), [name]


def question_span(chance):
    name = chance.choice(NAMES)
    return scattered(chance, [name], 4), scattered(chance, []), [name]


def count(chance):
    number = chance.choice([0, 5])
    return "How many?", scattered(chance, ["Ann"] * number), [str(number)]


def arithmetic(chance):
    large, small = chance.randrange(70, 100), chance.randrange(10, 30)
    return "How many more?", scattered(chance, [str(large), str(small)]), [str(large - small)]


def multi_span(chance):
    names = chance.sample(NAMES, chance.choice([2, 3]))
    return "Who won?", scattered(chance, names), names


def assert_answers(model, draw):
    chance = random.Random(1)
    questions, contexts, answers = zip(*(draw(chance) for _ in range(10)), strict=True)
    results = model.predict(questions, contexts)
    assert [sorted(result["answers"]) for result in results] == [*map(sorted, answers)]
    return results


@pytest.mark.parametrize("draw", [passage_span, question_span, count, arithmetic, multi_span])
def test_each_head_learns_its_answer_type_and_is_chosen_for_it(draw):
    # The tagger answers single spans too, and would leave the span heads nothing to show.
    others = {"heads": ["passage_span", "question_span", "count"]} if draw in (passage_span, question_span) else {}
    results = assert_answers(train(tiny_model(**others), draw, 50), draw)
    assert {result["type"] for result in results} == {draw.__name__}


@pytest.mark.parametrize(
    "options", [{"word_pieces": "mean", "tag_loss": "best"}, {"word_pieces": "all"}, {"tag_scheme": "IO"}], ids=str
)
def test_each_kind_of_tagger_learns_lists(options):
    assert_answers(train(tiny_model(heads=["multi_span"], **options), multi_span, 50), multi_span)


@pytest.mark.parametrize("family, length, windows", [("bert", 64, 14), ("deberta-v3", 1024, 1)])
def test_an_answer_beyond_token_512_and_a_list_across_windows_are_found(family, length, windows):
    def draw(chance):
        names = chance.sample(NAMES[:2], chance.choice([1, 2]))
        return "Who won?", scattered(chance, names, 50), names

    model = train(tiny_model(family, heads=["passage_span", "multi_span"], max_seq_length=length), draw, 50, 4)
    filler = scattered(random.Random(2), [], 560)
    one, both = f"{filler} Bob in the game", f"the Ann {filler} Bob in the game"
    assert model.processor("Who won?", one)["input_ids"].shape[1] == windows
    late, spread = model.predict("Who won?", [one, both])
    assert (late["answers"], late["start"], spread["answers"]) == (["Bob"], len(filler) + 1, ["Ann", "Bob"])
    assert "Bob" not in model.predict("Who won?", one, long_passages="truncate", max_seq_length=512)["answer"]
