"""The `evaluate` module for DROP's official score."""

from collections.abc import Mapping
from numbers import Number
from typing import Any

import datasets
import evaluate

from .official import score_answer
from .span_f1 import score_spans

_DESCRIPTION = """Exact match and F1 as DROP's official script computes them, for answers that are a number, a date,
a span or several spans."""

_INPUTS = """
Args:
    predictions: for each question a string, a number, a list of spans, a dictionary with "answers", or None.
    references: for each question its accepted answers, each a list of spans. A string, or a list of strings,
        is one accepted answer. [[]] says that the question has no answer.
    span_f1: also return MultiSpanQA's exact and partial span scores, against the first accepted answer.
Returns:
    exact_match and f1, from 0 to 100.
"""

_CITATION = """@inproceedings{dua2019drop,
  title={{DROP}: A Reading Comprehension Benchmark Requiring Discrete Reasoning Over Paragraphs},
  author={Dua, Dheeru and Wang, Yizhong and Dasigi, Pradeep and Stanovsky, Gabriel and Singh, Sameer and Gardner, Matt},
  booktitle={NAACL},
  year={2019}
}"""

# `evaluate` cannot store None in a column of lists.
_MISSING = ["\0missing"]


class DropScore(evaluate.Metric):
    """DROP's exact match and F1."""

    def _info(self) -> evaluate.MetricInfo:
        spans = datasets.List(datasets.Value("string"))
        return evaluate.MetricInfo(
            description=_DESCRIPTION,
            citation=_CITATION,
            inputs_description=_INPUTS,
            features=datasets.Features(predictions=spans, references=datasets.List(spans)),
        )

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add one question."""
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add several questions."""
        if any(batch is None or isinstance(batch, str | Mapping) for batch in (predictions, references)):
            raise ValueError("predictions and references are lists, with one entry for each question.")
        if len(predictions) != len(references):
            raise ValueError(f"There are {len(predictions)} predictions and {len(references)} references.")
        # Arrow would silently split a string that stands among lists into its characters.
        super().add_batch(
            predictions=[_MISSING if prediction is None else _spans(prediction) for prediction in predictions],
            references=[_accepted(reference) for reference in references],
        )

    def _compute(self, predictions: list, references: list, span_f1: bool = False) -> dict[str, float]:
        if not references:
            raise ValueError("There are no questions to score.")
        predictions = [None if prediction == _MISSING else prediction for prediction in predictions]
        scores = [score_answer(*pair) for pair in zip(predictions, references, strict=True)]
        result = {
            "exact_match": 100 * sum(exact for exact, _ in scores) / len(scores),
            "f1": 100 * sum(f1 for _, f1 in scores) / len(scores),
        }
        if span_f1:
            result |= score_spans(predictions, [next(filter(any, accepted), []) for accepted in references])
        return result


def _spans(answer: Any) -> list[str]:
    if isinstance(answer, Mapping):
        if "answers" not in answer:
            raise ValueError(f"An answer is a string, a list or a dictionary with 'answers'; got keys {list(answer)}.")
        answer = answer["answers"]
    spans = [answer] if isinstance(answer, str | Number) else list(answer)
    if not all(isinstance(span, str | Number) for span in spans):
        raise ValueError(f"The spans of an answer are strings or numbers; got {answer!r}.")
    return [str(span) for span in spans]


def _accepted(reference: Any) -> list[list[str]]:
    if reference is None or isinstance(reference, Mapping):
        raise ValueError(f"A reference lists the accepted answers, each a list of spans; got {reference!r}.")
    if isinstance(reference, str | Number) or (len(reference) and all(isinstance(r, str | Number) for r in reference)):
        return [_spans(reference)]
    return [_spans(answer) for answer in reference]
