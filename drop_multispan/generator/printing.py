"""How numbers are written in answers and in prose."""

from decimal import Decimal

NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def grouped(value: Decimal | int) -> str:
    """With commas between thousands."""
    return f"{Decimal(value).normalize():,f}"


def ordinal(number: int) -> str:
    suffix = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def article(number: int) -> str:
    """The indefinite article before a number below 100."""
    return "an" if number in (11, 18) or str(number).startswith("8") else "a"
