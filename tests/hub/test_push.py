import json
import shlex
import shutil
from pathlib import Path

import pytest
from approximate import approximately
from huggingface_hub import ModelCard, SpaceCard
from safetensors.torch import load
from stand_in_hub import TOKEN, Repo
from stranger import as_stranger
from tiny import tiny_model
from transformers import Trainer, TrainingArguments

from drop_multispan import (
    DropModel,
    DropTrainer,
    DropTrainingArguments,
    InputError,
    Run,
    generate,
    parse_arguments,
    preprocess,
)
from drop_multispan.cli import main

ASKED = {"question": "Who kicked field goals?", "context": "The Bears won 24-20, with field goals by Ortiz and Berg."}
COMPLETE = {
    "model.safetensors",
    "config.json",
    "tokenizer.json",
    "processor_config.json",
    "README.md",
    "modeling_drop.py",
    "drop_heads.py",
    "qa_pipeline.py",
    "handler.py",
    "requirements.txt",
}

STRANGER = """
import evaluate
from huggingface_hub import snapshot_download
from transformers import AutoModel, AutoModelForQuestionAnswering, AutoProcessor, pipeline

asked, name = given["asked"], "owner/run"
model = AutoModel.from_pretrained(name, trust_remote_code=True)
batch = AutoProcessor.from_pretrained(name, trust_remote_code=True)(**asked)
result["head_scores"] = model(**batch).logits.exp()[0].tolist()
folder = snapshot_download(name)
sys.path.insert(0, folder)  # as an endpoint does
from handler import EndpointHandler
result["answers"] = [
    model.predict(**asked),
    AutoModelForQuestionAnswering.from_pretrained(name, trust_remote_code=True).predict(**asked),
    pipeline("question-answering", model=name, trust_remote_code=True)(**asked),
    EndpointHandler(folder)({"inputs": asked}),
    pipeline(model="owner/by-model", revision="v2", token=given["token"], trust_remote_code=True)(**asked),
]
model.push_to_hub("again", token=given["token"])

metric = evaluate.load(snapshot_download("owner/drop_score", repo_type="space") + "/drop_score.py")
result["metric"] = metric.compute(predictions=["12.0", ["pear"]], references=[[["12"]], [["fig", "pear"]]])
"""


def last_commit_of(repo, message):
    return [sha for sha, (summary, _) in repo.commits.items() if summary == message][-1]


def without_card(files):
    config = json.loads(files["config.json"]) | {"use_cache": None}  # Trainer sets it, and loading drops it
    return {name: hash(data) for name, data in files.items() if name != "README.md"} | {"config.json": config}


def test_every_way_to_push_gives_a_stranger_the_same_answers(hub, tiny_run, tmp_path):
    flags = ["--push_to_hub", "--hub_model_id", "run", "--save_steps", "2", "--hub_token", TOKEN]
    run = Run(parse_arguments(tiny_run(tmp_path / "out", *flags)))
    run.all_steps()
    run.model.push_to_hub("owner/by-model", private=True, revision="v2")
    run.trainer.args.hub_model_id = "by-trainer"
    run.trainer.push_to_hub()
    assert main(["push", str(tmp_path / "out"), "by-command"]) == 0
    assert main(["push-metric", "owner"]) == 0

    pushed = hub.repos["owner/run"]
    during = last_commit_of(pushed, "Training in progress, step 2")
    others = {"owner/run": during, "owner/by-model": "v2", "owner/by-trainer": "main", "owner/by-command": "main"}
    for name, revision in [*others.items(), ("owner/run", "main")]:
        files = hub.repos[name].files(revision)
        assert files.keys() >= COMPLETE
        # Equal files stand for a download of each repository, which takes seconds.
        assert without_card(files) == without_card(pushed.files())
        assert not {"report.html", "predictions.json", "training_args.bin"} & files.keys()
        assert not [path for path, data in files.items() if TOKEN.encode() in data or bytes(tmp_path.parent) in data]
        card = ModelCard(files["README.md"].decode())
        assert f'model_id = "{name}"' in card.text
        assert card.data.widget
        assert bool(card.data.eval_results) == (revision != during) == ("in progress" not in card.text)
    assert hub.repos["owner/by-model"].private
    assert not hub.repos["owner/by-model"].files("main")

    result = as_stranger(STRANGER, tmp_path, {"asked": ASKED, "token": TOKEN}, HF_ENDPOINT=hub.url)
    expected = run.model.predict(**ASKED)
    assert result["answers"] == approximately([expected] * 5)
    assert result["head_scores"] == pytest.approx(list(expected["head_scores"].values()), rel=1e-4)
    assert result["metric"] == {"exact_match": 50.0, "f1": 75.0}
    assert hub.repos["owner/again"].files().keys() == pushed.files().keys()
    assert ModelCard(hub.repos["owner/again"].files()["README.md"].decode()).data.eval_results


