"""`drop-multispan compare`."""

from collections.abc import Sequence

from ..experiments.comparison import parse_comparison


def main(argv: Sequence[str], prog: str) -> int:
    comparison = parse_comparison(argv, prog)
    comparison.run()
    print(comparison.write(), end="")
    return 0
