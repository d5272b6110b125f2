"""From a path to its bytes and its text, within the size limit."""

import codecs
import gzip
import io
import logging
import math
import os
import stat
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes
from charset_normalizer.utils import iana_name

from ..model.config.errors import InputError
from .options import ReadOptions
from .spool import scratch_file, writing_scratch

logger = logging.getLogger(__name__)

# UTF-16 and UTF-32 under these names are only tried on a file that starts with its byte-order mark.
_UNICODE = ["utf_8", "utf_16", "utf_32"]
_UNMARKED = ["utf_16_le", "utf_16_be", "cp1252"]
# A reading is refused if more than this share of it looks garbled.
_MOST_MESS = 0.5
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
    """An open file's text, without its byte-order mark. Each pass reads it anew, in pieces of whole lines."""

    def __init__(self, file: BinaryIO, name: str, options: ReadOptions) -> None:
        self._file = file
        self._refusal = (
            f"{name}: this is not {options.encoding or 'UTF-8, UTF-16 or Windows-1252'} text. "
            "Save the file as UTF-8, or name its encoding with --encoding."
        )
        self._encoding = self._recognise(options.encoding)
        if self._encoding == "cp1252" and not options.encoding:
            logger.warning("%s is not UTF-8, and is read as Windows-1252. --encoding names another encoding.", name)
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
        except UnicodeError:
            raise InputError(self._refusal) from None

    def _blocks(self) -> Iterator[bytes]:
        position = self._file.seek(0)
        while block := self._file.read(_BLOCK_BYTES):
            yield block
            position = self._file.seek(position + len(block))  # another pass may have moved it

    def _recognise(self, given: str | None) -> str:
        named = given and codecs.lookup(given).name
        readings = from_bytes(
            _sample(self._file),
            cp_isolation=[*_UNICODE, named] if named else _UNICODE + _UNMARKED,
            threshold=math.inf if named else _MOST_MESS,
            preemptive_behaviour=False,  # a passage may quote "charset=..."
        )
        if not readings:
            raise InputError(self._refusal)
        # The library's own order can put Windows-1252 first for a UTF-8 file that has an unusual symbol.
        expected = iana_name(named or "utf_8", strict=False)
        reading = max(readings, key=lambda reading: (reading.bom, expected in reading.could_be_from_charset))
        return expected if expected in reading.could_be_from_charset and not reading.bom else reading.encoding


def _sample(file: BinaryIO) -> bytes:
    """The lines that show the encoding: the first ones, and the first that are not UTF-8, however late they come."""
    file.seek(0)
    first = b"".join(file.readlines(_BLOCK_BYTES))
    if b"\0" in first:  # in UTF-16 and UTF-32, the last line's ending has more bytes to come
        width = 4 if first.startswith(codecs.BOM_UTF32_LE) else 2
        return first + file.read(-len(first) % width)
    if _is_utf_8(first):
        while lines := b"".join(file.readlines(_BLOCK_BYTES)):
            if not _is_utf_8(lines):
                return first + lines
    return first


def _is_utf_8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
