"""Arranging an answer's mentions so that `tag_likelihood` can sum over the correct tag sequences without a list.

A correct sequence marks each answer at least once, and nothing else (section 3.3.2). Answers whose mentions
touch no other are independent, and go in the plain lists. The others form groups, in the `group_` lists.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from ..text.words import Range

MAX_GROUP_ANSWERS = 8  # a group's table has 2 ** answers columns
MAX_GROUP_MENTIONS = 128  # and one row for each mention of the question

LABELS = (
    "starts",
    "ends",
    "lasts",  # the index of the last mention of the same answer
    "group_starts",  # sorted by end within each group
    "group_ends",
    "group_bits",  # the mention's answer, as a bit
    "group_before",  # how many entries come before the first one that clashes with this one
    "group_closes",  # at a group's last mention, the bits of all its answers; otherwise 0
    "group_width",  # as long as the largest group has answers, so that the batch's shape tells the table's
    "search",  # [1] where the loss should use a beam
)


class Mention(NamedTuple):
    """Words `first` to `last`. `stop` is the first word at which another mention may begin."""

    stop: int
    first: int
    last: int
    answer: int


def mentions_of(answers: Sequence[Sequence[Range]], boundary: int, has_begin: bool) -> list[Mention]:
    """Without a B tag, two mentions side by side would read as one, so they clash too."""

    def stop_after(last: int) -> int:
        needs_a_gap = not has_begin and last + 1 != boundary
        return last + 2 if needs_a_gap else last + 1

    return sorted(
        Mention(stop_after(last), first, last, answer) for answer, spans in enumerate(answers) for first, last in spans
    )


def longest(mentions: Sequence[Mention]) -> list[Mention]:
    """Mentions that do not clash, preferring long ones."""
    taken: set[int] = set()
    kept = []
    for mention in sorted(mentions, key=lambda mention: (mention.first - mention.last, mention)):
        if taken.isdisjoint(words := range(mention.first, mention.stop)):
            taken.update(words)
            kept.append(mention)
    return kept


def fullest(mentions: Sequence[Mention]) -> list[Mention]:
    """As `longest`, but where that would leave an answer unmarked, the most mentions that leave none."""
    kept, groups = _split(mentions)
    for group in groups:
        chosen, answers = longest(group), frozenset(mention.answer for mention in group)
        if len({mention.answer for mention in chosen}) < len(answers) <= MAX_GROUP_ANSWERS:
            stops = [mention.stop for mention in group]
            table: list[dict[frozenset[int], list[Mention]]] = [{frozenset(): []}]
            for mention in group:
                row = dict(table[-1])
                for marked, earlier in table[bisect_left(stops, mention.first + 1)].items():
                    key = marked | {mention.answer}
                    row[key] = max(row.get(key, []), [*earlier, mention], key=len)
                table.append(row)
            chosen = table[-1].get(answers, chosen)
        kept += chosen
    return kept


def independent(mentions: Sequence[Mention]) -> dict[str, list[int]]:
    """The labels for mentions that do not clash."""
    ordered = sorted(mentions, key=lambda mention: (mention.answer, mention.first))
    lasts = {mention.answer: index for index, mention in enumerate(ordered)}
    return {name: [] for name in LABELS} | {
        "starts": [mention.first for mention in ordered],
        "ends": [mention.last for mention in ordered],
        "lasts": [lasts[mention.answer] for mention in ordered],
    }


def exact(mentions: Sequence[Mention], caps: set[str]) -> dict[str, list[int]] | None:
    """The labels for all correct sequences; None if clashes leave none."""
    free, groups = _split(mentions)
    small: list[list[Mention]] = []
    for group in groups:
        answers = len({mention.answer for mention in group})
        if answers <= MAX_GROUP_ANSWERS and len(group) + sum(map(len, small)) <= MAX_GROUP_MENTIONS:
            small.append(group)
        else:
            caps.add("overlapping_mentions")
            free += longest(group)
    labels = independent(free)
    for group in small:
        bits = {answer: 1 << n for n, answer in enumerate(sorted({mention.answer for mention in group}))}
        stops, base, everything = [mention.stop for mention in group], len(labels["group_bits"]), sum(bits.values())
        reachable = [{0}]
        for mention in group:
            before = bisect_left(stops, mention.first + 1)
            reachable.append(reachable[-1] | {marked | bits[mention.answer] for marked in reachable[before]})
            labels["group_starts"].append(mention.first)
            labels["group_ends"].append(mention.last)
            labels["group_bits"].append(bits[mention.answer])
            labels["group_before"].append(base + before)
            labels["group_closes"].append(everything if mention is group[-1] else 0)
        if everything not in reachable[-1]:
            return None
        labels["group_width"] = [1] * max(len(bits), len(labels["group_width"]))
    return labels


def _split(mentions: Sequence[Mention]) -> tuple[list[Mention], list[list[Mention]]]:
    """The mentions of independent answers, and those of each group of answers that clashes join."""
    groups: dict[int, frozenset[int]] = {}
    furthest = None
    for mention in sorted(mentions, key=lambda mention: mention.first):
        if furthest is not None and mention.first < furthest.stop:
            joined = frozenset().union(*(groups.get(m.answer, {m.answer}) for m in (mention, furthest)))
            groups.update(dict.fromkeys(joined, joined))
        furthest = max(furthest or mention, mention)
    return (
        [mention for mention in mentions if mention.answer not in groups],
        [[m for m in mentions if m.answer in group] for group in sorted(set(groups.values()), key=min)],
    )
