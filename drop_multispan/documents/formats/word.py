"""Word's DOCX, by way of HTML. Tracked changes are read as accepted, and comments are left out."""

import io
import zipfile

from ...files.decoding import check_size
from ...model.config.errors import InputError
from ..blocks import Block
from ..extra import library
from .html import html_blocks
from .source import Source

# Parsed XML takes many times its own size in memory, and counts for that towards the limit on size.
_BYTES_PER_XML_BYTE = 20
_STYLES = "p[style-name='Title'] => h1:fresh"


def read_word(source: Source) -> list[Block]:
    mammoth = library("mammoth", f"{source.name}: reading DOCX")
    try:
        parts = zipfile.ZipFile(io.BytesIO(source.data)).infolist()
        sizes = (part.file_size * (_BYTES_PER_XML_BYTE if part.filename.endswith(".xml") else 1) for part in parts)
        check_size(sum(sizes), source.name, source.options)
        converted = mammoth.convert_to_html(
            io.BytesIO(source.data),
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
            external_file_access=False,
        )
    except InputError:
        raise
    except Exception as error:  # mammoth passes on whatever its zip and XML parsers raise
        raise InputError(f"{source.name}: the file is damaged, or is not a Word document ({error}).") from None
    return html_blocks(converted.value, source)
