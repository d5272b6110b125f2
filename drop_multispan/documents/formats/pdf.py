"""PDF: PDFium gives each page's words and ruling lines, and `layout` finds the structure in them."""

import re
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from textwrap import shorten

from ...files.decoding import check_size
from ...files.options import ReadOptions
from ...files.unread import OnUnread, listed
from ...model.config.errors import InputError
from ..blocks import Block
from ..extra import library
from ..layout.lines import Page
from ..layout.pages import blocks_of
from .confined import Limits, StoppedError, confined
from .source import Source

# A file of 1 kB can ask for any amount of work: by streams that are packed twice, or drawings that draw each other.
_SPARE_BYTES = 250_000_000  # of memory, beyond `max_unpacked_bytes`
_LEAST_SECONDS, _SECONDS_PER_MEGABYTE = 60, 300

_PACKED_STREAM = re.compile(rb"(?<!end)stream\r?\n(?=\x78)")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_BYTES_AT_ONCE = 1 << 14
_LEAST_LEGIBLE = 0.3  # the share of letters and digits in any real text
_QUOTED_CHARS = 60
_ADVICE = "Run text recognition (OCR) on it first."
_NO_TEXT = f"the PDF has no text, so it is probably a scan. {_ADVICE}"


def read_pdf(source: Source) -> list[Block]:
    library("pypdfium2", f"{source.name}: reading PDF")
    unpacked = 0
    for size in _unpacked_sizes(source.data):
        unpacked += size
        check_size(unpacked, source.name, source.options)
    seconds = _LEAST_SECONDS + _SECONDS_PER_MEGABYTE * len(source.data) / 1e6
    limits = Limits(_SPARE_BYTES + source.options.max_unpacked_bytes, seconds)
    try:
        blocks, unread = confined(_read, source.name, source.data, source.options, source.is_one_passage, limits=limits)
    except StoppedError:
        raise InputError(
            f"{source.name}: the PDF is damaged, or takes more than {limits.seconds:,.0f} seconds or "
            f"{limits.memory_bytes:,} bytes of memory to read. Split it, or raise --max_unpacked_bytes for more memory."
        ) from None
    for sentence in unread:
        source.on_unread(sentence)
    return blocks


def _read(name: str, data: bytes, options: ReadOptions, is_one_passage: bool) -> tuple[list[Block], list[str]]:
    """The blocks, and sentences on what was left out."""
    import pypdfium2 as pdfium

    unread: list[str] = []
    source = Source(name, data, options, unread.append, is_one_passage)
    try:
        pages = list(_pages(source))
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError(f"{source.name}: the PDF is encrypted. Save a copy without the password.") from None
        raise InputError(f"{source.name}: the file is damaged, or is not a PDF.") from None
    _check_text(pages, source.name)
    blocks = blocks_of(pages)
    if not blocks and any(page.is_scan for page in pages):  # its only words were page numbers or a stamp
        raise InputError(f"{source.name}: {_NO_TEXT}")
    _tell_what_is_left_out(pages, source.on_unread)
    return blocks, unread


def _tell_what_is_left_out(pages: list[Page], on_unread: OnUnread) -> None:
    if scans := [page.number for page in pages if page.is_scan]:
        on_unread(f"What is scanned or pictured on {listed('page', scans)} was not read.")
    if stamps := {page.number: " ".join(page.slanted) for page in pages if page.slanted}:
        words = shorten(" ".join(dict.fromkeys(stamps.values())), _QUOTED_CHARS, placeholder="…")
        where = listed("page", list(stamps))
        on_unread(f"Slanted words, as of a stamp or a watermark, were not read on {where}: “{words}”.")


def _pages(source: Source) -> Iterator[Page]:
    import pypdfium2

    from .pdf_page import read_page

    characters = 0
    with closing(pypdfium2.PdfDocument(source.data)) as document:
        document.init_forms()
        for index in range(len(document)):
            with closing(document[index]) as stored:
                page = read_page(stored, index + 1)
            characters += sum(len(word.text) for part in [page, *page.turned] for word in part.words)
            source.check_characters(characters)
            yield page


def _unpacked_sizes(data: bytes) -> Iterator[int]:
    """The size of each piece of the deflated streams. This refuses most files that are too large at once.

    Pictures are left out, since they are never unpacked.
    """
    position = 0
    while stream := _PACKED_STREAM.search(data, position):
        description = data[position : stream.start()].rpartition(b" obj")[2]
        position, unpacker = stream.end(), zlib.decompressobj()
        if _PICTURE.search(description):
            continue
        with suppress(zlib.error):  # it is encrypted, or not deflated after all
            while not unpacker.eof and (piece := data[position : position + _BYTES_AT_ONCE]):
                yield len(unpacker.decompress(piece))
                position += len(piece) - len(unpacker.unused_data)


def _check_text(pages: list[Page], name: str) -> None:
    text = "".join(word.text for page in pages for word in page.words)
    if not text:
        raise InputError(f"{name}: {_NO_TEXT}")
    if sum(map(str.isalnum, text)) < _LEAST_LEGIBLE * len(text):
        raise InputError(f"{name}: the PDF's fonts do not say which letters they show. {_ADVICE}")
