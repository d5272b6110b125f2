"""Reads what a writer wrote, and checks each answer against its passage. The format is in instructions.md."""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

SPAN_KINDS = ("span", "lookalike", "printed", "date", "choice")
SCALES = {"": 1, "percent": 1, "thousand": 10**3, "million": 10**6, "billion": 10**9}
OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Gt: operator.gt, ast.Lt: operator.lt, ast.GtE: operator.ge, ast.LtE: operator.le, ast.Eq: operator.eq,
}  # fmt: skip


class DraftError(ValueError):
    """A question whose label does not hold."""


@dataclass
class Draft:
    name: str
    text: str = ""
    table: list[list[str]] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)


def read_drafts(path: Path) -> Iterator[Draft]:
    for part in re.split(r"^=== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        heading, _, body = part.partition("\n")
        opening, *marked = re.split(r"^--- (table|text|questions)\s*$", body, flags=re.MULTILINE)
        sections = {"text": opening} | dict(zip(marked[::2], marked[1::2], strict=True))
        rows = [line.split("|") for line in sections.get("table", "").splitlines() if line.strip()]
        yield Draft(
            name=heading.split(":")[0].strip(),
            text=sections["text"].strip(),
            table=[[cell.strip() for cell in row] for row in rows],
            lines=[line for line in sections.get("questions", "").splitlines() if line.strip()],
        )


def question_of(draft: Draft, line: str) -> dict[str, Any]:
    """The line as a row with `kind`, `question` and `answer`, and perhaps `formula`, `scale` and `evidence`."""
    parts = [part.strip() for part in line.split("::")]
    if not 2 <= len(parts) <= 4:
        raise DraftError("a line is kind :: question :: answer :: extra")
    if len({len(row) for row in draft.table}) > 1:
        raise DraftError("the table's rows differ in length")
    kind, question, answer, extra = parts + [""] * (4 - len(parts))
    return {"kind": kind, "question": question} | _label(draft, kind, question, answer, extra)


def _label(draft: Draft, kind: str, question: str, answer: str, extra: str) -> dict[str, Any]:
    if kind in ("miss", "beyond"):
        return {"answer": []}
    if kind in SPAN_KINDS:
        return {"answer": [_quoted(draft, answer, question if kind == "choice" else "")]}
    if kind == "list":
        items = [_quoted(draft, item) for item in answer.split("|")]
        if len(set(items)) != len(items) or len(items) < 2:
            raise DraftError("a list has two or more different items")
        return {"answer": items}
    if kind == "count":
        items = [_quoted(draft, item) for item in extra.split("|") if item.strip()]
        if answer != str(len(items)):
            raise DraftError(f"{len(items)} things are named, but the answer is {answer}")
        return {"answer": [answer], "formula": "count", "evidence": items}
    if kind == "calc":
        return _calculation(draft, question, answer, extra)
    if kind == "duration":
        return {"answer": [_duration(answer, extra)]}
    if kind not in ("statement", "compare"):
        raise DraftError(f"unknown kind {kind!r}")
    if answer not in ("yes", "no"):
        raise DraftError("the answer is yes or no")
    if kind == "statement":
        return {"answer": [answer], "evidence": [_quoted(draft, extra)]}
    if _computed(draft, question, extra) is not (answer == "yes"):
        raise DraftError(f"{extra} does not give {answer}")
    return {"answer": [answer], "formula": extra.replace("==", "=")}


def _quoted(draft: Draft, words: str, question: str = "") -> str:
    """The words as the passage has them, which may be over a line break."""
    pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, words.split())) + r"(?!\w)"
    for text in (draft.text, *(cell for row in draft.table for cell in row), question):
        if words.strip() and (match := re.search(pattern, text)):
            return match[0]
    raise DraftError(f"{words.strip()!r} is not in the passage")


def _calculation(draft: Draft, question: str, answer: str, formula: str) -> dict[str, Any]:
    match = re.fullmatch(r"(-?\d+(?:\.(\d+))?) ?([a-z]*)", answer)
    if not match or match[3] not in SCALES:
        raise DraftError("the answer is plain digits, then perhaps percent, thousand, million or billion")
    value = _computed(draft, question, formula)
    rounding = 0.501 * 10 ** -max(len(match[2] or ""), 2)
    if all(abs(value / scale - float(match[1])) > rounding for scale in (1, SCALES[match[3]])):
        raise DraftError(f"{formula} gives {value:.2f}")
    return {"answer": [match[1]], "scale": match[3], "formula": formula}


def _computed(draft: Draft, question: str, formula: str) -> float:
    """The formula's value. Its long numbers must be printed, in some scale; short ones may be words or constants."""
    everything = " ; ".join([question, draft.text, *(cell for row in draft.table for cell in row)])
    printed = {_digits(number) for number in re.findall(r"\d[\d,.]*|\d{1,3}(?: \d{3})+", everything)}
    printed |= {_digits(number) for number in re.findall(r"\d{1,3}(?: \d{3})+(?:[.,]\d+)?", everything)}
    for number in re.findall(r"[\d.]+", formula):
        if len(_digits(number)) > 1 and _digits(number) not in printed and float(number) > 20:
            raise DraftError(f"{number} is not in the passage")
    try:
        return _value(ast.parse(formula, mode="eval").body)
    except (SyntaxError, KeyError, ZeroDivisionError) as error:
        raise DraftError(f"cannot compute {formula!r}") from error


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number).strip("0")


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(int() | float() as number):
            return number
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand)
        case ast.BinOp(left, operation, right) | ast.Compare(left, [operation], [right]):
            return OPERATORS[type(operation)](_value(left), _value(right))
    raise SyntaxError


def _duration(answer: str, extra: str) -> str:
    match = re.fullmatch(r"(days|months|years) (\d{4}-\d\d-\d\d) (\d{4}-\d\d-\d\d)", extra)
    if not match:
        raise DraftError("the extra is like: days 2024-03-01 2024-03-15")
    try:
        first, last = sorted(map(date.fromisoformat, match.group(2, 3)))
    except ValueError as error:
        raise DraftError(str(error)) from error
    months = 12 * (last.year - first.year) + last.month - first.month - (1 if last.day < first.day else 0)
    expected = {"days": (last - first).days, "months": months, "years": months // 12}[match[1]]
    if answer != str(expected):
        raise DraftError(f"that is {expected} {match[1]}")
    return answer
