"""Running headers, footers and page numbers, which would otherwise interrupt the text of every page."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from ..blocks import Paragraph, one_line
from .aligned_tables import MAX_ROW_DISTANCE
from .lines import Line, Page, lines_of

MAX_LINES = 2  # of a header or a footer
MAX_STAMP_WORDS = 20  # that are turned along a page's edge
LEAST_GAP = 1.7  # ems between its baseline and the text's
LEAST_SHARE = 0.4  # of the pages have one at the same height; left and right pages may differ
_PAGE_NUMBER = re.compile(r"^\W*(\d{1,4})\b(?![,.]\d)|(?:^|\s)(\d{1,4})(?:\s*(?:/|of)\s*\d+)?\W*$|\bPage (\d{1,4})\b")
_ONLY_A_NUMBER = re.compile(r"[\s–-]*(?:page )?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of) ?\d+)?[\s–-]*", re.I)
_PAGE_OF = re.compile(r"[\s|–-]*(?:\bpage \d+(?: ?(?:/|of) ?\d+)?|\b\d+ of \d+$)[\s|–-]*", re.I)
_LAST_PART_NUMBERS = re.compile(r"[ivx]{1,6}|.*\b1[–/]\d+")


class _Candidate(NamedTuple):
    page: int
    line: Line


def without_margins(pages: Sequence[Page], body_size: float) -> list[Page]:
    """Lines are dropped at a height where page after page has the same words, or its own number."""
    by_height = defaultdict(list)
    for page in pages:
        for line in _outer_lines(lines_of(page.words)):
            if line.size <= 1.25 * body_size:
                by_height[round(line.baseline)].append(_Candidate(page.number, line))
    dropped = defaultdict(set)
    for height in list(by_height):
        level = [candidate for near in (height - 1, height, height + 1) for candidate in by_height.get(near, ())]
        for page_number, line in _running(level, len(pages)):
            dropped[page_number].update(line.words)
    return [page._replace(words=[word for word in page.words if word not in dropped[page.number]]) for page in pages]


def without_turned_margins(pages: Sequence[Page]) -> Iterator[Page]:
    """A stamp along the edge is kept where it first stands. A page that is on its side has its number turned."""
    seen = set()
    for page in pages:
        kept = []
        for part in page.turned:
            text = " ".join(word.text for word in part.words)
            is_repeated = len(part.words) <= MAX_STAMP_WORDS and text in seen
            if not is_repeated and not _ONLY_A_NUMBER.fullmatch(text):
                kept.append(part)
            seen.add(text)
        yield page._replace(turned=kept)


def letterhead(pages: Sequence[Page], bodies: Sequence[Page]) -> list[Paragraph]:
    """What the first two pages both have in their margins, such as a company's name or an invoice's number."""
    if len(pages) < 2:
        return []
    first, second = (_dropped_phrases(page, body) for page, body in zip(pages[:2], bodies[:2], strict=True))
    return [Paragraph(text, pages[0].number) for text in dict.fromkeys(first) if text in second]


def _dropped_phrases(page: Page, body: Page) -> list[str]:
    """Without the page's number."""
    kept = set(body.words)
    lines = lines_of(word for word in page.words if word not in kept)
    texts = (one_line(_PAGE_OF.sub(" ", phrase.text)) for line in lines for phrase in line.phrases)
    return [text for text in texts if any(map(str.isalnum, text))]


def _outer_lines(lines: list[Line]) -> Iterator[Line]:
    """The first and the last few lines, if a gap sets them off from the rest."""
    for inwards in (lines, lines[::-1]):
        for count in range(1, min(MAX_LINES + 1, len(lines))):
            outer, inner = inwards[count - 1], inwards[count]
            if abs(outer.baseline - inner.baseline) > LEAST_GAP * outer.size:
                if not _are_rows_of_a_table(outer, inner):
                    yield from inwards[:count]
                break


def _running(level: list[_Candidate], page_count: int) -> list[_Candidate]:
    pages_with = defaultdict(set)
    for candidate in level:
        for sign in _signs(candidate):
            pages_with[sign].add(candidate.page)
    repeated = [candidate for candidate in level if any(len(pages_with[sign]) > 1 for sign in _signs(candidate))]
    if len({candidate.page for candidate in repeated}) < LEAST_SHARE * page_count:
        repeated = []
    # The first page's footer may differ from the others, and a preface's pages have numbers of their own.
    sizes = {candidate.line.size for candidate in repeated}
    repeated += [c for c in level if c.line.size in sizes and _LAST_PART_NUMBERS.fullmatch(_last_part(c.line))]
    numbers = [candidate for candidate in level if _is_page_number(candidate)]
    return repeated + numbers


def _signs(candidate: _Candidate) -> Iterator[Hashable]:
    """What a running line shares with others: its text, or how far its number is from the page's."""
    yield candidate.line.text
    for match in _PAGE_NUMBER.finditer(candidate.line.text):
        yield int("".join(filter(None, match.groups()))) - candidate.page


def _is_page_number(candidate: _Candidate) -> bool:
    text = candidate.line.text
    digits = re.search(r"\d+", text)
    return bool(_ONLY_A_NUMBER.fullmatch(text)) and (not digits or int(digits[0]) <= candidate.page)


def _last_part(line: Line) -> str:
    return line.phrases[-1].text if len(line.phrases) > 1 else ""


def _are_rows_of_a_table(outer: Line, inner: Line) -> bool:
    """A long table repeats its header on each page too. That may lack a cell in its corner."""
    is_near = abs(outer.baseline - inner.baseline) <= MAX_ROW_DISTANCE * outer.size
    return is_near and len(outer.phrases) > 1 and len(inner.phrases) - len(outer.phrases) in (0, 1)
