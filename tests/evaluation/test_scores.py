from dataclasses import replace

import pytest

from drop_multispan import InputError, read_examples
from drop_multispan.data.example import Example, from_rows, to_dataset
from drop_multispan.evaluation.scores import default_metric, format_table, summarise

EXAMPLES = [
    Example("a", "Q?", "C", [["fig", "pear"]], "spans"),
    Example("b", "Q?", "C", [["4"]], "number"),
    Example("c", "Q?", "C", [["5"]], "number"),
    Example("d", "Q?", "C", [[]], "no_answer"),
    Example("unlabelled", "Q?", "C"),
]


def test_scores_are_split_by_type_and_a_missing_prediction_counts_as_wrong():
    assert summarise(EXAMPLES, {"a": ["pear"], "b": "4", "d": ""}) == {
        **{"exact_match": 50, "f1": 62.5, "questions": 4, "missing": 1},
        **{"exact_match_number": 50, "f1_number": 50, "questions_number": 2},
        **{"exact_match_spans": 0, "f1_spans": 50, "questions_spans": 1},
        **{"exact_match_no_answer": 100, "f1_no_answer": 100, "questions_no_answer": 1},
    }


def test_the_models_dictionaries_are_also_split_by_head():
    predictions = {
        "a": {"answer": "fig, pear", "answers": ["fig", "pear"], "type": "multi_span"},
        "b": {"answers": ["3"], "type": "count"},
    }
    assert format_table(summarise(EXAMPLES[:2], predictions)).splitlines() == [
        "|                  | questions |     EM |     F1 |",
        "| ---------------- | --------: | -----: | -----: |",
        "| all              |         2 |  50.00 |  50.00 |",
        "| type: number     |         1 |   0.00 |   0.00 |",
        "| type: spans      |         1 | 100.00 | 100.00 |",
        "| head: count      |         1 |   0.00 |   0.00 |",
        "| head: multi_span |         1 | 100.00 | 100.00 |",
    ]


def test_tatqas_metric_is_the_default_only_for_questions_labelled_as_tatqas():
    change = Example("a", "Q?", "C", [["4"]], "number", table=[["9", "5"]], scale="million", formula="9 - 5")
    name = Example("b", "Q?", "C", [["fig"]], "span", table=change.table, scale="")
    assert default_metric(from_rows(to_dataset([change, name, EXAMPLES[-1]]))) == "tatqa"
    for others in ([change, replace(name, scale=None)], [replace(change, table=[])], [replace(change, formula="")], []):
        assert default_metric(others) == "strict"
    assert summarise([change], {"a": "4"})["f1"] == 0
    assert summarise([change], {"a": "4"}, "drop")["f1"] == 100


def test_drops_metric_is_the_default_only_for_drops_layout():
    row = {"question": "By how much?", "passage": "From 9 to 5."}
    drops = read_examples([row | {"answer": {"number": "4", "date": {}, "spans": []}}])
    own = read_examples([row | {"answer": "4"}])
    assert summarise(from_rows(to_dataset(drops)), {"question-1": "-4"})["f1"] == 100
    assert summarise(own, {"question-1": "-4"})["f1"] == 0
    assert default_metric(drops + own) == "strict"


def test_an_unknown_metric_is_refused():
    with pytest.raises(InputError, match="drop, tatqa, strict"):
        summarise(EXAMPLES, {}, "bleu")
