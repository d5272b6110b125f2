"""The text of an HTML page, as headings, paragraphs and tables."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto

import regex
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...files.cells import raised
from ..blocks import MINOR_HEADING, Block, Heading, Paragraph, Table, could_be_heading, joined, one_line
from ..tables import has_figures, printed_table
from .html_styles import HEADINGS, Styles
from .html_tables import TableReader
from .list_numbers import spelled
from .plain import typed_blocks
from .source import Source

_GAP = "\x1f"  # stands for a line break or a tab, until the line is put together
_EDGE = "\x1e"  # of a box within a line
_EDGES_IN_FIGURE = regex.compile(rf"(?<=[\p{{Sc}}(]){_EDGE}+|{_EDGE}+(?=[.,;:%)\p{{No}}])")
_STACKED_MATH = "mfrac, msup, msubsup, msqrt, mroot, mtable"
_TYPED_FIELDS = ("", "text", "number", "date", "email", "tel", "url")
_LIST_STYLES = {"decimal": "1", "decimal-leading-zero": "01", "lower-roman": "i", "upper-roman": "I", "none": ""}
_LIST_STYLES |= {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}


class _Break(Enum):
    LINE = auto()
    PARAGRAPH = auto()


_Piece = str | _Break | list[Block]


class HtmlPage:
    def __init__(self, text: str, source: Source) -> None:
        self._page = LexborHTMLParser(text)
        self._styles = Styles(self._page)
        self._tables = TableReader(self._styles, self._cell_lines, source)
        self._on_unread, self._lacks_equations = source.on_unread, False
        self._item_numbers = dict(item for items in self._page.css("ol") for item in self._numbered(items))

    def blocks(self) -> list[Block]:
        blocks = list(_blocks_of(self._pieces(self._page.body, finds_blocks=True))) if self._page.body else []
        if self._lacks_equations:
            self._on_unread("Equations were not read.")
        title = one_line(element.text()) if (element := self._page.css_first("head > title")) else ""
        has_title = any(isinstance(block, Heading) and block.level == 1 for block in blocks)
        return [Heading(title, 1), *blocks] if title and blocks and not has_title else blocks

    def _pieces(self, root: LexborNode, finds_blocks: bool = False) -> Iterator[_Piece]:
        """In reading order. There is no recursion, since tags that are never closed nest deeply."""
        waiting: list[tuple[LexborNode | _Break | str, bool]] = [(root, False)]  # with whether it is raised
        number = ""  # of the list's item whose text has yet to start
        while waiting:
            node, is_raised = waiting.pop()
            if isinstance(node, _Break | str):
                yield node
            elif node.is_text_node:
                text = node.text()
                if number and text.strip():
                    yield number
                    number = ""
                yield raised(text) if is_raised else text
            elif not node.is_element_node or self._styles.is_absent(node) or self._styles.is_blank(node):
                continue
            elif node.tag == "br":
                yield _Break.LINE
            elif node.tag in ("input", "select"):
                yield f" {_entered(node)} "
            elif node.tag == "math" and node.css_first(_STACKED_MATH):
                yield f" {self._formula(node)} "
            elif self._styles.is_gap(node):
                yield _GAP
            elif finds_blocks and not number and (whole := self._as_a_whole(node)) is not None:
                yield whole
            else:
                if self._styles.is_block(node):
                    yield _Break.PARAGRAPH
                    waiting.append((_Break.PARAGRAPH, False))
                    number = self._item_numbers.get(node.mem_id, number)
                elif self._styles.is_apart(node):
                    yield _EDGE
                    waiting.append((_EDGE, False))
                is_raised = is_raised or self._styles.is_raised(node)
                waiting += [(child, is_raised) for child in reversed(list(node.iter(include_text=True)))]

    def _text(self, element: LexborNode) -> str:
        return "".join(piece if isinstance(piece, str) else _GAP for piece in self._pieces(element))

    def _line(self, element: LexborNode) -> str:
        return _as_line(self._text(element))

    def _cell_lines(self, cell: LexborNode) -> list[str]:
        """A cell with only a picture, such as a tick, has the words that stand for it."""
        lines = [line for line in map(_as_line, self._text(cell).split(_GAP)) if line]
        if lines or self._styles.is_blank(cell):
            return lines
        pictures = (picture for picture in cell.css("img[alt]") if not self._styles.is_absent(picture))
        return [words for picture in pictures if (words := one_line(picture.attrs.sget("alt")))]

    def _formula(self, math: LexborNode) -> str:
        """Read along the line, a half would be 12."""
        if not (written := math.attrs.sget("alttext")):
            self._lacks_equations = True
        return written

    def _as_a_whole(self, element: LexborNode) -> list[Block] | None:
        """The blocks of a heading, a listing or a table of data. Any other element is walked into."""
        if self._styles.tag_of(element) == "table" and (grid := self._tables.grid(element)):
            captions = [self._line(child) for child in element.iter() if child.tag == "caption"]
            return [*(Paragraph(caption) for caption in captions if caption), *printed_table(grid)]
        if element.tag == "pre":
            parts = re.split(r"\n\s*\n", self._text(element).replace(_GAP, "\n"))
            return [block for part in parts if _as_line(part) for block in _preformatted(part)]
        if element.tag in HEADINGS or _is_bold_line(element):
            text = self._line(element)
            if element.tag in HEADINGS or could_be_heading(text):
                return [Heading(text, HEADINGS.get(element.tag or "", MINOR_HEADING))] if text else []
        return None

    def _numbered(self, ordered_list: LexborNode) -> Iterator[tuple[int, str]]:
        """The number that is shown before each item, by the item's identity."""
        items = [item for item in ordered_list.iter() if item.tag == "li" and not self._styles.is_absent(item)]
        step = -1 if "reversed" in ordered_list.attrs else 1
        number = _whole_number(ordered_list, "start", len(items) if step < 0 else 1)
        for item in items:
            number = _whole_number(item, "value", number)
            style = self._styles.of(ordered_list) | self._styles.of(item)
            names = (style.get("list-style-type") or style.get("list-style", "")).split()
            styled = (_LIST_STYLES[name] for name in names if name in _LIST_STYLES)
            if (first := next(styled, ordered_list.attrs.sget("type")[:1] or "1")) and item.text().strip():
                yield item.mem_id, f"{spelled(number, first)}. "
            number += step


