"""DROP's score over a set of questions: overall, by answer type and by the head that answered."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..data.example import Example
from ..metric import score_answer

Predictions = Mapping[str, Any]

_TYPE_ORDER = ["number", "span", "spans", "date", "no_answer"]


@dataclass(frozen=True)
class Scored:
    """One question's result. `spans` is None if it has no prediction; `details` is the model's dictionary, if any."""

    example: Example
    spans: list[str] | None
    details: Mapping[str, Any]
    exact_match: float
    f1: float


def score_each(examples: Iterable[Example], predictions: Predictions) -> list[Scored]:
    """Score every labelled question, from 0 to 1. A prediction is a string, a list or the model's dictionary."""
    results = []
    for example in examples:
        if not example.answers:
            continue
        answer = predictions.get(example.id)
        details = answer if isinstance(answer, Mapping) else {}
        if isinstance(answer, Mapping):
            answer = answer.get("answers", answer.get("answer"))
        spans = None if answer is None else [answer] if isinstance(answer, str) else list(answer)
        results.append(Scored(example, spans, details, *score_answer(spans, example.answers)))
    return results


def summarise(examples: Iterable[Example], predictions: Predictions) -> dict[str, float]:
    """`exact_match` and `f1` from 0 to 100, and `questions`; each again with `_<type>` and `_head_<head>` after it.

    Questions without a label are left out. Those without a prediction score 0, and `missing` counts them if any.
    """
    results = score_each(examples, predictions)
    groups: dict[str, list[Scored]] = defaultdict(list, {"": results} | {f"_{name}": [] for name in _TYPE_ORDER})
    for result in results:
        if result.example.type:
            groups[f"_{result.example.type}"].append(result)
    for head in sorted({result.details.get("type") or "" for result in results} - {""}):
        groups[f"_head_{head}"] = [result for result in results if result.details.get("type") == head]

    summary: dict[str, float] = {}
    for suffix, group in groups.items():
        if group or not suffix:
            summary[f"exact_match{suffix}"] = _percent([result.exact_match for result in group])
            summary[f"f1{suffix}"] = _percent([result.f1 for result in group])
            summary[f"questions{suffix}"] = len(group)
    if missing := sum(result.spans is None for result in results):
        summary["missing"] = missing
    return summary


def format_table(summary: Mapping[str, float]) -> str:
    """What `summarise` returned, as a Markdown table that also lines up on a terminal."""
    rows = [["", "questions", "EM", "F1"]]
    for suffix in (key.removeprefix("questions") for key in summary if key.startswith("questions")):
        kind, name = ("head", suffix[6:]) if suffix.startswith("_head_") else ("type", suffix[1:])
        scores = [f"{summary[score + suffix]:.2f}" for score in ("exact_match", "f1")]
        rows.append([f"{kind}: {name}" if suffix else "all", f"{int(summary['questions' + suffix]):,}", *scores])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    rows.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    lines = ([label.ljust(first), *map(str.rjust, cells, widths)] for label, *cells in rows)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _percent(scores: Sequence[float]) -> float:
    return 100 * sum(scores) / len(scores) if scores else 0.0
