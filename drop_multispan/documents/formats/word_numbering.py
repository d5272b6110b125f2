"""The numbers of Word's clauses, headings and lists. The file holds only their patterns, such as "Clause %1.%2"."""

import re
from collections import defaultdict

from .list_numbers import spelled
from .word_styles import Element, Styles, attribute, find, is_on, number

# Any other format, such as numbers in words, is read as digits.
_FIRST_NUMBER = {"decimalZero": "01", "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_PLACE = re.compile(r"%([1-9])")


class Numbering:
    """It is shown a document's paragraphs in order. Lists with the same definition count together."""

    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._lists = _by_attribute(root, "num", "numId")
        self._definitions = _by_attribute(root, "abstractNum", "abstractNumId")
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)  # by definition, then by depth
        self._started: set[tuple[Element, int]] = set()

    def next_number(self, paragraph: Element) -> str:
        """What stands before the paragraph, or nothing for a bullet or a plain paragraph."""
        list_ = self._lists.get(attribute(self._styles.of_paragraph(paragraph, "numPr/numId")))
        if list_ is None or (definition := self._definition(list_)) is None:
            return ""
        overrides = {number(item, 0, "ilvl"): item for item in list_.iterfind("{*}lvlOverride")}
        levels = {number(level, 0, "ilvl"): level for level in [*definition.iter("{*}lvl"), *list_.iter("{*}lvl")]}
        depth = self._depth(paragraph, levels)
        counts = self._counts[definition]

        def start(at: int) -> int:
            return number(find(overrides.get(at), "startOverride"), number(find(levels.get(at), "start"), 0))

        if find(overrides.get(depth), "startOverride") is not None and (list_, depth) not in self._started:
            counts.pop(depth, None)
        self._started.add((list_, depth))
        counts[depth] = counts[depth] + 1 if depth in counts else start(depth)
        for other, level in levels.items():
            if other < depth:
                counts.setdefault(other, start(other))
            elif other > depth and depth < number(find(level, "lvlRestart"), other):
                counts.pop(other, None)
        return _label(levels, depth, counts)

    def _definition(self, list_: Element) -> Element | None:
        """A definition can stand for that of a list style."""
        definition = self._definitions.get(attribute(find(list_, "abstractNumId")))
        style = next(self._styles.chain(attribute(find(definition, "numStyleLink"))), None)
        linked = self._lists.get(attribute(find(style, "pPr/numPr/numId")))
        return self._definitions.get(attribute(find(linked, "abstractNumId")), definition)

    def _depth(self, paragraph: Element, levels: dict[int, Element]) -> int:
        style = attribute(find(paragraph, "pPr/pStyle"))
        of_style = (depth for depth, level in levels.items() if style and attribute(find(level, "pStyle")) == style)
        return number(self._styles.of_paragraph(paragraph, "numPr/ilvl"), next(of_style, 0))


def _label(levels: dict[int, Element], depth: int, counts: dict[int, int]) -> str:
    level = levels.get(depth)
    if _format(level) == "bullet":
        return ""

    def filled(place: re.Match[str]) -> str:
        at = int(place[1]) - 1
        if at not in counts or _format(levels.get(at)) == "none":
            return ""
        first = _FIRST_NUMBER.get(_format(levels.get(at)), "1")
        return spelled(counts[at], "1" if is_on(find(level, "isLgl")) and first.isalpha() else first)

    return _PLACE.sub(filled, attribute(find(level, "lvlText")) or "")


def _format(level: Element | None) -> str:
    return attribute(find(level, "numFmt")) or "decimal"


def _by_attribute(root: Element | None, tag: str, name: str) -> dict[str | None, Element]:
    return {} if root is None else {attribute(item, name): item for item in root.iterfind(f"{{*}}{tag}")}
