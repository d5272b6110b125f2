"""Exact match and F1 over a set of questions: overall, by answer type and by the head that answered."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..data.example import Example
from ..data.reading.gold_answers import TYPES
from ..data.reading.tatqa import are_pairs, from_pair
from ..data.score_keys import HEAD_SUFFIX, TYPE_SUFFIX, score_rows
from ..files.cells import as_text
from ..files.markdown import markdown_table
from ..metric import METRICS as METRICS
from ..metric import score_answer, score_strict, score_tatqa
from ..model.config.errors import InputError
from .verdicts import VERDICTS, Verdict, verdict

Predictions = Mapping[str, Any]


@dataclass(frozen=True)
class Scored:
    """One question's result. `spans` is None if it has no prediction; `details` is the model's dictionary, if any."""

    example: Example
    spans: list[str] | None
    details: Mapping[str, Any]
    exact_match: float
    f1: float

    @cached_property
    def verdict(self) -> Verdict:
        """A question with no prediction counts as declined."""
        if self.spans is None:
            return "declined"
        return verdict(self.example, self.spans, self.details.get("scale") or "")


def default_metric(examples: Iterable[Example]) -> str:
    """The official metric for questions that are labelled as DROP's or TAT-QA's are, and "strict" for any others.

    TAT-QA's layout gives tables, a scale for every answer, spans too, and formulas for its calculations. The
    examples keep all that when they are split, preprocessed or saved in another layout, and so keep their metric.
    """
    labelled = [example for example in examples if example.answers]
    if labelled and all(example.metric == "drop" for example in labelled):
        return "drop"
    numbers = [example for example in labelled if example.type == "number"]
    has_tables = any(example.table for example in labelled)
    has_scales = all(example.scale is not None for example in labelled)
    has_formulas = not numbers or any(example.formula for example in numbers)
    return "tatqa" if has_tables and has_scales and has_formulas else "strict"


def score_each(examples: Iterable[Example], predictions: Predictions, metric: str | None = None) -> list[Scored]:
    """Score every labelled question, from 0 to 1, by one of `METRICS`; None means `default_metric(examples)`.

    A prediction is a string, a list of spans, the model's dictionary, or TAT-QA's `[answer, scale]`.
    """
    labelled = [example for example in examples if example.answers]
    metric = metric or default_metric(labelled)
    if metric not in METRICS:
        raise InputError(f"The metric is one of {', '.join(METRICS)}, not {metric!r}.")
    paired = are_pairs(predictions.values())
    results = []
    for example in labelled:
        answer = predictions.get(example.id)
        if paired and isinstance(answer, list | tuple):
            answer = from_pair(answer)
        details = answer if isinstance(answer, Mapping) else {}
        if isinstance(answer, Mapping):
            answer = answer.get("answers", answer.get("answer"))
        spans = None if answer is None else _spans(answer)
        results.append(Scored(example, spans, details, *_score(example, spans, details, metric)))
    return results


def _spans(answer: Any) -> list[str]:
    return [as_text(answer)] if isinstance(answer, str | int | float) else [as_text(span) for span in answer]


def _score(example: Example, spans: list[str] | None, details: Mapping[str, Any], metric: str) -> tuple[float, float]:
    scale = details.get("scale") or ""
    if metric == "strict":
        return score_strict(spans, example.answers, scale, example.scale)
    if metric == "drop" or not any(example.answers):  # TAT-QA has no unanswerable questions
        return score_answer(spans, example.answers)
    # The model's scale describes its answer, whose text may state it too. A pair is scored exactly as it was given.
    is_pair = "pair" in details
    prediction = details["pair"][0] if is_pair else spans
    gold_scales = ["", scale] if example.scale is None else [example.scale]
    return max(
        score_tatqa(prediction, scale, gold, gold_scale, calculated=example.type == "number", scale_once=not is_pair)
        for gold in example.answers
        for gold_scale in gold_scales
    )


def different_numbers(results: Iterable[Scored]) -> list[Scored]:
    """The exact matches whose number differs from the gold one in sign, decimal point or scale."""
    matches = (result for result in results if result.exact_match)
    return [result for result in matches if not _score(result.example, result.spans, result.details, "strict")[0]]


def summarise(examples: Iterable[Example], predictions: Predictions, metric: str | None = None) -> dict[str, float]:
    """`exact_match` and `f1` from 0 to 100, and `questions`; each again with `_<type>` and `_head_<head>` after it.

    Questions without a label are left out. Those without a prediction score 0, and `missing` counts them if any.

    >>> summarise([Example("q", "By how much?", "From 9 to 5.", [["-4"]])], {"q": "4"}, "strict")
    {'exact_match': 0.0, 'f1': 0.0, 'questions': 1}
    """
    results = score_each(examples, predictions, metric)
    groups: dict[str, list[Scored]] = defaultdict(list, {"": results} | {TYPE_SUFFIX + name: [] for name in TYPES})
    for result in results:
        if result.example.type:
            groups[TYPE_SUFFIX + result.example.type].append(result)
    for head in sorted({result.details.get("type") or "" for result in results} - {""}):
        groups[HEAD_SUFFIX + head] = [result for result in results if result.details.get("type") == head]

    summary: dict[str, float] = {}
    for suffix, group in groups.items():
        if group or not suffix:
            summary[f"exact_match{suffix}"] = _percent([result.exact_match for result in group])
            summary[f"f1{suffix}"] = _percent([result.f1 for result in group])
            summary[f"questions{suffix}"] = len(group)
    if missing := sum(result.spans is None for result in results):
        summary["missing"] = missing
    return summary


def verdict_shares(results: Sequence[Scored], min_score: float = 0) -> dict[str, float]:
    """The percentages that are right, wrong and declined, if answers that score below `min_score` are declined too."""
    marks = [
        verdict(result.example, []) if (result.details.get("score") or 0) < min_score else result.verdict
        for result in results
    ]
    return {name: _percent([mark == name for mark in marks]) for name in VERDICTS}


def format_table(summary: Mapping[str, float]) -> str:
    """What `summarise` returned, as a Markdown table that also lines up on a terminal."""
    rows = [[row.label, f"{row.questions:,}", f"{row.exact_match:.2f}", f"{row.f1:.2f}"] for row in score_rows(summary)]
    return markdown_table([["", "questions", "EM", "F1"], *rows], right_aligned=[1, 2, 3])


def _percent(scores: Sequence[float]) -> float:
    return 100 * sum(scores) / len(scores) if scores else 0.0
