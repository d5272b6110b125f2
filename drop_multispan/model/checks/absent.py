"""Objections to a figure where the question asks for a year, a row or a value that the table lacks."""

import regex

from ..english.cues import BY_POSITION, DERIVED, METHOD_WORD, RANKS
from ..english.outline import outline, stem
from ..numbers.year_numbers import years_covered, years_named
from ..tables.grid import Grid, Heading, TableLine
from ..text.pair import Pair
from .verdict import NOT_FOUND, Objection, Use, quoted

# Reports and their readers use each group's words for one another.
_SYNONYMS = (
    "revenue sales turnover sold sell",
    "profit income earnings loss",
    "employees staff headcount workers people workforce",
    "cost expense expenditure spending spent spend",
    "debt borrowings loans",
)
_SYNONYM_STEMS = [{stem(word) for word in group.split()} for group in _SYNONYMS]
_WORD = regex.compile(r"\p{L}{2}")


def absent_year(pair: Pair, use: Use) -> Objection | None:
    """The cells are of certain years, and the question names one that the table does not have."""
    grid, asked = use.naming.grid, set(years_named(pair.question.string))
    if not asked or not use.body or not all(grid.year_of(cell.row, cell.column) for cell in use.body):
        return None
    if asked & {int(number.value) for number in pair.question.numerals if _is_limit(pair, number.start)}:
        return None
    missing = asked - years_covered(pair.passage.cleaned.original[grid.table.start : grid.table.end])
    if missing != asked:  # beside a year of the table, one of the prose can be part of a name: "the 2015 Plan"
        missing -= years_covered(pair.passage.string)
    if not missing:
        return None
    where = "The table" if grid.table.whole else "The part of the table that was read"
    return Objection(NOT_FOUND, f"{where} has no figures for {' or '.join(map(str, sorted(missing)))}.")


def _is_limit(pair: Pair, start: int) -> bool:
    """As in "since 2015" or "more than 2000", which need not be in the table."""
    before = pair.question.string[:start].lower().split()[-1:]
    return bool({"before", "after", "since", "than", "over", "under", "above", "below", "least", "most"} & {*before})


def absent_row(pair: Pair, use: Use, line: TableLine | None, every_row: bool) -> Objection | None:
    """A calculation takes a row that the question does not name, and the question has a word that the passage lacks.

    With `every_row`, as in a difference, one such row is enough. A ratio's other row often goes without saying.
    """
    grid, question = use.naming.grid, pair.question.string.lower()
    if (line is not None and line.is_column) or RANKS.search(question) or BY_POSITION.search(question):
        return None
    asked = set(outline(pair.question).places)
    asked = asked.union(*(group for group in _SYNONYM_STEMS if group & asked))
    unnamed = []
    for cell in use.body:
        headings = _what_tells_apart(grid, cell.row, cell.column)
        stems = {word for heading in headings for word in heading.stems if not word.isdecimal()}
        unnamed.append(bool(stems) and not stems & asked and cell.row not in use.naming.rows_of_cells)
    if not unnamed or not (any(unnamed) if every_row else all(unnamed)):
        return None
    # A total's row, or the only one, is meant by whatever names the table itself, or its owner.
    rows = {cell.row for cell, is_unnamed in zip(use.body, unnamed, strict=True) if is_unnamed}
    is_general = rows <= grid.summary_rows or len(grid.rows) == 1
    unknown = _unknown_words(pair, with_names=not is_general)
    names_the_table = any(word in outline(pair.passage).places and _WORD.match(word) for word in asked)
    if not unknown or (is_general and names_the_table):
        return None
    return Objection(NOT_FOUND, f"The table has no row for {quoted(' '.join(unknown))}.")


def _what_tells_apart(grid: Grid, row: int, column: int) -> list[Heading]:
    """The row's label and section; or in a table with a row for each year, the column's header."""
    label = grid.rows[row]
    if not label.year:
        return [label, grid.sections[row]]
    if len(grid.along_columns) > 1 and not grid.columns[column].year:
        return [grid.columns[column], label, grid.sections[row]]
    return []


def _unknown_words(pair: Pair, with_names: bool) -> list[str]:
    question, known = pair.question, outline(pair.passage).places
    unknown = []
    for (start, end), key, word in zip(question.words.spans, question.words.keys, outline(question).stems, strict=True):
        written = question.string[start:end]
        is_plain = not (METHOD_WORD.match(key) or DERIVED.match(key))
        if _WORD.match(word) and word not in known and is_plain and (with_names or written.islower()):
            unknown.append(written)
    return unknown


def error_in_place(use: Use, line: TableLine | None) -> Objection | None:
    """A cell that the answer needs holds an error, such as "#DIV/0!": one that is used, asked for, or in the line."""
    naming, grid = use.naming, use.naming.grid
    rows, columns = {*naming.rows.named, *naming.rows_of_cells}, set(naming.columns.named)
    used_columns = {cell.column for cell in use.cells}
    for cell in grid.error_cells:
        is_asked_for = cell.row in rows and cell.column in columns | used_columns
        is_passed_over = not rows and cell.column in used_columns and cell.row not in grid.summary_rows
        if cell in use.cells or is_asked_for or is_passed_over or (line is not None and line.passes(cell)):
            headings = (grid.rows[cell.row].text, grid.columns[cell.column].text)
            place = " and ".join(quoted(heading) for heading in headings if heading)
            return Objection(NOT_FOUND, f"The cell for {place} has no value: it holds {grid.string_at(cell)}")
    return None
