"""Random queries on random tables give what pandas gives, and their SQL gives it in a plain database too."""

import random
import sqlite3
import statistics
from contextlib import closing
from decimal import Decimal

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pairs import AWKWARD_TEXT

from drop_multispan import Sheet
from drop_multispan.data.reading.sql import answer_of_sql
from drop_multispan.model.query.column import plain_spelling
from drop_multispan.model.query.query import Aggregate, Condition, Field, Measure, Query, Threshold
from drop_multispan.model.query.running import QueryResult
from drop_multispan.model.query.sql import SqlWriter
from drop_multispan.model.query.well_formed import can_run, in_usual_manner

COMPARE = {"=": "eq", "!=": "ne", ">": "gt", ">=": "ge", "<": "lt", "<=": "le"}
IN_PANDAS = {"sum": "sum", "mean": "mean", "median": "median", "min": "min", "max": "max", "distinct count": "nunique"}
KINDS = ["ash", "elm", "red oak", "white oak", "50%_off"]


def random_frame(dice):
    count = dice.randint(8, 40)

    def column(draw):
        return [draw(), draw(), *(None if dice.random() < 0.15 else draw() for _ in range(count - 2))]

    return pd.DataFrame(
        {
            "name": [f"row {letter}{number}" for number, letter in enumerate(dice.choices("abc", k=count))],
            "kind": column(lambda: dice.choice(KINDS)),
            "units": column(lambda: dice.randint(-3, 9)),
            "price": column(lambda: dice.randint(-500, 5000) / 100),
            "day": column(lambda: f"{dice.randint(2019, 2021)}-{dice.randint(1, 4):02}-{dice.randint(1, 28):02}"),
        }
    )


def random_conditions(dice):
    """One clause."""
    operator = dice.choice(list(COMPARE))
    return dice.choice(
        [
            [Condition(Field("kind"), dice.choice(["=", "!="]), dice.choice(KINDS))],
            [Condition(Field("kind"), "=", kind) for kind in dice.sample(KINDS, 2)],
            [Condition(Field("kind"), dice.choice(["LIKE", "NOT LIKE"]), dice.choice(["oak", "%_", "l"]))],
            [Condition(Field("units"), operator, dice.randint(0, 6))],
            [Condition(Field("units"), dice.choice("<>"))],
            [Condition(Field("price"), ">=", dice.randint(0, 10)), Condition(Field("price"), "<=", 30.5)],
            [Condition(Field(dice.choice(["kind", "price", "day"])), dice.choice(["IS NULL", "IS NOT NULL"]))],
            [Condition(Field("day"), operator, "2020-02-14")],
            [Condition(Field("day", "%Y"), operator, "2020")],
            [Condition(Field("day", "%m"), "=", "03")],
        ]
    )


def random_query(dice):
    clauses = {
        clause[0].field.column: clause for clause in (random_conditions(dice) for _ in range(dice.randint(0, 3)))
    }
    conditions = tuple(condition for clause in clauses.values() for condition in clause)
    query = Query(conditions=conditions, either=len(clauses) == len(conditions) == 2 and dice.random() < 0.4)
    aggregate, number = dice.choice(list(Aggregate)), dice.choice(["units", "price"])
    measure = Measure(aggregate, None if aggregate in ("count", "share", "exists") else number)
    group, top = (dice.choice([Field("kind"), Field("day", "%Y")]),), {"descending": dice.random() < 0.5, "limit": 3}
    threshold = Threshold(dice.choice([">", ">=", "<"]), dice.randint(1, 12))
    return dice.choice(
        [
            query._replace(measure=measure),
            query._replace(measure=measure),
            query._replace(measure=measure, compared=threshold),
            query._replace(shown=(Field(dice.choice(["name", "kind", "units"])),)),
            query._replace(shown=(Field("name"),), measure=Measure(Aggregate.VALUE, number), **top),
            query._replace(shown=group, measure=measure),
            query._replace(shown=group, measure=measure, with_measure=True, **top),
            query._replace(shown=group, measure=measure, having=threshold),
        ]
    )


def field_in(frame, field):
    column = frame[field.column]
    return pd.to_datetime(column).dt.strftime(field.part) if field.part else column


def meeting(frame, query):
    """True, false, or NA where a cell is blank."""
    tests = {}
    for field, operator, value in query.conditions:
        column = field_in(frame, field)
        if operator.startswith("IS"):
            test = (column.isna() == (operator == "IS NULL")).astype("boolean")
        elif "LIKE" in operator:
            test = column.astype("string").str.contains(value, regex=False) == (operator == "LIKE")
        else:
            test = getattr(column, COMPARE[operator])(column.mean() if value is None else value)
            test = test.astype("boolean").mask(column.isna())
        key = field, operator
        tests[key] = tests[key] | test if key in tests else test
    result = pd.Series(not query.either, frame.index, "boolean")
    for test in tests.values():
        result = result | test if query.either else result & test
    return result


