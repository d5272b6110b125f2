"""An answer and its evidence, as text for a terminal."""

import os
import re
import sys
from collections.abc import Iterator, Sequence

from ..model.answers import Answer, DocumentAnswer, EvidenceItem
from ..model.tables.headers import count_header_rows
from .stretches import pieces, stretches
from .wording import REASONS, calculation, cell_name, cell_names, grouped, place_in, with_role

_MARGIN = 50
_MOST_CELLS_OF_A_QUERY = 8


def wants_colour() -> bool:
    """Whether standard output is a terminal whose user has not turned colour off."""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def printable(text: str) -> str:
    """The text on one line, without the control characters that a terminal would obey."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)


def format_answer(
    answer: Answer, question: str, context: str, colour: bool = False, table: Sequence[Sequence[str]] = ()
) -> str:
    """The answer, how it was reached, and a line for each stretch of text and each cell that holds evidence."""

    def title_and_text(item: EvidenceItem) -> tuple[str, str]:
        if item["source"] != "table":
            return with_role(item, item["source"]), question if item["source"] == "question" else context
        row, column = item["row"], item["column"]
        return with_role(item, f"table {cell_name(row, column)}{_headings(table, row, column)}"), table[row][column]

    lines = _headline(answer)
    for (title, text), evidence in grouped(_shown(answer), title_and_text).items():
        lines += [f"  {title}: {excerpt}" for excerpt in _excerpts(text, 0, len(text), evidence, colour)]
        if evidence[0]["source"] != "table" and (names := cell_names(evidence)):
            lines.append(f"  in its table: {', '.join(names)}")
    return "\n".join([*lines, *_notes(answer)])


def format_document_answer(answer: DocumentAnswer, question: str, colour: bool = False) -> str:
    """The same for an answer of `Documents`: each line of evidence is under its document, page and sheet."""
    return "\n".join([*_headline(answer), *evidence_lines(answer, question, colour), *_notes(answer)])


def evidence_lines(answer: DocumentAnswer, question: str, colour: bool = False) -> list[str]:
    def title_and_text(item: EvidenceItem) -> tuple[str, str]:
        title = with_role(item, place_in(item["document"] or "the question", item))
        return printable(title), question if item["source"] == "question" else answer["context"]

    lines = []
    for (title, text), evidence in grouped(_shown(answer), title_and_text).items():
        lines += [f"  {title}", *_quoted_lines(text, evidence, colour)]
    return lines


def _shown(answer: Answer) -> list[EvidenceItem]:
    return answer["evidence"][:_MOST_CELLS_OF_A_QUERY] if answer["type"] == "query" else answer["evidence"]


def _quoted_lines(text: str, evidence: list[EvidenceItem], colour: bool) -> Iterator[str]:
    """A line is a paragraph, or a row of a table."""
    in_order = sorted(evidence, key=lambda item: item["start"])
    for start, items in grouped(in_order, lambda item: text.rfind("\n", 0, item["start"]) + 1).items():
        end = f"{text}\n".index("\n", max(item["end"] for item in items))
        cells = ", ".join(cell_names(items))
        for excerpt in _excerpts(text, start, end, items, colour):
            yield f"    {cells}: {excerpt}" if cells else f"    {excerpt}"


def _headline(answer: Answer) -> list[str]:
    how = [answer["type"], calculation(answer), f"score {answer['score']:.2f}"]
    return [printable(answer["text"] or "(no answer)"), f"  {printable(', '.join(filter(None, how)))}"]


def _notes(answer: Answer) -> Iterator[str]:
    if hidden := len(answer["evidence"]) - len(_shown(answer)):
        yield f"  and {hidden} more of its cells, which --json lists"
    if reason := answer["reason"]:
        advice = " To see it, give --min_score 0." if reason == "unsure" else ""
        yield f"  {REASONS[reason]}{advice}"
    for note in answer["notes"]:
        yield f"  note: {printable(note)}"


def _headings(table: Sequence[Sequence[str]], row: int, column: int) -> str:
    """What the cell's row and column are called, in brackets."""
    header = table[: min(row, count_header_rows(table))]
    of_column = " ".join(cells[column] for cells in header if column < len(cells))
    of_row = table[row][0] if column else ""
    names = [name for text in (of_row, of_column) if (name := printable(text).strip()[:_MARGIN])]
    return f" ({', '.join(names)})" if names else ""


def _excerpts(text: str, start: int, end: int, evidence: list[EvidenceItem], colour: bool) -> Iterator[str]:
    """Each stretch of `text[start:end]` that holds evidence, with a margin on either side."""
    before, after = ("\x1b[1;30;43m", "\x1b[0m") if colour else ("[[", "]]")
    for first, last in stretches(start, end, evidence, _MARGIN):
        first, last = max(first - _MARGIN, start), min(last + _MARGIN, end)
        line = "..." if first > start else ""
        for piece, marked in pieces(text, first, last, evidence):
            line += f"{before}{printable(piece)}{after}" if marked else printable(piece)
        yield line.strip() + ("..." if last < end else "")
