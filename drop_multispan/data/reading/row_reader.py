"""From one flat row to an `Example`."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from ...files import columns
from ...files.cells import CellError, as_text, is_true
from ...files.options import ReadOptions
from ...files.rows import Records, Row
from ...model.config.errors import InputError
from ...model.numbers.scales import SCALES
from ..example import Example
from . import gold_answers as gold
from .gold_answers import Label
from .respelling import looks_damaged
from .sql_programs import sql_of_program
from .table_cells import FORMS, read_table_cell

logger = logging.getLogger(__name__)

T = TypeVar("T")

# The fields that a saved `Example` has in every format.
_SAVED_FIELDS = {"id", "question", "context", "answers", "type", "starts"}


def read_cell(file: Records, row: Row, column: str | None, read: Callable[..., T], *arguments: Any) -> T:
    """What `read` makes of the cell. Its errors gain the file, the row and the column."""
    try:
        return read(row.cells.get(column) if column else None, *arguments)
    except CellError as error:
        raise file.error(row, column, error) from None


def checked_text(value: Any, meaning: str, options: ReadOptions, optional: bool = False) -> str:
    """A "question" or a "passage", within its limit."""
    limit = options.max_question_chars if meaning == "question" else options.max_passage_chars
    text = " ".join(map(as_text, value)) if isinstance(value, list) else as_text(value)
    if len(text) > limit:
        raise CellError(f"the {meaning} has {len(text):,} characters, over --max_{meaning}_chars ({limit:,}).")
    if not optional and not text.strip():
        raise CellError(f"the {meaning} is empty.")
    return text


class RowReader:
    """Reads the rows of one file, whose columns it finds once. `context` and `table` apply to every row."""

    def __init__(
        self,
        file: Records,
        options: ReadOptions,
        labelled: bool,
        context: str | None = None,
        table: list[list[str]] | None = None,
    ) -> None:
        self.file, self.options, self.given_context, self.given_table = file, options, context, table
        self.notes = _Notes(file)
        names = file.columns
        where = names, file.name
        self.question = columns.question_role(options).require(*where)
        self.table = self._spare_column(columns.TABLE, names)
        passages = columns.context_role(options)
        if context and (own := passages.matches(names)):
            raise InputError(
                f"{file.name} has its own passages, in {own[0]!r}; leave out --context and --context_file."
            )
        if table and self.table:
            raise InputError(f"{file.name} has its own tables, in {self.table!r}; leave out --table_file.")
        self.context = None
        if not context:
            self.context = passages.find(*where) if table or self.table else passages.require(*where)
        if labelled:
            self.answer = columns.answer_role(options).require(*where)
            self.type, self.starts = columns.TYPE.find(*where), columns.STARTS.find(*where)
            self.impossible, self.validated = columns.IMPOSSIBLE.find(*where), columns.VALIDATED.find(*where)
            self.scale = self._spare_column(columns.SCALE, names)
            self.formula = self._spare_column(columns.FORMULA, names)
            self.sql = self._spare_column(columns.SQL, names)
            self.evidence = self._spare_column(columns.EVIDENCE, names)
            self.program = self._spare_column(columns.PROGRAM, names)

    def _spare_column(self, role: columns.Role, names: list[str]) -> str | None:
        """The role's column, unless the user has given that one another role."""
        chosen = [self.options.question_column, self.options.context_column, self.options.answer_column]
        taken = {name for choice in chosen if choice for name in replace(role, chosen=choice).matches(names)}
        return role.find([name for name in names if name not in taken], self.file.name)

    def _cell(self, row: Row, column: str | None, read: Callable[..., T], *arguments: Any) -> T:
        return read_cell(self.file, row, column, read, *arguments)

    def unlabelled(self, row: Row, id_: str) -> Example:
        """The question, with its passage and its table."""
        if row.error:
            raise self.file.error(row, None, row.error)
        question = self._cell(row, self.question, checked_text, "question", self.options).strip()
        table = self.given_table or self._table(row)
        context = self.given_context or self._cell(
            row, self.context, checked_text, "passage", self.options, bool(table)
        )
        example = Example(id_, question, context, table=table)
        if table and (size := example.passage.characters) > (limit := self.options.max_passage_chars):
            cause = f"the table and its text have {size:,} characters, over --max_passage_chars ({limit:,})."
            raise self.file.error(row, self.table, cause)
        return example

    def _table(self, row: Row) -> list[list[str]]:
        table = self._cell(row, self.table, read_table_cell)
        if not table and not self.context and not self.given_context:
            raise self.file.error(row, self.table, f"there is no passage, and this cell is not a table ({FORMS}).")
        if table is None:
            self.notes.add(row, f"have a cell in {self.table!r} that is not a table ({FORMS}), which is ignored")
        return table or []

    def label(self, row: Row, example: Example) -> Label:
        """The row's answers, before the whole file has settled what several of them mean."""
        cells = row.cells
        if self._cell(row, self.impossible, is_true):
            return Label([[]])
        if cells.keys() >= _SAVED_FIELDS and cells["answers"] in ([], "[]"):
            return Label()  # a saved `Example`, in which an empty list is no label
        if self.context and isinstance(cells.get(self.context), list) and self.answer.lower().startswith("label"):
            return self._cell(row, self.answer, gold.read_tags, cells[self.context])
        label = self._cell(row, self.answer, gold.read_label, _all_text(example), self.options, self.file.delimiter)
        if label.answers == [[]] and self.impossible and cells.get(self.impossible) is False:
            label = Label()
        label.starts = label.starts or self._cell(row, self.starts, gold.read_starts)
        for other in self._cell(row, self.validated, gold.read_validated):
            label = label if label.answers else Label(type=other.type)
            label.answers += other.answers
        if self.type and (given := str(cells.get(self.type)).strip().lower()) in gold.TYPES:
            label.type = given
            label.answers = label.answers or ([[]] if given == "no_answer" else [])
        return label

    def labelled(self, row: Row, example: Example, label: Label) -> Example:
        """The example with its settled label, and all that the row says of it."""
        if not label.answers:
            self.notes.add(row, "have a blank answer, and are neither learned nor scored")
            return example
        first, text = label.answers[0], _all_text(example)
        starts = gold.verify_starts(first, label.starts, example.context)
        if not starts and max(label.starts, default=-1) >= 0:
            self.notes.add(row, "have offsets that miss the answer's text, which are ignored")
        if len(first) == 1 and (mark := _separator(first[0], text)):
            self.notes.add(row, f"seem to list several answers in one cell; if so, give --answer_separator {mark!r}")
        if any(looks_damaged(span, text) for span in first):
            self.notes.add(row, "have an answer that a spreadsheet seems to have rewritten, which is read as it stands")
        sql = self._cell(row, self.sql, as_text).strip()
        return replace(
            example,
            answers=[list(answer) for answer in dict.fromkeys(map(tuple, label.answers))],
            type=label.type or gold.infer_type(first, located=bool(starts)),
            starts=starts,
            scale=self._scale(row),
            formula=self._cell(row, self.formula, as_text).strip(),
            sql=sql or self._cell(row, self.program, sql_of_program, example.table),
            evidence=self._cell(row, self.evidence, gold.read_evidence),
            metric="drop" if gold.is_drops(row.cells.get(self.answer)) else "",
        )

    def _scale(self, row: Row) -> str | None:
        scale = self._cell(row, self.scale, gold.read_scale, self.file.sheet_like)
        if scale is None or scale in SCALES:
            return scale
        self.notes.add(row, "have a scale other than thousand, million, billion, percent or none, which is ignored")
        return None


def _all_text(example: Example) -> str:
    """Wherever an answer's own spelling may stand: the passage, and each cell of the table."""
    return "\n".join([example.context] + [cell for row in example.table for cell in row])


def _separator(answer: str, context: str) -> str | None:
    """The mark that splits an answer which the passage lacks into parts which it has."""
    marks = (mark for mark in "|;\n" if mark in answer and answer not in context)
    return next((mark for mark in marks if all(part.strip() in context for part in answer.split(mark))), None)


class _Notes:
    """Gathers one warning for each kind of oddity, however many rows have it."""

    def __init__(self, table: Records) -> None:
        self.table = table
        self.first_places: dict[str, str] = {}
        self.counts: Counter[str] = Counter()

    def add(self, row: Row, note: str) -> None:
        self.first_places.setdefault(note, row.place)
        self.counts[note] += 1

    def log(self) -> None:
        for note, place in self.first_places.items():
            count = f"{self.counts[note]:,} of {len(self.table.rows):,} questions"
            logger.warning("%s: %s (the first at %s) %s.", self.table.name, count, place, note)
