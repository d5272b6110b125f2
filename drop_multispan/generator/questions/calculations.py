"""Questions that take one step from the cells of a grid: changes, differences, ratios, sums and means."""

from ..dice import Dice
from ..facts import Figure, Grid
from ..grammar import plural
from ..printing import NUMBER_WORDS
from .formulas import DIFFERENCE, RATIO, Shape, comparable_values, mean_of, sum_of, worked_out
from .picking import Cells, cell_name, movement, some_cells
from .registry import Question, asks

_PERCENT_CHANGE = Shape("({0} - {1}) / {1} * 100", lambda new, old: (new - old) / old * 100, "percent")
_PERCENT = Shape("{} / {} * 100", lambda part, whole: part / whole * 100, "percent")
_CHANGE_WORDS = "[change|change|change|change|increase / (decrease)|increase/(decrease)|net change|movement]"


@asks("change", Grid)
def change(dice: Dice, grid: Grid) -> Question | None:
    if not (moved := movement(dice, grid)) or not (values := comparable_values([moved.new, moved.old])):
        return None
    templates = [f"What [was|is] the {_CHANGE_WORDS} [in|in|in the|of] {{name}} {{during}}?"] * 5
    templates += [
        "[How much|By how much|By what amount] did [the|] {name} change {during}?",
        f"[Calculate|Compute|Find] the {_CHANGE_WORDS} in {{name}} {{during}}.",
        "From {earlier} to {later}, [what was the change in {name}|how much did {name} change]?",
    ]
    if values[0] > values[1] > 0:
        templates += [
            "What [was|is] the [increase|growth|rise] in {name} {during}?",
            "[By how much|How much] did {name} [increase|grow|rise|go up] {during}?",
        ]
    text = dice.ask(
        *templates,
        unseen="How far, up or down, did {name} move going from {earlier} into {later}?",
        **vars(moved),
    )
    return worked_out(dice, text, DIFFERENCE, [moved.new, moved.old])


@asks("signed_percent_change", Grid)
def signed_percent_change(dice: Dice, grid: Grid) -> Question | None:
    moved = movement(dice, grid)
    if not moved or moved.old.scale == "percent" or not (values := comparable_values([moved.new, moved.old])):
        return None
    percentage = "[percentage|percentage|percentage|percent|%]"
    templates = [f"What [was|is] the {percentage} {_CHANGE_WORDS} [in|in|in the|of] {{name}} {{during}}?"] * 6
    templates += [
        "By what [percentage|percent] did [the|] {name} change {during}?",
        "What [was|is] the [growth rate|rate of change|relative change] [of|in] {name} {during}?",
        "What [was|is] the change in {name} {during}[,|] [in percent|as a percentage|in percentage terms]?",
        f"[Calculate|Compute|Find] the {percentage} change in {{name}} {{during}}.",
    ]
    if values[0] > values[1] > 0:
        templates += [
            f"What [was|is] the {percentage} [increase|growth] in {{name}} {{during}}?",
            "By [what percentage|how many percent] did {name} [increase|grow|rise] {during}?",
        ]
    text = dice.ask(
        *templates,
        unseen="Relative to {earlier}, what percent up or down was {name} in {later}?",
        **vars(moved),
    )
    return worked_out(dice, text, _PERCENT_CHANGE, [moved.new, moved.old])


@asks("gap", Grid, 3)
def gap(dice: Dice, grid: Grid) -> Question | None:
    cells = some_cells(dice, grid, 2, along=0.35)
    if not cells or not (values := comparable_values(cells.figures)) or min(values) < 0:
        return None
    first_is_larger = values[0] > values[1]
    text = dice.ask(
        "What [was|is] the difference between {a} and {b}?",
        "What [was|is] the [difference|absolute difference|gap] [in|between] {both}?",
        "[How much|By how much] {larger} [was|is] {a} [than|than|compared to] {b}?",
        "By how much did {a} {exceed} {b}?",
        unseen="How far apart are {a} and {b}?",
        a=cells.names[0],
        b=cells.names[1],
        both=cells.together,
        larger=dice.say("[more|higher|larger|greater]" if first_is_larger else "[less|lower|smaller]"),
        exceed="exceed" if first_is_larger else dice.say("[fall short of|trail]"),
    )
    return worked_out(dice, text, DIFFERENCE, cells.figures if first_is_larger else cells.figures[::-1])


