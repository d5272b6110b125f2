"""Finding the expressions that give a gold number.

With a formula, those on the formula's numbers. Without one, many expressions give any number by accident, so the search
widens in steps and stops at the first that finds any: simple operations whose cue the question has; then longer ones
with their cue; then any operation.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import combinations

import numpy as np

from ..text.formula import Formula
from ..text.gold import Gold
from .amounts import is_derived, rounding_of, targets
from .arrangements import Arrangement, Chain, Chosen, Line
from .expressions import Expression, places_of
from .operand_items import Operands
from .operation_table import DEFAULT_PLACES

MAX_SET_SEARCH = 12  # operands of one measure among which sets of three and more are searched
MAX_WIDER_SEARCH = 6  # operands, nearest to the question's words, among which the wider steps search
MAX_FORMULA_SEARCH = 12  # mentions of a formula's numbers that are tried
_FLOAT_ERROR = 1e-6
_USUAL_ROUNDING = rounding_of(Decimal(1).scaleb(-DEFAULT_PLACES))
_CHANGES_OF_SCALE = [Decimal(10) ** power for power in (0, 3, 6, 9, -3, -6, -9)]


def find_expressions(operands: Operands, gold: Gold) -> list[Expression]:
    if gold.number is None:
        return []
    if gold.formula is not None:
        near = _near_gold(following(operands, gold.formula), gold.number)
        found = [expression for expression in near if _gives(expression, gold, places=None)]
        if rounding_of(gold.number) <= _USUAL_ROUNDING or len(found) < 2:
            return found
        # A gold 14 may be 13.96 rounded, but not if the same numbers also give 14 itself.
        exact = gold.without_formula()
        return [expression for expression in found if _gives(expression, exact, DEFAULT_PLACES)] or found
    cued = [name for name in operands.cued if name in operands.values]
    simple = [name for name in cued if _is_simple(operands.table[name].operands)]
    found = _among(operands, simple, gold)
    if not found and len(operands.values) > len(simple):
        nearest = set(nearest_items(operands, range(len(operands.items)), MAX_WIDER_SEARCH))
        found = _among(operands, [name for name in cued if name not in simple], gold, nearest)
        found = found or _among(operands, [name for name in operands.values if name not in cued], gold, nearest)
    # Yards less years can hit the answer too, but only by accident.
    alike = [expression for expression in found if len({item.measure for item in expression.items}) == 1]
    return alike or found


def following(operands: Operands, formula: Formula) -> Iterator[Expression]:
    """Every expression on just the formula's numbers, whatever its result."""
    on_numbers = [name for name in operands.values if not operands.table[name].of_date]
    if not on_numbers or formula.counts:
        return
    values = operands.values[on_numbers[0]]
    mentioned = [index for index, value in values.items() if formula.mentions(value)]
    mentioned = _some_of_each(operands, mentioned, values)

    def follows(indices: Sequence[int]) -> bool:
        return len(indices) in formula.sizes and formula.is_followed_by([values[index] for index in indices])

    @cache
    def sets_of(size: int) -> list[Chosen]:
        return list(filter(follows, combinations(mentioned, size))) if size in formula.sizes else []

    whole = [
        (number, line) for number, line in enumerate(operands.lines) if len(line.members) == len(line.line.figures)
    ]
    lines = [(number,) for number, line in whole if follows(line.members)]
    for name in on_numbers:
        arrangement = operands.table[name].operands
        if isinstance(arrangement, Line):
            yield from (Expression(operands, name, line) for line in lines)
            continue
        for size in arrangement.sizes:
            for chosen in sorted(order for items in sets_of(size) for order in arrangement.orders(items)):
                yield Expression(operands, name, chosen)


def _near_gold(expressions: Iterable[Expression], number: Decimal) -> Iterator[Expression]:
    """Those whose result, in some scale, is near the gold number. This is far quicker than the exact test."""
    reach = 2 * rounding_of(number)
    ranges = [((number - reach) * factor, (number + reach) * factor) for factor in _CHANGES_OF_SCALE]
    for expression in expressions:
        try:
            result = expression.operation.compute(*expression.values)
        except ArithmeticError:
            continue
        for low, high in ranges:
            if low <= result <= high:
                yield expression
                break


def _some_of_each(operands: Operands, indices: list[int], values: dict[int, Decimal]) -> list[int]:
    """A table can have dozens of zeros, which must not crowd out the formula's other numbers."""
    by_magnitude = defaultdict(list)
    for index in indices:
        by_magnitude[abs(values[index])].append(index)
    each = max(MAX_FORMULA_SEARCH // max(len(by_magnitude), 1), 1)
    kept = sorted(index for group in by_magnitude.values() for index in nearest_items(operands, group, each))
    return kept[:MAX_FORMULA_SEARCH]


def _is_simple(arrangement: Arrangement) -> bool:
    return not isinstance(arrangement, Chain) and arrangement.sizes[0] <= 2


def nearest_items(operands: Operands, indices: Sequence[int], limit: int) -> list[int]:
    if len(indices) <= limit:
        return list(indices)
    pair = operands.pair
    tokens = np.array([operands.items[index].token for index in indices]) - len(pair.question)
    relevance = np.where(tokens < 0, np.inf, pair.relevance(tokens))
    return sorted(indices[place] for place in np.argsort(-relevance, kind="stable")[:limit])


def _gives(expression: Expression, gold: Gold, places: int | None) -> bool:
    result = expression.result(places)
    return result is not None and is_derived(result, expression.amount(result), gold)


def _among(operands: Operands, names: Iterable[str], gold: Gold, only: set[int] | None = None) -> list[Expression]:
    return [expression for name in names for expression in _of_operation(operands, name, gold, only)]


def _of_operation(operands: Operands, name: str, gold: Gold, only: set[int] | None) -> list[Expression]:
    """The choices that give the gold number, of the smallest size that has any. Floats find the near ones."""
    operation = operands.table[name]
    places = places_of(operation, operands.pair.question.string)
    if isinstance(operation.operands, Line):
        along_lines = (Expression(operands, name, (line,)) for line in range(len(operands.lines)))
        return [expression for expression in along_lines if _gives(expression, gold, places)]

    values = operands.values[name]
    indices = np.array([index for index in values if only is None or index in only], int)
    if len(indices) < operation.operands.sizes[0]:
        return []
    floats = np.array([float(values[index]) for index in indices.tolist()])
    rounding = 0 if places is None else 0.5 * 10.0**-places
    for size in operation.operands.sizes:
        choices = _choices(operands, operation.operands, indices, size)
        near = np.zeros(len(choices), bool)
        with np.errstate(all="ignore"):
            results = operation.compute(*floats[choices.T])
            for target in map(float, targets(gold)):
                near |= np.abs(results - target) <= rounding + _FLOAT_ERROR * (1 + abs(target))
        candidates = (Expression(operands, name, tuple(chosen)) for chosen in indices[choices[near]].tolist())
        if found := [expression for expression in candidates if _gives(expression, gold, places)]:
            return found
    return []


def _choices(operands: Operands, arrangement: Arrangement, indices: np.ndarray, size: int) -> np.ndarray:
    """As places in `indices`. A set of three or more must be of one measure."""
    if size <= 2 or isinstance(arrangement, Chain):
        return arrangement.choices(len(indices), size)
    groups = defaultdict(list)
    for place, index in enumerate(indices.tolist()):
        groups[operands.items[index].measure].append(place)
    kept = [np.array(group[:MAX_SET_SEARCH]) for group in groups.values()]
    return np.concatenate([np.zeros((0, size), int), *(group[arrangement.choices(len(group), size)] for group in kept)])
