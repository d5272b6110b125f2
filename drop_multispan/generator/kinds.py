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
# Near the mix of questions on company reports, with enough of each rare calculation to learn it.
_REPORT_WEIGHTS = {
    "cell": 10,
    "cell_list": 5,
    "label_list": 4,
    "ranking": 7,
    "threshold_count": 5,
    "remark": 6,
    "change": 10,
    "gap": 5,
    "signed_percent_change": 10,
    "cell_ratio": 4,
    "cell_percent": 5,
    "total": 6,
    "cell_mean": 6,
    "line_sum": 2,
    "line_mean": 3,
    "sum_ratio": 2,
    "sum_percent": 2,
    "rate_of": 3,
    "times": 3,
    "change_of_mean": 2,
    "difference_of_means": 2,
    "difference_of_ratios": 2,
    "difference_of_percents": 2,
    "yes_no": 8,
}
WEIGHTS = _PAPER_WEIGHTS | dict.fromkeys(_FURTHER_KINDS, 3) | _REPORT_WEIGHTS

REAL_WEIGHTS = _PAPER_WEIGHTS | {"days_between": 1, "months_between": 1}

REAL_KINDS = tuple(REAL_WEIGHTS)
PAPER_KINDS = tuple(_PAPER_WEIGHTS)
REPORT_KINDS = tuple(_REPORT_WEIGHTS)
KINDS = tuple(WEIGHTS)

# A table states no remarks and no products, and a real one may leave unclear what a line includes.
TABLE_WEIGHTS = {
    kind: weight for kind, weight in _REPORT_WEIGHTS.items() if kind not in ("remark", "times", "line_sum", "rate_of")
}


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
