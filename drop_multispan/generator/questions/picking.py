"""Chooses cells of a grid, and words for them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from ..dice import Dice
from ..facts import Figure, Grid, Line
from ..grammar import possessive
from ..printing import grouped

_OWN_SCALE = re.compile(r"\d\)?\s?(?:%|[A-Za-z])")


@dataclass(frozen=True)
class Cells:
    """Some figures. `together` names them all ("sales in 2018 and 2019"), and `names` each by itself."""

    figures: tuple[Figure, ...]
    together: str
    names: tuple[str, ...]


@dataclass(frozen=True)
class Movement:
    """A line in two periods. `during` is "from 2018 to 2019", or nothing where the grid has only those two."""

    name: str
    old: Figure
    new: Figure
    earlier: str
    later: str
    during: str


def span_scale(figure: Figure) -> str | None:
    """The scale of an answer that quotes the figure: None if the quotation has its own."""
    return None if _OWN_SCALE.search(figure.shown) else figure.scale


def cell_name(dice: Dice, grid: Grid, line: str, column: str) -> str:
    """Words for the place where the named lines and columns meet."""
    if grid.period:
        template = "[the|] {line} [in|in|in|for] {column}"
    else:
        template = "[the {column} [of|for] {line}|the {column} [of|for] {line}|{owner} {column}]"
    return dice.say(template, line=line, column=column, owner=possessive(line))


def along_a_line(dice: Dice, grid: Grid, size: int) -> Cells | None:
    if size > len(grid.columns) or not (grid.period or grid.columns_add):
        return None
    line = dice.choice(grid.lines)
    indices = dice.sample(range(len(grid.columns)), size)
    if size > 2:
        indices.sort(reverse=dice.chance(0.4))
    columns = [grid.columns[index].name for index in indices]
    return Cells(
        tuple(line.figures[index] for index in indices),
        cell_name(dice, grid, line.name, dice.join(columns)),
        tuple(cell_name(dice, grid, line.name, column) for column in columns),
    )


def line_names(dice: Dice, grid: Grid, lines: Sequence[Line]) -> str:
    """ "sales in Asia and Europe" where the names begin alike, and otherwise the names in full."""
    openings = {line.name.removesuffix(line.label) for line in lines}
    if len(openings) == 1 and all(line.name.endswith(line.label) for line in lines):
        return openings.pop() + dice.join([line.label for line in lines])
    return dice.join([line.name for line in lines])


def down_a_column(dice: Dice, grid: Grid, size: int) -> Cells | None:
    if size > len(grid.parts):
        return None
    lines = dice.sample(grid.parts, size)
    index = dice.randrange(len(grid.columns))
    column = grid.columns[index].name
    names = [cell_name(dice, grid, line.name, column) for line in lines]
    if grid.period and dice.chance(0.7):
        # The period is said once, at the end.
        names[:-1] = [line.name for line in lines[:-1]]
    together = cell_name(dice, grid, line_names(dice, grid, lines), column)
    return Cells(tuple(line.figures[index] for line in lines), together, tuple(names))


def some_cells(dice: Dice, grid: Grid, size: int, along: float = 0.5) -> Cells | None:
    """Cells of one line, with the chance `along`, or else of one column."""
    return along_a_line(dice, grid, size) if dice.chance(along) else down_a_column(dice, grid, size)


def movement(dice: Dice, grid: Grid) -> Movement | None:
    size = len(grid.columns)
    if not grid.period or size < 2:
        return None
    line = dice.choice(grid.lines)
    last = dice.randrange(1, size)
    first = last - 1 if dice.chance(0.75) else dice.randrange(last)
    templates = ["from {a} to {b}", "between {a} and {b}"] * 3
    templates += ["in {b} [from|from|compared to|compared with|versus|relative to|over] {a}"] * 2
    if first == last - 1:
        templates.append("[in|for|during] {b} [|||from the [previous|prior] {period}]")
    if size == 2:
        templates.append("[|between the two {period}s|between {b} and {a}]")
    earlier, later = grid.columns[first].name, grid.columns[last].name
    during = dice.say(*templates, a=earlier, b=later, period=grid.period)
    return Movement(line.name, line.figures[first], line.figures[last], earlier, later, during)


def amount_words(dice: Dice, grid: Grid, value: Decimal, scale: str | None) -> str:
    """An amount in a question, in the unit of the grid's figures: "$3,000 thousand"."""
    if scale == "percent":
        return f"{grouped(value)}%"
    currency = grid.currency if dice.chance(0.7) else ""
    return f"{currency}{grouped(value)} {scale or ''}".strip()


def round_number_near(dice: Dice, value: Decimal) -> Decimal:
    """A positive number of one or two significant digits, a little above or below."""
    near = abs(value) * dice.randint(70, 130) / 100
    step = Decimal(10) ** (near.adjusted() - dice.choice([0, 1]))
    return max(round(near / step), 1) * step
