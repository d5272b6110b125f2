"""Questions about someone or something that the passage never mentions."""

import re
from dataclasses import replace

from ..dice import Dice
from ..facts import Detail, Game, Listing, Passage, Row, Table, Timeline, Trend
from ..names import Names
from .registry import Question, ask, asks

_NAME = re.compile(r"\b[A-Z][a-z]{3,}\b")
_KINDS = ("passage_span", "passage_span", "number", "difference", "multi_span", "complement")


def _with_a_stranger(dice: Dice, fact: object, stranger: str) -> object:
    """The fact as it would be if it were about `stranger`."""
    if isinstance(fact, Game):
        return Game(tuple(replace(play, scorer=stranger, passer=play.passer and stranger) for play in fact.plays))
    if isinstance(fact, Table) and not isinstance(fact, Trend):
        return replace(fact, rows=(Row(stranger, fact.rows[0].value), *fact.rows[1:2]))
    if isinstance(fact, Detail | Listing):
        return replace(fact, predicate=_NAME.sub(stranger, fact.predicate, count=1))
    if isinstance(fact, Timeline):
        a, *others = fact.events
        clause, inverted, name = (_NAME.sub(stranger, text, count=1) for text in (a.clause, a.inverted, a.name))
        return Timeline((replace(a, clause=clause, inverted=inverted, name=name), *others[:1]))
    return None


@asks("no_answer", Passage)
def about_a_stranger(dice: Dice, passage: Passage) -> Question | None:
    # Ordinary askers word the question, so that its wording cannot give away that it has no answer.
    names = Names(dice)
    stranger = dice.choice([names.surname, names.town, names.nationality])()
    facts = tuple(_with_a_stranger(dice, fact, stranger) for fact in passage.facts)
    question = ask(dice, dice.choice(_KINDS), Passage("", facts))
    if question is None or stranger not in question.text or stranger in passage.text:
        return None
    return Question(question.text, (), "no_answer")
