"""The weights that ship with the package."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

import pytest
import yaml
from pretrained import downloaded

from drop_multispan import Example, load
from drop_multispan.evaluation.verdicts import verdict
from drop_multispan.metric import score_answer, score_strict
from drop_multispan.ready.base_encoder import BaseEncoder
from drop_multispan.ready.opening import READY_FOLDER

PASSAGES = yaml.safe_load(Path(__file__).with_name("questions.yaml").read_bytes())
KINDS = sorted({kind for passage in PASSAGES for kind, _, _ in passage["questions"]})
FLOOR_OF_A_KIND = 0.45
FLOOR_OF_ALL = 0.8


@pytest.fixture(scope="module")
def model():
    downloaded(BaseEncoder.read(READY_FOLDER).name)
    return load()


@pytest.fixture(scope="module")
def scores(model):
    """By kind, for the best guess: F1 for words, and for a number whether it is right, sign included."""
    found = defaultdict(list)
    for passage in PASSAGES:
        questions = [question for _, question, _ in passage["questions"]]
        answers = model.predict(questions, passage["context"], table=passage.get("table"), min_score=0)
        for (kind, _, right), answer in zip(passage["questions"], answers, strict=True):
            score = score_answer if answer["value"] is None else score_strict
            found[kind].append(score(answer["answers"], [right])[1])
    return found


@pytest.mark.download
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_question_stays_above_its_floor(scores, kind):
    assert fmean(scores[kind]) >= FLOOR_OF_A_KIND


@pytest.mark.download
def test_all_kinds_together_stay_above_a_higher_floor(scores):
    assert fmean(score for of_kind in scores.values() for score in of_kind) >= FLOOR_OF_ALL


@pytest.mark.download
def test_with_the_defaults_it_is_right_or_silent(model):
    marks = Counter()
    for passage in PASSAGES:
        questions = [question for _, question, _ in passage["questions"]]
        answers = model.predict(questions, passage["context"], table=passage.get("table"))
        for (_, question, right), answer in zip(passage["questions"], answers, strict=True):
            marks[verdict(Example("q", question, passage["context"], [right]), answer["answers"], answer["scale"])] += 1
    assert marks["right"] >= 0.6 * marks.total() and marks["wrong"] <= 0.15 * marks.total() and marks["declined"]


@pytest.mark.download
def test_the_readme_prints_what_it_shows(model, capsys):
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    code, shown = re.search(r"```python\n(.*?)```\s*```text\n(.*?)```", readme, re.S).groups()
    exec(code, {})
    assert capsys.readouterr().out == shown


def test_the_weights_fit_in_40_megabytes():
    assert 0 < sum(path.stat().st_size for path in READY_FOLDER.glob("*.safetensors")) <= 40e6


def test_the_card_in_the_package_is_the_repositorys():
    assert (READY_FOLDER / "README.md").read_bytes() == (Path(__file__).parents[2] / "MODEL_CARD.md").read_bytes()
