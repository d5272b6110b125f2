"""From a path to its bytes and its text, within the size limit."""

import codecs
import gzip
import io
import logging
import math
import zlib
from pathlib import Path
from typing import BinaryIO

import charset_normalizer
from charset_normalizer.utils import iana_name

from ...model.config.errors import InputError
from .options import ReadOptions

logger = logging.getLogger(__name__)

# UTF-16 and UTF-32 under these names are only tried on a file that starts with its byte-order mark.
_UNICODE = ["utf_8", "utf_16", "utf_32"]
_UNMARKED = ["utf_16_le", "utf_16_be", "cp1252"]
# A reading is refused if more than this share of it looks garbled.
_MOST_MESS = 0.5


def check_size(size: int, name: str, options: ReadOptions) -> None:
    """Refuse a file of more than `max_unpacked_bytes`."""
    if size > options.max_unpacked_bytes:
        raise InputError(
            f"{name}: the file holds more than {options.max_unpacked_bytes:,} bytes. "
            "Split it, or raise --max_unpacked_bytes."
        )


def read_bytes(path: Path, options: ReadOptions) -> bytes:
    """The file's content, unpacked if it is gzipped."""
    try:
        with path.open("rb") as file:
            check_size(path.stat().st_size, str(path), options)
            data = _read_bounded(file, str(path), options)
        if data.startswith(b"\x1f\x8b"):
            # The trailer states the size, which allows a refusal without unpacking; it may be wrong, so count too.
            stated = int.from_bytes(data[-4:], "little")
            with gzip.GzipFile(fileobj=io.BytesIO(data)) as packed:
                if stated <= 1032 * len(data):  # deflate's greatest ratio; more means a truncated file
                    check_size(stated, str(path), options)
                data = _read_bounded(packed, str(path), options)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: the gzip file is damaged or cut short ({error}).") from None
    except OSError as error:
        raise InputError(f"{path}: cannot read the file ({error.strerror}).") from None
    return data


def _read_bounded(file: BinaryIO | gzip.GzipFile, name: str, options: ReadOptions) -> bytes:
    content = io.BytesIO()
    while chunk := file.read(1 << 20):
        content.write(chunk)
        check_size(content.tell(), name, options)
    return content.getvalue()


def decode(data: bytes, name: str, options: ReadOptions) -> str:
    """The text, without its byte-order mark."""
    named = options.encoding and codecs.lookup(options.encoding).name
    readings = charset_normalizer.from_bytes(
        data,
        cp_isolation=[*_UNICODE, named] if named else _UNICODE + _UNMARKED,
        threshold=math.inf if named else _MOST_MESS,
        preemptive_behaviour=False,  # a passage may quote "charset=..."
    )
    if not readings:
        raise InputError(
            f"{name}: this is not {options.encoding or 'UTF-8, UTF-16 or Windows-1252'} text. "
            "Save the file as UTF-8, or name its encoding with --encoding."
        )
    # The library's own order can put Windows-1252 first for a UTF-8 file that has an unusual symbol.
    expected = iana_name(named or "utf_8", strict=False)
    reading = max(readings, key=lambda reading: (reading.bom, expected in reading.could_be_from_charset))
    if reading.encoding == "cp1252" and not named:
        logger.warning("%s is not UTF-8, and is read as Windows-1252. --encoding names another encoding.", name)
    # Old DOS tools end a file with Ctrl-Z.
    text = str(reading).lstrip("\ufeff").rstrip("\0\x1a")
    if not text.strip():
        raise InputError(f"{name}: the file is empty.")
    return text
