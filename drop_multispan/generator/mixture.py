"""Which questions to generate for a model."""

from collections.abc import Sequence

from ..data.example import Example
from ..model.config.configuration_drop import DropConfig
from ..model.heads.head_table import HEADS
from . import KINDS, PAPER_KINDS, generate, generate_from

SHARE_OVER_REAL_PASSAGES = 0.2
# Of the rest: lists, which are the slowest to learn; and the kinds that make up most real questions.
SHARE_OF_LISTS = 0.2
SHARE_OF_USUAL_KINDS = 0.4


def kinds_for(config: DropConfig) -> Sequence[str]:
    """The kinds of question to generate: the paper's for the paper's heads, and all that apply for any others."""
    if set(config.heads) <= set(DropConfig().heads):
        return PAPER_KINDS
    declines = any(HEADS[name].DECLINES for name in config.heads)
    return [kind for kind in KINDS if declines or kind != "no_answer"]


def generate_beside(examples: Sequence[Example], count: int, seed: int, config: DropConfig) -> list[Example]:
    """Questions over the training passages, as far as they yield any, and the rest over invented ones."""
    passages = list(dict.fromkeys(example.context for example in examples))
    wanted = int(count * SHARE_OVER_REAL_PASSAGES)
    real = generate_from(passages, wanted, seed) if wanted and passages else []
    rest = count - len(real)
    lists, usual = int(rest * SHARE_OF_LISTS), int(rest * SHARE_OF_USUAL_KINDS)
    parts = [(lists, ["multi_span"]), (usual, PAPER_KINDS), (rest - lists - usual, kinds_for(config))]
    invented = (generate(size, seed + 1000 * n, kinds=kinds) for n, (size, kinds) in enumerate(parts) if size)
    return real + [example for part in invented for example in part]
