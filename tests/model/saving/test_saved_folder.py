"""A folder is replaced whole or not at all, and a damaged one never answers."""

import json
import os
import shutil
import stat
import tempfile
import warnings
from pathlib import Path

import pytest
from approximate import approximately
from safetensors.torch import load_file, save_file
from tiny import save_tiny_encoder, tiny_model
from transformers import AutoModel

from drop_multispan import DropConfig, DropModel, InputError, __version__

ASKED = {"question": "Who won?", "context": "The Owls won 24-20."}
FORMAT_1 = Path(__file__).parents[2] / "released" / "format-1" / "every-head"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


@pytest.fixture
def folder(tmp_path):
    tiny_model(heads=["passage_span", "count"]).save_pretrained(tmp_path / "model")
    return tmp_path / "model"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def change_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


@pytest.mark.parametrize("failure", [OSError, KeyboardInterrupt])
@pytest.mark.parametrize(
    "step", ["transformers.modeling_utils.safe_save_file", "drop_multispan.model.processing_drop.write_code"]
)
def test_a_save_that_fails_leaves_the_old_model_whole(folder, monkeypatch, step, failure):
    def fail(*args, **kwargs):
        raise failure

    before = contents(folder)
    monkeypatch.setattr(step, fail)
    with pytest.raises(failure):
        tiny_model("roberta").save_pretrained(folder)
    assert contents(folder) == before


def test_weights_that_were_split_otherwise_are_removed(folder):
    for seed, size in enumerate(["100KB", "1GB"], 1):
        model = tiny_model(seed=seed)
        model.save_pretrained(folder, max_shard_size=size)
        assert (folder / "model.safetensors").exists() != (folder / "model.safetensors.index.json").exists()
        assert DropModel.from_pretrained(folder).predict(**ASKED) == approximately(model.predict(**ASKED))


@pytest.mark.parametrize("lost", ["heads.count.", "encoder.embeddings.word_embeddings."])
def test_missing_weights_are_refused(folder, lost):
    weights = load_file(folder / "model.safetensors")
    kept = {name: weight.clone() for name, weight in weights.items() if not name.startswith(lost)}
    save_file(kept, folder / "model.safetensors", metadata={"format": "pt"})
    for loader in (DropModel, AutoModel):
        with pytest.raises(InputError, match=rf"lacks \d+ weights.*such as {lost}"):
            loader.from_pretrained(folder)


@pytest.mark.parametrize(
    ("changes", "message"), [({"heads": ["count", "date"]}, "lacks"), ({"max_count": 30}, "another shape.*heads.count")]
)
def test_a_config_of_another_save_is_refused(folder, changes, message):
    change_config(folder, **changes)
    with pytest.raises(InputError, match=message):
        DropModel.from_pretrained(folder)


@pytest.mark.parametrize("name", ["tokenizer.json", "tokenizer_config.json"])
def test_a_tokenizer_file_that_is_cut_short_or_missing_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(InputError, match=f"{name} of .* is damaged"):
        DropModel.from_pretrained(folder)
    (folder / name).unlink()
    with pytest.raises(InputError, match=f"has no {name}"):
        DropModel.from_pretrained(folder)


def test_an_encoders_tokenizer_file_that_is_cut_short_is_named(tmp_path):
    save_tiny_encoder(tmp_path)
    (tmp_path / "tokenizer.json").write_text('{"version": ')
    with pytest.raises(InputError, match=r"tokenizer\.json of .* is damaged"):
        DropModel.from_encoder_pretrained(tmp_path)


@posix_only
@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o644), (0o077, 0o600)])
def test_every_file_has_the_mode_that_the_umask_allows(tmp_path, umask, mode):
    before = os.umask(umask)
    try:
        tiny_model().save_pretrained(tmp_path / "model")
    finally:
        os.umask(before)
    assert {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "model").iterdir()} == {mode}


@posix_only
def test_weights_that_may_not_be_read_are_not_called_missing(folder):
    DropModel.from_pretrained(folder)  # all imports are done while they are still allowed
    user, nobody = os.geteuid(), 65534
    with tempfile.TemporaryDirectory() as name:  # unlike pytest's folders, another user can reach this one
        shutil.copytree(folder, name, dirs_exist_ok=True)
        Path(name).chmod(0o755)
        Path(name, "model.safetensors").chmod(0)
        os.seteuid(user or nobody)  # root may read anything
        try:
            with pytest.raises(InputError, match=r"no permission to read model\.safetensors"):
                DropModel.from_pretrained(name)
        finally:
            os.seteuid(user)


def test_saving_over_a_folder_leaves_its_owners_files(folder):
    before = contents(folder).keys()
    for name in ("mine.py", "requirements.txt"):
        (folder / name).write_text("mine")
    tiny_model().save_pretrained(folder)
    assert contents(folder).keys() == {*before, "mine.py"}
    assert (folder / "requirements.txt").read_text() == "mine"


def test_an_edit_to_the_shipped_code_is_reported_and_kept(folder):
    append(folder / "drop_english.py", "MINE = 1\n")
    with pytest.warns(UserWarning, match="drop_english.py in .* was edited"):
        model = AutoModel.from_pretrained(folder, trust_remote_code=True)
    with pytest.warns(UserWarning, match="kept as drop_english.py.edited"):
        model.save_pretrained(folder)
    assert "MINE" in (folder / "drop_english.py.edited").read_text(encoding="utf-8")
    assert "MINE" not in (folder / "drop_english.py").read_text(encoding="utf-8")


def test_an_edited_handler_stays_and_other_line_endings_are_no_edit(folder):
    append(folder / "handler.py", "MINE = 1\n")
    (folder / "drop_text.py").write_bytes((folder / "drop_text.py").read_bytes().replace(b"\n", b"\r\n"))
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        DropModel.from_pretrained(folder).save_pretrained(folder)
    assert "MINE" in (folder / "handler.py").read_text()


def test_a_newer_version_warns_and_a_newer_format_is_refused(folder):
    assert json.loads((folder / "config.json").read_text())["drop_multispan_version"] == __version__
    change_config(folder, drop_multispan_version="10.0.0")
    with pytest.warns(UserWarning, match="saved by drop-multispan 10.0.0"):
        DropModel.from_pretrained(folder)
    change_config(folder, drop_multispan_version=__version__, format_version=99)
    with pytest.raises(InputError, match="format 99"):
        DropModel.from_pretrained(folder)


def test_a_card_is_not_silently_saved_with_other_code_than_it_describes(tmp_path):
    old = shutil.copytree(FORMAT_1, tmp_path / "old")
    (old / "README.md").write_text("F1 is 50.")
    with pytest.warns(UserWarning, match="code of drop-multispan 0.1.0"):
        DropModel.from_pretrained(old).save_pretrained(tmp_path / "new")
    assert DropConfig.from_pretrained(tmp_path / "new").drop_multispan_version == __version__


def test_a_config_file_of_format_1_keeps_its_meaning_however_it_is_read():
    for config in (DropConfig.from_json_file(FORMAT_1 / "config.json"), DropConfig.from_pretrained(FORMAT_1)):
        assert (config.operation_cues, config.format_version) == ("veto", DropConfig().format_version)
