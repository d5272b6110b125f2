"""A table that is ready for queries: typed columns in an SQLite database in memory."""

import sqlite3
import statistics
import threading
from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any

import numpy as np

from ..config.errors import InputError
from ..numbers.year_numbers import years_named
from ..tables.forms import MAX_TABLE_CELLS, CellLimit, Rows, as_rows
from .body import Body, find_body
from .column import Column

MAX_SHEET_COLUMNS = 1000  # SQLite takes 2,000, and a column may have a twin


class Sheet:
    """A table that is loaded once, for any number of questions. It takes all that `table=` takes.

    >>> sheet = Sheet({"Region": ["North", "South", "North"], "Sales": ["$1,200", "$900", "$300"]})
    >>> sheet.execute('SELECT SUM("Sales") FROM t WHERE "Region" = ?', ["North"])
    [(1500,)]

    `day_first` says how to read a column of dates such as 03/05/2020, if none of them shows its order.
    """

    def __init__(self, table: Any, *, day_first: bool | None = None, max_table_cells: int = MAX_TABLE_CELLS) -> None:
        self.rows: Rows = as_rows(table, CellLimit(max_table_cells))
        if not self.rows:
            raise InputError("The table is empty.")
        self.day_first = day_first
        self._lock = threading.Lock()
        self._in_other_order: Sheet | None = None

    def __repr__(self) -> str:
        return f"<Sheet of {len(self.rows):,} rows and {self.width:,} columns>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _reloaded_sheet, (self.rows, self.day_first)

    @cached_property
    def width(self) -> int:
        return max(map(len, self.rows))

    @cached_property
    def cells(self) -> int:
        return sum(map(len, self.rows))

    @cached_property
    def characters(self) -> int:
        """As `Passage.characters` counts them."""
        return sum(len("".join(row)) + len(row) for row in self.rows)

    @cached_property
    def _even_rows(self) -> Sequence[Sequence[str]]:
        if self.width > MAX_SHEET_COLUMNS:
            raise InputError(f"The table has {self.width:,} columns; a query takes at most {MAX_SHEET_COLUMNS:,}.")
        if self.cells == self.width * len(self.rows):
            return self.rows
        return [row + ("",) * (self.width - len(row)) for row in self.rows]

    @cached_property
    def body(self) -> Body:
        return find_body(self._even_rows)

    def __len__(self) -> int:
        """The number of records. Everywhere below, a row is an index into those."""
        return len(self.body.records)

    @property
    def is_list(self) -> bool:
        """Whether it is records under one header, and not a report with sections, subtotals or columns of years."""
        if sum(bool(years_named(name)) for name in self.body.names.values()) > 1:
            return False
        return len(self.body.header) == 1 and not self.body.has_sections and len(self.body.totals) <= 1

    @cached_property
    def columns(self) -> list[Column]:
        records = list(map(self._even_rows.__getitem__, self.body.records.tolist()))
        return [
            Column.read(name, place, list(map(itemgetter(place), records)), self.day_first)
            for place, name in self.body.names.items()
        ]

    @cached_property
    def by_name(self) -> dict[str, Column]:
        """The columns, and their twins of text."""
        return {each.name: each for column in self.columns for each in (column, column.as_text)}

    def cell(self, row: int, column: Column) -> str:
        """As the table has it."""
        return self._even_rows[self.body.records[row]][column.place]

    def with_day_first(self, day_first: bool | None) -> "Sheet":
        """The sheet itself, unless this order changes how its dates are read."""
        if day_first in (None, self.day_first) or not any(column.order_is_open for column in self.columns):
            return self
        if self._in_other_order is None or self._in_other_order.day_first != day_first:
            self._in_other_order = _reloaded_sheet(self.rows, day_first)
        return self._in_other_order

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        """Run a query, such as an answer's `expression`, on the table `t`. It cannot change the table."""
        with self._lock:
            return self._database.execute(sql, parameters).fetchall()

    @cached_property
    def _database(self) -> sqlite3.Connection:
        database = sqlite3.connect(":memory:", check_same_thread=False)
        database.create_aggregate("MEDIAN", 1, _MedianAggregate)  # type: ignore[arg-type]
        columns = self.by_name.values()
        database.execute(f"CREATE TABLE t ({', '.join(quoted_name(column.name) for column in columns)})")
        values = [np.array(column.values, object)[column.codes].tolist() for column in columns]
        with database:
            database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(values))})", zip(*values, strict=True))
        database.execute("PRAGMA query_only = ON")
        return database


def _reloaded_sheet(rows: Rows, day_first: bool | None) -> Sheet:
    return Sheet(rows, day_first=day_first, max_table_cells=sum(map(len, rows)))


def quoted_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class _MedianAggregate(list):
    step = list.append

    def finalize(self) -> float | None:
        values = [value for value in self if value is not None]
        return statistics.median(values) if values else None
