"""Answer a question from documents, and folders of them."""

import argparse
import json
import sys
from dataclasses import fields
from pathlib import Path
from typing import Any

from ..data.reading.questions import read_text
from ..display.terminal import format_document_answer, printable, wants_colour
from ..display.wording import extent_read
from ..documents.collection import MAX_EXCERPTS, Documents
from ..documents.files import FORMATS
from ..files.atomic import check_output
from ..files.options import ReadOptions
from ..files.writing import SHEETS, output_format, write_rows
from ..model.config.errors import InputError
from ..model.modeling_drop import DropModel
from ..ready import READY
from ..training.cpu_kernels import cpu_kernels
from . import answering, collecting
from .fields import as_cells, read_questions

_READ_OPTIONS = (
    "encoding",
    "sheet",
    "max_passage_chars",
    "max_table_cells",
    "max_question_chars",
    "max_unpacked_bytes",
)
_EXTENT = ("files", "max_excerpts", "read_all")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", metavar="QUESTION", help="Leave it out if you give --questions.")
    paths = parser.add_argument("paths", metavar="PATH", nargs="+", help=f"A {FORMATS} file, or a folder of them.")
    paths.required = False  # with --questions, the first path takes the question's place
    parser.add_argument("--model", default=READY, help="A folder or Hub name. Default: ready.")
    parser.add_argument(
        "--json", action="store_true", help="Print the answer as one JSON object; with --each, one a file."
    )
    parser.add_argument(
        "--files", metavar="PATTERN", action="append", help="Only the files that match, such as '*2024*'. Repeatable."
    )
    each = parser.add_argument_group("a table, with a row for each document")
    each.add_argument("--each", action="store_true", help="Answer from each file alone.")
    each.add_argument("--questions", metavar="FILE", help="A .txt file with one on each line, or a column of them.")
    each.add_argument("--output", help="Write the table to this .xlsx, .csv, .tsv, .json or .jsonl file.")
    collecting.add_index_arguments(parser)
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
    paths, questions = _paths_and_questions(args, options)
    settings = answering.read_settings(args) | {name: getattr(args, name) for name in _EXTENT}
    if args.output:
        output_format(args.output)
        check_output(args.output, [*paths, args.questions or ""])
    documents = collecting.open_documents(paths, options, args)
    if args.output and Path(args.output).resolve() in (Path(path).resolve() for path in documents.paths):
        raise InputError(f"{args.output} is one of the documents. Write the table to a file outside their folder.")
    model = answering.load_model(args)
    with cpu_kernels(model):
        if args.each:
            _report_each(documents.ask_each(questions, model, **settings), args)
        else:
            _answer_one(documents, questions[0], model, settings, args)
    if documents.skipped:
        total = len(documents.paths) + len(documents.skipped)
        print(f"{len(documents.skipped):,} of {total:,} files could not be read.", file=sys.stderr)
    return 1 if documents.skipped else 0


def _paths_and_questions(args: argparse.Namespace, options: ReadOptions) -> tuple[list[str], list[str]]:
    if not args.each and (args.questions or args.output):
        raise InputError("--questions and --output are for a table with a row for each document. Add --each.")
    if args.questions:
        return [args.question, *(args.paths or [])], read_questions(Path(args.questions), options)
    if not args.paths:
        raise InputError("Give a question, and then the PATH of a file or a folder.")
    return args.paths, [read_text(args.question, "question", options, "QUESTION")]


def _answer_one(
    documents: Documents, question: str, model: DropModel, settings: dict[str, Any], args: argparse.Namespace
) -> None:
    answers = documents.ask(question, model, **{"top_k": 1} | settings)
    if args.json:
        print(json.dumps(answers[0] | ({"alternatives": answers[1:]} if args.top_k else {})))
    else:
        for answer in answers:
            print(format_document_answer(answer, question, wants_colour()))
        print(extent_read(answers[0]))


def _report_each(rows: list[dict[str, Any]], args: argparse.Namespace) -> None:
    if args.output:
        write_rows(args.output, list(map(as_cells, rows)) if output_format(args.output) in SHEETS else rows)
        print(f"Wrote {len(rows):,} rows to {args.output}.", file=sys.stderr)
    if args.json:
        print("\n".join(map(json.dumps, rows)))
    elif not args.output:
        for row in rows:
            for question in list(row)[1:]:
                print(printable(f"{row['document']}: {question}"))
                print(format_document_answer(row[question], question, wants_colour()), end="\n\n")
