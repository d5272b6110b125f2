"""How well the tables of PDFs are read: the F of neighbouring cells, as in the ICDAR 2013 table competition.

python benchmarks/pdf_tables.py files/pdf_tables

The folder's tables.jsonl has a row for each `file`, with its `tables`, each of which has its rows as `table`.
"""

import argparse
import json
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest
from pathlib import Path
from statistics import mean

from drop_multispan.documents.blocks import Table
from drop_multispan.documents.files import read_document
from drop_multispan.files.options import ReadOptions

Grid = Sequence[Sequence[str]]


def letters_and_digits(cell: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", cell).lower()))


def neighbours(grids: Iterable[Grid]) -> Counter[tuple[str, str, str]]:
    """Each cell with the next one that is not empty, across and down."""
    pairs: Counter[tuple[str, str, str]] = Counter()
    for grid in grids:
        rows = [[letters_and_digits(cell) for cell in row] for row in grid]
        for direction, lines in (("across", rows), ("down", zip_longest(*rows))):
            pairs.update((direction, *pair) for line in lines for pair in pairwise(filter(None, line)))
    return pairs


def f_score(path: Path, gold: Iterable[Grid]) -> float:
    tables = [block for block in read_document(path, ReadOptions()) if isinstance(block, Table)]
    found = neighbours([row.cells for row in [*table.header, *table.body]] for table in tables)
    wanted = neighbours(gold)
    return 2 * (found & wanted).total() / (found.total() + wanted.total())


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args(argv).folder
    rows = [json.loads(line) for line in (folder / "tables.jsonl").read_text(encoding="utf-8").splitlines()]
    scores = [f_score(folder / row["file"], [table["table"] for table in row["tables"]]) for row in rows]
    print(f"F of neighbouring cells: {mean(scores):.3f}, averaged over {len(scores)} documents.")


if __name__ == "__main__":
    main()
