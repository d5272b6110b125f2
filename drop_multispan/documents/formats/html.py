"""HTML, and Markdown by way of HTML. Only the file itself is read: no script runs, and no link is followed."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from ...files.decoding import decode
from ...model.config.errors import InputError
from ...model.numbers.figures import is_figure
from ..blocks import MINOR_HEADING, Block, Heading, Paragraph, could_be_heading, one_line, raised
from ..extra import library
from ..tables import has_figures, printed_table
from .source import Source

Element = Any  # of lxml

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {"address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt"}
_BLOCKS |= {"figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "ol", "p", "pre", "section"}
_BLOCKS |= {"summary", "table", "td", "th", "tr", "ul", *_HEADINGS}
_NOT_CONTENT = {"script", "style", "template", "noscript", "svg", "nav", "select", "iframe", "title", "del"}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_LINK_MARK = re.compile(r"\[\s*(?:\d+|[a-z]|edit)\s*\]|[¶↑↩#]")  # a link to a footnote, back from it, or to a heading
_CHARSET = re.compile(rb"""<(?:meta|\?xml)[^>]+(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.I)
_FRONT_MATTER = re.compile(r"\A---\s*\n(?=\w+:)(.*?\n)---\s*\n", re.S)
_MAX_SPAN = 1000  # columns, as in browsers
_MAX_CELL_CHARS = 2000  # a table with a longer cell lays out a page


def read_html(source: Source) -> list[Block]:
    options = replace(source.options, encoding=source.options.encoding or _declared_encoding(source.data))
    return html_blocks(decode(source.data, source.name, options), source)


def read_markdown(source: Source) -> list[Block]:
    markdown = library("markdown_it", f"{source.name}: reading Markdown").MarkdownIt("commonmark").enable("table")
    text = decode(source.data, source.name, source.options)
    return html_blocks(markdown.render(_FRONT_MATTER.sub(r"```\n\1```\n", text)), source)


def html_blocks(text: str, source: Source) -> list[Block]:
    etree = library("lxml.etree", f"{source.name}: reading this format")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, no_network=True)
    root = etree.fromstring(f"{text} ".encode(), parser)
    if root is None:
        return []
    if parser.error_log.filter_from_fatals():
        cause = parser.error_log.filter_from_fatals()[0].message.partition(",")[0].strip()
        raise InputError(f"{source.name}: the HTML cannot be read to its end ({cause}).")
    title = one_line(root.findtext("head/title") or "")
    for element in root.iter():
        _prepare(element)
    blocks = _Page(source, etree).blocks_of(root)
    has_title = any(isinstance(block, Heading) and block.level == 1 for block in blocks)
    return [Heading(title, 1), *blocks] if title and blocks and not has_title else blocks


def _declared_encoding(data: bytes) -> str | None:
    """Latin-1 and ASCII mean Windows-1252, as they do in browsers."""
    declared = _CHARSET.search(data[:4096])
    try:
        name = codecs.lookup(declared[1].decode()).name if declared else "utf-8"
    except LookupError:
        return None
    return None if name.startswith("utf") else "cp1252" if name in ("ascii", "iso8859-1") else name


def _prepare(element: Element) -> None:
    """Mark what a reader of the page would not take for its text."""
    is_hidden = element.get("hidden") is not None or _HIDDEN.search(element.get("style", ""))
    is_mark = element.tag in ("a", "sup") and _LINK_MARK.fullmatch("".join(element.itertext()).strip())
    if element.tag not in ("html", "body") and (is_hidden or is_mark or element.get("role") == "navigation"):
        element.tag = "template"


