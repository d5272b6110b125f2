"""Writers of invented passages, each of which returns its text with the facts that it states."""

from ..dice import Dice
from ..facts import Passage
from .business import write_company, write_economy
from .census import write_census
from .game import write_game
from .history import write_history
from .statistics import write_statistics

_WRITERS = {
    write_game: 44,
    write_history: 42,
    write_census: 17,
    write_statistics: 9,
    write_economy: 6,
    write_company: 4,
}


# About 220 word pieces.
_MOST_CHARACTERS = 880
# Few passages can carry these kinds, so drawing among all the writers would waste most drafts.
_SUITED = {
    "large_count": (write_statistics,),
    "product": (write_company, write_company, write_history),
    "percent_of": (write_history, write_census, write_company),
    "percent_change": (write_economy, write_company, write_statistics, write_census),
    **dict.fromkeys(("year_range", "days_between", "months_between", "years_between", "date"), (write_history,)),
}


def write_passage(dice: Dice, kind: str) -> Passage:
    """A passage that may suit this kind of question."""
    writer = dice.choice(_SUITED[kind]) if kind in _SUITED else dice.choices(list(_WRITERS), list(_WRITERS.values()))[0]
    passage = writer(dice)
    while len(passage.text) > _MOST_CHARACTERS:
        passage = writer(dice)
    return passage
