"""The words and the ruling lines of one page of a PDF, turned so that most of its text is upright."""

import ctypes
import math
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from ...files.cells import raised
from ..blocks import one_line
from ..layout.lines import Page, Rule, Word, lines_of
from ..layout.placing import Box, column_headers, with_entry, with_word
from .pdf_fields import entries

Point = tuple[float, float]
Span = tuple[int, int]  # of a word's characters

_LINE_END_HYPHEN = "\x02"  # PDFium's mark, after which it puts no line break
_WORD = re.compile(r"[^\s\x02]+\x02?")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi(?!um)|bx(?:ti)?\d|cmb\d", re.I)
_RAISED = 0.2  # of the type's size, above the baseline
_THICKEST_RULE = 3.0  # points
_MAX_SEGMENTS = 20_000  # a page with more holds a drawing
_ANGLE_STEP = 15  # degrees; the lines of a scan lean a little
_MAX_LABELS = 300  # at one angle; more are no table's header
_STRIKE_HEIGHTS = (0.18, 0.42)  # of the type's size, above the baseline
_LEAST_SCANNED = 0.3  # of a page
_MAX_STAMP_WORDS = 40  # on a scan; more are its recognised text
_LEAST_DRAWN_LETTERS = 100  # shapes on a page with no text


class _Turn(NamedTuple):
    """From the PDF's coordinates to those of a reader of text at this angle, with y going down; and back."""

    degrees: int

    def __call__(self, x: float, y: float) -> Point:
        if not self.degrees:
            return x, -y
        cos, sin = math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees))
        return x * cos + y * sin, x * sin - y * cos


def read_page(page: Any, number: int) -> Page:
    """Only what is inside the crop box. Slanted words that head no column are only named."""
    characters = _Characters(page.get_textpage())
    by_angle = defaultdict(list)
    for match in _WORD.finditer(characters.text):
        by_angle[characters.angle(match.start())].append(match.span())
    turn = _Turn(max(by_angle, key=lambda angle: len(by_angle[angle]), default=0))
    upright = _part(page, number, characters, by_angle.pop(turn.degrees, []), turn)
    words, turned, slanted = upright.words, [], []
    for angle, spans in by_angle.items():
        is_slanted = (angle - turn.degrees) % 90 != 0
        part = _part(page, number, characters, spans, _Turn(angle), with_rules=not is_slanted)
        labels = dict(_stood_up(part.words, _Turn(angle), turn))
        if upright.words and len(labels) <= _MAX_LABELS:
            for header in column_headers(list(labels), upright, is_slanted):
                words = with_word(words, header)
                del labels[header]
        others = {word for of_label in labels.values() for word in of_label}
        rest = part._replace(words=[word for word in part.words if word in others])
        if is_slanted:
            slanted += [word.text for word in rest.words]
        elif rest.words:
            turned.append(rest)
    is_scan = _is_scan(page, upright.words, turn)
    for entry in entries(page):
        words = with_entry(words, entry.text, Box.around(turn(*corner) for corner in entry.corners))
    return Page(number, words, upright.rules, is_scan, turned, slanted)


def _part(
    page: Any, number: int, characters: "_Characters", spans: Sequence[Span], turn: _Turn, with_rules: bool = True
) -> Page:
    """The words at one angle."""
    shown = _box(page.get_bbox(), turn)
    words = {span: word for span in spans if (word := characters.word(*span, turn)).text and shown.holds(word)}
    rules = [rule for outline in _outlines(page, turn) for rule in _rules(outline)] if with_rules else []
    strikes = _strikes(rules, words)
    kept = []
    for span, word in words.items():
        if span in strikes:
            kept += [characters.word(*rest, turn) for rest in characters.not_struck(span, strikes[span], turn)]
        else:
            kept.append(word)
    return Page(number, [word for word in kept if word.text], rules)


def _box(edges: Sequence[float], turn: _Turn) -> Box:
    left, bottom, right, top = edges
    return Box.around(turn(x, y) for x in (left, right) for y in (bottom, top))


