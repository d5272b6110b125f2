"""Print what is read from a document."""

import argparse
from dataclasses import fields
from pathlib import Path

from ..documents.files import FORMATS, read_document
from ..documents.markdown import as_markdown
from ..files.options import ReadOptions

_READ_OPTIONS = ("encoding", "sheet", "max_passage_chars", "max_table_cells", "max_unpacked_bytes")
_FLAGS = [option for option in fields(ReadOptions) if option.name in _READ_OPTIONS]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=f"A {FORMATS} file.")
    for option in _FLAGS:
        kind = int if option.type is int else str
        parser.add_argument(f"--{option.name}", type=kind, default=option.default, **option.metadata)


def run(args: argparse.Namespace) -> int:
    options = ReadOptions(**{option.name: getattr(args, option.name) for option in _FLAGS})
    print(as_markdown(read_document(Path(args.file).expanduser(), options)))
    return 0
