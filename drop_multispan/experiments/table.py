"""The scores of finished runs side by side, each with its difference from the first row."""

import json
import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ..data.example import Example
from ..evaluation.intervals import bootstrap
from ..evaluation.scores import score_each
from ..files.markdown import markdown_table
from ..model.config.errors import InputError

SCORES = ("exact_match", "f1")

Groups = Mapping[str, Sequence[int]]  # a label, and the indices of its questions
Results = dict[str, Any]


def length_groups(lengths: Sequence[int], edges: Sequence[int]) -> Groups:
    """The questions in each range of lengths that has any."""
    groups = {}
    for low, high in pairwise([0, *sorted(set(edges)), math.inf]):
        label = f"over {low}" if high == math.inf else f"{low + 1}–{high}" if low else f"up to {high}"
        groups[label] = [index for index, length in enumerate(lengths) if low < length <= high]
    return {label: members for label, members in groups.items() if members}


def measure(
    rows: Mapping[str, Sequence[Path]], examples: Sequence[Example], lengths: Groups, metric: str | None = None
) -> Results:
    """`rows` gives each row's run folders. A question's score is its mean over them."""
    kinds = sorted({example.type for example in examples} - {""})
    types = {kind: [index for index, example in enumerate(examples) if example.type == kind] for kind in kinds}
    sections: dict[str, Groups] = {"overall": {"all": range(len(examples))}, "type": types, "length": lengths}
    scores = {name: np.array([_scores(run, examples, metric) for run in folders]) for name, folders in rows.items()}
    baseline = next(iter(scores))

    def cell(name: str, members: list[int]) -> Results:
        ours, theirs = (scores[row].mean(0)[members].T for row in (name, baseline))  # [scores, questions]
        result = {score: float(values.mean()) for score, values in zip(SCORES, ours, strict=True)}
        if name == baseline:
            return result
        passages = [examples[index].passage for index in members]
        return result | {
            f"{score}_difference": [None if math.isnan(value) else value for value in bootstrap(values, passages)]
            for score, values in zip(SCORES, ours - theirs, strict=True)
        }

    results: Results = {
        section: {
            label: {"questions": len(members), "rows": {name: cell(name, list(members)) for name in rows}}
            for label, members in groups.items()
        }
        for section, groups in sections.items()
    }
    results["rows"] = {
        name: {
            "f1_by_run": scores[name][..., 1].mean(1).tolist(),
            "trained_per_second": _speed(folders, "train"),
            "answered_per_second": _speed(folders, "eval"),
        }
        for name, folders in rows.items()
    }
    return results


def format_comparison(results: Results) -> str:
    """Markdown tables: overall, by answer type, and by length."""
    overall, baseline = results["overall"]["all"], next(iter(results["rows"]))
    lines = [["", "EM", "F1", "ΔEM", "ΔF1", "F1 of each run", "trained /s", "answered /s"]]
    for name, row in results["rows"].items():
        speeds = (row[f"{step}_per_second"] for step in ("trained", "answered"))
        runs = ", ".join(f"{score:.1f}" for score in row["f1_by_run"])
        lines.append([name, *_cells(overall["rows"][name]), runs, *(f"{n:.1f}" if n else "" for n in speeds)])
    parts = [f"All {overall['questions']:,} questions", markdown_table(lines)]
    for section, title in (("type", "By answer type"), ("length", f"By length, in the tokens of {baseline}")):
        lines = [[section, "", "EM", "F1", "ΔEM", "ΔF1"]]
        for label, group in results[section].items():
            for name, cell in group["rows"].items():
                lines.append([f"{label} ({group['questions']:,})" if name == baseline else "", name, *_cells(cell)])
        parts += [title, markdown_table(lines)] if results[section] else []
    note = (
        f"Δ is the difference from {baseline}, with its paired 95% interval over passages; * marks one that "
        "excludes 0. The intervals leave out the variation between seeds. Speeds are questions a second."
    )
    return "\n\n".join([*parts, note]) + "\n"


def _scores(folder: Path, examples: Sequence[Example], metric: str | None) -> list[list[float]]:
    try:
        lines = (folder / "eval_predictions.jsonl").read_bytes().splitlines()
        predictions = {item["id"]: item for item in map(json.loads, lines)}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} holds no finished evaluation ({error}).") from error
    if missing := sum(example.id not in predictions for example in examples):
        raise InputError(f"{folder} has no answer to {missing:,} of these questions. Evaluate it: model:{folder}.")
    return [[100 * result.exact_match, 100 * result.f1] for result in score_each(examples, predictions, metric)]


def _speed(folders: Sequence[Path], step: str) -> float | None:
    files = [file for folder in folders if (file := folder / f"{step}_results.json").exists()]
    speeds = [speed for file in files if (speed := json.loads(file.read_bytes()).get(f"{step}_samples_per_second"))]
    return float(np.mean(speeds)) if speeds else None


def _cells(cell: Results) -> list[str]:
    return [*(f"{cell[score]:.1f}" for score in SCORES), *(_difference(cell.get(f"{s}_difference")) for s in SCORES)]


def _difference(interval: Sequence[Any] | None) -> str:
    if interval is None:
        return ""
    mean, low, high = interval
    return f"{mean:+.1f}" + ("" if low is None else f" [{low:+.1f}, {high:+.1f}]{' *' if low * high > 0 else ''}")