def _strikes(rules: Sequence[Rule], words: dict[Span, Word]) -> dict[Span, list[Rule]]:
    """The rules that strike out words. One of a table or a chart goes on beyond the words that it crosses."""
    lowest, highest = _STRIKE_HEIGHTS
    spans = sorted(words, key=lambda span: words[span].baseline)
    baselines = [words[span].baseline for span in spans]
    largest = max((word.size for word in words.values()), default=0)
    strikes = defaultdict(list)
    for rule in (rule for rule in rules if rule.is_horizontal):
        near = spans[bisect(baselines, rule.position) : bisect(baselines, rule.position + highest * largest)]
        crossed = {
            span: word
            for span in near
            if lowest < ((word := words[span]).baseline - rule.position) / word.size < highest
            and word.left < rule.end
            and rule.start < word.right
        }
        starts_in_word = any(word.left - word.size / 2 < rule.start for word in crossed.values())
        ends_in_word = any(rule.end < word.right + word.size / 2 for word in crossed.values())
        for span in crossed if starts_in_word and ends_in_word else ():
            strikes[span].append(rule)
    return strikes


def _stood_up(words: Sequence[Word], own: _Turn, upright: _Turn) -> Iterator[tuple[Word, list[Word]]]:
    """Each phrase as one narrow, upright word at its lowest point, with the words that it is made of."""
    for line in lines_of(words):
        for phrase in line.phrases:
            ends = (upright(*own(x, phrase.baseline - phrase.size / 3)) for x in (phrase.left, phrase.right))
            x, y = max(ends, key=lambda end: end[1])
            label = phrase._replace(left=x - phrase.size / 4, right=x + phrase.size / 4, baseline=y)
            yield label, [word for word in line.words if phrase.left <= word.left <= phrase.right]


def _is_scan(page: Any, words: Sequence[Word], turn: _Turn) -> bool:
    pictures = islice(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]), _MAX_SEGMENTS)
    boxes = [_box(_matrix_on_page(picture).on_rect(0, 0, 1, 1), turn) for picture in pictures]
    if not words:
        shapes = islice(page.get_objects([pdfium.FPDF_PAGEOBJ_PATH]), _LEAST_DRAWN_LETTERS)
        return bool(boxes) or len(list(shapes)) == _LEAST_DRAWN_LETTERS
    if sum(box.area for box in boxes) < _LEAST_SCANNED * _box(page.get_bbox(), turn).area:
        return False
    return sum(any(box.holds(word) for box in boxes) for word in words) <= _MAX_STAMP_WORDS


