"""The ready model's format and its name, with a tiny model in its place and its encoder on the stand-in Hub."""

import json
import shutil
from pathlib import Path

import httpx
import huggingface_hub.constants
import pytest
import torch
from huggingface_hub import HfApi, ModelCard
from runs import as_flags
from safetensors.torch import load_file
from stranger import as_stranger
from tiny import save_tiny_encoder
from transformers import AutoModelForQuestionAnswering, TrainingArguments

from drop_multispan import DropModel, DropTrainer, DropTrainingArguments, InputError, Run, load, parse_arguments
from drop_multispan.cli import main
from drop_multispan.hub.card import CardFacts
from drop_multispan.model.loading import loading
from drop_multispan.ready import base_encoder, opening, packing

ASKED = {"question": "Who kicked field goals?", "context": "The Bears won 24-20, with field goals by Ortiz and Berg."}
CARD = '---\nlicense: cc-by-sa-4.0\n---\n\n# The ready model\n\nmodel_id = "OWNER/MODEL"\n'


def add_update(model, rank):
    for layer in model.encoder.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.weight.data += 0.02 * torch.randn(layer.out_features, rank) @ torch.randn(rank, layer.in_features)


@pytest.fixture
def trained(hub, tmp_path, monkeypatch):
    """The whole model that `ready` was packed from."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(opening, "READY_FOLDER", tmp_path / "packed")
    monkeypatch.setattr(packing, "LEAST_IN_8_BITS", 64)
    encoder = save_tiny_encoder(tmp_path / "encoder", "roberta", AutoModelForQuestionAnswering)
    HfApi().create_repo("owner/encoder")
    HfApi().upload_folder(repo_id="owner/encoder", folder_path=encoder)
    model = DropModel.from_encoder_pretrained("owner/encoder", hints=True)
    model.config.license = "cc-by-sa-4.0"
    add_update(model, 2)
    add_update(model, 1)
    packing.pack(model, tmp_path / "packed")
    (tmp_path / "packed" / "README.md").write_text(CARD)
    return model


def test_a_packed_model_holds_only_the_updates_factors_and_unpacks_to_the_same_weights(trained, tmp_path):
    stored = load_file(tmp_path / "packed" / "update.safetensors")
    assert {weight.shape[1] for name, weight in stored.items() if name.endswith(".left")} == {3}
    assert not any("word_embeddings" in name for name in stored)
    assert any(weight.dtype == torch.int8 for weight in stored.values())
    unpacked = load()
    assert not unpacked.training and unpacked.config.hints
    torch.testing.assert_close(unpacked.state_dict(), trained.state_dict(), atol=3e-3, rtol=0)


def test_an_update_of_high_rank_is_not_packed(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "MAX_RANK", 2)
    with pytest.raises(InputError, match="has rank 3"):
        packing.pack(trained, tmp_path / "other")


def test_a_rank_that_is_too_high_by_little_is_cut_down(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "MAX_RANK", 3)
    layer = next(layer for layer in trained.encoder.modules() if isinstance(layer, torch.nn.Linear))
    before = layer.weight.detach().clone()
    layer.weight.data += 1e-4 * torch.randn_like(before)
    packing.pack(trained, tmp_path / "packed")
    unpacked = next(layer for layer in load().encoder.modules() if isinstance(layer, torch.nn.Linear))
    torch.testing.assert_close(unpacked.weight, before, atol=3e-3, rtol=0)


def test_loading_leaves_the_callers_random_numbers_alone(trained):
    before = torch.get_rng_state()
    load()
    assert torch.equal(torch.get_rng_state(), before)


def test_the_encoder_is_downloaded_once_and_later_changes_to_its_repository_do_not_matter(trained, hub, tmp_path):
    HfApi().upload_file(repo_id="owner/encoder", path_or_fileobj=b"other", path_in_repo="model.safetensors")
    shutil.rmtree(tmp_path / "hub-cache")
    first = load().predict(**ASKED)
    del hub.repos["owner/encoder"]
    assert load("ready").predict(**ASKED) == first


def test_without_a_network_the_message_says_what_to_download(trained, tmp_path, monkeypatch):
    shutil.rmtree(tmp_path / "hub-cache")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match=r"hf download owner/encoder .*model\.safetensors .*--revision [0-9a-f]{40}"):
        load()


@pytest.mark.parametrize("failure", [httpx.ProxyError("407 Proxy Authentication"), RuntimeError("transfer was cut")])
def test_a_failed_download_is_told_with_its_cause(trained, monkeypatch, failure):
    def fail(*arguments, **keywords):
        raise failure

    monkeypatch.setattr(base_encoder, "hf_hub_download", fail)
    with pytest.raises(InputError, match=f"cannot be downloaded(.|\n)*{failure}"):
        load()


def test_a_failed_download_of_any_other_model_is_told_too():
    with pytest.raises(InputError, match="Cannot download the model owner/m: peer closed"), loading("owner/m"):
        raise httpx.RemoteProtocolError("peer closed connection")


def test_a_cache_that_cannot_be_made_is_not_blamed_on_the_network(trained):
    Path("a-file").touch()
    with pytest.raises(InputError, match=r"cannot be saved in the Hugging Face cache: .*a-file"):
        load(cache_dir="a-file/cache")


def test_an_encoder_that_differs_from_its_hash_is_refused(trained, tmp_path):
    (weights,) = (tmp_path / "hub-cache").glob("*/snapshots/*/model.safetensors")
    weights.write_bytes(weights.read_bytes()[:-1] + b"\x01")
    with pytest.raises(InputError, match=r"model\.safetensors is not the file .*\n.*--force-download"):
        load()


def test_a_folder_named_ready_is_used_only_when_it_is_named_as_a_path(trained, capsys):
    trained.with_options(max_count=3).save_pretrained("ready")
    assert [load(name).config.max_count for name in (None, "ready", "./ready", Path("ready"))] == [9, 9, 3, 3]
    Path("ready", "config.json").unlink()
    assert main(["predict", "--question", ASKED["question"], "--context", ASKED["context"]]) == 0


def test_predict_needs_no_model_named(trained, capsys):
    assert main(["predict", "--question", ASKED["question"], "--context", ASKED["context"], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["answers"] == load().predict(**ASKED)["answers"]


def test_pushing_ready_publishes_a_whole_model_with_its_card(trained, hub, tmp_path):
    assert main(["push", "ready", "owner/mine"]) == 0
    expected = load().predict(**ASKED)
    del hub.repos["owner/encoder"]
    assert hub.repos["owner/mine"].files()["README.md"].decode() == CARD.replace("OWNER/MODEL", "owner/mine")
    script = """
