"""Word's headers and footers, which hold a letterhead's company, number and date. They are moved into the text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy

from ..blocks import one_line
from .word_styles import Element, Styles, attribute, beside, find, is_on, name_of

_PAGE_FIELD = re.compile(r"\s*(?:PAGE|NUMPAGES|SECTIONPAGES)\b", re.I)
_NUMBER = "\ufffc"  # stands for what such a field shows
_PAGE_NUMBER = re.compile(
    rf"(?:[|•·–—(\[-] *)?(?:\b(?:page|pg\.|p\.)[ :]*)?{_NUMBER}(?: *(?:of|/) *(?:{_NUMBER}|\d+\b)(?: pages\b)?)?"
    r"(?: *\| *P ?a ?g ?e\b)?(?: *[|•·–—)\]-])?",
    re.I,
)
_TITLE_STYLES = ("title", "heading 1")


def add_margins(document: Element, parts: Mapping[str, Element], settings: Element | None, styles: Styles) -> None:
    """Headers go before the text and footers after it, each line once. `parts` has them by the id of their link."""
    if (body := find(document, "body")) is None:
        return
    has_even_pages = is_on(find(settings, "evenAndOddHeaders"))
    seen = {""}
    lines: dict[str, list[Element]] = {"header": [], "footer": []}
    for kind, of_kind in lines.items():
        for link in dict.fromkeys(_shown_links(body, kind, has_even_pages)):
            for line in _cleaned(parts[link]) if link in parts else ():
                if (text := one_line("".join(piece.text or "" for piece in line.iter("{*}t")))) not in seen:
                    seen.add(text)
                    of_kind.append(line)
    start = _after_title(body, styles)
    body[start:start] = lines["header"]
    body.extend(lines["footer"])


def _shown_links(body: Element, kind: str, has_even_pages: bool) -> Iterator[str]:
    """A section takes over what it lacks from the one before. A file keeps parts that are switched off."""
    links: dict[str, str] = {}
    for section in body.iter("{*}sectPr"):
        if name_of(section.getparent()) == "sectPrChange":
            continue
        for reference in section.iterfind(f"{{*}}{kind}Reference"):
            links[attribute(reference, "type") or "default"] = _link_of(reference)
        is_shown = {"first": is_on(find(section, "titlePg")), "default": True, "even": has_even_pages}
        yield from (links[pages] for pages in is_shown if is_shown[pages] and pages in links)


def _link_of(element: Element) -> str:
    return next((value for name, value in element.items() if "/relationships}" in name), "")


def _after_title(body: Element, styles: Styles) -> int:
    """A title stays first, since it names the document. A heading that has others like it is no title."""
    if (first := body.find("{*}p")) is None:
        return 0
    style_id = attribute(find(first, "pPr/pStyle"))
    name = attribute(find(next(styles.chain(style_id), None), "name")) or ""
    uses = sum(attribute(style) == style_id for style in body.iter("{*}pStyle"))
    return body.index(first) + 1 if name.lower() in _TITLE_STYLES and uses == 1 else 0


def _cleaned(part: Element) -> list[Element]:
    """Its paragraphs and tables, without page numbers, and without links, which the main text could not follow."""
    part = deepcopy(part)
    for element in list(filter(_link_of, part.iter())):
        if name_of(element) == "hyperlink":
            element.tag = beside(element, "smartTag")  # whose content is read
        else:
            element.getparent().remove(element)
    for paragraph in list(part.iter(beside(part, "p"))):
        _mark_page_fields(paragraph)
        _drop_page_numbers(_own(paragraph, "t", "tab", "ptab", "br"))
    return list(part)


def _own(paragraph: Element, *names: str) -> list[Element]:
    """Those that are not in a text box within it."""
    elements = paragraph.iter(*(beside(paragraph, name) for name in names))
    return [element for element in elements if next(element.iterancestors(paragraph.tag)) is paragraph]


def _mark_page_fields(paragraph: Element) -> None:
    """A field is one element, or all that is between two marks. The file need not hold what it last showed."""
    in_page_field = False
    for element in _own(paragraph, "fldSimple", "pgNum", "instrText", "fldChar", "t"):
        name = name_of(element)
        if name == "fldSimple" and _PAGE_FIELD.match(attribute(element, "instr") or ""):
            element.tag = beside(element, "r")
            element[:] = [element.makeelement(beside(element, "t"))]
            element[0].text = _NUMBER
        elif name == "pgNum" or (name == "instrText" and _PAGE_FIELD.match(element.text or "")):
            element.tag, element.text = beside(element, "t"), _NUMBER
            in_page_field = name == "instrText"
        elif name == "fldChar" and attribute(element, "fldCharType") == "end":
            in_page_field = False
        elif name == "t" and in_page_field:
            element.text = ""


def _drop_page_numbers(pieces: Sequence[Element]) -> None:
    """With the words around them, as in "Page 2 of 7", which are spread over several runs."""
    texts = [(piece.text or "") if name_of(piece) == "t" else "\t" for piece in pieces]
    blanked = _PAGE_NUMBER.sub(lambda match: " " * len(match[0]), "".join(texts))
    start = 0
    for piece, text in zip(pieces, texts, strict=True):
        if name_of(piece) == "t":
            piece.text = blanked[start : start + len(text)]
        start += len(text)
