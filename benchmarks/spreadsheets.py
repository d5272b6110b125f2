"""What the query head can express, and how loading a sheet and asking it grow with its rows.

python benchmarks/spreadsheets.py coverage wikisql_dev.jsonl.gz spider_dev.jsonl.gz
python benchmarks/spreadsheets.py loading
python benchmarks/spreadsheets.py asking --model MODEL

`asking` needs a model with the query head.
"""

import argparse
import csv
import random
import sqlite3
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from drop_multispan import Documents, Sheet, load, read_examples
from drop_multispan.files.options import ReadOptions
from drop_multispan.files.table_file import read_table_file
from drop_multispan.training.cpu_kernels import cpu_kernels

MOST_LOADING_RATIO = 5
MOST_ASKING_RATIO = 3
QUESTIONS = [
    "How many orders are there in the North region?",
    "What is the total amount in 2023?",
    "What is the average amount for each region?",
    "Which customer has the highest amount?",
    "Which product has the highest total units?",
    "How many different products are there?",
    "What is the median amount of orders with over 5 units?",
    "What is the status of order A512?",
]


def orders(count: int) -> list[list[str]]:
    """Eight columns: codes, names, three of few values, dates, whole numbers and amounts."""
    dice = random.Random(0)
    rows = [["Order", "Customer", "Region", "Product", "Status", "Date", "Units", "Amount"]]
    for number in range(count):
        region = dice.choice(["North", "South", "East", "West"])
        product, status = f"Lamp {dice.randrange(200)}x", dice.choice(["paid", "open", "late"])
        date = f"{dice.randint(2020, 2024)}-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}"
        figures = [str(dice.randint(1, 9)), f"{dice.randrange(10**6) / 100:.2f}"]
        rows.append([f"A{number}", f"Buyer {dice.randrange(count // 5 + 1)}x", region, product, status, date, *figures])
    return rows


def measure_coverage(args: argparse.Namespace) -> None:
    processor = load(args.model).processor
    assert processor is not None
    processor = processor.with_config(processor.config.replace(heads=["query"]))
    for path in args.files:
        examples = read_examples(path)
        pairs = processor.pairs([e.question for e in examples], [e.passage for e in examples])
        golds = [processor.gold(pair, example.label or []) for pair, example in zip(pairs, examples, strict=True)]
        found = sum(bool(processor.derivations(pair, gold)) for pair, gold in zip(pairs, golds, strict=True))
        print(f"{path.name}: a query gives the gold answer to {found / len(examples):.1%} of {len(examples):,}.")


def fastest(args: argparse.Namespace, work: Callable[[], Any]) -> float:
    now, seconds = time.process_time if args.process_time else time.perf_counter, []
    for _ in range(args.repeats):
        start = now()
        work()
        seconds.append(now() - start)
    return min(seconds)


def peak_megabytes(work: Callable[[], Any]) -> float:
    """Of Python's objects and NumPy's arrays. SQLite's own pages are not traced."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def with_pandas(path: Path) -> None:
    with closing(sqlite3.connect(":memory:")) as database:
        pd.read_csv(path).to_sql("t", database)


def as_table_file(path: Path) -> None:
    Sheet(read_table_file(path, ReadOptions())).execute("SELECT 1")  # a sheet is loaded when it is first used


def as_document(path: Path) -> None:
    chunk = Documents(path)._documents[0].table_to_query(0)
    assert chunk is not None and chunk.long_table is not None
    chunk.long_table.sheet.execute("SELECT 1")


def measure_loading(args: argparse.Namespace) -> None:
    print(f"| rows | loaded | seconds | times pandas' (target: at most {MOST_LOADING_RATIO}) | peak MB |")
    print("| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for count in (args.rows, 10 * args.rows):
            with (path := Path(folder, "orders.csv")).open("w", newline="") as file:
                csv.writer(file).writerows(orders(count))
            baseline = 0.0
            for way in (with_pandas, as_table_file, as_document):
                work = partial(way, path)
                seconds = fastest(args, work)
                baseline = baseline or seconds
                peak = f"{peak_megabytes(work):,.0f}" if args.memory else ""
                name = way.__name__.replace("_", " ")
                print(f"| {count:,} | {name} | {seconds:.2f} | {seconds / baseline:.1f} | {peak} |")


def measure_asking(args: argparse.Namespace) -> None:
    model, seconds = load(args.model), []
    if not model.config.queries_sheets:
        raise SystemExit(f"{args.model} has no query head.")
    with cpu_kernels(model):
        for count in (args.rows // 100, args.rows):
            ask = partial(model.predict, table=Sheet(orders(count)), heads=["query"], min_score=0)
            ask(QUESTIONS)
            seconds.append([fastest(args, partial(ask, question)) for question in QUESTIONS])
            print(f"A question on {count:,} rows: {sum(seconds[-1]) / len(QUESTIONS):.3f} seconds.")
    worst = max(long / short for short, long in zip(*seconds, strict=True))
    print(
        f"Ratio: {sum(seconds[1]) / sum(seconds[0]):.2f}, at worst {worst:.2f} (target: at most {MOST_ASKING_RATIO})."
    )


def main(argv: Sequence[str] | None = None) -> None:
    measures = {"coverage": measure_coverage, "loading": measure_loading, "asking": measure_asking}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("files", nargs="*", type=Path, help="For coverage: questions with their programs or SQL.")
    parser.add_argument("--model", default="ready")
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--memory", action="store_true", help="Also trace the memory of loading, which is slow.")
    parser.add_argument("--process_time", action="store_true", help="Count CPU time, on a machine that is not idle.")
    args = parser.parse_args(argv)
    measures[args.measure](args)


if __name__ == "__main__":
    main()
