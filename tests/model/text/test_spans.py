"""From a gold answer to tokens, and from tokens back to the user's text, with each kind of tokenizer."""

import numpy as np
import pytest
from hypothesis import given, settings
from pairs import AWKWARD_TEXT, TOKENIZER_FAMILIES, mentions, tiny_pair, tiny_processor
from tiny import tiny_model

from drop_multispan import InputError
from drop_multispan.model.heads.multi_span import MultiSpanHead
from drop_multispan.model.text.words import Words

each_tokenizer = pytest.mark.parametrize("family", TOKENIZER_FAMILIES)


def found(family, context, answer, starts=()):
    places = mentions(tiny_processor(family), "Who?", context, answer, starts)
    assert all(context[place.start : place.end] == place.text for own in places for place in own)
    return [[place.text for place in own] for own in places]


def tagged(family, question, context, tags, **options):
    """What the tagger answers when it is sure of these tags, one for each word."""
    pair = tiny_pair(question, context, family, **options)
    names = "OBI" if pair.config.tag_scheme == "BIO" else "OI"
    scores = np.array([[0 if name == tag else -9 for name in names] for tag in tags], np.float32)
    return next(MultiSpanHead(pair.config, 2).decode({"tags": scores}, pair))


def test_punctuation_and_unspaced_characters_stand_alone_and_numbers_stay_whole():
    text = "O'Neil's 33-yard, -1,200.5 naïve 2nd 東京👍🏽"
    words = ["O", "'", "Neil", "'", "s", "33", "-", "yard", ",", "-1,200.5", "naïve", "2nd", "東", "京", "👍🏽"]
    assert [text[start:end] for start, end in Words(text).spans] == words


@each_tokenizer
@pytest.mark.parametrize(
    "context, answer, expected",
    [
        ("South Sudan left Sudan.", ["Sudan", "South Sudan"], [["Sudan", "Sudan"], ["South Sudan"]]),
        ("Of 170, 7.5 or 1,007, 7 left.", ["7", "170"], [["7"], ["170"]]),
        ("Ann, ANN and Anna", ["ann", "Ann."], [["Ann", "ANN"]]),
        ("a 33-yard pass", ["33 yard", "33"], [["33-yard"], ["33"]]),
        ("C++ beat C by 5%.", ["C++", "5%"], [["C++"], ["5%"]]),
        ("To Zürich and İznik", ["zurich", "iznik"], [["Zürich"], ["İznik"]]),
        ("😀👍🏽 then Jose\u0301 won", ["José"], [["Jose\u0301"]]),
        ("Ann [SEP] Bob </s> [PAD] Cy", ["Bob", "SEP", "Cy"], [["Bob"], ["SEP"], ["Cy"]]),
        ("He left.", ["stayed"], [[]]),
    ],
)
def test_gold_answers_are_found_as_whole_words_in_the_users_spelling(family, context, answer, expected):
    assert found(family, context, answer) == expected


@pytest.mark.parametrize("family", ["bert", "roberta"])  # the tiny Unigram vocabulary has one unknown token for a run
def test_an_answer_in_unspaced_text_does_not_grow(family):
    assert found(family, "首都は東京です。他住在北京很多年。", ["東京", "北京"]) == [["東京"], ["北京"]]
    assert tagged(family, "Q", "他住在北京很多年", "OOOOBIOOO").answers == ["北京"]


@each_tokenizer
def test_a_given_offset_leaves_out_other_mentions(family):
    [[place]] = mentions(tiny_processor(family), "Ann?", "Ann&amp;Bob saw Ann.", ["Ann"], [16])
    assert (place.source, place.start, place.end) == ("context", 16, 19)


@each_tokenizer
def test_special_tokens_in_a_passage_are_text(family):
    processor = tiny_processor(family)
    batch = processor("Who [CLS]?", "Ann [SEP] Bob [PAD]")
    ids = batch["input_ids"][batch["attention_mask"] > 0].tolist()
    assert [token for token in ids if token in processor.tokenizer.all_special_ids] == [2, 3, 3]


@each_tokenizer
@pytest.mark.parametrize(
    "context, tags, answers",
    [
        ("South Sudan left Sudan", "BIOB", ["South Sudan", "Sudan"]),
        ("170 or 7", "BOB", ["170", "7"]),
        ("Ann Bob", "BB", ["Ann", "Bob"]),
        ("Ann Bob", "BI", ["Ann Bob"]),
        ("Ann, Bob.", "BIBI", ["Ann", "Bob"]),
        ("Ann , Bob", "BBB", ["Ann", "Bob"]),
        ("Ann (Rome) left", "BIIIO", ["Ann (Rome)"]),
        ("Ann (Rome) left", "OBIIO", ["Rome"]),
    ],
)
def test_tags_become_answers(family, context, tags, answers):
    assert tagged(family, "Who", context, "O" + tags).answers == answers


@each_tokenizer
def test_a_name_tagged_twice_is_one_answer_with_both_places(family):
    candidate = tagged(family, "Who", "Ann met ANN", "OBOB")
    assert candidate.answers == ["Ann"]
    assert [item[:4] for item in candidate.evidence] == [("Ann", "context", 0, 3), ("ANN", "context", 8, 11)]


@pytest.mark.parametrize("scheme", ["BIO", "IO"])
@pytest.mark.parametrize("decoding", ["viterbi", "beam", "greedy"])
def test_no_span_joins_the_question_to_the_passage(scheme, decoding):
    tags = "OBII" if scheme == "BIO" else "OIII"
    candidate = tagged("bert", "Not Ann", "Bob Lee", tags, tag_scheme=scheme, tag_decoding=decoding)
    assert candidate.evidence[0][:4] == ("Ann", "question", 4, 7)
    assert found("bert", "Bob Lee", ["Who? Bob"]) == [[]]


def test_without_a_tagger_each_span_of_a_list_supervises_the_span_heads():
    arguments = "Who?", "Ann met Bob.", ["Ann", "Bob"]
    assert tiny_processor()(*arguments)["labels"]["derivable"].tolist() == [[0, 0, 0, 0, 1]]
    assert (tiny_processor(heads=["passage_span"])(*arguments)["labels"]["passage_span"]["starts"] >= 0).sum() == 2


@settings(max_examples=300)
@given(AWKWARD_TEXT)
def test_words_are_in_order_and_hold_every_letter_and_digit(text):
    spans = Words(text).spans
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges) and all(start < end and not text[start].isspace() for start, end in spans)
    inside = {index for span in spans for index in range(*span)}
    assert all(index in inside for index, character in enumerate(text) if character.isalnum())


@pytest.fixture(scope="module", params=TOKENIZER_FAMILIES)
def model(request):
    return tiny_model(request.param, max_seq_length=24, answer_selection="total", max_train_windows=1)


@pytest.mark.filterwarnings("ignore:A question was shortened")
@settings(max_examples=40)
@given(question=AWKWARD_TEXT, context=AWKWARD_TEXT)
def test_any_text_is_learned_from_and_answered_with_offsets_that_select_the_evidence(model, question, context):
    try:
        answers = model.predict(question, context, top_k=30)
    except InputError as error:
        assert "is empty" in str(error) or "no text that can be read" in str(error)
        return
    for place in (place for answer in answers for place in answer["evidence"]):
        text = {"question": question, "context": context}[place["source"]]
        assert place["text"] == text[place["start"] : place["end"]] == place["text"].strip() != ""
    assert model(**model.processor(question, context, [context[-3:], context[:2]])).loss.isfinite()
