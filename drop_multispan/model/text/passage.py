"""What a question is asked of: a text, a table, or both; and the checks on what a caller gives as one."""

import datetime
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..config.errors import InputError

Rows = tuple[tuple[str, ...], ...]

_TABLE_FORMS = "a DataFrame, a list of rows with the header first, or a dictionary of columns"
_UNNAMED = re.compile(r"^Unnamed: \d+(?:_level_\d+)?$")  # what pandas calls a column whose header is blank
_ROW_NUMBER = re.compile(r"[0-9]{1,9}")
_YEARS = range(1800, 2100)


class Passage(NamedTuple):
    """`table` is its rows of cells, the header first. Questions on equal passages share the work on them."""

    context: str
    table: Rows = ()

    @property
    def characters(self) -> int:
        """Each cell counts for one more than its text, so that empty ones are not free."""
        return len(self.context) + sum(len(cell) + 1 for row in self.table for cell in row)


def as_passage(given: str | Passage) -> Passage:
    return Passage(given) if isinstance(given, str) else given


def is_one_question(question: Any, context: Any, table: Any) -> bool:
    """Whether none of a call's arguments is a list of several."""
    return isinstance(question, str) and (context is None or isinstance(context, str)) and not _holds_tables(table)


def paired(question: Any, context: Any, table: Any, config: Any) -> tuple[list[str], list[Passage]]:
    """Checked lists of equal length. One string or table goes with every item of a list."""
    if context is None and table is None:
        raise InputError("A question needs a context, a table or both.")
    questions = _strings("question", question, config.max_question_chars, "max_question_chars")
    contexts = _strings("context", "" if context is None else context, config.max_passage_chars, "max_passage_chars")
    tables = _tables(table if _holds_tables(table) else [table], config.max_passage_chars)

    sizes = {}
    if not isinstance(question, str):
        sizes["questions"] = len(questions)
    if context is not None and not isinstance(context, str):
        sizes["contexts"] = len(contexts)
    if _holds_tables(table):
        sizes["tables"] = len(tables)
    if len(set(sizes.values())) > 1:
        raise InputError(f"There are {' but '.join(f'{size} {name}' for name, size in sizes.items())}.")
    count = next(iter(sizes.values()), 1)

    for index, text in enumerate(questions):
        if not text.strip():
            raise InputError(f"{_where('question', question, index)} is empty.")
    passages = [Passage(*parts) for parts in zip(_repeated(contexts, count), _repeated(tables, count), strict=True)]
    for index, passage in enumerate(passages):
        if not passage.table and (not passage.context or passage.context.isspace()):
            if context is None:
                raise InputError(f"{_where('table', table if _holds_tables(table) else None, index)} is empty.")
            raise InputError(f"{_where('context', context, index)} is empty.")
        if passage.table and passage.characters > config.max_passage_chars:
            raise InputError(_too_large(passage.characters, config.max_passage_chars))
    return _repeated(questions, count), passages


def _repeated(items: list[Any], count: int) -> list[Any]:
    return items if len(items) == count else items * count


def _where(name: str, given: Any, index: int) -> str:
    return f"The {name}" if given is None or isinstance(given, str) else f"The {name} at index {index}"


def _strings(name: str, given: Any, limit: int, option: str) -> list[str]:
    if not isinstance(given, str) and (isinstance(given, bytes | Mapping | set) or not hasattr(given, "__iter__")):
        raise InputError(f"{name} must be a string or a list of strings, not {type(given).__name__}.")
    if hasattr(given, "columns"):
        raise InputError(f"{name} must be text. Give a DataFrame as table=.")
    strings = [given] if isinstance(given, str) else list(given)
    for index, text in enumerate(strings):
        if not isinstance(text, str):
            raise InputError(f"{_where(name, given, index)} must be a string, not {type(text).__name__}.")
        if len(text) > limit:
            raise InputError(f"{_where(name, given, index)} has {len(text):,} characters; {option} is {limit:,}.")
    return strings


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | set)


def _holds_tables(given: Any) -> bool:
    """Whether this is a list with a table or None for each question, rather than one table's rows."""
    if not isinstance(given, list | tuple) or not given:
        return False
    if any(item is None or hasattr(item, "columns") or getattr(item, "ndim", 0) == 2 for item in given):
        return True
    first = next((item for item in given if _is_filled(item)), ())
    parts = list(first.values() if isinstance(first, Mapping) else first)
    return bool(parts) and all(_is_list(part) or isinstance(part, Mapping) for part in parts)


def _is_filled(item: Any) -> bool:
    return isinstance(item, list | tuple | Mapping) and len(item) > 0


def _tables(given: Iterable[Any], limit: int) -> list[Rows]:
    """A table that is given for many questions is converted once."""
    converted: dict[int, Rows] = {}
    for table in given:
        if id(table) not in converted:
            converted[id(table)] = () if table is None else as_rows(table, limit)
    return [converted[id(table)] for table in given]


