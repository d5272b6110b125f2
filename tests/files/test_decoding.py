import gzip

import pytest

from drop_multispan import InputError
from drop_multispan.files.decoding import decode, read_bytes
from drop_multispan.files.options import ReadOptions

WESTERN = ["Zoë won.", "Café: 5 € – £3", "a,b\n1\xa0200,½", '<meta charset="koi8-r"> “é”']
OTHER = ["Score,76 of 100,→", "Şahin 😀", "Кто?,Победила дружба.", "谁?,小明赢了。", "a\u200bb ½ × ß"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_the_usual_encodings_need_no_flag(encoding):
    for text in WESTERN + OTHER:
        text = f"question,context\n{text}"
        assert decode(text.encode(encoding), "file", ReadOptions()) == text


@pytest.mark.parametrize(("named", "text"), [("Shift-JIS", "誰?"), ("latin-1", "¤¦¨"), ("utf-16-le", "Who?")])
def test_a_named_encoding_is_used_unless_the_file_has_a_byte_order_mark(named, text):
    for encoding in (named, "utf-8-sig", "utf-16"):
        assert decode(text.encode(encoding), "file", ReadOptions(encoding=named)) == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1252", "Café: 5 € – £3"), ("cp1250", "Łódź"), ("cp1251", "Кто?"), ("utf-16-le", "Who"), ("utf-16-be", "Who")],
)
def test_any_other_encoding_is_refused_until_it_is_named(encoding, text):
    data = f"question,context\n{text}".encode(encoding)
    with pytest.raises(InputError, match=r"file: this is not UTF-8 text.*--encoding.*Excel on Windows writes cp1252"):
        decode(data, "file", ReadOptions())
    assert decode(data, "file", ReadOptions(encoding=encoding)).endswith(text)


def test_the_refusal_names_the_likely_encoding():
    with pytest.raises(InputError, match="may be utf_16_le"):
        decode("question,context\nWho won?,The Owls won.".encode("utf-16-le"), "file", ReadOptions())


def test_a_wrong_or_unknown_encoding_is_refused():
    with pytest.raises(InputError, match="file: this is not utf-8 text"):
        decode("Zoë".encode("cp1252"), "file", ReadOptions(encoding="utf-8"))
    with pytest.raises(InputError, match="not a known text encoding"):
        ReadOptions(encoding="runes")


def test_a_gzipped_file_gives_all_its_bytes(tmp_path):
    (tmp_path / "table.csv.gz").write_bytes(gzip.compress(b"a,b\n1,2\n"))
    assert read_bytes(tmp_path / "table.csv.gz", ReadOptions()) == b"a,b\n1,2\n"
