"""An answer's `score` as its chance of being right: two logistic models over signs of that.

    score = P(the passage has an answer) × P(this one is right | it has one)

`config.score_weights` holds the weights of each, by the names of the signs. A sign with no weight counts for nothing.
"""

import math
from collections.abc import Mapping, Sequence

from .answers import Answer
from .checks.coverage import coverage_signs
from .heads.head_table import HEADS
from .selection import Choice
from .text.pair import Pair

MAX_MARGIN = 10.0  # in log odds; it is that of an answer with no rival
_NEGLIGIBLE = 1e-6  # a probability is taken to be no nearer than this to 0 or 1

Signs = Mapping[str, float]


def signs_of(choices: Sequence[Choice], head_scores: Mapping[str, float], pair: Pair) -> Signs:
    """Of the first choice; none if it is no answer."""
    (log_prob, head, candidate, log_prob_alike), answerable = choices[0], chance_of_an_answer(head_scores)
    if not candidate.answers or candidate.objection:
        return {}
    rival = choices[1].log_prob if len(choices) > 1 else -math.inf
    odds = log_odds(math.exp(log_prob) / answerable)
    return {
        "bias": 1.0,
        "odds": odds,
        f"bias:{head}": 1.0,
        f"odds:{head}": odds,
        "odds_of_head": log_odds(head_scores[head] / answerable),
        "odds_of_an_answer": log_odds(answerable),
        "margin": max(min(log_prob - rival, MAX_MARGIN), -MAX_MARGIN),
        "odds_with_the_like": 0.0 if log_prob_alike is None else log_odds(math.exp(log_prob_alike) / answerable) - odds,
        "items": math.log(len(candidate.answers)),
        "words": math.log(max(len(answer.split()) for answer in candidate.answers) or 1),
        **candidate.signs,
        **coverage_signs(pair, candidate.evidence),
    }


def chance_by(weights: Mapping[str, float], signs: Signs) -> float:
    total = sum(weight * signs.get(name, 0) for name, weight in weights.items())
    return (1 + math.tanh(total / 2)) / 2  # the logistic function, in a form that cannot overflow


def rescored(
    answers: list[Answer], signs: Signs, weights: Mapping[str, Mapping[str, float]], may_decline: bool
) -> list[Answer]:
    """The first answer with its chance of being right, and the later ones scaled to stay within what is left.

    Where declining is forbidden, the question is taken to have an answer.
    """
    if not signs or not answers[0]["score"]:
        return answers
    answerable = chance_of_an_answer(answers[0]["head_scores"])
    probability, chance = answers[0]["score"] / answerable, chance_by(weights["right"], signs)
    share = chance_by(weights["answerable"], signs) if may_decline else 1.0
    factor = min(chance / probability, (1 - chance) / max(1 - probability, _NEGLIGIBLE)) * share / answerable
    scores = [chance * share, *(answer["score"] * factor for answer in answers[1:])]
    return [answer | {"score": min(score, 1.0)} for answer, score in zip(answers, scores, strict=True)]


def chance_of_an_answer(head_scores: Mapping[str, float]) -> float:
    return max(sum(score for head, score in head_scores.items() if not HEADS[head].DECLINES), _NEGLIGIBLE)


def log_odds(probability: float) -> float:
    inside = min(max(probability, _NEGLIGIBLE), 1 - _NEGLIGIBLE)
    return math.log(inside / (1 - inside))