def as_rows(table: Any, limit: int) -> Rows:
    """Any accepted form of a table, as rows of text. One with more than `limit` cells is refused unread."""
    if hasattr(table, "columns") and hasattr(table, "to_pandas"):  # Arrow and Polars iterate over columns
        table = table.to_pandas()
    if hasattr(table, "columns") and hasattr(table, "itertuples"):
        _check_cells(table.size, limit)
        rows = _frame_rows(table)
    elif isinstance(table, Mapping):
        rows = _column_rows(table, limit)
    elif isinstance(table, str):
        raise InputError(f"table must be {_TABLE_FORMS}. A Markdown or CSV table that is text goes in context.")
    elif _is_list(table):
        rows = list(table)
        if rows and all(isinstance(row, Mapping) for row in rows):
            names = list(dict.fromkeys(name for row in rows for name in row))
            _check_cells(len(names) * len(rows), limit)
            rows = [names, *([row.get(name) for name in names] for row in rows)]
    else:
        raise InputError(f"table must be {_TABLE_FORMS}, not {type(table).__name__}.")
    for number, row in enumerate(rows):
        if not _is_list(row) or not hasattr(row, "__len__"):
            raise InputError(f"Row {number} of the table must be a list of cells, not {type(row).__name__}.")
    _check_cells(sum(len(row) for row in rows), limit)
    texts = tuple(tuple(_cell_text(cell) for cell in row) for row in rows)
    return texts if any(cell.strip() for row in texts for cell in row) else ()


def _check_cells(count: int, limit: int) -> None:
    if count > limit:
        raise InputError(f"The table has {count:,} cells; max_passage_chars is {limit:,}.")


def _too_large(characters: int, limit: int) -> str:
    return f"The table and its context have {characters:,} characters; max_passage_chars is {limit:,}."


def _frame_rows(frame: Any) -> list[Any]:
    """An index that labels the rows becomes the first column, and each level of the columns a header row."""
    index = frame.index
    labels_rows = any(name is not None for name in index.names) or _are_labels(index)
    blanks = [""] * (frame.columns.nlevels - 1)
    headings = [[name, *blanks] for name in index.names] if labels_rows else []
    headings += [column if frame.columns.nlevels > 1 else [column] for column in frame.columns]
    headings = [[_UNNAMED.sub("", _cell_text(level)) for level in heading] for heading in headings]
    if blanks and headings:  # a row that starts with a label would be taken for one of the body
        headings[0] = [" ".join(filter(None, headings[0])), *blanks]
    body = [list(row) for row in frame.itertuples(index=False, name=None)]
    if labels_rows and body:
        labels = [label if index.nlevels > 1 else (label,) for label in index]
        body = [[*label, *row] for label, row in zip(labels, body, strict=True)]
    return [*zip(*headings, strict=True), *body]


def _are_labels(keys: Collection[Any]) -> bool:
    """Whole numbers only count the rows, unless they are all years."""
    numbers = [key for key in keys if isinstance(key, int | np.integer)]
    return len(numbers) < len(keys) or (bool(numbers) and all(int(number) in _YEARS for number in numbers))


def _column_rows(columns: Mapping[Any, Any], limit: int) -> list[Any]:
    if columns and all(isinstance(column, Mapping) for column in columns.values()):
        return _keyed_rows(columns, limit)
    cells = []
    for name, column in columns.items():
        if not (_is_list(column) or isinstance(column, Mapping)):
            raise InputError(f"The table's column {name!r} must be a list of cells, not {type(column).__name__}.")
        cells.append(list(column.values() if isinstance(column, Mapping) else column))
    if len({len(column) for column in cells}) > 1:
        sizes = ", ".join(f"{name!r} has {len(column)}" for name, column in zip(columns, cells, strict=True))
        raise InputError(f"The table's columns must have equally many cells: {sizes}.")
    return [list(columns), *zip(*cells, strict=True)]


def _keyed_rows(columns: Mapping[Any, Mapping[Any, Any]], limit: int) -> list[Any]:
    """What `DataFrame.to_dict()` gives: each column by the keys of its rows, which JSON has turned into text."""
    keys = list(dict.fromkeys(key for column in columns.values() for key in column))
    _check_cells(len(keys) * len(columns), limit)
    rows = [list(columns), *([column.get(key) for column in columns.values()] for key in keys)]
    if not _are_labels([int(key) if isinstance(key, str) and _ROW_NUMBER.fullmatch(key) else key for key in keys]):
        return rows
    return [[label, *row] for label, row in zip(["", *keys], rows, strict=True)]


def _cell_text(cell: Any) -> str:
    """As a sheet would show it: nothing for a missing value, and no ".0", exponent or midnight."""
    if isinstance(cell, str):
        return str(cell)
    if _is_list(cell) or isinstance(cell, Mapping | set | bytes):
        raise InputError(f"A table's cell must be text, a number or a date, not {type(cell).__name__}.")
    if cell is None or str(cell) in ("nan", "NaT", "<NA>"):
        return ""
    if isinstance(cell, float | np.floating):
        return np.format_float_positional(cell, precision=15, fractional=False, trim="-")
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    return str(cell)
