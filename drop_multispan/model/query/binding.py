"""Fitting a query that a file states to a sheet: to its own names of columns, and its own types of values."""

from decimal import Decimal

from .cell_values import DateReader, read_cell_number
from .column import Column, ColumnKind, plain_spelling
from .number_mentions import as_bound
from .query import (
    CONTAINS,
    DAY_PART,
    IS_EMPTY,
    IS_FILLED,
    LACKS,
    MONTH_PART,
    YEAR_PART,
    Aggregate,
    Condition,
    Field,
    Measure,
    Query,
    Threshold,
)
from .sheet import Sheet
from .well_formed import can_run, in_usual_manner, shown_field


class _UnfitError(Exception):
    """The sheet lacks a column, or its type does not allow what is asked of it."""


def bound_query(stated: Query, sheet: Sheet) -> Query | None:
    """None if it cannot run on this sheet. The values of the stated conditions are text."""
    try:
        query = _with_measure(stated, sheet)._replace(among=tuple(_bound(each, sheet) for each in stated.among))
        shown = tuple(_bound_field(field, sheet) for field in query.shown)
        query = query._replace(shown=shown, conditions=tuple(dict.fromkeys(_bound(c, sheet) for c in query.conditions)))
        query = _with_threshold(query, sheet)
    except _UnfitError:
        return None
    ranked = query.measure.column if query.measure and query.aggregate is None else None
    shows_its_first = ranked and (query.limit, query.offset) == (1, 0) and shown == (Field(ranked),)
    if shows_its_first and sheet.by_name[shown[0].column].kind is not ColumnKind.TEXT:
        extreme = Measure(Aggregate.MAX if query.descending else Aggregate.MIN, ranked)
        query = query._replace(shown=(), measure=extreme, descending=None, limit=None)
    return in_usual_manner(query, sheet) if can_run(query, sheet) else None


def _column_named(name: str, sheet: Sheet) -> Column:
    wanted = plain_spelling(name).casefold()
    for column in sheet.by_name.values():
        if column.name.casefold() == (wanted or f"column {column.place + 1}"):  # or the first that has no heading
            return column
    raise _UnfitError


def _bound_field(field: Field, sheet: Sheet) -> Field:
    column = _column_named(field.column, sheet)
    if field.part and column.kind is ColumnKind.DATE:
        return Field(column.name, field.part)
    return shown_field(column)


def _with_measure(query: Query, sheet: Sheet) -> Query:
    if query.measure is None or query.measure.column is None:
        return query
    aggregate, column = query.measure.aggregate, _column_named(query.measure.column, sheet)
    if aggregate is Aggregate.COUNT:  # of the cells that are not blank
        is_tested = any(_column_named(condition.field.column, sheet) is column for condition in query.conditions)
        needs_test = column.as_text.empty_codes and not is_tested and not query.either
        filled = (Condition(Field(column.name), IS_FILLED),) if needs_test else ()
        return query._replace(measure=Measure(aggregate), conditions=query.conditions + filled)
    if aggregate is Aggregate.DISTINCT_COUNT:
        return query._replace(measure=Measure(aggregate, shown_field(column).column))
    takes_dates = aggregate in (Aggregate.MIN, Aggregate.MAX) and column.kind is ColumnKind.DATE
    if aggregate is not Aggregate.VALUE and column.kind is not ColumnKind.NUMBER and not takes_dates:
        raise _UnfitError
    return query._replace(measure=Measure(aggregate, column.name))


def _with_threshold(query: Query, sheet: Sheet) -> Query:
    """A threshold for a shown field is read as a condition on it would be."""
    if query.compared is None or len(query.shown) != 1:
        return query
    test = _bound(Condition(query.shown[0], *query.compared), sheet)
    if test.field != query.shown[0] or test.value is None:
        raise _UnfitError
    return query._replace(compared=Threshold(test.operator, test.value))


def _bound(condition: Condition, sheet: Sheet) -> Condition:
    column, operator = _column_named(condition.field.column, sheet), condition.operator
    if operator in (IS_EMPTY, IS_FILLED):
        return Condition(shown_field(column), operator)
    if operator in (CONTAINS, LACKS):
        return Condition(Field(column.as_text.name), operator, condition.value)
    if condition.value is None and column.kind is ColumnKind.NUMBER:
        return Condition(Field(column.name), operator)
    written, part = plain_spelling(str(condition.value)), condition.field.part
    if column.kind is ColumnKind.NUMBER and part in ("", YEAR_PART):
        if number := read_cell_number(written):
            return Condition(Field(column.name), operator, as_bound(Decimal(number.digits)))
    elif column.kind is ColumnKind.DATE:
        if not part and written.isdecimal() and len(written) == len("2020"):
            part = YEAR_PART
        if part:
            return Condition(Field(column.name, part), operator, written.zfill(2) if part == MONTH_PART else written)
        if date := DateReader(column.day_first)(written):
            day = date[: len("2020-03-05")]
            return Condition(Field(column.name, DAY_PART if column.has_times else ""), operator, day)
    text = column.as_text
    if part or operator not in ("=", "!=") or text.kind is not ColumnKind.TEXT:
        raise _UnfitError
    value = next((value for value in text.distinct if value.casefold() == written.casefold()), written)
    return Condition(Field(text.name), operator, value)
