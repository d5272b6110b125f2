"""Unanswerable questions made by pairing a question with another passage."""

import re
from collections.abc import Iterable

from ..data.example import Example
from ..model.config.errors import InputError
from ..model.text.passage import Passage
from .dice import Dice

_ATTEMPTS = 50
_NAME = re.compile(r"(?<=\s)[A-Z][\w-]{2,}")


def _words(passage: Passage) -> str:
    """The text and all the cells."""
    return "\n".join([passage.context, *(cell for row in passage.table for cell in row)])


def _is_wrong(example: Example, own: str, context: str) -> bool:
    """Whether `context` cannot answer the example, whose own passage has the words `own`."""
    folded = context.casefold()
    if context == own or any(
        re.search(rf"(?<!\w){re.escape(text.casefold())}(?!\w)", folded)
        for answer in example.answers
        for text in answer
    ):
        return False
    if any(name in own and name.casefold() not in folded for name in _NAME.findall(example.question)):
        return True
    # "Who kicked the longest field goal?" names nobody, and any other game would answer it.
    topic = set(re.findall(r"\w{4,}", example.question.casefold())) & set(re.findall(r"\w{4,}", own.casefold()))
    return bool(topic) and not any(word in folded for word in topic) and not ("yard" in folded and "yard" in own)


def with_wrong_passages(examples: Iterable[Example], share: float, seed: int = 0) -> list[Example]:
    """New no-answer examples, `share` times as many as `examples`, or fewer if too few passages are unrelated."""
    if not 0 <= share < float("inf"):
        raise InputError(f"share must be zero or more; got {share}")
    examples = list(examples)
    dice = Dice(f"wrong-{seed}")
    words = {example.passage: _words(example.passage) for example in examples}
    passages = list(words)
    sources = [example for example in examples if example.answers and example.answers[0]]
    wanted = round(share * len(examples))
    pairs: dict[tuple[str, Passage], None] = {}
    before = -1
    while before < len(pairs) < wanted:
        before = len(pairs)
        for example in dice.sample(sources, len(sources)):
            own = words[example.passage]
            for _ in range(_ATTEMPTS):
                passage = dice.choice(passages)
                if (example.question, passage) not in pairs and _is_wrong(example, own, words[passage]):
                    pairs[example.question, passage] = None
                    break
            if len(pairs) == wanted:
                break
    return [
        Example(
            f"generated-wrong_passage-{seed}-{index}",
            question,
            passage.context,
            [[]],
            "no_answer",
            table=[list(row) for row in passage.table],
        )
        for index, (question, passage) in enumerate(pairs)
    ]
