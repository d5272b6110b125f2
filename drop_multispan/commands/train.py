"""`drop-multispan train`."""

from collections.abc import Sequence

from ..training.arguments import parse_arguments
from ..training.run import Run


def main(argv: Sequence[str], prog: str) -> int:
    Run(parse_arguments(argv, prog)).all_steps()
    return 0
