"""Where a wrong answer's gold and predicted spans stand: in the question, in the passage or in a table's cells."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

from ..data.example import Example
from ..model.numbers.numerals import Numeral, find_numerals, parse_number
from ..model.text.words import Words

# The start and end of each mark, by its place: "question", "context", or a cell's "row,column".
Marks = dict[str, list[tuple[int, int]]]

_MOST_MENTIONS = 10
# A shorter number often stands in a text by chance: “week 2”, where the answer counts 2 field goals.
_TELLING_DIGITS = 3


class _Text:
    """A text as the model reads it, in whole words and numerals."""

    def __init__(self, text: str, is_cell: bool = False) -> None:
        self.text, self.is_cell = text, is_cell

    @cached_property
    def words(self) -> Words:
        return Words(self.text)

    @cached_property
    def numerals(self) -> list[Numeral]:
        return find_numerals(self.text, cell=self.is_cell)


class Marker:
    """Finds marks. It reads each text once, however many questions are asked of it."""

    def __init__(self) -> None:
        self._texts: dict[tuple[str, bool], _Text] = {}

    def gold(self, example: Example) -> Marks:
        """At the file's offsets if it has them, and else at each mention. A result is not written anywhere."""
        spans = example.answers[0]
        if example.starts:
            return {"context": [(start, start + len(span)) for start, span in zip(example.starts, spans, strict=False)]}
        is_picked = example.type in ("span", "spans") or parse_number(example.formula) is not None
        if example.type == "yes_no" or (example.formula and not is_picked):
            return {}
        return self._mentions(spans if is_picked else filter(_is_telling, spans), _places(example))

    def predicted(self, example: Example, spans: Iterable[str], evidence: list[Mapping[str, Any]] | None) -> Marks:
        """At the answer's own evidence, if any. A file may have been edited, so an offset must select its text."""
        places = _places(example)
        if evidence is None:
            return self._mentions(filter(_is_telling, spans), places)
        marks: Marks = defaultdict(list)
        for item in evidence:
            if item.get("role") or not isinstance(item.get("text"), str):
                continue
            place, start, quoted = _place_of(item), item.get("start"), item["text"]
            text = places.get(place, "")
            if isinstance(start, int) and start >= 0 and text.startswith(quoted, start):
                marks[place].append((start, start + len(quoted)))
            elif found := self._mentions([quoted], {place: text}):
                marks[place] += found[place]
        return marks

    def _mentions(self, spans: Iterable[str], places: Mapping[str, str]) -> Marks:
        marks: Marks = defaultdict(list)
        for span in spans:
            for place, mark in islice(self._find(span, places), _MOST_MENTIONS):
                marks[place].append(mark)
        return marks

    def _find(self, span: str, places: Mapping[str, str]) -> Iterable[tuple[str, tuple[int, int]]]:
        value, words = parse_number(span), Words(span)
        for place, string in places.items():
            key = string, place not in ("question", "context")
            text = self._texts.setdefault(key, _Text(*key))
            if value is not None:
                found = [(numeral.start, numeral.end) for numeral in text.numerals if numeral.value == value]
            else:
                found = [(text.words.spans[a][0], text.words.spans[b][1]) for a, b in text.words.find(words)]
            yield from ((place, mark) for mark in found)


def _is_telling(span: str) -> bool:
    """Whether a mention of it is unlikely to be chance."""
    return parse_number(span) is None or sum(map(str.isdigit, span)) >= _TELLING_DIGITS


def _places(example: Example) -> dict[str, str]:
    cells = {f"{r},{c}": cell for r, row in enumerate(example.table) for c, cell in enumerate(row)}
    return {"question": example.question, **cells, "context": example.context}


def _place_of(evidence: Mapping[str, Any]) -> str:
    if evidence.get("source") == "table":
        return f"{evidence.get('row')},{evidence.get('column')}"
    return str(evidence.get("source"))
