"""Score a predictions file against gold answers."""

import argparse
import json
import logging
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..data.example import Example
from ..data.reading.predictions import read_predictions
from ..data.reading.questions import read_examples
from ..evaluation.intervals import Interval, paired_intervals
from ..evaluation.report import write_report
from ..evaluation.scores import (
    Scored,
    default_metric,
    different_numbers,
    format_table,
    score_each,
    summarise,
    verdict_shares,
)
from ..files.atomic import check_output
from ..files.options import ReadOptions
from ..metric import METRICS, score_spans
from ..model.answers import with_scale

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="Questions with their answers, in any format that training reads.")
    parser.add_argument(
        "predictions",
        metavar="PREDICTIONS",
        help="What predict wrote, {id: answer or [spans]}, or TAT-QA's {id: [answer, scale]}.",
    )
    add_scoring_arguments(parser)
    ReadOptions.add_arguments(parser)


def add_scoring_arguments(parser: argparse.ArgumentParser) -> None:
    """The flags that `evaluate` has too."""
    parser.add_argument(
        "--metric",
        choices=METRICS,
        help="strict respects sign, decimal point and scale. It is the default, but for DROP's and TAT-QA's layouts.",
    )
    parser.add_argument("--json", action="store_true", help="Print one JSON object in place of the table.")
    parser.add_argument("--report", metavar="HTML", help="Also write a page with intervals and the wrong answers.")
    parser.add_argument("--span_f1", action="store_true", help="Add MultiSpanQA's exact and partial span F1.")
    parser.add_argument("--baseline", metavar="FILE", help="Other predictions: add the gain over them, with intervals.")
    parser.add_argument("--prediction_column", help="The column of predictions, if its name is not a usual one.")


def run(args: argparse.Namespace) -> int:
    if args.report:
        check_output(args.report, filter(None, [args.gold, args.predictions, args.baseline]))
    examples = read_examples(args.gold, ReadOptions.from_arguments(args))
    predictions = read_predictions(args.predictions, examples, ReadOptions.from_arguments(args), args.prediction_column)
    title = f"{Path(args.predictions).name} on {Path(args.gold).name}"
    show_scores(args, examples, predictions, read_baseline(args, examples), title)
    return 0


def read_baseline(args: argparse.Namespace, examples: list[Example]) -> Mapping[str, Any] | None:
    """The predictions that --baseline names, if it is given."""
    if not args.baseline:
        return None
    return read_predictions(args.baseline, examples, ReadOptions.from_arguments(args), args.prediction_column)


def show_scores(
    args: argparse.Namespace,
    examples: list[Example],
    predictions: Mapping[str, Any],
    baseline: Mapping[str, Any] | None,
    title: str,
) -> None:
    """Print the scores that the flags ask for, and write the report."""
    metric = args.metric or default_metric(examples)
    if not args.metric and metric != "drop":
        logger.info("Scoring by %s. --metric chooses another.", METRICS[metric])
    summary = summarise(examples, predictions, metric)
    results = score_each(examples, predictions, metric)
    if "missing" in summary:
        logger.warning("%d of %d questions have no prediction, and score 0.", summary["missing"], summary["questions"])
    if metric == "drop" and (different := different_numbers(results)):
        _warn_of(different)

    shares = verdict_shares(results)
    figures: dict[str, float | None] = {**summary, **shares}
    lines = [format_table(summary), "", ", ".join(f"{share:.1f}% {name}" for name, share in shares.items())]
    if args.span_f1:
        _add_span_f1(results, figures, lines)
    if baseline is not None:
        _add_gains(paired_intervals(examples, predictions, baseline, metric), figures, lines)
    if args.report:
        write_report(args.report, examples, predictions, title=title, metric=metric)
    print(json.dumps(figures) if args.json else "\n".join(lines).rstrip())


def _warn_of(different: list[Scored]) -> None:
    first = different[0]
    logger.warning(
        "DROP's metric gave full marks to a different number in %d of the answers, such as %.80r for %.80r (id %r). "
        "It ignores signs, scales and some decimal points; --metric strict does not.",
        len(different),
        with_scale(first.spans or [], first.details.get("scale")),
        with_scale(first.example.answers[0], first.example.scale),
        first.example.id,
    )


def _add_span_f1(results: list[Scored], figures: dict[str, float | None], lines: list[str]) -> None:
    spans = score_spans([result.spans for result in results], [result.example.answers[0] for result in results])
    figures |= spans
    for kind in ("exact", "partial"):
        precision, recall, f1 = (spans[f"{kind}_span_{name}"] for name in ("precision", "recall", "f1"))
        lines.append(f"{kind.title()} span F1 {f1:.2f} (precision {precision:.2f}, recall {recall:.2f})")


def _add_gains(gains: Mapping[str, Interval], figures: dict[str, float | None], lines: list[str]) -> None:
    for name, gain in gains.items():
        for suffix, value in zip(("", "_low", "_high"), gain, strict=True):
            figures[f"gain_{name}{suffix}"] = None if math.isnan(value) else value
        bounds = "one passage" if math.isnan(gain.low) else f"95% interval {gain.low:+.2f} to {gain.high:+.2f}"
        lines.append(f"{'F1' if name == 'f1' else 'EM'} over the baseline {gain.mean:+.2f} ({bounds})")
