"""How many answers the heads can derive, how many they would derive by accident, and why the rest fail."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from datasets import Dataset

from ...model.numbers.numerals import parse_number
from ...model.processing_drop import DropProcessor
from ..example import Example
from .deriving import caps_hit, column

ACCIDENT_SAMPLE = 5000
CHUNK = 256


def coverage(examples: Sequence[Example], rows: Dataset, processor: DropProcessor) -> dict[str, Any]:
    """Percentages of the questions, for `rows = derive(examples, processor)`."""
    found = column(rows, "learnable")
    labels = rows.select_columns(["labels"]).with_format("arrow")[:].flatten()["labels.derivable"].to_pylist()
    by_type = defaultdict(list)
    for example, derived in zip(examples, found, strict=True):
        by_type[example.type or "unlabelled"].append(derived)
    heads = processor.config.heads
    return {
        "questions": len(examples),
        "coverage": _percent(found),
        "coverage_by_head": {head: _percent([row[n] for row in labels]) for n, head in enumerate(heads)},
        "coverage_by_type": {name: _percent(group) for name, group in sorted(by_type.items())},
        **_accidents(examples, processor),
        "caps": caps_hit(rows),
    }


def reasons(examples: Sequence[Example], rows: Dataset, processor: DropProcessor) -> list[dict[str, Any]]:
    """Each question that no head can learn, with the reason."""
    learnable, caps = column(rows, "learnable"), column(rows, "caps")
    return [
        {
            "id": example.id,
            "question": example.question,
            "answer": example.answers[0] if example.answers else None,
            "reason": _reason(example, processor) + (f" (it reached the cap on {', '.join(hit)})" if hit else ""),
        }
        for example, derived, hit in zip(examples, learnable, caps, strict=True)
        if not derived
    ]


def _reason(example: Example, processor: DropProcessor) -> str:
    if not example.answers:
        return "it has no gold answer"
    (pair,) = processor.pairs([example.question], [example.passage])
    gold = processor.gold(pair, example.label or [])
    missing = [string for string, mentions in zip(gold.strings, gold.mentions, strict=True) if not mentions]
    cut = " that is kept after truncation" if len(pair.passage.string) < example.passage.characters * 0.95 else ""
    if not gold.strings:
        return "it has no answer, and no head can decline"
    if gold.formula is not None and not processor.derivations(pair, gold):
        return f"no head gives the answer, with its sign and scale, by the formula {example.formula.strip()}"
    if missing and gold.number is not None:
        return f"{missing[0]} is not in the text{cut}, and no count or calculation of these heads gives it"
    if missing:
        return f"{', '.join(map(repr, missing))} is not in the text{cut}, as whole words"
    if processor.derivations(pair, gold):
        return "its evidence does not fit in the windows kept for training"
    return "its spans overlap each other" if len(gold.strings) > 1 else "no head reads the text where it occurs"


def _accidents(examples: Sequence[Example], processor: DropProcessor) -> dict[str, Any]:
    """Give each question with a numeric answer the number of a question on another passage, and search again."""
    numeric = [
        example
        for example in examples
        if example.answers and len(example.answers[0]) == 1 and parse_number(example.answers[0][0]) is not None
    ]
    chance = random.Random(0)
    sample = sorted(chance.sample(range(len(numeric)), min(len(numeric), ACCIDENT_SAMPLE)))
    trials = [(numeric[index], chance.choice(numeric)) for index in sample]
    trials = [(own, other) for own, other in trials if own.passage != other.passage and own.answers != other.answers]
    found = []
    for at in range(0, len(trials), CHUNK):
        chunk = trials[at : at + CHUNK]
        pairs = processor.pairs([own.question for own, _ in chunk], [own.passage for own, _ in chunk])
        for pair, (_, other) in zip(pairs, chunk, strict=True):
            found.append(set(processor.derivations(pair, processor.gold(pair, other.answers[0]))))
    return {
        "accidental": _percent([bool(heads) for heads in found]),
        "accidental_by_head": {head: _percent([head in heads for heads in found]) for head in processor.config.heads},
    }


def _percent(flags: Sequence[int]) -> float:
    return round(100 * sum(flags) / len(flags), 2) if flags else 0.0
