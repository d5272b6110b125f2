"""Lines of text as paragraphs and headings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from ..blocks import Heading, Paragraph, could_be_heading
from ..tables import CAPTION
from .lines import Line, Page, lines_of, usual_size
from .wrapping import LEADER, LIST_ITEM, Vocabulary

LARGER = 1.12  # than the body's size, for a heading
PARAGRAPH_GAP = 1.2  # times the usual distance between lines
WIDEST_SPACING = 2.0  # ems
LEAST_WRAPPED_WORDS = 6
INDENT = 0.7  # ems
SHORT_LINE = 0.75  # of the width of the longer of two lines
MAX_HEADING_LINES = 3
_ENDS_SENTENCE = regex.compile(r"""(?r)[.!?:。]["'”’)\]]*\p{No}*$""")


class Typography:
    """How a document sets its body text, against which its headings and its paragraphs' gaps stand out."""

    def __init__(self, pages: Sequence[Page]) -> None:
        words = [word for page in pages for word in page.words]
        self.size = usual_size(words)
        self.is_bold = 2 * sum(word.is_bold for word in words) > len(words)
        lines = [lines_of(word for word in page.words if word.size == self.size) for page in pages]
        self.vocabulary = Vocabulary(" ".join(word.text for word in words))
        # Only lines that surely run on are measured, or a page of one-line paragraphs would look double-spaced.
        distances = Counter(
            round((line.baseline - above.baseline) / self.size, 1)
            for of_page in lines
            for above, line in pairwise(of_page)
            if line.words[0].text[0].islower() and not ends_sentence(above.words[-1].text)
        )
        self.leading = next((distance for distance, _ in distances.most_common() if 1 <= distance <= 2.6), 1.2)

    def blocks(self, lines: Sequence[Line], page: int) -> Iterator[Heading | Paragraph]:
        starts = [index for index, pair in enumerate(pairwise(lines), 1) if self._starts_paragraph(*pair)]
        for start, stop in pairwise([0, *starts, len(lines)]):
            if text := self.vocabulary.join(LEADER.sub(" ", line.text) for line in lines[start:stop]):
                first = lines[start]
                if stop - start <= MAX_HEADING_LINES and self._stands_out(first) and _reads_as_heading(text):
                    yield Heading(text, -round(first.size), page)  # the larger, the higher
                else:
                    yield Paragraph(text, page)

    def _stands_out(self, line: Line) -> bool:
        return line.size >= LARGER * self.size or (line.is_bold and not self.is_bold and line.size >= 0.9 * self.size)

    def _starts_paragraph(self, above: Line, line: Line) -> bool:
        size = max(above.size, line.size)
        distance = (line.baseline - above.baseline) / size
        runs_on = line.text[0].islower() and not ends_sentence(above.text)
        # An abstract or a quotation can have a wider spacing than the body.
        is_wrapped = runs_on and len(above.words) >= LEAST_WRAPPED_WORDS and distance <= WIDEST_SPACING
        if distance > PARAGRAPH_GAP * max(self.leading, 1.2) and not is_wrapped:
            return True
        if above.size >= LARGER * max(line.size, self.size):
            return True
        if LIST_ITEM.match(line.text) and (ends_sentence(above.text) or not line.text[0].isalnum()):
            return True
        if LEADER.search(above.text):
            return True
        if runs_on:
            return False
        if size >= LARGER * min(above.size, line.size) or above.is_bold != line.is_bold:
            return True
        if self._stands_out(line):
            return False
        is_short = above.right + line.words[0].right - line.left < line.left + SHORT_LINE * (line.right - line.left)
        is_indented = line.left - above.left > INDENT * size and not LIST_ITEM.match(above.text)
        return is_short or (is_indented and ends_sentence(above.text))


def ends_sentence(text: str) -> bool:
    return bool(_ENDS_SENTENCE.search(text))


def _reads_as_heading(text: str) -> bool:
    return could_be_heading(text) and not CAPTION.match(text)
