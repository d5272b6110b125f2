"""Tables from company reports, of every form."""

from ..dice import Dice
from ..facts import Passage
from .schedules import write_schedule, write_share_awards
from .statements import write_statement

_WRITERS = {write_statement: 83, write_schedule: 12, write_share_awards: 5}


def write_finance(dice: Dice) -> Passage:
    return dice.choices(list(_WRITERS), list(_WRITERS.values()))[0](dice)