def in_pandas(frame, query):
    """The result, as rows of values."""
    frame = frame.assign(meets=meeting(frame, query).astype("Float64").astype(float))
    aggregate, column = query.measure or (None, None)
    rows = frame if aggregate == "share" else frame[frame["meets"] == 1]

    def measured(part):
        if column:
            return round(part[column].agg(IN_PANDAS[aggregate]), 9)
        return {"count": len(part), "exists": int(len(part) > 0), "share": 100 * part["meets"].mean()}[aggregate]

    if not query.shown:
        value = None if aggregate == "sum" and rows[column].isna().all() else measured(rows)
        if pd.isna(value):
            return []
        return (
            [(int(getattr(pd.Series([value]), COMPARE[query.compared[0]])(query.compared[1])[0]),)]
            if query.compared
            else [(value,)]
        )
    rows = rows.assign(shown=field_in(rows, query.shown[0])).dropna(subset=[column or "shown"])
    if not query.is_grouped:
        if column:
            rows = rows.sort_values(column, ascending=not query.descending, kind="stable").head(query.limit)
        shown = rows["shown"].dropna()
        return [(value,) for value in (shown.drop_duplicates() if query.distinct else shown)]
    groups = pd.Series({name: measured(part) for name, part in rows.groupby("shown", sort=False)}, dtype=float).dropna()
    if query.having:
        groups = groups[getattr(groups, COMPARE[query.having.operator])(query.having.value)]
    if query.limit:
        groups = groups.sort_values(ascending=not query.descending, kind="stable").head(query.limit)
    return list(groups.items()) if query.with_measure else [(name,) for name in groups.index]


def as_values(rows):
    def value(part):
        part = {"yes": 1, "no": 0}.get(part, part)
        try:
            return pytest.approx(float(part), abs=0.00501)
        except ValueError:
            return part

    return [tuple(map(value, row)) for row in rows]


def plain_values(rows):
    return [
        tuple(float(part) if str(part).lstrip("-")[0].isdigit() and "%" not in str(part) else part for part in row)
        for row in rows
    ]


class Median(list):
    step = list.append

    def finalize(self):
        numbers = [number for number in self if number is not None]
        return statistics.median(numbers) if numbers else None


@pytest.mark.parametrize("seed", range(12))
def test_random_queries_agree_with_pandas_and_with_their_own_sql(seed):
    dice = random.Random(seed)
    frame, answered = random_frame(dice), 0
    sheet = Sheet(frame)
    with closing(sqlite3.connect(":memory:")) as plain:
        plain.create_aggregate("MEDIAN", 1, Median)
        frame.to_sql("t", plain, index=False)
        for query in (random_query(dice) for _ in range(60)):
            if not can_run(query, sheet):
                continue
            result = QueryResult(query := in_usual_manner(query, sheet), sheet)
            ours = as_values(parts for line in result.lines if all(parts := result.parts(line)))
            assert plain_values(in_pandas(frame, query)) == ours, result.expression
            answered += bool(ours)

            from_sql = plain_values(row for row in plain.execute(result.expression) if None not in row)
            if not (result.is_tied or query.having):  # there, the noise of floats or the order of rows may decide
                assert len(from_sql) == len(ours) and all(row in ours for row in from_sql), result.expression
            if "ESCAPE" not in (label := SqlWriter(query, sheet).statement(skips_blanks=False)):
                assert answer_of_sql(label, sheet) == result.answers, label
    assert answered > 25


@given(st.lists(st.decimals(-(10**17), 10**17, places=4), min_size=1, max_size=20))
def test_a_sum_is_exact_to_the_last_digit(numbers):
    sheet = Sheet([["Name", "Amount"], *(["a", f"{number:f}"] for number in numbers)])
    assert [Decimal(answer) for answer in answer_of_sql("SELECT SUM(Amount) FROM t", sheet)] == [sum(numbers)]


HOSTILE = ['"; DROP TABLE t; --', "') OR 1=1 --", "?1", ":name", "_rowid_", "rowid", "t", "a\0b", "%", "\\", "[x]", "`"]
TEXTS = (AWKWARD_TEXT | st.sampled_from(HOSTILE)).map(lambda text: f"x{text}y") | st.sampled_from(HOSTILE)


@given(TEXTS, TEXTS, TEXTS)
def test_awkward_headers_and_cells_stay_text(first, second, cell):
    sheet = Sheet([[first, second], [cell, "1"], ["other one", "10"], [cell, "100"], ["other two", "1000"]])
    names, numbers = (column.name for column in sheet.columns)
    for operator, total in (("=", 101), ("!=", 1010), ("LIKE", 101)):
        condition = Condition(Field(names), operator, plain_spelling(cell))
        if operator != "LIKE" or condition.value not in "other one other two":
            result = QueryResult(Query(measure=Measure(Aggregate.SUM, numbers), conditions=(condition,)), sheet)
            assert result.answers == [str(total)] and sheet.execute(result.expression) == [(total,)]
    assert QueryResult(Query((Field(names),)), sheet).answers[0] == cell.strip()
    assert sheet.execute("SELECT COUNT(*) FROM t") == [(4,)]
