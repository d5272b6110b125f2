import pytest
import torch
from pairs import TOKENIZER_FAMILIES, tiny_pair
from tiny import tiny_model

from drop_multispan.model.english.hints import BITS, hints

TOWN = "Of the town, 31.5% were Danes, 18% were Finns and 9% were Poles."
GAME = "Orr made a 32-yard field goal. Pym had a 60-yard TD run. "
GAME += "Orr made a 21-yard field goal. Kit hit a 45-yard field goal."
WAR = "The treaty was signed in 1650. It ended a war that followed the revolt of 3 May 1641."


def marked(question, context, bit, source="context", family="bert"):
    """The words whose first token has the bit."""
    pair = tiny_pair(question, context, family, hints=True)
    text, bits = pair.passage if source == "context" else pair.question, hints(pair)
    words = zip(text.words.spans, text.word_tokens[0] + pair.offset(text), strict=True)
    return [text.string[slice(*span)] for span, token in words if bits[token] >> BITS.index(bit) & 1]


@pytest.mark.parametrize("family", TOKENIZER_FAMILIES)
def test_shared_words_are_marked_in_any_form(family):
    assert marked("Who had touchdown runs?", GAME, "shared", family=family) == ["TD", "run"]


@pytest.mark.parametrize(
    "question, bit, number",
    [
        ("How long was it?", "all largest", "60"),
        ("What was the longest field goal?", "alike largest", "45"),
        ("What was Orr's longest field goal?", "focus largest", "32"),
        ("What was Orr's last field goal?", "focus last", "21"),
    ],
)
def test_numbers_are_ranked_among_those_that_the_question_means(question, bit, number):
    assert [word for word in marked(question, GAME, bit) if word.isdigit()] == [number]


@pytest.mark.parametrize(
    "question, groups",
    [
        ("Which groups are larger than 18%?", ["Danes"]),
        ("Which groups are at least 18%?", ["Danes", "Finns"]),
        ("Which groups are under 20%?", ["Finns", "Poles"]),
        ("Which groups are between 10% and 20%?", ["Finns"]),
        ("Which groups live there?", []),
    ],
)
def test_words_know_whether_their_number_meets_the_questions_threshold(question, groups):
    assert [word for word in marked(question, TOWN, "meets") if word.istitle()] == groups


@pytest.mark.parametrize(
    "question, context, option",
    [
        ("Which group is larger: Poles or Finns?", TOWN, "Finns"),
        ("Were there fewer Poles or Danes?", TOWN, "Poles"),
        ("Which came first, the treaty or the revolt?", WAR, "revolt"),
        ("Which came later, the treaty or the revolt?", WAR, "treaty"),
    ],
)
def test_the_option_that_the_passage_favours_is_marked(question, context, option):
    assert option in marked(question, context, "favoured", "question")
    assert option not in marked(question, context, "unfavoured", "question")


def test_each_window_gets_the_hints_of_its_own_tokens():
    model = tiny_model(hints=True, max_seq_length=32)
    batch = model.processor(["Who had touchdown runs?", "Who?"], [GAME, "Orr."])
    sources, ids = batch["features"]["sources"][0], batch["input_ids"][0]
    whole = torch.tensor(model.processor.pairs(["Who had touchdown runs?"], [GAME])[0].ids).long()
    assert len(sources) > 1 and set(sources.flatten().tolist()) == {-1, *range(len(whole))}
    assert torch.equal(whole[sources[sources >= 0]], ids[sources >= 0])


@pytest.mark.parametrize("layer", ["hints_in", "hints_out"])
def test_hints_change_nothing_until_they_are_trained(layer):
    plain = tiny_model()
    hinted, score = plain.with_options(hints=True), plain.predict("Who ran?", GAME)["score"]
    assert hinted.predict("Who ran?", GAME)["score"] == pytest.approx(score, rel=1e-5)
    getattr(hinted, layer).weight.data.normal_()
    assert hinted.predict("Who ran?", GAME)["score"] != pytest.approx(score, rel=1e-5)
