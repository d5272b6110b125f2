"""What is said of a query's result: why it cannot be right, and what was left out of it."""

from collections.abc import Iterator

import numpy as np

from ..numbers.figures import is_error
from ..query.cell_values import lookup_keys
from ..query.column import Column, ColumnKind
from ..query.query import CONTAINS, IS_EMPTY, IS_FILLED, LACKS, OF_NUMBERS, Aggregate
from ..query.running import MAX_LISTED, QueryResult
from .verdict import NOT_FOUND, TOO_LARGE, Objection, quoted


def objection_to_result(result: QueryResult) -> Objection | None:
    query, column = result.query, result.measured
    if len(result.lines) > MAX_LISTED:
        return Objection(TOO_LARGE, f"The answer has more than {MAX_LISTED:,} lines: {result.expression}")
    if query.aggregate is not Aggregate.EXISTS and (lacking := next(_absent_values(result), None)):
        return Objection(NOT_FOUND, lacking)
    if not result.answers:
        return Objection(NOT_FOUND, f"The table gives no answer to this query: {result.expression}")
    if result.is_tied and query.limit == 1:
        return Objection(NOT_FOUND, f"Too many rows tie for one of them to be the answer: {result.expression}")
    told_apart = column if query.aggregate is Aggregate.DISTINCT_COUNT else None
    told_apart = result.sheet.by_name[query.shown[0].column] if query.is_grouped else told_apart
    if told_apart is not None and told_apart.listed_items:
        return Objection(NOT_FOUND, f"The cells of {quoted(told_apart.name)} are lists, which no query takes apart.")
    if column is not None and query.aggregate is not Aggregate.DISTINCT_COUNT:
        for cell in _cells_among(column, column.unread_codes, result.matched):
            if any(map(str.isdigit, cell)):
                return Objection(NOT_FOUND, f"{quoted(cell)} in {quoted(column.name)} is not one {column.kind.value}.")
    return None


def notes_on_result(result: QueryResult) -> Iterator[str]:
    query, sheet = result.query, result.sheet
    if query.conditions:
        yield f"The conditions match {len(result.matched):,} of {_counted(len(sheet), 'row')}."
    else:
        yield f"The query ran over {_counted(len(sheet), 'row')}."
    yield from _absent_values(result)
    if sheet.body.totals:
        yield f"The query leaves out {_counted(len(sheet.body.totals), 'row')} of totals."
    if result.limit_was_raised:
        yield f"There is a tie between {len(result.lines)}."
    elif result.is_tied:
        yield "The last place is tied. It went to what comes first in the table."
    used = [result.measured] if result.measured else []
    used += [sheet.by_name[query.shown[0].column]] if query.is_grouped else []
    rows_of = dict.fromkeys(used, result.matched)
    for condition in query.conditions:
        column = sheet.by_name[condition.field.column]
        is_plain = condition.operator in ("=", CONTAINS) and query.aggregate is not Aggregate.SHARE
        if condition.operator not in (IS_EMPTY, IS_FILLED) and not is_plain:
            rows_of[column] = np.arange(len(sheet))
        if condition.operator in (CONTAINS, LACKS) and _is_inside_words(str(condition.value), column):
            yield f"{quoted(str(condition.value))} also counts where it is a part of a longer word."
    for column, rows in rows_of.items():
        yield from _left_out(column, rows)
    for name in dict.fromkeys([*(column.name for column in used), *(c.field.column for c in query.conditions)]):
        if guessed := sheet.by_name[name].guessed_date:
            yield f"Nothing shows whether the day or the month comes first in {quoted(guessed)}. Set day_first to say."
    if result.measured and result.measured.unit == "%" and query.aggregate in OF_NUMBERS:
        yield "Each row's percentage has the same weight."


def _absent_values(result: QueryResult) -> Iterator[str]:
    for field, operator, value in result.query.conditions:
        column = result.sheet.by_name[field.column]
        if operator == "=" and column.kind is ColumnKind.TEXT and value not in column.distinct:
            yield f"No cell of {quoted(column.name)} is {quoted(str(value))}."


def _cells_among(column: Column, codes: list[int], rows: np.ndarray) -> dict[str, int]:
    """Those of these cells that the rows have, with how often."""
    if not codes:
        return {}
    counts = np.bincount(column.codes[rows], minlength=len(column.cells))
    found: dict[str, int] = {}
    for code in codes:
        if counts[code]:
            found[column.cells[code]] = found.get(column.cells[code], 0) + int(counts[code])
    return found


def _left_out(column: Column, rows: np.ndarray) -> Iterator[str]:
    cells = _cells_among(column, column.empty_codes, rows)
    errors = {cell: count for cell, count in cells.items() if is_error(cell)}
    others = {cell: count for cell, count in cells.items() if cell and cell not in errors}
    start = f"In {quoted(column.name)}, the query leaves out"
    if "" in cells:
        yield f"{start} {_counted(cells[''], 'blank cell')}."
    if errors:
        yield f"{start} {_counted(sum(errors.values()), 'cell')} with an error, such as {quoted(next(iter(errors)))}."
    if others:
        lacking = f"with no {column.kind.value}, such as {quoted(next(iter(others)))}"
        yield f"{start} {_counted(sum(others.values()), 'cell')} {lacking}."


def _is_inside_words(value: str, column: Column) -> bool:
    key = lookup_keys([value])[0]
    return column.kind is ColumnKind.TEXT and column.all_keys.count(key) > column.all_keys.count(f" {key} ")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
