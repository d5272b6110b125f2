"""Fill the rows of the wide sheets that writers described, and pack them with their questions into the package.

python examples/ready/writing/wide_sheets.py DRAFTS

instructions.md has the format. A question is kept if the query head has its query, and that query has an answer.
"""

import argparse
import datetime
import gzip
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from drafts import DraftError

from drop_multispan import Sheet
from drop_multispan.data.reading.sql import answer_of_sql
from drop_multispan.ready.written import FOLDER, Row

ROWS = 100
BLANK_SHARE = 0.15
MOST_LINES = 60  # of an answer
SYLLABLES = [start + end for start in "bdfghklmnprstv" for end in ("a", "el", "in", "or", "u")]
_NUMBER = re.compile(r"(?P<before>[^\d-]*)(?P<digits>-?[\d,]*\.?\d+)(?P<after>\D*)")


def cells_of(filling: str, dice: random.Random) -> list[str]:
    kind, _, given = filling.removesuffix(" ?").partition(" ")
    cells = _filled(kind, given.strip(), dice)
    return ["" if filling.endswith(" ?") and dice.random() < BLANK_SHARE else cell for cell in cells]


def _filled(kind: str, given: str, dice: random.Random) -> list[str]:
    values = [value.strip() for value in given.split("|")]
    if kind == "id":
        first = dice.choice([1, 101, 5001, 240001])
        return [f"{given}{first + row}" for row in range(ROWS)]
    if kind in ("person", "name"):
        return [" ".join("".join(dice.sample(SYLLABLES, 2)).title() for _ in range(2)) for _ in range(ROWS)]
    if kind == "pick":
        return dice.choices(values, [1 / (place + 2) for place in range(len(values))], k=ROWS)
    if kind == "tags":
        joint = dice.choice([";", "; ", ", ", "|"])
        return [joint.join(dice.sample(values, dice.randint(1, min(len(values), 3)))) for _ in range(ROWS)]
    ends = [found for word in given.split() if (found := _NUMBER.fullmatch(word))]
    if kind not in ("number", "date", "time") or len(ends) != 2:
        raise DraftError(f"{kind} {given} is no filling")
    low, high = (float(end["digits"].replace(",", "")) for end in ends)
    if kind == "number":
        places = max(len(end["digits"].partition(".")[2]) for end in ends)
        return [f"{ends[1]['before']}{dice.uniform(low, high):.{places}f}{ends[1]['after']}" for _ in range(ROWS)]
    start, length = datetime.datetime(int(low), 1, 1), datetime.timedelta(days=365 * (high - low + 1))
    return [f"{start + dice.random() * length:%Y-%m-%d{' %H:%M' * (kind == 'time')}}" for _ in range(ROWS)]


def sheets_in(path: Path) -> Iterator[Row]:
    for part in re.split(r"^=== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        name, *sections = re.split(r"^--- (?:columns|questions)\s*$", part, flags=re.MULTILINE)
        columns, questions = (
            [line.split(" :: ", 1) for line in text.splitlines() if " :: " in line] for text in sections
        )
        dice = random.Random(name := name.strip())
        try:
            filled = [[header.strip(), *cells_of(filling.strip(), dice)] for header, filling in columns]
        except DraftError as error:
            print(f"{name} is left out: {error}")
            continue
        table = list(zip(*filled, strict=True))
        yield {"id": name, "table": table, "questions": list(_kept(questions, Sheet(table)))}


def _kept(questions: list[list[str]], sheet: Sheet) -> Iterator[Row]:
    for question, sql in questions:
        if sql.strip() == "-":
            yield {"question": question, "sql": None}
        elif 0 < len(answer_of_sql(sql, sheet) or []) <= MOST_LINES:
            yield {"question": question, "sql": sql.strip()}
        else:
            print(f"Left out: {question} :: {sql}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("drafts", type=Path)
    sheets = [sheet for path in sorted(parser.parse_args().drafts.glob("*.txt")) for sheet in sheets_in(path)]
    text = "".join(json.dumps(sheet, ensure_ascii=False) + "\n" for sheet in sheets)
    (FOLDER / "wide_sheets.jsonl.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{sum(len(sheet['questions']) for sheet in sheets):,} questions on {len(sheets)} sheets")


if __name__ == "__main__":
    main()
