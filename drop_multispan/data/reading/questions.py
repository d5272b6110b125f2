"""Read questions from a file, a Hub dataset, a `Dataset`, a DataFrame or a list of rows."""

import logging
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from datasets import Dataset, load_dataset

from ...model.config.errors import InputError
from ..example import Example
from ..files import columns
from ..files.cells import CellError, as_text, is_true
from ..files.options import ReadOptions
from ..files.rows import Row, Table, make_unique
from ..files.sources import Source, read_table
from .gold_answers import TYPES, Label, infer_type, read_label, read_starts, read_tags, read_validated, verify_starts
from .respelling import looks_damaged
from .several_answers import settle

logger = logging.getLogger(__name__)

T = TypeVar("T")

# The fields that a saved `Example` has in every format.
_SAVED_FIELDS = {"id", "question", "context", "answers", "type", "starts"}


@dataclass(frozen=True)
class Question:
    """A row to answer, with the user's cells and an id among them. If `error` is set, the row cannot be answered."""

    example: Example
    cells: dict[str, Any]
    error: str = ""


def read_examples(source: Source, options: ReadOptions | None = None, *, labelled: bool = True) -> list[Example]:
    """Every question of the source, in order and with unique ids. With `labelled=False`, answers are not read.

    The format is recognised from the content. The first bad row raises `InputError`.
    """
    options = options or ReadOptions()
    split = str(source.split) if isinstance(source, Dataset) else ""
    return _examples(_table(source, options), options, labelled, split)


def read_hub_dataset(
    name: str, config_name: str | None, split: str, options: ReadOptions | None = None, *, labelled: bool = True
) -> list[Example]:
    """As `read_examples`, for one split of whatever `datasets.load_dataset` takes."""
    options = options or ReadOptions()
    try:
        dataset = load_dataset(name, config_name, split=split)
    except Exception as error:  # a wrong name, split or file surfaces as one of a dozen unrelated types
        raise InputError(f"Cannot load the split {split!r} of the dataset {name}: {error}") from error
    return _examples(_table(dataset, options, f"{name} ({split})"), options, labelled, split)


def read_questions(source: Source, options: ReadOptions | None = None, context: str | None = None) -> list[Question]:
    """The rows to answer, all on `context` if that is given. A bad row is returned with its message."""
    options = options or ReadOptions()
    table = _table(source, options)
    reader = _RowReader(table, options, labelled=False, passage=context)
    # A nested layout's gold answers are structure, not columns that the user would look for in a sheet.
    answers = columns.answer_role(options).matches(table.columns) + columns.VALIDATED.matches(table.columns)
    left_out = answers if table.nested else []
    id_column = columns.id_role(options).find(table.columns, table.name) or "id"
    questions = []
    for row, id_ in zip(table.rows, read_ids(table, options), strict=True):
        cells = {id_column: id_} | {name: cell for name, cell in row.cells.items() if name not in left_out}
        if cells[id_column] in (None, ""):
            cells[id_column] = id_
        try:
            questions.append(Question(Example(id_, *reader.texts(row)), cells))
        except InputError as error:
            questions.append(Question(Example(id_, "", ""), cells, str(error)))
    return questions


def hold_out(examples: Sequence[Example], share: float, seed: int) -> tuple[list[Example], list[Example]]:
    """Split into training and validation questions, about `share` of them the latter, with no passage in both."""
    if not 0 < share < 1:
        raise InputError(f"The validation share lies between 0 and 1, as in 0.1; got {share}.")
    sizes = Counter(example.context for example in examples)
    if len(sizes) < 2:
        raise InputError("Validation questions are held out by passage, and there is only one passage.")
    passages = list(sizes)
    random.Random(seed).shuffle(passages)
    held: set[str] = set()
    wanted = share * len(examples)
    for passage in passages:
        if sizes[passage] < 2 * wanted and len(held) < len(sizes) - 1:
            held.add(passage)
            wanted -= sizes[passage]
    held = held or {min(passages, key=sizes.__getitem__)}
    return [e for e in examples if e.context not in held], [e for e in examples if e.context in held]


def read_ids(table: Table, options: ReadOptions) -> list[str]:
    """A unique id for each row: `question-N` for the Nth if it has none, and `#2` after a repeated one."""
    column = columns.id_role(options).find(table.columns, table.name)
    ids = []
    for number, row in enumerate(table.rows, 1):
        text = _read_cell(table, row, column, as_text).strip()
        whole = text.removesuffix(".0")  # pandas writes whole numbers so in a column with gaps
        ids.append((whole if whole.isdigit() else text) or f"question-{number}")
    return make_unique(ids)


def read_text(text: str, meaning: str, options: ReadOptions, source: str) -> str:
    """A "question" or "passage" given outside any table, under the same checks as a cell."""
    try:
        return _text(text, meaning, options)
    except CellError as error:
        raise InputError(f"{source}: {error}") from None


def _table(source: Source, options: ReadOptions, name: str = "") -> Table:
    roles = [columns.question_role(options), columns.context_role(options), columns.answer_role(options)]
    return read_table(source, roles, options, name)


def _read_cell(table: Table, row: Row, column: str | None, read: Callable[..., T], *arguments: Any) -> T:
    try:
        return read(row.cells.get(column) if column else None, *arguments)
    except CellError as error:
        raise table.error(row, column, error) from None


