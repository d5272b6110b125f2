"""An operation with its operands: whether they go together, what they give, and how that is shown."""

from decimal import Decimal
from typing import Any, NamedTuple

from ..english.cues import places_asked
from ..english.dates import Date
from ..numbers.numerals import Numeral, format_number, rounded
from ..text.pair import Evidence, Operand
from .amounts import Amount, amount_in_unit_of, go_together
from .arrangements import Chosen, Line
from .operand_items import Item, Operands
from .operation_table import DEFAULT_PLACES, Operation, Order, Unit


class Expression(NamedTuple):
    """`chosen` is a choice of the arrangement of the operation `name`."""

    operands: Operands
    name: str
    chosen: Chosen

    @property
    def operation(self) -> Operation:
        return self.operands.table[self.name]

    @property
    def indices(self) -> Chosen:
        """Its items' indices."""
        return tuple(self.operands.lines[self.chosen[0]]) if isinstance(self.operation.operands, Line) else self.chosen

    @property
    def items(self) -> list[Item]:
        items = self.operands.items
        return [items[index] for index in self.indices]

    @property
    def values(self) -> list[Decimal]:
        values = self.operands.values[self.name]
        return [values[index] for index in self.indices]

    def result(self, places: int | None = None) -> Any:
        """None if the operands do not go together, or it divides by zero."""
        numbers = [Operand(item.found, item.text) for item in self.items if isinstance(item.found, Numeral)]
        if not go_together(numbers, same_unit=self.operation.unit is Unit.SAME):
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
        numerals = [item.found for item in self._measuring if isinstance(item.found, Numeral)]
        return amount_in_unit_of(result, numerals, rescale=self.operands.pair.config.scales)

    @property
    def leaves_scale_open(self) -> bool:
        """Whether neither the operation nor its operands give the result a scale, whatever that result is."""
        return self.amount(Decimal(0)).scale is None

    @property
    def scale_token(self) -> int:
        """The token whose scale the result has."""
        return self._measuring[-1].token

    @property
    def _measuring(self) -> list[Item]:
        """The items that give the result its unit: not the 15% of "15% of $400 million"."""
        items = self.items
        if self.operation.unit is Unit.AMOUNT:
            return [item for item in items if getattr(item.found, "scale", "") != "percent"] or items
        return items

    def shown(self) -> tuple[str, list[Evidence]]:
        """Its text, and the places of its operands."""
        pairs = list(zip(self.values, self.items, strict=True))
        if self.operation.shown is not Order.AS_CHOSEN:
            pairs.sort(key=lambda pair: pair[0], reverse=self.operation.shown is Order.FALLING)
        items = [item for _, item in pairs]
        places = [(item.text, item.found.start, item.found.end) for item in items]
        for item in items:
            if isinstance(item.found, Date) and item.found.year_at:
                places.append((item.text, *item.found.year_at))
        evidence = list(dict.fromkeys(self.operands.pair.evidence(*place) for place in places))
        return self.operation.expression(*map(_operand_text, items)), evidence


def places_of(operation: Operation, question: str) -> int | None:
    """The decimal places to which a result is rounded."""
    asked = places_asked(question)
    return DEFAULT_PLACES if asked is None and operation.inexact else asked


def _operand_text(item: Item) -> str:
    if isinstance(item.found, Date):
        return item.found.spelled()
    text = format_number(item.found.value)
    if item.unsigned:
        return f"|{text}|"
    return f"({text})" if text.startswith("-") else text
