"""The one record that every reader and generator yields."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from ..model.text.passage import Passage

# These take seconds to import, and reading or scoring a file needs neither.
if TYPE_CHECKING:
    from datasets import Dataset

    from ..model.query.query import Query
    from ..model.text.gold import Label


@dataclass(frozen=True)
class Example:
    """A question on a passage.

    `answers` lists the accepted answers, each a list of strings; the first one supervises training. `[]` means that
    the question has no label, and `[[]]` that the passage holds no answer. `type` is "number", "span", "spans",
    "date", "yes_no" or "no_answer". `starts` holds the offset in `context` of each string of the first answer, or
    nothing.

    `table` is a list of rows of strings, the header first; with one, `context` may be empty. `scale` is the unit of a
    numeric answer ("", "thousand", "million", "billion" or "percent"), or None if that is not known. `formula` says
    how the answer is worked out, as in "(150 - 200) / 200 * 100", "150 > 200" or "count". `sql` is the query that
    gives the answer from `table`, whatever name it has there. `evidence` quotes the things that a count counts, or the
    words that decide a yes or no. `metric` is "drop" for a question that was read from DROP's layout.

    >>> Example("q1", "By how much did sales rise?", "", [["50"]], table=[["2018", "2019"], ["150", "200"]],
    ...         formula="200 - 150").passage
    Passage(context='', table=(('2018', '2019'), ('150', '200')), placed=None, sheet=None)
    """

    id: str
    question: str
    context: str
    answers: list[list[str]] = field(default_factory=list)
    type: str = ""
    starts: list[int] = field(default_factory=list)
    table: list[list[str]] = field(default_factory=list)
    scale: str | None = None
    formula: str = ""
    sql: str = ""
    evidence: list[str] = field(default_factory=list)
    metric: str = field(default="", compare=False, repr=False)

    @property
    def passage(self) -> Passage:
        """The text and the table together. It is equal for questions that are asked of the same."""
        return Passage(self.context, tuple(tuple(row) for row in self.table))

    @property
    def label(self) -> "Label | None":
        """The answer that supervises training, with all that is known of it."""
        from ..model.text.gold import Label

        if not self.answers:
            return None
        return Label(self.answers[0], self.starts, self.scale, self.formula, self.sql, self.evidence, self._query())

    def _query(self) -> "Query | None":
        if not self.sql:
            return None
        from .reading.sql import read_sql

        return read_sql(self.sql)


def to_dataset(examples: Iterable[Example]) -> "Dataset":
    """The examples as a `Dataset` with one column for each field."""
    from datasets import Dataset, Features, List, Value

    features = Features(
        id=Value("string"),
        question=Value("string"),
        context=Value("large_string"),
        answers=List(List(Value("string"))),
        type=Value("string"),
        starts=List(Value("int32")),
        table=List(List(Value("string"))),
        scale=Value("string"),
        formula=Value("string"),
        sql=Value("string"),
        evidence=List(Value("string")),
        metric=Value("string"),
    )
    rows = list(examples)
    return Dataset.from_dict({name: [getattr(row, name) for row in rows] for name in features}, features=features)


def from_rows(rows: Iterable[Mapping[str, Any]]) -> Iterator[Example]:
    """The inverse of `to_dataset`; other columns are ignored, and those that an older format lacks get defaults."""
    names = [column.name for column in fields(Example)]
    return (Example(**{name: row[name] for name in names if name in row}) for row in rows)