class _RowReader:
    """Reads the rows of one table, whose columns it finds once."""

    def __init__(self, table: Table, options: ReadOptions, labelled: bool, passage: str | None = None) -> None:
        self.table, self.options, self.passage = table, options, passage
        where = table.columns, table.name
        self.question = columns.question_role(options).require(*where)
        self.context = "" if passage else columns.context_role(options).require(*where)
        if passage and (own := columns.context_role(options).matches(table.columns)):
            raise InputError(
                f"{table.name} has its own passages, in {own[0]!r}; leave out --context and --context_file."
            )
        self.passages: dict[str, str] = {}
        if labelled:
            self.answer = columns.answer_role(options).require(*where)
            self.type, self.starts = columns.TYPE.find(*where), columns.STARTS.find(*where)
            self.impossible, self.validated = columns.IMPOSSIBLE.find(*where), columns.VALIDATED.find(*where)

    def texts(self, row: Row) -> tuple[str, str]:
        if row.error:
            raise self.table.error(row, None, row.error)
        question = _read_cell(self.table, row, self.question, _text, "question", self.options)
        context = self.passage or _read_cell(self.table, row, self.context, _text, "passage", self.options)
        return question.strip(), self.passages.setdefault(context, context)

    def label(self, row: Row, context: str) -> Label:
        table, cells = self.table, row.cells
        if _read_cell(table, row, self.impossible, is_true):
            return Label([[]])
        if cells.keys() >= _SAVED_FIELDS and cells["answers"] == []:
            return Label()  # a saved `Example`, in which an empty list is no label
        if isinstance(cells.get(self.context), list) and self.answer.lower().startswith("label"):
            return _read_cell(table, row, self.answer, read_tags, cells[self.context])
        label = _read_cell(table, row, self.answer, read_label, context, self.options, table.delimiter)
        if label.answers == [[]] and self.impossible and cells.get(self.impossible) is False:
            label = Label()
        label.starts = label.starts or _read_cell(table, row, self.starts, read_starts)
        for other in _read_cell(table, row, self.validated, read_validated):
            label = label if label.answers else Label(type=other.type)
            label.answers += other.answers
        if self.type and (given := str(cells.get(self.type)).strip().lower()) in TYPES:
            label.type = given
            label.answers = label.answers or ([[]] if given == "no_answer" else [])
        return label


def _text(value: Any, meaning: str, options: ReadOptions) -> str:
    limit = options.max_question_chars if meaning == "question" else options.max_passage_chars
    text = " ".join(map(as_text, value)) if isinstance(value, list) else as_text(value)
    if len(text) > limit:
        raise CellError(f"the {meaning} has {len(text):,} characters, over --max_{meaning}_chars ({limit:,}).")
    if not text or text.isspace():
        raise CellError(f"the {meaning} is empty.")
    return text


def _examples(table: Table, options: ReadOptions, labelled: bool, split: str) -> list[Example]:
    reader = _RowReader(table, options, labelled)
    ids, texts = read_ids(table, options), [reader.texts(row) for row in table.rows]
    if not labelled:
        return [Example(id_, *pair) for id_, pair in zip(ids, texts, strict=True)]

    labels = [(row, reader.label(row, context)) for row, (_, context) in zip(table.rows, texts, strict=True)]
    if not any(label.answers for _, label in labels):
        raise InputError(f"{table.name}, column {reader.answer!r}: every answer is blank.")
    settle(table, reader.answer, labels, options, split)
    examples, notes = [], _Notes(table)
    for id_, (question, context), (row, label) in zip(ids, texts, labels, strict=True):
        if not label.answers:
            notes.add(row, "have a blank answer, and are neither learned nor scored")
            examples.append(Example(id_, question, context))
            continue
        first = label.answers[0]
        starts = verify_starts(first, label.starts, context)
        if not starts and max(label.starts, default=-1) >= 0:
            notes.add(row, "have offsets that miss the answer's text, which are ignored")
        if len(first) == 1 and (mark := _separator(first[0], context)):
            notes.add(row, f"seem to list several answers in one cell; if so, give --answer_separator {mark!r}")
        if any(looks_damaged(text, context) for text in first):
            notes.add(row, "have an answer that a spreadsheet seems to have rewritten, which is read as it stands")
        answers = [list(answer) for answer in dict.fromkeys(map(tuple, label.answers))]
        examples.append(Example(id_, question, context, answers, label.type or infer_type(first), starts))
    notes.log()
    return examples


def _separator(answer: str, context: str) -> str | None:
    """The mark that splits an answer which the passage lacks into parts which it has."""
    marks = (mark for mark in "|;\n" if mark in answer and answer not in context)
    return next((mark for mark in marks if all(part.strip() in context for part in answer.split(mark))), None)


class _Notes:
    """Gathers one warning for each kind of oddity, however many rows have it."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.places: dict[str, list[str]] = {}

    def add(self, row: Row, note: str) -> None:
        self.places.setdefault(note, []).append(row.place)

    def log(self) -> None:
        for note, places in self.places.items():
            count = f"{len(places):,} of {len(self.table.rows):,} questions"
            logger.warning("%s: %s (the first at %s) %s.", self.table.name, count, places[0], note)