from transformers import AutoModel
result |= AutoModel.from_pretrained("owner/mine", trust_remote_code=True).predict(**given)
"""
    answer = as_stranger(script, tmp_path, ASKED, HF_ENDPOINT=hub.url)
    assert (answer["answers"], answer["score"]) == (expected["answers"], pytest.approx(expected["score"], rel=1e-4))


@pytest.mark.parametrize("more, mixed", [([], 12), (["--mix_share", "0"], 0), (["--mix_questions", "5"], 5)])
def test_fine_tuning_from_ready_mixes_in_written_and_generated_questions(trained, files, more, mixed):
    flags = ["--train_file", str(files["train_file"]), "--output_dir", "out"]
    run = Run(parse_arguments([*flags, "--use_cpu", *more]))
    ids = list(run.trainer.train_dataset["id"])
    assert (len(ids), sum("mixture" in id for id in ids)) == (24 + mixed, mixed - round(0.7 * mixed))


def test_python_and_the_command_fine_tune_the_ready_model_alike(trained, files):
    short = {"max_steps": 2, "use_cpu": True}
    main(["train", "--train_file", files["train_file"], "--output_dir", "command", *as_flags(**short)])
    args = DropTrainingArguments("python", **short)
    trainer = DropTrainer(load(), args, files["train_file"])
    trainer.train()
    assert Path("python", "checkpoint-2").is_dir()  # the only copy so far
    trainer.save_model()

    assert (len(trainer.train_dataset), args.lora_rank) == (24 + 12, None)
    command, python = (CardFacts.load(folder) for folder in ("command", "python"))
    assert python.settings == command.settings and python.settings["lora_rank"] == 16
    assert python.data.notes[0] == command.data.notes[0]
    for folder in ("command", "python"):
        assert ModelCard.load(f"{folder}/README.md").data.license == "cc-by-sa-4.0"
        assert json.loads(Path(folder, "config.json").read_text())["license"] == "cc-by-sa-4.0"
        assert list(Path(folder).glob("checkpoint-*")) == []


def test_in_python_what_was_given_or_changed_overrides_the_defaults_of_fine_tuning(trained, questions):
    args = DropTrainingArguments("out", learning_rate=5e-5, mix_share=0, use_cpu=True)  # both are the class's defaults
    args.num_train_epochs = 7
    trainer = DropTrainer(load(), args, questions)
    assert (trainer.args.learning_rate, trainer.args.num_train_epochs, trainer.args.lora_rank) == (5e-5, 7, 16)
    assert len(trainer.train_dataset) == 24
    assert len(DropTrainer(load(), TrainingArguments("out", use_cpu=True), questions).train_dataset) == 24 + 12
    other = DropTrainer(trained, DropTrainingArguments("out", use_cpu=True), questions)
    assert (other.args.lora_rank, len(other.train_dataset)) == (None, 24)


def test_a_recipe_and_flags_override_the_defaults_of_fine_tuning():
    settings = parse_arguments(["cpu-best", "--model_name_or_path", "ready", "--lora_rank", "0"])
    assert (settings.training.learning_rate, settings.training.lora_rank, settings.training.mix_share) == (
        1.2e-4,
        0,
        0.5,
    )
    assert parse_arguments(["cpu-best"]).training.mix_share == 0


def test_the_quickstart_asks_the_ready_model_and_then_fine_tunes_it(trained, capsys):
    assert main(["quickstart", "--generated_questions", "16", "--max_eval_samples", "8"]) == 0
    before, after = capsys.readouterr().out.split("tells nothing about DROP")
    assert (before.count("(expected: "), after.count("(expected: ")) == (5, 1)
    name = "encoder.encoder.layer.0.output.dense.weight"
    assert not torch.equal(load("outputs/quickstart").state_dict()[name], load().state_dict()[name])
