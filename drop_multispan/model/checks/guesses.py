"""Notes on what was guessed or left out in reading an answer's numbers and dates."""

from collections.abc import Iterable, Iterator

from ..calculation.expressions import Expression
from ..english.dates import Date
from ..numbers.numerals import format_number
from ..tables.conventions import EITHER_MARK
from ..text.pair import Pair
from ..text.tokenized_text import Text
from .verdict import Use, quoted


def guessed_dates(dates: Iterable[tuple[Text, Date]]) -> Iterator[str]:
    for text, date in dates:
        if date.guessed:
            written = text.string[date.start : date.end]
            yield f"{written} was taken for {date.spelled()}. Set day_first to say which part is the day."


def guessed_marks(pair: Pair, uses: Iterable[Use]) -> Iterator[str]:
    """Where a table leaves its decimal mark open, "1,250" is read as usual in English, but "1.250" is a guess."""
    for use in uses:
        conventions = use.naming.grid.table.conventions
        found = (EITHER_MARK.search(pair.passage.string, cell.start, cell.end) for cell in use.body)
        open_ones = [match[0] for match in found if match and (conventions.decimal_comma or "." in match[0])]
        if open_ones and not conventions.mark_is_sure:
            yield f"{open_ones[0]} was read with a decimal {'comma' if conventions.decimal_comma else 'point'}."


def notes_on(expression: Expression) -> Iterator[str]:
    pair, line = expression.operands.pair, expression.line
    yield from guessed_dates((item.text, item.found) for item in expression.items if isinstance(item.found, Date))
    for number in expression.numbers:
        if number.text is pair.question and number.note:
            yield f"The question's {format_number(number.value)} was taken to be in {number.scale}s, as the table is."
    if line is None:
        yield from operands_cut(pair)
        return
    grid = line.grid
    if gaps := [cell for cell in grid.plain_cells if line.passes(cell)]:
        first = quoted(grid.string_at(gaps[0]))
        yield f"{len(gaps)} of the cells, such as {first}, had no such figure, and did not count."


def operands_cut(pair: Pair) -> Iterator[str]:
    if "max_operands" in pair.caps:
        yield (
            f"The passage has more numbers or dates than max_operands ({pair.config.max_operands}), so the model chose "
            "among those nearest to the question's words."
        )
