"""Writing a query as SQL: with bound values for the engine, and with its values in place for a reader."""

from collections.abc import Sequence
from typing import Any

from ..numbers.numerals import format_number
from .body import ROW_NUMBER
from .query import (
    CONTAINS,
    IS_EMPTY,
    IS_FILLED,
    LACKS,
    PART_CHARACTERS,
    Aggregate,
    Condition,
    Field,
    Query,
    Threshold,
    clauses_of,
)
from .sheet import Sheet, quoted_name

_SQL_FUNCTIONS = {
    Aggregate.SUM: "SUM({})",
    Aggregate.MEAN: "AVG({})",
    Aggregate.MEDIAN: "MEDIAN({})",
    Aggregate.MIN: "MIN({})",
    Aggregate.MAX: "MAX({})",
    Aggregate.DISTINCT_COUNT: "COUNT(DISTINCT {})",
    Aggregate.VALUE: "{}",
}


class SqlWriter:
    """The clauses of one query, for a reader."""

    def __init__(self, query: Query, sheet: Sheet) -> None:
        self.query, self.sheet = query, sheet

    def value(self, value: Any) -> str:
        return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else format_number(value)

    def field(self, field: Field) -> str:
        name = quoted_name(field.column)
        return f"strftime('{field.part}', {name})" if field.part else name

    def measure(self) -> str:
        measure = self.query.measure
        if measure is None:
            return ROW_NUMBER
        if measure.column is not None:
            return _SQL_FUNCTIONS[measure.aggregate].format(quoted_name(measure.column))
        return f"100.0 * AVG({self.conditions()})" if measure.aggregate is Aggregate.SHARE else "COUNT(*)"

    def conditions(self) -> str:
        joint = " OR " if self.query.either else " AND "
        return joint.join(self._clause(clause) for clause in clauses_of(self.query.conditions))

    def _clause(self, clause: list[Condition]) -> str:
        field, operators = self.field(clause[0].field), [condition.operator for condition in clause]
        if len(clause) > 1 and operators[0] in ("=", "!="):
            values = ", ".join(self.value(condition.value) for condition in clause)
            return f"{field} {'IN' if operators[0] == '=' else 'NOT IN'} ({values})"
        if sorted(operators) == ["<=", ">="] and not self.query.either and all(c.value is not None for c in clause):
            high, low = sorted(clause, key=lambda condition: condition.operator)
            return f"{field} BETWEEN {self.value(low.value)} AND {self.value(high.value)}"
        return (" OR " if self.query.either else " AND ").join(self._condition(condition) for condition in clause)

    def _condition(self, condition: Condition) -> str:
        start, value = f"{self.field(condition.field)} {condition.operator}", condition.value
        if condition.operator in (IS_EMPTY, IS_FILLED):
            return start
        if condition.operator in (CONTAINS, LACKS):
            escaped = str(value).replace("!", "!!").replace("%", "!%").replace("_", "!_")
            return f"{start} {self.value(f'%{escaped}%')}" + (" ESCAPE '!'" if escaped != value else "")
        if value is None:
            return f"{start} (SELECT AVG({self.field(condition.field)}) FROM t)"
        return f"{start} {self.value(value)}"

    def where(self, filled: Sequence[str] = ()) -> str:
        """With the conditions, unless they are those of a share. The `filled` columns must have a value."""
        query = self.query
        tests = [self._clause(clause) for clause in clauses_of(query.among)]
        if query.conditions and query.aggregate is not Aggregate.SHARE:
            tests.append(f"({self.conditions()})" if query.either and filled else self.conditions())
        tests += [f"{quoted_name(name)} {IS_FILLED}" for name in filled]
        return f" WHERE {' AND '.join(tests)}" if tests else ""

    def passing(self, threshold: Threshold) -> str:
        return f"{threshold.operator} {self.value(threshold.value)}"

    def needed(self) -> list[str]:
        """The columns whose blanks would otherwise be listed, be a group or be ranked first."""
        query = self.query
        ranked = query.measure.column if query.shown and query.measure else None
        names = [query.shown[0].column] if len(query.shown) == 1 and (query.is_grouped or not query.limit) else []
        tested = set() if query.either or query.aggregate is Aggregate.SHARE else _tested(query.conditions)
        names = [name for name in dict.fromkeys([*names, ranked]) if name and name not in tested]
        return [name for name in names if self.sheet.by_name[name].empty_codes]

    def grouping(self) -> str:
        query = self.query
        having = f" HAVING {self.measure()} {self.passing(query.having)}" if query.having else ""
        return f" GROUP BY {self.field(query.shown[0])}{having}" if query.is_grouped else ""

    def ordering(self) -> str:
        if self.query.descending is None:
            return ""
        return f" ORDER BY {self.measure()}{' DESC' if self.query.descending else ''}"

    def statement(self, skips_blanks: bool = True) -> str:
        """Without `skips_blanks` it has only the conditions that the question states, as a label must."""
        query = self.query
        if query.aggregate is Aggregate.EXISTS:
            return f"SELECT EXISTS(SELECT 1 FROM t{self.where()})"
        outputs = [self.field(field) for field in query.shown]
        if query.with_measure or not outputs:
            outputs.append(self.measure())
        compared = f" {self.passing(query.compared)}" if query.compared else ""
        limit = f" LIMIT {query.limit}" if query.limit else ""
        offset = f" OFFSET {query.offset}" if query.offset else ""
        start = f"SELECT {'DISTINCT ' if query.distinct else ''}{', '.join(outputs)}{compared} FROM t"
        return (
            start
            + self.where(self.needed() if skips_blanks else ())
            + self.grouping()
            + self.ordering()
            + limit
            + offset
        )


def _tested(conditions: Sequence[Condition]) -> set[str]:
    return {condition.field.column for condition in conditions if condition.operator != IS_EMPTY}


class EngineWriter(SqlWriter):
    """The same clauses as they are run: each value is bound, and sums lose the noise of binary floats."""

    def __init__(self, query: Query, sheet: Sheet) -> None:
        super().__init__(query, sheet)
        self.bound: list[Any] = []

    def value(self, value: Any) -> str:
        self.bound.append(value)
        return f"?{len(self.bound)}"

    def field(self, field: Field) -> str:
        name, part = quoted_name(field.column), PART_CHARACTERS.get(field.part)
        return f"substr({name}, {part.start + 1}, {part.stop - part.start})" if part else name  # several times quicker

    def measure(self) -> str:
        measure = self.query.measure
        if measure is None or measure.column is None or measure.aggregate not in (Aggregate.SUM, Aggregate.MEAN):
            return super().measure()
        name = quoted_name(measure.column)
        total = f"ROUND(TOTAL({name}), {self.sheet.by_name[measure.column].places})"
        return total if measure.aggregate is Aggregate.SUM else f"{total} / COUNT({name})"

    def fetch(self, sql: str) -> list[tuple[Any, ...]]:
        """Run what was written since the last call."""
        bound, self.bound = self.bound, []
        return self.sheet.execute(sql, bound)
