"""What loading does with a config from another version."""

import json
import warnings

import pytest
from tiny import tiny_encoder_config

from drop_multispan import DropConfig, InputError, __version__


def loaded(folder, without=(), **changes):
    DropConfig(encoder_config=tiny_encoder_config()).save_pretrained(folder)
    saved = json.loads((folder / "config.json").read_text()) | changes
    (folder / "config.json").write_text(json.dumps({name: saved[name] for name in saved.keys() - set(without)}))
    return DropConfig.from_pretrained(folder)


def test_a_model_from_a_newer_version_warns_and_one_from_this_or_an_older_does_not(tmp_path):
    with pytest.warns(UserWarning, match=rf"999\.0\.0, and this is {__version__}"):
        loaded(tmp_path, drop_multispan_version="999.0.0")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert loaded(tmp_path).drop_multispan_version == __version__
        loaded(tmp_path, drop_multispan_version="0.0.1")


def test_a_newer_format_is_refused(tmp_path):
    with pytest.raises(InputError, match="upgrade"):
        loaded(tmp_path, format_version=99)


def test_a_model_of_format_1_keeps_the_veto_of_cue_words_also_after_it_is_saved_again(tmp_path):
    assert loaded(tmp_path).operation_cues == "feature"
    old = loaded(tmp_path, without=["operation_cues", "drop_multispan_version"], format_version=1)
    assert DropConfig.from_json_file(tmp_path / "config.json").operation_cues == "veto"
    old.save_pretrained(tmp_path / "again")
    assert old.operation_cues == DropConfig.from_pretrained(tmp_path / "again").operation_cues == "veto"