@pytest.mark.parametrize(
    ("token", "flags", "message"),
    [
        (None, ["--hub_model_id", "new"], "needs a token"),
        ("hf_wrong", ["--hub_model_id", "new"], "Cannot push to new"),
        (TOKEN, ["--hub_model_id", "other/new"], "may not create"),
        (TOKEN, ["--hub_model_id", "other/taken"], "may not write"),
        (TOKEN, ["--hub_model_id", "not a name"], "Cannot push to not a name"),
        (TOKEN, ["--hub_model_id", "public", "--hub_private_repo", "true"], "exists and is public"),
        (TOKEN, ["--hub_model_id", "new", "--license", "made-up"], "--license made-up"),
    ],
)
def test_a_push_that_would_fail_is_found_before_the_model_is_opened(hub, monkeypatch, tmp_path, token, flags, message):
    hub.repos |= {"other/taken": Repo(), "owner/public": Repo()}
    monkeypatch.setenv("HF_TOKEN", token or "")
    missing = ["--model_name_or_path", str(tmp_path / "missing"), "--output_dir", str(tmp_path / "out")]
    with pytest.raises(InputError, match=message):
        Run(parse_arguments([*missing, "--push_to_hub", *flags]))


def test_a_failed_upload_keeps_the_model_and_gives_the_command_that_retries(hub, tiny_run, tmp_path, caplog):
    hub.commits_fail = True
    flags = tiny_run(tmp_path / "my out", "--push_to_hub", "--hub_model_id", "m", "--save_steps", "1")
    flags += ["--hub_private_repo", "true", "--hub_revision", "v1"]
    with pytest.raises(InputError, match="Storage is full") as failure:
        Run(parse_arguments(flags)).all_steps()
    assert "Training goes on" in caplog.text
    with pytest.raises(InputError, match="holds a finished model"):
        Run(parse_arguments(flags))

    hub.commits_fail = False
    assert main(shlex.split(str(failure.value).split("To try again: drop-multispan")[1])) == 0
    files = hub.repos["owner/m"].files("v1")
    assert files["model.safetensors"] == (tmp_path / "my out" / "model.safetensors").read_bytes()
    assert b"model-index" in files["README.md"]


@pytest.mark.parametrize("strategy", ["end", "checkpoint"])
def test_hub_strategy_says_what_is_pushed_during_training(hub, tmp_path, strategy):
    hub_flags = {"push_to_hub": True, "hub_model_id": "m", "hub_strategy": strategy}
    args = DropTrainingArguments(str(tmp_path), max_steps=1, use_cpu=True, report_to="none", **hub_flags)
    DropTrainer(tiny_model(), args, generate(12, seed=0)).train()
    files = hub.repos["owner/m"].files()
    assert ("last-checkpoint/optimizer.pt" in files) == ("handler.py" in files) == (strategy == "checkpoint")
    assert "last-checkpoint/training_args.bin" not in files


