"""`ask --each`: a file of questions in, and a table out, with a row for each document."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..data.reading.questions import read_text
from ..display.terminal import evidence_lines
from ..display.wording import REASONS
from ..files.cells import as_text
from ..files.columns import question_role
from ..files.decoding import decode, read_bytes
from ..files.options import ReadOptions
from ..files.sources import read_table
from ..model.answers import DocumentAnswer
from ..model.config.errors import InputError


def read_questions(path: Path, options: ReadOptions) -> list[str]:
    """A text file has one on each line, and any other a column of them."""
    if path.suffix.lower() in ("", ".txt"):
        texts = decode(read_bytes(path, options), str(path), options).splitlines()
    else:
        role = question_role(options)
        table = read_table(path, [role], options)
        column = role.require(table.columns, table.name)
        if broken := next((row for row in table.rows if row.error), None):
            raise table.error(broken, None, broken.error)
        texts = [as_text(row.cells.get(column)) for row in table.rows]
    if not (questions := [read_text(text.strip(), "question", options, str(path)) for text in texts if text.strip()]):
        raise InputError(f"{path} has no questions.")
    return questions


def as_cells(row: Mapping[str, Any]) -> dict[str, Any]:
    """A row of `ask_each` for a sheet: the answers side by side, and then the score and the evidence of each."""
    answers: dict[str, DocumentAnswer] = {name: answer for name, answer in row.items() if name != "document"}
    cells = {"document": row["document"]} | {question: answer["text"] for question, answer in answers.items()}
    for question, answer in answers.items():
        cells[f"score: {question}"] = round(answer["score"], 3) if answer["answers"] else None
        cells[f"evidence: {question}"] = _grounds(answer, question)
    return cells


def _grounds(answer: DocumentAnswer, question: str) -> str:
    reason = REASONS[answer["reason"]] if answer["reason"] else ""
    lines = [reason, answer["expression"] or "", *evidence_lines(answer, question), *answer["notes"]]
    return "\n".join(line.strip() for line in lines if line)
