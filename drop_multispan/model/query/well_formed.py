"""Which queries are meaningful, and the usual way of giving each one's result."""

from .column import Column, ColumnKind
from .query import (
    LOWER_BOUNDS,
    MAX_CONDITIONS,
    UPPER_BOUNDS,
    Aggregate,
    Field,
    Measure,
    Query,
    clauses_of,
)
from .sheet import Sheet


def shown_field(column: Column) -> Field:
    """A cell such as "DNF" among numbers is listed and grouped like any other."""
    return Field(column.as_text.name if column.unread_codes else column.name)


def can_run(query: Query, sheet: Sheet) -> bool:
    """Whether the parts make one meaningful query."""
    aggregate, is_ordered = query.aggregate, query.descending is not None
    ranks_rows = query.measure is not None and aggregate is None
    measured = sheet.by_name[query.measure.column] if query.measure and query.measure.column else None
    faults = [
        not query.shown and (aggregate is None or is_ordered),
        len(set(query.shown)) < len(query.shown),
        ranks_rows and not is_ordered,
        query.is_grouped and (len(query.shown) > 1 or aggregate is Aggregate.EXISTS),
        query.is_grouped and measured and query.shown[0] == shown_field(measured),
        query.having and not query.is_grouped,
        aggregate in (Aggregate.EXISTS, Aggregate.SHARE) and not query.conditions,
        query.among and aggregate is not Aggregate.SHARE,
        query.compared and not _gives_one_value(query, sheet, measured),
    ]
    return not any(faults) and _conditions_agree(query)


def _gives_one_value(query: Query, sheet: Sheet, measured: Column | None) -> bool:
    """One that its threshold can be compared with."""
    is_text = query.compared is not None and isinstance(query.compared.value, str)
    if len(query.shown) == 1 and query.limit == 1:
        return is_text != (sheet.by_name[query.shown[0].column].kind is ColumnKind.NUMBER)
    if is_text:
        return False
    if query.aggregate in (Aggregate.MIN, Aggregate.MAX):
        return not query.shown and measured is not None and measured.kind is ColumnKind.NUMBER
    if query.aggregate is not None:
        return not query.shown and query.aggregate is not Aggregate.EXISTS
    return len(query.shown) == 1 and sheet.by_name[query.shown[0].column].kind is ColumnKind.NUMBER


def _conditions_agree(query: Query) -> bool:
    conditions, clauses = query.conditions, clauses_of(query.conditions)
    if len(set(conditions + query.among)) < len(conditions + query.among) or len(clauses) > MAX_CONDITIONS:
        return False
    for clause in clauses:
        if max(sum(each.operator in side for each in clause) for side in (LOWER_BOUNDS, UPPER_BOUNDS)) > 1:
            return False
    is_one_list = len(clauses) == 1 and conditions[0].operator in ("=", "!=")
    return not query.either or (len(conditions) > 1 and not is_one_list)


def in_usual_manner(query: Query, sheet: Sheet) -> Query:
    """A list of names has each once, and groups that are neither ranked nor sifted show their measure."""
    if query.is_grouped and not query.compared:
        is_sifted = query.descending is not None or query.having is not None
        return query._replace(distinct=False, with_measure=query.with_measure or not is_sifted)
    if len(query.shown) != 1 or query.compared:
        return query._replace(distinct=False, with_measure=False)
    column = sheet.by_name[query.shown[0].column]
    if query.descending is None:
        is_name = column.kind is not ColumnKind.NUMBER or column.holds_years
        can_repeat = len(column.distinct) < len(sheet) or bool(query.shown[0].part)
        return query._replace(distinct=can_repeat and (query.distinct or is_name), with_measure=False)
    ranks_itself = query.measure == Measure(Aggregate.VALUE, column.name) and not query.shown[0].part
    return query._replace(distinct=query.distinct and ranks_itself, with_measure=False)
