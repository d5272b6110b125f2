"""What `ask` and `serve` share: the flags on a collection of documents, and opening it."""

import argparse
from collections.abc import Sequence

from ..documents.collection import Documents
from ..files.options import ReadOptions
from .answering import true_or_false


def add_index_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("searching documents")
    group.add_argument(
        "--index", metavar="DIR", help="Keep what was read in this folder, and read only changed files again."
    )
    group.add_argument(
        "--by_meaning",
        type=true_or_false,
        default=True,
        metavar="true|false",
        help="With false, the search uses words alone and downloads no model.",
    )


def open_documents(paths: Sequence[str], options: ReadOptions, args: argparse.Namespace) -> Documents:
    return Documents(paths, options, index=args.index, by_meaning=args.by_meaning)
