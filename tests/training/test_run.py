import json
import shutil

import pytest
import torch
from datasets import Dataset
from runs import as_flags, weights, write_drop
from transformers import AutoModel

from drop_multispan import Example, InputError, Run, parse_arguments
from drop_multispan.cli import main
from drop_multispan.data.preprocessing import deriving as preprocessing

UNDERIVABLE = Example("odd", "Who won?", "Denver won.", [["zebra"]])


def read(path):
    return json.loads(path.read_text())


def test_a_run_writes_its_model_scores_and_answers(flags, questions, tmp_path, capsys):
    train = write_drop(tmp_path / "train.json", [*questions, UNDERIVABLE])
    test = write_drop(tmp_path / "test.json", questions[:3])
    assert main(["train", *flags(train_file=train, test_file=test)]) == 0
    out, (printed, logged) = tmp_path / "out", capsys.readouterr()
    assert "F1" in printed and "train_loss" not in printed
    assert "1 have no derivation" in logged
    results = read(out / "train_results.json")
    assert (results["train_samples"], results["train_skipped"]) == (24, 1)
    assert {"eval_exact_match", "eval_f1", "eval_loss"} <= read(out / "eval_results.json").keys()
    assert len((out / "eval_predictions.jsonl").read_text().splitlines()) == 7
    assert (out / "report.html").stat().st_size
    model, predictions = AutoModel.from_pretrained(out), read(out / "predictions.json")
    assert list(predictions) == [example.id for example in questions[:3]]
    for example in questions[:3]:
        answer = model.predict(example.question, example.context)
        assert predictions[example.id] in (answer["answer"], answer["answers"])

    scored = flags(model_name_or_path=out, train_file=None, output_dir=tmp_path / "scored")
    assert main(["train", *scored]) == 0
    loss = read(out / "eval_results.json")["eval_loss"]
    assert read(tmp_path / "scored" / "eval_results.json")["eval_loss"] == pytest.approx(loss)
    assert not (tmp_path / "scored" / "model.safetensors").exists()


def test_a_checkpoint_trains_on_with_another_head(flags, tmp_path):
    main(["train", *flags(heads=["passage_span"], output_dir=tmp_path / "first")])
    main(["train", *flags(model_name_or_path=tmp_path / "first", heads=["passage_span", "count"], learning_rate=0)])
    first, second = weights(tmp_path / "first"), weights(tmp_path / "out")
    assert any(name.startswith("heads.count") for name in second)
    torch.testing.assert_close({name: second[name] for name in first}, first)


def test_every_source_of_the_same_questions_gives_the_same_weights(flags, files, questions, tmp_path, monkeypatch):
    main(["train", *flags(validation_file=None)])
    expected = weights(tmp_path / "out")

    def check(name, **source):
        main(["train", *flags(train_file=None, validation_file=None, output_dir=tmp_path / name, **source)])
        torch.testing.assert_close(weights(tmp_path / name), expected, rtol=0, atol=0)

    blank = {"number": "", "date": dict.fromkeys(("day", "month", "year"), ""), "spans": []}
    rows = [
        {"section_id": "s", "query_id": e.id, "passage": e.context, "question": e.question}
        | {"answer": blank | {"spans": e.answers[0]}, "validated_answers": [blank]}
        for e in questions
    ]
    for split in ("train", "validation"):
        Dataset.from_list(rows).to_parquet(tmp_path / "hub" / f"{split}.parquet")
    check("from-hub", dataset_name=tmp_path / "hub", max_eval_samples=2)
    assert len(read(tmp_path / "from-hub" / "predictions.json")) == 2

    model = as_flags(model_name_or_path=files["model_name_or_path"], output_dir=tmp_path / "rows")
    main(["preprocess", files["train_file"], *model])
    shutil.rmtree(tmp_path / "cache")
    monkeypatch.setattr(preprocessing, "_rows", None)  # the saved rows must be enough
    check("from-rows", preprocessed_dir=tmp_path / "rows")


def test_preprocess_reports_coverage_and_reasons(files, questions, tmp_path, capsys):
    command = ["preprocess", write_drop(tmp_path / "train.json", [*questions, UNDERIVABLE])]
    command += ["--model_name_or_path", files["model_name_or_path"]]
    assert main([*command, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["questions"], report["coverage"]) == (25, 96)
    assert [(item["id"], "zebra" in item["reason"]) for item in report["unlearnable"]] == [("odd", True)]
    assert main([*command, "--recipe", "cpu-paper", "--heads", "count"]) == 0
    printed = capsys.readouterr().out
    assert "count" in printed and "96.00%" not in printed and "arithmetic" not in printed


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"no_such_flag": 1}, "no_such_flag"),
        ({"max_steps": "many"}, "max_steps"),
        ({"heads": ["guess"]}, "heads must list"),
        ({"tag_decoding": "dice"}, "tag_decoding"),
        ({"max_seq_length": 9000}, "positions for 512"),
        ({"train_file": "{tmp}/absent.json"}, "absent.json"),
        ({"train_file": "{tmp}/odd.json"}, "None of the 1 training questions"),
        ({"model_name_or_path": "{tmp}"}, "is not a model"),
        ({"output_dir": "{tmp}/odd.json"}, "is a file"),
        ({"output_dir": "{tmp}/odd.json/out"}, "odd.json"),
        ({"train_file": None, "preprocessed_dir": "{tmp}"}, "folder that preprocess saved"),
        ({"resume_from_checkpoint": "{tmp}"}, "not a checkpoint"),
        ({"do_predict": True}, "--test_file"),
        ({"validation_file": None, "eval_strategy": "steps"}, "--validation_file"),
        ({"per_device_train_batch_size": 0}, "per_device_train_batch_size"),
        ({"learning_rate": -1}, "learning_rate"),
        ({"optim": "adamw_bnb_8bit"}, "bitsandbytes"),
        ({"eval_strategy": "steps", "save_strategy": "steps", "metric_for_best_model": "bleu"}, "bleu"),
    ],
)
def test_a_mistake_exits_2_with_one_message(flags, tmp_path, capsys, changes, message):
    write_drop(tmp_path / "odd.json", [UNDERIVABLE])
    changes = {name: value.format(tmp=tmp_path) if isinstance(value, str) else value for name, value in changes.items()}
    with pytest.raises(SystemExit) as stop:
        main(["train", *flags(**changes)])
    printed, logged = capsys.readouterr()
    (error,) = (line for line in logged.splitlines() if line.startswith("error: "))
    assert (stop.value.code, printed) == (2, "")
    assert message in error and "Traceback" not in logged


@pytest.mark.parametrize("flag", ["train_file", "validation_file", "test_file"])
def test_a_passage_of_invisible_characters_is_found_at_the_start_with_its_row(flags, tmp_path, flag):
    file = tmp_path / "blank.csv"
    file.write_text("question,context,answer\nWho won?,Ann won.,Ann\nWho lost?,\u200b,Bob\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"blank\.csv.*(question-2|row 3)"):
        Run(parse_arguments(flags(**{flag: file})))


def test_a_users_own_file_is_scored_strictly_and_the_card_says_so(flags, tmp_path):
    (tmp_path / "own.csv").write_text("question,context,answer\nBy how much?,From 9 to 5.,-4\n")
    main(["train", *flags(validation_file=tmp_path / "own.csv")])
    assert "those of the strict metric" in (tmp_path / "out" / "README.md").read_text()
    assert "the strict metric" in (tmp_path / "out" / "report.html").read_text()