class _Page:
    """Walks the elements without recursion, since tags that are never closed nest deeply."""

    def __init__(self, source: Source, etree: Any) -> None:
        self._source, self._etree = source, etree
        self._cells = 0

    def blocks_of(self, root: Element) -> list[Block]:
        blocks: list[Block] = []
        words: list[str] = []

        def end_paragraph() -> None:
            if text := one_line("".join(words)):
                blocks.append(Paragraph(text))
            words.clear()

        walk = self._etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if element.tag in _BLOCKS:
                end_paragraph()
            if event == "end":
                words.append(element.tail or "")
            elif element.tag in _NOT_CONTENT:
                walk.skip_subtree()
            elif (whole := self._as_a_whole(element)) is not None:
                blocks += whole
                walk.skip_subtree()
            elif element.tag == "br" and _is_second_break(element):
                end_paragraph()
            elif element.tag == "sup":
                words.append(self._text(element))
                walk.skip_subtree()
            else:
                words.append(" " if element.tag == "br" else element.text or "")
        end_paragraph()
        return blocks

    def _as_a_whole(self, element: Element) -> list[Block] | None:
        """The blocks of a heading, a listing or a table of data. Any other element is walked into."""
        if element.tag == "table":
            return self._table(element)
        if element.tag == "pre":
            parts = map(one_line, re.split(r"\n\s*\n", self._text(element)))
            return [Paragraph(part) for part in parts if part]
        if element.tag in _HEADINGS or _is_bold_line(element):
            text = one_line(self._text(element))
            if element.tag in _HEADINGS or could_be_heading(text):
                return [Heading(text, _HEADINGS.get(element.tag, MINOR_HEADING))] if text else []
        return None

    def _text(self, root: Element) -> str:
        words = []
        superscripts = 0  # that are open
        walk = self._etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if element.tag == "sup":
                superscripts += 1 if event == "start" else -1
            if element.tag in _BLOCKS or element.tag == "br":
                words.append(" ")
            if event == "start" and element.tag in _NOT_CONTENT:
                walk.skip_subtree()
            elif event == "start" or element is not root:
                text = (element.text if event == "start" else element.tail) or ""
                words.append(raised(text) if superscripts else text)
        return "".join(words)

    def _table(self, table: Element) -> list[Block] | None:
        inner = (element for element in table.iterdescendants("table", "h1", "h2"))
        if table.get("role") == "presentation" or next(inner, None) is not None:
            return None
        rows = [row for row in table.iter("tr") if row.getparent().tag != "template"]
        rows.sort(key=lambda row: row.getparent().tag == "tfoot")
        grid = list(self._grid(rows))
        cells = [cell for row in grid for cell in row]
        if len(grid) < 2 or max(map(len, grid)) < 2 or max(map(len, cells)) > _MAX_CELL_CHARS:
            return None
        self._source.check_cells(len(grid) * max(map(len, grid)))
        captions = [one_line(self._text(caption)) for caption in table.iter("caption")]
        return [*(Paragraph(caption) for caption in captions if caption), *printed_table(grid)]

    def _grid(self, rows: list[Element]) -> Iterator[list[str]]:
        """A merged label stands in each row that it covers, and a merged header over each column. A figure is once."""
        from_above: dict[
            int, tuple[str, int]
        ] = {}  # by column: a cell's text, and the first row that it does not cover
        in_header = True
        for number, row in enumerate(rows):
            cells = {column: text for column, (text, stop) in from_above.items() if number < stop}
            own = [(cell, one_line(self._text(cell))) for cell in row.iter("td", "th")]
            in_header = in_header and not has_figures(text for _, text in own)
            free_columns = (column for column in count() if column not in cells)
            for cell, text in own:
                for step in range(_span(cell, "colspan")):
                    column = next(free_columns)
                    is_header = in_header and column > step  # one that starts in the first column is a title
                    cells[column] = text if step == 0 or is_header else ""
                    is_repeated = not is_figure(text) and not (in_header and cell.tag == "th")
                    from_above[column] = (cells[column] if is_repeated else "", number + _span(cell, "rowspan"))
                self._source.check_cells(self._cells + len(cells))
            width = max(cells, default=-1) + 1
            self._cells += width
            self._source.check_cells(self._cells)
            yield [cells.get(column, "") for column in range(width)]


def _span(cell: Element, attribute: str) -> int:
    digits = re.match(r"\s*0*([1-9][0-9]{0,5})", cell.get(attribute, ""))
    return min(int(digits[1]), _MAX_SPAN) if digits else 1


def _is_second_break(element: Element) -> bool:
    previous = element.getprevious()
    return previous is not None and previous.tag == "br" and not (previous.tail or "").strip()


def _is_bold_line(element: Element) -> bool:
    """Many writers make a heading by setting a paragraph in bold."""
    if element.tag != "p" or len(element) != 1 or element[0].tag not in ("b", "strong"):
        return False
    return not (element.text or "").strip() and not (element[0].tail or "").strip()
