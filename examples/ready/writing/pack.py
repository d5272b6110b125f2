"""Check the writers' drafts, and pack the questions that hold into the package.

python examples/ready/writing/pack.py DRAFTS GIVEN.json PILOT.jsonl.gz

GIVEN.json maps a draft's name to what it was written on: {"context": ...} for a public passage, or {"id": ...,
"table": ...} for an open table.
"""

import argparse
import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cards import card
from drafts import Draft, DraftError, question_of, read_drafts
from sheet_drafts import sheet_question_of

from drop_multispan.model.english.enumerations import enumeration
from drop_multispan.ready.written import FOLDER, Row, passage_hash

WITHOUT_CARDS = {"short": "short", "focus": "focused", "excerpt": "excerpts"}  # by a part of the series' name


def rows_of(draft: Draft, given: dict[str, Any]) -> Iterator[tuple[str, Row]]:
    """Each question that passes its check, with the name of its file."""
    draft.text, series = given.get("context", draft.text), draft.name.split("-")[0]
    for number, line in enumerate(draft.lines, 1):
        row: Row = {"id": f"{draft.name}-{number}"}
        try:
            if draft.name.startswith("sql"):
                row |= sheet_question_of(given.get("table", draft.table), line)
            else:
                row |= kept_whole(question_of(draft, line))
        except DraftError as error:
            print(f"{row['id']} is left out: {error}")
            continue
        if "table" in given:
            del row["answer"]  # it is the table's own text, and the query gives it
            yield "sheet_questions", row | {"table_id": given["id"]}
        elif "context" in given:
            yield "passage_questions", row | {"passage_hash": passage_hash(draft.text)}
        elif name := next((name for part, name in WITHOUT_CARDS.items() if part in series), None):
            yield name, row | {"context": draft.text} | ({"table": draft.table} if draft.table else {})
        elif "sql" in row:
            yield "sheets_test", row | {"table": draft.table}
        else:
            row |= {"genre": card(draft.name).genre, "context": draft.text} | (
                {"table": draft.table} if draft.table else {}
            )
            yield series if series in ("test", "validation") else "train", row


def kept_whole(row: Row) -> Row:
    """The writers split every list, so a span that looks like one is its own evidence, and is never split."""
    looks_like_a_list = len(row["answer"]) == 1 and "evidence" not in row and enumeration(row["answer"][0], "")
    return row | {"evidence": row["answer"]} if looks_like_a_list else row


def pilot_row(row: Row) -> Row:
    answer, formula = row["answer"], row.get("formula", "")
    if answer in (["yes"], ["no"]):
        kind = "compare" if formula else "statement"
    elif formula:
        kind = "count" if formula == "count" else "calc"
    else:
        kind = "miss" if not answer else "list" if len(answer) > 1 else "span"
    return kept_whole(row | {"kind": kind, "genre": "pilot"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("drafts", "given", "pilot"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()

    given, files = json.loads(args.given.read_bytes()), defaultdict(list)
    for path in sorted(args.drafts.glob("*.txt")):
        for draft in read_drafts(path):
            for name, row in rows_of(draft, given.get(draft.name, {})):
                files[name].append(row)
    files["train"] += [pilot_row(json.loads(line)) for line in gzip.decompress(args.pilot.read_bytes()).splitlines()]
    for name, rows in files.items():
        text = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        (FOLDER / f"{name}.jsonl.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
        print(f"{name}: {len(rows):,} questions")


if __name__ == "__main__":
    main()
