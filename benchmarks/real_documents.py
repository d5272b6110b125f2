"""How often `ask` is right on real files, and how often the search finds the evidence.

python benchmarks/real_documents.py files/reports files/contracts

Each folder has a questions.jsonl. A row has `files`, `question`, `answer` (a list of parts), and perhaps `scale`,
or FinQA's exact value `exe_ans`. A question is asked of its own files.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from drop_multispan import Documents, DropModel, load
from drop_multispan.data.example import Example
from drop_multispan.evaluation.verdicts import VERDICTS, Verdict, verdict
from drop_multispan.training.cpu_kernels import cpu_kernels

FIRST_PASSAGES = 4

Row = dict[str, Any]


def read_rows(folder: Path, count: int | None) -> list[Row]:
    rows = [json.loads(line) for line in (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()]
    return random.Random(0).sample(rows, min(count, len(rows))) if count else rows


@cache
def documents_of(folder: Path, files: tuple[str, ...], index: Path | None) -> Documents:
    return Documents([folder / name for name in files], index=index)


def accepted_answers(row: Row) -> list[list[str]]:
    """FinQA's written answers are loosely rounded, so its exact value counts too. There 0.25 stands for 25%."""
    exact = row.get("exe_ans")
    if exact in (None, "yes", "no"):
        return [row["answer"]]
    is_percent = "".join(row["answer"]).endswith("%")
    return [row["answer"], [f"{100 * float(exact):.1f}%" if is_percent else f"{round(float(exact), 2):.15g}"]]


def mark(row: Row, documents: Documents, model: DropModel) -> Verdict:
    answer = documents.ask(row["question"], model)
    example = Example(row["id"], row["question"], "", accepted_answers(row), scale=row.get("scale"))
    return verdict(example, answer["answers"], answer["scale"])


def holds(text: str, parts: Sequence[str]) -> bool:
    def squeezed(words: str) -> str:
        return "".join(filter(str.isalnum, words.lower()))

    return all(squeezed(part) in squeezed(text) for part in parts)


def finds_evidence(row: Row, documents: Documents) -> bool | None:
    """Whether the first passages hold every part of the answer. None if it is not text of the files."""
    if row.get("kind", "span") not in ("span", "multi-span"):
        return None
    found = documents.search(row["question"], top_k=FIRST_PASSAGES)
    return holds(" ".join(passage["text"] for passage in found), row["answer"])


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--model", default="ready")
    parser.add_argument("--questions", type=int, help="Ask a random sample of this size. Default: all.")
    parser.add_argument("--search_only", action="store_true", help="Measure the search, and ask no model.")
    parser.add_argument("--index", type=Path, help="Keep what was read here, for the next run.")
    args = parser.parse_args(argv)
    model = None if args.search_only else load(args.model)
    for folder in args.folders:
        rows = read_rows(folder, args.questions)
        asked = [(row, documents_of(folder, tuple(row["files"]), args.index)) for row in rows]
        if found := [result for pair in asked if (result := finds_evidence(*pair)) is not None]:
            share = f"{sum(found) / len(found):.0%} of {len(found)} questions that text answers"
            print(f"{folder.name}: the answer is in the first {FIRST_PASSAGES} passages for {share}.")
        if model is not None:
            with cpu_kernels(model):
                marks = Counter(mark(row, documents, model) for row, documents in asked)
            shares = ", ".join(f"{marks[name] / len(rows):.0%} {name}" for name in VERDICTS)
            print(f"{folder.name}: {shares}, of {len(rows)} questions.")


if __name__ == "__main__":
    main()
