"""The answer that supervises a question, and where it is mentioned."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

from ..config.errors import InputError
from ..english.enumerations import enumeration
from ..numbers.numerals import parse_number
from ..numbers.scales import SCALES
from ..query.query import Query
from .cleaning import clean
from .formula import Formula
from .pair import Pair
from .words import Range, Words

_TRUTH_OF = {"yes": True, "no": False}


class Label(NamedTuple):
    """All that a file says of an answer. See `Example` for `starts`, `scale`, `formula`, `sql` and `evidence`.

    `query` is what `sql` says, if that is a query which the head can make.
    """

    strings: Sequence[str]
    starts: Sequence[int] = ()
    scale: str | None = None
    formula: str = ""
    sql: str = ""
    evidence: Sequence[str] = ()
    query: Query | None = None


class Gold:
    """The distinct strings of an answer; none for "no answer".

    Where the label has offsets in the user's context, no other mention counts.
    `partial` says that any one string will do, which is how NABERT+ learns from lists without a tagger.
    Under `split_lists`, one span that is surely a list becomes its items, and one that may be has them `as_list`.
    """

    def __init__(self, pair: Pair, label: Label, partial: bool = False) -> None:
        if label.scale is not None and label.scale not in SCALES:
            raise InputError(f"A scale is one of {', '.join(map(repr, SCALES))} or None, not {label.scale!r}.")
        self.scale = label.scale
        self.formula = Formula(label.formula) if label.formula else None
        self.sql, self.query = label.sql, label.query
        strings, starts = label.strings, label.starts
        if not isinstance(strings, list | tuple) or not all(isinstance(string, str) for string in strings):
            raise InputError(f"An answer must be a string or a list of strings, not {strings!r}.")
        if starts and len(starts) != len(strings):
            raise InputError(f"The answer {list(strings)} has {len(strings)} strings but {len(starts)} offsets.")
        self.as_list: Gold | None = None
        if pair.config.split_lists and (split := _itemised(pair, label)):
            itemised, sure = split
            if sure:
                strings, starts = itemised.strings, itemised.starts
            else:
                self.as_list = Gold(pair, itemised, partial)
        self.strings: list[str] = []
        self.partial = partial
        self.is_marked = bool(starts)
        found: dict[tuple[str, ...], list[Range]] = {}
        for index, original in enumerate(strings):
            string = clean(original, pair.config.clean_text).string.strip()
            if not string:
                continue
            words = Words(string)
            first, last = words.trim(0, len(words.keys) - 1)
            key = tuple(words.keys[first : last + 1])
            if key not in found:
                self.strings.append(string)
                found[key] = [] if starts else mentions_in(pair, words)
            if starts:
                found[key] = sorted({*found[key], *_mention_at(pair, starts[index], starts[index] + len(original))})
        # For each string, ranges of tokens in the pair's sequence.
        self.mentions = list(found.values())
        self.number = parse_number(self.strings[0]) if len(self.strings) == 1 else None
        self.truth = _TRUTH_OF.get(self.strings[0].lower().rstrip(".")) if len(self.strings) == 1 else None
        # For each string of the label's evidence, its mentions in the passage.
        quoted = (mentions_in(pair, Words(clean(words, pair.config.clean_text).string)) for words in label.evidence)
        self.evidence = [[mention for mention in mentions if mention[0] >= len(pair.question)] for mentions in quoted]

    def without_formula(self) -> "Gold":
        other = copy.copy(self)
        other.formula = None
        return other

    @property
    def single_spans(self) -> list[Range]:
        """The mentions that answer the question by themselves."""
        if len(self.mentions) > 1 and not self.partial:
            return []
        return sorted({mention for mentions in self.mentions for mention in mentions})


def _itemised(pair: Pair, label: Label) -> tuple[Label, bool] | None:
    """The label as a list, and whether it surely is one. A span stays whole if it is its own evidence, or in a cell."""
    if len(label.strings) != 1 or label.formula or label.sql or list(label.evidence) == list(label.strings):
        return None
    (span,) = label.strings
    found = enumeration(span, pair.question.string)
    cells = (pair.passage.string[cell.start : cell.end] for cell in pair.passage.cells.all)
    if found is None or any(span in cell for cell in cells):
        return None
    starts = [offset + start for offset in label.starts for start, _ in found.items]
    return label._replace(strings=[span[start:end] for start, end in found.items], starts=starts), found.sure


def mentions_in(pair: Pair, answer: Words) -> list[Range]:
    return [
        (first + pair.offset(text), last + pair.offset(text))
        for text in (pair.question, pair.passage)
        for first, last in text.tokens_of(text.words.find(answer))
    ]


def _mention_at(pair: Pair, start: int, end: int) -> list[Range]:
    text, offset = pair.passage, len(pair.question)
    start, end = text.cleaned.from_original(text.cleaned.context_start + start, text.cleaned.context_start + end)
    words = text.words_at(start, end)
    if start >= end or words[0] > words[1]:
        return []
    return [(first + offset, last + offset) for first, last in text.tokens_of([text.words.trim(*words)])]
