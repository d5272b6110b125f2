import json
import shlex
import sys

import datasets
import pytest
from runs import as_flags
from tiny import save_tiny_encoder

from drop_multispan import Example, InputError, Run
from drop_multispan.cli import main
from drop_multispan.evaluation.intervals import paired_intervals
from drop_multispan.experiments.comparison import parse_comparison
from drop_multispan.experiments.plot import write_plot
from drop_multispan.experiments.table import format_comparison, length_groups, measure

ROWS = shlex.split(
    "--row reference cpu-paper --row counts 'cpu-paper --heads count' "
    "--row cut 'model:reference --long_passages truncate --max_seq_length 32'"
)
EXAMPLES = [Example(str(n), "Who?", f"Passage {n // 2}", [["Ann"]], "span" if n < 16 else "date") for n in range(18)]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """The folder of a comparison that has run, and the flags that all its rows share."""
    folder = tmp_path_factory.mktemp("comparison")
    shared = ["--model_name_or_path", save_tiny_encoder(folder / "encoder"), "--output_dir", str(folder), "--use_cpu"]
    shared += ["--generated_questions", "40", "--max_eval_samples", "20", "--max_steps", "1", "--seeds", "1", "2"]
    shared += ["--save_strategy", "no"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(datasets.config, "HF_DATASETS_CACHE", folder / "cache")
        patch.setattr("drop_multispan.training.splits.GENERATED_FOR_EVALUATION", 30)
        comparison = parse_comparison([*ROWS, *shared])
        comparison.run()
        comparison.write()
        yield folder, shared


@pytest.fixture
def started(monkeypatch):
    """The settings of the runs that were started."""
    runs, all_steps = [], Run.all_steps
    monkeypatch.setattr(Run, "all_steps", lambda run: (runs.append(run.settings), all_steps(run)))
    return runs


def test_each_row_runs_with_its_own_flags_and_each_seed(finished):
    folder, _ = finished
    results = json.loads((folder / "comparison.json").read_text())
    for name in ("reference", "counts", "cut"):
        runs = [json.loads((folder / name / f"seed-{seed}" / "eval_results.json").read_text()) for seed in (1, 2)]
        assert results["rows"][name]["f1_by_run"] == pytest.approx([run["eval_f1"] for run in runs])
        assert runs[0]["eval_loss"] != runs[1]["eval_loss"]
        assert (results["rows"][name]["trained_per_second"] is None) == (name == "cut")
    assert json.loads((folder / "counts" / "seed-1" / "config.json").read_text())["heads"] == ["count"]
    assert sum(group["questions"] for group in results["length"].values()) == 20
    assert "tells nothing about DROP" in (folder / "comparison.md").read_text()
    assert (folder / "comparison.png").read_bytes().startswith(b"\x89PNG")


def test_only_new_rows_run_and_a_folder_can_give_its_model_or_its_answers(finished, started):
    folder, shared = finished
    saved = folder / "counts" / "seed-2"
    added = ["--row", "kept", f"results:{saved}", "--row", "again", "model:kept --tag_decoding greedy"]
    comparison = parse_comparison([*ROWS, *added, *shared])
    comparison.run()
    [settings] = started
    assert (settings.model.model_name_or_path, settings.training.do_train) == (str(saved), False)
    assert settings.options["tag_decoding"] == "greedy"


def test_a_trained_row_whose_settings_changed_is_not_taken_for_finished(finished):
    with pytest.raises(InputError, match="finished run with other settings"):
        parse_comparison(["--row", "reference", "cpu-paper --learning_rate 1", *finished[1]]).run()


@pytest.mark.parametrize(
    "name, what, message",
    [
        ("reference", "cpu-paper", "Two rows are named"),
        ("../up", "cpu-paper", "names a folder"),
        ("new", "cpu-paper --max_eval_samples 5", "other questions than reference"),
        ("new", "cpu-paper --no_such_flag 1", "no_such_flag"),
        ("new", "cpu-papr", "neither a file nor one of"),
        ("new", "model:later", "no earlier row"),
        ("new", "model:cut", "no model of its own"),
        ("new", "results:reference --beam_size 2", "flags do nothing"),
        ("new", "cpu-paper 'open", "Cannot read the row"),
    ],
)
def test_a_bad_row_is_refused_before_anything_runs(finished, name, what, message):
    with pytest.raises(InputError, match=message):
        parse_comparison([*ROWS, "--row", name, what, *finished[1]])


def answered(folder, right, examples=EXAMPLES):
    predictions = {item.id: {"answers": ["Ann" if int(item.id) in right else "Bob"]} for item in examples}
    folder.mkdir()
    lines = (json.dumps({"id": key, **value}) + "\n" for key, value in predictions.items())
    (folder / "eval_predictions.jsonl").write_text("".join(lines))
    return predictions


def test_differences_are_paired_by_group_and_starred_beyond_the_noise(tmp_path):
    base, better = answered(tmp_path / "base", range(4)), answered(tmp_path / "better", range(16))
    answered(tmp_path / "lucky", range(6))
    rows = {"base": ["base"], "better": ["better"], "mixed": ["base", "lucky"]}
    lengths = length_groups([512] * 4 + [513] * 14, [256, 512])
    results = measure({name: [tmp_path / run for run in runs] for name, runs in rows.items()}, EXAMPLES, lengths)
    overall = results["overall"]["all"]["rows"]
    assert overall["better"]["f1_difference"] == pytest.approx(paired_intervals(EXAMPLES, better, base)["f1"])
    assert overall["mixed"]["exact_match"] == pytest.approx(100 * 5 / 18)
    assert list(results["length"]) == ["257–512", "over 512"]
    assert results["length"]["257–512"]["rows"]["better"]["f1_difference"] == [0, 0, 0]
    assert results["type"]["date"]["rows"]["better"]["f1_difference"] == [0, None, None]  # one passage
    assert ["*" in line for line in format_comparison(results).splitlines()[4:7]] == [False, True, False]


def test_answers_to_other_questions_are_refused(tmp_path):
    answered(tmp_path / "short", (), EXAMPLES[:10])
    with pytest.raises(InputError, match="no answer to 8 of these"):
        measure({"short": [tmp_path / "short"]}, EXAMPLES, {})


def test_without_matplotlib_the_plot_is_left_out_with_a_warning(tmp_path, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    write_plot(tmp_path / "plot.png", {})
    assert "drop-multispan[plot]" in caplog.text and not any(tmp_path.iterdir())


def test_the_command_prints_the_tables_and_records_no_token(files, tmp_path, capsys):
    (tmp_path / "mine.yaml").write_text("hub_token: secret-1\nmax_steps: 1\nsave_strategy: no\n")
    shared = as_flags(**files, output_dir=tmp_path / "out", use_cpu=True, token="secret-2", metric="strict")
    assert main(["compare", "--row", "mine", f"{tmp_path / 'mine.yaml'} --hub-token=secret-3", *shared]) == 0
    assert "All 7 questions" in capsys.readouterr().out
    assert [path for path in (tmp_path / "out").rglob("*.*") if b"secret-" in path.read_bytes()] == []
