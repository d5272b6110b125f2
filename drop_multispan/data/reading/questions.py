"""Read questions from a file, a Hub dataset, a `Dataset`, a DataFrame or a list of rows."""

import os
import random
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...files import columns
from ...files.cells import CellError, as_text
from ...files.options import ReadOptions
from ...files.rows import Records, Row, unique_names
from ...files.sources import Source, read_table
from ...files.spool import DiskCounts, Keep
from ...model.config.errors import InputError
from ...model.text.passage import Passage
from ..example import Example
from .layouts import flatten
from .repeated_rows import group_repeats, merge_repeats
from .row_reader import RowReader, checked_text, read_cell
from .several_answers import settle

_REPEATED = (
    "repeat an earlier row's question and passage with another answer, and are read as separate questions; "
    "--several_answers parts or --several_answers alternatives joins them"
)


@dataclass(frozen=True)
class Question:
    """A row to answer, with the user's cells and an id among them. If `error` is set, the row cannot be answered."""

    example: Example
    cells: dict[str, Any]
    error: str = ""


def read_examples(source: Source, options: ReadOptions | None = None, *, labelled: bool = True) -> list[Example]:
    """Every question of the source, in order and with unique ids. With `labelled=False`, answers are not read.

    The format is recognised from the content. The first bad row raises `InputError`.

    >>> [example] = read_examples([{"question": "Who won?", "context": "The Owls won.", "answer": "Owls"}])
    >>> example.id, example.answers
    ('question-1', [['Owls']])
    """
    options = options or ReadOptions()
    return _examples(_table(source, options), options, labelled, _split_name(source))


def _split_name(source: Source) -> str:
    """Only a `Dataset` has one."""
    if isinstance(source, str | os.PathLike):
        return ""
    from datasets import Dataset

    return str(source.split) if isinstance(source, Dataset) else ""


def read_examples_on(
    source: Source, options: ReadOptions, context: str | None, table: list[list[str]] | None
) -> list[Example]:
    """As `read_examples`, with every question on `context` and `table` if those are given."""
    return _examples(_table(source, options), options, labelled=True, split="", context=context, given_table=table)


def read_hub_dataset(
    name: str, config_name: str | None, split: str, options: ReadOptions | None = None, *, labelled: bool = True
) -> list[Example]:
    """As `read_examples`, for one split of whatever `datasets.load_dataset` takes."""
    from datasets import load_dataset

    options = options or ReadOptions()
    try:
        dataset = load_dataset(name, config_name, split=split)
    except Exception as error:  # a wrong name, split or file surfaces as one of a dozen unrelated types
        raise InputError(f"Cannot load the split {split!r} of the dataset {name}: {error}") from error
    return _examples(_table(dataset, options, f"{name} ({split})"), options, labelled, split)


def read_questions(
    source: Source,
    options: ReadOptions | None = None,
    context: str | None = None,
    table: list[list[str]] | None = None,
    keep: Keep = list,
) -> Collection[Question]:
    """The rows to answer, all on `context` and `table` if those are given. A bad row is returned with its message.

    They come in a list, or on disk with `keep=Spool`.
    """
    options = options or ReadOptions()
    file = _table(source, options, keep=keep)
    reader = RowReader(file, options, labelled=False, context=context, table=table)
    # A nested layout's gold answers are structure, not columns that the user would look for in a sheet.
    gold = [columns.answer_role(options), columns.VALIDATED, columns.STARTS, columns.SCALE, columns.FORMULA]
    names = file.columns
    left_out = [name for role in gold for name in role.matches(names)] if file.nested else []
    id_column = columns.id_role(options).find(names, file.name) or "id"

    def question(row: Row, id_: str) -> Question:
        cells = {id_column: id_} | {name: cell for name, cell in row.cells.items() if name not in left_out}
        if cells[id_column] in (None, ""):
            cells[id_column] = id_
        try:
            return Question(reader.unlabelled(row, id_), cells)
        except InputError as error:
            return Question(Example(id_, "", ""), cells, str(error))

    questions = keep(map(question, file.rows, _unique_ids(file, options, keep)))
    reader.notes.log()
    return questions


