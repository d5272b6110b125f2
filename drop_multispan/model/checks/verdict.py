"""What a check can say of a candidate, and the cells that it looks at."""

from collections.abc import Iterable
from typing import Final, Literal, NamedTuple

from ..hints.naming import GridNaming, namings
from ..tables.cells import Cell
from ..text.pair import Evidence, Pair

NOT_FOUND: Final = "not_found"
TOO_LARGE: Final = "too_large"
_LONGEST_QUOTATION = 60  # characters of a heading in a note


class Objection(NamedTuple):
    """Why a candidate cannot be right: the answer's `reason`, and a sentence for its `notes`."""

    reason: Literal["not_found", "too_large"]
    note: str


class Use(NamedTuple):
    """The cells of one table that an answer uses, and what the question names in that table."""

    naming: GridNaming
    cells: list[Cell]

    @property
    def body(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.row in self.naming.grid.rows]


def uses_of_tables(pair: Pair, evidence: Iterable[Evidence]) -> list[Use]:
    if not pair.passage.cleaned.tables:
        return []
    places = [item.at for item in evidence if item.source != "question" and item.role is None]
    cells = [cell for place in places if (cell := pair.passage.cells.first_in(*place))]
    uses = [Use(naming, [cell for cell in cells if cell.table == naming.grid.number]) for naming in namings(pair)]
    return [use for use in uses if use.cells]


def quoted(text: str) -> str:
    words = " ".join(text.split())
    return f"“{words}”" if len(words) <= _LONGEST_QUOTATION else f"“{words[:_LONGEST_QUOTATION]}…”"
