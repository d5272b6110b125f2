import json
from collections import Counter
from dataclasses import replace

import pytest
from runs import write_drop

from drop_multispan import InputError, Run, parse_arguments
from drop_multispan.data.preprocessing.deriving import column
from drop_multispan.training.sources import Source, short_names, times_seen


@pytest.fixture
def two_files(questions, tmp_path):
    """12 questions each, numbered alike."""
    halves = {"first": questions[:12], "second": questions[12:]}
    return [
        write_drop(tmp_path / f"{name}.json", [replace(example, id=f"q{n}") for n, example in enumerate(half)])
        for name, half in halves.items()
    ]


@pytest.mark.parametrize(
    ("text", "path", "weight"),
    [
        ("a.json", "a.json", 1),
        ("a.json:0.3", "a.json", 0.3),
        (r"C:\data\a.json", r"C:\data\a.json", 1),
        (r"C:\data\a.json:2", r"C:\data\a.json", 2),
        ("12:30.json", "12:30.json", 1),
    ],
)
def test_a_weight_follows_the_last_colon(text, path, weight):
    assert Source.parse(text) == Source(path, weight)


@pytest.mark.parametrize("files", ["a.json:0", "a.json:-1", "a.json:nan", "a.json:1e9", "a.json ./a.json:2"])
def test_a_bad_weight_or_a_repeated_file_is_refused(files):
    with pytest.raises(InputError, match=r"a\.json"):
        parse_arguments(["--train_file", *files.split()])


def test_one_file_stays_a_string_and_a_recipe_may_list_several(tmp_path):
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text("train_file: [a.json, 'b.json:0.5']\nvalidation_file: my dev.json\n")
    data = parse_arguments([str(recipe)]).data
    assert data.train_sources == [Source("a.json"), Source("b.json", 0.5)]
    assert data.validation_file == ["my dev.json"]
    assert parse_arguments([str(recipe), "--train_file", "c.json"]).data.train_file == ["c.json"]


def test_a_fraction_is_a_seeded_sample():
    assert Counter(times_seen(100, 2.3, seed=1)) == {2: 70, 3: 30}
    assert times_seen(100, 0.5, seed=1) == times_seen(100, 0.5, seed=1) != times_seen(100, 0.5, seed=2)
    assert sum(times_seen(10, 0.001, seed=1)) == 1


def test_files_of_one_name_get_distinct_names():
    assert short_names(["a/dev.json.gz", "b/Dev.json", "My Sheet.xlsx"]) == ["dev", "dev_2", "my_sheet"]


def test_each_file_is_seen_by_its_weight_and_scored_by_itself(flags, two_files, tmp_path, capsys):
    first, second = two_files
    run = Run(parse_arguments(flags(train_file=[f"{first}:2", f"{second}:0.5"], validation_file=two_files)))
    seen = Counter(column(run.trainer.train_dataset, "id"))
    assert Counter(seen.values()) == {2: 12, 1: 6}
    run.all_steps()

    out = tmp_path / "out"
    scores = json.loads((out / "eval_results.json").read_text())
    assert scores["eval_first_questions"] == scores["eval_second_questions"] == 12
    assert scores["eval_loss"] == pytest.approx((scores["eval_first_loss"] + scores["eval_second_loss"]) / 2)
    assert len(json.loads((out / "predictions.json").read_text())) == 24
    printed, card = capsys.readouterr().out, (out / "README.md").read_text()
    for name in ("first", "second"):
        assert set(json.loads((out / f"predictions_{name}.json").read_text())) == {f"q{n}" for n in range(12)}
        assert (out / f"report_{name}.html").is_file()
        assert name in printed
        assert f"{name} has EM {scores[f'eval_{name}_exact_match']:.2f}" in card
    assert "12 questions from first.json (2 times in each epoch); 6 questions from second.json (a sample" in card


def test_a_share_is_held_out_of_each_file_and_trained_on_in_none(flags, files, two_files):
    sources = {"train_file": [files["train_file"], *two_files], "validation_file": None}
    splits = Run(parse_arguments(flags(**sources, validation_share=0.25, max_eval_samples=2))).splits
    sizes = {name: len(part.examples) for name, part in splits.validation_sets.items()}
    assert sizes == {"train": 2, "first": 2, "second": 2}
    assert not {example.context for example in splits.validation} & {example.context for example in splits.train}


def test_a_run_with_other_weights_does_not_resume(flags, two_files):
    first, second = two_files
    Run(parse_arguments(flags(train_file=[f"{first}:2", second]))).train()
    with pytest.raises(InputError, match="differs in weights of the files"):
        Run(parse_arguments(flags(train_file=[first, f"{second}:2"]))).train()
