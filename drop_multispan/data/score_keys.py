"""The keys of a summary of scores, such as `f1`, `f1_number` and `f1_head_count`, and the rows that they make."""

from collections.abc import Mapping
from typing import NamedTuple

TYPE_SUFFIX, HEAD_SUFFIX = "_", "_head_"


class ScoreRow(NamedTuple):
    """The scores of one group of questions. `label` is "all", or like "type: span" or "head: count"."""

    label: str
    questions: int
    exact_match: float
    f1: float


def score_rows(summary: Mapping[str, float]) -> list[ScoreRow]:
    """What `summarise` returned, as a row for each group of questions."""
    suffixes = [key.removeprefix("questions") for key in summary if key.startswith("questions")]
    return [
        ScoreRow(_label(end), int(summary[f"questions{end}"]), summary[f"exact_match{end}"], summary[f"f1{end}"])
        for end in suffixes
    ]


def _label(suffix: str) -> str:
    if suffix.startswith(HEAD_SUFFIX):
        return f"head: {suffix.removeprefix(HEAD_SUFFIX)}"
    return f"type: {suffix.removeprefix(TYPE_SUFFIX)}" if suffix else "all"
