"""What a question is asked of: a text, a table, or both."""

from typing import NamedTuple

Rows = tuple[tuple[str, ...], ...]


class Passage(NamedTuple):
    """`table` is its rows of cells, the header first. Questions on equal passages share the work on them."""

    context: str
    table: Rows = ()

    @property
    def characters(self) -> int:
        """Each cell counts for one more than its text, so that empty ones are not free."""
        return len(self.context) + sum(len(cell) + 1 for row in self.table for cell in row)
