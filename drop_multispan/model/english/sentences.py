"""Where English sentences end: the one rule of the outline, the generator and the documents."""

import regex

from ..text.words import Words

_UNSPACED_STOP = "。"
_STOPS = frozenset([".", "!", "?", _UNSPACED_STOP])
_ABBREVIATIONS = frozenset(
    ["mr", "mrs", "dr", "prof", "st", "jr", "vs", "no", "nr", "lt", "gen", "col", "maj", "capt", "sgt", "gov", "mt"]
)
_CLOSING_MARKS = regex.compile(r"""["'”’)\]」]{0,4}""")


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the white space around it.

    >>> split_sentences("Dr. Orr left. It rained.")
    [(0, 13), (14, 24)]
    """
    words = Words(text)
    cuts = [0]
    for first_word in sentence_starts(text, words):
        stop, after_stop = words.spans[first_word - 1]
        closing = _CLOSING_MARKS.match(text, after_stop)
        cut = closing.end() if closing else after_stop
        if text[stop] == _UNSPACED_STOP or text[cut : cut + 1].isspace():
            cuts.append(cut)
    sentences = []
    for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
        piece = text[start:end]
        if piece.strip():
            sentences.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return sentences


def sentence_starts(text: str, words: Words) -> list[int]:
    """The index of each word that follows the end of a sentence."""
    stops = [index for index, key in enumerate(words.keys[:-1]) if key in _STOPS]
    return [index + 1 for index in stops if _ends_sentence(text, words, index)]


def _ends_sentence(text: str, words: Words, stop: int) -> bool:
    before = words.keys[stop - 1] if stop else ""
    is_initial = len(before) == 1 and before.isascii() and before.isalpha()
    next_start, _ = words.spans[stop + 1]
    return not (is_initial or before in _ABBREVIATIONS or text[next_start].islower())
