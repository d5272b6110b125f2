from drop_multispan.data.example import Example
from drop_multispan.evaluation.scores import format_table, summarise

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
