"""An operation with its operands: whether they go together, what they give, and how that is shown."""

from decimal import Decimal
from functools import cached_property
from typing import Any

from ..english.cues import places_asked
from ..english.dates import Date
from ..numbers.numerals import format_number, rounded
from ..numbers.scales import MULTIPLES
from ..tables.grid import TableLine
from ..tables.units import Measured, as_the_table_writes, in_one_scale, measured_numerals
from ..text.pair import Evidence
from .amounts import Amount, amount_in_unit_of, go_together
from .arrangements import Chosen, Line
from .operand_items import Item, Operands, items_of_line
from .operation_table import DEFAULT_PLACES, Operation, Order, Unit


class Expression:
    """`chosen` is a choice of the arrangement of the operation `name`. A `line` gives the operands in its place."""

    def __init__(self, operands: Operands, name: str, chosen: Chosen, line: TableLine | None = None) -> None:
        self.operands, self.name, self.chosen = operands, name, chosen
        self.operation: Operation = operands.table[name]
        self.line = operands.lines[chosen[0]].line if isinstance(self.operation.operands, Line) else line

    @cached_property
    def items(self) -> list[Item]:
        if self.line is not None:
            return items_of_line(self.operands.pair, self.line)
        items = [self.operands.items[index] for index in self.chosen]
        if self.operation.limit_last:
            items.sort(key=lambda item: item.text is self.operands.pair.question)
        return items

    @cached_property
    def numbers(self) -> list[Measured]:
        """The operands with their units; none for an operation on dates."""
        if self.operation.of_date:
            return []
        numbers = [measured_numerals(item.text)[item.found.anchor] for item in self.items]
        numbers = [
            n._replace(value=abs(n.value)) if i.unsigned else n for n, i in zip(numbers, self.items, strict=True)
        ]
        if self.operation.unit not in (Unit.SAME, Unit.PERCENT):
            return numbers
        question = self.operands.pair.question
        return [as_the_table_writes(number, numbers) if number.text is question else number for number in numbers]

    @cached_property
    def values(self) -> list[Decimal]:
        """What is computed with."""
        if self.operation.of_date:
            return [Decimal(self.operation.of_date(item.found)) for item in self.items]  # type: ignore[arg-type]
        if self.operation.unit is not Unit.AMOUNT:
            return in_one_scale(self.numbers)
        scaled = dict(zip(self._measuring, in_one_scale([self.numbers[at] for at in self._measuring]), strict=True))
        if sum(self.numbers[at].numeral.factor != 1 for at in self._measuring) > 1:  # "2 million times 3 thousand"
            scaled = {at: self.numbers[at].value * self.numbers[at].factor for at in self._measuring}
        return [scaled.get(at, number.value) for at, number in enumerate(self.numbers)]

    def result(self, places: int | None = None) -> Any:
        """None if the operands do not go together, or it divides by zero."""
        if not go_together(self.numbers, same_unit=self.operation.unit is Unit.SAME):
            return None
        try:
            result = self.operation.compute(*self.values)
        except ArithmeticError:
            return None
        return result if places is None else rounded(result, places)

    def amount(self, result: Decimal) -> Amount:
        unit = self.operation.unit
        if unit in (Unit.PERCENT, Unit.NONE):
            return Amount(result, "percent" if unit is Unit.PERCENT else "")
        numbers = [self.numbers[at] for at in self._measuring]
        if unit is Unit.AMOUNT and sum(number.numeral.factor != 1 for number in numbers) > 1:
            return Amount(result, "")
        return amount_in_unit_of(result, numbers, rescale=self.operands.pair.config.scales)

    @property
    def leaves_scale_open(self) -> bool:
        """Whether neither the operation nor its operands give the result a scale, whatever that result is."""
        return self.amount(Decimal(0)).scale is None

    @property
    def scale_token(self) -> int:
        """The token whose scale the result has."""
        return self.items[self._measuring[-1]].token

    @cached_property
    def _measuring(self) -> list[int]:
        """The places of the operands that give the result its unit. In a product, one with a scale gives it."""
        every = list(range(len(self.items)))
        if self.operation.unit is not Unit.AMOUNT:
            return every
        amounts = [at for at in every if self.numbers[at].scale != "percent"] or every
        stating = [at for at in amounts if self.numbers[at].numeral.factor != 1 or self.numbers[at].numeral.multiplied]
        return stating or [at for at in amounts if self.numbers[at].scale in MULTIPLES][-1:] or amounts

    @property
    def converted(self) -> list[Measured]:
        """The operands that were multiplied out."""
        return [number for number, value in zip(self.numbers, self.values, strict=False) if value != number.value]

    def shown(self) -> tuple[str, list[Evidence]]:
        """Its text, and the places of its operands, and of the notes by which any were converted."""
        pair, terms = self.operands.pair, list(zip(self.values, self.items, strict=True))
        if self.operation.shown is not Order.AS_CHOSEN:
            terms.sort(key=lambda term: term[0], reverse=self.operation.shown is Order.FALLING)
        places = [(item.text, item.found.start, item.found.end) for _, item in terms]
        for _, item in terms:
            if isinstance(item.found, Date) and item.found.year_at:
                places.append((item.text, *item.found.year_at))
        evidence = [pair.evidence(*place) for place in places]
        evidence += [pair.scale_evidence(number.note) for number in self.converted if number.note]
        return self.operation.expression(*(_operand_text(*term) for term in terms)), list(dict.fromkeys(evidence))


def places_of(operation: Operation, question: str) -> int | None:
    """The decimal places to which a result is rounded."""
    asked = places_asked(question)
    return DEFAULT_PLACES if asked is None and operation.inexact else asked


def _operand_text(value: Decimal, item: Item) -> str:
    if isinstance(item.found, Date):
        return item.found.spelled()
    if item.unsigned:
        return f"|{format_number(-value)}|"
    return f"({format_number(value)})" if value < 0 else format_number(value)
