"""Writers of invented passages, each of which returns its text with the facts that it states."""

from ..dice import Dice
from ..facts import Passage
from .business import write_company, write_economy
from .census import write_census
from .game import write_game
from .history import write_history
from .statistics import write_statistics

_WRITERS = {
    write_game: 30,
    write_history: 42,
    write_census: 17,
    write_statistics: 9,
    write_economy: 6,
    write_company: 4,
}


def write_passage(dice: Dice) -> Passage:
    return dice.choices(list(_WRITERS), list(_WRITERS.values()))[0](dice)
