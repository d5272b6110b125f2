"""Reads coordinated lists, and what the sentence says of them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ..facts import Details, Listing
from .clauses import read_clauses, shorten
from .patterns import NAME, NOT_A_NAME, PREPOSITIONS, mentions
from .verbs import BASE_FORMS, DELIBERATE, PERSONAL

_WORD = (
    rf"(?!(?:{PREPOSITIONS}|and|or|the|an?|were|was|are|is|had|has|have|other|others|some|many|several|all|its|"
    r"their|his|which|that|also|more|so|[a-z]+ed)\b)[a-z]+"
)
_ASIDE = r"(?: +\([^()]*\))?"
_NAMED = rf"(?:the )?{NAME}{_ASIDE}"
_COMMON = rf"{_WORD}(?: {_WORD})?{_ASIDE}"
_NAME_LIST = re.compile(
    rf"(?<![\w'’-])(?<![,)] )(?P<items>{_NAMED}(?:, {_NAMED})*,? and {_NAMED})"
    rf"(?=[.;]|, (?!and|the|[A-Z])| (?:{PREPOSITIONS}|were|are|have|all|{'|'.join(BASE_FORMS)})\b(?<! of))"
)
_COMMON_LIST = re.compile(
    r"(?:(?<=such as )|(?<=include )|(?<=included )|(?<=including )|(?<= are )|(?<= were )|(?<=: "
    rf"))(?P<items>{_COMMON}(?:, {_COMMON})+,? and {_COMMON})(?=[.;]|, (?:but|which)\b)"
)
_VERB = re.compile(rf" (?:were|are|have|{'|'.join(BASE_FORMS)})\b")
_PLACES = re.compile(
    r"\b(?P<noun>cities|towns|villages|provinces|states|countries|counties|islands|districts|regions|kingdoms|ports|"
    r"languages|sons|daughters|children|brothers|generals|players|albums|teams)(?: of|:|,)? $"
)
_PLURAL = r"(?!(?:was|is|has|as|its|his|this|others)\b)(?:[a-z]{2,}[a-rt-z]s|people)"
_EXAMPLES = re.compile(rf"\b(?P<noun>{_PLURAL}),? (?:such as|including|like|namely) $")
_EQUATED = re.compile(
    rf"(?:The |Its |Their |Other )?(?P<noun>(?:[\w'-]+ ){{0,4}}?{_PLURAL}(?: (?:of|in|for) [\w' -]{{1,40}}?)?) "
    r"(?:are|were|include|included):? $"
)
_APPOSED = re.compile(rf"(?P<before>.*?) ?(?:the |two |three |four |five )(?P<noun>{_PLURAL})(?: of|:)")


def _asked(sentence: str, match: re.Match[str], items: tuple[str, ...]) -> Listing | Details | None:
    before, clause = sentence[: match.start()], next(iter(read_clauses(sentence)), None)
    if found := _EXAMPLES.search(before):
        # In "exports to cities such as", the examples could be of either noun.
        if not re.search(rf"{_PLURAL} (?:{PREPOSITIONS}|and) (?:[\w-]+ ){{0,3}}$", before[: found.start()]):
            return Listing(items, found["noun"], "are given as examples")
    elif (found := _EQUATED.fullmatch(before)) and not NOT_A_NAME.match(found["noun"]):
        noun = re.sub(r"\b(?:two|three|four|five|six|seven|eight|nine|ten) ", "", found["noun"])
        return Listing(items, noun[0].lower() + noun[1:] if "'" not in noun else noun, "are listed")
    elif (found := _PLACES.search(before)) and not (clause and _APPOSED.search(before)):
        return Listing(items, found["noun"], "are named")
    elif clause and clause.subject.removeprefix("the ") == re.sub("^[Tt]he ", "", match["items"]):
        if clause.verb in DELIBERATE and (complement := shorten(clause.complement)):
            return Details("who", f"{clause.verb} {complement}", items)
    elif clause and len(sentence) - len(clause.rest) <= match.start():
        lead = sentence[len(sentence) - len(clause.rest) : match.start()].strip()
        if not clause.complement.startswith(lead) or len(lead.split()) > 8:
            return None
        if found := _APPOSED.fullmatch(lead):
            return Listing(items, found["noun"], clause.inverted(found["before"]))
        if found := re.fullmatch(r"(.*?) ?\b(?:in|at)", lead):
            return Details("where", clause.inverted(found[1]), items)
        if not lead and clause.verb in BASE_FORMS:
            return Details("who" if BASE_FORMS[clause.verb] in PERSONAL.split() else "what", clause.inverted(""), items)
        if re.search(r"\b(?:by|with|against|between)$", lead):
            return Details("who", clause.inverted(lead), items)
    return None


@lru_cache(maxsize=256)
def _lists(sentence: str) -> tuple[Listing | Details, ...]:
    facts = []
    for match in (*_NAME_LIST.finditer(sentence), *_COMMON_LIST.finditer(sentence)) if " and " in sentence else ():
        items = tuple(
            re.sub("^[Tt]he ", "", item)
            for item in re.split(r",? and |, ", re.sub(r" +\([^()]*\)", "", match["items"]))
        )
        # "Duke of York and Albany" may be one name, and "A and B, and C" goes on.
        doubtful = (
            (len(items) == 2 and " of " in items[0])
            or any(NOT_A_NAME.match(item) for item in items)
            or re.match(r"[^.;]{0,30}\band\b", sentence[match.end() :])
        )
        # Before a verb, only a list that opens the sentence is surely one: "in Orl, Ana and Ben signed".
        straddles = match.start() > 0 and _VERB.match(sentence, match.end())
        if doubtful or straddles or len(set(items)) < len(items):
            continue
        if fact := _asked(sentence, match, items):
            facts.append(fact)
        elif len(items) > 2 and "," not in sentence[max(match.start() - 30, 0) : match.start()].replace(
            ", including", ""
        ):
            facts.append(Listing(items, "", ""))
    return tuple(facts)


def read_lists(sentences: Sequence[str]) -> Iterator[Listing | Details]:
    text = " ".join(sentences)
    for sentence in sentences:
        for fact in _lists(sentence):
            # What the question names must occur once, or other answers would be right too.
            anchors = () if isinstance(fact, Details) else (fact.noun,) if fact.noun else fact.items
            if all(mentions(text, anchor) == 1 for anchor in anchors):
                yield fact
