"""The ready model's scores, beside those of models that were tuned on SQuAD.

python benchmarks/ready.py FOLDER

FOLDER holds drop_dev.json, tatqa_dev.json.gz, squad_dev.json.gz and multispanqa_valid.json.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from inputs import PEER

from drop_multispan import Answer, DropModel, Example, load, read_examples
from drop_multispan.evaluation.calibration import calibrate
from drop_multispan.evaluation.predicting import predict_examples
from drop_multispan.evaluation.scores import default_metric, score_each, summarise
from drop_multispan.metric.span_f1 import score_spans
from drop_multispan.training.cpu_kernels import cpu_kernels

NEGLIGIBLE_CHANCE = 0.005
FILES = {
    "drop": "drop_dev.json",
    "tatqa": "tatqa_dev.json.gz",
    "squad": "squad_dev.json.gz",
    "multispanqa": "multispanqa_valid.json",
}


class Answers:
    """A model's answers by id: `free` where it may decline, and `forced` where it may not."""

    def __init__(self, model: DropModel, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.free = _answers(model, examples, may_decline=None)
        self.declined = [example for example in examples if not self.free[example.id]["answers"]]
        # Forbidding it changes an answer and its score only as far as declining had a chance.
        doubted = [
            example
            for example in examples
            if example.answers[0] and self.free[example.id]["head_scores"].get("no_answer", 0) > NEGLIGIBLE_CHANCE
        ]
        self.forced = self.free | _answers(model, doubted, may_decline=False)


def _answers(model: DropModel, examples: Sequence[Example], may_decline: bool | None) -> dict[str, Answer]:
    if not examples:
        return {}
    with cpu_kernels(model):
        answers = predict_examples(model, examples, handle_impossible_answer=may_decline, progress=True)
    return {example.id: answer for example, answer in zip(examples, answers, strict=True)}


def figures(name: str, answers: Answers) -> Iterator[tuple[str, float]]:
    answerable = [example for example in answers.examples if example.answers[0]]
    if name == "multispanqa":
        spans = [answers.forced[example.id]["answers"] for example in answerable]
        scores = score_spans(spans, [example.answers[0] for example in answerable])
        yield from ((key, scores[key]) for key in ("exact_span_f1", "partial_span_f1"))
        return
    metric = "tatqa" if default_metric(answerable) == "tatqa" else "drop"  # as in published scores
    summary = summarise(answerable, answers.forced, metric)
    yield from ((key, value) for key, value in summary.items() if not key.startswith("questions"))
    calibration: Any = calibrate(score_each(answerable, answers.forced, metric))
    yield "calibration error", calibration.error
    calibration = calibrate(score_each(answers.examples, answers.free, metric))
    yield "calibration error of all questions, declining allowed", calibration.error
    yield "f1 of all questions, declining allowed", summarise(answers.examples, answers.free, metric)["f1"]
    yield "percent declined", 100 * len(answers.declined) / len(answers.examples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--models", nargs="+", default=["ready"], help="scored on every set")
    parser.add_argument("--peers", nargs="*", default=[PEER], help="scored on SQuAD alone")
    parser.add_argument("--sets", nargs="+", choices=FILES, default=list(FILES))
    parser.add_argument("--every", type=int, default=1, help="take only every so-manyth question")
    args = parser.parse_args()

    device = torch.accelerator.current_accelerator(check_available=True)
    print("| model | set | questions | figure | value |\n| --- | --- | ---: | --- | ---: |")
    for name in args.sets:
        examples = read_examples(args.folder / FILES[name])[:: args.every]
        for model in [*args.models, *args.peers] if name == "squad" else args.models:
            for figure, value in figures(name, Answers(load(model, device=device), examples)):
                print(f"| {model} | {name} | {len(examples):,} | {figure} | {value:.1f} |", flush=True)


if __name__ == "__main__":
    main()
