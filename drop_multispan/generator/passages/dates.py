"""Dates in prose."""

from ...model.numbers.months import MONTHS
from ..dice import Dice
from ..facts import Date
from ..printing import ordinal


def date_phrase(dice: Dice, date: Date, with_year: bool = True) -> str:
    """The date with its preposition: "on 7 May 1945", "in May", "in the spring of 1945"."""
    fields = {"year": date.year if with_year else "", "month": MONTHS[date.month - 1], "day": date.day}
    if date.day:
        comma = "," if with_year else ""
        return dice.say(
            "on [{day} {month}|{day} {month}|{month} {day}{comma}|{month} {day}{comma}|the {nth} of {month}] {year}",
            nth=ordinal(date.day),
            comma=comma,
            **fields,
        )
    if date.month:
        return dice.say("in [||||early|late] {month} {year}", **fields)
    return dice.say("in [|||||||early|late|the [spring|summer|autumn] of] {year}", **fields)
