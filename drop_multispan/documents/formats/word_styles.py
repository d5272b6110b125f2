"""Word's XML, and the properties that a paragraph or a run of text has, by itself or through its styles."""

from collections.abc import Iterator
from typing import Any

Element = Any  # of lxml

_OFF = ("0", "false", "off")
_MAX_STYLE_DEPTH = 20  # a damaged file's styles can be based on each other


def find(parent: Element | None, path: str) -> Element | None:
    """In any namespace, since "strict" files have their own."""
    return None if parent is None else parent.find("/".join(f"{{*}}{step}" for step in path.split("/")))


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def beside(element: Element, name: str) -> str:
    """The full name of a tag or an attribute in the element's namespace."""
    return element.tag.removesuffix(name_of(element)) + name


def attribute(element: Element | None, name: str = "val") -> str | None:
    return None if element is None else element.get(beside(element, name))


def number(element: Element | None, default: int, name: str = "val") -> int:
    text = attribute(element, name) or ""
    return int(text) if text.removeprefix("-").isdecimal() else default


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch) not in _OFF


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = () if root is None else root.iterfind("{*}style")
        self._by_id = {attribute(style, "styleId"): style for style in styles}

    def chain(self, style_id: str | None) -> Iterator[Element]:
        """The style, and those that it is based on."""
        for _ in range(_MAX_STYLE_DEPTH):
            if style_id is None or (style := self._by_id.get(style_id)) is None:
                return
            yield style
            style_id = attribute(find(style, "basedOn"))

    def of_paragraph(self, paragraph: Element, path: str) -> Element | None:
        return _first([paragraph, *self._paragraph_styles(paragraph)], f"pPr/{path}")

    def of_run(self, run: Element, paragraph: Element | None) -> dict[str, Element]:
        """Each property by its name. The `pPr` of a paragraph stands for the run that is its end mark."""
        holders = [run, *self.chain(attribute(find(run, "rPr/rStyle"))), *self._paragraph_styles(paragraph)]
        return {name_of(item): item for holder in reversed(holders) for item in holder.iterfind("{*}rPr/*")}

    def _paragraph_styles(self, paragraph: Element | None) -> Iterator[Element]:
        return self.chain(attribute(find(paragraph, "pPr/pStyle")))


def _first(holders: list[Element], path: str) -> Element | None:
    return next((found for holder in holders if (found := find(holder, path)) is not None), None)
