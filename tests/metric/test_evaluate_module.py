import re
import runpy
import shutil
import sys
from pathlib import Path

import evaluate
import pytest
from huggingface_hub import SpaceCard

from drop_multispan.metric import METRIC_PATH

FOLDER = Path(METRIC_PATH).parent


@pytest.fixture(scope="module")
def metric():
    return evaluate.load(METRIC_PATH, keep_in_memory=True)


def test_a_mixed_batch_scores_as_its_questions_do_one_at_a_time(metric):
    predictions = ["four", ["x", "y"], 12.0, {"answers": ["pear"]}, None, [], None, "fig"]
    references = ["four", ["y", "x"], [["13"], [12]], [["fig", "pear"]], "fig", [[]], [[]], [[]]]
    assert metric.compute(predictions=predictions, references=references) == {"exact_match": 50, "f1": 56.25}
    for prediction, reference in zip(predictions, references, strict=True):
        metric.add(prediction=prediction, reference=reference)
    assert metric.compute() == {"exact_match": 50, "f1": 56.25}


def test_span_f1_is_given_on_request(metric):
    result = metric.compute(predictions=[["fig"]], references=[[["fig", "pear"]]], span_f1=True)
    assert (result["exact_span_precision"], result["exact_span_recall"]) == (100, 50)


@pytest.mark.parametrize(
    ("predictions", "references", "message"),
    [("ab", "ab", "are lists"), (["a"], ["a", "b"], "1 predictions and 2"), ([[["a"]]], ["a"], "strings or numbers")],
)
def test_misshapen_input_is_refused(metric, predictions, references, message):
    with pytest.raises(ValueError, match=message):
        metric.compute(predictions=predictions, references=references)


@pytest.fixture
def space(tmp_path, monkeypatch):
    """A copy of the folder, as the working directory, while the package cannot be imported."""
    folder = shutil.copytree(FOLDER, tmp_path / "drop_score")
    monkeypatch.chdir(folder)
    for name in [name for name in sys.modules if name.startswith("drop_multispan")]:
        monkeypatch.setitem(sys.modules, name, None)
    for name in [name for name in sys.modules if name.startswith("evaluate_modules.metrics.drop_score")]:
        monkeypatch.delitem(sys.modules, name)
    return folder


def test_the_cards_example_runs_without_the_package(space):
    card = SpaceCard.load(space / "README.md")
    assert (space / card.data.app_file).exists()
    exec(re.search(r"```python\n(.*?)```", card.text, re.DOTALL)[1])


def test_the_spaces_page_scores_without_the_package(space):
    pytest.importorskip("gradio")
    demo = runpy.run_path(str(space / "app.py"))["demo"]
    assert demo.fn("pear", "kiwi\n \nfig\npear\n") == {"exact_match": 0, "f1": 50}
