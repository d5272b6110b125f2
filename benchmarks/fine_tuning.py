"""What the recipe fine-tune gains from a few labels of a set that the ready model never saw, and loses on DROP.

python benchmarks/fine_tuning.py FOLDER --labels 0 100 500

FOLDER holds quoref_dev.json, which is split by article, and drop_dev.json.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path

from drop_multispan import DropModel, Example, ReadOptions, Run, load, parse_arguments, read_examples
from drop_multispan.evaluation.predicting import predict_examples
from drop_multispan.evaluation.scores import summarise

HELD_OUT_ARTICLES = 40
EVERY_DROP_QUESTION = 6


def split_by_article(quoref: Path, folder: Path) -> list[list[Example]]:
    articles = json.loads(quoref.read_bytes())["data"]
    random.Random(0).shuffle(articles)
    parts = []
    for part in (articles[HELD_OUT_ARTICLES:], articles[:HELD_OUT_ARTICLES]):
        (folder / "part.json").write_text(json.dumps({"data": part}))
        parts.append(read_examples(folder / "part.json", ReadOptions(several_answers="parts")))
    return parts


def fine_tuned(examples: list[Example], folder: Path) -> DropModel:
    rows = [{"id": e.id, "question": e.question, "context": e.context, "answer": e.answers[0]} for e in examples]
    file, output = folder / "labels.jsonl", folder / f"model-{len(examples)}"
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    Run(parse_arguments(["fine-tune", "--train_file", str(file), "--output_dir", str(output)])).train()
    return load(output)


def scores(model: DropModel, examples: list[Example]) -> str:
    answers = predict_examples(model, examples, handle_impossible_answer=False, progress=True)
    summary = summarise(
        examples, {example.id: answer for example, answer in zip(examples, answers, strict=True)}, "drop"
    )
    return f"{summary['exact_match']:.1f} / {summary['f1']:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--labels", nargs="+", type=int, default=[0, 100, 500])
    args = parser.parse_args()

    drop = read_examples(args.folder / "drop_dev.json")[::EVERY_DROP_QUESTION]
    with tempfile.TemporaryDirectory() as folder:
        offered, held_out = split_by_article(args.folder / "quoref_dev.json", Path(folder))
        random.Random(0).shuffle(offered)
        print(f"| labels | Quoref ({len(held_out)}), EM / F1 | DROP ({len(drop)}), EM / F1 |\n| ---: | ---: | ---: |")
        for count in args.labels:
            model = fine_tuned(offered[:count], Path(folder)) if count else load()
            print(f"| {count} | {scores(model, held_out)} | {scores(model, drop)} |", flush=True)


if __name__ == "__main__":
    main()
