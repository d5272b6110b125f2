"""The kinds of question, and how often each is asked."""

from collections.abc import Mapping, Sequence

from ..data.example import Example
from ..model.config.errors import InputError

# Near DROP's own mix, but with more multi-span questions, which are rare there and hard to learn.
_PAPER_WEIGHTS = {
    "passage_span": 15,
    "question_span": 13,
    "multi_span": 15,
    "count": 15,
    "number": 7,
    "difference": 22,
    "sum": 6,
    "complement": 7,
}
_FURTHER_KINDS = (
    "long_sum", "question_number", "year_range", "large_count", "days_between", "months_between", "years_between",
    "mean", "product", "ratio", "percent_of", "percent_change", "date", "no_answer",
)  # fmt: skip
WEIGHTS = _PAPER_WEIGHTS | dict.fromkeys(_FURTHER_KINDS, 3)

REAL_WEIGHTS = _PAPER_WEIGHTS | {"days_between": 1, "months_between": 1}

REAL_KINDS = tuple(REAL_WEIGHTS)
PAPER_KINDS = tuple(_PAPER_WEIGHTS)
KINDS = tuple(WEIGHTS)


def weights_of(kinds: Sequence[str], table: Mapping[str, int]) -> dict[str, int]:
    """The rows of `table` for the kinds that a user asked for."""
    if isinstance(kinds, str) or not kinds or any(kind not in table for kind in kinds):
        raise InputError(f"kinds must be a list of one or more of {', '.join(table)}; got {kinds!r}")
    return {kind: weight for kind, weight in table.items() if kind in kinds}


def kind_of(example: Example) -> str:
    """The kind of a generated question, read from its id. Questions over real passages begin with "real_"."""
    prefix, _, rest = example.id.partition("-")
    if prefix != "generated" or not rest:
        raise InputError(f"{example.id!r} is not the id of a generated question")
    return rest.partition("-")[0]
