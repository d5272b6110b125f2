"""The figures of the ready model's card.

python benchmarks/ready.py FOLDER --cases CASES

FOLDER holds the files that `PUBLIC_SETS` names, and `files/sheets`, `files/reports` and `files/contracts` as
real_documents.py reads them. CASES holds small documents, and a cases.json with a question on each.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import torch
from real_documents import documents_of, mark, read_rows

from drop_multispan import Answer, DropModel, Example, load, read_examples
from drop_multispan.evaluation.calibration import calibrate
from drop_multispan.evaluation.predicting import predict_examples
from drop_multispan.evaluation.scores import score_each, summarise
from drop_multispan.evaluation.verdicts import VERDICTS, Verdict, verdict
from drop_multispan.metric.span_f1 import score_spans
from drop_multispan.ready.written import written_questions, written_rows

Figures = Iterator[tuple[str, float]]


def answers_by_id(model: DropModel, examples: Sequence[Example], may_decline: bool = False) -> dict[str, Answer]:
    answers = predict_examples(model, examples, handle_impossible_answer=None if may_decline else False, progress=True)
    return {example.id: answer for example, answer in zip(examples, answers, strict=True)}


def shares(marks: Iterable[Verdict]) -> Figures:
    counts = Counter(marks)
    return ((f"{name}, with the defaults", 100 * counts[name] / counts.total()) for name in VERDICTS)


def verdicts(examples: Sequence[Example], answers: dict[str, Answer]) -> list[Verdict]:
    return [verdict(example, answers[example.id]["answers"], answers[example.id]["scale"]) for example in examples]


def drop_figures(model: DropModel, examples: Sequence[Example]) -> Figures:
    summary = summarise(examples, answers_by_id(model, examples), "drop")
    return ((key, value) for key, value in summary.items() if key.startswith(("exact_match", "f1")))


def tatqa_figures(model: DropModel, examples: Sequence[Example]) -> Figures:
    summary = summarise(examples, answers_by_id(model, examples), "tatqa")
    return ((key, summary[key]) for key in ("exact_match", "f1"))


def squad_figures(model: DropModel, examples: Sequence[Example]) -> Figures:
    answerable = [example for example in examples if example.answers[0]]
    yield "f1 of the answerable", summarise(answerable, answers_by_id(model, answerable), "drop")["f1"]
    yield "f1, with the defaults", summarise(examples, answers_by_id(model, examples, may_decline=True), "drop")["f1"]


def list_figures(model: DropModel, examples: Sequence[Example]) -> Figures:
    spans = [answer["answers"] for answer in answers_by_id(model, examples).values()]
    scores = score_spans(spans, [example.answers[0] for example in examples])
    return ((key, scores[key]) for key in ("exact_span_f1", "partial_span_f1"))


def share_right(model: DropModel, examples: Sequence[Example]) -> Figures:
    yield "right", 100 * verdicts(examples, answers_by_id(model, examples)).count("right") / len(examples)


def written_figures(model: DropModel, examples: Sequence[Example]) -> Figures:
    answers = answers_by_id(model, examples, may_decline=True)
    yield from shares(verdicts(examples, answers))
    if calibration := calibrate(score_each(examples, answers, "drop")):
        yield "calibration error", calibration.error


PUBLIC_SETS: dict[str, tuple[str, Callable[[DropModel, Sequence[Example]], Figures]]] = {
    "multispanqa": ("multispanqa_valid.json", list_figures),
    "drop": ("drop_dev.json", drop_figures),
    "tatqa": ("tatqa_dev.json.gz", tatqa_figures),
    "squad": ("squad_dev.json.gz", squad_figures),
    "boolq": ("boolq_dev.jsonl.gz", share_right),
    "wikisql": ("wikisql_dev.jsonl.gz", share_right),
    "wikitables": ("wikitables_dev.jsonl.gz", share_right),
}
SETS = [*PUBLIC_SETS, "written", "sheets", "reports", "contracts", "cases"]


def hard_cases(folder: Path) -> list[dict]:
    """Those whose difficulty is not in reading the file, as rows for `mark`."""
    cases = json.loads((folder / "cases.json").read_bytes())
    hard = [case for case in cases if case["cause"] != "conversion"]
    return [case | {"id": case["kind"], "files": [case["file"]], "answer": case["right"]} for case in hard]


def measure(name: str, model: DropModel, args: argparse.Namespace) -> tuple[int, Figures]:
    """The number of the set's questions, and its figures."""
    if name in PUBLIC_SETS:
        file, figures = PUBLIC_SETS[name]
        examples = read_examples(args.folder / file)[:: args.every]
        return len(examples), figures(model, examples)
    if name == "written":
        examples = written_questions(written_rows("test")[:: args.every])
        return len(examples), written_figures(model, examples)
    folder = args.cases if name == "cases" else args.folder / "files" / name
    rows = hard_cases(folder) if name == "cases" else read_rows(folder, None)[:: args.every]
    return len(rows), shares(mark(row, documents_of(folder, tuple(row["files"]), args.index), model) for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cases", type=Path, help="without it, that set is left out")
    parser.add_argument("--model", default="ready")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--every", type=int, default=1, help="take only every so-manyth question")
    parser.add_argument("--index", type=Path, help="keep what was read of the documents here, for the next run")
    args = parser.parse_args()

    model = load(args.model, device=torch.accelerator.current_accelerator(check_available=True))
    print("| set | questions | figure | value |\n| --- | ---: | --- | ---: |")
    for name in args.sets:
        if name == "cases" and not args.cases:
            continue
        questions, figures = measure(name, model, args)
        for figure, value in figures:
            print(f"| {name} | {questions:,} | {figure} | {value:.1f} |", flush=True)


if __name__ == "__main__":
    main()
