"""Unanswerable questions made by pairing a question with another passage."""

import re
from collections.abc import Iterable

from ..data.example import Example
from ..model.config.errors import InputError
from .dice import Dice

_ATTEMPTS = 50
_NAME = re.compile(r"(?<=\s)[A-Z][\w-]{2,}")


def _is_wrong(example: Example, context: str) -> bool:
    folded = context.casefold()
    if context == example.context or any(
        re.search(rf"(?<!\w){re.escape(text.casefold())}(?!\w)", folded)
        for answer in example.answers
        for text in answer
    ):
        return False
    if any(name in example.context and name.casefold() not in folded for name in _NAME.findall(example.question)):
        return True
    # "Who kicked the longest field goal?" names nobody, and any other game would answer it.
    topic = set(re.findall(r"\w{4,}", example.question.casefold())) & set(
        re.findall(r"\w{4,}", example.context.casefold())
    )
    return (
        bool(topic)
        and not any(word in folded for word in topic)
        and not ("yard" in folded and "yard" in example.context)
    )


def with_wrong_passages(examples: Iterable[Example], share: float, seed: int = 0) -> list[Example]:
    """New no-answer examples, `share` times as many as `examples`, or fewer if too few passages are unrelated."""
    if not 0 <= share < float("inf"):
        raise InputError(f"share must be zero or more; got {share}")
    examples = list(examples)
    dice = Dice(f"wrong-{seed}")
    contexts = list(dict.fromkeys(example.context for example in examples))
    sources = [example for example in examples if example.answers and example.answers[0]]
    wanted = round(share * len(examples))
    pairs: dict[tuple[str, str], None] = {}
    before = -1
    while before < len(pairs) < wanted:
        before = len(pairs)
        for example in dice.sample(sources, len(sources)):
            offered = (dice.choice(contexts) for _ in range(_ATTEMPTS))
            context = next(
                (text for text in offered if (example.question, text) not in pairs and _is_wrong(example, text)), None
            )
            if context is not None:
                pairs[example.question, context] = None
            if len(pairs) == wanted:
                break
    return [
        Example(f"generated-wrong_passage-{seed}-{index}", question, context, [[]], "no_answer")
        for index, (question, context) in enumerate(pairs)
    ]
