"""The one record that every reader and generator yields."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from datasets import Dataset, Features, List, Value


@dataclass(frozen=True)
class Example:
    """A question on a passage.

    `answers` lists the accepted answers, each a list of strings; the first one supervises training. `[]` means that
    the question has no label, and `[[]]` that the passage holds no answer. `type` is "number", "span", "spans",
    "date" or "no_answer". `starts` holds the offset in `context` of each string of the first answer, or nothing.
    """

    id: str
    question: str
    context: str
    answers: list[list[str]] = field(default_factory=list)
    type: str = ""
    starts: list[int] = field(default_factory=list)


FEATURES = Features(
    id=Value("string"),
    question=Value("string"),
    context=Value("large_string"),
    answers=List(List(Value("string"))),
    type=Value("string"),
    starts=List(Value("int32")),
)


def to_dataset(examples: Iterable[Example]) -> Dataset:
    """The examples as a `Dataset` with one column for each field."""
    rows = list(examples)
    return Dataset.from_dict({name: [getattr(row, name) for row in rows] for name in FEATURES}, features=FEATURES)


def from_rows(rows: Iterable[Mapping[str, Any]]) -> Iterator[Example]:
    """The inverse of `to_dataset`; other columns are ignored."""
    return (Example(**{name: row[name] for name in FEATURES}) for row in rows)
