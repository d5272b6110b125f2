"""The programs of WikiSQL (Zhong et al., 2017), SQUALL (Shi et al., 2020) and Spider (Yu et al., 2018), as SQL."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ...files.cells import CellError
from ...model.query.body import ROW_NUMBER, column_names
from ...model.query.sheet import quoted_name

_WIKISQL_AGGREGATES = ("{}", "MAX({})", "MIN({})", "COUNT({})", "SUM({})", "AVG({})")
_WIKISQL_OPERATORS = ("=", ">", "<")
_IS_SQUALL = re.compile(r"\bfrom w\b")
# A string, which stays as it is; a column, perhaps with the part of it that is meant; or the number of a row.
_SQUALL_NAME = re.compile(r"(?P<string>'(?:[^'\\]|\\.)*')|\bc(?P<column>\d+)(?P<part>_\w+)?|\bid\b")
_SQUALL_DATE_PARTS = {"_year": "YEAR({})", "_month": "MONTH({})"}


def sql_of_program(program: Any, table: Sequence[Sequence[str]]) -> str:
    """SQL that uses the header's names. Empty for a program of any other kind.

    >>> sql_of_program("select c1 from w where c2_number > 5", [["Team", "Wins"]])
    'select "Team" from w where "Wins" > 5'
    """
    if isinstance(program, str) and program.startswith('{"'):  # in a CSV file
        try:
            program = json.loads(program)
        except ValueError:
            return ""
    is_wikisql = isinstance(program, Mapping) and {"sel", "conds", "agg"} <= program.keys()
    if not table or not (is_wikisql or str(program).lstrip().lower().startswith("select ")):
        return ""
    names = [quoted_name(name) for name in column_names(table[:1], range(len(table[0])))]
    try:
        if is_wikisql:
            return _from_wikisql(program, names)
        return (
            _SQUALL_NAME.sub(lambda name: _squall_name(name, names), program) if _IS_SQUALL.search(program) else program
        )
    except (IndexError, TypeError, ValueError):
        raise CellError("the program names a column or an operation that does not exist.") from None


def _from_wikisql(program: Mapping[str, Any], names: list[str]) -> str:
    conditions = [
        "{} {} '{}'".format(names[int(column)], _WIKISQL_OPERATORS[int(operator)], str(value).replace("'", "''"))
        for column, operator, value in program["conds"]
    ]
    selected = _WIKISQL_AGGREGATES[program["agg"]].format(names[program["sel"]])
    return f"SELECT {selected} FROM t" + (f" WHERE {' AND '.join(conditions)}" if conditions else "")


def _squall_name(name: re.Match, names: list[str]) -> str:
    """A part such as `_first` becomes the whole cell. Training keeps the query only if it still gives the answer."""
    if name["string"]:
        return name["string"].replace("\\'", "''")
    if not name["column"]:
        return ROW_NUMBER
    number = int(name["column"])
    return _SQUALL_DATE_PARTS.get(name["part"], "{}").format(names[number - 1]) if number <= len(names) else name[0]
