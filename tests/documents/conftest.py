import pytest

from drop_multispan.documents.blocks import Heading, Table
from drop_multispan.documents.files import read_document
from drop_multispan.files.options import ReadOptions


@pytest.fixture
def outline():
    """A function from a file to its blocks: "# heading", "paragraph", and a table as its captions and its rows."""

    def plain(block):
        if isinstance(block, Table):
            return [caption.text for caption in block.captions] + [
                list(row.cells) for row in [*block.header, *block.body]
            ]
        return f"# {block.text}" if isinstance(block, Heading) else block.text

    return lambda path, **options: [plain(block) for block in read_document(path, ReadOptions(**options))]
