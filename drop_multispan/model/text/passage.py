"""What a question is asked of: a text, a table, or both; and the checks on what a caller gives as one."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol

from ..config.errors import InputError
from ..query.sheet import Sheet
from ..tables.forms import CellLimit, Rows, as_rows, is_list
from ..tables.table import PlacedTable

_CELLS_COMPARED = 10_000  # a larger table is slow to compare with others, and is passed on as a `Sheet`


class Limits(Protocol):
    """The part of a config that bounds a call."""

    max_question_chars: int
    max_passage_chars: int
    max_table_cells: int
    day_first: bool

    @property
    def queries_sheets(self) -> bool: ...


class Passage(NamedTuple):
    """`table` is its rows of cells, the header first. Questions on equal passages share the work on them.

    Whoever wrote tables into the context says where in `placed`, and gives no `table`. Otherwise they are found.
    A `sheet` is a table that is loaded for queries. `table` is then empty, or what the model reads of it.
    """

    context: str
    table: Rows = ()
    placed: tuple[PlacedTable, ...] | None = None
    sheet: Sheet | None = None

    @property
    def characters(self) -> int:
        """Each cell counts for one more than its text, so that empty ones are not free."""
        return len(self.context) + sum(len(cell) + 1 for row in self.table for cell in row)


def as_passage(given: str | Passage) -> Passage:
    return Passage(given) if isinstance(given, str) else given


def is_one_question(question: Any, context: Any, table: Any) -> bool:
    """Whether none of a call's arguments is a list of several."""
    return isinstance(question, str) and (context is None or isinstance(context, str)) and not _holds_tables(table)


def paired(question: Any, context: Any, table: Any, config: Limits) -> tuple[list[str], list[Passage]]:
    """Checked lists of equal length. One string or table goes with every item of a list."""
    if context is None and table is None:
        raise InputError("A question needs a context, a table or both.")
    if isinstance(context, list) and context and all(isinstance(item, Passage) for item in context):
        return _checked_passages(question, context, config)
    questions = _strings("question", question, config.max_question_chars, "max_question_chars")
    contexts = _strings("context", "" if context is None else context, config.max_passage_chars, "max_passage_chars")
    tables = _tables(table if _holds_tables(table) else [table], config)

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
    passages = [
        Passage(text, sheet=given) if isinstance(given, Sheet) else Passage(text, given)
        for text, given in zip(_repeated(contexts, count), _repeated(tables, count), strict=True)
    ]
    for index, passage in enumerate(passages):
        if not passage.table and passage.sheet is None and (not passage.context or passage.context.isspace()):
            if context is None:
                raise InputError(f"{_where('table', table if _holds_tables(table) else None, index)} is empty.")
            raise InputError(f"{_where('context', context, index)} is empty.")
        is_repeated = index > 0 and all(map(operator.is_, passage, passages[index - 1]))
        if not config.queries_sheets and not is_repeated:
            size = passage.characters + (0 if passage.sheet is None else passage.sheet.characters)
            if size > config.max_passage_chars:
                raise InputError(_too_large(size, config.max_passage_chars))
    return _repeated(questions, count), passages


def _checked_passages(question: Any, passages: list[Passage], config: Limits) -> tuple[list[str], list[Passage]]:
    """Passages that were put together before are checked again, as the limits of this call may be lower."""
    tables = [passage.table or None if passage.sheet is None else passage.sheet for passage in passages]
    questions, checked = paired(question, [passage.context for passage in passages], tables, config)
    return questions, [new._replace(placed=old.placed) for new, old in zip(checked, passages, strict=True)]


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


def _holds_tables(given: Any) -> bool:
    """Whether this is a list with a table or None for each question, rather than one table's rows."""
    if not isinstance(given, list | tuple) or not given:
        return False
    others = (item for item in given if not isinstance(item, list | tuple))
    if any(item is None or _is_a_table(item) for item in others):
        return True
    first = next((item for item in given if _is_filled(item)), ())
    parts = list(first.values() if isinstance(first, Mapping) else first)
    return bool(parts) and all(is_list(part) or isinstance(part, Mapping) for part in parts)


def _is_a_table(item: Any) -> bool:
    return isinstance(item, Sheet) or hasattr(item, "columns") or getattr(item, "ndim", 0) == 2


def _is_filled(item: Any) -> bool:
    return isinstance(item, list | tuple | Mapping) and len(item) > 0


def _tables(given: Iterable[Any], config: Limits) -> list[Rows | Sheet]:
    """A table that is given for many questions is converted once."""
    converted: dict[int, Rows | Sheet] = {}
    for table in given:
        if id(table) not in converted:
            converted[id(table)] = () if table is None else _table(table, config)
    return [converted[id(table)] for table in given]


def _table(given: Any, config: Limits) -> Rows | Sheet:
    """A model without the query head reads all of a table, so its limit is that of a passage."""
    limit = CellLimit(config.max_table_cells)
    if not config.queries_sheets and config.max_passage_chars < limit.cells:
        limit = CellLimit(config.max_passage_chars, "max_passage_chars")
    if isinstance(given, Sheet):
        limit.check(given.cells)
        return given
    rows = as_rows(given, limit)
    if config.queries_sheets and sum(map(len, rows)) > _CELLS_COMPARED:
        return Sheet(rows, day_first=config.day_first, max_table_cells=limit.cells)
    return rows


def _too_large(characters: int, limit: int) -> str:
    return f"The table and its context have {characters:,} characters; max_passage_chars is {limit:,}."
