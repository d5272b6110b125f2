"""Short articles in plain prose. A sentence names one thing or several, so only the text tells which the answer is."""

from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import yaml

from ..dice import Dice
from ..facts import Detail, Details, Listing, Passage
from .draft import Draft

_SIZES = (1, 1, 2, 2, 2, 3, 3, 4, 5, 6)
_MOST_RELATIONS = 4
_NAMED_SORTS = ("person", "given name", "town", "company")
_CHANCE_OF_ASIDES = 0.15
_CHANCE_OF_A_LATE_ITEM = 0.2


class _Relation(NamedTuple):
    sort: str
    noun: str
    sentences: list[str]
    predicate: str
    questions: list[str]


@cache
def _content() -> dict[str, Any]:
    content: dict[str, Any] = yaml.safe_load((files(__package__) / "article_subjects.yaml").read_bytes())
    return content


def _items(draft: Draft, sort: str, size: int) -> list[str]:
    if sort == "year":
        return [str(year) for year in sorted(draft.dice.sample(range(1991, 2025), size))]
    if sort in _content()["items"]:
        return draft.dice.sample(_content()["items"][sort].split("; "), size)
    return [draft.names.given() if sort == "given name" else draft.names.of(sort) for _ in range(size)]


def _write_relation(draft: Draft, subject: str, relation: _Relation) -> None:
    dice = draft.dice
    items = _items(draft, relation.sort, dice.choice(_SIZES))
    shown = list(items)
    if relation.sort in _NAMED_SORTS and dice.chance(_CHANCE_OF_ASIDES):
        shown = [
            dice.say("{item} [||(briefly)|(from {year})]", item=item, year=dice.randint(1991, 2024)) for item in items
        ]
    late = shown.pop() if len(items) > 1 and dice.chance(_CHANCE_OF_A_LATE_ITEM) else ""
    listed = dice.join(shown)
    if late:
        listed += dice.say("[, as well as|, and also|, and later] {late}", late=late)
    draft.write(*relation.sentences, it=subject, items=listed)

    # A sentence that opens with an item gives it a capital.
    answers = tuple(item if item in draft.sentences[-1] else item[0].upper() + item[1:] for item in items)
    asking, predicate = dice.say(*relation.questions, it=subject).split("/")
    if len(answers) == 1:
        draft.state(Detail(asking, predicate, answers[0], searched=True))
    else:
        draft.state(Details(asking, predicate, answers, searched=True))
        draft.state(Listing(answers, relation.noun, dice.say(relation.predicate, it=subject)))


def write_article(dice: Dice) -> Passage:
    draft = Draft(dice)
    kind = dice.choice(_content()["subjects"])
    names = draft.names
    subject = dice.say(
        kind["name"], company=names.company(), person=names.person(), country=names.country(), town=names.town()
    )
    draft.write(kind["opening"], it=subject, year=dice.randint(1930, 1970))
    for relation in dice.sample(kind["relations"], dice.randint(2, min(len(kind["relations"]), _MOST_RELATIONS))):
        _write_relation(draft, subject, _Relation(*relation))
    return draft.finish()
