"""From a path to its bytes and its text, within the size limit."""

import codecs
import gzip
import io
import os
import stat
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from ..model.config.errors import InputError
from .options import ReadOptions
from .spool import scratch_file, writing_scratch

# The mark of little-endian UTF-32 starts with that of UTF-16, so it comes first.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BLOCK_BYTES = 1 << 20
# Old DOS tools end a file with Ctrl-Z.
_PADDING = "\0\x1a"


def check_size(size: int, name: str, options: ReadOptions) -> None:
    """Refuse a file of more than `max_unpacked_bytes`."""
    if size > options.max_unpacked_bytes:
        raise InputError(
            f"{name}: the file holds more than {options.max_unpacked_bytes:,} bytes. "
            "Split it, or raise --max_unpacked_bytes."
        )


def check_cell_count(count: int, name: str, options: ReadOptions) -> None:
    """Refuse a table of more than `max_table_cells`."""
    if count > options.max_table_cells:
        raise InputError(f"{name}: {count:,} cells are over --max_table_cells ({options.max_table_cells:,}).")


def read_bytes(path: Path, options: ReadOptions) -> bytes:
    """The file's content, unpacked if it is gzipped."""
    with open_unpacked(path, options) as file:
        return file.read()


@contextmanager
def open_unpacked(path: Path, options: ReadOptions) -> Iterator[BinaryIO]:
    """The file, unpacked if it is gzipped, in a form that can be read more than once even if it is a pipe."""
    name = str(path)
    try:
        with ExitStack() as opened:
            file: BinaryIO = opened.enter_context(path.open("rb"))
            status = os.fstat(file.fileno())
            check_size(status.st_size, name, options)
            if not stat.S_ISREG(status.st_mode):
                file = _copy_bounded(file, opened.enter_context(scratch_file()), name, options)
            if peek(file, 2) == b"\x1f\x8b":
                _check_stated_size(file, name, options)
                with gzip.GzipFile(fileobj=file, mode="rb") as packed:
                    file = _copy_bounded(packed, opened.enter_context(scratch_file()), name, options)
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: the gzip file is damaged or cut short ({error}).") from None
    except OSError as error:
        raise InputError(f"{path}: cannot read the file ({error.strerror}).") from None


def peek(file: BinaryIO, size: int) -> bytes:
    """The first bytes of the file, which is left at its start."""
    file.seek(0)
    first = file.read(size)
    file.seek(0)
    return first


def _check_stated_size(packed: BinaryIO, name: str, options: ReadOptions) -> None:
    """gzip's trailer states the size, which allows a refusal without unpacking. It may be wrong, so count too."""
    size = packed.seek(0, os.SEEK_END)
    packed.seek(max(size - 4, 0))
    stated = int.from_bytes(packed.read(), "little")
    packed.seek(0)
    if stated <= 1032 * size:  # deflate's greatest ratio; more means a truncated file
        check_size(stated, name, options)


def _copy_bounded(file: BinaryIO | gzip.GzipFile, copy: BinaryIO, name: str, options: ReadOptions) -> BinaryIO:
    while block := file.read(_BLOCK_BYTES):
        with writing_scratch():
            copy.write(block)
            copy.flush()
        check_size(copy.tell(), name, options)
    copy.seek(0)
    return copy


def decode(data: bytes, name: str, options: ReadOptions) -> str:
    """The text, without its byte-order mark."""
    return "".join(TextFile(io.BytesIO(data), name, options))


class TextFile:
    """An open file's text. Each pass reads it anew, in pieces of whole lines.

    The encoding is that of the byte-order mark, or the one that was named, or UTF-8. A guess is never acted on, since
    most bytes make some text in most encodings.
    """

    def __init__(self, file: BinaryIO, name: str, options: ReadOptions) -> None:
        self._file, self._name = file, name
        start = peek(file, len(codecs.BOM_UTF32))
        marked = (encoding for mark, encoding in _BYTE_ORDER_MARKS.items() if start.startswith(mark))
        stated = next(marked, options.encoding)
        self._encoding = stated or "UTF-8"
        if not stated and start.strip(b"\0") and b"\0" in start[:2]:  # UTF-16 with no mark can be valid UTF-8 too
            raise self._refusal(peek(file, _BLOCK_BYTES))
        if not any(piece.strip() for piece in self):
            raise InputError(f"{name}: the file is empty.")

    def __iter__(self) -> Iterator[str]:
        unfinished: list[str] = []  # the parts of a line that has not ended yet
        for number, text in enumerate(self._decoded()):
            lines, ending, rest = (text if number else text.lstrip("\ufeff")).rpartition("\n")
            if ending:
                yield "".join(unfinished) + lines + ending
                unfinished = []
            unfinished.append(rest)
        yield "".join(unfinished).rstrip(_PADDING)

    def opening(self, size: int) -> str:
        """At least `size` characters beyond any white space at the start, if there are so many."""
        text = ""
        for piece in self:
            text += piece
            if len(text.lstrip()) >= size:
                break
        return text

    def _decoded(self) -> Iterator[str]:
        try:
            yield from codecs.iterdecode(self._blocks(), self._encoding)
        except UnicodeError as error:
            raise self._refusal(getattr(error, "object", b"")) from None

    def _blocks(self) -> Iterator[bytes]:
        position = self._file.seek(0)
        while block := self._file.read(_BLOCK_BYTES):
            yield block
            position = self._file.seek(position + len(block))  # another pass may have moved it

    def _refusal(self, sample: bytes) -> InputError:
        guess = from_bytes(sample).best() if sample else None
        return InputError(
            f"{self._name}: this is not {self._encoding} text{f', and may be {guess.encoding}' if guess else ''}. "
            "Save the file as UTF-8, or name its encoding with --encoding. "
            "For English and other Western European languages, Excel on Windows writes cp1252."
        )
