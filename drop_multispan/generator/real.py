"""Questions over excerpts of real passages, made by rules from their own numbers, dates and names."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ..data.example import Example
from ..model.config.errors import InputError
from .dice import Dice
from .extractors import read_passage
from .extractors.excerpts import excerpts
from .facts import Game, Passage
from .kinds import REAL_WEIGHTS, weights_of
from .questions import can_ask
from .sampling import deal, to_example

# How often an excerpt is offered for one kind of question; more would mostly reword the same questions.
_ROUNDS = 3
# Game reports suit nearly every kind of question, and would crowd out the rest.
_GAME_SHARE = 0.25


def _offers(dice: Dice, kind: str, sources: list[list[Passage]]) -> Iterator[Passage]:
    """The excerpts that suit a kind, one from every passage before a second from any."""
    suited = [found for source in sources if (found := [excerpt for excerpt in source if can_ask(kind, excerpt)])]
    for _ in range(_ROUNDS):
        dice.shuffle(suited)
        for turn in zip_longest(*(dice.sample(source, len(source)) for source in suited)):
            yield from filter(None, turn)


def _mixed(dice: Dice, games: Iterator[Passage], others: Iterator[Passage]) -> Passage | None:
    first, second = (games, others) if dice.chance(_GAME_SHARE) else (others, games)
    return next(first, None) or next(second, None)


def generate_from(
    passages: Sequence[str], count: int, seed: int = 0, *, kinds: Sequence[str] | None = None
) -> list[Example]:
    """`count` questions over short excerpts of English `passages`, or fewer if the rules find too little to ask.

    `kinds` are among `REAL_KINDS`, all by default; in ids they are prefixed with "real_".
    """
    if isinstance(passages, str):
        raise InputError("passages must be a list of strings, not one string")
    weights = REAL_WEIGHTS if kinds is None else weights_of(kinds, REAL_WEIGHTS)
    dice = Dice(f"real-{seed}")
    sources = [[read_passage(excerpt) for excerpt in excerpts(dice, text)] for text in dict.fromkeys(passages)]
    groups = [
        [
            [excerpt for excerpt in source if any(isinstance(fact, Game) for fact in excerpt.facts) == is_game]
            for source in sources
        ]
        for is_game in (True, False)
    ]
    offers = {kind: [_offers(dice, kind, group) for group in groups] for kind in weights}
    dealt = deal(dice, count, weights, lambda kind: _mixed(dice, *offers[kind]))
    return [
        to_example(f"generated-real_{kind}-{seed}-{index}", passage, question)
        for index, (kind, passage, question) in enumerate(dealt)
    ]
