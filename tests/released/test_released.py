"""The two promises: a released program keeps working, and what a release stored still opens."""

import json
import re
import shutil
from pathlib import Path

import pytest
from released import surface
from released.answers import QUESTIONS, record
from tiny import save_tiny_encoder

from drop_multispan import DropConfig, DropModel, Run, parse_arguments, read_examples
from drop_multispan.model.calculation.operand_items import RELATION_PRIOR, TABLE_RELATION_PRIOR, Mark
from drop_multispan.model.hints.hint_bits import Hint
from drop_multispan.model.hints.table_hints import TableHint
from drop_multispan.model.numbers.scales import SCALES
from drop_multispan.training.recipes import built_in, load_recipe

ORCHARDS = Path(__file__).parents[2] / "examples" / "orchards.csv"
RELEASES = sorted(Path(__file__).parent.glob("format-*"))
LOAVES = [question for question, context in QUESTIONS if "2.5 million loaves" in context]
TOWNS = [question for question, context in QUESTIONS if "Sales by town" in context]
# The parts of a record that a corrected misreading changes. "2.5 million" is no longer ranked or added as 2.5. A table
# that is longer than a window is no longer counted or ranked against its figures.
CORRECTED = {
    ("format-1", "every-head"): dict.fromkeys(LOAVES, ("operation", "arithmetic"))
    | {"By what percentage did prices rise?": ("operation", "answer")},
    ("format-2", "every-head"): dict.fromkeys(LOAVES, ("operation", "yes_no"))
    | dict.fromkeys(TOWNS, ("count",))
    | {
        "Which town had the highest sales in 2029?": ("answer", "passage_span", "count", "operation"),
        "In which years did Sandholm exceed 700 thousand?": ("count", "operation", "yes_no"),
    },
}
# Removed on purpose. CHANGELOG.md must name each, with its upgrade step.
REMOVED_FLAGS = {
    "train": {"--operation_cues", "--operation-cues"},
    "preprocess": {"--operation_cues", "--operation-cues"},
    "quickstart": {"--model_name_or_path"},
} | {command: {"--no-handle_impossible_answer"} for command in ("predict", "ask", "evaluate", "serve")}
REMOVED_RECIPES = {"ready", "ready-2", "ready-3", "ready-4", "ready-5"}
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    return request.param


@pytest.fixture
def promised():
    """Programs are promised what the last release's manual shows."""
    return json.loads((RELEASES[-1] / "surface.json").read_text())


def assert_holds(now, then, where):
    """All that was recorded is still so. A dictionary may have gained keys."""
    if isinstance(then, dict):
        for key in then:
            assert_holds(now[key], then[key], f"{where} / {key}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for index, item in enumerate(then):
            assert_holds(now[index], item, f"{where} / {index}")
    elif isinstance(then, float):
        assert now == pytest.approx(then, rel=1e-3), where
    else:
        assert now == then, where


def without_additions(answer):
    """A release cited no scale, and nothing that "A or B?" compared."""
    if any(item.get("role") == "compared" for item in answer["evidence"]):
        answer["expression"] = None
    answer["evidence"] = [item for item in answer["evidence"] if "role" not in item]


@pytest.mark.parametrize("name", ["paper-heads", "every-head"])
def test_a_released_checkpoint_gives_its_answers_also_after_it_is_saved_again(release, name):
    recorded = [json.loads(line) for line in (release / f"{name}.jsonl").read_text().splitlines()]
    DropModel.from_pretrained(release / name).save_pretrained("again")
    for model in (DropModel.from_pretrained(release / name), DropModel.from_pretrained("again")):
        for (question, context), then in zip(QUESTIONS[: len(recorded)], recorded, strict=True):
            now = record(model, question, context)
            for part in CORRECTED.get((release.name, name), {}).get(question, []):
                then["by_head"].pop(part, None) or then.pop(part, None)
            for answer in [now["answer"], *(answer for answers in now["by_head"].values() for answer in answers)]:
                without_additions(answer)
            assert_holds(now, then, question)


def test_every_hint_keeps_the_bit_that_weights_have_learned():
    then = json.loads((RELEASES[-1] / "orders.json").read_text())
    for flags in (Hint, TableHint, Mark):
        names = then[flags.__name__]
        assert [flags[name].value for name in names] == [1 << bit for bit in range(len(names))]
    assert list(RELATION_PRIOR) == then["relations"]
    assert list(TABLE_RELATION_PRIOR) == then["table_relations"]
    assert list(SCALES) == then["scales"]


def test_every_released_name_still_takes_its_arguments(promised):
    for path, then in promised["names"].items():
        found = surface.find(path)
        if then is None:
            continue
        now = surface.arguments(found)
        by_position = [argument["name"] for argument in then if argument["kind"] in POSITIONAL]
        assert [argument["name"] for argument in now if argument["kind"] in POSITIONAL][
            : len(by_position)
        ] == by_position
        added = {argument["name"]: argument for argument in now}
        for argument in then:
            assert_holds(added.pop(argument["name"]), argument, path)
        required = [name for name, new in added.items() if "default" not in new and not new["kind"].startswith("VAR")]
        assert required == [], path


def test_every_released_option_keeps_its_default(promised):
    kept = {name: value for name, value in promised["options"].items() if name != "score_curves"}  # it is migrated
    assert_holds(DropConfig().to_dict(), kept, "options")


def test_every_released_command_keeps_its_flags(promised):
    for command, flags in promised["flags"].items():
        assert set(flags) - set(surface.flags(command)) == REMOVED_FLAGS.get(command, set()), command


def test_the_changelog_names_all_that_was_removed():
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text()
    flags = {flag for flags in REMOVED_FLAGS.values() for flag in flags}
    spelled = {re.sub("[-_]", "[-_]", flag) for flag in flags}
    assert [name for name in spelled | REMOVED_RECIPES if not re.search(rf"{name}[` ]", changelog)] == []


def test_a_stored_recipe_can_extend_every_released_one(promised, tmp_path):
    """The paper's and the removed ones give the very values that they gave. The others may have been improved."""
    assert promised["recipes"].keys() - set(built_in()) == REMOVED_RECIPES
    for name, then in promised["recipes"].items():
        (mine := tmp_path / "mine.yaml").write_text(f"extends: {name}")
        assert parse_arguments([str(mine), "--use_cpu"]).options
        if "paper" in name or name in REMOVED_RECIPES:
            assert load_recipe(str(mine)) == then, name


def test_a_users_recipe_still_trains(release):
    shutil.copy(ORCHARDS, ".")
    flags = ["--model_name_or_path", save_tiny_encoder("encoder"), "--output_dir", "model"]
    Run(parse_arguments([str(release / "recipe.yaml"), *flags])).all_steps()
    config = DropModel.from_pretrained("model").config
    assert config.operations == ["mean", "percent_change", "difference"]
    assert config.standard_numbers == [100, 1, 12]
    assert config.hints
    assert config.operation_cues == load_recipe(str(release / "recipe.yaml")).get("operation_cues", "feature")


def test_a_preprocessed_folder_opens_whole_and_trains(release):
    folder = shutil.copytree(release / "preprocessed", "preprocessed")
    flags = ["--model_name_or_path", str(release / "paper-heads"), "--output_dir", "model", "--max_steps", "1"]
    run = Run(parse_arguments([*flags, "--preprocessed_dir", folder]))
    assert run.splits.train == read_examples(ORCHARDS)
    assert run.train()["train_samples"] == 30
