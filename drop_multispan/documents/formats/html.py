"""HTML, parsed as a browser does. Only the file itself is read: no script runs, and no link is followed."""

import re
from dataclasses import replace

from ...files.decoding import decode
from ..blocks import Block
from ..extra import library
from .source import Source

# XHTML closes an empty element in this way. HTML would take the rest of the file for its content.
_CLOSED_AT_ONCE = re.compile(r"<(script|style|title|textarea|iframe|select|template|s|del|sup)(?:\s[^<>]*)?/>", re.I)


def read_html(source: Source) -> list[Block]:
    declared = library("w3lib.encoding", f"{source.name}: reading HTML").html_body_declared_encoding(source.data)
    options = replace(source.options, encoding=source.options.encoding or declared)
    return html_blocks(_CLOSED_AT_ONCE.sub("", decode(source.data, source.name, options)), source)


def html_blocks(text: str, source: Source) -> list[Block]:
    return library(f"{__package__}.html_page", f"{source.name}: reading this format").HtmlPage(text, source).blocks()
