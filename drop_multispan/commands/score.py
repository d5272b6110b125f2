"""Score a predictions file against gold answers."""

import argparse
import json
import logging
import math
from pathlib import Path

from ..data.files.atomic import check_output
from ..data.files.options import ReadOptions

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="Questions with their answers, in any format that training reads.")
    parser.add_argument("predictions", metavar="PREDICTIONS", help="What predict wrote, or {id: answer or [spans]}.")
    parser.add_argument("--json", action="store_true", help="Print one JSON object in place of the table.")
    parser.add_argument("--report", metavar="HTML", help="Also write a page with intervals and the wrong answers.")
    parser.add_argument("--span_f1", action="store_true", help="Add MultiSpanQA's exact and partial span F1.")
    parser.add_argument("--baseline", metavar="FILE", help="Other predictions: add the gain over them, with intervals.")
    parser.add_argument("--prediction_column", help="The column of predictions, if its name is not a usual one.")
    ReadOptions.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    # Imported here so that --help need not wait for `datasets`.
    from ..data.reading.predictions import read_predictions
    from ..data.reading.questions import read_examples
    from ..evaluation.intervals import paired_intervals
    from ..evaluation.report import write_report
    from ..evaluation.scores import format_table, score_each, summarise
    from ..metric import score_spans

    if args.report:
        check_output(args.report, filter(None, [args.gold, args.predictions, args.baseline]))
    options = ReadOptions.from_arguments(args)
    examples = read_examples(args.gold, options)
    predictions = read_predictions(args.predictions, examples, options, args.prediction_column)
    summary = summarise(examples, predictions)
    if "missing" in summary:
        logger.warning("%d of %d questions have no prediction, and score 0.", summary["missing"], summary["questions"])
    extra: dict[str, float | None] = {}
    lines = []
    if args.span_f1:
        results = score_each(examples, predictions)
        spans = score_spans([result.spans for result in results], [result.example.answers[0] for result in results])
        extra |= spans
        for kind in ("exact", "partial"):
            precision, recall, f1 = (spans[f"{kind}_span_{name}"] for name in ("precision", "recall", "f1"))
            lines.append(f"{kind.title()} span F1 {f1:.2f} (precision {precision:.2f}, recall {recall:.2f})")
    if args.baseline:
        baseline = read_predictions(args.baseline, examples, options, args.prediction_column)
        for name, gain in paired_intervals(examples, predictions, baseline).items():
            for suffix, value in zip(("", "_low", "_high"), gain, strict=True):
                extra[f"gain_{name}{suffix}"] = None if math.isnan(value) else value
            bounds = "one passage" if math.isnan(gain.low) else f"95% interval {gain.low:+.2f} to {gain.high:+.2f}"
            lines.append(f"{'F1' if name == 'f1' else 'EM'} over the baseline {gain.mean:+.2f} ({bounds})")
    if args.report:
        write_report(
            args.report, examples, predictions, title=f"{Path(args.predictions).name} on {Path(args.gold).name}"
        )
    print(json.dumps({**summary, **extra}) if args.json else "\n".join([format_table(summary), "", *lines]).rstrip())
    return 0
