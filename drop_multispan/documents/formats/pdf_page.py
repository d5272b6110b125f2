"""The words and the ruling lines of one page of a PDF, turned so that most of its text is upright."""

import ctypes
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from ..blocks import one_line, raised
from ..layout.lines import Page, Rule, Word

Point = tuple[float, float]

_LINE_END_HYPHEN = "\x02"  # PDFium's mark, after which it puts no line break
_WORD = re.compile(r"[^\s\x02]+\x02?")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi(?!um)|bx(?:ti)?\d|cmb\d", re.I)
_RAISED = 0.2  # of the type's size, above the baseline
_THICKEST_RULE = 3.0  # points
_MAX_SEGMENTS = 20_000  # a page with more holds a drawing
_ANGLE_STEP = 15  # degrees; the lines of a scan lean a little


class _Turn(NamedTuple):
    """From the PDF's coordinates to those of a reader of text at this angle, with y going down."""

    degrees: int

    def __call__(self, x: float, y: float) -> Point:
        if not self.degrees:
            return x, -y
        cos, sin = math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees))
        return x * cos + y * sin, x * sin - y * cos


def read_page(page: Any, number: int) -> Page:
    """Text at another angle than the rest, such as a watermark, is left out."""
    characters = _Characters(page.get_textpage())
    by_angle = defaultdict(list)
    for match in _WORD.finditer(characters.text):
        by_angle[characters.angle(match.start())].append(match.span())
    turn = _Turn(
        Counter({angle: len(spans) for angle, spans in by_angle.items()}).most_common(1)[0][0] if by_angle else 0
    )
    words = [word for start, stop in by_angle[turn.degrees] if (word := characters.word(start, stop, turn)).text]
    has_picture = not words and next(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]), None) is not None
    rules = [rule for outline in _outlines(page, turn) for rule in _rules(outline)]
    return Page(number, words, rules, has_picture)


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
