"""The kinds of question, and how often each is asked."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..data.example import Example
from ..model.config.errors import InputError


class ReportKind(NamedTuple):
    """How often a kind is asked, and what a model needs to answer it."""

    weight: int
    operation: str | None = None
    head: str | None = None
    on_real_tables: bool = True  # they state no remarks and no products, and may leave unclear what a line includes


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
REPORT_TABLE = {
    "cell": ReportKind(10),
    "cell_list": ReportKind(5, head="multi_span"),
    "label_list": ReportKind(4, head="multi_span"),
    "ranking": ReportKind(7),
    "threshold_count": ReportKind(5, head="count"),
    "remark": ReportKind(6, on_real_tables=False),
    "change": ReportKind(10, operation="change"),
    "gap": ReportKind(5, head="arithmetic"),
    "signed_percent_change": ReportKind(10, operation="signed_percent_change"),
    "cell_ratio": ReportKind(4, operation="ratio"),
    "cell_percent": ReportKind(5, operation="percent_of"),
    "total": ReportKind(6, operation="total"),
    "cell_mean": ReportKind(6, operation="mean"),
    "line_sum": ReportKind(2, operation="line_sum", on_real_tables=False),
    "line_mean": ReportKind(3, operation="line_mean"),
    "sum_ratio": ReportKind(2, operation="sum_ratio"),
    "sum_percent": ReportKind(2, operation="sum_percent"),
    "rate_of": ReportKind(3, operation="rate_of", on_real_tables=False),
    "times": ReportKind(3, operation="product", on_real_tables=False),
    "change_of_mean": ReportKind(2, operation="change_of_mean"),
    "difference_of_means": ReportKind(2, operation="difference_of_means"),
    "difference_of_ratios": ReportKind(2, operation="difference_of_ratios"),
    "difference_of_percents": ReportKind(2, operation="difference_of_percents"),
    "yes_no": ReportKind(8, head="yes_no"),
}
_REPORT_WEIGHTS = {name: kind.weight for name, kind in REPORT_TABLE.items()}
WEIGHTS = _PAPER_WEIGHTS | dict.fromkeys(_FURTHER_KINDS, 3) | _REPORT_WEIGHTS

REAL_WEIGHTS = _PAPER_WEIGHTS | {"days_between": 1, "months_between": 1}

REAL_KINDS = tuple(REAL_WEIGHTS)
PAPER_KINDS = tuple(_PAPER_WEIGHTS)
REPORT_KINDS = tuple(_REPORT_WEIGHTS)
KINDS = tuple(WEIGHTS)

TABLE_WEIGHTS = {name: kind.weight for name, kind in REPORT_TABLE.items() if kind.on_real_tables}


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