@asks("gap", Grid)
def fall(dice: Dice, grid: Grid) -> Question | None:
    moved = movement(dice, grid)
    if not moved or not (values := comparable_values([moved.old, moved.new])) or not values[0] > values[1] > 0:
        return None
    text = dice.ask(
        "[By how much|How much] did {name} [decrease|fall|decline|drop|go down] {during}?",
        "What [was|is] the [decrease|decline|drop|reduction] in {name} {during}?",
        unseen="How big a dip did {name} take going from {earlier} into {later}?",
        **vars(moved),
    )
    return worked_out(dice, text, DIFFERENCE, [moved.old, moved.new])


def _part_and_whole(dice: Dice, grid: Grid) -> Cells | None:
    """A part and its total, if the grid has one, or else any two amounts that can be divided."""
    totals = [line for line in grid.lines if line.role == "total"]
    if not totals or not grid.parts or dice.chance(0.3):
        cells = some_cells(dice, grid, 2, along=0.25)
    else:
        part, total = dice.choice(grid.parts), dice.choice(totals)
        index = dice.randrange(len(grid.columns))
        column = grid.columns[index].name
        part_name = part.name if grid.period else cell_name(dice, grid, part.name, column)
        total_name = cell_name(dice, grid, total.name, column) if grid.period else f"the total {column}"
        cells = Cells((part.figures[index], total.figures[index]), "", (part_name, total_name))
    return cells if cells and cells.figures[0].scale != "percent" else None


@asks("cell_ratio", Grid)
def cell_ratio(dice: Dice, grid: Grid) -> Question | None:
    if not (cells := _part_and_whole(dice, grid)):
        return None
    text = dice.ask(
        "What [was|is] the ratio of {a} to {b}?",
        "What [was|is] the ratio [of {a} [to|over|compared to]|between {a} and] {b}?",
        "What [was|is] {a} [divided by|as a ratio of|as a multiple of|as a fraction of] {b}?",
        "What [was|is] the proportion of {a} [to|over] {b}?",
        "[Calculate|Find] the ratio of {a} to {b}.",
        unseen="If {a} is divided by {b}, what ratio results?",
        a=cells.names[0],
        b=cells.names[1],
    )
    return worked_out(dice, text, RATIO, cells.figures)


@asks("cell_percent", Grid)
def cell_percent(dice: Dice, grid: Grid) -> Question | None:
    cells = _part_and_whole(dice, grid)
    if not cells or not (values := comparable_values(cells.figures)) or abs(values[0]) > 2 * values[1]:
        return None
    text = dice.ask(
        "What [was|is] [the value of|||] {a} as a [percentage|percentage|percent|%] of {b}?",
        "What [percentage|percent|portion] of {b} [was|is|came from|is made up of|is attributable to] {a}?",
        "What [was|is] the percentage [of|of|share of] {a} [in|out of|over|to|among] {b}?",
        "[What percentage|How many percent] of {b} [did|does] {a} [account for|represent|make up|constitute]?",
        "[Express|Calculate] {a} as a percentage of {b}.",
        unseen="Taking {b} as the base, how many per cent is {a}?",
        a=cells.names[0],
        b=cells.names[1],
    )
    return worked_out(dice, text, _PERCENT, cells.figures)


