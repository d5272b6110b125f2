"""Answer a question from documents, and folders of them."""

import argparse
import json
import sys
from dataclasses import fields

from ..data.reading.questions import read_text
from ..display.terminal import format_document_answer, wants_colour
from ..display.wording import extent_read
from ..documents.collection import MAX_EXCERPTS, Documents
from ..documents.files import FORMATS
from ..files.options import ReadOptions
from ..ready import READY
from ..training.cpu_kernels import cpu_kernels
from . import answering

_READ_OPTIONS = (
    "encoding",
    "sheet",
    "max_passage_chars",
    "max_table_cells",
    "max_question_chars",
    "max_unpacked_bytes",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", metavar="QUESTION")
    parser.add_argument("paths", metavar="PATH", nargs="+", help=f"A {FORMATS} file, or a folder of them.")
    parser.add_argument("--model", default=READY, help="A folder or Hub name. Default: ready.")
    parser.add_argument("--json", action="store_true", help="Print the answer as one JSON object.")
    extent = parser.add_mutually_exclusive_group()
    extent.add_argument(
        "--max_excerpts",
        type=int,
        default=MAX_EXCERPTS,
        help="Read at most this many of the excerpts that match the question. Default: %(default)s.",
    )
    extent.add_argument(
        "--read_all", action="store_true", help="Read all the text as one passage, for a count or a list. It is slow."
    )
    answering.add_model_arguments(parser)
    reading = parser.add_argument_group("reading files")
    for option in fields(ReadOptions):
        if option.name in _READ_OPTIONS:
            kind = int if option.type is int else str
            reading.add_argument(f"--{option.name}", type=kind, default=option.default, **option.metadata)


def run(args: argparse.Namespace) -> int:
    """0 if every document was read, and 1 if some files of a folder were not."""
    options = ReadOptions(**{name: getattr(args, name) for name in _READ_OPTIONS})
    question = read_text(args.question, "question", options, "QUESTION")
    settings = {"top_k": 1} | answering.read_settings(args)
    documents = Documents(args.paths, options)
    model = answering.load_model(args)
    with cpu_kernels(model):
        answers = documents.ask(question, model, max_excerpts=args.max_excerpts, read_all=args.read_all, **settings)

    if args.json:
        print(json.dumps(answers[0] | ({"alternatives": answers[1:]} if args.top_k else {})))
    else:
        for answer in answers:
            print(format_document_answer(answer, question, wants_colour()))
        print(extent_read(answers[0]))
    if documents.skipped:
        total = len(documents.paths) + len(documents.skipped)
        print(f"{len(documents.skipped):,} of {total:,} files could not be read.", file=sys.stderr)
    return 1 if documents.skipped else 0
