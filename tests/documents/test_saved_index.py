import os
import pickle
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
from made_documents import write_reports
from sheets import orders
from tiny import tiny_model

from drop_multispan import Documents, InputError, ReadOptions
from drop_multispan.documents import by_meaning, collection, saved_index

QUESTION = "What was the operating profit?"


@pytest.fixture
def reopen(tmp_path, monkeypatch):
    """A function that opens `reports/` with its index, and gives the documents and the names of the files it read."""
    monkeypatch.chdir(tmp_path)
    write_reports(tmp_path / "reports")
    read, read_document = [], collection.read_document
    monkeypatch.setattr(
        collection, "read_document", lambda path, *rest: read.append(path.name) or read_document(path, *rest)
    )

    def reopen(paths="reports", **settings):
        read.clear()
        return Documents(paths, **{"index": "index"} | settings), list(read)

    return reopen


def test_a_saved_index_gives_what_reading_gives_and_neither_reads_nor_embeds(reopen, monkeypatch):
    Path("reports/orders.csv").write_text("\n".join(",".join(map(str, row)) for row in orders(2100)))
    Path("reports/costs.md").write_text(f"# Costs (in millions)\n\n{'Prose. ' * 40}\n\n| a | b |\n|-|-|\n| c | 1 |")
    fresh, model = reopen(index=None)[0], tiny_model(heads=["passage_span"], table_features=True)
    expected = [(fresh.search(question), fresh.ask(question, model)) for question in (QUESTION, "What of A2045?")]
    assert os.listdir() == ["reports"]
    reopen()
    monkeypatch.setattr(by_meaning, "embed_chunks", lambda *_: pytest.fail("It was embedded again."))
    saved, read = reopen()
    assert read == []
    assert [
        (saved.search(question), saved.ask(question, model)) for question in (QUESTION, "What of A2045?")
    ] == expected
    assert [saved.text(path) for path in saved.paths] == [fresh.text(path) for path in fresh.paths]
    assert repr(saved._documents[1].blocks) == repr(fresh._documents[1].blocks)


def test_only_new_and_changed_files_are_read_and_a_deleted_one_leaves_no_text(reopen):
    reopen()
    page = Path("reports/harvest.html")
    before = page.stat()
    page.write_text(page.read_text().replace("640", "641"))
    os.utime(page, ns=(before.st_atime_ns, before.st_mtime_ns))
    Path("reports/new.txt").write_text("Quinces are next.")
    Path("reports/annual-report.pdf").touch()
    Path("reports/staff.docx").unlink()
    Path("index/notes.read").write_text("Not the index's own.")
    documents, read = reopen()
    assert read == ["harvest.html", "new.txt"] and "641" in documents.text(page)
    assert not any(b"canteen" in entry.read_bytes() for entry in Path("index").iterdir())
    assert Path("index/notes.read").exists()


def test_an_index_gives_only_the_paths_that_are_named_and_keeps_the_others(reopen):
    reopen()
    documents, read = reopen(Path("reports/staff.docx").absolute())
    assert (documents.paths, read) == ([str(Path("reports/staff.docx").absolute())], [])
    assert reopen()[1] == []


def test_other_code_or_options_read_all_again_and_vectors_are_added_to_an_index_without(reopen, monkeypatch):
    reopen(by_meaning=False)
    assert reopen()[1] == []
    assert all(document.vectors is not None for document in reopen(by_meaning=False)[0]._documents)
    assert len(reopen(options=ReadOptions(encoding="cp1252"))[1]) == 3
    monkeypatch.setattr(saved_index, "_version_of_the_code", lambda: "another")
    assert len(reopen(options=ReadOptions(encoding="cp1252"))[1]) == 3


def test_no_damage_changes_a_result(reopen):
    expected, dice = reopen("reports/harvest.html")[0].search("Apples?"), random.Random(0)
    [entry] = Path("index").iterdir()
    sound, rebuilt = entry.read_bytes(), 0
    flipped = [
        sound[:at] + bytes([sound[at] ^ 1 << dice.randrange(8)]) + sound[at + 1 :] for at in range(0, len(sound), 17)
    ]
    for damaged in [b"", sound[:-9], sound[9:], *flipped]:
        entry.write_bytes(damaged)
        documents, read = reopen("reports/harvest.html")
        assert documents.search("Apples?") == expected
        rebuilt += len(read)
    assert rebuilt > len(flipped) / 2


def test_a_pickle_in_an_entry_is_not_loaded(reopen, monkeypatch):
    reopen("reports/harvest.html")
    [entry] = Path("index").iterdir()
    with zipfile.ZipFile(entry, "a") as archive, archive.open("more.npy", "w") as part:
        np.save(part, np.array([{}], object))
    monkeypatch.setattr(pickle, "load", lambda *_, **__: pytest.fail("It was unpickled."))
    assert reopen("reports/harvest.html")[1] == ["harvest.html"]


@pytest.mark.parametrize("index", ["reports/staff.docx", "reports/staff.docx/index", "", True])
def test_an_index_that_cannot_be_a_folder_is_refused(reopen, index):
    with pytest.raises(InputError, match="folder"):
        reopen(index=index)
