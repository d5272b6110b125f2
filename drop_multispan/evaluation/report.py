"""One self-contained HTML page: scores with intervals, calibration, training curves and the wrong answers."""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.resources import files
from itertools import islice
from typing import Any

import jinja2

from ..data.example import Example
from ..data.files.atomic import PathLike, write_text
from ..model.config.errors import InputError
from .calibration import calibrate
from .intervals import intervals
from .scores import Predictions, Scored, score_each

_LENGTHS = [0, 500, 1000, 2000, 4000, 8000]
_CURVES = {"loss": "Training loss", "eval_loss": "Validation loss", "eval_f1": "Validation F1"}
_MOST_MENTIONS = 10


def write_report(
    path: PathLike,
    examples: Iterable[Example],
    predictions: Predictions,
    log_history: Sequence[Mapping[str, Any]] | None = None,
    title: str = "Evaluation report",
    metric: str | None = None,
) -> None:
    """Write the page. `log_history` is `trainer.state.log_history`."""
    results = score_each(examples, predictions, metric)
    if not results:
        raise InputError("There are no questions with a gold answer to report on.")
    wrong = [result for result in results if not result.exact_match]
    # Each passage is stored once, however many of its questions are wrong.
    passages = {text: index for index, text in enumerate(dict.fromkeys(result.example.context for result in wrong))}
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string(files(__package__).joinpath("report.html.jinja").read_text(encoding="utf-8"))
    page = template.render(
        title=title,
        questions=len(results),
        passages=len({result.example.context for result in results}),
        missing=sum(result.spans is None for result in results),
        overall=intervals(results),
        breakdowns={
            "Answer type": _break_down(results, lambda result: (0, result.example.type)),
            "Head that answered": _break_down(results, lambda result: (0, result.details.get("type") or "")),
            "Gold spans": _break_down(results, _span_count),
            "Passage characters": _break_down(results, _length),
        },
        calibration=calibrate(results),
        curves=[curve for key, name in _CURVES.items() if (curve := _curve(log_history or [], key, name))],
        data={"passages": list(passages), "wrong": [_mistake(r, passages[r.example.context]) for r in wrong]},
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
    index = bisect_right(_LENGTHS, len(result.example.context))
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


def _mistake(result: Scored, passage: int) -> dict[str, Any]:
    example, details = result.example, result.details
    gold = [(start, start + len(text)) for start, text in zip(example.starts, example.answers[0], strict=False)]
    if isinstance(evidence := details.get("evidence"), list):
        marks = {source: _evidence(evidence, source, getattr(example, source)) for source in ("context", "question")}
    else:
        marks = {"context": _mentions(result.spans or [], example.context), "question": []}
    score = details.get("score")
    return {
        "id": example.id,
        "question": example.question,
        "passage": passage,
        "type": example.type,
        "head": details.get("type") or "",
        "gold": example.answers,
        "predicted": result.spans,
        "expression": details.get("expression"),
        "score": float(score) if score is not None and math.isfinite(score) else None,
        "f1": result.f1,
        "goldMarks": gold or _mentions(example.answers[0], example.context),
        "predictedMarks": marks["context"],
        "questionMarks": marks["question"],
    }


def _evidence(evidence: list[Any], source: str, text: str) -> list[tuple[int, int]]:
    """A predictions file may have been edited, so offsets are used only where they still select their text."""
    marks: list[tuple[int, int]] = []
    for item in evidence:
        if isinstance(item, Mapping) and item.get("source") == source and isinstance(item.get("text"), str):
            start, quoted = item.get("start"), item["text"]
            exact = isinstance(start, int) and start >= 0 and text.startswith(quoted, start)
            marks += [(item["start"], item["start"] + len(quoted))] if exact else _mentions([quoted], text)
    return marks


def _mentions(spans: Iterable[str], text: str) -> list[tuple[int, int]]:
    marks = []
    for span in filter(None, map(str.strip, spans)):
        # Not \b: scripts without spaces have no word boundaries.
        pattern = rf"(?<![0-9A-Za-zÀ-ӿ]){re.escape(span)}(?![0-9A-Za-zÀ-ӿ])"
        marks += [match.span() for match in islice(re.finditer(pattern, text, re.IGNORECASE), _MOST_MENTIONS)]
    return marks
