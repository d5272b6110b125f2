"""How an element looks, by its tag, its own style and the page's style sheets: hidden, struck out, raised or apart."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {"address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt"}
_BLOCKS |= {"fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "ol", "p"}
_BLOCKS |= {"pre", "section", "summary", "table", "td", "textarea", "th", "tr", "ul", *HEADINGS}
_NOT_CONTENT = {"script", "style", "template", "noscript", "svg", "nav", "iframe", "title", "noembed", "noframes"}
_NOT_CONTENT |= {"rt", "rp", "annotation", "annotation-xml", "datalist"}
# The tag that an element stands for, by its `role` or its `display`.
_TABLE_PARTS = {"table": "table", "grid": "table", "rowgroup": "tbody", "row": "tr", "cell": "td", "gridcell": "td"}
_TABLE_PARTS |= {"columnheader": "th", "rowheader": "th"}
_SHOWN_AS = {"table": "table", "table-row": "tr", "table-cell": "td", "table-header-group": "thead"}
_SHOWN_AS |= {"table-row-group": "tbody", "table-footer-group": "tfoot"}
_SETS_OUT_ITEMS = ("flex", "inline-flex", "grid", "inline-grid")
_STRUCK = {"del", "s", "strike"}
_PROPERTIES = {"display", "visibility", "text-decoration", "text-decoration-line", "list-style", "list-style-type"}
_PROPERTIES |= {"vertical-align", "position", "top", "bottom", "font-size", "width", "min-width", "float"}

_LINK_MARK = re.compile(r"\[\s*(?:\d+|[a-z]|edit)\s*\]|[¶↑↩#]")  # a link to a footnote, back from it, or to a heading
_FOOTNOTE_MARK = re.compile(r"(?:[(\[]?\d{1,2}[)\]]?,?\s?){1,3}(?<!\d{3})")
_LENGTH = re.compile(r"(-?\d*\.?\d+)([a-z%]+)")
_EMS_IN = {"em": 1, "rem": 1, "ex": 1 / 2, "%": 1 / 100, "px": 1 / 16, "pt": 1 / 12}
_LEAST_RISE = 0.12  # ems

Style = dict[str, str]


class Styles:
    def __init__(self, page: LexborHTMLParser) -> None:
        self._from_sheets: dict[int, Style] = defaultdict(dict)
        self._parsed: dict[str, Style] = {}
        for selector, style in sorted(_rules(page), key=lambda rule: _specificity(rule[0])):
            with suppress(SelectolaxError):  # as in a browser, an unknown selector matches nothing
                for element in page.css(selector):
                    self._from_sheets[element.mem_id].update(style)

    def of(self, element: LexborNode) -> Style:
        own = element.attrs.sget("style")
        if own not in self._parsed:
            self._parsed[own] = _declared(own)
        return self._from_sheets.get(element.mem_id, {}) | self._parsed[own]

    def is_absent(self, element: LexborNode) -> bool:
        """Whether it takes no room on the page, or is no part of the page's text."""
        if element.tag in ("html", "body"):  # some pages hide all until a script has run
            return False
        is_hidden = "hidden" in element.attrs and element.attrs.sget("hidden").lower() != "until-found"
        is_closed = element.tag == "dialog" and "open" not in element.attrs
        if is_hidden or is_closed or element.tag in _NOT_CONTENT or element.attrs.get("role") == "navigation":
            return True
        is_link_mark = element.tag in ("a", "sup") and bool(_LINK_MARK.fullmatch(element.text().strip()))
        return is_link_mark or self.of(element).get("display") == "none"

    def is_blank(self, element: LexborNode) -> bool:
        """Whether it keeps its room, and its text is invisible or struck out."""
        style = self.of(element)
        is_invisible = style.get("visibility") in ("hidden", "collapse") and element.tag not in ("html", "body")
        lines = style.get("text-decoration-line") or style.get("text-decoration", "")
        return is_invisible or element.tag in _STRUCK or "line-through" in lines

    def is_block(self, element: LexborNode) -> bool:
        display = self.of(element).get("display")
        if element.tag in _BLOCKS:
            return display != "inline"
        return display in ("block", "flex", "grid") or self.tag_of(element) in _BLOCKS

    def is_apart(self, element: LexborNode) -> bool:
        """Whether it has a box of its own in its line, so that it needs no space to part it from its neighbours."""
        style = self.of(element)
        has_width = style.get("display") == "inline-block" and ("width" in style or "min-width" in style)
        is_item = element.parent is not None and self.of(element.parent).get("display") in _SETS_OUT_ITEMS
        return has_width or is_item or style.get("float") == "right" or element.tag == "button"

    def tag_of(self, element: LexborNode) -> str | None:
        """A `div` or a `span` can be made a part of a table."""
        if element.tag not in ("div", "span"):
            return element.tag
        by_role = _TABLE_PARTS.get(element.attrs.sget("role"))
        return by_role or _SHOWN_AS.get(self.of(element).get("display", ""), element.tag)

    def is_gap(self, element: LexborNode) -> bool:
        return self.of(element).get("display") == "inline-block" and element.first_child is None

    def is_raised(self, element: LexborNode) -> bool:
        style = self.of(element)
        if element.tag == "sup" or (style.get("vertical-align") == "super" and not self.is_block(element)):
            return True
        # Whole figures are nudged into line in the same way, so it has to look like a mark beside other text.
        if not _is_shifted_up(style) or not _FOOTNOTE_MARK.fullmatch(mark := element.text().strip()):
            return False
        while not self.is_block(element) and element.parent:
            element = element.parent
        return any(character.isalnum() for character in element.text().replace(mark, "", 1))


def _rules(page: LexborHTMLParser) -> Iterator[tuple[str, Style]]:
    """Each selector with its style. Rules for one medium or one width of screen are left out."""
    for sheet in page.css("style"):
        if sheet.attrs.sget("media").lower() in ("", "all", "screen"):
            for rule in tinycss2.parse_stylesheet(sheet.text()):
                if rule.type == "qualified-rule" and (style := _declared(rule.content)):
                    selectors = re.split(r",(?![^(\[]*[)\]])", tinycss2.serialize(rule.prelude))
                    yield from ((selector.strip(), style) for selector in selectors)


def _specificity(selector: str) -> tuple[int, int]:
    return selector.count("#"), sum(map(selector.count, ".[:"))


def _declared(declarations: Any) -> Style:
    return {
        item.lower_name: tinycss2.serialize(item.value).strip().lower()
        for item in tinycss2.parse_blocks_contents(declarations)
        if item.type == "declaration" and item.lower_name in _PROPERTIES
    }


def _is_shifted_up(style: Style) -> bool:
    alignment, size = style.get("vertical-align", ""), style.get("font-size", "")
    if alignment in ("top", "text-top"):
        return "small" in size or 0 < _ems(size) <= 2 / 3 or (size.endswith(("%", "em")) and _ems(size) < 1)
    rise = _ems(alignment)
    if style.get("position") == "relative":
        rise += _ems(style.get("bottom", "")) - _ems(style.get("top", ""))
    return rise >= _LEAST_RISE


def _ems(length: str) -> float:
    match = _LENGTH.fullmatch(length)
    return float(match[1]) * _EMS_IN.get(match[2], 0) if match else 0