def hold_out(examples: Sequence[Example], share: float, seed: int) -> tuple[list[Example], list[Example]]:
    """Split into training and validation questions, about `share` of them the latter, with no passage in both."""
    if not 0 < share < 1:
        raise InputError(f"The validation share lies between 0 and 1, as in 0.1; got {share}.")
    sizes = Counter(example.passage for example in examples)
    if len(sizes) < 2:
        raise InputError("Validation questions are held out by passage, and there is only one passage.")
    passages = list(sizes)
    random.Random(seed).shuffle(passages)
    held: set[Passage] = set()
    wanted = share * len(examples)
    for passage in passages:
        if sizes[passage] < 2 * wanted and len(held) < len(sizes) - 1:
            held.add(passage)
            wanted -= sizes[passage]
    held = held or {min(passages, key=sizes.__getitem__)}
    return [e for e in examples if e.passage not in held], [e for e in examples if e.passage in held]


def read_ids(table: Records, options: ReadOptions) -> list[str]:
    """A unique id for each row: `question-N` for the Nth if it has none, and `#2` after a repeated one."""
    return list(_unique_ids(table, options, list))


def _unique_ids(table: Records, options: ReadOptions, keep: Keep) -> Iterator[str]:
    ids = keep(id_ or f"question-{number}" for number, id_ in enumerate(_given_ids(table, options), 1))
    return unique_names(ids, {} if keep is list else DiskCounts())


def _given_ids(table: Records, options: ReadOptions) -> Iterator[str]:
    column = columns.id_role(options).find(table.columns, table.name)
    for row in table.rows:
        text = read_cell(table, row, column, as_text).strip()
        whole = text.removesuffix(".0")  # pandas writes whole numbers so in a column with gaps
        yield whole if whole.isdigit() else text


def read_text(text: str, meaning: str, options: ReadOptions, source: str) -> str:
    """A "question" or "passage" given outside any table, under the same checks as a cell."""
    try:
        return checked_text(text, meaning, options)
    except CellError as error:
        raise InputError(f"{source}: {error}") from None


def _table(source: Source, options: ReadOptions, name: str = "", keep: Keep = list) -> Records:
    roles = [columns.question_role(options), columns.context_role(options), columns.answer_role(options)]
    table = flatten(read_table(source, [*roles, columns.TABLE], options, name, keep=keep), keep)
    table.refuse_if_unusable("there are no questions.")
    return table


def _examples(
    table: Records,
    options: ReadOptions,
    labelled: bool,
    split: str,
    context: str | None = None,
    given_table: list[list[str]] | None = None,
) -> list[Example]:
    reader = RowReader(table, options, labelled, context, given_table)
    asked = [reader.unlabelled(row, id_) for row, id_ in zip(table.rows, read_ids(table, options), strict=True)]
    contexts: dict[str, str] = {}  # each row came with its own copy of the passage
    asked = [replace(example, context=contexts.setdefault(example.context, example.context)) for example in asked]
    if not labelled:
        reader.notes.log()
        return asked

    labels = [(row, reader.label(row, example)) for row, example in zip(table.rows, asked, strict=True)]
    if not any(label.answers for _, label in labels):
        raise InputError(f"{table.name}, column {reader.answer!r}: every answer is blank.")
    settle(table, reader.answer, labels, options, split)
    entries = [(row, example, label) for example, (row, label) in zip(asked, labels, strict=True)]
    repeats = [] if table.nested else group_repeats(entries, list(_given_ids(table, options)))
    if options.several_answers != "auto":
        entries = merge_repeats(entries, repeats, options.several_answers)
    else:
        for group in repeats:
            for row, _, _ in group[1:]:
                reader.notes.add(row, _REPEATED)
    examples = [reader.labelled(*entry) for entry in entries]
    reader.notes.log()
    return examples
