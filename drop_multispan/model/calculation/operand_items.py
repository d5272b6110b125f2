"""The numbers and dates that a table of operations can take, and what the network is told about them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from enum import IntFlag, auto
from functools import cached_property
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..english.dates import Date
from ..english.outline import dates, measures
from ..heads.head import Lists
from ..hints.naming import namings
from ..network.layers import Tensors, pick
from ..numbers.numerals import Numeral
from ..tables.cells import NO_CELL
from ..tables.grid import TableLine, cell_years, lines
from ..text.pair import Pair
from ..text.tokenized_text import Text
from .operation_table import Operation

FEWEST_MEMBERS = 16

ITEM_INPUTS = {
    "tokens": "int32",
    "measures": "int32",  # equal for items of one measure
    "ranks": "int32",  # by size
    "fits": "int64",  # a bit for each operation that the item can serve
    "cued": "int32",  # for each operation, 1 if the question has its cue
    "marks": "int32",  # `Mark`
    "rows": "int32",  # equal for cells of one row of a table; -1 outside tables
    "columns": "int32",
    "years": "int32",  # of a cell, by its headings; -1 if it has none
    "line_sizes": "int32",
    "line_members": "int32",  # the items of each line in turn
    "line_numbers": "int32",  # and for each of those, its line
}


class Mark(IntFlag):
    """What sets an item apart, beside its token. Trained weights follow this order."""

    UNSIGNED = auto()  # a negative number taken without its sign
    MULTIPLIED = auto()  # "2 million" taken as 2000000
    IN_QUESTION = auto()
    FIGURE = auto()  # a cell of a table's body
    NAMED_ROW = auto()
    NAMED_COLUMN = auto()


# The scores that a new model starts from.
MARK_PRIOR = {Mark.UNSIGNED: -2.0, Mark.FIGURE: 1.0, Mark.NAMED_ROW: 2.0, Mark.NAMED_COLUMN: 1.5}
# How two items relate, in the order of `relations`. The second group comes with `table_features`.
RELATION_PRIOR = {
    "same measure": 2.0,
    "same sentence": 0.0,
    "same clause": 0.0,
    "equal": -2.0,
    "first is larger": 0.0,
    "first comes first": 0.0,
    "neighbours": 0.0,
}
TABLE_RELATION_PRIOR = {"same row": 1.0, "same column": 1.0, "first's year is earlier": 0.0, "first's is later": 0.0}


class Item(NamedTuple):
    """A number or a date that can be an operand. An `unsigned` one is negative in the text."""

    found: Numeral | Date
    text: Text
    token: int
    measure: str
    unsigned: bool = False


class OfferedLine(NamedTuple):
    """A row or a column. It is scored by its `members`, which are indices of items, and is always computed whole."""

    line: TableLine
    members: list[int]


class Items:
    """A pair's numbers, then its dates. The heads that take both share one list, and the work on it."""

    def __init__(self, pair: Pair, with_numbers: bool, with_dates: bool) -> None:
        self.pair = pair
        self._numbers = _number_items(pair) if with_numbers else []
        self._days = _date_items(pair) if with_dates else []
        self.all = self._numbers + self._days
        self.lines = _lines_of_items(pair.passage, self._numbers)
        self._values: dict[Any, dict[int, Decimal]] = {None: dict(enumerate(map(_number_of, self._numbers)))}

    def values(self, of_date: Callable[[Date], int | None] | None) -> dict[int, Decimal]:
        """By index: those of the numbers, or with `of_date` those of the dates that will do."""
        if of_date not in self._values:
            self._values[of_date] = _date_values(self._days, of_date, len(self._numbers))
        return self._values[of_date]

    @cached_property
    def inputs(self) -> Lists:
        """The lists of `ITEM_INPUTS` that do not depend on the operations."""
        factors = [item.found.factor for item in self._numbers if isinstance(item.found, Numeral)]
        sizes = [float(value * factor) for value, factor in zip(self.values(None).values(), factors, strict=True)]
        sizes += [item.found.ordinal for item in self._days if isinstance(item.found, Date)]
        rank_of = {size: rank for rank, size in enumerate(sorted(set(sizes)))}
        codes: dict[str, int] = {}
        return self._table_inputs() | {
            "tokens": [item.token for item in self.all],
            "measures": [codes.setdefault(item.measure, len(codes)) for item in self.all],
            "ranks": [rank_of[size] for size in sizes],
            "line_sizes": [len(line.members) for line in self.lines],
            "line_members": [item for line in self.lines for item in line.members],
            "line_numbers": [number for number, line in enumerate(self.lines) for _ in line.members],
        }

    def _table_inputs(self) -> Lists:
        pair, passage, count = self.pair, self.pair.passage, len(self.all)
        marks = [_own_marks(item, pair) for item in self.all]
        rows, columns, years = [-1] * count, [-1] * count, [-1] * count
        if pair.config.table_features and len(passage.cells):
            marks_of, year_of, offset = _cell_marks(pair), cell_years(passage), len(pair.question)
            codes: dict[tuple[int, str, int], int] = {}
            for index, item in enumerate(self.all):
                at = passage.token_cells.item(item.token - offset) if item.text is passage else NO_CELL
                if at != NO_CELL:
                    cell = passage.cells.all[at]
                    rows[index] = codes.setdefault((cell.table, "row", cell.row), len(codes))
                    columns[index] = codes.setdefault((cell.table, "column", cell.column), len(codes))
                    years[index] = year_of.get(at) or -1
                    marks[index] |= marks_of.get(at, 0)
        return {"marks": marks, "rows": rows, "columns": columns, "years": years}


