"""Which rows, columns and sections of a table a question names."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import regex

from ..english.cues import BETWEEN, CHANGE
from ..english.outline import outline, stem
from ..english.synonyms import synonyms_in
from ..numbers.year_numbers import years_named
from ..tables.grid import Grid, Heading, grids
from ..text.pair import Pair, per_pair

NEARLY_BEST = 0.99
WHOLE = 0.99  # of a heading's weight; sums of floats fall a little short of 1
MOST = 0.5
MAX_YEARS_IN_RANGE = 12


class Naming(NamedTuple):
    """Of a table's rows, or of its columns or sections, by number.

    `best` match the question most. `named` are those and any that it quotes whole, in the order in which it does so.
    `partly` share most of their words with it.
    """

    best: set[int]
    named: list[int]
    partly: set[int]


class GridNaming(NamedTuple):
    """`sections` is by the row of a section's title. `cells` are other cells that the question quotes whole.

    `places` are those of the question's words, other than numbers, that any of them has.
    """

    grid: Grid
    rows: Naming
    columns: Naming
    sections: Naming
    cells: set[int]
    rows_of_cells: set[int]
    places: set[float]


@per_pair
def namings(pair: Pair) -> list[GridNaming]:
    if not pair.passage.cleaned.tables:
        return []
    as_asked, found = _asked(pair), []
    for grid in grids(pair.passage):
        headings = [*grid.rows.values(), *grid.titles.values(), *grid.columns]
        asked = _in_the_tables_words(as_asked, pair.question.string, headings)
        columns = {column: heading for column, heading in enumerate(grid.columns) if column or grid.width == 1}
        sections = _naming(grid.titles, asked)
        in_named_section = {grid.titles[row].cells[0] for row in sections.named}
        favoured = {row for row, section in grid.sections.items() if in_named_section.intersection(section.cells)}
        quoted = {index for index, stems in grid.other_stems.items() if stems <= asked.keys()}
        rows_of_quoted = {pair.passage.cells.all[index].row for index in quoted}
        rows = _naming(grid.rows, asked, favoured)
        known = {word for heading in headings for word in heading.stems}
        known |= {word for cell in quoted for word in grid.other_stems[cell]}
        places = {place for word, place in asked.items() if word in known and not word.isdecimal()}
        found.append(GridNaming(grid, rows, _naming(columns, asked), sections, quoted, rows_of_quoted, places))
    return found


def _asked(pair: Pair) -> dict[str, float]:
    """The question's stems with their positions. "From 2017 to 2019" names 2018 too, and "FY19" names 2019."""
    asked: dict[str, float] = {word: places[0] for word, places in outline(pair.question).places.items()}
    years = years_named(pair.question.string)
    for order, year in enumerate(years):
        asked.setdefault(str(year), len(pair.question) + order)
    spans_years = len(years) == 2 and BETWEEN.search(pair.question.string.lower())
    if (
        spans_years
        and not CHANGE.search(pair.question.string.lower())
        and max(years) - min(years) <= MAX_YEARS_IN_RANGE
    ):
        middle = sum(asked[str(year)] for year in years) / 2
        for year in range(min(years) + 1, max(years)):
            asked.setdefault(str(year), middle)
    return asked


def _in_the_tables_words(asked: dict[str, float], question: str, headings: list[Heading]) -> dict[str, float]:
    """With "sales" in the place of "revenue", if the table has only that."""

    def is_there(name: tuple[str, ...]) -> bool:
        return any(set(name) <= set(_stems_of(heading.text)) for heading in headings)

    for name, others in synonyms_in(_stems_of(question), _stems_of):
        if not is_there(name) and (other := next(filter(is_there, others), None)):
            place = asked.get(name[-1], 0)
            asked = {word: at for word, at in asked.items() if word not in name} | dict.fromkeys(other, place)
    return asked


@lru_cache(maxsize=1 << 12)
def _stems_of(text: str) -> tuple[str, ...]:
    """With the two small words that tell one profit from another."""
    words = regex.findall(r"\w+", text.lower())
    return tuple(filter(None, (word if word in ("before", "after") else stem(word) for word in words)))


def _naming(headings: Mapping[int, Heading], asked: Mapping[str, float], favoured: set[int] | None = None) -> Naming:
    """A word counts for less the more headings have it, and for nothing if all do. `favoured` win a tie."""
    counts = Counter(stem for heading in headings.values() for stem in heading.stems)
    weights = {stem: count**-0.5 for stem, count in counts.items() if count < len(headings) or count == 1}
    shared, shares, scores = {}, {}, {}
    for number, heading in headings.items():
        telling = heading.stems & weights.keys()
        if matched := telling & asked.keys():
            weight = sum(weights[stem] for stem in sorted(matched))
            shared[number], shares[number] = matched, weight / sum(weights[stem] for stem in sorted(telling))
            scores[number] = weight * (1 + shares[number])
    highest = max(scores.values(), default=0)
    best = {number for number, score in scores.items() if score >= NEARLY_BEST * highest}
    best = best & (favoured or set()) or best

    # "Revenue" is not named by a question on "Cost of revenue", which is a row too.
    taken = {stem for number in best for stem in shared[number]}
    named = best | {number for number, share in shares.items() if share >= WHOLE and shared[number] - taken}
    common = set.intersection(*(set(shared[number]) for number in named)) if named else set()

    def position(number: int) -> float:
        return min((asked[stem] for stem in shared[number] - common), default=0)

    partly = {number for number, share in shares.items() if share >= MOST}
    return Naming(best, sorted(named, key=lambda number: (position(number), number)), partly)
