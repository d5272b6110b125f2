"""A term of a sum is an operand with a sign. Tensors hold it as one integer, which only this file takes apart."""

from collections.abc import Sequence
from typing import Any

Terms = tuple[int, ...]


def term_of(operand: int, subtracted: bool) -> int:
    return 2 * operand + 1 if subtracted else 2 * operand


def operand_of(term: int) -> int:
    return term // 2


def is_subtracted(term: int) -> bool:
    return term % 2 == 1


def signed_value(term: int, values: Sequence[Any]) -> Any:
    value = values[operand_of(term)]
    return -value if is_subtracted(term) else value
