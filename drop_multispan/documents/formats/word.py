"""Word's DOCX, by way of mammoth's HTML. Tracked changes are read as accepted, and comments are left out."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from ...files.decoding import check_size
from ...model.config.errors import InputError
from ..blocks import Block
from ..extra import library
from .html import html_blocks
from .source import Source
from .word_margins import add_margins
from .word_mending import mend
from .word_numbering import Numbering
from .word_styles import Element, Styles, beside, name_of
from .word_tabs import with_tabbed_tables

# Parsed XML takes many times its own size in memory, and counts for that towards the limit on size.
_BYTES_PER_XML_BYTE = 20
_STYLES = "p[style-name='Title'] => h1:fresh"
# The styles "with effects" are a copy, for Word 2010.
_PART = re.compile(r"word/(?!stylesWithEffects)[^/]+\.xml|word/_rels/document[^/]*\.rels")
_WITH_TEXT = ("document", "footnotes", "endnotes")
_NOT_READ = {
    "Charts": ("{*}chart",),
    "SmartArt diagrams": ("{*}relIds",),
    "Embedded files": ("{*}OLEObject", "{*}altChunk", "{*}subDoc"),
    "Equations": ("{*}oMath",),
}
_LARGE_PICTURE = 200 * 360_000**2  # 200 square centimetres, or a third of a page, in Word's units
_IGNORED = re.compile(r"An unrecognised element was ignored: .*?(\w+)$")
_GAP = '<span style="display:inline-block"></span>'


def read_word(source: Source) -> list[Block]:
    mammoth, etree = (library(name, f"{source.name}: reading DOCX") for name in ("mammoth", "lxml.etree"))
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
        sizes = (part.file_size * (_BYTES_PER_XML_BYTE if _is_xml(part.filename) else 1) for part in archive.infolist())
        check_size(sum(sizes), source.name, source.options)
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
        roots = {
            name: etree.fromstring(archive.read(name), parser) for name in filter(_PART.fullmatch, archive.namelist())
        }
        texts = {name: root for name, root in roots.items() if name_of(root) in _WITH_TEXT}
        by_kind = {name_of(root): root for root in roots.values()}
        styles = Styles(by_kind.get("styles"))
        unread = [kind for root in texts.values() for kind in _not_text(root)]
        for name, root in texts.items():
            if name_of(root) == "document":
                add_margins(root, _linked_from(name, roots), by_kind.get("settings"), styles)
            mend(root, styles, Numbering(by_kind.get("numbering"), styles))
        converted = mammoth.convert_to_html(
            _with_parts(archive, {name: etree.tostring(root) for name, root in texts.items()}),
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
            external_file_access=False,
        )
    except InputError:
        raise
    except Exception as error:  # mammoth passes on whatever its zip and XML parsers raise
        raise InputError(f"{source.name}: the file is damaged, or is not a Word document ({error}).") from None
    for kind in dict.fromkeys([*unread, *_passed_over(converted.messages, list(texts.values()))]):
        source.on_unread(f"{kind} were not read.")
    return html_blocks(_as_in_word(converted.value), source)


def _linked_from(name: str, roots: dict[str, Element]) -> dict[str, Element]:
    """The parts that this one links to, by the id of the link."""
    links = roots.get(f"word/_rels/{posixpath.basename(name)}.rels", ())
    targets = {link.get("Id"): f"word/{posixpath.basename(link.get('Target', ''))}" for link in links}
    return {link: roots[target] for link, target in targets.items() if target in roots}


def _is_xml(name: str) -> bool:
    return name.endswith((".xml", ".rels"))


def _with_parts(archive: zipfile.ZipFile, parts: dict[str, bytes]) -> io.BytesIO:
    """A copy of the file's XML, in which these parts are replaced."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as written:
        for name in filter(_is_xml, dict.fromkeys(archive.namelist())):
            written.writestr(name, parts.get(name) or archive.read(name))
    return copy


def _not_text(root: Element) -> Iterator[str]:
    yield from (kind for kind, tags in _NOT_READ.items() if next(root.iter(*tags), None) is not None)
    for size in root.iter("{*}extent"):
        is_large = float(size.get("cx", 0)) * float(size.get("cy", 0)) >= _LARGE_PICTURE
        if is_large and size.getparent().find(".//{*}pic") is not None:
            yield "Large pictures, which may be scans,"


def _passed_over(messages: Sequence[Any], roots: Sequence[Element]) -> Iterator[str]:
    """Most of mammoth's messages are about looks. These are the ones about content."""
    for message in messages:
        if "w:sym" in message.message:
            yield "Some symbols"
        elif ignored := _IGNORED.match(message.message):
            elements = (element for root in roots for element in root.iter(f"{{*}}{ignored[1]}"))
            if any(element.find(f".//{beside(roots[0], 't')}") is not None for element in elements):
                yield f"Words in Word's {ignored[1]!r} elements"


def _as_in_word(html: str) -> str:
    """Its lists have their numbers already, and its merged cells may run from a table's header into its body."""
    html = re.sub(r"<(/?)ol>", r"<\1ul>", with_tabbed_tables(html))
    return re.sub(r"</?t(?:head|body)>", "", html).replace("\t", _GAP)
