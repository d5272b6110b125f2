"""Fitting the weights that make `score` the chance of being right, and choosing a `min_score` for them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from ..data.example import Example
from ..model.answering import answer
from ..model.config.errors import InputError
from ..model.modeling_drop import DropModel
from ..model.scoring import Signs, chance_by
from .verdicts import verdict

LEAST_QUESTIONS = 50
_PULL = 2.0  # how hard the weights are drawn towards those that leave the model's own probabilities as they are

Weights = dict[str, dict[str, float]]


class Guess(NamedTuple):
    """The model's best guess at a question. `is_given` says that it prefers the guess to declining."""

    signs: Signs
    has_answer: bool
    is_right: bool
    is_given: bool

    def score(self, weights: Weights) -> float:
        return chance_by(weights["answerable"], self.signs) * chance_by(weights["right"], self.signs)


def guesses(model: DropModel, examples: Sequence[Example], progress: bool = False) -> list[Guess]:
    """For the labelled questions, but those whose guess a check rules out."""
    labelled = [example for example in examples if example.answers]
    questions, passages = [example.question for example in labelled], [example.passage for example in labelled]
    heads = model.allowed_heads(None, may_decline=False)
    answered = answer(model, model._processor(), questions, passages, heads=heads, progress=progress, with_signs=True)
    found = []
    for example, item in zip(labelled, answered, strict=True):
        best = item.predictions[0]
        is_right = verdict(example, best["answers"], best["scale"]) == "right"
        is_given = max(best["head_scores"], key=best["head_scores"].__getitem__) in heads
        if item.signs:
            found.append(Guess(item.signs, any(example.answers), is_right, is_given))
    return found


def fit_weights(found: Sequence[Guess]) -> Weights:
    """Without questions of both sorts, the model's own chance of an answer is kept."""
    answerable = [guess for guess in found if guess.has_answer]
    if len(answerable) < LEAST_QUESTIONS:
        raise InputError(f"Calibrating needs {LEAST_QUESTIONS} questions with an answer, and got {len(answerable)}.")
    own_chance = {"odds_of_an_answer": 1.0}
    if len(answerable) < len(found):
        own_chance = logistic_regression([g.signs for g in found], [g.has_answer for g in found], own_chance)
    right = logistic_regression([g.signs for g in answerable], [g.is_right for g in answerable], {"odds": 1.0})
    return {"answerable": own_chance, "right": right}


def logistic_regression(rows: Sequence[Signs], truths: Sequence[bool], prior: Mapping[str, float]) -> dict[str, float]:
    names = sorted({name for row in rows for name in row})
    table = np.array([[row.get(name, 0.0) for name in names] for row in rows])
    truth, start = np.array(truths, float), np.array([prior.get(name, 0.0) for name in names])

    def cost_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = table @ weights
        likelihood = truth @ log_expit(odds) + (1 - truth) @ log_expit(-odds)
        pull = _PULL * ((weights - start) ** 2).sum()
        return pull - likelihood, 2 * _PULL * (weights - start) + table.T @ (expit(odds) - truth)

    return dict(zip(names, minimize(cost_and_gradient, start, jac=True).x.round(3).tolist(), strict=True))


def min_score_for(found: Sequence[Guess], weights: Weights, right_share: float) -> float:
    """The lowest, in hundredths, above which at least that share of the answers that are given are right."""
    scored = [(guess.score(weights), guess.is_right) for guess in found if guess.is_given]
    for hundredths in range(100):
        kept = [is_right for score, is_right in scored if score >= hundredths / 100]
        if kept and sum(kept) >= right_share * len(kept):
            return hundredths / 100
    raise InputError(f"Above no score are {right_share:.0%} of this model's answers to these questions right.")
