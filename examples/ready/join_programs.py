"""Give each question of WikiTableQuestions its program from SQUALL, where it has one."""

import argparse
import gzip
import json
from pathlib import Path
from typing import Any


def rows_of(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("questions", "programs", "output"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()

    programs = {row["id"]: row["program"] for row in rows_of(args.programs)}
    joined = (row | {"program": programs.get(row["id"])} for row in rows_of(args.questions))
    args.output.write_text("".join(json.dumps(row) + "\n" for row in joined), encoding="utf-8")


if __name__ == "__main__":
    main()
