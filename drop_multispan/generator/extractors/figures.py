"""Reads percentages with their labels, and quantities with their nouns."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from ...model.numbers.year_numbers import ANY_YEAR
from ..facts import Row, Shares, Tally
from .patterns import NAME, NOT_A_NAME, PREPOSITIONS, mentions

_PERCENT = r"(?<![\d.,–-])(?P<value>\d\d?(?:\.\d+)?)(?:%| percent)"
_ANY_PERCENT = re.compile(r"%|per ?cent\b")
_WORD = (
    rf"(?!(?:{PREPOSITIONS}|and|or|the|an?|were|was|are|is|had|has|have|who|which|that|while|respectively|each|"
    r"more|less|than|only|\w+ed|\w+ly)\b)[a-z]+(?:-[a-z]+)?"
)
_ENDS = r"(?=[,;]|\.(?!\d)| and (?:\w+ )?\d| \(| ancestry| according| while)"
_AGE = r"under (?:the age of )?\d\d?|\d\d? to \d\d|\d\d (?:years of age |years )?(?:or|and) (?:older|over)"
# A category, and the pattern that every percentage in the sentence must fit.
_SHARES = [
    (category, re.compile(pattern))
    for category, pattern in (
        (
            "age group",
            rf"{_PERCENT}(?: of (?:the population|residents|people))?(?: who)?(?: were| was)?(?: from| aged)? "
            rf"(?P<label>{_AGE})\b",
        ),
        (
            "group",
            rf"{_PERCENT}(?: of the population)?(?: were| was| are| is)?(?: of| from)? (?P<label>{NAME}(?: or "
            rf"{NAME})?|two or more races|{_WORD}(?: {_WORD})?){_ENDS}",
        ),
        (
            "group",
            rf"(?P<label>{NAME}(?: people| language)?|(?:(?<=, )|(?<=: )|(?<=, and )|(?<=\) and )){_WORD}(?: "
            rf"{_WORD})?) (?:\(|with |at ){_PERCENT}(?=\)|{_ENDS})",
        ),
    )
]
_ONE_SHARE = re.compile(
    rf"{_PERCENT} of (?P<noun>(?:the |all )?(?:{_WORD} )?{_WORD}) (?P<verb>were|was|are|is|had|have|lived|live|"
    rf"spoke) (?P<label>(?:[^\W\d][\w-]* ){{0,5}}[^\W\d][\w-]*){_ENDS}"
)
_NEGATED = {
    "had": "did not have",
    "have": "do not have",
    "lived": "did not live",
    "live": "do not live",
    "spoke": "did not speak",
}
_NOT_SHARES = re.compile(
    r"grow|grew|increas|decreas|\brates?\b|\brose\b|\bfell\b|declin|chang|respectively|compared|\bviews?\b|highest|"
    r"lowest|of (?:which|whom)"
)

_UNITS = (
    "years|months|weeks|days|hours|minutes|seconds|times|yards|miles|kilometres|kilometers|metres|meters|inches|"
    "acres|hectares|tons|tonnes|pounds|degrees|dollars|others|was|is|has|as|its|his|this|plus|versus|across|less"
)
_COUNTED = (
    rf"(?!(?:{_UNITS})\b)(?:[a-z]{{3,}}s|men|women|children|people|infantry|cavalry|artillery|militia|"
    r"aircraft|personnel|killed|wounded|missing|dead|injured)"
)
_QUANTITY = re.compile(
    r"(?<=[ (])(?<!\d to )(?<!\d and )(?<!\d or )(?<!every )(?<!per "
    rf")(?!{ANY_YEAR}\b)(?P<value>[1-9]\d{{0,2}}(?:,\d{{3}})+|[1-9]\d*) "
    rf"(?P<label>(?:(?!million|billion|thousand|hundred|square|{_UNITS})(?:[A-Z][a-z]+|{_WORD}) )?{_COUNTED})"
    rf"(?=[,.;)]| (?:and|were|was|in|on|at|with|from|for|residing|living|while)\b)"
)
_NESTED = re.compile(r"including|of (?:which|whom|these|them)|out of|\beach\b|\bper\b|average")


@lru_cache(maxsize=256)
def _shares(sentence: str) -> tuple[str, tuple[Row, ...]] | None:
    count = len(_ANY_PERCENT.findall(sentence))
    if count < 2 or _NOT_SHARES.search(sentence):
        return None
    for category, pattern in _SHARES:
        rows = tuple(
            Row(match["label"].removeprefix("The "), Decimal(match["value"])) for match in pattern.finditer(sentence)
        )
        distinct = len({row.label.lower() for row in rows}) == len(rows) == count
        if (
            distinct
            and sum(row.value for row in rows) <= 101
            and not any(NOT_A_NAME.match(row.label) and row.label[0].isupper() for row in rows)
        ):
            return category, rows
    return None


def read_shares(sentences: Sequence[str]) -> Iterator[Shares]:
    for index, sentence in enumerate(sentences):
        # A label with a second percentage elsewhere would make the question ambiguous.
        others = " ".join(other for at, other in enumerate(sentences) if at != index and _ANY_PERCENT.search(other))
        if found := _shares(sentence):
            category, rows = found
            whole = "the population" if re.search(r"population|racial|census", sentence) else "the total"
            if not any(mentions(others, row.label) for row in rows):
                yield Shares(rows, category, whole if category != "group" or not others else "")
        elif not _NOT_SHARES.search(sentence):
            for match in _ONE_SHARE.finditer(sentence):
                label, verb = match["label"], match["verb"]
                if mentions(f"{others} {sentence}", label) == 1 and not re.search(r"\b(?:not?|and|but|while)\b", label):
                    yield Shares(
                        (Row(label, Decimal(match["value"])),),
                        "group",
                        match["noun"],
                        verb,
                        _NEGATED.get(verb, f"{verb} not"),
                    )


def read_tallies(sentences: Sequence[str]) -> Iterator[Tally]:
    text = " ".join(sentences)
    for sentence in sentences:
        if _NESTED.search(sentence):
            continue
        rows = [Row(match["label"], Decimal(match["value"].replace(",", ""))) for match in _QUANTITY.finditer(sentence)]
        rows = [
            row
            for row in rows
            if len(
                re.findall(
                    rf"(?:\d|\b(?:two|three|four|five|six|seven|eight|nine|ten)) (?:\w+ )?{re.escape(row.label)}\b",
                    text,
                )
            )
            == 1
        ]
        if len(rows) >= 2 and len({row.label for row in rows} & {"people", "residents", "inhabitants", "persons"}) < 2:
            yield Tally(tuple(rows))
