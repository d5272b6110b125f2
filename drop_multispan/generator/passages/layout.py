"""Lays figures out as a table, and joins a table to its text."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass

from ..dice import Dice
from ..facts import Grid, Line, Passage
from .amounts import Periods, Style, percent_figure
from .draft import Draft

Rows = list[list[str]]

_CHANCE_INSIDE_THE_TEXT = 0.15
_CHANCE_OF_A_FOOTNOTE = 0.06
_MOST_LINES_TO_TRANSPOSE = 4


@dataclass(frozen=True)
class Section:
    """A grid, and the title of the row that stands above it, if any."""

    grid: Grid
    title: str = ""


def _label_cell(dice: Dice, line: Line) -> str:
    return line.label + dice.say("[ (1)| (2)|(1)| (a)|*]") if dice.chance(_CHANCE_OF_A_FOOTNOTE) else line.label


def _change_cells(line: Line, style: Style, headers: Sequence[str]) -> list[str]:
    old, new = (figure.value for figure in line.figures[-2:])
    if line.role == "rate" or old <= 0:
        return [""] * len(headers)
    relative = percent_figure((new - old) / old * 100).shown
    return [relative if "%" in header else style.figure(new - old).shown for header in headers]


def _with_header(dice: Dice, body: Rows, cells: list[str], caption: str, note: str) -> Rows:
    """The body under one to three rows: a caption, the columns' own cells, and the note on the scale."""

    def spanning(text: str) -> list[str]:
        row = [""] * (len(cells) + 1)
        row[dice.choice([1, (len(cells) + 1) // 2])] = text
        return row

    header = [["", *cells]]
    if note:
        place = dice.choice(["corner", "corner", "above", "below", "each"])
        if place == "each" and len(note) < len("RMB million "):
            header.append(["", *(note if any(map(str.isdigit, cell)) else "" for cell in cells)])
        elif place in ("above", "below"):
            header.insert(0 if place == "above" else 1, spanning(f"({note})"))
        else:
            header[0][0] = dice.choice([note, f"({note})"])
    if caption:
        header.insert(0, spanning(caption))
    return header + body


def by_period(
    dice: Dice, sections: Sequence[Section], periods: Periods, style: Style, note: str, with_changes: bool = False
) -> Rows:
    """A table with the periods in its columns or, if it has few lines, sometimes in its rows."""
    order = list(range(len(periods.cells)))
    if dice.chance(0.7 if periods.sort == "year" else 0.2):
        order.reverse()
    lines = sections[0].grid.lines
    if len(sections) == 1 and len(lines) <= _MOST_LINES_TO_TRANSPOSE and dice.chance(0.35):
        corner = f"({note})" if note else dice.choice(["", periods.sort.title()])
        rows = [[periods.cells[index], *(line.figures[index].shown for line in lines)] for index in order]
        return [[corner, *(line.label for line in lines)], *rows]
    changes = dice.choice([["% Change"], ["Change"], ["Change", "% Change"], ["Var. %"]]) if with_changes else []
    cells = [periods.cells[index] for index in order] + changes
    body = []
    for section in sections:
        if section.title:
            body.append([section.title, *[""] * len(cells)])
        for line in section.grid.lines:
            shown = [line.figures[index].shown for index in order]
            body.append([_label_cell(dice, line), *shown, *_change_cells(line, style, changes)])
    return _with_header(dice, body, cells, periods.caption, note)


def by_attribute(grid: Grid, corner: str) -> Rows:
    """A table with a row for each line."""
    header = [corner, *(column.label for column in grid.columns)]
    return [header, *([line.label, *(figure.shown for figure in line.figures)] for line in grid.lines)]


def _as_text(dice: Dice, rows: Rows) -> str:
    form = dice.choice(["markdown", "markdown", "\t", ","])
    if form == "markdown":
        ruled = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
        return "\n".join(f"| {' | '.join(row)} |" for row in ruled)
    text = io.StringIO()
    csv.writer(text, delimiter=form, lineterminator="\n").writerows(rows)
    return text.getvalue().rstrip("\n")


def with_table(draft: Draft, rows: Rows) -> Passage:
    """The finished passage: its table is beside the text, or sometimes inside it, after the first sentence."""
    facts = tuple(draft.facts)
    if draft.dice.chance(_CHANCE_INSIDE_THE_TEXT):
        parts = [" ".join(draft.sentences[:1]), _as_text(draft.dice, rows), " ".join(draft.sentences[1:])]
        return Passage("\n\n".join(part for part in parts if part), facts)
    return Passage(" ".join(draft.sentences), facts, tuple(map(tuple, rows)))
