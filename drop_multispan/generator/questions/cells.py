"""Questions that are answered by quoting cells or headings."""

from ..dice import Dice
from ..facts import Grid
from ..grammar import plural
from .picking import cell_name, some_cells, span_scale
from .registry import Question, asks, span, spans


@asks("cell", Grid)
def one_cell(dice: Dice, grid: Grid) -> Question | None:
    line = dice.choice(grid.lines)
    index = dice.randrange(len(grid.columns))
    figure, column = line.figures[index], grid.columns[index].name
    templates = ["[What was|What is|What were|How much was|How much is] {cell}?"] * 3
    templates += ["What [was|is] the [amount|value] of {cell}?", "[Tell me|State|Find] {cell}."]
    if grid.period:
        templates += [
            "[In|For] {column}, [what|how much] [was|were] [the|] {line}?",
            "What [was|is] the {column} {line}?" if column.isdigit() else "What did {line} amount to in {column}?",
            "[How much|What] {line} [was|were] [reported|recorded] [in|for] {column}?",
        ]
    else:
        templates.append("[What|How much] {column} [did|does] {line} have?")
    text = dice.ask(
        *templates,
        unseen="Where does {cell} stand?",
        cell=cell_name(dice, grid, line.name, column),
        line=line.name,
        column=column,
    )
    return span(text, figure.shown, span_scale(figure)) if figure.value else None


@asks("cell_list", Grid)
def several_cells(dice: Dice, grid: Grid) -> Question | None:
    if not (cells := some_cells(dice, grid, dice.choice([2, 2, 2, 3]), along=0.75)):
        return None
    values = {figure.value for figure in cells.figures}
    scales = {span_scale(figure) for figure in cells.figures}
    if 0 in values or len(values) < len(cells.figures):
        return None
    text = dice.ask(
        "What [was|were|is|are] {cells}[ respectively|, respectively| respectively|]?",
        "What [are|were] the respective [values|amounts|figures] [of|for] {cells}?",
        "How much [was|were|is] {cells}[,|] respectively?",
        unseen="Which figures does the report give for {cells}, in turn?",
        cells=cells.together,
    )
    return spans(text, (figure.shown for figure in cells.figures), scales.pop() if len(scales) == 1 else None)


@asks("label_list", Grid, 0.5)
def which_periods(dice: Dice, grid: Grid) -> Question | None:
    line = dice.choice(grid.lines)
    if not grid.period or not all(figure.value for figure in line.figures):
        return None
    text = dice.ask(
        "[Which|What|For which|In which] {period}s [is|was] {line} [reported|provided|given|shown|recorded] [for|]?",
        "[Which|What] {period}s [is there|do we have] [information|data] [on|for] {line} [for|]?",
        unseen="Over what {period}s can {line} be followed?",
        period=grid.period,
        line=line.name,
    )
    return spans(text, (column.label for column in grid.columns), "")


@asks("label_list", Grid)
def which_lines(dice: Dice, grid: Grid) -> Question | None:
    if not grid.category:
        return None
    templates = ["[What|Which] {kinds} are [listed|shown|included|reported] [under|for] {measure}?"]
    templates += ["What are the [|different] {kinds} [of|under|that make up|within] {measure}?"]
    if not grid.measure:
        templates = ["[What|Which] {kinds} are [listed|shown|included|named] [in the table|]?"]
    text = dice.ask(
        *templates,
        unseen="Into what {kinds} is {measure} broken down?",
        kinds=plural(grid.category),
        measure=grid.measure or "the table",
    )
    return spans(text, (line.label for line in grid.parts), "")
