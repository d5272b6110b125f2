"""Fitting the curves that turn a model's probabilities into the chance of an exact match (Platt, 1999)."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from ..data.example import Example
from ..model.config.errors import InputError
from ..model.modeling_drop import DropModel
from ..model.selection import chance_of_an_answer, log_odds
from .predicting import predict_examples
from .scores import score_each

LEAST_QUESTIONS = 50
# How hard a head's curve is pulled towards that of all heads, and that one towards changing nothing.
_PULL_ON_A_HEAD, _PULL_ON_ALL = 2.0, 0.5
_LEAST_SLOPE = 0.05  # so that a head's more probable answer always scores higher


def fit_scores(model: DropModel, examples: Sequence[Example], progress: bool = False) -> None:
    """Set `model.config.score_curves` from labelled questions that the model was not trained on."""
    answerable = [example for example in examples if example.answers and example.answers[0]]
    if len(answerable) < LEAST_QUESTIONS:
        raise InputError(f"Calibrating needs {LEAST_QUESTIONS} questions with an answer, and got {len(answerable)}.")
    earlier, model.config.score_curves = model.config.score_curves, None
    try:
        answers = predict_examples(model, answerable, handle_impossible_answer=False, progress=progress)
    finally:
        model.config.score_curves = earlier
    results = score_each(answerable, {e.id: answer for e, answer in zip(answerable, answers, strict=True)})
    heads = model.allowed_heads(None, may_decline=False)
    odds = [log_odds(answer["score"] / chance_of_an_answer(answer["head_scores"])) for answer in answers]
    chosen = [heads.index(answer["type"]) for answer in answers]
    curves = fit_curves(np.array(odds), np.array([r.exact_match for r in results]), np.array(chosen), len(heads))
    model.config.score_curves = dict(zip(heads, curves.round(3).tolist(), strict=True))


def fit_curves(odds: np.ndarray, right: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """A slope and an intercept for each of `count` groups, by logistic regression of `right` on the log odds."""

    def cost(flat: np.ndarray) -> float:
        common, own = flat[:2], flat[2:].reshape(count, 2)
        fitted = own[groups, 0] * odds + own[groups, 1]
        likelihood = right @ log_expit(fitted) + (1 - right) @ log_expit(-fitted)
        pull = _PULL_ON_A_HEAD * ((own - common) ** 2).sum() + _PULL_ON_ALL * ((common - [1, 0]) ** 2).sum()
        return float(pull - likelihood)

    start, bounds = [1.0, 0.0] * (count + 1), [(_LEAST_SLOPE, None), (None, None)] * (count + 1)
    return np.asarray(minimize(cost, start, bounds=bounds).x[2:]).reshape(count, 2)
