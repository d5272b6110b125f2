"""Markdown, by way of HTML. A tag that is never closed, as in "the <title> element", is only a word."""

import html
import re
from collections.abc import Sequence
from typing import Any

from ...files.decoding import decode
from ..blocks import Block
from ..extra import library
from .html import html_blocks
from .source import Source

_FRONT_MATTER = re.compile(r"\A---\s*\n(?=\w+:)(.*?\n)---\s*\n", re.S)
_TAG = re.compile(r"<(?P<closing>/?)(?P<name>[a-z][\w-]*)", re.I)
_NEVER_CLOSED = ("br", "hr", "img", "input", "wbr", "li", "p")
# Left open, each of these would hide the rest of the file.
_HIDING_TAG = re.compile(
    r"<(script|style|title|textarea|iframe|select|template|noscript|noframes|plaintext|xmp|svg|nav|del|s)(?=[\s>])",
    re.I,
)


def read_markdown(source: Source) -> list[Block]:
    markdown = library("markdown_it", f"{source.name}: reading Markdown").MarkdownIt("commonmark")
    markdown.enable(["table", "strikethrough"])
    markdown.block.ruler.at("html_block", _html_block, {"alt": ["paragraph", "reference", "blockquote"]})
    markdown.core.ruler.push("open_tags_as_words", _open_tags_as_words)
    markdown.add_render_rule("html_block", _rendered_block)
    text = decode(source.data, source.name, source.options).replace("\0", "")
    return html_blocks(markdown.render(_FRONT_MATTER.sub(r"```\n\1```\n", text)), source)


def _is_closed(tag: re.Match[str], text: str, start: int = 0) -> bool:
    return bool(re.compile(rf"</{tag[1]}\s*>", re.I).search(text, start))


def _html_block(state: Any, line: int, stop: int, silent: bool) -> bool:
    """The usual rule, but for a line of prose that starts with a tag."""
    from markdown_it.rules_block import html_block

    tag = _HIDING_TAG.match(state.src, state.bMarks[line] + state.tShift[line])
    return (not tag or _is_closed(tag, state.src, tag.end())) and html_block(state, line, stop, silent)


def _open_tags_as_words(state: Any) -> None:
    for paragraph in state.tokens:
        closed = set(_NEVER_CLOSED)
        for token in reversed(paragraph.children or []):
            if token.type == "html_inline" and (tag := _TAG.match(token.content)):
                if tag["closing"]:
                    closed.add(tag["name"].lower())
                elif tag["name"].lower() not in closed:
                    token.type = "text"


def _rendered_block(renderer: Any, tokens: Sequence[Any], index: int, *settings: Any) -> str:
    content: str = tokens[index].content
    return _HIDING_TAG.sub(lambda tag: tag[0] if _is_closed(tag, content, tag.end()) else html.escape(tag[0]), content)
