"""Rows as a Markdown table."""

from collections.abc import Collection, Sequence

_SHORTEST_RULE = 3


def markdown_table(rows: Sequence[Sequence[str]], right_aligned: Collection[int] = ()) -> str:
    """A table that also lines up on a terminal. The first row is the header, and the cells are Markdown already.

    >>> print(markdown_table([["type", "count"], ["span", "7"]], right_aligned=[1]))
    | type | count |
    | ---- | ----: |
    | span |     7 |
    """
    columns = []
    for index, cells in enumerate(zip(*rows, strict=True)):
        width = max(_SHORTEST_RULE, *map(len, cells))
        if index in right_aligned:
            column, rule = [cell.rjust(width) for cell in cells], ":".rjust(width, "-")
        else:
            column, rule = [cell.ljust(width) for cell in cells], "-" * width
        columns.append([column[0], rule, *column[1:]])
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))
