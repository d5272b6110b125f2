"""Reading SQL on one table as a `Query`. Names stay as they are written, and the values of conditions stay text."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from typing import Any

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from ...model.query.binding import bound_query
from ...model.query.body import ROW_NUMBER
from ...model.query.number_mentions import as_bound
from ...model.query.query import (
    CONTAINS,
    IS_EMPTY,
    IS_FILLED,
    LACKS,
    MONTH_PART,
    YEAR_AND_MONTH_PART,
    YEAR_PART,
    Aggregate,
    Condition,
    Field,
    Measure,
    Query,
    Threshold,
)
from ...model.query.running import QueryResult
from ...model.query.sheet import Sheet

_OPERATORS: dict[type, str] = {exp.EQ: "=", exp.NEQ: "!=", exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<="}
_OPPOSITES = {"=": "!=", CONTAINS: LACKS, IS_EMPTY: IS_FILLED}
_AGGREGATES: dict[type, Aggregate] = {
    exp.Sum: Aggregate.SUM,
    exp.Avg: Aggregate.MEAN,
    exp.Median: Aggregate.MEDIAN,
    exp.Min: Aggregate.MIN,
    exp.Max: Aggregate.MAX,
}
_CLAUSES = {"expressions", "from_", "distinct", "where", "group", "having", "order", "limit", "offset"}
_WRAPPERS = (exp.Paren, exp.Alias, exp.Subquery, exp.Lower, exp.TsOrDsToDate, exp.TsOrDsToTimestamp)


class _BeyondTheHeadError(Exception):
    """The SQL has a join, arithmetic or the like."""


@lru_cache(maxsize=1024)
def read_sql(sql: str) -> Query | None:
    """None if it is not SQL, or says more than one query of the head can.

    >>> read_sql('SELECT SUM("Sales") FROM t').measure
    Measure(aggregate=<Aggregate.SUM: 'sum'>, column='Sales')
    """
    if not sql.lstrip().lower().startswith("select"):
        return None
    try:
        return _query(sqlglot.parse_one(sql, dialect="sqlite"))
    except (SqlglotError, RecursionError, _BeyondTheHeadError):
        return None


def answer_of_sql(sql: str, sheet: Sheet) -> list[str] | None:
    """The answer as the head would write it. None if the head has no such query, and empty if no row answers it.

    >>> answer_of_sql("SELECT AVG(age) FROM t", Sheet({"Name": ["Ann", "Bo"], "Age": [30, 41]}))
    ['35.5']
    """
    stated = read_sql(sql)
    query = None if stated is None else bound_query(stated, sheet)
    return None if query is None else QueryResult(query, sheet).answers


def _require(holds: Any) -> None:
    if not holds:
        raise _BeyondTheHeadError


def _bare(node: Any) -> Any:
    while isinstance(node, _WRAPPERS):
        node = node.this
    return node


def _query(node: Any) -> Query:
    select = _bare(node)
    _require(isinstance(select, exp.Select) and select.expressions)
    _require(all(name in _CLAUSES for name, value in select.args.items() if value))
    first = _bare(select.expressions[0])
    if not select.args.get("from_"):
        return _yes_or_no(first)
    _require(isinstance(select.args["from_"].this, exp.Table))
    query = Query(distinct=bool(select.args.get("distinct")))
    if where := select.args.get("where"):
        query = _filtered(query, _bare(where.this))
    outputs = select.expressions
    if type(first) in _OPERATORS and len(outputs) == 1:
        query, outputs = query._replace(compared=_threshold(first)), [first.this]
    return _ordered(_grouped(_with_outputs(query, outputs), select), select)


def _yes_or_no(node: Any) -> Query:
    if isinstance(node, exp.Exists):
        where = _bare(node.this).args.get("where")
        _require(where and not _bare(node.this).args.get("group"))
        conditions, either = _conditions(where.this)
        return Query(measure=Measure(Aggregate.EXISTS), conditions=conditions, either=either)
    _require(type(node) in _OPERATORS)
    return _query(node.this)._replace(compared=_threshold(node))


def _filtered(query: Query, test: Any) -> Query:
    """Two tests only say which row comes first: that a column has its own maximum, and that a row has a number."""
    if isinstance(test, exp.EQ) and isinstance(_bare(test.expression), exp.Select):
        inner = _query(test.expression)
        _require(inner.aggregate in (Aggregate.MIN, Aggregate.MAX) and inner == Query(measure=inner.measure))
        ranked = Measure(Aggregate.VALUE, _field(test.this).column)
        return query._replace(measure=ranked, descending=inner.aggregate is Aggregate.MAX, limit=1)
    conditions, either = _conditions(test)
    if len(conditions) == 1 and conditions[0][:2] == (Field(ROW_NUMBER), "="):
        return query._replace(descending=False, limit=1, offset=_count(test.expression) - 1)
    return query._replace(conditions=conditions, either=either)


def _with_outputs(query: Query, outputs: Sequence[Any]) -> Query:
    for output in map(_bare, outputs):
        if not output.find(exp.AggFunc):
            query = query._replace(shown=(*query.shown, _field(output)))
        else:
            query = _measuring(query, output)._replace(with_measure=len(outputs) > 1)
    return query


def _measuring(query: Query, node: Any) -> Query:
    """A query has one measure, however often it is named."""
    node = _bare(node)
    if isinstance(node, exp.Mul):
        hundred, mean = sorted(map(_bare, (node.this, node.expression)), key=lambda side: isinstance(side, exp.Avg))
        _require(isinstance(mean, exp.Avg) and _number(hundred) == 100)
        measure = Measure(Aggregate.SHARE)
        if query.measure is None:
            _require(not query.either and all(condition.operator == "=" for condition in query.conditions))
            conditions, either = _conditions(mean.this)
            query = query._replace(conditions=conditions, either=either, among=query.conditions)
    elif isinstance(node, exp.Count) and isinstance(node.this, exp.Distinct):
        _require(len(node.this.expressions) == 1)
        measure = Measure(Aggregate.DISTINCT_COUNT, _column(node.this.expressions[0]))
    elif isinstance(node, exp.Count):
        counts_cells = isinstance(_bare(node.this), exp.Column) and _column(node.this) != ROW_NUMBER
        is_grouped = bool(query.shown)
        measure = Measure(Aggregate.COUNT, _column(node.this) if counts_cells and not is_grouped else None)
    elif type(node) in _AGGREGATES:
        measure = Measure(_AGGREGATES[type(node)], _column(node.this))
    else:
        measure = Measure(Aggregate.VALUE, _column(node))
    _require(query.measure is None or query.measure == measure or {query.aggregate, measure[0]} == {Aggregate.COUNT})
    return query._replace(measure=measure)


def _grouped(query: Query, select: Any) -> Query:
    group, having = select.args.get("group"), select.args.get("having")
    if group is None:
        _require(having is None and not (query.shown and query.aggregate))
        return query
    fields = [_field(node) for node in group.expressions]
    _require(len(fields) == 1 and [_folded(field) for field in query.shown] == [_folded(fields[0])])
    if having is not None:
        test = _bare(having.this)
        return _measuring(query._replace(having=_threshold(test)), test.this)
    return query


def _folded(field: Field) -> Field:
    return field._replace(column=field.column.casefold())


def _ordered(query: Query, select: Any) -> Query:
    order, limit, offset = (select.args.get(name) for name in ("order", "limit", "offset"))
    if order is None and limit is None:
        return query._replace(distinct=True) if select.args.get("group") and not query.measure else query
    _require(query.descending is None and (order is None or len(order.expressions) == 1))
    query = query._replace(
        descending=bool(order and order.expressions[0].args.get("desc")),
        limit=_count(limit.expression) if limit else None,
        offset=int(_number(offset.expression)) if offset else 0,
    )
    _require(not query.offset or query.limit == 1)
    key = _bare(order.expressions[0].this) if order else None
    if key is None or (isinstance(key, exp.Column) and key.name == ROW_NUMBER):
        return query
    aliased = {output.alias: output for output in select.expressions if output.alias}
    key = aliased.get(key.name, key) if isinstance(key, exp.Column) else key
    _require(bool(key.find(exp.AggFunc)) == bool(select.args.get("group")))
    return _measuring(query, key)


def _conditions(node: Any) -> tuple[tuple[Condition, ...], bool]:
    """The conditions, and whether any one of them is enough."""
    node = _bare(node)
    if not isinstance(node, exp.And | exp.Or):
        return tuple(_tests(node)), False
    parts = [_conditions(part) for part in node.flatten()]
    conditions = tuple(condition for found, _ in parts for condition in found)
    if isinstance(node, exp.And):
        equal = [found[0].field for found, _ in parts if found[0].operator == "="]
        _require(not any(either for _, either in parts) and len(set(equal)) == len(equal))
        return conditions, False
    _require(all(either or len(found) == 1 or _is_one_list(found) for found, either in parts))
    return conditions, not _is_one_list(conditions)


def _is_one_list(conditions: Sequence[Condition]) -> bool:
    return {(_folded(condition.field), condition.operator) for condition in conditions} == {
        (_folded(conditions[0].field), "=")
    }


def _tests(node: Any) -> list[Condition]:
    if isinstance(node, exp.Not):
        return _negated(_tests(_bare(node.this)))
    _require(isinstance(node, exp.Predicate))
    field = _field(node.this)
    if isinstance(node, exp.Between):
        return [Condition(field, ">=", _text(node.args["low"])), Condition(field, "<=", _text(node.args["high"]))]
    if isinstance(node, exp.In):
        _require(node.expressions)
        return [Condition(field, "=", _text(value)) for value in node.expressions]
    if isinstance(node, exp.Is | exp.Like):
        _require(isinstance(node, exp.Like) or isinstance(node.expression, exp.Null))
        tests = [_likeness(field, _text(node.expression)) if isinstance(node, exp.Like) else Condition(field, IS_EMPTY)]
        return _negated(tests) if node.args.get("negate") else tests
    _require(type(node) in _OPERATORS)
    if isinstance(_bare(node.expression), exp.Select):
        inner = _query(node.expression)
        _require(inner.aggregate is Aggregate.MEAN and inner == Query(measure=inner.measure))
        return [Condition(field, _OPERATORS[type(node)])]
    return [Condition(field, _OPERATORS[type(node)], _text(node.expression))]


def _negated(tests: list[Condition]) -> list[Condition]:
    _require(all(test.operator in _OPPOSITES for test in tests))
    return [test._replace(operator=_OPPOSITES[test.operator]) for test in tests]


def _likeness(field: Field, pattern: str) -> Condition:
    _require("%" not in pattern.strip("%"))
    return Condition(field, CONTAINS if "%" in pattern else "=", pattern.strip("%"))


def _field(node: Any) -> Field:
    node = _bare(node)
    if isinstance(node, exp.Year | exp.Month):
        return Field(_column(node.this), YEAR_PART if isinstance(node, exp.Year) else MONTH_PART)
    if isinstance(node, exp.TimeToStr):
        part = _text(node.args["format"])
        _require(part in (YEAR_PART, MONTH_PART, YEAR_AND_MONTH_PART))
        return Field(_column(node.this), part)
    return Field(_column(node))


def _column(node: Any) -> str:
    node = _bare(node)
    _require(isinstance(node, exp.Column) and not node.is_star)
    return node.name


def _text(node: Any) -> str:
    """SQLite also takes a string in double quotes."""
    node = _bare(node)
    if isinstance(node, exp.Neg):
        return f"-{_text(node.this)}"
    _require(
        isinstance(node, exp.Literal | exp.Boolean) or (isinstance(node, exp.Column) and node.this.args.get("quoted"))
    )
    return str(node.this).lower() if isinstance(node, exp.Boolean) else node.name


def _number(node: Any) -> int | float:
    try:
        number = Decimal(_text(node))
    except InvalidOperation:
        raise _BeyondTheHeadError from None
    _require(number.is_finite())
    return as_bound(number)


def _count(node: Any) -> int:
    number = _number(node)
    _require(isinstance(number, int) and number > 0)
    return int(number)


def _threshold(node: Any) -> Threshold:
    _require(type(node) in _OPERATORS)
    value = _bare(node.expression)
    is_text = isinstance(node, exp.EQ) and (value.is_string or isinstance(value, exp.Boolean))
    return Threshold(_OPERATORS[type(node)], _text(value) if is_text else _number(value))