@asks("total", Grid)
def total(dice: Dice, grid: Grid) -> Question | None:
    size = dice.choice([2, 2, 2, 3, 3, 3, 4, 5])
    if not (cells := some_cells(dice, grid, size)):
        return None
    text = dice.ask(
        "What [was|is] the [sum|total|total amount|combined value|aggregate] of {cells}?",
        "What [was|is] the [total|total|combined] {bare}?",
        "[What|How much] [was|were|is] {cells} [combined|in total|together|altogether]?",
        "[Add up|Calculate the sum of|Find the total of] {cells}.",
        unseen="Lumped into one, what would {cells} be?",
        cells=cells.together,
        bare=cells.together.removeprefix("the "),
    )
    return worked_out(dice, text, sum_of(size), cells.figures)


@asks("cell_mean", Grid)
def cell_mean(dice: Dice, grid: Grid) -> Question | None:
    size = dice.choice([2, 2, 2, 2, 3, 3, 3, 4, 5])
    if not (cells := some_cells(dice, grid, size, along=0.75)):
        return None
    text = dice.ask(
        "What [was|is] the [average|average|average|mean] {bare}?",
        "What [was|is] the [average|average|mean] [of|value of|amount of] {cells}?",
        "[On average, [what|how much] [was|were] {cells}?|[Calculate|Find] the average {bare}.]",
        unseen="Looking at {cells}, what do they average?",
        cells=cells.together,
        bare=cells.together.removeprefix("the "),
    )
    return worked_out(dice, text, mean_of(size), cells.figures)


def _whole_line(dice: Dice, grid: Grid) -> tuple[str, list[Figure]] | None:
    """Words for a whole row or column that name none of its cells, and its figures."""
    if not grid.whole:
        return None
    if grid.period and (not grid.category or dice.chance(0.55)):
        line = dice.choice(grid.lines)
        size = len(grid.columns)
        words = dice.say(
            "{name} [over|across|for] [all|the|all the|the {size}|all {size}] {period}s [||shown|in the table]",
            "{name} [from {first} to {last}|from {first} through {last}|for the period {first} to {last}]",
            name=line.name,
            size=dice.choice([size, NUMBER_WORDS[size]]) if size < len(NUMBER_WORDS) else size,
            period=grid.period,
            first=grid.columns[0].name,
            last=grid.columns[-1].name,
        )
        return words, list(line.figures)
    if not grid.category:
        return None
    index = dice.randrange(len(grid.columns))
    column = grid.columns[index].name
    words = dice.say(
        "{what} [of|for|across] [all|all the|the] {kinds} [||listed|in the table] {when}",
        what=(grid.measure or "amount") if grid.period else column,
        kinds=plural(grid.category),
        when=f"in {column}" if grid.period else "",
    )
    return words, [line.figures[index] for line in grid.parts]


@asks("line_sum", Grid)
def line_sum(dice: Dice, grid: Grid) -> Question | None:
    if not (found := _whole_line(dice, grid)):
        return None
    words, figures = found
    figures = [figure for figure in figures if figure.value]
    if len(figures) < 2 or figures[0].scale == "percent":
        return None
    text = dice.ask(
        "What [was|is] the [total|total|sum of|combined|cumulative|aggregate] {words}?",
        "[How much|What] [was|is] the {words} [in total|altogether|combined]?",
        "[Add up|Sum] the {words}.",
        unseen="Lumped into one, what would the {words} be?",
        words=words,
    )
    return worked_out(dice, text, sum_of(len(figures)), figures)


@asks("line_mean", Grid)
def line_mean(dice: Dice, grid: Grid) -> Question | None:
    if not (found := _whole_line(dice, grid)) or len(found[1]) < 2:
        return None
    words, figures = found
    text = dice.ask(
        "What [was|is] the [average|average|mean] {words}?",
        "[On average, what was the {words}?|[Calculate|Find] the [average|mean] {words}.]",
        unseen="Looking at the {words}, what does it average?",
        words=words,
    )
    return worked_out(dice, text, mean_of(len(figures)), figures)
