"""Finds the clauses that have a plain subject and a verb in the past, and who or where they name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ...model.numbers.year_numbers import ANY_YEAR
from ..facts import Detail
from .patterns import MONTH, NAME, NOT_A_NAME, PREPOSITIONS, mentions
from .verbs import BASE_FORMS, DELIBERATE, PERSONAL

DATE = (
    rf"(?:(?:the )?\d\d?(?:st|nd|rd|th)? (?:of )?{MONTH}(?:,? {ANY_YEAR})?|{MONTH} \d\d?(?:st|nd|rd|th)?\b(?:,? "
    rf"{ANY_YEAR})?|(?:early |late )?(?:{MONTH}(?: of)? |the (?:spring|summer|autumn|fall) of )?{ANY_YEAR})"
    r"(?![\w–/-]| BC| (?:and|or|to) \d)"
)
_OPENING = re.compile(
    r"(?:(?:However|Meanwhile|Finally|Then|Later|Eventually|Subsequently|Afterwards|Nevertheless|Thus|then|later),? )?"
    r"(?:(?:After|Following|During|Despite|With|As|Due|Under|Because|Although|Upon|Having) [^,\d]{3,90}, )?"
    rf"(?:(?:[Ii]n|[Oo]n) (?P<date>{DATE}),? )?(?:however, )?"
)
_JOINT = re.compile(
    rf"; |, (?:and|but|while) | (?:and|but) (?=(?:then |later )?(?:was|were|{'|'.join(BASE_FORMS)}) |[io]n {DATE},? "
    r"[a-zA-Z])"
)
_ASIDE = re.compile(r"(?<=[a-z]), (?:the|an?|who|then) [^,\d]{3,70},(?= )| \([^()\d]*\)")
_PARTICIPLE = (
    r"(?:[a-z]+ed|born|built|held|made|sent|sold|taken|won|lost|fought|overthrown|given|chosen|written|"
    r"sunk|struck|shot|rebuilt)"
)
_CLAUSE = re.compile(
    r"(?P<subject>(?:[\w'’.-]+ ){1,7}?)(?:(?:also|then|finally|again|later|officially|formally|eventually) )?"
    rf"(?:(?P<auxiliary>was|were) (?:[a-z]+ly |also |then |later )?(?P<participle>{_PARTICIPLE})|"
    rf"(?P<past>(?!had (?:\w+ly |not |also |already |never )?(?:been|to|become|begun|\w+en|{_PARTICIPLE}|"
    rf"{'|'.join(BASE_FORMS)})\b)(?:{'|'.join(BASE_FORMS)})))\b(?!-)(?P<rest>.*)"
)
_NOT_A_SUBJECT = re.compile(
    r"\b(?:that|which|who|whose|when|after|before|while|had|has|have|was|were|is|are|been|be|would|could|not|never|"
    r"to|it|"
    rf"this|these|there|[a-z]+ed|[a-z]+ing)\b|\b(?:the|an?|and|first|last|only|his|her|their|its|{PREPOSITIONS}|"
    rf"[a-z]+ly)$|\d{{3}}|"
    r"['’]s?$",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r",(?!\d{3})|[;:(]|(?<![A-Z])(?<!St)\.(?!\d)|\s[-–—]|\s\s| (?:and|but|or|which|who|whom|whose|that|when|where|"
    r"while|after|"
    r"as(?= [A-Z]\w+ [A-Z]\w+ [a-z])|before|because|although|until|since|following|despite|so|if)\b"
)
_DANGLING = re.compile(
    rf"(?:^| )(?:{PREPOSITIONS}|the|an?|his|her|their|its|both|only|not|just|shortly|soon|immediately|even|days|"
    r"weeks|months|years|such)$"
)
_MOST_WORDS = 9


@dataclass(frozen=True)
class Clause:
    """`verb` is "took" or "was taken", `rest` all that follows it, and `date` the date that opened the sentence."""

    subject: str
    verb: str
    rest: str
    date: str

    @property
    def complement(self) -> str:
        """What follows the verb, as far as it surely belongs to this clause."""
        return _CLAUSE_END.split(self.rest, maxsplit=1)[0].replace("\xa0", " ").strip()

    def stated(self, complement: str) -> str:
        return f"{self.subject} {self.verb} {complement}".strip()

    def inverted(self, complement: str) -> str:
        if self.verb in BASE_FORMS:
            return f"did {self.subject} {BASE_FORMS[self.verb]} {complement}".strip()
        auxiliary, participle = self.verb.split()
        return f"{auxiliary} {self.subject} {participle} {complement}".strip()


def shorten(complement: str) -> str | None:
    """Drops trailing phrases until few words are left; None if what is left is no whole phrase."""
    while len(complement.split()) > _MOST_WORDS:
        breaks = list(re.finditer(rf" (?!of )(?:{PREPOSITIONS}) ", complement))
        if not breaks:
            return None
        complement = complement[: breaks[-1].start()]
    complement = re.sub(r"(?<=\w) [a-z]{3,}ed$", "", complement)
    broken = re.search(r"[&#\[]|\bbetween\b|\d (?:million|billion)$", complement) or complement.count('"') % 2
    return None if broken or _DANGLING.search(complement) else complement


def _clause(text: str) -> Clause | None:
    opening = _OPENING.match(text)
    if not opening or not (match := _CLAUSE.match(_ASIDE.sub("", text[opening.end() :], count=1))):
        return None
    subject = re.sub(
        r"^(?:The|An?|He|She|It|They|His|Her|Its|Their)\b", lambda word: word[0].lower(), match["subject"].strip()
    )
    pronoun = subject in ("he", "she", "it", "they")
    opens_well = re.match(r"(?:the|an?|his|her|its|their) ", subject) or (
        subject[0].isupper() and not NOT_A_NAME.match(subject)
    )
    # "A force led by ..." has a participle, not a verb.
    if not (pronoun or (opens_well and not _NOT_A_SUBJECT.search(subject))) or (
        match["past"] and match["rest"].startswith(" by ") and not match["rest"][4:5].isdigit()
    ):
        return None
    return Clause(
        subject, match["past"] or f"{match['auxiliary']} {match['participle']}", match["rest"], opening["date"] or ""
    )


@lru_cache(maxsize=256)
def read_clauses(sentence: str) -> tuple[Clause, ...]:
    """The main clause and those joined to it. One that opens with its verb shares the subject before it."""
    clauses: list[Clause] = []
    subject, start = "", 0
    for end, resume in (*(joint.span() for joint in _JOINT.finditer(sentence)), (len(sentence), 0)):
        text = sentence[start:end]
        clause = _clause(text) or (_clause(f"{subject} {text}") if subject and text[:1].islower() else None)
        if clause and subject and clause.subject.startswith(subject + " "):
            clause = None
        if clause:
            # The last item of a list looks like a joined clause, so a clause keeps the rest of its sentence in view.
            clauses.append(replace(clause, rest=clause.rest + sentence[end:]))
        simple = clause and not re.search(r"\b(?:that|which|who|when|where|after|before|because|as)\b", clause.rest)
        subject, start = clause.subject if clause and simple else "", resume
    return tuple(clauses)


def _details(clause: Clause, complement: str) -> Iterator[Detail]:
    named = re.fullmatch(rf"(?:the )?({NAME})", clause.subject)
    if named and clause.verb in DELIBERATE and len(complement.split()) >= 2:
        yield Detail("who", f"{clause.verb} {complement}", named[1])
    if (
        named
        and clause.verb.split()[-1] in DELIBERATE
        and DELIBERATE[clause.verb.split()[-1]] in PERSONAL.split()
        and " " in clause.verb
        and complement
    ):
        yield Detail("who", f"{clause.verb} {complement}", named[1])
    # A comma or "and" after the name may mean that it is one of several.
    ending = re.fullmatch(rf"(?P<before>.*?)(?:^| )(?P<link>in |at |by |)(?:the )?(?P<name>{NAME})", complement)
    if (
        not ending
        or NOT_A_NAME.match(ending["name"])
        or re.search(rf"{re.escape(ending['name'])}(?:,| and| or|'|\.\w)", clause.rest)
    ):
        return
    before, link, name = ending["before"], ending["link"], ending["name"]
    if link in ("in ", "at ") and f"{link}{name}" in complement and not re.search(r"War|Week|Game|\d", name):
        yield Detail("where", clause.inverted(before), name)
    elif link == "by " and " " in clause.verb and clause.verb.split()[1] in DELIBERATE:
        yield Detail("who", clause.inverted(f"{before} by".strip()), name)
    elif not link and not before and clause.verb in DELIBERATE:
        yield Detail("who" if DELIBERATE[clause.verb] in PERSONAL.split() else "what", clause.inverted(""), name)


def read_details(sentences: Sequence[str]) -> Iterator[Detail]:
    text = " ".join(sentences)
    for clause in (clause for sentence in sentences for clause in read_clauses(sentence)):
        if mentions(text, clause.verb.split()[-1]) == 1:
            complement = shorten(re.sub(rf"(?:^| )(?:in|on) {DATE}", "", clause.complement).strip())
            if complement is not None:
                yield from (
                    detail for detail in _details(clause, complement) if not mentions(detail.predicate, detail.answer)
                )
