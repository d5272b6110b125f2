import numpy as np
import pytest
from runs import write_drop
from scipy.special import expit
from tiny import EVERYTHING, sharpened, tiny_model

from drop_multispan import DropModel, InputError, Run, generate, parse_arguments
from drop_multispan.cli import main
from drop_multispan.evaluation.score_curves import fit_curves, fit_scores
from drop_multispan.model.selection import calibrated

ASKED = "Who won?", "The Owls won 24-20."


def answers(*scores, declining=0.0, head="count"):
    heads = {"count": 1 - declining, "no_answer": declining}
    return [{"type": head, "score": score, "head_scores": heads} for score in scores]


def scores(found, curve, may_decline=True):
    return [answer["score"] for answer in calibrated(found, {"count": curve}, may_decline)]


def test_fitting_finds_each_groups_curve_and_gives_an_empty_group_the_common_one():
    chance, truth = np.random.default_rng(0), np.array([[0.5, 1.0], [1.5, -0.6]])
    odds, groups = chance.normal(0, 2, 20_000), chance.integers(0, 2, 20_000)
    right = (chance.random(20_000) < expit(truth[groups, 0] * odds + truth[groups, 1])).astype(float)
    assert fit_curves(odds, right, groups, 3) == pytest.approx(np.array([*truth, truth.mean(0)]), abs=0.07)


def test_a_curve_gives_the_chance_of_being_right_where_there_is_an_answer():
    tripled_odds = [1, np.log(3)]
    assert scores(answers(0.4, 0.2, declining=0.2), tripled_odds, may_decline=False) == pytest.approx([0.75, 0.125])
    assert scores(answers(0.4, 0.2, declining=0.2), tripled_odds) == pytest.approx([0.6, 0.1])
    assert scores(answers(0.4, 0.2, declining=0.2), [1, 0]) == pytest.approx([0.4, 0.2])
    assert scores(answers(0.7, declining=0.7, head="no_answer"), tripled_odds) == [0.7]
    assert scores(answers(0.0), tripled_odds) == [0]


@pytest.mark.parametrize("curve", [[0.05, 3], [2, -3], [1, 1]])
@pytest.mark.parametrize("given", [(0.3, 0.29, 0.2), (1.0, 0.0), (1e-12, 1e-13)])
def test_calibrated_scores_keep_their_order_and_sum_to_at_most_one(curve, given):
    found = scores(answers(*given), curve)
    assert found == sorted(found, reverse=True) and 0 < sum(found) <= 1 + 1e-9


def test_the_command_calibrates_a_folder_and_training_undoes_it(tmp_path, flags):
    model, folder = sharpened(tiny_model(**EVERYTHING)), tmp_path / "model"
    model.save_pretrained(folder)
    file = write_drop(tmp_path / "dev.json", generate(60))
    assert main(["calibrate", str(folder), file]) == 0

    before, after = (each.predict(*ASKED, heads=["count"]) for each in (model, DropModel.from_pretrained(folder)))
    assert after["score"] != pytest.approx(before["score"]) and after | {"score": 0} == before | {"score": 0}
    Run(parse_arguments(flags(model_name_or_path=folder))).train()
    assert DropModel.from_pretrained(tmp_path / "out").config.score_curves is None


def test_a_backward_pass_in_any_loop_removes_the_curves_and_a_loss_alone_does_not():
    model = tiny_model(score_curves={"count": [2.0, 1.0]})
    loss = model(**model.processor(*ASKED, answers="Owls")).loss
    assert model.config.score_curves
    loss.backward()
    assert model.config.score_curves is None


def test_too_few_questions_are_refused():
    with pytest.raises(InputError, match="needs 50 questions"):
        fit_scores(tiny_model(), generate(10))
