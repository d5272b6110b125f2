"""The checks that each kind of answer goes through. Each gives the candidate back, with any objection and notes."""

from collections.abc import Iterable

from ..calculation.expressions import Expression
from ..calculation.operation_table import Unit
from ..heads.head import Candidate
from ..numbers.numerals import parse_amount
from ..tables.units import Measured, clash_of_units
from ..text.pair import Pair
from .absent import absent_row, absent_year, error_in_place
from .comparing import options_compared, unrelated_comparison
from .guesses import guessed_marks, notes_on, operands_cut
from .verdict import NOT_FOUND, TOO_LARGE, Objection, uses_of_tables
from .whole import PART_OF_A_TABLE, line_meant, miscount, one_for_all, part_of_a_table, unchecked_ranking


def checked_spans(pair: Pair, candidate: Candidate) -> Candidate:
    if len(candidate.answers) == 1:
        compared, expression = options_compared(pair, candidate.answers[0])
        candidate = candidate._replace(evidence=[*candidate.evidence, *compared], expression=expression)
    uses = uses_of_tables(pair, candidate.evidence)
    are_figures = bool(uses) and all(map(parse_amount, candidate.answers))
    objections: list[Objection | None] = []
    for use in uses:
        if are_figures or set(use.cells) & set(use.naming.grid.error_cells):
            objections += [error_in_place(use, None), absent_year(pair, use), one_for_all(pair, use)]
        objections += [part_of_a_table(pair, use, gathers=False), unchecked_ranking(pair, use)]
    return _with(candidate, objections, guessed_marks(pair, uses) if are_figures else ())


def checked_count(pair: Pair, candidate: Candidate, count: int) -> Candidate:
    """A count that shows what it counted cannot go past `max_count`, so one that reaches it may be any larger one."""
    uses = uses_of_tables(pair, candidate.evidence)
    objections = [part_of_a_table(pair, use, gathers=True) for use in uses]
    if not candidate.evidence and not all(table.whole for table in pair.passage.cleaned.tables):
        objections.append(PART_OF_A_TABLE)
    if (pair.config.count_mentions or pair.config.count_items) and count == pair.config.max_count:
        objections.append(Objection(TOO_LARGE, f"The count reaches max_count ({count}), and may be larger."))
    return _with(candidate, [*objections, miscount(pair, uses, count)])


def over_whole_line(expression: Expression) -> Expression:
    """A total or a mean of some cells of a line is that of the line, unless the question picks those cells out."""
    pair = expression.operands.pair
    if not expression.operation.gathers or expression.line is not None or not pair.passage.cleaned.tables:
        return expression
    uses = uses_of_tables(pair, expression.shown()[1])
    line = line_meant(pair, uses[0]) if len(uses) == 1 and len(uses[0].cells) == len(expression.items) else None
    return expression if line is None else Expression(expression.operands, expression.name, expression.chosen, line)


def checked_expression(candidate: Candidate, expression: Expression) -> Candidate:
    pair, operation, line = expression.operands.pair, expression.operation, expression.line
    uses = uses_of_tables(pair, candidate.evidence)
    objections = [unrelated_comparison(expression, uses)] if operation.relation else []
    if operation.unit is Unit.SAME and (clash := clash_of_units(expression.numbers)):
        objections.append(Objection(NOT_FOUND, clash))
    for use in uses:
        if not operation.of_date:
            objections += [error_in_place(use, line), absent_year(pair, use)]
            objections.append(absent_row(pair, use, line, every_row=operation.unit is Unit.SAME))
        objections.append(part_of_a_table(pair, use, gathers=line is not None and line.is_column))
        if len(expression.items) == 1:
            objections += [one_for_all(pair, use), unchecked_ranking(pair, use)]
    return _with(candidate, objections, [*notes_on(expression), *guessed_marks(pair, uses)])


def checked_sum(pair: Pair, candidate: Candidate, numbers: list[Measured]) -> Candidate:
    """For a sum of signed terms, which has no operation that could take a whole line."""
    uses = uses_of_tables(pair, candidate.evidence)
    objections = [Objection(NOT_FOUND, clash) if (clash := clash_of_units(numbers)) else None]
    for use in uses:
        objections += [error_in_place(use, None), absent_year(pair, use), absent_row(pair, use, None, every_row=True)]
        objections += [part_of_a_table(pair, use, gathers=False), one_for_all(pair, use)]
        if "-" not in (candidate.expression or "") and line_meant(pair, use):
            objections.append(Objection(TOO_LARGE, "The sum has only some of the figures of their row or column."))
    return _with(candidate, objections, [*operands_cut(pair), *guessed_marks(pair, uses)])


def _with(candidate: Candidate, objections: Iterable[Objection | None], notes: Iterable[str] = ()) -> Candidate:
    return candidate._replace(objection=next(filter(None, objections), None), notes=[*candidate.notes, *notes])
