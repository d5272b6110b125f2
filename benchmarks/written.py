"""Right, wrong and declined on the set-aside written questions, by kind.

python benchmarks/written.py ready outputs/mine
"""

import argparse
from collections import Counter, defaultdict

from drop_multispan import load
from drop_multispan.evaluation.predicting import predict_examples
from drop_multispan.evaluation.verdicts import VERDICTS, verdict
from drop_multispan.ready.written import written_questions, written_rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--min_score", type=float, help="default: the model's")
    parser.add_argument("--every", type=int, default=1, help="take only every so-manyth question")
    args = parser.parse_args()

    rows = written_rows("test") + [row | {"kind": "sheet"} for row in written_rows("sheets_test")]
    rows = rows[:: args.every]
    examples = written_questions(rows)
    print("| model | kind | questions | right | wrong | declined |\n| --- | --- | ---: | ---: | ---: | ---: |")
    for name in args.models:
        model = load(name)
        answers = predict_examples(model, examples, min_score=args.min_score, progress=True)
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for row, example, answer in zip(rows, examples, answers, strict=True):
            for kind in ["sheet"] if row["kind"] == "sheet" else ["all passages", row["kind"]]:
                counts[kind][verdict(example, answer["answers"], answer["scale"])] += 1
        for kind, found in sorted(counts.items(), key=lambda item: -item[1].total()):
            shares = " | ".join(f"{100 * found[mark] / found.total():.0f}" for mark in VERDICTS)
            print(f"| {name} | {kind} | {found.total():,} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
