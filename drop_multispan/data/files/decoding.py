"""From a path to its bytes and its text, within the size limit."""

import codecs
import gzip
import io
import logging
import re
import zlib
from pathlib import Path
from typing import BinaryIO

from ...model.config.errors import InputError
from .options import ReadOptions

logger = logging.getLogger(__name__)

# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}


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
    encoding = next((found for mark, found in _MARKS.items() if data.startswith(mark)), options.encoding)
    head = data[:4096]
    if encoding is None and head.count(0) > len(head) // 10:
        encoding = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        text = data.decode(encoding or "utf-8")
    except LookupError:
        raise InputError(f"--encoding {encoding!r} is not a known text encoding.") from None
    except UnicodeDecodeError as error:
        if encoding or not _is_western(data):
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError(
                f"{name}, line {line}: this is not {(encoding or 'utf-8').upper()} text. "
                "Save the file as UTF-8, or name its encoding with --encoding."
            ) from None
        logger.warning("%s is not UTF-8, and is read as Windows-1252. --encoding names another encoding.", name)
        text = data.decode("cp1252")
    # Old DOS tools end a file with Ctrl-Z.
    text = text.lstrip("\ufeff").rstrip("\0\x1a")
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", text[:1000])) > max(len(text[:1000]) // 30, 2):
        raise InputError(f"{name}: this is not text, Excel (.xlsx) or Parquet.")
    if not text.strip():
        raise InputError(f"{name}: the file is empty.")
    return text


def _is_western(data: bytes) -> bool:
    """Other scripts give long runs of high bytes, and damaged UTF-8 still holds more good characters than bad."""
    if re.search(rb"[\x00\x81\x8d\x8f\x90\x9d]|[\xa1-\xff]{5}", data):
        return False
    text = data.decode("utf-8", "replace")
    bad = text.count("\ufffd")
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    return good * 10 < bad
