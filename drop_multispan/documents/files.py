"""Which files a path names, which format each has, and its blocks."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from ..files.decoding import decode, read_bytes
from ..files.options import ReadOptions
from ..files.unread import OnUnread, warning_about
from ..model.config.errors import InputError
from ..model.tables.finding import find_tables
from .blocks import Block
from .excerpts import write_blocks
from .formats.html import read_html
from .formats.markdown import read_markdown
from .formats.pdf import read_pdf
from .formats.plain import read_plain
from .formats.sheets import read_csv, read_excel
from .formats.source import Source
from .formats.word import read_word
from .tables import with_captions

Reader = Callable[[Source], list[Block]]

_READERS: dict[str, Reader] = {
    ".pdf": read_pdf,
    **dict.fromkeys([".docx", ".docm"], read_word),
    **dict.fromkeys([".html", ".htm", ".xhtml"], read_html),
    **dict.fromkeys([".md", ".markdown"], read_markdown),
    **dict.fromkeys([".txt", ".text", ".rst"], read_plain),
    **dict.fromkeys([".csv", ".tsv"], read_csv),
    **dict.fromkeys([".xlsx", ".xlsm"], read_excel),
}
# Documents that a user expects to be read, and so is told about, with the format to save each in.
_SAVE_AS = {
    **dict.fromkeys([".doc", ".odt", ".rtf", ".pages"], ".docx"),
    **dict.fromkeys([".xls", ".xlsb", ".ods", ".numbers"], ".xlsx"),
    **dict.fromkeys([".ppt", ".pptx", ".odp", ".epub", ".mht", ".mhtml"], ".pdf"),
}
FORMATS = "PDF, DOCX, HTML, Markdown, text, CSV or Excel"

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # which is also the wrapping of a newer file with a password
_ZIP = b"PK\x03\x04"
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-")
_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.I)
_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*")
_UNSEEN = (".", "~$", "__MACOSX")  # hidden files, Office's lock files, and what macOS adds to a zip file


def files_in(folder: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """The documents at any depth, in the order of their names. Links are followed, and no folder is entered twice."""
    entered = set()
    for parent, folders, names in os.walk(folder, onerror=on_error, followlinks=True):
        if (real := Path(parent).resolve()) in entered or real in folder.resolve().parents:
            folders.clear()  # the link leads in a circle
            continue
        entered.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(_UNSEEN))
        for name in sorted(names):
            path = Path(parent, name)
            is_document = _suffix(path) in _READERS or _suffix(path) in _SAVE_AS
            if is_document and not name.startswith(_UNSEEN) and (path.is_file() or not path.exists()):
                yield path


def read_document(path: Path, options: ReadOptions, on_unread: OnUnread | None = None) -> list[Block]:
    """Each part that is left out is told to `on_unread`, or else logged as a warning."""
    source = Source(str(path), read_bytes(path, options), options, on_unread or warning_about(str(path)))
    return _blocks(source, _reader(path, source.data))


def read_as_context(path: Path, options: ReadOptions, on_unread: OnUnread | None = None) -> str:
    """The whole file as one passage. Text that the model can read stays as it is, so that offsets index the file."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. To answer from a folder, use `drop-multispan ask`.")
    on_unread = on_unread or warning_about(str(path))
    source = Source(str(path), read_bytes(path, options), options, on_unread, is_one_passage=True)
    reader = _reader(path, source.data)
    if reader in (read_plain, read_markdown, read_csv):
        text = decode(source.data, source.name, options)
        if reader is not read_csv or len(text) > options.max_passage_chars or find_tables(text):
            return text
    return write_blocks(_blocks(source, reader))


def _blocks(source: Source, reader: Reader) -> list[Block]:
    if not (blocks := reader(source)):
        raise InputError(f"{source.name}: the file has no text.")
    return with_captions(blocks)


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _reader(path: Path, data: bytes) -> Reader:
    """The content decides where it can, since downloads and uploads often have a wrong extension or none."""
    suffix = _suffix(path)
    if not data:
        raise InputError(f"{path}: the file is empty.")
    if _PDF.match(data):
        return read_pdf
    if _HTML.match(data):
        return read_html
    parts = _zipped_names(data)
    if any(name.startswith("word/document") for name in parts):
        return read_word
    if "xl/workbook.xml" in parts:
        return read_excel
    if data.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise InputError(f"{path}: the file is encrypted. Save a copy without the password.")
    if suffix in _SAVE_AS:
        raise InputError(f"{path}: {suffix} files cannot be read. Save it as {_SAVE_AS[suffix]}.")
    if data.startswith((_OLD_OFFICE, b"{\\rtf")):
        raise InputError(f"{path}: this is an old Office file, such as .doc or .xls. Save it as .docx or .xlsx.")
    if _IMAGE.match(data):
        raise InputError(f"{path}: this is an image. Make a PDF with text of it, by text recognition (OCR).")
    if data.startswith(_ZIP) and suffix not in _READERS:
        raise InputError(f"{path}: this is a zip file. Unpack it, and name the folder.")
    return _READERS.get(suffix, read_plain)


def _zipped_names(data: bytes) -> list[str]:
    try:
        return zipfile.ZipFile(io.BytesIO(data)).namelist() if data.startswith(_ZIP) else []
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return []
