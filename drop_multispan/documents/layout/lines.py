"""Words on a page, and the lines that they form. Distances are in points, and y goes down."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from ...files.cells import raised
from ...model.numbers.figures import is_figure
from ..tables import CURRENCY

# These are in ems: multiples of the type's size.
SAME_LINE = 0.5  # between baselines
CELL_GAP = 0.95  # between words; a space is 0.25 to 0.6
FIGURE_GAP = 0.5  # between two figures
NO_GAP = 0.12
SUPERSCRIPT_RISE = 0.2


class Word(NamedTuple):
    """A word, or a phrase of words with only spaces between them."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool = False


class Rule(NamedTuple):
    """A straight line at y or x = `position`, which runs from `start` to `end` along the other axis."""

    is_horizontal: bool
    position: float
    start: float
    end: float


class Page(NamedTuple):
    """`words` are in the order in which the file draws them. `turned` has the parts that are read from another side."""

    number: int
    words: list[Word]
    rules: list[Rule]
    is_scan: bool = False  # wholly, or in large part
    turned: Sequence["Page"] = ()
    slanted: Sequence[str] = ()  # words that are not read, as a watermark's would fall among the text


class Line:
    """The words at one height, from left to right."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = sorted(words, key=lambda word: word.left)
        self.size = usual_size(words)
        self.baseline = next(word.baseline for word in words if word.size == self.size)
        self.left, self.right = self.words[0].left, max(word.right for word in words)
        self.is_bold = all(word.is_bold for word in words)

    @cached_property
    def phrases(self) -> list[Word]:
        """The words between wide gaps, which in a table are the cells."""
        phrases = [self.words[0]]
        for before, word in zip(self.words, self.words[1:], strict=False):
            gap = (word.left - phrases[-1].right) / self.size
            is_raised = word.size < before.size and word.baseline < before.baseline - SUPERSCRIPT_RISE * self.size
            if word.text == before.text and word.left - before.left < NO_GAP * self.size:
                continue  # printed twice, to look bold
            if CURRENCY.fullmatch(phrases[-1].text) and is_figure(word.text):
                text = word.text
            elif gap > (FIGURE_GAP if is_figure(before.text) and is_figure(word.text) else CELL_GAP):
                phrases.append(word)
                continue
            elif is_raised:
                text = raised(word.text) if gap < NO_GAP else f" {raised(word.text)}"
            else:
                text = f" {word.text}"
            phrases[-1] = phrases[-1]._replace(text=phrases[-1].text + text, right=max(word.right, phrases[-1].right))
        return phrases

    @cached_property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)


def usual_size(words: Iterable[Word]) -> float:
    """The size that most characters have."""
    sizes: Counter[float] = Counter()
    for word in words:
        sizes[word.size] += len(word.text)
    return sizes.most_common(1)[0][0]


def on_one_line(first: Word, second: Word) -> bool:
    return abs(first.baseline - second.baseline) <= SAME_LINE * max(first.size, second.size)


def lines_of(words: Iterable[Word]) -> list[Line]:
    """From the top down."""
    groups: list[list[Word]] = []
    largest = None  # of the last group, and so no superscript
    for word in sorted(words, key=lambda word: word.baseline):
        if largest is None or not on_one_line(largest, word):
            groups.append([])
            largest = word
        groups[-1].append(word)
        largest = word if word.size > largest.size else largest
    return [Line(group) for group in groups]