class _Characters:
    """PDFium's characters, by their indices in `text`."""

    def __init__(self, textpage: Any) -> None:
        self._owner, self._page = textpage, textpage.raw
        codes = (pdfium.FPDFText_GetUnicode(self._page, index) for index in range(textpage.count_chars()))
        self.text = "".join(chr(code) if code < 0x110000 else " " for code in codes)
        self._matrix, self._box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
        self._x, self._y, self._font = ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)

    def angle(self, index: int) -> int:
        pdfium.FPDFText_GetMatrix(self._page, index, self._matrix)
        degrees = math.degrees(math.atan2(self._matrix.b, self._matrix.a))
        return round(degrees / _ANGLE_STEP) * _ANGLE_STEP % 360 if math.isfinite(degrees) else 0

    def word(self, start: int, stop: int, turn: _Turn) -> Word:
        left, baseline = self._origin(start, turn)
        size, text = self._size(start, turn), self.text[start:stop]
        if any(map(str.isdigit, text)) and len(text) > 1:
            baselines = [self._origin(index, turn)[1] for index in range(start, stop)]
            lowest = max(baselines)
            if baseline < lowest - _RAISED * size and text[0].isdigit():  # a footnote starts with its mark
                baseline, size = lowest, self._size(start + baselines.index(lowest), turn)
            text = "".join(
                raised(c) if y < baseline - _RAISED * size else c for c, y in zip(text, baselines, strict=True)
            )
        # PDFium gives a character beyond the first 65,536 as two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = re.sub(f"[{_LINE_END_HYPHEN}\u00ad]$", "-", text)
        right = max(x for x, _ in self._corners(stop - 1, turn))
        return Word(one_line(text), left, max(left, right), baseline, size, self._is_bold(start))

    def not_struck(self, span: Span, strikes: Sequence[Rule], turn: _Turn) -> Iterator[Span]:
        def is_struck(index: int) -> bool:
            middle = sum(x for x, _ in self._corners(index, turn)) / 2
            return any(rule.start < middle < rule.end for rule in strikes)

        for struck, group in groupby(range(*span), is_struck):
            if not struck:
                indices = list(group)
                yield indices[0], indices[-1] + 1

    def _origin(self, index: int, turn: _Turn) -> Point:
        pdfium.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        return turn(self._x.value, self._y.value)

    def _corners(self, index: int, turn: _Turn) -> tuple[Point, Point]:
        pdfium.FPDFText_GetLooseCharBox(self._page, index, self._box)
        return turn(self._box.left, self._box.top), turn(self._box.right, self._box.bottom)

    def _size(self, index: int, turn: _Turn) -> float:
        pdfium.FPDFText_GetMatrix(self._page, index, self._matrix)
        size = abs(pdfium.FPDFText_GetFontSize(self._page, index)) * math.hypot(self._matrix.c, self._matrix.d)
        if size < 2:  # a bitmap font states no true size
            (_, top), (_, bottom) = self._corners(index, turn)
            size = abs(bottom - top)
        return round(max(size, 1), 1)

    def _is_bold(self, index: int) -> bool:
        length = pdfium.FPDFText_GetFontInfo(self._page, index, self._font, len(self._font), None)
        return 0 < length <= len(self._font) and bool(_BOLD.search(self._font.value))


class _Outline(NamedTuple):
    """Points that are joined by straight lines."""

    points: list[Point]
    is_stroked: bool


def _outlines(page: Any, turn: _Turn) -> Iterator[_Outline]:
    budget = _MAX_SEGMENTS
    x, y, fill, stroke = ctypes.c_float(), ctypes.c_float(), ctypes.c_int(), ctypes.c_int()
    for path in islice(page.get_objects([pdfium.FPDF_PAGEOBJ_PATH]), _MAX_SEGMENTS):
        segments = pdfium.FPDFPath_CountSegments(path)
        if (budget := budget - segments) < 0:
            return
        pdfium.FPDFPath_GetDrawMode(path, fill, stroke)
        matrix = _matrix_on_page(path)
        outlines: list[list[Point]] = []
        for index in range(segments):
            segment = pdfium.FPDFPath_GetPathSegment(path, index)
            pdfium.FPDFPathSegment_GetPoint(segment, x, y)
            if not outlines or pdfium.FPDFPathSegment_GetType(segment) != pdfium.FPDF_SEGMENT_LINETO:
                outlines.append([])
            outlines[-1].append(turn(*matrix.on_point(x.value, y.value)))
        yield from (_Outline(points, bool(stroke.value)) for points in outlines if len(points) > 1)


def _matrix_on_page(item: Any) -> pypdfium2.PdfMatrix:
    matrix = item.get_matrix()
    while item := item.container:
        matrix = matrix.multiply(item.get_matrix())
    return matrix


def _rules(outline: _Outline) -> Iterator[Rule]:
    """A rule is drawn as a line, as a side of a box, or as a thin filled box."""
    for points in pairwise(outline.points) if outline.is_stroked else [outline.points]:
        xs, ys = [x for x, _ in points], [y for _, y in points]
        width, height = max(xs) - min(xs), max(ys) - min(ys)
        if height <= _THICKEST_RULE < width:
            yield Rule(is_horizontal=True, position=min(ys) + height / 2, start=min(xs), end=max(xs))
        elif width <= _THICKEST_RULE < height:
            yield Rule(is_horizontal=False, position=min(xs) + width / 2, start=min(ys), end=max(ys))
