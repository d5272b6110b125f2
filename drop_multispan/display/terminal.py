"""An answer and its evidence, as text for a terminal."""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..model.answers import with_scale
from ..model.tables.headers import count_header_rows
from .wording import calculation, cell_name, cell_names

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
    lines = _headline(prediction)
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


def format_document_answer(prediction: Mapping[str, Any], question: str, colour: bool = False) -> str:
    """The same for an answer of `Documents`: each line of evidence is under its document, page and sheet."""
    lines = _headline(prediction)
    by_place = defaultdict(list)
    for item in prediction["evidence"]:
        by_place[_place(item)].append(item)
    for place, evidence in by_place.items():
        text = question if evidence[0]["source"] == "question" else prediction["context"]
        lines.append(f"  {printable(place)}")
        by_line = defaultdict(list)  # a line is a paragraph, or a row of a table
        for item in evidence:
            by_line[text.rfind("\n", 0, item["start"]) + 1].append(item)
        for start, items in sorted(by_line.items()):
            end = text.find("\n", max(item["end"] for item in items))
            marks = [{"start": item["start"] - start, "end": item["end"] - start} for item in items]
            cells = ", ".join(cell_names(sorted(items, key=lambda item: item["start"])))
            for excerpt in _excerpts(text[start : end if end >= 0 else None], marks, colour):
                lines.append(f"    {cells}: {excerpt}" if cells else f"    {excerpt}")
    return "\n".join(lines)


def _headline(prediction: Mapping[str, Any]) -> list[str]:
    answer = with_scale([prediction["answer"]], prediction.get("scale")) if prediction["answer"] else "(no answer)"
    how = [prediction["type"], calculation(prediction), f"score {prediction['score']:.2f}"]
    return [printable(answer), f"  {printable(', '.join(filter(None, how)))}"]


def _place(item: Mapping[str, Any]) -> str:
    page = f", page {item['page']}" if item["page"] else ""
    sheet = f", sheet {item['sheet']}" if "sheet" in item else ""
    return f"{item['document'] or 'the question'}{page}{sheet}"


def _headings(table: Sequence[Sequence[str]], row: int, column: int) -> str:
    """What the cell's row and column are called, in brackets."""
    header = table[: min(row, count_header_rows(table))]
    of_column = " ".join(cells[column] for cells in header if column < len(cells))
    of_row = table[row][0] if column else ""
    names = [name for text in (of_row, of_column) if (name := printable(text).strip()[:_MARGIN])]
    return f" ({', '.join(names)})" if names else ""


def _excerpts(text: str, evidence: Sequence[Mapping[str, Any]], colour: bool) -> Iterator[str]:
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