class Operands:
    """`values[name][i]` is the value of `items[i]` to that operation; those that it cannot take are left out.

    `cued` names the operations whose cue words the question has.
    """

    def __init__(self, pair: Pair, table: Mapping[str, Operation]) -> None:
        self.pair, self.table = pair, table
        question = pair.question.string.lower()
        self.cued = [name for name, operation in table.items() if operation.cue.search(question)]
        allowed = self.cued if pair.config.operation_cues == "veto" else list(table)

        with_numbers = any(not table[name].of_date for name in allowed)
        with_dates = any(table[name].of_date for name in allowed)
        if (key := (Items, with_numbers, with_dates)) not in pair.memo:
            pair.memo[key] = Items(pair, with_numbers, with_dates)
        self._shared: Items = pair.memo[key]
        self.items, self.lines = self._shared.all, self._shared.lines
        self.values = {name: values for name in allowed if (values := self._shared.values(table[name].of_date))}

    def inputs(self) -> Lists:
        """The lists of `ITEM_INPUTS`."""
        takers: dict[Any, int] = defaultdict(int)  # a bit for each operation, by how it reads an item
        for bit, (name, operation) in enumerate(self.table.items()):
            if name in self.values:
                takers[operation.of_date] |= 1 << bit
        fits = [0] * len(self.items)
        for of_date, bits in takers.items():
            for index in self._shared.values(of_date):
                fits[index] |= bits
        return self._shared.inputs | {"fits": fits, "cued": [int(name in self.cued) for name in self.table]}


def relations(inputs: Tensors, of_tables: bool) -> Tensor:
    """[B, N, N, relations], in the order of the priors above."""
    tokens, ranks = inputs["tokens"], inputs["ranks"]
    order = torch.arange(tokens.shape[1], device=tokens.device).expand_as(tokens)
    found = [
        _same(inputs["measures"]),
        _same(pick(inputs["sentences"], tokens)),
        _same(pick(inputs["clauses"], tokens)),
        _same(ranks),
        _less(ranks).mT,
        _less(tokens),
        (order[:, :, None] - order[:, None]).abs() == 1,
    ]
    if of_tables:
        in_table, has_year = (inputs[name][:, :, None] >= 0 for name in ("rows", "years"))
        earlier = _less(inputs["years"]) & has_year
        found += [_same(inputs["rows"]) & in_table, _same(inputs["columns"]) & in_table, earlier, earlier.mT]
    return torch.stack(found, -1).float()