def _blocks_of(pieces: Iterable[_Piece]) -> Iterator[Block]:
    """A second line break in a row ends a paragraph."""
    words: list[str] = []
    after_line_break = False
    for piece in [*pieces, _Break.PARAGRAPH]:
        if isinstance(piece, str):
            words.append(piece)
            after_line_break = after_line_break and not piece.strip()
        elif piece is _Break.LINE and not after_line_break:
            words.append(_GAP)
            after_line_break = True
        else:
            if text := _as_line("".join(words)):
                yield Paragraph(text)
            words, after_line_break = [], False
            if isinstance(piece, list):
                yield from piece


def _as_line(text: str) -> str:
    """Boxes stand apart, but a price can have one for each of its parts."""
    if _EDGE in text:
        text = _EDGES_IN_FIGURE.sub("", text).replace(_EDGE, _GAP)
    return joined(text.split(_GAP))


def _preformatted(text: str) -> list[Block]:
    """Figures that spaces set in columns are a table. Anything else, such as a program, is one paragraph."""
    blocks = typed_blocks(text)
    rows = (row for block in blocks if isinstance(block, Table) for row in block.body)
    return blocks if any(has_figures(row.cells[1:]) for row in rows) else [Paragraph(_as_line(text))]


def _entered(field: LexborNode) -> str:
    """What a form's field shows."""
    kind = field.attrs.sget("type").lower()
    if field.tag == "select":
        return ", ".join(option.text() for option in field.css("option[selected]"))
    if kind in ("checkbox", "radio"):
        return "☒" if "checked" in field.attrs else "☐"
    return field.attrs.sget("value") if kind in _TYPED_FIELDS else ""


def _whole_number(element: LexborNode, attribute: str, default: int) -> int:
    digits = re.match(r"\s*-?[0-9]{1,9}", element.attrs.sget(attribute))
    return int(digits[0]) if digits else default


def _is_bold_line(element: LexborNode) -> bool:
    """Many writers make a heading by setting a paragraph in bold."""
    if element.tag != "p":
        return False
    tags = {child.tag for child in element.iter(include_text=True) if child.text().strip()}
    return bool(tags) and tags <= {"b", "strong"}
