"""What a comparison must rest on, and what "A or B?" compared."""

from ..calculation.expressions import Expression
from ..calculation.operation_table import COMPARISONS
from ..english.cues import ANY_COMPARISON, DERIVED, HIGH, LOW
from ..english.outline import outline
from ..hints.naming import namings
from ..hints.option_hints import option_places
from ..numbers.numerals import Numeral, format_number
from ..tables.grid import Figure
from ..tables.units import in_one_scale, measured_numerals
from ..text.pair import Evidence, Pair
from ..text.words import Words
from .verdict import NOT_FOUND, Objection, Use

MAX_COMPARED = 8  # figures of a table that are cited


def unrelated_comparison(expression: Expression, uses: list[Use]) -> Objection | None:
    """The question compares nothing, or compares something that has to be worked out first, such as a margin."""
    pair = expression.operands.pair
    question, passage = pair.question.string.lower(), pair.passage.string.lower()
    for number in pair.question.numerals:  # "safe for children under 12" only quotes the passage
        phrase = " ".join(question[: number.end].split()[-2:])
        if " " in phrase and phrase in passage:
            question = question.replace(phrase, "")
    if not ANY_COMPARISON.search(question) and not any(row.cue.search(question) for row in COMPARISONS.values()):
        return Objection(NOT_FOUND, "The question compares no amounts or dates.")

    numbers = [number for number in expression.numbers if number.text is pair.passage]
    derived = DERIVED.search(question)
    if not derived or not numbers or all(number.scale == "percent" for number in numbers):
        return None
    if uses:
        grids = [(use.naming.grid, cell) for use in uses for cell in use.body]
        headings = [h for g, c in grids for h in (g.rows[c.row], g.columns[c.column], g.sections[c.row])]
        passage = " ".join(heading.text.lower() for heading in headings)
    if derived[0].rstrip("s") in passage or "%" in passage:
        return None
    return Objection(NOT_FOUND, f"The figures compared are not the “{derived[0]}” that the question asks about.")


def options_compared(pair: Pair, answer: str) -> tuple[list[Evidence], str | None]:
    """For the answer to "..., A or B?": where the passage speaks of each, and the comparison if it bears that out."""
    asked = pair.question.words
    if "or" not in asked.keys or not asked.find(words := Words(answer)) or "or" in words.keys:
        return [], None
    chosen = set(words.content_keys)
    text = pair.passage
    for naming in namings(pair):
        grid = naming.grid
        rows, columns = {*naming.rows.named, *naming.rows_of_cells}, set(naming.columns.named)
        figures = [f for f in grid.figures if f.row in (rows or grid.rows) and (f.column in columns or not columns)]
        if max(len(rows), len(columns)) > 1 and 1 < len(figures) <= MAX_COMPARED:
            numerals = [text.numerals[figure.numeral] for figure in figures]
            shares = [len(chosen & _words_of(pair, grid.cells[f.row], f, grid.columns[f.column].text)) for f in figures]
            return _cited(pair, [(n.start, n.end) for n in numerals]), _comparison(pair, numerals, shares)

    options = option_places(pair)
    keys = text.words.keys
    places = [(text.words.spans[min(option.words)][0], text.words.spans[max(option.words)][1]) for option in options]
    places += [option.fact for option in options if option.fact]
    numerals = [option.numeral for option in options if option.numeral]
    stems = {outline(pair.question).stems[at] for at, key in enumerate(pair.question.words.keys) if key in chosen}
    shares = [sum(outline(text).stems[at] in stems or keys[at] in chosen for at in option.words) for option in options]
    return _cited(pair, sorted(places)), _comparison(pair, numerals, shares)


def _words_of(pair: Pair, row: dict[int, int], figure: Figure, header: str) -> set[str]:
    cells = [pair.passage.cells.all[index] for index in row.values() if index != figure.cell]
    return set(Words(" ".join([header, *(pair.passage.string[cell.start : cell.end] for cell in cells)])).content_keys)


def _cited(pair: Pair, places: list[tuple[int, int]]) -> list[Evidence]:
    return [pair.evidence(pair.passage, *place)._replace(role="compared") for place in dict.fromkeys(places)]


def _comparison(pair: Pair, numerals: list[Numeral], shares: list[int]) -> str | None:
    """`shares` says how much of the answer names each of the two numerals."""
    question = pair.question.string.lower()
    wants_high = bool(HIGH.search(question))
    if len(numerals) != 2 or shares[0] == shares[1] or wants_high == bool(LOW.search(question)):
        return None
    numbers = [measured_numerals(pair.passage)[numeral.anchor] for numeral in numerals]
    answer, rival = in_one_scale(numbers if shares[0] > shares[1] else numbers[::-1])
    if answer == rival or (answer > rival) != wants_high:
        return None
    return f"{format_number(answer)} {'>' if wants_high else '<'} {format_number(rival)}"
