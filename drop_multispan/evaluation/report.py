"""One self-contained HTML page: scores with intervals, calibration, training curves and the wrong answers."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.resources import files
from typing import Any

import jinja2

from ..data.example import Example
from ..display.marks import Marker
from ..display.wording import REASONS, calculation, is_choice
from ..files.atomic import PathLike, write_text
from ..model.answers import with_scale
from ..model.config.errors import InputError
from .calibration import calibrate
from .intervals import intervals
from .scores import METRICS, Predictions, Scored, default_metric, score_each, verdict_shares
from .verdicts import VERDICTS

_LENGTHS = [0, 500, 1000, 2000, 4000, 8000]
_CURVES = {"loss": "Training loss", "eval_loss": "Validation loss", "eval_f1": "Validation F1"}


def write_report(
    path: PathLike,
    examples: Iterable[Example],
    predictions: Predictions,
    log_history: Sequence[Mapping[str, Any]] | None = None,
    title: str = "Evaluation report",
    metric: str | None = None,
) -> None:
    """Write the page. `log_history` is `trainer.state.log_history`, and `metric` is as in `score_each`."""
    examples = list(examples)
    metric = metric or default_metric(examples)
    results = score_each(examples, predictions, metric)
    if not results:
        raise InputError("There are no questions with a gold answer to report on.")
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string(files(__package__).joinpath("report.html.jinja").read_text(encoding="utf-8"))
    page = template.render(
        title=title,
        metric=METRICS[metric],
        questions=len(results),
        passages=len({result.example.passage for result in results}),
        missing=sum(result.spans is None for result in results),
        overall=intervals(results),
        breakdowns={
            "Answer type": _break_down(results, lambda result: (0, result.example.type)),
            "Head that answered": _break_down(results, lambda result: (0, result.details.get("type") or "")),
            "Gold spans": _break_down(results, _span_count),
            "Passage characters": _break_down(results, _length),
        },
        shares=verdict_shares(results),
        trade=_trade(results),
        calibration=calibrate(results),
        curves=[curve for key, name in _CURVES.items() if (curve := _curve(log_history or [], key, name))],
        data=_wrong_answers(results),
    )
    write_text(path, page)


def _break_down(results: Sequence[Scored], group_of: Callable[[Scored], tuple[int, str]]) -> list[dict[str, Any]]:
    groups: dict[tuple[int, str], list[Scored]] = {}
    for result in results:
        groups.setdefault(group_of(result), []).append(result)
    named = (key for key in sorted(groups) if key[1])
    return [{"name": key[1], "questions": len(groups[key]), **intervals(groups[key])} for key in named]


def _span_count(result: Scored) -> tuple[int, str]:
    count = min(len(result.example.answers[0]), 5)
    return count, "5 or more" if count == 5 else str(count)


def _length(result: Scored) -> tuple[int, str]:
    index = bisect_right(_LENGTHS, result.example.passage.characters)
    upper = f"to {_LENGTHS[index] - 1:,}" if index < len(_LENGTHS) else "or more"
    return index, f"{_LENGTHS[index - 1]:,} {upper}"


def _curve(history: Sequence[Mapping[str, Any]], key: str, name: str) -> dict[str, Any] | None:
    """Points in a box of 100 by 100 whose y axis starts at 0; None if there are too few for a line."""
    values = {log["step"]: log[key] for log in history if "step" in log and math.isfinite(log.get(key, math.nan))}
    if len(values) < 2:
        return None
    last, top = max(values), max(values.values()) or 1
    points = " ".join(f"{100 * step / last:.2f},{100 - 100 * values[step] / top:.2f}" for step in sorted(values))
    return {"name": name, "points": points, "steps": last, "top": top, "final": values[last]}


def _trade(results: Sequence[Scored]) -> dict[str, str]:
    """For each verdict, its share against `min_score`, as points in a box of 100 by 100."""
    shares = {percent: verdict_shares(results, percent / 100) for percent in range(0, 101, 5)}
    return {name: " ".join(f"{x},{100 - found[name]:.2f}" for x, found in shares.items()) for name in VERDICTS}


def _wrong_answers(results: Sequence[Scored]) -> dict[str, Any]:
    wrong = [result for result in results if not result.exact_match]
    # Each passage is stored once, however many of its questions are wrong.
    passages = list(dict.fromkeys(result.example.passage for result in wrong))
    numbers, marker = {passage: number for number, passage in enumerate(passages)}, Marker()
    return {
        "passages": [{"context": passage.context, "table": passage.table} for passage in passages],
        "wrong": [_mistake(result, numbers[result.example.passage], marker) for result in wrong],
    }


def _mistake(result: Scored, passage: int, marker: Marker) -> dict[str, Any]:
    example, details = result.example, result.details
    score, spans, given = details.get("score"), result.spans or [], details.get("evidence")
    evidence = [item for item in given if isinstance(item, Mapping)] if isinstance(given, list) else None
    formula = None if example.formula == "count" else example.formula
    return {
        "id": example.id,
        "question": example.question,
        "passage": passage,
        "type": example.type,
        "head": details.get("type") or "",
        "gold": example.answers,
        "goldWorking": _working(example.answers[0], example.scale, formula),
        "predicted": result.spans,
        "working": _working(spans, details.get("scale"), calculation(details), is_choice(evidence or [])),
        "notes": list(filter(None, [REASONS.get(details.get("reason", "")), *details.get("notes", [])])),
        "score": float(score) if score is not None and math.isfinite(score) else None,
        "f1": result.f1,
        "goldMarks": marker.gold(example),
        "predictedMarks": marker.predicted(example, spans, evidence),
    }


def _working(spans: Sequence[str], scale: str | None, expression: str | None, chosen: bool = False) -> str:
    """What follows an answer's spans, such as " million = 200 - 150"."""
    unstated_scale = with_scale(spans, scale).removeprefix(", ".join(spans))
    if not expression:
        return unstated_scale
    return f"{unstated_scale}, as {expression}" if chosen else f"{unstated_scale} = {expression}"
