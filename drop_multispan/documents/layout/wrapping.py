"""Joining wrapped lines, and the words that were broken at their ends."""

from collections.abc import Iterable

import regex

from ..blocks import one_line

BULLETS = r"•◦▪■●○‣∙·*\uf0a7\uf0b7"  # the last two are those of Word's symbol fonts
LIST_ITEM = regex.compile(rf"(?:[{BULLETS}–-]|\(?(?:\d{{1,2}}|[a-z])\)|\d{{1,2}}\.|\[\d+\])\s")
LEADER = regex.compile(r"(?: ?\.){4,}")  # the dots that lead the eye to a page number or an amount
DRAWN_RULE = regex.compile(r"[\s=+_─-]{4,}")

_WORD = regex.compile(r"\p{L}+(?:-\p{L}+)*")
_BROKEN = regex.compile(r"(?r)(\p{L}+)[-‐]$")
_LETTERS = regex.compile(r"\p{L}+")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}。、，]{2}")
# Their hyphen is nearly always part of the spelling.
_HYPHENATED = frozenset(["self", "non", "well", "long", "short", "high", "low", "full", "half", "third", "year"])
_HYPHENATED |= {"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
_SHORTEST_HALF = 3  # letters; "in-" and "to" are words, and yet "into" is one


class Vocabulary:
    """A document's own words, which tell "re-" and "port" from "well-" and "known"."""

    def __init__(self, text: str) -> None:
        # Both halves of each broken word are left out, or else every half would count as a word.
        unbroken = regex.sub(r"\b\p{L}++[-‐]\s+\p{L}*", " ", text)
        self._words = set(_WORD.findall(unbroken.lower()))

    def join(self, lines: Iterable[str]) -> str:
        parts: list[str] = []
        for line in filter(None, (one_line(regex.sub("\u00ad\\s*$", "-", line)) for line in lines)):
            if parts:
                parts[-1] = self._ending(parts[-1], line)
            parts.append(line)
        return "".join(parts)

    def _ending(self, line: str, following: str) -> str:
        """The line as it stands before the following one: with a space, with its hyphen, or with neither."""
        if _UNSPACED.fullmatch(line[-1] + following[0]):
            return line
        if line[-1] not in "-‐–—" or not line[-2:-1].isalnum():
            return f"{line} "
        broken, rest = _BROKEN.search(line), _LETTERS.match(following)
        if not broken or not rest:
            return line
        if rest[0] in ("and", "or"):  # as in "short- and long-term"
            return line[:-1] if f"{broken[1]}{rest[0]}".lower() in self._words else f"{line} "
        return line if self._keeps_hyphen(broken[1], rest[0]) else line[:-1]

    def _keeps_hyphen(self, first: str, second: str) -> bool:
        changes_case = first[-1].isupper() != second[0].isupper()
        first, second = first.lower(), second.lower()
        if first + second in self._words:
            return False
        if changes_case or first in _HYPHENATED or f"{first}-{second}" in self._words:
            return True
        if first.endswith("ly") and second.endswith("ed"):  # as in "wholly-owned"
            return True
        return all(half in self._words and len(half) >= _SHORTEST_HALF for half in (first, second))
