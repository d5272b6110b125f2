"""Questions about someone or something that the passage never mentions."""

import re
from dataclasses import replace

from ..dice import Dice
from ..facts import Detail, Game, Grid, Heading, Listing, Passage, Row, Table, Timeline, Trend
from ..line_items import ALL_ITEMS
from ..names import Names
from .registry import Question, ask, asks

_NAME = re.compile(r"\b[A-Z][a-z]{3,}\b")
_KINDS = ("passage_span", "passage_span", "number", "difference", "multi_span", "complement")
_GRID_KINDS = ("cell", "cell", "cell", "change", "signed_percent_change", "cell_mean", "cell_percent", "gap")
_YEAR = re.compile(r"\d{4}")


def _with_a_stranger(dice: Dice, fact: object, stranger: str) -> object:
    """The fact as it would be if it were about `stranger`."""
    if isinstance(fact, Game):
        return Game(tuple(replace(play, scorer=stranger, passer=play.passer and stranger) for play in fact.plays))
    if isinstance(fact, Table) and not isinstance(fact, Trend):
        return replace(fact, rows=(Row(stranger, fact.rows[0].value), *fact.rows[1:2]))
    if isinstance(fact, Detail | Listing):
        return replace(fact, predicate=_NAME.sub(stranger, fact.predicate, count=1))
    if isinstance(fact, Timeline):
        a, *others = fact.events
        clause, inverted, name = (_NAME.sub(stranger, text, count=1) for text in (a.clause, a.inverted, a.name))
        return Timeline((replace(a, clause=clause, inverted=inverted, name=name), *others[:1]))
    return None


def _with_another_year(dice: Dice, grid: Grid, years: list[str]) -> tuple[Grid, str]:
    """The grid with its first or last year moved outwards, and that year."""
    index, direction = dice.choice([(0, -1), (-1, 1)])
    year = str(int(years[index]) + direction * dice.randint(1, 4))
    columns = list(grid.columns)
    columns[index] = Heading(year, _YEAR.sub(year, columns[index].name))
    return replace(grid, columns=tuple(columns)), year


def _with_another_line(dice: Dice, grid: Grid) -> tuple[Grid, str]:
    """The grid with one line renamed, and the new label."""
    line, *others = dice.sample(grid.lines, len(grid.lines))
    is_item = grid.period and line.name.lower() == line.label.lower()
    label = dice.choice(ALL_ITEMS).lower() if is_item else Names(dice).of(grid.category)
    name = label if is_item else line.name.replace(line.label, label)
    return replace(grid, lines=(replace(line, label=label, name=name), *others[:1])), label


def _beyond_the_grid(dice: Dice, grid: Grid, passage: Passage) -> Question | None:
    """A question on a year or a line that the passage lacks."""
    words = " ".join([passage.text, *(cell for row in passage.table for cell in row)]).lower()
    years = _YEAR.findall(" ".join(column.name for column in grid.columns))
    # An opening balance is also that of the year before.
    if grid.period == "year" and years and "balance" not in words and dice.chance(0.5):
        grid, stranger = _with_another_year(dice, grid, years)
    else:
        grid, stranger = _with_another_line(dice, grid)
    question = ask(dice, dice.choice(_GRID_KINDS), Passage("", (grid,)))
    is_mentioned = any(word in words for word in re.findall(r"\w{4,}", stranger.lower()))
    if question is None or stranger not in question.text or is_mentioned:
        return None
    return Question(question.text, (), "no_answer")


@asks("no_answer", Passage)
def about_a_stranger(dice: Dice, passage: Passage) -> Question | None:
    # Ordinary askers word the question, so that its wording cannot give away that it has no answer.
    if grids := [fact for fact in passage.facts if isinstance(fact, Grid)]:
        return _beyond_the_grid(dice, dice.choice(grids), passage)
    names = Names(dice)
    stranger = dice.choice([names.surname, names.town, names.nationality])()
    facts = tuple(_with_a_stranger(dice, fact, stranger) for fact in passage.facts)
    question = ask(dice, dice.choice(_KINDS), Passage("", facts))
    if question is None or stranger not in question.text or stranger in passage.text:
        return None
    return Question(question.text, (), "no_answer")
