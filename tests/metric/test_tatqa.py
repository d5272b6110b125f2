import json
from pathlib import Path

import pytest

from drop_multispan.data.example import Example
from drop_multispan.data.reading.predictions import read_predictions
from drop_multispan.data.reading.questions import read_examples
from drop_multispan.evaluation.scores import score_each


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_it_agrees_with_the_official_script_on_invented_cases(tmp_path):
    """The scores in the file are those of tatqa_metric.py in NExTplusplus/TAT-QA."""
    cases = read_lines(Path(__file__).with_name("tatqa_cases.jsonl"))
    questions = [case | {"uid": f"q{n}", "question": "?", "derivation": "1"} for n, case in enumerate(cases)]
    examples = read_examples([{"table": {"table": [["a"]]}, "paragraphs": [], "questions": questions}])
    pairs = {question["uid"]: question["prediction"] for question in questions}
    (tmp_path / "pairs.json").write_text(json.dumps(pairs))
    assert len(cases) > 200
    for predictions in (pairs, read_predictions(tmp_path / "pairs.json", examples)):
        results = zip(cases, score_each(examples, predictions), strict=True)
        assert [c for c, ours in results if (ours.exact_match, ours.f1) != (c["exact_match"], c["f1"])] == []


def test_it_agrees_with_the_official_script_on_real_predictions(public_data):
    examples = read_examples(public_data("tatqa_dev.json.gz"))
    results = score_each(examples, read_predictions(public_data("tatqa_dev_predictions.json"), examples))
    official = read_lines(public_data("tatqa_official_scores.jsonl"))
    assert len(official) == 834
    assert {r.example.id: (r.exact_match, r.f1) for r in results} == {
        line["uid"]: (line["exact_match"], line["f1"]) for line in official
    }


@pytest.mark.parametrize(
    ("answers", "scale", "gold", "gold_scale", "right"),
    [
        (["300"], "million", ["300"], "million", True),
        (["300"], "thousand", ["300"], "million", False),
        (["300"], "", ["300"], "million", False),
        (["300"], "million", ["300"], None, True),
        (["0"], "percent", ["0"], "percent", True),
        (["$1.8 million"], "million", ["$1.8 million"], "", True),
        (["$1.8 million"], "million", ["1,800"], "thousand", True),
        (["£1.2bn"], "billion", ["£1.2bn"], "", True),
        (["7.2%"], "percent", ["7.2"], "percent", True),
        (["7.2 per cent"], "percent", ["7.2 per cent"], "", True),
        (["150,051"], "thousand", ["150,051"], "thousand", True),
        (["9", "12"], "thousand", ["12", "9"], "thousand", True),
    ],
)
def test_the_models_scale_is_applied_once(answers, scale, gold, gold_scale, right):
    example = Example("q", "?", "C", [gold], scale=gold_scale)
    (result,) = score_each([example], {"q": {"answers": answers, "scale": scale}}, "tatqa")
    assert result.exact_match == right
