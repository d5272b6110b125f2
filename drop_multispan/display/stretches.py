"""Cutting a text at its evidence, to quote it with marks."""

from collections.abc import Iterable, Iterator

from ..model.answers import EvidenceItem


def within(start: int, end: int, evidence: Iterable[EvidenceItem]) -> list[EvidenceItem]:
    """The evidence that overlaps `[start:end]`, in the text's order."""
    overlapping = (item for item in evidence if max(start, item["start"]) < min(end, item["end"]))
    return sorted(overlapping, key=lambda item: item["start"])


def stretches(start: int, end: int, evidence: Iterable[EvidenceItem], margin: int) -> list[tuple[int, int]]:
    """From the first mark to the last of each group in `[start:end]`. Marks whose margins meet are one group."""
    found: list[tuple[int, int]] = []
    for item in within(start, end, evidence):
        first, last = max(item["start"], start), min(item["end"], end)
        if found and first - found[-1][1] <= 2 * margin:
            first, reached = found.pop()
            last = max(last, reached)
        found.append((first, last))
    return found


def pieces(text: str, start: int, end: int, evidence: Iterable[EvidenceItem]) -> Iterator[tuple[str, bool]]:
    """`text[start:end]` in parts, each with whether it is marked."""
    for item in within(start, end, evidence):
        first, last = max(item["start"], start), min(item["end"], end)
        if first < last:  # one number can be an operand twice
            yield text[start:first], False
            yield text[first:last], True
            start = last
    yield text[start:end], False
