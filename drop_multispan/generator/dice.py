"""Seeded choices, and the small template language in which every sentence and question is written."""

import random
import re
from collections.abc import Sequence

_ALTERNATIVES = re.compile(r"\[([^\[\]]*)\]")


class Dice(random.Random):
    """A random source that fills templates: `[a|b|]` is one of its alternatives, and `{name}` is a field."""

    def __init__(self, seed: str, held_out: bool = False) -> None:
        # A string seed goes through SHA-512, so PYTHONHASHSEED has no effect.
        super().__init__(seed)
        self.held_out = held_out

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def some(self, items: Sequence[str], fewest: int, most: int) -> list[str]:
        return self.sample(items, self.randint(min(fewest, len(items)), min(most, len(items))))

    def say(self, *templates: str, **fields: object) -> str:
        """One of the templates, filled in."""
        text = self.choice(templates)
        while "[" in text:
            text = _ALTERNATIVES.sub(lambda match: self.choice(match[1].split("|")), text)
        return re.sub(r" (?=[,.?:;](?!\d))", "", " ".join(text.format(**fields).split()))

    def sentence(self, *templates: str, **fields: object) -> str:
        text = self.say(*templates, **fields)
        return text[0].upper() + text[1:]

    def ask(self, *templates: str, unseen: str, **fields: object) -> str:
        """A question: from `unseen` for evaluation, and from the other templates for training."""
        return self.sentence(*([unseen] if self.held_out else templates), **fields)

    def join(self, items: Sequence[str], word: str = "and") -> str:
        """The items as an English list, with or without the serial comma."""
        if len(items) < 3:
            return f" {word} ".join(items)
        return f"{', '.join(items[:-1])}{self.choice([',', ''])} {word} {items[-1]}"
