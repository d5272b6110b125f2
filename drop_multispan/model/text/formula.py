"""A file's own account of how an answer is worked out, such as "(150 - 200) / 200 * 100", "150 > 200" or "count".

Only its numbers are read. A derivation follows the formula if it uses those numbers, and gives the answer with them.
"""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

import regex

_FORMULA_NUMBER = regex.compile(r"(?P<divisor>/[\s(\[]*)?(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.\d+|\d+)")
_ISO_DATE = regex.compile(r"\b(\d{3,4})-(\d\d)-(\d\d)\b")
_COMPARISON = regex.compile(r"[<>]=?|=(?=[^=]*$)")
_MORE_THAN_A_SUM = regex.compile(r"[/÷]|[*×](?!\s*10+\b)")
# These can be part of the method, not of the text: "a / b - 1", "* 100", a change of scale.
_CONSTANTS = {Decimal(1), Decimal(100), Decimal(10**3), Decimal(10**6), Decimal(10**9)}


class Formula:
    """`numbers` are its magnitudes, in order, and `sizes` how many operands a derivation can have.

    `relation` is "<", ">", "<=", ">=" or "=" in a comparison.
    """

    def __init__(self, text: str) -> None:
        self.counts = text.strip().lower().startswith("count")
        self.only_adds = not self.counts and not _MORE_THAN_A_SUM.search(text)
        comparison = _COMPARISON.search(text)
        self.relation = comparison[0] if comparison else ""
        self.dates = [tuple(map(int, parts)) for parts in _ISO_DATE.findall(text)] if comparison else []
        matches = list(_FORMULA_NUMBER.finditer(text))
        self.numbers = [Decimal(match["digits"].replace(",", "")) for match in matches]
        self._allowed = Counter(self.numbers)
        required = []
        for position, (match, number) in enumerate(zip(matches, self.numbers, strict=True)):
            divides_a_sum = match["divisor"] and 2 <= number <= position and number % 1 == 0
            if number not in _CONSTANTS and not divides_a_sum:
                required.append(number)
        self._required = set(required)
        fewest = max(len(self._required), min(len(required), 2), 1)
        self.sizes = range(fewest, len(self.numbers) + 1)

    def mentions(self, value: Decimal) -> bool:
        """Signs are ignored, as formulas and reports write them in many ways."""
        return abs(value) in self._allowed

    def is_followed_by(self, operands: Sequence[Decimal]) -> bool:
        """Whether these are the formula's own numbers: all of them but its constants, and no others."""
        magnitudes = [abs(value) for value in operands]
        if len(magnitudes) not in self.sizes or not self._required.issubset(magnitudes):
            return False
        return all(count <= self._allowed[number] for number, count in Counter(magnitudes).items())
