"""Writers of invented passages, each of which returns its text with the facts that it states."""

from collections.abc import Callable, Mapping

from ..dice import Dice
from ..facts import Passage
from ..kinds import REPORT_KINDS
from .almanac import write_almanac
from .articles import write_article
from .business import write_company, write_economy
from .census import write_census
from .earnings import write_earnings
from .everyday import write_everyday
from .finance import write_finance
from .game import write_game
from .history import write_history
from .schedules import write_share_awards
from .statistics import write_statistics

Writer = Callable[[Dice], Passage]

DOMAINS: dict[str, Writer] = {
    "football": write_game,
    "history": write_history,
    "census": write_census,
    "statistics": write_statistics,
    "economy": write_economy,
    "company": write_company,
    "finance": write_finance,
    "almanac": write_almanac,
    "earnings": write_earnings,
    "everyday": write_everyday,
    "articles": write_article,
}

_PROSE_WRITERS: dict[Writer, int] = {
    write_game: 44,
    write_history: 42,
    write_census: 17,
    write_statistics: 9,
    write_economy: 6,
    write_company: 4,
}
_REPORT_WRITERS: dict[Writer, int] = {write_finance: 60, write_almanac: 18, write_earnings: 14, write_everyday: 8}

# About 220 word pieces.
_MOST_CHARACTERS = 880
# Few passages can carry these kinds, so drawing among all the writers would waste most drafts.
_SUITED: dict[str, tuple[Writer, ...]] = {
    "large_count": (write_statistics,),
    "product": (write_company, write_company, write_history),
    "percent_of": (write_history, write_census, write_company),
    "percent_change": (write_economy, write_company, write_statistics, write_census),
    **dict.fromkeys(("year_range", "days_between", "months_between", "years_between", "date"), (write_history,)),
    "times": (write_everyday, write_everyday, write_everyday, write_earnings, write_earnings, write_share_awards),
    "rate_of": (write_everyday, write_earnings, write_earnings, write_finance),
    "yes_no": (write_history, write_history, write_census, write_statistics, write_finance, write_earnings),
}


def _weighted(dice: Dice, writers: Mapping[Writer, int]) -> Writer:
    return dice.choices(list(writers), list(writers.values()))[0]


def write_passage(dice: Dice, kind: str, with_reports: bool = False) -> Passage:
    """A passage that may suit this kind of question. `with_reports`, half the unanswerable ones are on reports."""
    if kind in _SUITED:
        writer = dice.choice(_SUITED[kind])
    elif kind in REPORT_KINDS or (kind == "no_answer" and with_reports and dice.chance(0.5)):
        writer = _weighted(dice, _REPORT_WRITERS)
    else:
        writer = _weighted(dice, _PROSE_WRITERS)
    passage = writer(dice)
    while len(passage.text) > _MOST_CHARACTERS:
        passage = writer(dice)
    return passage
