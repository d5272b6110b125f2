"""An answer and its evidence, as text for a terminal."""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..data.showing import calculation, cell_name, cell_names, with_scale

Mark = tuple[int, int]

_MARGIN = 50


def wants_colour() -> bool:
    """Whether standard output is a terminal whose user has not turned colour off."""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def printable(text: str) -> str:
    """The text on one line, without the control characters that a terminal would obey."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)


def format_answer(
    prediction: Mapping[str, Any],
    question: str,
    context: str,
    colour: bool = False,
    table: Sequence[Sequence[str]] = (),
) -> str:
    """The answer, how it was reached, and a line for each stretch of text and each cell that holds evidence."""
    answer = with_scale([prediction["answer"]], prediction.get("scale")) if prediction["answer"] else "(no answer)"
    how = [prediction["type"], calculation(prediction), f"score {prediction['score']:.2f}"]
    lines = [printable(answer), f"  {printable(', '.join(filter(None, how)))}"]
    for source, text in (("question", question), ("context", context)):
        evidence = [item for item in prediction["evidence"] if item["source"] == source]
        lines += [f"  {source}: {excerpt}" for excerpt in _excerpts(text, evidence, colour)]
        if names := cell_names(evidence):
            lines.append(f"  in its table: {', '.join(names)}")

    by_cell = defaultdict(list)
    for item in prediction["evidence"]:
        if item["source"] == "table":
            by_cell[item["row"], item["column"]].append(item)
    for (row, column), evidence in by_cell.items():
        title = f"table {cell_name(row, column)}{_headings(table, row, column)}"
        lines += [f"  {title}: {excerpt}" for excerpt in _excerpts(table[row][column], evidence, colour)]
    return "\n".join(lines)


def _headings(table: Sequence[Sequence[str]], row: int, column: int) -> str:
    """What the cell's row and column are called, in brackets."""
    header = table[: min(row, 1)]
    of_column = " ".join(cells[column] for cells in header if column < len(cells))
    of_row = table[row][0] if column else ""
    names = [name for text in (of_row, of_column) if (name := printable(text).strip()[:_MARGIN])]
    return f" ({', '.join(names)})" if names else ""


def _excerpts(text: str, evidence: list[Mapping[str, Any]], colour: bool) -> Iterator[str]:
    before, after = ("\x1b[1;30;43m", "\x1b[0m") if colour else ("[[", "]]")
    for stretch in _stretches(sorted((item["start"], item["end"]) for item in evidence)):
        position = max(stretch[0][0] - _MARGIN, 0)
        line = "..." if position else ""
        for start, end in stretch:
            line += f"{printable(text[position:start])}{before}{printable(text[start:end])}{after}"
            position = end
        line += printable(text[position : position + _MARGIN])
        yield line.strip() + ("..." if position + _MARGIN < len(text) else "")


def _stretches(marks: list[Mark]) -> list[list[Mark]]:
    """The marks without their overlaps, grouped where they are near enough to share a line."""
    stretches: list[list[Mark]] = []
    reached = 0
    for start, end in marks:
        if not stretches or start - reached > 2 * _MARGIN:
            stretches.append([(start, end)])
        elif end > reached:
            stretches[-1].append((max(start, reached), end))
        reached = max(reached, end)
    return stretches
