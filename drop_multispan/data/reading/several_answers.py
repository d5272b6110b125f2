"""Decide, for a whole file, whether a question's several answers are alternatives or the parts of one answer."""

import logging
from itertools import pairwise

from ...files.options import ReadOptions
from ...files.rows import Records, Row
from .gold_answers import Label

logger = logging.getLogger(__name__)

_ENOUGH_QUESTIONS = 20


def settle(table: Records, column: str, labels: list[tuple[Row, Label]], options: ReadOptions, split: str) -> None:
    """Split into alternatives, in place, the labels whose entries are alternatives."""
    for shape in ("list", "squad", "hub_drop"):
        shaped = [(row, label) for row, label in labels if label.shape == shape and label.answers]
        several = [(row, label) for row, label in shaped if len(label.answers[0]) > 1]
        if shape == "hub_drop":
            if shaped:
                _settle_hub_drop(table, [label for _, label in several], len(shaped), split)
        elif several:
            meaning = options.several_answers
            if meaning == "auto":
                meaning = _infer(table, column, several, shape)
            if meaning == "alternatives":
                for _, label in several:
                    label.answers, label.starts = [[text] for text in label.answers[0]], label.starts[:1]


def _infer(table: Records, column: str, several: list[tuple[Row, Label]], shape: str) -> str:
    """People who answer the same question mostly mark the same words; the parts of one answer lie apart."""
    share = sum(_overlaps(label) for _, label in several) / len(several)
    if shape == "list":
        meaning = "alternatives" if share >= 0.5 and len(several) >= 5 else "parts"
        if meaning == "parts" and not column.strip().lower().endswith("s"):
            return meaning
    elif share >= 0.5:
        meaning = "alternatives"
    elif "context_id" in several[0][0].cells or (share <= 0.05 and len(several) >= _ENOUGH_QUESTIONS):
        meaning = "parts"  # context_id is Quoref's own field
    else:
        row, label = next((row, label) for row, label in several if not _overlaps(label))
        raise table.error(
            row,
            column,
            f"the answers {label.answers[0]!r:.100} may be alternatives, as in SQuAD, or the parts of one answer, as "
            "in Quoref. Give --several_answers alternatives or --several_answers parts.",
        )
    logger.warning(
        "%s: %d questions have several answers, which are read as %s. --several_answers changes that.",
        table.name,
        len(several),
        "the parts of one answer" if meaning == "parts" else meaning,
    )
    return meaning


def _overlaps(label: Label) -> bool:
    texts = label.answers[0]
    if len({text.casefold() for text in texts}) < len(texts):
        return True
    if len(label.starts) != len(texts) or min(label.starts) < 0:
        return False
    spans = sorted(zip(label.starts, texts, strict=True))
    return any(start + len(text) > following for (start, text), (following, _) in pairwise(spans))


def _settle_hub_drop(table: Records, several: list[Label], total: int, split: str) -> None:
    """ucinlp/drop lists one answer's spans in its train split, and all validators' spans together in validation."""
    run_together = sum(bool(label.type) or _overlaps(label) for label in several) > total / 10
    if not run_together and not split.startswith("validation"):
        return
    logger.warning(
        "%s runs each question's validated answers together and omits the primary one, so it gives no official "
        "score. Use EleutherAI/drop, or DROP's own JSON files.",
        table.name,
    )
    for label in several:
        texts = label.answers[0]
        distinct = list(dict.fromkeys(texts))
        repeats = len(texts) // len(distinct)
        # Validators who agree on a list leave it repeated whole.
        is_list = not label.type and repeats > 1 and texts == distinct * repeats
        label.answers = [distinct] if is_list else [[text] for text in distinct]
