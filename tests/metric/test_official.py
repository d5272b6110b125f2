import json
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drop_multispan.metric import score_answer, score_spans


@pytest.mark.parametrize(
    ("prediction", "references", "expected"),
    [
        (["pear"], [["fig", "pear"]], (0, 0.5)),
        (["pear"], [["pear", "fig"]], (0, 0.5)),
        (["fig", "fig"], [["fig"]], (0, 0.5)),
        (["pear", "The Fig"], [["fig", "pear"]], (1, 1)),
        ("12.0", [["12"]], (1, 1)),
        ("1,200", [["1200"]], (1, 1)),
        ("Oak-Hill", [["oak hill"]], (1, 1)),
        ("-4", [["4"]], (1, 1)),
        ("12 yards", [["13 yards"]], (0, 0)),
        ("45.5%", [["45.5"]], (0, 0)),
        ("7\nyards", [["7"]], (0, 0)),
        ("hill oak", [["oak hill"]], (0, 1)),
        ("red fox", [["fox"], ["big red fox"]], (0, 0.8)),
        ("fig", [[""], ["pear"], ["fig"]], (1, 1)),
        (None, [["fig"]], (0, 0)),
    ],
)
def test_the_official_quirks_are_kept(prediction, references, expected):
    assert score_answer(prediction, references) == expected


@pytest.mark.parametrize("empty", ["", " ", [], [""]])
def test_an_empty_prediction_is_right_only_where_there_is_no_answer(empty):
    assert score_answer(empty, [[]]) == (1, 1)
    for references in ([["fig"]], [["The"]], [[], ["fig"]], [[""], ["fig"]], [[""]], []):
        assert score_answer(empty, references) == (0, 0)


@pytest.mark.parametrize("prediction", ["fig", "the", None])
def test_no_answer_is_matched_by_nothing_else(prediction):
    assert score_answer(prediction, [[]]) == (0, 0)


def test_flat_references_are_refused_rather_than_read_letter_by_letter():
    with pytest.raises(TypeError, match="list of spans"):
        score_answer("fig", ["fig"])


SPANS = st.lists(st.sets(st.sampled_from("wxyz"), min_size=1).map(sorted), min_size=1, max_size=4)


@given(SPANS, SPANS)
def test_spans_are_paired_as_well_as_any_pairing(predicted, gold):
    short, long = sorted([predicted, gold], key=len)
    best = max(
        sum(2 * len({*a} & {*b}) / (len(a) + len(b)) for a, b in zip(short, order, strict=False))
        for order in permutations(long)
    )
    _, f1 = score_answer([" ".join(span) for span in predicted], [[" ".join(span) for span in gold]])
    assert f1 == pytest.approx(best / len(long), abs=0.00501)


def test_it_agrees_with_the_official_script_on_real_predictions(public_data):
    cases = [json.loads(line) for line in public_data("metric_cases.jsonl").read_text(encoding="utf-8").splitlines()]
    assert len(cases) == 2806
    assert [c for c in cases if score_answer(c["prediction"], c["references"]) != (c["exact_match"], c["f1"])] == []


def test_span_f1_pools_spans_over_questions_and_credits_shared_characters():
    scores = score_spans([["The Fig", "pea"], "kiwi"], [["fig", "pear", "sum"], ["kiwi"]])
    assert scores == pytest.approx(
        {
            "exact_span_precision": 100 * 2 / 3,
            "exact_span_recall": 50,
            "exact_span_f1": 100 * 4 / 7,
            "partial_span_precision": 100,
            "partial_span_recall": 100 * 2.75 / 4,
            "partial_span_f1": 200 * 2.75 / 6.75,
        }
    )


def test_span_f1_counts_an_empty_answer_as_one_span():
    scores = score_spans([[], [], None, ["fig"]], [[], ["fig"], [], []])
    assert set(scores.values()) == {25}


def test_it_agrees_with_the_official_script_on_invented_cases():
    """The scores in the file are those of rc/tools/drop.py in allenai/allennlp-models."""
    lines = Path(__file__).with_name("drop_cases.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    assert len(cases) == 200
    assert [c for c in cases if score_answer(c["prediction"], c["references"]) != (c["exact_match"], c["f1"])] == []
