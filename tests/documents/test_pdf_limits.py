import sys
import zlib

import pytest
from made_documents import draw, text, write_pdf
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from drop_multispan import InputError
from drop_multispan.documents.files import read_as_context
from drop_multispan.files.options import ReadOptions

FIRST = " ".join(f"The press in barn {n} ran through the night and filled every one of its vats." for n in range(4))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "report.pdf"


def test_pictures_do_not_count_towards_the_limit(path, outline, monkeypatch):
    monkeypatch.setattr("reportlab.rl_config.useA85", 0)
    canvas = Canvas(str(path))
    canvas.drawImage(ImageReader(Image.new("RGB", (500, 500))), 0, 0, 50, 50)
    canvas.drawString(72, 700, "It rained.")
    canvas.save()
    assert outline(path, max_unpacked_bytes=100_000) == ["It rained."]


def test_an_encrypted_and_a_broken_file_are_told_apart(path, outline):
    whole = write_pdf(path, [text(FIRST)], encrypt="secret").read_bytes()
    with pytest.raises(InputError, match=r"report\.pdf: the PDF is encrypted"):
        outline(path)
    path.write_bytes(whole[:300])
    with pytest.raises(InputError, match=r"report\.pdf: the file is damaged"):
        outline(path)


def test_the_limits_count_unpacked_streams_and_the_text_of_one_passage(path, outline, monkeypatch):
    monkeypatch.setattr("reportlab.rl_config.useA85", 0)
    draw(path, [(72, 100, "It rained. " * 2000)])
    assert path.stat().st_size < 10_000
    with pytest.raises(InputError, match="--max_unpacked_bytes"):
        outline(path, max_unpacked_bytes=10_000)
    with pytest.raises(InputError, match=r"report\.pdf: the text is longer than --max_passage_chars"):
        read_as_context(path, ReadOptions(max_passage_chars=100))


def write_objects(path, content, description="", form=b""):
    """One page that draws `content`, which can draw `form` as /Form. PDFium finds the objects with no table of them."""

    def stream(description, data):
        return f"<<{description} /Length {len(data)}>>\nstream\n".encode() + data + b"\nendstream"

    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count 1/Kids[3 0 R]>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</XObject<</Form 5 0 R>>>>>>",
        stream(description, content),
        stream("/Subtype/Form/BBox[0 0 9 9]", form),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % numbered for numbered in enumerate(objects, 1))
    path.write_bytes(b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>")
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="Memory is limited only on Linux.")
def test_a_small_file_that_unpacks_to_much_is_stopped_and_the_next_is_read(path, outline):
    packer = zlib.compressobj(1)
    packed = b"".join(packer.compress(b" " * 1_000_000) for _ in range(300)) + packer.flush()
    write_objects(path, zlib.compress(packed), "/Filter[/FlateDecode/FlateDecode]")
    with pytest.raises(InputError, match=r"report\.pdf: .* bytes of memory"):
        outline(path, max_unpacked_bytes=5_000_000)
    assert outline(draw(path, [(72, 100, "It rained.")]), max_unpacked_bytes=5_000_000) == ["It rained."]


def test_a_small_file_that_draws_without_end_is_stopped(path, outline, monkeypatch):
    monkeypatch.setattr("drop_multispan.documents.formats.pdf._LEAST_SECONDS", 1)
    monkeypatch.setattr("drop_multispan.documents.formats.pdf._SECONDS_PER_MEGABYTE", 0)
    write_objects(path, b"/Form Do " * 5000, form=b"q Q " * 20_000)
    with pytest.raises(InputError, match="more than 1 seconds"):
        outline(path)
