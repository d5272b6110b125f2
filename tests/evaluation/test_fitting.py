"""Scores as the chance of being right."""

import json

import numpy as np
import pytest
from approximate import approximately
from pairs import tiny_pair
from runs import write_drop
from scipy.special import expit
from tiny import EVERYTHING, sharpened, tiny_model

from drop_multispan import DropModel, InputError, Run, generate, parse_arguments
from drop_multispan.cli import main
from drop_multispan.evaluation.fitting import Guess, fit_weights, guesses, min_score_for
from drop_multispan.model.checks.coverage import coverage_signs
from drop_multispan.model.scoring import log_odds, rescored
from drop_multispan.model.text.passage import Passage

ASKED = "Who won?", "The Owls won 24-20."
OWN_CHANCE = {"odds_of_an_answer": 1.0}


def scores(given, slope, intercept, declining=0.0, may_decline=True):
    answers = [{"score": score, "head_scores": {"count": 1 - declining, "no_answer": declining}} for score in given]
    signs = {"bias": 1, "odds": log_odds(given[0] / (1 - declining)), "odds_of_an_answer": log_odds(1 - declining)}
    weights = {"answerable": OWN_CHANCE, "right": {"odds": slope, "bias": intercept}}
    return [answer["score"] for answer in rescored(answers, signs, weights, may_decline)]


def test_fitting_finds_the_weights_that_made_the_data():
    chance, found = np.random.default_rng(0), []
    for odds, covered in zip(chance.normal(0, 2, 20_000), chance.random(20_000), strict=True):
        has_answer = chance.random() < expit(4 * covered - 1)
        is_right = has_answer and chance.random() < expit(0.5 * odds + covered)
        found.append(Guess({"bias": 1, "odds": odds, "in_passage": covered}, has_answer, is_right, True))
    weights = fit_weights(found)
    assert weights["answerable"] == pytest.approx({"bias": -1, "odds": 0, "in_passage": 4}, abs=0.2)
    assert weights["right"] == pytest.approx({"bias": 0, "odds": 0.5, "in_passage": 1}, abs=0.15)


def test_min_score_is_the_lowest_that_leaves_enough_right():
    marks = [(0.95, True), (0.85, True), (0.75, False), (0.65, True), (0.555, False), (0.45, False)]
    found = [Guess({"odds": log_odds(score), "bias": 1}, True, is_right, True) for score, is_right in marks]
    found.append(Guess({"odds": 9, "bias": 1}, False, False, is_given=False))
    weights = {"answerable": {"bias": 99}, "right": {"odds": 1}}
    assert [min_score_for(found, weights, share) for share in (0.5, 0.75)] == [0, 0.56]


def test_the_score_is_the_chance_of_an_answer_times_that_of_the_right_one():
    assert scores([0.4, 0.2], 1, np.log(3), declining=0.2, may_decline=False) == pytest.approx([0.75, 0.125])
    assert scores([0.4, 0.2], 1, np.log(3), declining=0.2) == pytest.approx([0.6, 0.1])
    assert scores([0.4, 0.2], 1, 0, declining=0.2) == pytest.approx([0.4, 0.2])
    assert scores([0.0], 1, 3) == [0]


@pytest.mark.parametrize("curve", [[0.05, 3], [2, -3], [1, 1]])
@pytest.mark.parametrize("given", [(0.3, 0.29, 0.2), (1.0, 0.0), (1e-12, 1e-13)])
def test_fitted_scores_keep_their_order_and_sum_to_at_most_one(curve, given):
    found = scores(given, *curve)
    assert found == sorted(found, reverse=True) and 0 < sum(found) <= 1 + 1e-9


def test_coverage_counts_the_evidences_row_and_its_columns_header():
    table = (("Item", "2019", "2018"), ("Revenue", "150", "200"), ("Cost", "90", "80"))
    pair = tiny_pair("What was Acme's revenue in 2019?", Passage("", table), table_features=True)
    right, wrong = (pair.evidence(pair.passage, cell.start, cell.end) for cell in pair.passage.cells.all[4::4])
    signs = {"in_passage": 2 / 3, "in_evidence": 2 / 3, "missing_name": 1, "missing_number": 0}
    assert coverage_signs(pair, [right]) == pytest.approx(signs)
    assert coverage_signs(pair, [wrong])["in_evidence"] == 0


def test_the_first_answers_score_is_the_fitted_one_whatever_top_k_is():
    model, examples = sharpened(tiny_model(**EVERYTHING)), generate(3)
    model.config.score_weights = {"answerable": {"in_passage": 2.0}, "right": {"margin": 0.5, "bias": -1.0}}
    heads = model.allowed_heads(None, may_decline=False)
    for example, guess in zip(examples, guesses(model, examples), strict=True):
        found = [model.predict(example.question, example.context, heads=heads, top_k=k)[0]["score"] for k in (1, 3)]
        assert found == pytest.approx([expit(0.5 * guess.signs["margin"] - 1)] * 2, abs=1e-3)


def test_the_curves_of_an_earlier_format_give_the_scores_that_they_gave(tmp_path):
    model = sharpened(tiny_model(**EVERYTHING))
    model.save_pretrained(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    config |= {"format_version": 2, "score_curves": {"count": [2.0, 1.0]}}
    (tmp_path / "config.json").write_text(
        json.dumps({name: config[name] for name in config.keys() - {"score_weights"}})
    )
    before, after = (each.predict(*ASKED, heads=["count"]) for each in (model, DropModel.from_pretrained(tmp_path)))
    odds = log_odds(before["score"] / (1 - before["head_scores"]["no_answer"]))
    assert after["score"] == pytest.approx(expit(2 * odds + 1), rel=1e-3)


def test_the_command_calibrates_a_folder_and_training_undoes_it_or_fits_again(tmp_path, flags, capsys):
    model, folder = sharpened(tiny_model()), tmp_path / "model"
    model.save_pretrained(folder)
    files = [write_drop(tmp_path / f"dev{seed}.json", generate(60, seed=seed)) for seed in (0, 1)]
    assert main(["calibrate", str(folder), *files]) == 0
    assert "dev1.json" in capsys.readouterr().out

    calibrated = DropModel.from_pretrained(folder)
    before, after = (each.predict(*ASKED, heads=["count"]) for each in (model, calibrated))
    assert after["score"] != pytest.approx(before["score"])
    assert after | {"score": 0} == approximately(before | {"score": 0})
    Run(parse_arguments(flags(model_name_or_path=folder))).train()
    assert DropModel.from_pretrained(tmp_path / "out").config.score_weights is None
    Run(parse_arguments(flags(model_name_or_path=folder, fit_scores=True, output_dir=tmp_path / "again"))).train()
    assert DropModel.from_pretrained(tmp_path / "again").config.score_weights not in (
        None,
        calibrated.config.score_weights,
    )


def test_a_backward_pass_in_any_loop_removes_the_weights_and_a_loss_alone_does_not():
    model = tiny_model(score_weights={"answerable": OWN_CHANCE, "right": {"odds": 2.0}})
    loss = model(**model.processor(*ASKED, answers="Owls")).loss
    assert model.config.score_weights
    loss.backward()
    assert model.config.score_weights is None


def test_too_few_questions_are_refused():
    with pytest.raises(InputError, match="needs 50 questions"):
        fit_weights(guesses(tiny_model(), generate(10)))
