"""Rules that read facts from real text. A wrong label harms training, so each rule gives up when in doubt."""

from collections.abc import Sequence

from ..facts import Passage
from .clauses import read_details
from .events import read_periods, read_timeline
from .figures import read_shares, read_tallies
from .lists import read_lists
from .plays import read_game

_READERS = (read_game, read_shares, read_tallies, read_timeline, read_periods, read_lists, read_details)


def read_passage(sentences: Sequence[str]) -> Passage:
    return Passage(" ".join(sentences), tuple(fact for reader in _READERS for fact in reader(sentences)))
