"""Questions with passages as the heads see them, without building a model."""

from functools import cache

from hypothesis import strategies as st
from tiny import FAMILIES, tiny_encoder_config, tiny_tokenizer

from drop_multispan.model.config.configuration_drop import DropConfig
from drop_multispan.model.processing_drop import DropProcessor
from drop_multispan.model.text.gold import Label

# One family for each kind of tokenizer: WordPiece, byte-level BPE and Unigram.
TOKENIZER_FAMILIES = ["bert", "roberta", "deberta-v3"]

_PIECES = list("0123456789.,:;-−–/$%½&#()[]'\" \n\t\u00a0\u200b\u200d\u0301\u00ad\x00\ud800\ufe0f１²İßﬁé東한😀…，．")
_PIECES += ["&amp;", "&#160;", "&#0;", "&#x1F600;", "&#8203;", "&fjlig;", ".:45 ", "[SEP]", "</s>", "1914", "Ann"]
_PIECES += [" one", " twenty", " hundred", " million", " dozen", " and", " a"]
AWKWARD_TEXT = st.lists(st.sampled_from(_PIECES) | st.characters(), min_size=1, max_size=24).map("".join)


@cache
def _processor(family):
    return DropProcessor(tiny_tokenizer(FAMILIES[family][0]), DropConfig(encoder_config=tiny_encoder_config(family)))


def tiny_processor(family="bert", **options):
    return _processor(family).with_config(_processor(family).config.replace(**options))


def tiny_pair(question, context, family="bert", **options):
    return tiny_processor(family, **options).pairs([question], [context])[0]


def mentions(processor, question, context, answer, starts=()):
    """For each distinct string of the answer, the evidence of each place where it is found."""
    (pair,) = processor.pairs([question], [context])
    return [[pair.span(*span)[1] for span in spans] for spans in processor.gold(pair, Label(answer, starts)).mentions]
