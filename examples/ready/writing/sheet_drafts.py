"""Checks a question on a whole sheet by running its query, in plain SQLite and apart from the package's own engine."""

import re
import sqlite3
import statistics
from contextlib import closing
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from dateutil.parser import parse
from drafts import DraftError

MAX_ROWS_IN_AN_ANSWER = 20
_DECORATED_NUMBER = re.compile(r"[$€£]?-?[\d,]*\.?\d+%?")
_FULL_DATE = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?|\d\d?/\d\d?/\d{4}|\w{3,9} \d\d?,? \d{4}|\d\d? \w{3,9} \d{4}")
_YES_OR_NO = re.compile(r"SELECT EXISTS|SELECT (?!100)(?:[^\"<>=]|\"[^\"]*\")*?[<>=].* FROM", re.IGNORECASE)


class _Median(list[float]):
    def step(self, value: object) -> None:
        if isinstance(value, int | float):
            self.append(value)

    def finalize(self) -> float | None:
        return statistics.median(self) if self else None


def sheet_question_of(table: list[list[str]], line: str) -> dict[str, Any]:
    """The line as a row with `question`, `sql` and `answer`, which has a string for each row of the result."""
    question, _, sql = (part.strip() for part in line.partition("::"))
    if sql == "-":
        return {"question": question, "sql": None, "answer": []}
    if len(re.findall(r"\bSELECT\b", sql)) != (2 if "EXISTS" in sql else 1) or re.search(r"\b(OR|IN|HAVING)\b ", sql):
        raise DraftError("the query is not of the allowed form")
    if unknown := set(re.findall(r'"([^"]*)"', re.sub("'[^']*'", "", sql))) - set(table[0]):
        raise DraftError(f"there is no column {unknown}")
    rows = _run(table, sql)
    cells = [cell for row in rows for cell in row if cell is not None]
    if not cells or len(rows) > MAX_ROWS_IN_AN_ANSWER:
        raise DraftError(f"the query gives {len(rows)} rows, with {len(cells)} filled cells")
    if _YES_OR_NO.match(sql):
        return {"question": question, "sql": sql, "answer": ["yes" if cells[0] else "no"]}
    lines = (": ".join(_shown(cell) for cell in row if cell is not None) for row in rows)
    return {"question": question, "sql": sql, "answer": list(dict.fromkeys(filter(None, lines)))}


def _shown(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    rounded = Decimal(f"{cell:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP)
    return str(rounded).rstrip("0").rstrip(".")


def _run(table: list[list[str]], sql: str) -> list[tuple[Any, ...]]:
    header, *body = table
    with closing(sqlite3.connect(":memory:")) as database:
        database.create_aggregate("MEDIAN", 1, _Median)  # type: ignore[arg-type]
        database.create_function("YEAR", 1, lambda text: text and parse(str(text), fuzzy=True).year)
        database.create_function("MONTH", 1, lambda text: text and parse(str(text), fuzzy=True).month)
        columns = ", ".join('"{}" COLLATE NOCASE'.format(name.replace('"', '""')) for name in header)
        try:
            database.execute(f"CREATE TABLE t ({columns})")
            insertion = f"INSERT INTO t VALUES ({', '.join('?' * len(header))})"
            database.executemany(insertion, ([_typed(cell.strip()) for cell in row] for row in body))
            return database.execute(sql).fetchall()
        except sqlite3.Error as error:
            raise DraftError(str(error)) from error


def _typed(cell: str) -> str | float | None:
    if _DECORATED_NUMBER.fullmatch(cell):
        number = float(re.sub(r"[$€£,%]", "", cell))
        return int(number) if number.is_integer() and abs(number) < 2**63 else number
    if _FULL_DATE.fullmatch(cell):
        try:
            return parse(cell).date().isoformat()
        except ValueError:
            return cell
    return None if cell in ("", "NA", "N/A") else cell
