import html

import pytest
from hypothesis import given, settings
from pairs import AWKWARD_TEXT, mentions, tiny_pair, tiny_processor

from drop_multispan.model.text.cleaning import clean


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Marks&nbsp;&amp;&#160;Co", "Marks & Co"),
        ("caf&eacute; &#x41; &amp;quot;x&amp;quot;", 'café A "x"'),
        ("The fort fell.:87 They fled.:201-203", "The fort fell. They fled."),
        ('He said "go.":12,14:15 So they went.', 'He said "go." So they went.'),
    ],
)
def test_entities_are_decoded_and_page_references_dropped(text, expected):
    assert clean(text).string == expected
    assert clean(text, enabled=False).string == text


@pytest.mark.parametrize(
    "text", ["at 9:30, by 2:1, with 0:07 left", "Q&A; and B&B;", "H&M", "?x=2&reg=3&para=4", "Score: 12", "No.:12b"]
)
def test_times_ratios_and_ampersands_are_left_alone(text):
    assert clean(text).string == text


def test_page_references_and_entities_are_not_operands():
    pair = tiny_pair("How many?", "The fort fell.:87 Then&#160;12 fled.:201-203")
    assert [operand.numeral.value for operand in pair.operands] == [12]


def test_offsets_select_a_cleaned_answer_in_the_users_text():
    context = "It fell.:87 Then Marks&#160;&amp; Co closed."
    [[found]] = mentions(tiny_processor(), "Who?", context, ["Marks & Co"])
    assert found.text == context[found.start : found.end] == "Marks&#160;&amp; Co"


@settings(max_examples=300)
@given(AWKWARD_TEXT)
def test_every_cleaned_character_leads_back_to_what_it_stands_for(text):
    cleaned = clean(text)
    cleaned.string.encode()
    assert len(cleaned.starts) == len(cleaned.ends) == len(cleaned.string)
    for index, character in enumerate(cleaned.string):
        start, end = cleaned.to_original(index, index + 1)
        source = html.unescape(html.unescape(html.unescape(text[start:end])))
        assert character in source or (character == " " and source.isspace()) or "\ud800" <= source <= "\udfff"
        assert index in range(*cleaned.from_original(start, end))
