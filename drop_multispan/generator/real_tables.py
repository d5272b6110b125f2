"""Questions over real tables, made by rules from their own labels and figures."""

from collections.abc import Iterable, Iterator, Sequence

from ..data.example import Example
from ..model.numbers.scales import declares_scale
from ..model.text.passage import Passage as Source
from .dice import Dice
from .extractors.excerpts import sentences_of
from .extractors.tables import read_grid
from .facts import Passage
from .kinds import TABLE_WEIGHTS, weights_of
from .sampling import deal, to_example

# A longer table is cut to its first rows, and a wider one passed over, so that most fit a short window.
_MOST_CELLS = 60
_MOST_COLUMNS = 8
_MOST_CAPTION_WORDS = 45
# How often a table is offered for one kind of question.
_ROUNDS = 8


def _caption(text: str) -> str:
    """The first short sentence that declares a scale, as in "Sales were as follows (in millions):", or nothing."""
    for line in text.splitlines():
        for sentence in sentences_of(line):
            if declares_scale(sentence) and len(sentence.split()) <= _MOST_CAPTION_WORDS:
                return sentence
    return ""


def _read(source: Source) -> Passage | None:
    if not source.table or not 0 < len(source.table[0]) <= _MOST_COLUMNS:
        return None
    rows = source.table[: _MOST_CELLS // len(source.table[0])]
    caption = _caption(source.context)
    grid = read_grid(rows, caption)
    return Passage(caption, (grid,), rows) if grid else None


def _offers(dice: Dice, passages: list[Passage]) -> Iterator[Passage]:
    for _ in range(_ROUNDS):
        yield from dice.sample(passages, len(passages))


def generate_from_tables(
    examples: Iterable[Example], count: int, seed: int = 0, *, kinds: Sequence[str] | None = None
) -> list[Example]:
    """`count` questions over the tables of `examples`, or fewer if too few are clear. In ids, kinds begin with "real_".

    >>> table = [["", "2019", "2018"], ["Sales", "200", "150"]]
    >>> generate_from_tables([Example("1", "", "", table=table)], 1, kinds=["change"])[0].formula
    '200 - 150'
    """
    weights = TABLE_WEIGHTS if kinds is None else weights_of(kinds, TABLE_WEIGHTS)
    dice = Dice(f"tables-{seed}")
    sources = dict.fromkeys(example.passage for example in examples if example.table)
    passages = [passage for source in sources if (passage := _read(source))]
    offers = {kind: _offers(dice, passages) for kind in weights}
    dealt = deal(dice, count, weights, lambda kind: next(offers[kind], None))
    return [
        to_example(f"generated-real_{kind}-{seed}-{index}", passage, question)
        for index, (kind, passage, question) in enumerate(dealt)
    ]
