"""Sheets that give each span of an answer a row of its own."""

from collections.abc import Hashable

from ...files.rows import Row
from ..example import Example
from .gold_answers import Label

Entry = tuple[Row, Example, Label]


def group_repeats(entries: list[Entry], given_ids: list[str]) -> list[list[Entry]]:
    """The entries, grouped where they have the same id (or none), question and passage, but different answers."""
    alike: dict[Hashable, list[Entry]] = {}
    for given_id, entry in zip(given_ids, entries, strict=True):
        _, example, label = entry
        if len(label.answers) == 1 and len(label.answers[0]) == 1:
            alike.setdefault((given_id, example.question, example.passage), []).append(entry)
    return [group for group in alike.values() if len({label.answers[0][0] for _, _, label in group}) > 1]


def merge_repeats(entries: list[Entry], groups: list[list[Entry]], meaning: str) -> list[Entry]:
    """The entries with each group's answers given to its first, as "parts" or as "alternatives"."""
    merged_away = set()
    for group in groups:
        labels = [label for _, _, label in group]
        first, texts = labels[0], [label.answers[0][0] for label in labels]
        if meaning == "parts":
            first.answers, first.type = [texts], "spans"
            first.starts = [start for label in labels for start in label.starts]
        else:
            first.answers = [[text] for text in texts]
        merged_away |= {example.id for _, example, _ in group[1:]}
    return [(row, example, label) for row, example, label in entries if example.id not in merged_away]