def line_membership(inputs: Tensors) -> Tensor:
    """[B, lines, N]: 1 where the item belongs to the line."""
    members, items = inputs["line_members"], inputs["tokens"].shape[1]
    places = inputs["line_numbers"].clamp(min=0) * items + members.clamp(min=0)
    empty = torch.zeros(len(members), inputs["line_sizes"].shape[1] * items, device=members.device)
    return empty.scatter_add(1, places, (members >= 0).float()).unflatten(1, (-1, items))


def _same(values: Tensor) -> Tensor:
    return values[:, :, None] == values[:, None]


def _less(values: Tensor) -> Tensor:
    return values[:, :, None] < values[:, None]


def _number_of(item: Any) -> Decimal:
    return abs(item.found.value) if item.unsigned else item.found.value


def _number_items(pair: Pair) -> list[Item]:
    tokens = pair.operand_tokens.tolist()
    in_passage = measures(pair.passage)
    in_question = measures(pair.question) if pair.config.question_numbers and pair.question.numerals else {}
    items = [
        Item(numeral, text, token, (in_passage if text is pair.passage else in_question)[numeral.anchor])
        for (numeral, text), token in zip(pair.operands, tokens, strict=True)
    ]
    if pair.config.magnitudes:
        items += [item._replace(unsigned=True) for item in items if _number_of(item) < 0]
    return items


def _date_items(pair: Pair) -> list[Item]:
    items = []
    for text in (pair.question, pair.passage):
        if found := dates(text):
            tokens = text.tokens_at([date.anchor for date in found])
            for at in pair.most_relevant(tokens, pair.config.max_operands // 2).tolist():
                items.append(Item(found[at], text, int(tokens[at]) + pair.offset(text), "<date>"))
    return items


def _date_values(days: Sequence[Item], of_date: Any, first_index: int) -> dict[int, Decimal]:
    values = {index: of_date(item.found) for index, item in enumerate(days, first_index)}
    return {index: Decimal(value) for index, value in values.items() if value is not None}


def _lines_of_items(passage: Text, numbers: Sequence[Item]) -> list[OfferedLine]:
    """`max_operands` can take members from a line. One that keeps only a few says too little to be scored."""
    if not lines(passage):
        return []
    signed = ((index, item) for index, item in enumerate(numbers) if item.text is passage and not item.unsigned)
    index_of = {item.found.anchor: index for index, item in signed}
    offered = []
    for line in lines(passage):
        anchors = (passage.numerals[figure.numeral].anchor for figure in line.figures)
        members = [index_of[anchor] for anchor in anchors if anchor in index_of]
        if len(members) >= min(len(line.figures), FEWEST_MEMBERS):
            offered.append(OfferedLine(line, members))
    return offered


def items_of_line(pair: Pair, line: TableLine) -> list[Item]:
    passage = pair.passage
    numerals = [(passage.numerals[f.numeral], passage.numeral_tokens.item(f.numeral)) for f in line.figures]
    measure_of, offset = measures(passage), len(pair.question)
    return [Item(numeral, passage, token + offset, measure_of[numeral.anchor]) for numeral, token in numerals]


def _own_marks(item: Item, pair: Pair) -> int:
    marks = Mark.IN_QUESTION.value if item.text is pair.question else 0
    if item.unsigned:
        marks |= Mark.UNSIGNED.value
    if isinstance(item.found, Numeral) and item.found.multiplied:
        marks |= Mark.MULTIPLIED.value
    return marks


def _cell_marks(pair: Pair) -> dict[int, int]:
    marks: dict[int, int] = {}
    for naming in namings(pair):
        rows, columns = {*naming.rows.named, *naming.rows_of_cells}, set(naming.columns.named)
        marks |= dict.fromkeys(naming.grid.figure_cells, Mark.FIGURE.value)
        for figure in naming.grid.figures:
            if figure.row in rows:
                marks[figure.cell] |= Mark.NAMED_ROW.value
            if figure.column in columns:
                marks[figure.cell] |= Mark.NAMED_COLUMN.value
    return marks
