"""A trained model's exact match on each kind of generated question, in wordings that training never sees.

python benchmarks/kinds.py outputs/cpu-best
"""

import argparse

from drop_multispan import generate, load
from drop_multispan.evaluation.predicting import predict_examples
from drop_multispan.evaluation.scores import summarise
from drop_multispan.generator import KINDS, REPORT_KINDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--questions", type=int, default=100, help="of each kind")
    parser.add_argument("--reports", action="store_true", help="only the kinds that are asked of reports")
    args = parser.parse_args()

    model = load(args.model)
    print("| kind | EM |\n| --- | ---: |")
    for kind in REPORT_KINDS if args.reports else KINDS:
        examples = generate(args.questions, split="evaluation", kinds=[kind])
        answers = predict_examples(model, examples)
        metric = "strict" if kind in REPORT_KINDS else "drop"
        summary = summarise(examples, {e.id: answer for e, answer in zip(examples, answers, strict=True)}, metric)
        print(f"| `{kind}` | {summary['exact_match']:.0f} |", flush=True)


if __name__ == "__main__":
    main()
