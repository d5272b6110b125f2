"""A passage while it is being written."""

from ..dice import Dice
from ..facts import Passage
from ..names import Names


class Draft:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.names = Names(dice)
        self.sentences: list[str] = []
        self.facts: list[object] = []

    def write(self, *templates: str, **fields: object) -> None:
        self.sentences.append(self.dice.sentence(*templates, **fields))

    def state(self, *facts: object) -> None:
        self.facts.extend(facts)

    def finish(self) -> Passage:
        return Passage(" ".join(self.sentences), tuple(self.facts))
