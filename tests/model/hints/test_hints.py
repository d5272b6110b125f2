import pytest
import torch
from pairs import TOKENIZER_FAMILIES, tiny_pair
from tiny import tiny_model

from drop_multispan.model.hints.hint_bits import Hint
from drop_multispan.model.hints.hints import BITS, hints

TOWN = "Of the town, 31.5% were Danes, 18% were Finns and 9% were Poles."
GAME = "Orr made a 32-yard field goal. Pym had a 60-yard TD run. "
GAME += "Orr made a 21-yard field goal. Kit hit a 45-yard field goal."
WAR = "The treaty was signed in 1650. It ended a war that followed the revolt of 3 May 1641."
KINDS = "On 4 May 1990 the 3rd team won 21-7, paid $500 and sold 15% of 200,000 hats."
SIZES = "Ten is less than 100, 1,000 and 100,000, unlike 9."
KICKS = "Orr had a 70-yard run. Kit hit a 12-yard kick. Orr hit a 30-yard kick. Orr hit a 50-yard kick. "
KICKS += "Orr hit a 20-yard kick. Orr hit a 40-yard kick. Kit hit a 55-yard kick. Pym had a 5-yard run."
PETS = "Old cats nap, dogs bark. Cats nap. Cats eat. Fish swim."
KICK_QUESTION = "Which kick was Orr's?"

# Every bit, in the order that trained weights follow, with a case and the words that have the bit in it.
EVERY_BIT = [
    ("capital", "Who?", KINDS, "On May"),
    ("number", "Who?", KINDS, "4 1990 3rd 21 7 500 15 200,000"),
    ("percent", "Who?", KINDS, "15"),
    ("year", "Who?", KINDS, "1990"),
    ("day", "Who?", KINDS, "4"),
    ("money", "Who?", KINDS, "500"),
    ("score", "Who?", KINDS, "21 7"),
    ("ordinal", "Who?", KINDS, "3rd"),
    ("at least 10", "Who?", SIZES, "Ten 100 1,000 100,000"),
    ("at least 100", "Who?", SIZES, "100 1,000 100,000"),
    ("at least 1000", "Who?", SIZES, "1,000 100,000"),
    ("at least 100000", "Who?", SIZES, "100,000"),
    ("unit asked", "How many hats?", "He has 3 hats, 4 hats, 5 caps and 6 caps.", "3 4"),
    ("shared", "Do cats bark?", PETS, "cats bark Cats Cats"),
    ("rare", "Do cats bark?", PETS, "bark"),
    ("shared pair", "Do cats eat?", PETS, "Cats eat"),
    ("left side", "More dogs than fish?", PETS, "dogs"),
    ("right side", "More dogs than fish?", PETS, "Fish"),
    ("best sentence", "Do old cats nap?", PETS, "Old cats nap , dogs bark ."),
    ("good sentence", "Do cats nap and eat?", PETS, "Old cats nap , dogs bark . Cats nap . Cats eat ."),
    ("best clause", "Do old cats nap?", PETS, "Old cats nap"),
    ("all largest", KICK_QUESTION, KICKS, "70"),
    ("all second largest", KICK_QUESTION, KICKS, "55"),
    ("all smallest", KICK_QUESTION, KICKS, "5"),
    ("all second smallest", KICK_QUESTION, KICKS, "12"),
    ("all first", KICK_QUESTION, KICKS, "70"),
    ("all last", KICK_QUESTION, KICKS, "5"),
    ("alike largest", KICK_QUESTION, KICKS, "55"),
    ("alike second largest", KICK_QUESTION, KICKS, "50"),
    ("alike smallest", KICK_QUESTION, KICKS, "12"),
    ("alike second smallest", KICK_QUESTION, KICKS, "20"),
    ("alike first", KICK_QUESTION, KICKS, "12"),
    ("alike last", KICK_QUESTION, KICKS, "55"),
    ("focus largest", KICK_QUESTION, KICKS, "50"),
    ("focus second largest", KICK_QUESTION, KICKS, "40"),
    ("focus smallest", KICK_QUESTION, KICKS, "20"),
    ("focus second smallest", KICK_QUESTION, KICKS, "30"),
    ("focus first", KICK_QUESTION, KICKS, "30"),
    ("focus last", KICK_QUESTION, KICKS, "40"),
    ("alike", KICK_QUESTION, KICKS, "12 30 50 20 40 55"),
    ("focus", KICK_QUESTION, KICKS, "30 50 20 40"),
    ("above", "Which were under 40 yards?", KICKS, "70 50 55"),
    ("below", "Which were over 20 yards?", KICKS, "12 5"),
    ("meets", "Which were under 20 yards?", KICKS, "12 5"),
    ("fails", "Which were under 50 yards?", KICKS, "70 50 55"),
    ("option", "Which is larger: Poles or Finns?", TOWN, "Finns Poles"),
    ("more", "Which is smaller: Poles or Finns?", TOWN, "Finns"),
    ("less", "Which is larger: Poles or Finns?", TOWN, "Poles"),
    ("earlier", "Which came later, the treaty or the revolt?", WAR, "revolt"),
    ("later", "Which came first, the treaty or the revolt?", WAR, "treaty"),
    ("ahead", "Which came first, the revolt or the treaty?", WAR, "treaty"),
    ("favoured", "Which is smaller: Poles or Finns?", TOWN, "Poles"),
    ("unfavoured", "Which is smaller: Poles or Finns?", TOWN, "Finns"),
]


def marked(question, context, bit, source="context", family="bert"):
    """The words whose first token has the bit."""
    pair = tiny_pair(question, context, family, hints=True)
    text, bits = pair.passage if source == "context" else pair.question, hints(pair)
    words = zip(text.words.spans, text.word_tokens[0] + pair.offset(text), strict=True)
    return [text.string[slice(*span)] for span, token in words if bits[token] & Hint[bit.upper().replace(" ", "_")]]


def test_the_bits_keep_the_order_that_trained_weights_follow():
    expected = [(bit.upper().replace(" ", "_"), 1 << place) for place, (bit, *_) in enumerate(EVERY_BIT)]
    assert [(bit.name, bit.value) for bit in BITS] == expected


@pytest.mark.parametrize("bit, question, context, expected", EVERY_BIT, ids=[case[0] for case in EVERY_BIT])
def test_each_bit_marks_what_it_says(bit, question, context, expected):
    words = marked(question, context, bit)
    if context == KICKS:  # the words around each number share its bits
        words = [word for word in words if word.isdigit()]
    assert words == expected.split()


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
