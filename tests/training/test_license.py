"""A trained model has the licence of the one that it started from."""

import json
import shutil
from pathlib import Path

import pytest
from huggingface_hub import ModelCard
from tiny import save_tiny_encoder, tiny_model

from drop_multispan import DropModel
from drop_multispan.cli import main
from drop_multispan.ready.opening import READY_FOLDER

FORMAT_2 = Path(__file__).parents[1] / "released" / "format-2" / "paper-heads"


def licenses(folder):
    return json.loads((folder / "config.json").read_text())["license"], ModelCard.load(
        folder / "README.md"
    ).data.license


def test_the_ready_model_is_share_alike():
    assert licenses(READY_FOLDER) == ("cc-by-sa-4.0", "cc-by-sa-4.0")


@pytest.mark.parametrize(("flag", "expected"), [(None, "cc-by-sa-4.0"), ("gpl-3.0", "gpl-3.0")])
def test_a_folder_that_has_its_licence_only_on_its_card_passes_it_on(flags, tmp_path, flag, expected):
    old = shutil.copytree(FORMAT_2, tmp_path / "old")
    (old / "README.md").write_text("---\nlicense: cc-by-sa-4.0\n---\nFine-tuned from the ready model.")
    main(["train", *flags(model_name_or_path=old, license=flag, validation_file=None)])
    assert licenses(tmp_path / "out") == (expected, expected)


def test_a_model_that_is_saved_outside_a_run_keeps_its_licence(tmp_path):
    tiny_model(license="cc-by-sa-4.0").with_options(max_count=12).save_pretrained(tmp_path)
    assert licenses(tmp_path) == ("cc-by-sa-4.0", "cc-by-sa-4.0")


@pytest.mark.parametrize("card", ["No metadata.", "---\nlicense: [\n---\n", "---\n- a list\n---\n"])
def test_a_card_that_names_no_licence_leaves_the_configs(tmp_path, card):
    tiny_model(license="mit").save_pretrained(tmp_path)
    (tmp_path / "README.md").write_text(card)
    assert DropModel.from_pretrained(tmp_path).config.license == "mit"


def test_new_heads_take_the_licence_of_their_encoder(tmp_path):
    encoder = save_tiny_encoder(tmp_path)
    assert DropModel.from_encoder_pretrained(encoder).config.license is None
    (tmp_path / "README.md").write_text("---\nlicense: cc-by-nc-4.0\n---\n")
    assert DropModel.from_encoder_pretrained(encoder).config.license == "cc-by-nc-4.0"
