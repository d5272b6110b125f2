"""P(yes) = Σ over the comparisons that hold of P(comparison) × P(operands | comparison); and P(no), over the others.

The model only says which two amounts or dates the question compares, and how. Whether that is so is then computed, so
the answer has its expression and its evidence. A question that compares nothing is for the `statement` head.
"""

from collections.abc import Iterator, Mapping
from itertools import permutations

from ..calculation.expression_search import MAX_WIDER_SEARCH, following, nearest_items
from ..calculation.expressions import Expression
from ..calculation.operand_items import Operands
from ..calculation.operation_table import COMPARISONS, Operation, comparisons_for
from ..checks.checking import checked_expression
from ..config.configuration_drop import DropConfig
from ..english.cues import COMPARES_AMOUNTS
from ..english.dates import Date
from ..text.formula import Formula
from ..text.gold import Gold
from ..text.pair import Pair
from .head import Candidate, Lists
from .operation import OperationHead


class YesNoHead(OperationHead):
    @staticmethod
    def table(config: DropConfig) -> Mapping[str, Operation]:
        return COMPARISONS

    @classmethod
    def table_for(cls, pair: Pair) -> Mapping[str, Operation]:
        return comparisons_for(pair.question.string)

    @classmethod
    def expressions(cls, pair: Pair, gold: Gold) -> list[Expression]:
        if gold.truth is None or _is_left_to_statement(pair, gold):
            return []
        operands = cls.operands(pair)
        claims = _cued_claims(operands) if gold.formula is None else _stated_claims(operands, gold.formula)
        return [claim for claim in claims if claim.result() is gold.truth]

    @classmethod
    def scale_tokens(cls, pair: Pair, gold: Gold, labels: Lists) -> list[int]:
        return []

    @staticmethod
    def candidate(expression: Expression, log_prob: float) -> Candidate | None:
        holds = expression.result()
        if holds is None:
            return None
        text, evidence = expression.shown()
        return checked_expression(Candidate(["yes" if holds else "no"], log_prob, evidence, text), expression)


def _is_left_to_statement(pair: Pair, gold: Gold) -> bool:
    """Some comparison gives any answer by accident, so beside that head one is sought only where it is asked for."""
    if "statement" not in pair.config.heads or gold.formula is not None:
        return False
    return bool(gold.evidence) or not COMPARES_AMOUNTS.search(pair.question.string.lower())


def _cued_claims(operands: Operands) -> Iterator[Expression]:
    """Half of all pairs make any answer true, so only those of one measure near the question's words are tried."""
    for name in (name for name in operands.cued if name in operands.values):
        for first, second in permutations(nearest_items(operands, list(operands.values[name]), MAX_WIDER_SEARCH), 2):
            if operands.items[first].measure == operands.items[second].measure:
                yield Expression(operands, name, (first, second))


def _stated_claims(operands: Operands, formula: Formula) -> Iterator[Expression]:
    if not formula.dates:
        for claim in following(operands, formula):
            in_order = [abs(number.value) for number in claim.numbers] == formula.numbers
            if in_order and claim.operation.relation == formula.relation:
                yield claim
        return
    for name, values in operands.values.items():
        if operands.table[name].of_date and operands.table[name].relation == formula.relation:
            first, second = ([at for at in values if _is_date(operands, at, date)] for date in _ends(formula.dates))
            yield from (Expression(operands, name, (a, b)) for a in first for b in second if a != b)


def _ends(dates: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
    return [dates[0], dates[-1]]


def _is_date(operands: Operands, index: int, parts: tuple[int, ...]) -> bool:
    found = operands.items[index].found
    return isinstance(found, Date) and (found.year, found.month) == parts[:2] and found.day in (0, parts[2])