def test_pushes_during_training_with_an_adapter_hold_a_whole_model_and_its_card(hub, tmp_path):
    hub_flags = {"push_to_hub": True, "hub_model_id": "m"}
    args = DropTrainingArguments(str(tmp_path), max_steps=1, warmup_steps=0, use_cpu=True, lora_rank=2, **hub_flags)
    model = tiny_model()
    DropTrainer(model, args, generate(12, seed=0)).train()
    files = hub.repos["owner/m"].files()
    assert load(files["model.safetensors"]).keys() == tiny_model().state_dict().keys()
    assert b"lora_rank" in files["README.md"]
    assert DropModel.from_pretrained("owner/m").predict(**ASKED) == approximately(model.predict(**ASKED))


def test_only_the_main_process_pushes(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(DropTrainer, "is_world_process_zero", lambda self: False)
    args = DropTrainingArguments(str(tmp_path), max_steps=1, use_cpu=True, report_to="none", push_to_hub=True)
    trainer = DropTrainer(tiny_model(), args, generate(12, seed=0))
    trainer.train()
    assert trainer.push_to_hub() is None
    assert not hub.repos


def test_the_stock_trainer_leaves_a_loadable_repository_during_training_too(hub, tmp_path):
    model = tiny_model()
    args = TrainingArguments(str(tmp_path / "m"), max_steps=1, use_cpu=True, report_to="none", push_to_hub=True)
    rows = preprocess(generate(12, seed=0), model.processor)
    trainer = Trainer(model, args, model.processor.collate, rows, processing_class=model.processor)
    trainer.train()
    files = hub.repos["owner/m"].files()
    assert files.keys() >= COMPLETE - {"README.md"}
    assert "question-answering" in json.loads(files["config.json"])["custom_pipelines"]
    trainer.push_to_hub()
    assert DropModel.from_pretrained("owner/m").predict(**ASKED) == approximately(model.predict(**ASKED))


def test_a_push_replaces_old_weights_but_not_the_owners_card_with_a_plain_one(hub):
    tiny_model(seed=1).push_to_hub("m", tags=["finance"])
    files = hub.repos["owner/m"].files()
    assert ModelCard(files["README.md"].decode()).data.tags == ["drop-multispan", "finance"]
    files["README.md"] = b"The owner's words."

    model = tiny_model(seed=2)
    model.push_to_hub("m", max_shard_size="100KB")
    assert hub.repos["owner/m"].files()["README.md"] == b"The owner's words."
    assert DropModel.from_pretrained("owner/m").predict(**ASKED) == approximately(model.predict(**ASKED))


def test_saving_with_push_to_hub_keeps_the_card(hub, tmp_path):
    model = tiny_model()
    model.card = "---\nlicense: mit\n---\nMine.\n"
    model.save_pretrained(tmp_path / "m", push_to_hub=True, private=True)
    assert hub.repos["owner/m"].private
    assert hub.repos["owner/m"].files()["README.md"].decode() == (tmp_path / "m/README.md").read_text() == model.card


def test_a_push_leaves_the_owners_files(hub):
    tiny_model().push_to_hub("m")
    before = set(hub.repos["owner/m"].files())
    hub.repos["owner/m"].files().update(dict.fromkeys(["mine.py", "tools/handler.py"], b""))
    tiny_model(seed=1).push_to_hub("m")
    assert hub.repos["owner/m"].files().keys() == before | {"mine.py", "tools/handler.py"}


def test_the_token_is_in_no_file_of_the_output_folder_or_of_the_push(hub, tiny_run, tmp_path):
    pushing = ["--push_to_hub", "--hub_model_id", "m", "--hub_strategy", "all_checkpoints", "--save_steps", "1"]
    tokens = ["--hub_token", TOKEN, "--token", TOKEN, "--report_to", "tensorboard"]
    main(["train", *tiny_run(tmp_path / "out", *pushing, *tokens)])
    written = {str(path): path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()}
    assert sum(name.endswith("training_args.bin") for name in written) == 3
    assert [name for name, data in (written | hub.repos["owner/m"].files()).items() if TOKEN.encode() in data] == []


def test_the_command_publishes_a_folders_own_code_with_its_edits(hub, tmp_path, capsys, recwarn):
    folder = tmp_path / "model"
    tiny_model().save_pretrained(folder)
    edits = {"drop_english.py": "from .mine import RULE\n", "mine.py": "RULE = 1\n", "requirements.txt": "mine\n"}
    for name, text in (edits | {"private.py": ""}).items():
        with (folder / name).open("a") as file:
            file.write(text)
    for source, target in ((str(folder), "first"), ("owner/first", "second")):
        main(["push", source, target])
        files = hub.repos[f"owner/{target}"].files()
        assert all(files[name] == (folder / name).read_bytes() for name in edits) and "private.py" not in files
        assert "with its own code" in capsys.readouterr().err
    assert not [warning for warning in recwarn if "edited" in str(warning.message)]

    (folder / "mine.py").unlink()
    with pytest.raises(SystemExit, match="2"):
        main(["push", str(folder), "third"])
    assert "lacks mine.py" in capsys.readouterr().err


def test_old_weights_get_new_code_only_when_asked_and_with_a_warning(hub, tmp_path):
    old = shutil.copytree(Path(__file__).parents[1] / "released" / "format-1" / "paper-heads", tmp_path / "old")
    (old / "modeling_drop.py").write_text("from .head_multi_span import OLD\n")
    (old / "head_multi_span.py").write_text("OLD = 1\n")
    (old / "README.md").write_text("F1 is 50.")
    main(["push", str(old), "m"])
    files = hub.repos["owner/m"].files()
    assert {name for name in files if name.endswith(".py")} == {"modeling_drop.py", "head_multi_span.py"}
    assert json.loads(files["config.json"])["format_version"] == 1

    with pytest.warns(UserWarning, match="score it again"):
        main(["push", str(old), "m", "--update_code"])
    files = hub.repos["owner/m"].files()
    assert files.keys() >= COMPLETE and b"OLD" not in files["modeling_drop.py"]


def test_without_a_paid_plan_the_model_is_pushed_and_the_space_is_explained(hub, tmp_path, capsys):
    hub.paid_plan = False
    tiny_model().save_pretrained(tmp_path / "model")
    with pytest.raises(SystemExit, match="2"):
        main(["push", str(tmp_path / "model"), "m", "--space"])
    assert hub.repos["owner/m"].files().keys() >= COMPLETE
    error = capsys.readouterr().err
    assert "paid plan" in error and "The model itself was pushed" in error


def test_the_demos_space_installs_the_build_of_torch_for_a_cpu(hub, tmp_path):
    tiny_model().save_pretrained(tmp_path / "model")
    main(["push", str(tmp_path / "model"), "m", "--space"])
    assert b"/whl/cpu\ntorch>=" in hub.repos["spaces/owner/m"].files()["requirements.txt"]


@pytest.mark.parametrize(("flags", "sdk"), [([], "static"), (["--page"], "gradio")])
def test_the_metric_space_has_a_card_and_the_one_name_that_evaluate_can_load(hub, capsys, flags, sdk):
    hub.paid_plan = sdk == "gradio"
    main(["push-metric", "owner", *flags])
    files = hub.repos["spaces/owner/drop_score"].files()
    card = SpaceCard(files["README.md"].decode())
    assert card.data.sdk == sdk and card.data.app_file in files
    assert 'evaluate.load("owner/drop_score")' in card.text
    assert not [name for name in files if "__" in name]
    with pytest.raises(SystemExit, match="2"):
        main(["push-metric", "owner/my_metric"])
    assert "called drop_score" in capsys.readouterr().err
