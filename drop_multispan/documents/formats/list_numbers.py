"""The number of a list's item or of a clause, which a file leaves to be counted."""

from string import ascii_lowercase

from ..extra import library

_LARGEST_SPELLED = 1000


def spelled(number: int, first: str) -> str:
    """The number in a list that starts with `first`: "1", "01", "a", "A", "i" or "I".

    >>> [spelled(4, first) for first in ("1", "01", "a", "I")]
    ['4', '04', 'd', 'IV']
    """
    if first.lower() not in ("a", "i") or not 0 < number <= _LARGEST_SPELLED:
        return str(number).zfill(len(first))
    if first.lower() == "i":
        letters = library("roman", "Numbering a list").toRoman(number)
    else:
        rounds, letter = divmod(number - 1, len(ascii_lowercase))
        letters = ascii_lowercase[letter] * (rounds + 1)
    return letters.upper() if first.isupper() else letters.lower()
