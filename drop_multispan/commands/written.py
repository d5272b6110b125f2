"""Copy the package's written questions into a folder, as files that training and `evaluate` read."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..data.reading.questions import read_examples
from ..files.atomic import write_text
from ..files.columns import TABLE
from ..files.options import ReadOptions
from ..files.sources import read_table
from ..model.config.errors import InputError
from ..ready.written import Row, on_open_tables, on_public_passages, on_wide_sheets, written_rows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="Where to write. No file in it is overwritten.")
    parser.add_argument("--passages", metavar="FILE", nargs="+", help="Public sets, for the questions on their texts.")
    parser.add_argument("--tables", metavar="FILE", help="Rows with an `id` and a `table`, for the questions on those.")
    parser.add_argument("--wide", action="store_true", help="Also the questions on wide sheets, which take 90 MB.")


def run(args: argparse.Namespace) -> int:
    sets: dict[str, Iterable[Row]] = {
        name: written_rows(name)
        for name in ("train", "short", "focused", "excerpts", "validation", "test", "sheets_test")
    }
    if args.wide:
        sets["wide"] = on_wide_sheets()
    if args.passages:
        passages = (example.context for path in args.passages for example in read_examples(path, labelled=False))
        sets["passages"] = list(on_public_passages(passages))
        if not sets["passages"]:
            raise InputError(f"No question was written on any passage of {', '.join(args.passages)}.")
    if args.tables:
        rows = read_table(args.tables, [TABLE], ReadOptions()).rows
        tables: dict[Any, Any] = {row.cells.get("id"): row.cells.get("table") for row in rows}
        sets["sheets"] = list(on_open_tables(tables))
        if not sets["sheets"]:
            raise InputError(f"{args.tables} has none of the tables that questions were written on.")
    paths = {name: args.folder / f"written_{name}.jsonl" for name in sets}
    if taken := [str(path) for path in paths.values() if path.exists()]:
        raise InputError(f"{', '.join(taken)} would be overwritten. Name another folder.")
    for name, questions in sets.items():
        write_text(paths[name], "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in questions))
        print(paths[name])
    return 0
